mod style;
mod tree;
