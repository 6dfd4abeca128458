//! Small edits after which an input ends as it does on a fresh server, at every table size.

use rayon::prelude::*;

use crate::analyze::judge::same_outcomes;
use crate::analyze::picture::Scene;
use crate::analyze::{Judgement, firings};
use crate::block::{Block, Blocks, Bounds, Face, Gap, Id, Pos};
use crate::load::{Source, check_fit};
use crate::sim::{Change, Engine, Flip, Rules, TableSize};

const MOST_OF_A_KIND: usize = 3;
const SHIFT_REACH: i32 = 3;
/// The edits of each kind nearest to the race are tried until that has cost this many block updates.
const BUDGET: u64 = 200_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repair {
    /// The repeater here gets another delay, which makes it this block.
    Delay(Pos, Block),
    /// This repeater takes the place of a dust.
    Repeater(Pos, Block),
    /// The whole build moves by this much.
    Shift(Pos),
}

impl Repair {
    pub fn edit(self) -> Option<(Pos, Block)> {
        match self {
            Repair::Delay(pos, block) | Repair::Repeater(pos, block) => Some((pos, block)),
            Repair::Shift(_) => None,
        }
    }
}

struct Edited<'a>(Box<dyn Blocks + 'a>, Option<(Pos, Block)>);

impl Blocks for Edited<'_> {
    fn block(&mut self, pos: Pos) -> Result<Block, Gap> {
        self.1.filter(|&(edited, _)| edited == pos).map_or_else(|| self.0.block(pos), |(_, block)| Ok(block))
    }
}

/// The least invasive kinds come first, and within each, the edits nearest to `focus`.
pub(super) fn search(
    source: &Source,
    judged: &Judgement,
    rules: Rules,
    scene: &Scene,
    focus: Pos,
) -> Vec<Repair> {
    let (input, fresh) = (judged.input, &judged.variants[0].flips);
    let works = |repair: Repair| {
        let mut engine = Engine::new(
            Box::new(Edited(source.blocks(input.dimension), repair.edit())),
            input.dimension,
            rules,
        );
        engine.shift(if let Repair::Shift(by) = repair { by } else { Pos::default() }, input.pos);
        let first = engine.run(&input.uses(), TableSize::FRESH);
        let intended = match repair.edit() {
            Some((pos, _)) => {
                fresh.len() == first.len()
                    && fresh.iter().zip(&first).all(|(a, b)| same_but_for_edit(a, b, pos))
            }
            None => same_outcomes(fresh, &first),
        };
        intended
            && TableSize::JUDGED[1..]
                .iter()
                .all(|&table| same_outcomes(&first, &engine.run(&input.uses(), table)))
    };
    let affordable = (BUDGET / fresh.iter().map(|flip| flip.updates).sum::<u64>().max(1)) as usize;
    let mut found = Vec::new();
    for mut groups in candidates(scene, focus) {
        groups.truncate(affordable / groups.iter().map(Vec::len).fold(1, usize::max));
        // Of the repeaters that could go in one cell, one that works is enough.
        let working = groups.chunks(32).flat_map(|batch| {
            batch
                .par_iter()
                .filter_map(|group| group.iter().copied().find(|&repair| works(repair)))
                .collect::<Vec<_>>()
        });
        found.extend(working.take(MOST_OF_A_KIND));
    }
    found
}

/// For each kind of repair, groups of alternatives.
fn candidates(scene: &Scene, focus: Pos) -> [Vec<Vec<Repair>>; 3] {
    let mut blocks: Vec<(Pos, Block)> = scene.iter().map(|(&pos, &(block, _))| (pos, block)).collect();
    blocks.sort_by_key(|&(pos, _)| pos.distance_squared(focus));
    let delays = blocks.iter().filter(|(_, block)| block.id.is_repeater()).map(|&(pos, old)| {
        let repeaters = (1..=4).map(|notch| Block::repeater(old.id, old.repeater_output(), notch));
        repeaters.filter(|&new| new != old).map(|new| Repair::Delay(pos, new)).collect()
    });
    let repeaters = blocks.iter().filter(|(_, block)| block.id == Id::DUST).map(|&(pos, dust)| {
        let id = if dust.data > 0 { Id::LIT_REPEATER } else { Id::UNLIT_REPEATER };
        // It must carry the signal on the way that the dust did, and not merely cut a branch off.
        let links = &scene[&pos].1;
        let reaches = |side: Face| links.contains(&side) || links.iter().all(|&link| link == side.opposite());
        let outputs = Vec::from_iter(
            Face::HORIZONTAL.into_iter().filter(|&side| reaches(side) && reaches(side.opposite())),
        );
        (1..=4)
            .flat_map(|notch| {
                outputs.iter().map(move |&output| Repair::Repeater(pos, Block::repeater(id, output, notch)))
            })
            .collect()
    });
    let fits = |&by: &Pos| {
        by != Pos::default()
            && Bounds::of(scene.keys().copied()).is_some_and(|filled| check_fit(by, filled.moved(by)).is_ok())
    };
    let mut shifts: Vec<Pos> = Bounds::around(Pos::default(), SHIFT_REACH).positions().filter(fits).collect();
    shifts.sort_by_key(|&by| (by.y != 0, by.distance_squared(Pos::default())));
    [delays.collect(), repeaters.collect(), shifts.into_iter().map(|by| vec![Repair::Shift(by)]).collect()]
}

/// The edited cell must differ, and a repeater restores the level of the dust after it. So dust
/// need only be on where it was on, and off where it was off.
fn same_but_for_edit(a: &Flip, b: &Flip, edited: Pos) -> bool {
    let on_or_off =
        |block: Block| if block.id == Id::DUST { Block::new(Id::DUST, block.data.min(1)) } else { block };
    let essence = |flip: &Flip| {
        let matters =
            |change: &&Change| change.pos != edited && on_or_off(change.saved) != on_or_off(change.now);
        Vec::from_iter(flip.changed.iter().filter(matters).map(|change| (change.pos, on_or_off(change.now))))
    };
    a.settled == b.settled && essence(a) == essence(b) && firings(a) == firings(b)
}
