//! The extsim command.

fn main() {}
