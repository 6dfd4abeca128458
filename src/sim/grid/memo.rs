//! Answers that are remembered until a change nearby could alter them.
//!
//! None of this may change a result. A test runs random builds with it and without.

use super::slot::{Known, Traits};
use super::{Cell, Grid};
use crate::block::{Block, Id, Pos};

/// Up to eight cells.
#[derive(Clone, Copy, Default)]
pub struct Few {
    cells: [Cell; 8],
    count: u8,
}

impl Few {
    pub fn push(&mut self, cell: Cell) {
        self.cells[usize::from(self.count)] = cell;
        self.count += 1;
    }
}

impl std::ops::Deref for Few {
    type Target = [Cell];
    #[inline(always)]
    fn deref(&self) -> &[Cell] {
        &self.cells[..usize::from(self.count)]
    }
}

/// How a dust is joined to its surroundings. It changes only when dust or a cube comes or goes.
#[derive(Clone, Copy, Default)]
pub struct Wiring {
    /// The dust from which it takes its level.
    pub inputs: Few,
    /// The dust that it visits when its level changes, in order. They include all that hear it.
    pub visits: Few,
    /// Whether the last of those is the eighth cell that it looks at.
    pub visits_eighth: bool,
    pub supported: bool,
    /// Whether it is powered by anything but dust. This is known separately.
    pub fed: bool,
    /// Its own cell and its six neighbours, as it adds them to the position set.
    pub listed: [Cell; 7],
    /// The hash of its saved position.
    pub hash: u32,
}

/// A dust reads cells up to two steps away, and no further.
const NEARBY: [Pos; 25] = {
    let (mut offsets, mut count, mut index) = ([Pos::new(0, 0, 0); _], 0, 0_i32);
    while index < 125 {
        let offset = Pos::new(index / 25 - 2, index / 5 % 5 - 2, index % 5 - 2);
        if offset.x.abs() + offset.y.abs() + offset.z.abs() <= 2 {
            offsets[count] = offset;
            count += 1;
        }
        index += 1;
    }
    offsets
};

impl Grid<'_> {
    #[inline(always)]
    pub fn knows(&self, cell: Cell, known: Known) -> bool {
        self.tiles[cell].known.contains(known) && self.takes_shortcuts()
    }

    /// The cell's last wiring, which holds if [`Grid::knows`] says so.
    #[inline(always)]
    pub fn wiring(&self, cell: Cell) -> &Wiring {
        &self.wirings[self.tiles[cell].wire as usize - 1]
    }

    pub fn remember_wiring(&mut self, cell: Cell, wiring: Wiring) {
        let slot = &mut self.tiles[cell];
        slot.known = Known::WIRING;
        if slot.wire == 0 {
            self.wirings.push(wiring);
            slot.wire = self.wirings.len() as u32;
        } else {
            self.wirings[slot.wire as usize - 1] = wiring;
        }
    }

    pub fn remember_feed(&mut self, cell: Cell, fed: bool) {
        let slot = &mut self.tiles[cell];
        slot.known |= Known::FEED;
        self.wirings[slot.wire as usize - 1].fed = fed;
    }

    /// Updates pass this cell by, until dust, a cube or an emitter changes near it.
    #[inline(always)]
    pub fn calm(&mut self, cell: Cell) {
        if self.takes_shortcuts() {
            self.tiles[cell].traits |= Traits::QUIET;
        }
    }

    /// Puts a block in its slot, and forgets what that could alter.
    #[inline(always)]
    pub(super) fn put(&mut self, cell: Cell, block: Block) {
        let slot = &mut self.tiles[cell];
        let (old, new, was_dust, is_dust) =
            (slot.traits, Traits::of(block), slot.id == Id::DUST, block.id == Id::DUST);
        (slot.id, slot.data, slot.traits) = (block.id, block.data, new);
        if was_dust && is_dust && slot.known.contains(Known::WIRING) {
            for &listener in self.wirings[slot.wire as usize - 1].visits.iter() {
                self.tiles[listener].wake();
            }
        } else if was_dust != is_dust || (old ^ new).contains(Traits::NORMAL_CUBE) {
            self.disturb(cell, Known::all());
        } else if is_dust || (old | new).contains(Traits::EMITTER) {
            self.disturb(cell, Known::FEED);
        }
    }

    /// Fetches nothing: a cell that was never fetched remembers nothing.
    fn disturb(&mut self, centre: Cell, forgotten: Known) {
        let forget = |tiles: &mut super::Tiles, cell: Cell| {
            tiles[cell].known -= forgotten;
            tiles[cell].wake();
        };
        if centre.is_inside(2) {
            NEARBY.iter().for_each(|&offset| forget(&mut self.tiles, centre.offset(offset)));
        } else {
            let pos = self.pos(centre);
            for offset in NEARBY {
                self.tiles.find(pos + offset).into_iter().for_each(|cell| forget(&mut self.tiles, cell));
            }
        }
    }
}
