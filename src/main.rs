fn main() -> std::process::ExitCode {
    clspir::cli::main()
}
