//! Running the command as a whole process, and measuring it.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use wait4::Wait4;

const LAUNCH: &str = "--launch";

#[derive(Serialize, Deserialize)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub peak_megabytes: f64,
}

/// A child's peak memory counts that of its parent. So the command is started from a fresh copy
/// of this program, which holds next to nothing. Returns whether this process is such a copy.
pub fn act_as_launcher() -> bool {
    let args: Vec<String> = std::env::args().collect();
    let [_, flag, out, line] = &args[..] else { return false };
    if flag != LAUNCH {
        return false;
    }
    let (mut command, start) = (Command::new(env!("CARGO_BIN_EXE_dust-scan")), Instant::now());
    command.args(line.split_whitespace()).stdout(File::create(out).unwrap());
    #[allow(clippy::zombie_processes)] // `wait4` reaps it.
    let used = command.spawn().unwrap().wait4().unwrap();
    assert!(used.status.success(), "{line}");
    let cpu = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    let cost =
        Cost { wall: start.elapsed().as_secs_f64(), cpu, peak_megabytes: used.rusage.maxrss as f64 / 1e6 };
    println!("{}", serde_json::to_string(&cost).unwrap());
    true
}

/// Runs a command line, split at its spaces, with its standard output going to `out`.
pub fn run(line: &str, out: &Path) -> Cost {
    let launched =
        Command::new(std::env::current_exe().unwrap()).arg(LAUNCH).arg(out).arg(line).output().unwrap();
    serde_json::from_slice(&launched.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&launched.stderr)))
}

pub fn best_of(times: usize, line: &str, out: &Path) -> Cost {
    (0..times).map(|_| run(line, out)).min_by(|a, b| a.wall.total_cmp(&b.wall)).unwrap()
}
