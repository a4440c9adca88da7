//! The `clspir` command.

fn main() -> std::process::ExitCode {
    clspir::run_command().into()
}
