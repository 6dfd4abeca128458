//! Redstone dust.

use crate::block::Face::{NegX, NegY, NegZ, PosX, PosY, PosZ};
use crate::block::{Face, Id};
use crate::sim::grid::Cell;
use crate::sim::power::Dust;
use crate::sim::{Engine, Event, hash};

/// The order of the six outer announcements of a wide one.
const WIDE_ORDER: [Face; 6] = [NegX, PosX, NegZ, PosZ, NegY, PosY];
const FULL_POWER: u8 = 15;

impl Engine<'_> {
    pub(super) fn update_dust(&mut self, cell: Cell) {
        if self.cube_at(cell, NegY) { self.settle(cell) } else { self.clear(cell) }
    }

    /// Brings the dust to its right level, then works through the update list that this made.
    fn settle(&mut self, dust: Cell) {
        self.recalculate(dust, None);
        let start = self.lists.len();
        self.position_set.drain_into(&mut self.lists);
        let end = self.lists.len();
        if start == end {
            return;
        }
        self.traced(
            |sim| sim.begin_list(dust, start),
            |sim| (start..end).for_each(|index| sim.announce(sim.lists[index], Id::DUST)),
        );
        self.lists.truncate(start);
    }

    /// Dust ignores the neighbour that called it. That is why switching on spreads through
    /// updates, one short list at a time, and switching off through this recursion, in one list.
    fn recalculate(&mut self, dust: Cell, caller: Option<Cell>) {
        let old = self.block(dust).data;
        let target = self.target_level(dust, caller);
        if target == old {
            return;
        }
        self.grid.store_data(dust, target);
        self.note(|sim| Event::Level { dust: sim.grid.pos(dust), level: target });
        let mut expected = 0;
        for face in Face::HORIZONTAL {
            let side = self.step(dust, face);
            for next in [side, self.step_up_or_down(side)] {
                // Read afresh: the recursion may have come back round to this dust.
                expected = self.block(dust).data.saturating_sub(1);
                if self.dust_level(next).is_some_and(|level| level != expected) {
                    self.nest(next, |sim| sim.recalculate(next, Some(dust)));
                }
            }
        }
        // So dropping to level 1 announces too, though nothing has switched off.
        if old == 0 || expected == 0 {
            self.list_positions(dust);
        }
    }

    fn list_positions(&mut self, dust: Cell) {
        let pos = self.grid.world_pos(dust);
        self.position_set.add(dust, hash(pos));
        for face in Face::NOTIFY_ORDER {
            let cell = self.step(dust, face);
            self.position_set.add(cell, hash(pos.step(face)));
        }
        if self.trace.is_some() {
            self.list_for_rival(dust);
        }
    }

    pub(in crate::sim) fn target_level(&mut self, dust: Cell, ignored: Option<Cell>) -> u8 {
        if self.is_fed(dust, None, Dust::Silent) {
            return FULL_POWER;
        }
        let covered = self.cube_at(dust, PosY);
        let mut highest = 0;
        for face in Face::HORIZONTAL {
            let side = self.step(dust, face);
            let step = (!(covered && self.is_cube(side))).then(|| self.step_up_or_down(side));
            for input in [Some(side), step].into_iter().flatten().filter(|&input| Some(input) != ignored) {
                highest = highest.max(self.dust_level(input).unwrap_or(0));
            }
        }
        highest.saturating_sub(1)
    }

    fn dust_level(&self, cell: Cell) -> Option<u8> {
        let block = self.block(cell);
        (block.id == Id::DUST).then_some(block.data)
    }

    /// Where dust would carry on if it changed height at `side`.
    #[inline(always)]
    fn step_up_or_down(&mut self, side: Cell) -> Cell {
        self.step(side, if self.is_cube(side) { PosY } else { NegY })
    }

    /// Whether live dust gives power in this direction. Corners and crossings point nowhere.
    pub(in crate::sim) fn dust_emits(&mut self, dust: Cell, toward: Face) -> bool {
        match toward {
            NegY => true,
            PosY => false,
            _ => {
                let across = toward.clockwise();
                !self.is_linked(dust, across)
                    && !self.is_linked(dust, across.opposite())
                    && (self.is_linked(dust, toward.opposite()) || !self.is_linked(dust, toward))
            }
        }
    }

    pub(in crate::sim) fn is_linked(&mut self, dust: Cell, face: Face) -> bool {
        let side = self.step(dust, face);
        let block = self.block(side);
        if block.id.is_source() || (block.id.is_repeater() && block.repeater_output() == face) {
            return true;
        }
        let step = self.step_up_or_down(side);
        self.id(step).is_source() && !(self.is_cube(side) && self.cube_at(dust, PosY))
    }

    pub(super) fn dust_added(&mut self, cell: Cell) {
        self.settle(cell);
        self.announce_at(cell, [PosY, NegY], Id::DUST);
        self.sweep(cell);
    }

    /// The settle runs on the vacated cell, and takes its leftover data for a level.
    pub(super) fn dust_removed(&mut self, cell: Cell) {
        self.announce_at(cell, [PosY, NegY], Id::DUST);
        self.settle(cell);
        self.sweep(cell);
    }

    fn sweep(&mut self, cell: Cell) {
        let sides = Face::HORIZONTAL.map(|face| self.step(cell, face));
        for side in sides {
            self.announce_widely(side);
        }
        for side in sides {
            let step = self.step_up_or_down(side);
            self.announce_widely(step);
        }
    }

    fn announce_widely(&mut self, cell: Cell) {
        if self.id(cell) == Id::DUST {
            self.announce(cell, Id::DUST);
            self.announce_at(cell, WIDE_ORDER, Id::DUST);
        }
    }
}
