//! How inputs bear on one another: who breaks whom, and which drive the same machine.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Audited, Breaker, Verdict, Watch};
use crate::sim::TableSize;

const MOST_BREAKERS: usize = 10;

/// `inputs` share one table. `breaks` tries an input at a size that its verdict did not.
pub(super) fn find_breakers(inputs: &mut [Audited], breaks: impl Fn(&Audited, TableSize) -> bool + Sync) {
    let mut growers: BTreeMap<TableSize, Vec<Breaker>> = BTreeMap::new();
    for Audited { source, judgement, .. } in inputs.iter() {
        let table = judgement.grows_table_to;
        growers.entry(table).or_default().push(Breaker { source: *source, input: judgement.input, table });
    }
    growers
        .values_mut()
        .for_each(|list| list.sort_unstable_by_key(|breaker| (breaker.source, breaker.input)));

    inputs.par_iter_mut().filter(|audited| audited.judgement.verdict == Verdict::OutcomeVaries).for_each(
        |audited| {
            let known = audited.breaks_at();
            let breaking = growers.iter().filter(|&(table, _)| {
                if TableSize::JUDGED.contains(table) {
                    known.contains(table)
                } else {
                    breaks(audited, *table)
                }
            });
            let breaking: Vec<_> = breaking.collect();
            audited.breaks_itself =
                breaking.iter().any(|&(&table, _)| table == audited.judgement.grows_table_to);
            audited.broken_by = nearest(audited, breaking.into_iter().map(|(_, list)| &list[..]));
        },
    );
}

/// Each list is sorted by source, dimension and x, so the search can stop once x alone is too far.
fn nearest<'a>(victim: &Audited, lists: impl Iterator<Item = &'a [Breaker]>) -> Vec<Breaker> {
    let own = victim.judgement.input;
    let elsewhere =
        |breaker: &Breaker| (breaker.source, breaker.input.dimension) != (victim.source, own.dimension);
    let mut best = BTreeMap::new();
    for list in lists {
        let (before, after) = list
            .split_at(list.partition_point(|breaker| (breaker.source, breaker.input) < (victim.source, own)));
        for outward in [&mut before.iter().rev() as &mut dyn Iterator<Item = &Breaker>, &mut after.iter()] {
            for breaker in outward.filter(|breaker| (breaker.source, breaker.input) != (victim.source, own)) {
                // There is no distance to another map, so those come last.
                let (along_x, distance) = if elsewhere(breaker) {
                    (u64::MAX, u64::MAX)
                } else {
                    (
                        u64::from(breaker.input.pos.x.abs_diff(own.pos.x)).pow(2),
                        breaker.input.pos.distance_squared(own.pos),
                    )
                };
                let furthest = best.last_key_value().filter(|_| best.len() == MOST_BREAKERS);
                if furthest.is_some_and(|(&(furthest, _, _), _)| along_x > furthest || along_x == u64::MAX) {
                    break;
                }
                best.insert((distance, breaker.source, breaker.input), *breaker);
                if best.len() > MOST_BREAKERS {
                    best.pop_last();
                }
            }
        }
    }
    best.into_values().collect()
}

/// Two inputs drive the same machine if they make the same block act, or are linked by others that do.
pub(super) fn number_machines(inputs: &mut [Audited], watch: Watch) {
    fn root(leaders: &mut [usize], mut index: usize) -> usize {
        while leaders[index] != index {
            leaders[index] = leaders[leaders[index]];
            index = leaders[index];
        }
        index
    }
    let mut leaders = Vec::from_iter(0..inputs.len());
    let mut first_to_work = FxHashMap::default();
    for (index, Audited { source, judgement, .. }) in inputs.iter().enumerate() {
        let flips =
            judgement.flips.iter().chain(judgement.variants.iter().flat_map(|variant| &variant.flips));
        for act in flips.flat_map(|flip| watch.acts(flip)) {
            let other = *first_to_work.entry((*source, judgement.input.dimension, act.pos)).or_insert(index);
            let (a, b) = (root(&mut leaders, index), root(&mut leaders, other));
            leaders[a.max(b)] = a.min(b);
        }
    }
    let mut numbers = FxHashMap::default();
    for (index, audited) in
        inputs.iter_mut().enumerate().filter(|(_, audited)| audited.judgement.verdict != Verdict::Idle)
    {
        let next = numbers.len() + 1;
        audited.machine = Some(*numbers.entry(root(&mut leaders, index)).or_insert(next));
    }
}
