//! The Alternate Current mod. It finds the dust that must change, then spreads power from the
//! strongest outward, so that each dust changes once. Coordinates play no part.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::circuit::Link;
use super::{Heading, Material, Wave};
use crate::block::Face::{NegX, NegY, NegZ, PosX, PosY, PosZ};
use crate::block::{Face, Pos};

/// A draft or a supply that is not known yet.
const NOTHING: i8 = -1;

/// A set of horizontal directions.
#[derive(Clone, Copy, Default)]
struct Flow(u8);

impl Flow {
    fn with(self, direction: Face) -> Flow {
        Flow(self.0 | 1 << direction as u8)
    }

    /// Opposites cancel. Of two that are left, the one further clockwise wins.
    fn resolve(self) -> Option<Face> {
        let remains = |face: Face| self.0 & 1 << face as u8 != 0 && self.0 & 1 << face.opposite() as u8 == 0;
        [NegX, NegZ, PosX, PosZ].into_iter().find(|&face| remains(face) && !remains(face.clockwise()))
    }
}

#[derive(Clone, Copy)]
struct Node {
    draft: i8,
    supply: i8,
    inflow: Flow,
    heading: Face,
    examined: bool,
    listed: bool,
    root: bool,
}

/// The highest priority comes out first, and then the oldest.
#[derive(Default)]
struct Queue {
    order: BTreeMap<(Reverse<i8>, usize), Pos>,
    places: FxHashMap<Pos, (Reverse<i8>, usize)>,
    added: usize,
}

impl Queue {
    fn add(&mut self, pos: Pos, priority: i8) {
        if self.places.get(&pos).is_none_or(|place| place.0 != Reverse(priority)) {
            self.added += 1;
            self.places.insert(pos, (Reverse(priority), self.added)).and_then(|old| self.order.remove(&old));
            self.order.insert((Reverse(priority), self.added), pos);
        }
    }

    fn take(&mut self) -> Option<(Pos, i8)> {
        let ((Reverse(priority), _), pos) = self.order.pop_first()?;
        self.places.remove(&pos);
        Some((pos, priority))
    }
}

struct Pass<'a, 'b> {
    wave: &'a mut Wave<'b>,
    nodes: FxHashMap<Pos, Node>,
    work: Vec<Pos>,
    queue: Queue,
}

pub fn pass(wave: &mut Wave, start: Pos) {
    let mut pass = Pass { wave, nodes: FxHashMap::default(), work: Vec::new(), queue: Queue::default() };
    pass.find_roots(start);
    pass.grow_work_list();
    pass.seed_queue();
    pass.run_queue();
}

fn turns(heading: Face) -> [Face; 4] {
    let Heading { front, back, left, right } = heading.into();
    [front, back, right, left]
}

impl Pass<'_, '_> {
    fn node(&mut self, dust: Pos) -> &mut Node {
        let draft = self.wave.level(dust) as i8;
        self.nodes.entry(dust).or_insert(Node {
            draft,
            supply: NOTHING,
            inflow: Flow::default(),
            heading: NegX,
            examined: false,
            listed: false,
            root: false,
        })
    }

    fn is_out_of_date(&mut self, dust: Pos) -> bool {
        self.node(dust).draft != self.wave.level(dust) as i8
    }

    fn layout_direction(&self, dust: Pos) -> Option<Face> {
        self.wave
            .circuit
            .links(dust)
            .iter()
            .fold(Flow::default(), |flow, link| flow.with(link.direction))
            .resolve()
    }

    fn check_supply(&mut self, dust: Pos) {
        self.node(dust).supply = if self.wave.is_fed(dust) { 15 } else { 0 };
    }

    /// Returns whether the offer wins.
    fn offer(&mut self, giver: Pos, receiver: Pos, direction: Face) -> bool {
        let (value, node) = ((self.node(giver).draft - 1).max(0), self.node(receiver));
        let wins = value > node.draft;
        if wins {
            (node.draft, node.inflow) = (value, Flow::default());
        }
        if value == node.draft {
            node.inflow = node.inflow.with(direction);
        }
        wins
    }

    fn reassess(&mut self, dust: Pos, heed_listed: bool) {
        let (circuit, node) = (self.wave.circuit, self.node(dust));
        (node.draft, node.inflow) = (node.supply, Flow::default());
        let fed = node.supply == 15;
        for link in circuit.links(dust).iter().filter(|link| link.heard && !fed) {
            if heed_listed || !self.node(link.to).listed {
                self.offer(link.to, dust, link.direction.opposite());
            }
        }
    }

    fn listeners(&mut self, dust: Pos) -> Vec<Link> {
        let Node { heading, examined, .. } = *self.node(dust);
        let mut links: Vec<Link> =
            self.wave.circuit.links(dust).iter().copied().filter(|link| link.listens && examined).collect();
        links.sort_by_key(|link| (turns(heading).iter().position(|&turn| turn == link.direction), link.rise));
        links
    }

    fn list_if_out_of_date(&mut self, dust: Pos, heading: Face, root: bool) {
        if self.is_out_of_date(dust) {
            let node = self.node(dust);
            (node.listed, node.heading, node.root) = (true, heading, root);
            self.work.push(dust);
        }
    }

    fn try_root(&mut self, dust: Pos, fallback: Face) {
        if !std::mem::replace(&mut self.node(dust).examined, true) {
            self.check_supply(dust);
            self.reassess(dust, true);
            self.list_if_out_of_date(dust, self.layout_direction(dust).unwrap_or(fallback), true);
        }
    }

    /// Only dust beside the first root's neighbours is found. Fed dust above or below them is
    /// missed, and put right by a later pass.
    fn find_roots(&mut self, start: Pos) {
        self.try_root(start, NegX);
        let (circuit, sides) = (self.wave.circuit, turns(self.node(start).heading));
        let is_root = self.node(start).root;
        let blocks = sides.into_iter().chain([NegY, PosY]).map(|face| start.step(face));
        for block in blocks.filter(|&pos| {
            is_root && matches!(circuit.material(pos), Some(Material::Solid | Material::Lever))
        }) {
            sides
                .into_iter()
                .filter(|&side| circuit.is_dust(block.step(side)))
                .for_each(|side| self.try_root(block.step(side), side));
        }
    }

    fn grow_work_list(&mut self) {
        let mut index = 0;
        while let Some(&dust) = self.work.get(index) {
            for Link { to, direction, .. } in self.listeners(dust) {
                if self.node(to).listed {
                    continue;
                }
                self.node(to).examined = true;
                self.reassess(to, true);
                if self.node(to).draft < self.wave.level(to) as i8 {
                    self.check_supply(to);
                    let node = self.node(to);
                    node.draft = node.draft.max(node.supply);
                }
                self.list_if_out_of_date(to, direction, false);
            }
            index += 1;
        }
    }

    fn seed_queue(&mut self) {
        for dust in self.work.clone() {
            self.reassess(dust, false);
            let node = self.node(dust);
            if node.root || node.draft > 0 { self.schedule(dust) } else { node.draft = NOTHING }
        }
    }

    fn schedule(&mut self, dust: Pos) {
        let draft = self.node(dust).draft;
        if self.is_out_of_date(dust) { self.queue.add(dust, draft) } else { self.pass_on(dust) }
    }

    fn pass_on(&mut self, dust: Pos) {
        let (layout, node) = (self.layout_direction(dust), self.node(dust));
        node.heading = node.inflow.resolve().or(layout.filter(|_| node.examined)).unwrap_or(node.heading);
        for link in self.listeners(dust) {
            if self.offer(dust, link.to, link.direction) {
                self.schedule(link.to);
            }
        }
    }

    fn run_queue(&mut self) {
        let circuit = self.wave.circuit;
        while let Some((pos, priority)) = self.queue.take() {
            if !circuit.is_dust(pos) {
                self.wave.send(pos);
            } else if self.is_out_of_date(pos) {
                self.pass_on(pos);
                let Node { draft, heading, .. } = *self.node(pos);
                if self.wave.set_level(pos, draft.max(0) as u8) {
                    let blocks = within_two(heading).map(|offset| pos + offset).filter(|&cell| {
                        circuit.material(cell).is_some_and(|material| material != Material::Dust)
                    });
                    blocks.for_each(|cell| self.queue.add(cell, priority));
                }
            }
        }
    }
}

/// The 24 cells that a dust updates, in order.
fn within_two(heading: Face) -> impl Iterator<Item = Pos> {
    let ([front, back, right, left], down, up) =
        (turns(heading).map(Face::offset), NegY.offset(), PosY.offset());
    let touching = [front, back, right, left, down, up];
    // Each is followed by the cell opposite it.
    let diagonals = [front + right, front + left, front + down, front + up, right + down, right + up]
        .into_iter()
        .flat_map(|offset| [offset, Pos::default() - offset]);
    touching.into_iter().chain(diagonals).chain(touching.map(|offset| offset + offset))
}
