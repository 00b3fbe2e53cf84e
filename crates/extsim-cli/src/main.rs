use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: extsim::CountingAllocator = extsim::CountingAllocator;

fn main() -> ExitCode {
    ExitCode::from(extsim_cli::main(std::env::args_os()))
}
