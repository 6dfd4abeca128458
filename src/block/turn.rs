//! Turning positions and blocks about the y axis, and mirroring them.

use std::fmt;

use super::{Block, Face, Id, Pos};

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
}

/// A mirroring that swaps +x and -x, or none, followed by a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Orientation {
    pub mirror: bool,
    pub turn: Turn,
}

impl From<Turn> for Orientation {
    fn from(turn: Turn) -> Orientation {
        Orientation { mirror: false, turn }
    }
}

impl Orientation {
    /// The one that undoes this. A mirror followed by a turn is its own undoing.
    pub(crate) fn inverse(self) -> Orientation {
        if self.mirror { self } else { Turn((4 - self.turn.0) % 4).into() }
    }

    /// The size of a box afterwards.
    pub(crate) fn size(self, size: Pos) -> Pos {
        if self.turn.0 % 2 == 1 { Pos::new(size.z, size.y, size.x) } else { size }
    }

    /// Where a cell of a box of this size ends up, measured from the box's minimum corner.
    pub(crate) fn cell(self, cell: Pos, size: Pos) -> Pos {
        let far = size - Pos::new(1, 1, 1) - cell;
        let (x, far_x) = if self.mirror { (far.x, cell.x) } else { (cell.x, far.x) };
        let (x, z) = [(x, cell.z), (far.z, x), (far_x, far.z), (cell.z, far_x)][usize::from(self.turn.0)];
        Pos::new(x, cell.y, z)
    }

    /// Where a step from a cell ends up, measured from where that cell does.
    pub(crate) fn offset(self, offset: Pos) -> Pos {
        self.cell(offset, Pos::new(1, 1, 1))
    }

    pub(crate) fn face(self, face: Face) -> Face {
        Face::ALL.into_iter().find(|turned| turned.offset() == self.offset(face.offset())).unwrap_or(face)
    }

    pub(crate) fn block(self, block: Block) -> Block {
        let block = if self.mirror { mirrored(block) } else { block };
        (0..self.turn.0).fold(block, |block, _| cycled(block, turn_cycles(block.id)))
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.degrees().fmt(f)
    }
}

type Cycles = &'static [&'static [u8]];

/// The bits of a block's data that hold a direction, and the cycles in which a quarter turn
/// takes each value to the next.
fn turn_cycles(id: Id) -> (u8, Cycles) {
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

fn mirrored(block: Block) -> Block {
    let (mask, _) = turn_cycles(block.id);
    let swaps: Cycles = match block.id {
        Id::SIGN => return Block::new(block.id, block.data & !15 | block.data.wrapping_neg() & 15),
        Id::TORCH | Id::UNLIT_TORCH | Id::LIT_TORCH | Id::BUTTON | Id::LEVER => &[&[1, 2]],
        Id::UNLIT_REPEATER | Id::LIT_REPEATER | Id::BED | Id::PUMPKIN | Id::JACK_O_LANTERN => &[&[1, 3]],
        // Beta's doors all swing one way. This mirrors the shut door and keeps its answer to power,
        // but leaves the hinge at the wrong end.
        Id::WOODEN_DOOR | Id::IRON_DOOR => &[&[0, 2]],
        Id::WOODEN_STAIRS | Id::STONE_STAIRS => &[&[0, 1]],
        Id::TRAPDOOR | Id::POWERED_RAIL | Id::DETECTOR_RAIL => &[&[2, 3]],
        Id::RAIL => &[&[2, 3], &[6, 7], &[8, 9]],
        // Whatever else has a direction keeps it as a side number.
        _ => &[&[4, 5]],
    };
    cycled(block, (mask, swaps))
}

fn cycled(block: Block, (mask, cycles): (u8, Cycles)) -> Block {
    let turned = cycles.iter().find_map(|cycle| {
        let place = cycle.iter().position(|&value| value == block.data & mask)?;
        Some(cycle[(place + 1) % cycle.len()])
    });
    turned.map_or(block, |value| Block::new(block.id, block.data & !mask | value))
}
