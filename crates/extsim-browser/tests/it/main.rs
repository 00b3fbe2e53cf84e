mod messaging;
mod net;
mod stateful;
