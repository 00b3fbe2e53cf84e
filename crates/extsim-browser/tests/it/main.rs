mod messaging;
mod net;
mod rules;
mod stateful;
mod strip;
