mod lifecycle;
mod pace;
mod pages;
mod replay;
mod support;
