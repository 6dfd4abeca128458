//! Looking over a world between flips, for what an admin would want to know about.

use super::grid::{Cell, Traits};
use super::parts::FallingBlock;
use super::records::Record;
use super::{Change, Engine, Ticks};
use crate::block::{Block, Face, Id, Pos};

/// A clock is run on for at most this long, to see whether it comes back to the same state.
const LONGEST_WAIT: u32 = 1024;
/// If the first state has not come back by now, it was a passing one: wait for this one instead.
const SECOND_START: u32 = 256;

/// All that decides what comes next, apart from the blocks.
#[derive(PartialEq)]
struct Pending {
    schedule: Vec<(usize, (Cell, Id))>,
    records: Vec<Record>,
    falling: Vec<FallingBlock>,
    burnouts: Vec<(Cell, Ticks)>,
}

impl Engine<'_> {
    fn pending(&self) -> Pending {
        Pending {
            schedule: self.schedule.upcoming(self.now).collect(),
            records: self.records.listed().collect(),
            falling: self.falling.clone(),
            burnouts: self.burnouts.recent(self.now).collect(),
        }
    }

    /// Runs on, and returns the period if the world proves to repeat itself for ever.
    pub fn period(&mut self) -> Option<Ticks> {
        let snapshot =
            |sim: &mut Self| (sim.now, sim.pending(), sim.grid.changed(), sim.position_set.table());
        let (mut since, mut pending, mut blocks, mut table) = snapshot(self);
        self.updates = 0;
        let mut period = None;
        for waited in 1..=LONGEST_WAIT {
            if self.is_settled() || self.halted || period.is_some() {
                break;
            }
            self.tick();
            self.acts.clear();
            // The schedule seldom matches, and is far quicker to compare than the rest.
            if self.schedule.upcoming(self.now).eq(pending.schedule.iter().copied())
                && self.pending() == pending
                && (self.grid.changed(), self.position_set.table()) == (blocks.clone(), table)
            {
                period = Some(self.now - since);
            } else if waited == SECOND_START {
                (since, pending, blocks, table) = snapshot(self);
            }
        }
        period
    }

    /// Updates these cells, and lets the world settle. Returns whether it did.
    #[cfg(feature = "synth")]
    pub fn shake(&mut self, cells: impl IntoIterator<Item = Pos>) -> bool {
        (self.flip_start, self.updates) = (self.now, 0);
        for pos in cells {
            let below = self.grid.cell(pos.step(Face::NegY));
            self.announce(below, Id::AIR);
        }
        self.run_until_settled(|_, _| {});
        self.acts.clear();
        self.is_settled() && !self.halted
    }

    /// Lets a settled world stand until its torches have forgotten that they switched.
    #[cfg(feature = "synth")]
    pub fn wait(&mut self) {
        self.burnouts.clear();
    }

    pub fn burnt_out_torches(&self) -> Vec<Pos> {
        self.burnouts.refused.iter().map(|&cell| self.grid.pos(cell)).collect()
    }

    /// The pistons that these changes have left with power but not extended, and whether each is
    /// blocked. One that is not has missed its update.
    pub fn stalled_pistons(&mut self, changed: &[Change]) -> Vec<(Pos, bool)> {
        let mut stalled = Vec::new();
        for change in changed {
            let cell = self.grid.cell(change.pos);
            for fed in self.fed_by(cell).into_iter().chain([cell]) {
                for piston in [fed, self.step(fed, Face::NegY)] {
                    stalled
                        .extend(self.stalled_piston(piston).map(|blocked| (self.grid.pos(piston), blocked)));
                }
            }
        }
        stalled
    }

    /// The block at `pos`, and if it is dust, the sides towards which it is linked.
    pub fn look_at(&mut self, pos: Pos) -> (Block, Vec<Face>) {
        let cell = self.grid.cell(pos);
        let links = Face::HORIZONTAL
            .into_iter()
            .filter(|&face| self.id(cell) == Id::DUST && self.is_linked(cell, face))
            .collect();
        (self.block(cell), links)
    }

    /// The blocks that the runs have come near, of the kinds that take any notice of updates.
    pub fn touched_parts(&self) -> Vec<(Pos, Block)> {
        let parts = self.grid.fetched().iter().filter(|&&cell| !self.grid.has(cell, Traits::DEAF));
        parts.map(|&cell| (self.grid.pos(cell), self.block(cell))).collect()
    }

    pub fn is_stalled_piston(&mut self, pos: Pos) -> bool {
        let cell = self.grid.cell(pos);
        self.stalled_piston(cell).is_some()
    }

    /// The dust, of all that the runs have come near, whose level its surroundings do not explain.
    pub fn stale_dust(&mut self) -> Vec<Pos> {
        let mut dust: Vec<Cell> =
            self.grid.fetched().iter().copied().filter(|&cell| self.id(cell) == Id::DUST).collect();
        dust.retain(|&cell| self.target_level(cell, None) != self.block(cell).data);
        dust.into_iter().map(|cell| self.grid.pos(cell)).collect()
    }
}
