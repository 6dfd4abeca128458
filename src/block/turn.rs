//! Turning positions and blocks about the y axis.

use std::fmt;

use super::{Block, Id, Pos};

/// A number of quarter turns, each of which takes +x to +z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Turn(u8);

impl Turn {
    /// No turn.
    pub const NONE: Turn = Turn(0);
    /// 0, 90, 180 and 270 degrees.
    pub const ALL: [Turn; 4] = [Turn(0), Turn(1), Turn(2), Turn(3)];

    /// The turn by this angle, if it is a multiple of 90.
    pub fn from_degrees(degrees: i32) -> Option<Turn> {
        (degrees % 90 == 0).then(|| Turn::ALL[(degrees / 90).rem_euclid(4) as usize])
    }

    /// The angle: 0, 90, 180 or 270.
    pub fn degrees(self) -> u16 {
        90 * u16::from(self.0)
    }

    /// The size of a box after the turn.
    pub(crate) fn size(self, size: Pos) -> Pos {
        if self.0 % 2 == 1 { Pos::new(size.z, size.y, size.x) } else { size }
    }

    /// Where a cell of a box of this size ends up, measured from the box's minimum corner.
    pub(crate) fn cell(self, cell: Pos, size: Pos) -> Pos {
        let (far_x, far_z) = ((size.x - 1).wrapping_sub(cell.x), (size.z - 1).wrapping_sub(cell.z));
        let (x, z) =
            [(cell.x, cell.z), (far_z, cell.x), (far_x, far_z), (cell.z, far_x)][usize::from(self.0)];
        Pos::new(x, cell.y, z)
    }

    pub(crate) fn block(self, block: Block) -> Block {
        (0..self.0).fold(block, |block, _| quarter_turn(block))
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.degrees().fmt(f)
    }
}

/// The bits of a block's data that hold a direction, and the cycles in which a quarter turn
/// takes each value to the next.
fn turn_cycles(id: Id) -> (u8, &'static [&'static [u8]]) {
    const WALLS: &[u8] = &[1, 3, 2, 4];
    const SIDES: &[u8] = &[2, 5, 3, 4];
    match id {
        Id::TORCH | Id::UNLIT_TORCH | Id::LIT_TORCH => (15, &[WALLS]),
        Id::BUTTON => (7, &[WALLS]),
        Id::LEVER => (7, &[WALLS, &[5, 6]]),
        Id::PISTON | Id::STICKY_PISTON | Id::PISTON_HEAD => (7, &[SIDES]),
        Id::DISPENSER | Id::FURNACE | Id::LIT_FURNACE | Id::LADDER | Id::WALL_SIGN => (15, &[SIDES]),
        Id::SIGN => (12, &[&[0, 4, 8, 12]]),
        Id::UNLIT_REPEATER
        | Id::LIT_REPEATER
        | Id::WOODEN_DOOR
        | Id::IRON_DOOR
        | Id::BED
        | Id::PUMPKIN
        | Id::JACK_O_LANTERN => (3, &[&[0, 1, 2, 3]]),
        Id::TRAPDOOR => (3, &[&[0, 3, 1, 2]]),
        Id::WOODEN_STAIRS | Id::STONE_STAIRS => (3, &[&[0, 2, 1, 3]]),
        Id::POWERED_RAIL | Id::DETECTOR_RAIL => (7, &[&[0, 1], SIDES]),
        Id::RAIL => (15, &[&[0, 1], SIDES, &[6, 7, 8, 9]]),
        _ => (0, &[]),
    }
}

fn quarter_turn(block: Block) -> Block {
    let (mask, cycles) = turn_cycles(block.id);
    let turned = cycles.iter().find_map(|cycle| {
        let place = cycle.iter().position(|&value| value == block.data & mask)?;
        Some(cycle[(place + 1) % cycle.len()])
    });
    turned.map_or(block, |value| Block::new(block.id, block.data & !mask | value))
}
