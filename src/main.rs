//! The `dust-scan` command.

fn main() -> std::process::ExitCode {
    dust_scan::cli::main()
}
