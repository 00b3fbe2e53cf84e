mod messaging;
mod net;
mod stateful;
mod strip;
