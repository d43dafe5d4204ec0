//! The engine alone, under the name that Piskvork requires.

fn main() -> std::process::ExitCode {
    sigmacut::run_engine()
}
