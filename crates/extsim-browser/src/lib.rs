//! The browser model of extsim.
