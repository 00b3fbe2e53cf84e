mod lifecycle;
mod messaging;
mod pace;
mod pages;
mod replay;
mod support;
