use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(extsim_cli::main(std::env::args_os()))
}
