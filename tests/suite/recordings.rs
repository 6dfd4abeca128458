//! The simulator against recordings of the real game.

use dust_scan::{
    Action, Actor, FlipTo, Java, Pos, Rules, Selection, Server, Settings, Source, TableSize, Verdict, Watch,
};
use serde::Deserialize;

use crate::common::{Row, recordings, schematic};

#[derive(Deserialize)]
pub struct Contraption {
    pub name: String,
    server: Option<String>,
    java: u8,
    table: u32,
    pub input: Pos,
    pub blocks: Vec<Row>,
    pub verdict: Verdict,
    flips: Vec<Flip>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Flip {
    to: FlipTo,
    acts: Vec<(u32, i32, i32, i32, Actor, Action)>,
    settled: bool,
    ticks: u32,
    updates: u64,
    table: u32,
    changed: Vec<Row>,
}

impl From<&dust_scan::Flip> for Flip {
    fn from(flip: &dust_scan::Flip) -> Flip {
        let row =
            |pos: Pos, block: dust_scan::Block| [pos.x, pos.y, pos.z, block.id.0.into(), block.data.into()];
        Flip {
            to: flip.to,
            acts: flip
                .acts
                .iter()
                .map(|act| (act.tick.0, act.pos.x, act.pos.y, act.pos.z, act.actor, act.action))
                .collect(),
            settled: flip.settled,
            ticks: flip.ticks.0,
            updates: flip.updates,
            table: flip.table.buckets(),
            changed: flip.changed.iter().map(|change| row(change.pos, change.now)).collect(),
        }
    }
}

impl Contraption {
    pub fn source(&self) -> Source {
        Source::from_schematic(&self.name, schematic(self.blocks.iter().copied()))
    }

    pub fn settings(&self) -> Settings {
        let server = if self.server.is_some() { Server::POSEIDON } else { Server::VANILLA };
        let java = if self.java == 7 { Java::Seven } else { Java::Eight };
        Settings {
            rules: Rules { server, java, ..Rules::default() },
            table: TableSize::new(self.table).unwrap(),
            watch: Watch::default(),
        }
    }
}

fn replay(name: &str) {
    for case in recordings::<Contraption>(name) {
        let (source, selection) =
            (case.source(), Selection { inputs: vec![case.input], ..Selection::default() });
        let judge = |watch| {
            source.scan(&selection, &Settings { watch, ..case.settings() }, &()).unwrap().inputs.remove(0)
        };
        assert_eq!(
            judge(Watch::all()).flips.iter().map(Flip::from).collect::<Vec<_>>(),
            case.flips,
            "{}",
            case.name
        );
        assert_eq!(judge(Watch::default()).verdict, case.verdict, "{}", case.name);
    }
}

macro_rules! suites {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            replay(stringify!($name));
        }
    )*};
}

suites!(dust, floors, pistons, timing, clocks, rails, mixed, loose, falling, poseidon);
