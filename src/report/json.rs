//! A scan as JSON. These types are the published format: fields may be added, never changed.

use std::io::{self, Write};

use serde::Serialize;

use super::words;
use crate::analyze::{self, Extent, Judgement, Scan, Verdict, Watch};
use crate::block::{Dimension, InputKind, Pos};
use crate::sim::{self, Action, Actor, CaveatKind, FlipTo, TableSize, Ticks};

pub const SCHEMA: u32 = 1;

/// One object, on one line.
pub fn write_object(out: &mut impl Write, object: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, object)?;
    writeln!(out)
}

#[derive(Serialize)]
struct Report<'a> {
    schema: u32,
    java: u8,
    table: TableSize,
    ticks: Ticks,
    sources: Vec<Source<'a>>,
    inputs: Vec<Input>,
    problems: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct Source<'a> {
    path: String,
    #[serde(flatten)]
    read: Read,
    warnings: &'a [String],
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Read {
    World { regions: usize, chunks: usize },
    Schematic { min: Pos, max: Pos },
}

#[derive(Serialize)]
struct Input {
    kind: InputKind,
    pos: Pos,
    dimension: Dimension,
    verdict: Verdict,
    caveats: Vec<Caveat>,
    flips: Vec<Flip>,
    variants: Vec<Variant>,
}

#[derive(Serialize)]
struct Caveat {
    kind: &'static str,
    pos: Pos,
    count: usize,
    message: String,
}

#[derive(Serialize)]
struct Variant {
    tables: Vec<TableSize>,
    outcome: usize,
    flips: Vec<Flip>,
}

#[derive(Serialize)]
struct Flip {
    to: FlipTo,
    acts: Vec<Act>,
    settled: bool,
    ticks: Ticks,
    updates: u64,
    table: TableSize,
    changed: Vec<Changed>,
}

#[derive(Serialize)]
struct Act {
    tick: Ticks,
    pos: Pos,
    block: Actor,
    action: Action,
}

#[derive(Serialize)]
struct Changed {
    pos: Pos,
    id: u16,
    data: u8,
}

#[derive(Serialize)]
struct Problem<'a> {
    file: String,
    chunk: Option<[i32; 2]>,
    reason: &'a str,
}

impl Scan {
    /// Writes the report that `--format json` prints.
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        write(out, self)
    }
}

fn write(out: &mut impl Write, scan: &Scan) -> io::Result<()> {
    let read = match scan.extent {
        Extent::World { regions, chunks } => Read::World { regions, chunks },
        Extent::Schematic(bounds) => Read::Schematic { min: bounds.min, max: bounds.max },
    };
    let problems = scan.problems.iter().map(|problem| Problem {
        file: problem.file.display().to_string(),
        chunk: problem.chunk.map(|chunk| [chunk.x, chunk.z]),
        reason: &problem.reason,
    });
    let report = Report {
        schema: SCHEMA,
        java: scan.settings.rules.java.number(),
        table: scan.settings.table,
        ticks: scan.settings.rules.ticks,
        sources: vec![Source { path: scan.path.display().to_string(), read, warnings: &scan.warnings }],
        inputs: scan.inputs.iter().map(|judged| input(judged, scan.settings.watch)).collect(),
        problems: problems.collect(),
    };
    write_object(out, &report)
}

fn input(judged: &Judgement, watch: Watch) -> Input {
    let variant = |variant: &analyze::Variant| Variant {
        tables: variant.tables.clone(),
        outcome: variant.outcome,
        flips: flips(&variant.flips, watch),
    };
    Input {
        kind: judged.input.kind,
        pos: judged.input.pos,
        dimension: judged.input.dimension,
        verdict: judged.verdict,
        caveats: judged.caveats.iter().map(caveat).collect(),
        flips: flips(&judged.flips, watch),
        variants: judged.variants.iter().map(variant).collect(),
    }
}

fn flips(flips: &[sim::Flip], watch: Watch) -> Vec<Flip> {
    let act = |act: &sim::Act| Act { tick: act.tick, pos: act.pos, block: act.actor, action: act.action };
    let changed =
        |change: &sim::Change| Changed { pos: change.pos, id: change.now.id.0, data: change.now.data };
    let flip = |flip: &sim::Flip| Flip {
        to: flip.to,
        acts: watch.acts(flip).map(act).collect(),
        settled: flip.settled,
        ticks: flip.ticks,
        updates: flip.updates,
        table: flip.table,
        changed: flip.changed.iter().map(changed).collect(),
    };
    flips.iter().map(flip).collect()
}

fn caveat(caveat: &sim::Caveat) -> Caveat {
    let kind = match caveat.kind {
        CaveatKind::TooDeep => "too-deep",
        CaveatKind::TooManyUpdates => "too-many-updates",
        CaveatKind::Crash(_) => "crash",
        CaveatKind::Explosion => "explosion",
        CaveatKind::Lava => "lava",
        CaveatKind::Fire => "fire",
        CaveatKind::DamagedChunk => "damaged-chunk",
        CaveatKind::MissingChunk => "missing-chunk",
        CaveatKind::CutOff => "cut-off",
        CaveatKind::SavedMidMove => "saved-mid-move",
        CaveatKind::LaterData(_) => "later-data",
        CaveatKind::LaterBlock(_) => "later-block",
    };
    Caveat { kind, pos: caveat.pos, count: caveat.count, message: words::caveat(caveat) }
}
