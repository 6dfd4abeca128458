//! Redstone Experiments. All the levels are worked out first, and then each dust that changed
//! sends its updates, in an order that follows the flow of power instead of the coordinates.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Heading, Lever, Wave};
use crate::block::{Axis, Face, Pos};

/// For the dust on this side of the centre of the lever's burst 0, 1 or 2.
pub fn starting_heading(lever: Lever, burst: usize, side: Face, drawn: Face) -> Face {
    let on_wall = lever.fixed.axis() != Axis::Y;
    match (burst, side) {
        _ if side.axis() != Axis::Y => side,
        (0, _) => drawn,
        (_, Face::NegY) if !on_wall => lever.facing,
        _ => lever.facing.opposite(),
    }
}

fn turns(heading: Face) -> [Face; 4] {
    let Heading { front, back, left, right } = heading.into();
    [back, front, left, right]
}

#[derive(Default)]
struct Roster {
    /// In order of first entry, each with the heading that it got then.
    entries: Vec<(Pos, Face)>,
    drafts: FxHashMap<Pos, (Face, u8)>,
}

impl Roster {
    fn level(&self, wave: &Wave, dust: Pos) -> u8 {
        self.drafts.get(&dust).map_or_else(|| wave.level(dust), |&(_, draft)| draft)
    }

    fn enqueue(&mut self, wave: &Wave, queue: &mut VecDeque<Pos>, dust: Pos, heading: Face) {
        self.drafts.entry(dust).or_insert_with(|| {
            self.entries.push((dust, heading));
            (heading, wave.level(dust))
        });
        if !queue.contains(&dust) {
            queue.push_back(dust);
        }
    }
}

pub fn evaluate(wave: &mut Wave, start: Pos, heading: Face) {
    let (mut roster, mut drain, mut fill) = (Roster::default(), VecDeque::new(), VecDeque::new());
    roster.enqueue(wave, &mut drain, start, heading);
    while let Some((dust, draining)) =
        drain.pop_front().map(|dust| (dust, true)).or_else(|| Some((fill.pop_front()?, false)))
    {
        let ((heading, old), target) =
            (roster.drafts[&dust], wave.target(dust, |other| roster.level(wave, other)));
        let falling = draining && target < old;
        let draft = if falling { 0 } else { target };
        roster.drafts.insert(dust, (heading, draft));
        let mut links = wave.circuit.links(dust).to_vec();
        links.sort_by_key(|link| {
            (
                [1, 0, 2][(link.rise + 1) as usize],
                turns(heading).iter().position(|&turn| turn == link.direction),
            )
        });
        for link in links {
            let level = roster.level(wave, link.to);
            if level + 1 < draft {
                roster.enqueue(wave, &mut fill, link.to, link.direction);
            } else if falling && level > draft {
                roster.enqueue(wave, &mut drain, link.to, link.direction);
            }
        }
    }
    roster.entries.retain(|(dust, _)| wave.set_level(*dust, roster.drafts[dust].1));
    for (dust, heading) in roster.entries {
        announce(wave, dust, heading);
    }
}

/// Only the way that the dust points, and down. A solid block passes the update on.
fn announce(wave: &mut Wave, dust: Pos, heading: Face) {
    let circuit = wave.circuit;
    for direction in turns(heading).into_iter().filter(|&side| circuit.points(dust, side)).chain([Face::NegY])
    {
        let pos = dust.step(direction);
        wave.send(pos);
        if circuit.is_solid(pos) {
            let onward = turns(if direction == Face::NegY { heading } else { direction })
                .into_iter()
                .chain([Face::NegY, Face::PosY]);
            onward.filter(|&face| face != direction.opposite()).for_each(|face| wave.send(pos.step(face)));
        }
    }
}
