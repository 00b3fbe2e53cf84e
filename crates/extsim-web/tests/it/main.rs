mod chrome;
mod data;
mod failures;
mod fetch;
mod support;
