//! Development tasks, run as `cargo xtask TASK`.

mod css;
mod globals;
mod npm;
mod schemas;
mod shell;
mod test;
mod zoo;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Development tasks for extsim")]
enum Task {
    /// Run every test in the repository
    Test(test::Args),
    /// Shake every extension in the zoo, at length
    Zoo(zoo::Args),
    /// Regenerate the table of extension APIs from Chromium
    Schemas(schemas::Args),
    /// Record the names in Chromium's global scopes again
    Globals,
    /// Record the table of CSS properties from Chromium again
    Css(schemas::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Test(args) => test::run(&args),
        Task::Zoo(args) => zoo::run(&args),
        Task::Schemas(args) => schemas::run(&args),
        Task::Globals => globals::run(),
        Task::Css(args) => css::run(&args),
    }
}
