//! Today's default dust. Every level change sends seven bursts, depth first, in hash order.

use super::{MAX_LEVEL_CHANGES, Wave};
use crate::block::{Face, Pos};

/// There are always 16 buckets, so the order depends on place but not on the server's past.
fn bucket(pos: Pos) -> u32 {
    let hash = pos.z.wrapping_mul(961).wrapping_add(pos.y.wrapping_mul(31)).wrapping_add(pos.x) as u32;
    (hash ^ hash >> 16) & 15
}

pub fn update(wave: &mut Wave, dust: Pos) {
    // The updates still to be sent, with the next on top.
    let mut waiting = Vec::new();
    settle(wave, dust, &mut waiting);
    while let Some(pos) = waiting.pop().filter(|_| wave.level_changes <= MAX_LEVEL_CHANGES) {
        wave.send(pos);
        if wave.circuit.is_dust(pos) {
            settle(wave, pos, &mut waiting);
        }
    }
}

fn settle(wave: &mut Wave, dust: Pos, waiting: &mut Vec<Pos>) {
    if wave.set_level(dust, wave.target(dust, |other| wave.level(other))) {
        let mut centres = Vec::from_iter([dust].into_iter().chain(Face::ALL.map(|face| dust.step(face))));
        centres.sort_by_key(|&centre| bucket(centre));
        waiting.extend(
            centres.into_iter().flat_map(|centre| Face::NOTIFY_ORDER.map(|face| centre.step(face))).rev(),
        );
    }
}
