//! The cells that a run has reached, fetched on first use and restored from a journal.
//!
//! Cells live in cubic tiles of one flat array, so a neighbour is a constant away. A slot that
//! was never fetched, and the one-cell rim round each tile, both read as "not filled": a single
//! test on the fast path covers loading and crossing into the next tile.

use bitflags::bitflags;
use rustc_hash::FxHashMap;

use super::caveat::{CaveatKind, Caveats};
use super::{Change, parts};
use crate::block::{Block, Blocks, Face, Gap, Id, Pos};

/// Cells along a tile's edge, and the same with the rim.
const INNER: i32 = 32;
const SIDE: u32 = INNER as u32 + 2;
const TILE: u32 = SIDE * SIDE * SIDE;

/// A handle to a fetched cell. It is valid until the grid is reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell(u32);

bitflags! {
    /// What the hot loops ask about a cell, kept beside its block.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Traits: u8 {
        const FILLED = 1;
        /// Above or below the world: reads as air, and cannot be set.
        const VOID = 1 << 1;
        /// Its saved block is in the journal.
        const JOURNALED = 1 << 2;
        const NORMAL_CUBE = 1 << 3;
        /// A block update does something to it.
        const LISTENS = 1 << 4;
        /// A source or a lit repeater, dust aside.
        const EMITTER = 1 << 5;
    }
}

impl Traits {
    const fn derive(id: Id) -> Traits {
        const fn when(condition: bool, traits: Traits) -> Traits {
            if condition { traits } else { Traits::empty() }
        }
        let emitter = (id.is_source() && !matches!(id, Id::DUST)) || matches!(id, Id::LIT_REPEATER);
        Traits::FILLED
            .union(when(id.is_normal_cube(), Traits::NORMAL_CUBE))
            .union(when(parts::listens(id), Traits::LISTENS))
            .union(when(emitter, Traits::EMITTER))
    }

    fn of(id: Id) -> Traits {
        const TABLE: [Traits; 256] = {
            let mut table = [Traits::empty(); 256];
            let mut id = 0;
            while id < table.len() {
                table[id] = Traits::derive(Id(id as u16));
                id += 1;
            }
            table
        };
        TABLE.get(usize::from(id.0)).copied().unwrap_or_else(|| Traits::derive(id))
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    id: Id,
    data: u8,
    traits: Traits,
}

pub struct Grid<'a> {
    saved: Box<dyn Blocks + 'a>,
    slots: Vec<Slot>,
    /// The position of each tile's first slot, which is on its rim.
    corners: Vec<Pos>,
    tile_at: FxHashMap<Pos, u32>,
    recent_tile: u32,
    /// Tiles are aligned to this, so that a small build lies within one.
    anchor: Pos,
    /// Added to a saved position, gives the place in the world at which it is being tried.
    pub shift: Pos,
    filled: Vec<Cell>,
    journal: Vec<(Cell, Slot)>,
    /// What the fetched cells hold that the rules do not cover.
    pub caveats: Caveats,
}

impl<'a> Grid<'a> {
    pub fn new(saved: Box<dyn Blocks + 'a>) -> Grid<'a> {
        Grid {
            saved,
            slots: Vec::new(),
            corners: Vec::new(),
            tile_at: FxHashMap::default(),
            recent_tile: 0,
            anchor: Pos::default(),
            shift: Pos::default(),
            filled: Vec::new(),
            journal: Vec::new(),
            caveats: Caveats::default(),
        }
    }

    /// Forgets every cell, and centres the first tile on `centre`.
    pub fn reset(&mut self, centre: Pos) {
        for cell in self.filled.drain(..) {
            self.slots[cell.0 as usize] = Slot::default();
        }
        self.journal.clear();
        self.corners.clear();
        self.tile_at.clear();
        self.caveats = Caveats::default();
        self.anchor = centre - Pos::new(INNER / 2, INNER / 2, INNER / 2);
    }

    /// Puts every cell back as it was saved.
    pub fn undo(&mut self) {
        for (cell, slot) in self.journal.drain(..) {
            self.slots[cell.0 as usize] = slot;
        }
    }

    /// The cells that differ from the saved ones, sorted by position. Air counts as data 0.
    pub fn changed(&self) -> Vec<Change> {
        let plain = |slot: Slot| if slot.id == Id::AIR { Block::AIR } else { Block::new(slot.id, slot.data) };
        let mut changed = Vec::with_capacity(self.journal.len());
        for &(cell, saved) in &self.journal {
            let (saved, now) = (plain(saved), plain(self.slot(cell)));
            if now != saved {
                changed.push(Change { pos: self.pos(cell), saved, now });
            }
        }
        changed.sort_unstable_by_key(|change| change.pos);
        changed
    }

    /// Every cell that has been fetched since the last reset.
    pub fn fetched(&self) -> &[Cell] {
        &self.filled
    }

    pub fn cell(&mut self, pos: Pos) -> Cell {
        let inside = |corner: &Pos| Grid::is_inner(pos - *corner);
        if !self.corners.get(self.recent_tile as usize).is_some_and(inside) {
            self.recent_tile = self.tile(pos);
        }
        let local = pos - self.corners[self.recent_tile as usize];
        let cell =
            Cell(self.recent_tile * TILE + (local.y as u32 * SIDE + local.z as u32) * SIDE + local.x as u32);
        if !self.has(cell, Traits::FILLED) {
            self.fill(cell, pos);
        }
        cell
    }

    fn tile(&mut self, pos: Pos) -> u32 {
        let align = |value: i32| (value & !(INNER - 1)).wrapping_sub(1);
        let corner = self.anchor + Pos::from(<[i32; 3]>::from(pos - self.anchor).map(align));
        *self.tile_at.entry(corner).or_insert_with(|| {
            self.corners.push(corner);
            let needed = self.corners.len() * TILE as usize;
            self.slots.resize(needed.max(self.slots.len()), Slot::default());
            self.corners.len() as u32 - 1
        })
    }

    fn is_inner(local: Pos) -> bool {
        [local.x, local.y, local.z].iter().all(|value| (1..=INNER).contains(value))
    }

    fn local(cell: Cell) -> Pos {
        let index = cell.0 % TILE;
        Pos::new((index % SIDE) as i32, (index / (SIDE * SIDE)) as i32, (index / SIDE % SIDE) as i32)
    }

    pub fn pos(&self, cell: Cell) -> Pos {
        self.corners[(cell.0 / TILE) as usize] + Grid::local(cell)
    }

    /// Where the game would see the cell, which matters to hashes, heights and entities.
    pub fn world_pos(&self, cell: Cell) -> Pos {
        self.pos(cell) + self.shift
    }

    pub fn world_cell(&mut self, pos: Pos) -> Cell {
        self.cell(pos - self.shift)
    }

    #[inline(always)]
    pub fn step(&mut self, from: Cell, face: Face) -> Cell {
        const STRIDES: [i32; 6] = {
            let side = SIDE as i32;
            [-side * side, side * side, -side, side, -1, 1]
        };
        let next = Cell(from.0.wrapping_add_signed(STRIDES[face as usize]));
        if self.has(next, Traits::FILLED) { next } else { self.reach(next) }
    }

    /// The cell for a slot that is on a rim, or not fetched yet.
    #[cold]
    fn reach(&mut self, slot: Cell) -> Cell {
        let pos = self.pos(slot);
        if !Grid::is_inner(Grid::local(slot)) {
            return self.cell(pos);
        }
        self.fill(slot, pos);
        slot
    }

    fn fill(&mut self, cell: Cell, pos: Pos) {
        self.filled.push(cell);
        let block = self.fetch(pos);
        self.slots[cell.0 as usize] = if (pos + self.shift).within_height() {
            Slot { id: block.id, data: block.data & 15, traits: Traits::of(block.id) }
        } else {
            Slot { traits: Traits::FILLED | Traits::VOID, ..Slot::default() }
        };
    }

    fn fetch(&mut self, pos: Pos) -> Block {
        let (block, doubt) = match self.saved.block(pos) {
            Ok(block) if !(pos + self.shift).within_height() => {
                (block, (block.id != Id::AIR).then_some(CaveatKind::CutOff))
            }
            Ok(block) => (block, CaveatKind::of_saved(block)),
            Err(Gap::Missing) => (Block::AIR, Some(CaveatKind::MissingChunk)),
            Err(Gap::Damaged) => (Block::AIR, Some(CaveatKind::DamagedChunk)),
        };
        if let Some(kind) = doubt {
            self.caveats.add(kind, pos);
        }
        block
    }

    #[inline(always)]
    fn slot(&self, cell: Cell) -> Slot {
        self.slots[cell.0 as usize]
    }

    #[inline(always)]
    pub fn has(&self, cell: Cell, traits: Traits) -> bool {
        self.slot(cell).traits.intersects(traits)
    }

    #[inline(always)]
    pub fn block(&self, cell: Cell) -> Block {
        let slot = self.slot(cell);
        Block::new(slot.id, slot.data)
    }

    #[inline]
    fn journaled(&mut self, cell: Cell) -> &mut Slot {
        let slot = &mut self.slots[cell.0 as usize];
        if !slot.traits.contains(Traits::JOURNALED) {
            self.journal.push((cell, *slot));
            slot.traits |= Traits::JOURNALED;
        }
        slot
    }

    pub fn store_id(&mut self, cell: Cell, id: Id) {
        let slot = self.journaled(cell);
        slot.id = id;
        slot.traits = Traits::of(id) | Traits::JOURNALED;
    }

    #[inline]
    pub fn store_data(&mut self, cell: Cell, data: u8) {
        self.journaled(cell).data = data;
    }
}
