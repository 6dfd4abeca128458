//! What is kept for each cell: its block, and answers that would be slow to work out again.

use bitflags::bitflags;

use crate::block::{Block, Id};
use crate::sim::parts;

bitflags! {
    /// What the hot loops ask about a cell. A slot that is not filled has none of these, so "lacks
    /// `QUIET`" means "needs a closer look" for one reason or the other, in a single test.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u8 {
        const FILLED = 1;
        /// Above or below the world: reads as air, and cannot be set.
        const VOID = 1 << 1;
        const NORMAL_CUBE = 1 << 2;
        /// Its kind of block does something on an update.
        const LISTENS = 1 << 3;
        /// An update would do nothing: it does not listen, or nothing has changed since the last.
        const QUIET = 1 << 4;
        /// It emits no power.
        const DEAD = 1 << 5;
        /// It feeds nothing: it is dead, and no normal cube.
        const INERT = 1 << 6;
        /// It can emit power, dust aside.
        const EMITTER = 1 << 7;
    }

    /// Which of a dust's remembered answers still hold.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Known: u8 {
        const WIRING = 1;
        const FEED = 1 << 1;
    }
}

impl Traits {
    const fn derive(block: Block) -> Traits {
        const fn when(condition: bool, traits: Traits) -> Traits {
            if condition { traits } else { Traits::empty() }
        }
        let (id, live) = (block.id, block.is_live());
        Traits::FILLED
            .union(when(id.is_normal_cube(), Traits::NORMAL_CUBE))
            .union(if parts::listens(id) { Traits::LISTENS } else { Traits::QUIET })
            .union(when(!live, Traits::DEAD))
            .union(when(!live && !id.is_normal_cube(), Traits::INERT))
            .union(when((id.is_source() && !matches!(id, Id::DUST)) || id.is_repeater(), Traits::EMITTER))
    }

    #[inline(always)]
    pub fn of(block: Block) -> Traits {
        static TABLE: [Traits; 256 * 16] = {
            let mut table = [Traits::empty(); _];
            let mut index = 0;
            while index < table.len() {
                table[index] = Traits::derive(Block::new(Id(index as u16 / 16), index as u8 % 16));
                index += 1;
            }
            table
        };
        TABLE
            .get(usize::from(block.id.0) * 16 + usize::from(block.data))
            .copied()
            .unwrap_or_else(|| Traits::derive(block))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Slot {
    pub id: Id,
    pub data: u8,
    pub traits: Traits,
    pub known: Known,
    /// Its saved block is in the journal.
    pub journaled: bool,
    /// One bit for each id that has a scheduled tick waiting here.
    pub scheduled: u16,
    /// One more than the index of its wiring, or 0.
    pub wire: u32,
}

impl Slot {
    #[inline(always)]
    pub fn block(&self) -> Block {
        Block::new(self.id, self.data)
    }

    /// Makes a cell that listens hear its next update.
    #[inline(always)]
    pub fn wake(&mut self) {
        const _: () = assert!(Traits::LISTENS.bits() << 1 == Traits::QUIET.bits());
        self.traits -= Traits::from_bits_retain((self.traits & Traits::LISTENS).bits() << 1);
    }
}
