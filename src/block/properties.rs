//! The classes of block that the rules speak of.

use super::{Block, Id};

/// What a piston can do to a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mobility {
    Moves,
    Breaks,
    Immovable,
}

impl Id {
    /// Whether Beta 1.7.3 has this block.
    pub const fn in_beta(self) -> bool {
        self.0 <= Id::TRAPDOOR.0
    }

    /// Conducts power, and supports dust and the like. Unknown blocks count as such.
    pub(crate) fn is_normal_cube(self) -> bool {
        if self.0 > 255 { self.is_later_cube() } else { self.is_numbered_cube() }
    }

    /// The same for an id up to 255, in a form that tables can be built from.
    pub(crate) const fn is_numbered_cube(self) -> bool {
        if self.in_beta() {
            matches!(self.0, 1..=5 | 7 | 12..=17 | 19 | 21..=25 | 35 | 41..=43 | 45 | 47..=49 | 52 | 54
                | 56..=58 | 61 | 62 | 73 | 74 | 80 | 82 | 84 | 86..=89 | 91 | 95)
        } else {
            // The blocks of releases up to 1.12 that are not full, opaque cubes.
            !matches!(self.0, 101 | 102 | 104..=109 | 111 | 113..=120 | 122 | 126..=128 | 130..=132
                | 134..=136 | 138..=151 | 154 | 156 | 157 | 160 | 161 | 163..=167 | 171 | 175..=178 | 180
                | 182..=200 | 203 | 205 | 207..=209 | 212 | 217 | 219..=234)
        }
    }

    pub(crate) const fn is_solid_material(self) -> bool {
        !matches!(self.0, 0 | 6 | 8..=11 | 27 | 28 | 31 | 32 | 37..=40 | 50 | 51 | 55 | 59 | 65 | 66 | 69
            | 75..=78 | 83 | 90 | 93 | 94)
    }

    pub(crate) fn is_opaque(self) -> bool {
        matches!(self.0, 18 | 46) || (self.is_normal_cube() && !matches!(self.0, 43 | 52))
    }

    /// Dust links to these, and only their updates work doors, note blocks, dispensers and TNT.
    /// Repeaters are not among them.
    pub(crate) const fn is_source(self) -> bool {
        matches!(self.0, 28 | 55 | 69 | 70 | 72 | 75..=77)
    }

    /// Has a tile entity for as long as it stands. (A moving block's comes and goes.)
    pub(crate) const fn is_container(self) -> bool {
        matches!(self.0, 23 | 25 | 52 | 54 | 61..=63 | 68 | 84)
    }

    pub(crate) const fn is_piston(self) -> bool {
        matches!(self, Id::PISTON | Id::STICKY_PISTON)
    }

    pub(crate) const fn is_repeater(self) -> bool {
        matches!(self, Id::UNLIT_REPEATER | Id::LIT_REPEATER)
    }

    pub(crate) const fn is_rail(self) -> bool {
        matches!(self, Id::RAIL | Id::POWERED_RAIL | Id::DETECTOR_RAIL)
    }

    pub(crate) const fn is_water(self) -> bool {
        matches!(self, Id::FLOWING_WATER | Id::WATER)
    }

    pub(crate) const fn is_lava(self) -> bool {
        matches!(self, Id::FLOWING_LAVA | Id::LAVA)
    }

    pub(crate) const fn is_flammable(self) -> bool {
        matches!(self.0, 5 | 17 | 18 | 31 | 35 | 46 | 47 | 53 | 85)
    }
}

impl Block {
    pub(crate) const fn mobility(self) -> Mobility {
        match self.id.0 {
            7 | 34 | 36 | 49 | 90 => Mobility::Immovable,
            29 | 33 if self.is_on() => Mobility::Immovable,
            _ if self.id.is_container() => Mobility::Immovable,
            6
            | 8..=11
            | 18
            | 26
            | 30..=32
            | 37..=40
            | 50
            | 51
            | 55
            | 59
            | 64
            | 65
            | 69..=72
            | 75..=78
            | 81
            | 83
            | 86
            | 91..=94 => Mobility::Breaks,
            _ => Mobility::Moves,
        }
    }

    /// Whether a Beta block has a data value that only later versions give it, and that changes
    /// how it behaves: a ceiling lever, say, or an upside-down slab.
    pub(crate) fn has_later_data(self) -> bool {
        self.data > 15
            || match self.id {
                Id::LEVER | Id::BUTTON => self.support().is_none(),
                Id::PISTON | Id::STICKY_PISTON | Id::PISTON_HEAD => self.facing().is_none(),
                Id::RAIL | Id::POWERED_RAIL | Id::DETECTOR_RAIL => self.rail_shape().ends().is_none(),
                Id::STONE_PLATE | Id::WOODEN_PLATE => self.data > 1,
                Id::WOODEN_STAIRS | Id::STONE_STAIRS => self.data > 3,
                Id::SLAB | Id::TRAPDOOR => self.data > 7,
                // Later versions reuse the id for stained glass.
                Id::LOCKED_CHEST => self.data > 0,
                _ => false,
            }
    }
}
