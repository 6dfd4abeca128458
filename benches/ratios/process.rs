//! Running the command as a whole process, and measuring it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use wait4::Wait4;

use crate::baselines;

const LAUNCH: &str = "--launch";
pub const STOCK: &str = "--stock";
pub const INFLATE: &str = "--inflate";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub peak_megabytes: f64,
}

/// Baselines and the command each run in a fresh process, started from a fresh copy of this
/// program. The stock loop's speed depends on the allocator's past, and a child's peak memory
/// counts its parent's. Returns whether this process is such a copy.
pub fn act_as_helper() -> bool {
    let args: Vec<String> = std::env::args().collect();
    let files = || baselines::region_files(&Vec::from_iter(args[2..].iter().map(PathBuf::from)));
    match args.get(1).map(String::as_str) {
        Some(LAUNCH) => launch(&args[2], &args[3]),
        Some(STOCK) => println!("{}", baselines::stock_loop(&files())),
        Some(INFLATE) => baselines::inflate_only(&files()),
        _ => return false,
    }
    true
}

fn launch(out: &str, line: &str) {
    let is_baseline = line.starts_with(STOCK) || line.starts_with(INFLATE);
    let program =
        if is_baseline { std::env::current_exe().unwrap() } else { env!("CARGO_BIN_EXE_dust-scan").into() };
    let (mut command, start) = (Command::new(program), Instant::now());
    command.args(line.split_whitespace()).stdout(File::create(out).unwrap());
    #[allow(clippy::zombie_processes)] // `wait4` reaps it.
    let used = command.spawn().unwrap().wait4().unwrap();
    // One real world has a damaged chunk, which is status 3.
    assert!(matches!(used.status.code(), Some(0 | 3)), "{line}");
    let cpu = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    let cost =
        Cost { wall: start.elapsed().as_secs_f64(), cpu, peak_megabytes: used.rusage.maxrss as f64 / 1e6 };
    println!("{}", serde_json::to_string(&cost).unwrap());
}

/// Runs a command line, split at its spaces, with its standard output going to `out`.
pub fn run(line: &str, out: &Path) -> Cost {
    let launched =
        Command::new(std::env::current_exe().unwrap()).arg(LAUNCH).arg(out).arg(line).output().unwrap();
    serde_json::from_slice(&launched.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&launched.stderr)))
}

/// Each line's quickest of several runs. They take turns, so that a slow spell falls on all.
pub fn best_of<const N: usize>(times: usize, lines: [&str; N], out: &Path) -> [Cost; N] {
    let quicker = |a: Cost, b: Cost| if a.wall <= b.wall { a } else { b };
    let turns = (0..times).map(|_| lines.map(|line| run(line, out)));
    turns.reduce(|best, next| std::array::from_fn(|index| quicker(best[index], next[index]))).unwrap()
}
