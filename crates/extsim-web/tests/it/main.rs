mod chrome;
mod failures;
mod support;
