//! The `sigmacut` program.

fn main() -> std::process::ExitCode {
    sigmacut::run()
}
