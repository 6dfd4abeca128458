//! Speed, as ratios to a baseline that is measured in the same run. See docs/performance.md.

mod maps;
mod process;

use std::fs::{self, File};
use std::hint::black_box;
use std::path::{Path, PathBuf};

use cpu_time::ProcessTime;
use dust_scan::Audit;
use serde::Deserialize;

/// The least CPU time, in seconds, of several runs: the one that noise disturbed least.
fn cpu_seconds(mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let start = ProcessTime::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..5).map(once).fold(f64::INFINITY, f64::min)
}

fn children(folder: &Path) -> Vec<PathBuf> {
    std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

fn region_files(path: &Path) -> Vec<PathBuf> {
    if path.extension().is_some_and(|extension| extension == "mcr") {
        return vec![path.to_owned()];
    }
    children(path).iter().flat_map(|child| region_files(child)).collect()
}

/// The loop that anyone would write with fastanvil. Returns the chunks read and the levers in them.
fn stock_loop(files: &[PathBuf]) -> (usize, usize) {
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Chunk {
        level: Level,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "PascalCase")]
    struct Level {
        blocks: fastnbt::ByteArray,
    }
    let (mut chunks, mut levers) = (0, 0);
    for path in files {
        let mut region = fastanvil::Region::from_stream(File::open(path).unwrap()).unwrap();
        for chunk in
            region.iter().flatten().filter_map(|chunk| fastnbt::from_bytes::<Chunk>(&chunk.data).ok())
        {
            chunks += 1;
            levers += chunk.level.blocks.iter().filter(|&&id| id == 69).count();
        }
    }
    (chunks, levers)
}

fn audit(world: &Path) {
    let scan = Audit::default().scan_paths(&[world], &()).unwrap();
    let mut json = Vec::new();
    scan.write_json(&mut json).unwrap();
    black_box(json);
}

fn real_worlds() {
    let mut worlds = children("../shared/worlds".as_ref());
    // No chunk of this one can be read, by either side.
    worlds.retain(|world| !world.ends_with("modded-nbt"));
    if worlds.is_empty() {
        worlds.push("testworlds/demo".into());
    }
    let files: Vec<PathBuf> = worlds.iter().flat_map(|world| region_files(world)).collect();
    let (chunks, _) = stock_loop(&files);
    let stock = cpu_seconds(|| _ = black_box(stock_loop(&files)));
    let ours = cpu_seconds(|| worlds.iter().for_each(|world| audit(world)));
    println!(
        "{chunks} chunks: stock loop {stock:.3} s, whole audit {ours:.3} s, {:.1} times as fast",
        stock / ours
    );
}

/// The real worlds hold about 20 inputs in each 1,024 chunks.
fn large_maps(scratch: &Path) {
    for chunks in [100_000, 1_000_000] {
        let (world, out) = (scratch.join(chunks.to_string()), scratch.join("report.json"));
        maps::generate(&world, chunks, 20);
        let mut reports = Vec::new();
        for threads in [1, 2, 8] {
            let cost =
                process::run(&format!("{} --format json --quiet --threads {threads}", world.display()), &out);
            let (per_chunk, peak) = (cost.cpu * 1e6 / chunks as f64, cost.peak_megabytes);
            println!(
                "{chunks} chunks, {threads} threads: {:.1} s, {per_chunk:.1} µs of CPU a chunk, peak {peak:.0} MB",
                cost.wall
            );
            reports.push(out.with_extension(threads.to_string()));
            fs::rename(&out, reports.last().unwrap()).unwrap();
        }
        // Read only now: a child's peak memory counts what its parent held when it started.
        let first = fs::read(&reports[0]).unwrap();
        assert!(
            reports.iter().all(|report| fs::read(report).unwrap() == first),
            "threads changed the report"
        );
        println!(
            "{chunks} chunks: the same {:.0} MB of JSON on any number of threads",
            first.len() as f64 / 1e6
        );
    }
}

fn sweeps(scratch: &Path) {
    let shared = ["mgdoorv5_1", "airlock"].map(|name| format!("../shared/schematics/{name}.schematic"));
    for build in shared
        .iter()
        .map(String::as_str)
        .filter(|path| Path::new(path).exists())
        .chain(["testworlds/piston-door.schematic"])
    {
        let cost =
            process::run(&format!("place {build} --to 0..255,64,0..255 --quiet"), &scratch.join("map.txt"));
        println!(
            "{build}: 256 by 256 placements in {:.1} s of CPU, peak {:.0} MB",
            cost.cpu, cost.peak_megabytes
        );
    }
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    real_worlds();
    let scratch = tempfile::tempdir().unwrap();
    sweeps(scratch.path());
    large_maps(scratch.path());
}
