//! The geometry that the three later rule sets share. It never changes during a flip.

use rustc_hash::FxHashMap;

use crate::block::{Face, Pos};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    Dust,
    Solid,
    /// Anything that is there but does not conduct.
    Glass,
    Lever,
    /// A watched block, whose power is judged at `home`.
    Probe {
        home: Pos,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Lever {
    pub pos: Pos,
    /// The side on which it is fixed.
    pub fixed: Face,
    /// Horizontal. On a wall, it is away from the wall.
    pub facing: Face,
}

impl Lever {
    pub fn support(self) -> Pos {
        self.pos.step(self.fixed)
    }
}

/// A link, seen from one of its two dust.
#[derive(Clone, Copy)]
pub struct Link {
    pub to: Pos,
    pub direction: Face,
    /// -1, 0 or 1.
    pub rise: i32,
    /// This dust hears the other.
    pub heard: bool,
    /// The other hears this one.
    pub listens: bool,
}

pub struct Circuit {
    pub lever: Lever,
    cells: FxHashMap<Pos, Material>,
    links: FxHashMap<Pos, Vec<Link>>,
}

impl Circuit {
    pub fn new(lever: Lever, cells: FxHashMap<Pos, Material>) -> Circuit {
        let mut circuit = Circuit { lever, cells, links: FxHashMap::default() };
        circuit.links = circuit
            .cells
            .keys()
            .filter(|&&pos| circuit.is_dust(pos))
            .map(|&dust| (dust, circuit.find_links(dust)))
            .collect();
        circuit
    }

    pub fn material(&self, pos: Pos) -> Option<Material> {
        self.cells.get(&pos).copied()
    }

    pub fn is_dust(&self, pos: Pos) -> bool {
        self.material(pos) == Some(Material::Dust)
    }

    pub fn is_solid(&self, pos: Pos) -> bool {
        self.material(pos) == Some(Material::Solid)
    }

    /// Power climbs a glass step and does not come down it.
    fn find_links(&self, dust: Pos) -> Vec<Link> {
        let candidates =
            Face::HORIZONTAL.into_iter().flat_map(|direction| [0, -1, 1].map(|rise| (direction, rise)));
        let link = |(direction, rise): (Face, i32)| {
            let to = dust.step(direction) + Pos::new(0, rise, 0);
            let (lower, upper) = if rise < 0 { (to, dust) } else { (dust, to) };
            let comes_down = self.is_solid(upper.step(Face::NegY));
            let linked = self.is_dust(to) && (rise == 0 || !self.is_solid(lower.step(Face::PosY)));
            linked.then_some(Link {
                to,
                direction,
                rise,
                heard: rise <= 0 || comes_down,
                listens: rise >= 0 || comes_down,
            })
        };
        candidates.filter_map(link).collect()
    }

    /// In each direction, the level link comes first, then the one down, then the one up.
    pub fn links(&self, dust: Pos) -> &[Link] {
        self.links.get(&dust).map_or(&[], Vec::as_slice)
    }

    /// Whether the lever feeds this dust while it is on.
    pub fn is_beside_power(&self, dust: Pos) -> bool {
        let support = self.lever.support();
        dust.distance_squared(self.lever.pos) == 1
            || (dust.distance_squared(support) == 1 && self.is_solid(support))
    }

    /// A lone dust points every way, and one with a single link runs on straight.
    pub fn points(&self, dust: Pos, toward: Face) -> bool {
        let joined = |face: Face| {
            dust.step(face) == self.lever.pos || self.links(dust).iter().any(|link| link.direction == face)
        };
        joined(toward) || !(joined(toward.clockwise()) || joined(toward.clockwise().opposite()))
    }
}
