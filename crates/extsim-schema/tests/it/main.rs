mod arguments;
mod exposure;
mod guest;
mod robustness;
