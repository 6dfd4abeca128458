//! The first wave of updates through dust under three later rule sets, with machines as passive
//! probes. There is no time here: nothing moves, and nothing is scheduled.

mod alternate;
mod circuit;
mod experimental;
mod modern;

pub use circuit::{Circuit, Lever, Material};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::block::{Face, Pos};

/// The game gives up on a chain of updates at about this size, and so does this.
pub const MAX_LEVEL_CHANGES: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// Java Edition's default, as of 1.21.2.
    Modern,
    /// Java Edition with Redstone Experiments.
    Experimental,
    /// The Alternate Current mod.
    AlternateCurrent,
}

/// The directions of one that faces `front`.
#[derive(Clone, Copy)]
struct Heading {
    front: Face,
    back: Face,
    left: Face,
    right: Face,
}

impl From<Face> for Heading {
    fn from(front: Face) -> Heading {
        Heading {
            front,
            back: front.opposite(),
            left: front.clockwise().opposite(),
            right: front.clockwise(),
        }
    }
}

/// One flip, for one draw of the dice.
#[derive(Clone)]
pub struct Wave<'a> {
    circuit: &'a Circuit,
    on: bool,
    /// Dust that is not here is at level 0.
    levels: FxHashMap<Pos, u8>,
    acted: FxHashSet<Pos>,
    /// The probes' own positions, as they act.
    pub order: Vec<Pos>,
    pub level_changes: u64,
    /// Those that dust sends.
    pub block_updates: u64,
}

impl<'a> Wave<'a> {
    /// The lever off, and all dust at 0.
    pub fn at_rest(circuit: &'a Circuit) -> Wave<'a> {
        Wave {
            circuit,
            on: false,
            levels: FxHashMap::default(),
            acted: FxHashSet::default(),
            order: Vec::new(),
            level_changes: 0,
            block_updates: 0,
        }
    }

    /// Switches the lever. There is one result for each way that chance can fall.
    pub fn flip(&self, algorithm: Algorithm) -> Vec<Wave<'a>> {
        let lever = self.circuit.lever;
        let is_random =
            algorithm == Algorithm::Experimental && self.circuit.is_dust(lever.pos.step(Face::NegY));
        let draws = &Face::HORIZONTAL[..if is_random { 4 } else { 1 }];
        let run = |&drawn: &Face| {
            let mut wave = Wave { on: !self.on, levels: self.levels.clone(), ..Wave::at_rest(self.circuit) };
            for (burst, centre) in [lever.pos, lever.pos, lever.support()].into_iter().enumerate() {
                for face in Face::NOTIFY_ORDER {
                    let pos = centre.step(face);
                    match algorithm {
                        _ if !self.circuit.is_dust(pos) => wave.reach(pos),
                        Algorithm::Modern => modern::update(&mut wave, pos),
                        Algorithm::Experimental => experimental::evaluate(
                            &mut wave,
                            pos,
                            experimental::starting_heading(lever, burst, face, drawn),
                        ),
                        Algorithm::AlternateCurrent => alternate::pass(&mut wave, pos),
                    }
                }
            }
            wave
        };
        draws.iter().map(run).collect()
    }

    pub fn level(&self, dust: Pos) -> u8 {
        self.levels.get(&dust).copied().unwrap_or(0)
    }

    /// Returns whether that is a change.
    fn set_level(&mut self, dust: Pos, level: u8) -> bool {
        let changes = self.levels.insert(dust, level).unwrap_or(0) != level;
        self.level_changes += u64::from(changes);
        changes
    }

    fn is_fed(&self, dust: Pos) -> bool {
        self.on && self.circuit.is_beside_power(dust)
    }

    /// The level that a dust should have, if the others have these.
    fn target(&self, dust: Pos, level: impl Fn(Pos) -> u8) -> u8 {
        let heard = self.circuit.links(dust).iter().filter(|link| link.heard).map(|link| level(link.to));
        if self.is_fed(dust) { 15 } else { heard.max().unwrap_or(0).saturating_sub(1) }
    }

    /// A block update from dust.
    fn send(&mut self, pos: Pos) {
        self.block_updates += 1;
        self.reach(pos);
    }

    fn reach(&mut self, pos: Pos) {
        if let Some(Material::Probe { home }) = self.circuit.material(pos)
            && !self.acted.contains(&home)
            && self.is_powered(home) == self.on
        {
            self.acted.insert(home);
            self.order.push(home);
        }
    }

    /// Whether live dust beside the cell points at it.
    fn is_pointed_at(&self, pos: Pos) -> bool {
        Face::HORIZONTAL.into_iter().any(|face| {
            self.level(pos.step(face)) > 0 && self.circuit.points(pos.step(face), face.opposite())
        })
    }

    fn is_powered(&self, probe: Pos) -> bool {
        let lever = self.circuit.lever;
        let is_charged = |pos: Pos| {
            self.circuit.is_solid(pos)
                && ((self.on && pos == lever.support())
                    || self.level(pos.step(Face::PosY)) > 0
                    || self.is_pointed_at(pos))
        };
        self.is_pointed_at(probe)
            || Face::ALL
                .into_iter()
                .map(|face| probe.step(face))
                .any(|pos| (self.on && pos == lever.pos) || is_charged(pos))
    }
}
