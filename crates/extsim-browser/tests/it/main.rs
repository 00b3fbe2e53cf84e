mod messaging;
mod net;
