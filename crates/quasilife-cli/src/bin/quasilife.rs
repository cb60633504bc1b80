//! The `quasilife` program.

fn main() -> std::process::ExitCode {
    quasilife_cli::run(std::env::args_os().skip(1)).into()
}
