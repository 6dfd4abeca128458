//! Speed, as ratios to a baseline that is measured in the same run. See docs/performance.md.

use std::fs::File;
use std::hint::black_box;
use std::path::{Path, PathBuf};

use cpu_time::ProcessTime;
use dust_scan::{Selection, Settings, Source};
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
    let scan = Source::open(world).unwrap().scan(&Selection::default(), &Settings::default(), &()).unwrap();
    let mut json = Vec::new();
    scan.write_json(&mut json).unwrap();
    black_box(json);
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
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
