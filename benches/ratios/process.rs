//! Running the command as a whole process, and measuring it.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use wait4::Wait4;

pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub peak_megabytes: f64,
}

/// Runs a command line, split at its spaces, with its standard output going to `out`.
pub fn run(line: &str, out: &Path) -> Cost {
    let (mut command, start) = (Command::new(env!("CARGO_BIN_EXE_dust-scan")), Instant::now());
    command.args(line.split_whitespace()).stdout(File::create(out).unwrap());
    #[allow(clippy::zombie_processes)] // `wait4` reaps it.
    let used = command.spawn().unwrap().wait4().unwrap();
    assert!(used.status.success(), "{line}");
    let cpu = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    Cost { wall: start.elapsed().as_secs_f64(), cpu, peak_megabytes: used.rusage.maxrss as f64 / 1e6 }
}
