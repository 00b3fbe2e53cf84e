mod frames;
mod lifecycle;
mod messaging;
mod pace;
mod pages;
mod replay;
mod scripting;
mod support;
