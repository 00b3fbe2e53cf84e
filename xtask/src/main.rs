//! Development tasks, run as `cargo xtask TASK`.

mod css;
mod globals;
mod installs;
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
    /// Measure extsim beside its peers; needs Linux, and `chromium` on PATH
    Bench,
    /// Install extsim in each of the three ways, outside the checkout, and run it
    Installs,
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
        Task::Bench => npm::bench(),
        Task::Installs => installs::run(),
        Task::Schemas(args) => schemas::run(&args),
        Task::Globals => globals::run(),
        Task::Css(args) => css::run(&args),
    }
}
