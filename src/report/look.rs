//! How a block is drawn. The terminal and the HTML report both go by this.

use serde::Serialize;

use crate::block::{Block, Face, Id};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    Air,
    Dust,
    Lever,
    Button,
    Plate,
    Torch,
    Repeater,
    Piston,
    StickyPiston,
    Head,
    Moving,
    Door,
    Trapdoor,
    NoteBlock,
    Dispenser,
    Tnt,
    Rail,
    Liquid,
    Solid,
    Other,
}

#[derive(Clone, Copy)]
pub struct Look {
    pub shape: Shape,
    /// Where it points: a piston's front, a repeater's output, away from a support.
    pub facing: Option<Face>,
    /// Lit, live, pressed, extended or open.
    pub on: bool,
}

impl From<Block> for Look {
    fn from(block: Block) -> Look {
        let outward = block.support().map(Face::opposite);
        let (shape, facing, on) = match block.id {
            Id::AIR => (Shape::Air, None, false),
            Id::DUST => (Shape::Dust, None, block.data > 0),
            Id::LEVER => (Shape::Lever, outward, block.is_on()),
            Id::BUTTON => (Shape::Button, outward, block.is_on()),
            Id::STONE_PLATE | Id::WOODEN_PLATE => (Shape::Plate, None, block.is_pressed()),
            Id::UNLIT_TORCH | Id::LIT_TORCH => (Shape::Torch, outward, block.id == Id::LIT_TORCH),
            id if id.is_repeater() => {
                (Shape::Repeater, Some(block.repeater_output()), id == Id::LIT_REPEATER)
            }
            Id::PISTON => (Shape::Piston, block.facing(), block.is_on()),
            Id::STICKY_PISTON => (Shape::StickyPiston, block.facing(), block.is_on()),
            Id::PISTON_HEAD => (Shape::Head, block.facing(), block.is_on()),
            Id::MOVING_BLOCK => (Shape::Moving, None, false),
            Id::WOODEN_DOOR | Id::IRON_DOOR => (Shape::Door, Some(block.door_panel()), block.is_open()),
            Id::TRAPDOOR => (Shape::Trapdoor, block.support(), block.is_open()),
            Id::NOTE_BLOCK => (Shape::NoteBlock, None, false),
            Id::DISPENSER => (Shape::Dispenser, block.facing(), false),
            Id::TNT => (Shape::Tnt, None, false),
            id if id.is_rail() => (
                Shape::Rail,
                block.rail_shape().ends().map(|ends| ends[0].side),
                id != Id::RAIL && block.is_on(),
            ),
            id if id.is_water() || id.is_lava() => (Shape::Liquid, None, id.is_lava()),
            id if id.is_normal_cube() => (Shape::Solid, None, false),
            _ => (Shape::Other, None, false),
        };
        Look { shape, facing, on }
    }
}
