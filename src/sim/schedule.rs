//! Game time, and the queue of scheduled ticks.

use std::collections::VecDeque;
use std::fmt;
use std::ops::{Add, Sub};

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grid::Cell;
use crate::block::Id;

/// A number of game ticks, of which there are 20 in a second.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub struct Ticks(pub u32);

impl Add for Ticks {
    type Output = Ticks;
    fn add(self, other: Ticks) -> Ticks {
        Ticks(self.0 + other.0)
    }
}

impl Sub for Ticks {
    type Output = Ticks;
    fn sub(self, other: Ticks) -> Ticks {
        Ticks(self.0 - other.0)
    }
}

impl fmt::Display for Ticks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The game takes no more entries than this in one tick. The rest wait, in order.
pub const MOST_PER_TICK: usize = 1000;
/// More than the longest delay, which is lava's 30.
const WHEEL: usize = 32;

#[derive(Default)]
pub struct Schedule {
    /// Entries by due time, each list in order of creation.
    wheel: [Vec<(Cell, Id)>; WHEEL],
    due: VecDeque<(Cell, Id)>,
    waiting: FxHashSet<(Cell, Id)>,
}

impl Schedule {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn clear(&mut self) {
        if !self.is_empty() {
            self.wheel.iter_mut().for_each(Vec::clear);
            self.due.clear();
            self.waiting.clear();
        }
    }

    /// Returns false, and does nothing, if an entry for the same cell and id is waiting.
    pub fn request(&mut self, cell: Cell, id: Id, due: Ticks) -> bool {
        let new = self.waiting.insert((cell, id));
        if new {
            self.wheel[due.0 as usize % WHEEL].push((cell, id));
        }
        new
    }

    /// Must be called for every tick in turn.
    pub fn advance_to(&mut self, now: Ticks) {
        self.due.extend(self.wheel[now.0 as usize % WHEEL].drain(..));
    }

    /// Every entry in the order in which it will run, with the ticks until it is due.
    pub fn upcoming(&self, now: Ticks) -> impl Iterator<Item = (usize, (Cell, Id))> {
        let later = (1..WHEEL).flat_map(move |wait| {
            self.wheel[(now.0 as usize + wait) % WHEEL].iter().map(move |&entry| (wait, entry))
        });
        self.due.iter().map(|&entry| (0, entry)).chain(later)
    }

    pub fn take_due(&mut self) -> Option<(Cell, Id)> {
        let entry = self.due.pop_front()?;
        self.waiting.remove(&entry);
        Some(entry)
    }
}
