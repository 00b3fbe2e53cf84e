//! The browser model of extsim.

pub mod net;
