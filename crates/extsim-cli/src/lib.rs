//! The `extsim` command, as a function that another program can call in its own process.

mod args;
mod backstop;
mod check;
mod config;
mod html;
mod plugin;
mod report;
mod run;
mod settings;
mod shake;
mod status;
mod terminal;
mod urls;

pub use report::timeline_text;

use args::Command;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use mimalloc::MiMalloc;
use status::Status;
use std::ffi::OsString;

/// Of the command, and of the npm package's addon, which has the command in it.
#[global_allocator]
static ALLOCATOR: extsim::CountingAllocator<MiMalloc> = extsim::CountingAllocator(MiMalloc);

/// Runs a command line, whose first item is the program's name, and returns the exit status.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match Command::command().try_get_matches_from(args) {
        Ok(matches) => perform(&matches),
        Err(usage) => {
            // With the output closed there is nobody left to tell.
            let _ = usage.print();
            Ok(if usage.use_stderr() { Status::BadInput } else { Status::Clean })
        }
    };
    let status = outcome.unwrap_or_else(|error| {
        terminal::complain(&format!("{error:#}"));
        Status::BadInput
    });
    status as u8
}

fn perform(matches: &ArgMatches) -> anyhow::Result<Status> {
    match Command::from_arg_matches(matches)? {
        Command::Run { simulation, run } if plugin::is_plugin(&simulation.path) => plugin::run(simulation, run),
        Command::Run { simulation, run } => run::run(simulation, run),
        Command::Shake { simulation, shake } => {
            let given = matches.subcommand().map_or(matches, |(_, given)| given);
            let setting = shake::Setting::of(&simulation, given, &shake.out)?;
            shake::shake(simulation, shake, setting)
        }
        Command::Replay(args) => shake::replay(args),
        Command::Check(args) => check::check(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "extsim", &mut script);
            let mut output = terminal::Output::new();
            output.print(&String::from_utf8(script)?);
            Ok(output.finish().map(|()| Status::Clean)?)
        }
    }
}
