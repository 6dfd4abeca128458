//! Who powers whom. These queries change nothing.

use super::Engine;
use super::grid::{Cell, Traits};
use crate::block::{Face, Id};

/// Whether dust counts as giving power. It does not when dust itself is asking.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dust {
    Emits,
    Silent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strength {
    /// Works a machine that it touches.
    Weak,
    /// Also charges a normal cube.
    Strong,
}

impl Engine<'_> {
    /// Whether `from` emits in the direction `toward`.
    #[inline(always)]
    fn emits(&mut self, from: Cell, toward: Face, strength: Strength, dust: Dust) -> bool {
        let block = self.block(from);
        if block.id == Id::DUST {
            return dust == Dust::Emits && block.data > 0 && self.dust_emits(from, toward);
        }
        let weak = strength == Strength::Weak;
        self.grid.has(from, Traits::EMITTER)
            && match block.id {
                Id::LEVER | Id::BUTTON => block.is_on() && (weak || block.support() == Some(toward)),
                Id::STONE_PLATE | Id::WOODEN_PLATE => block.data > 0 && (weak || toward == Face::NegY),
                Id::DETECTOR_RAIL => block.is_on() && (weak || toward == Face::NegY),
                Id::LIT_TORCH if weak => block.support() != Some(toward),
                Id::LIT_TORCH => toward == Face::PosY,
                Id::LIT_REPEATER => block.repeater_output() == toward,
                _ => false,
            }
    }

    /// The cells that `from` feeds, directly or by charging a normal cube.
    pub(super) fn fed_by(&mut self, from: Cell) -> Vec<Cell> {
        let mut fed = Vec::new();
        for face in Face::ALL {
            if self.emits(from, face, Strength::Weak, Dust::Emits) {
                let cell = self.step(from, face);
                fed.push(cell);
                if self.is_cube(cell) && self.emits(from, face, Strength::Strong, Dust::Emits) {
                    fed.extend(Face::ALL.map(|onward| self.step(cell, onward)));
                }
            }
        }
        fed
    }

    /// Whether any neighbour emits strongly into `cell`.
    pub(super) fn is_charged(&mut self, cell: Cell, dust: Dust) -> bool {
        for face in Face::ALL {
            let from = self.step(cell, face);
            if self.emits(from, face.opposite(), Strength::Strong, dust) {
                return true;
            }
        }
        false
    }

    /// Whether the neighbour on this side of `cell` feeds it.
    #[inline(always)]
    pub(super) fn is_fed_from(&mut self, cell: Cell, face: Face, dust: Dust) -> bool {
        let from = self.step(cell, face);
        if self.is_cube(from) {
            self.is_charged(from, dust)
        } else {
            self.emits(from, face.opposite(), Strength::Weak, dust)
        }
    }

    /// Whether any neighbour feeds `cell`, other than the one on the side `except`.
    pub(super) fn is_fed(&mut self, cell: Cell, except: Option<Face>, dust: Dust) -> bool {
        for face in Face::ALL {
            if Some(face) != except && self.is_fed_from(cell, face, dust) {
                return true;
            }
        }
        false
    }

    pub(super) fn is_powered(&mut self, cell: Cell) -> bool {
        self.is_fed(cell, None, Dust::Emits)
    }

    /// Doors, dispensers and powered rails also heed the cell above them.
    pub(super) fn is_powered_here_or_above(&mut self, cell: Cell) -> bool {
        let above = self.step(cell, Face::PosY);
        self.is_powered(cell) || self.is_powered(above)
    }
}
