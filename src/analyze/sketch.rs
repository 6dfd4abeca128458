//! Sketches: dust and one lever, typed in by their coordinates, with probes for machines.

use rustc_hash::{FxHashMap, FxHashSet};

use super::explain::{UpdateList, update_lists};
use crate::Error;
use crate::block::{Block, BlockMap, Dimension, Face, HEIGHT, Id, Pos, WORLD_EDGE};
use crate::sim::{Engine, Event, Java, PositionSet, Rules, TableSize, Ticks, Trace, hash};

/// The lever's three announcements.
const LEVER_UPDATES: u64 = 18;

/// A watched block.
#[derive(Clone, Debug)]
pub struct Probe {
    pub name: String,
    pub pos: Pos,
    /// A second cell whose updates it also gets, such as a piston's head.
    pub also: Option<Pos>,
}

#[derive(Clone, Debug)]
pub struct Sketch {
    pub lever: Pos,
    pub dust: Vec<Pos>,
    pub solid: Vec<Pos>,
    pub probes: Vec<Probe>,
}

/// The update on which a probe acts.
pub struct ProbeAct {
    pub name: String,
    pub pos: Pos,
    /// The position that was announced.
    pub from: Pos,
    /// The index of the list that held that position. `None` if the lever announced it.
    pub list: Option<usize>,
}

pub struct SketchRun {
    pub order: Vec<ProbeAct>,
    pub levels: Vec<(Pos, u8)>,
    pub table: TableSize,
    pub level_changes: u64,
    pub block_updates: u64,
    pub lists: Vec<UpdateList>,
}

pub fn check_within_world(pos: Pos) -> Result<(), Error> {
    if pos.within_world() {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "{pos} is outside the world: y runs from 0 to {}, and x and z end at ±{WORLD_EDGE}",
        HEIGHT - 1
    )))
}

/// The list that a lone dust at `dust` makes, and the table's size afterwards.
pub fn lone_list(dust: Pos, java: Java, table: TableSize) -> UpdateList {
    let mut set = PositionSet::new(java, table);
    for pos in std::iter::once(dust).chain(Face::NOTIFY_ORDER.map(|face| dust.step(face))) {
        set.add(pos, hash(pos));
    }
    let mut positions = Vec::new();
    set.drain_into(&mut positions);
    UpdateList { dust, positions, table: set.table(), depth: 0, tick: Ticks(0) }
}

impl Sketch {
    fn blocks(&self) -> Result<BlockMap, Error> {
        let mut roles = FxHashMap::default();
        let mut blocks = BlockMap::default();
        let mut put = |pos: Pos, block: Block, role: String, may_repeat: bool| {
            check_within_world(pos).map_err(|error| Error::Invalid(format!("{role}: {error}")))?;
            match (blocks.insert(pos, block), roles.insert(pos, role)) {
                (Some(old), Some(old_role)) if old != block || !may_repeat => {
                    Err(Error::Invalid(format!("two blocks at {pos}: {old_role} and {}", roles[&pos])))
                }
                _ => Ok(()),
            }
        };
        let [stone, dust, probe] = [Id::STONE, Id::DUST, Id::PROBE].map(|id| Block::new(id, 0));
        put(self.lever, Block::new(Id::LEVER, 5), "the lever".into(), false)?;
        put(self.lever.step(Face::NegY), stone, "the block under the lever".into(), true)?;
        for &pos in &self.dust {
            put(pos, dust, "dust".into(), true)?;
            put(pos.step(Face::NegY), stone, format!("the block under the dust at {pos}"), true)?;
        }
        for &pos in &self.solid {
            put(pos, stone, "a solid block".into(), true)?;
        }
        for Probe { name, pos, also } in &self.probes {
            for pos in [Some(*pos), *also].into_iter().flatten() {
                put(pos, probe, format!("the watched block {name}"), false)?;
            }
        }
        Ok(blocks)
    }

    /// Switches the lever on. With `off`, switches it off again and reports only that.
    pub fn run(&self, java: Java, table: TableSize, off: bool) -> Result<SketchRun, Error> {
        let blocks = self.blocks()?;
        let mut engine =
            Engine::new(Box::new(&blocks), Dimension::Overworld, Rules { java, ..Rules::default() });
        for probe in &self.probes {
            engine.forward_probe(probe.also.unwrap_or(probe.pos), probe.pos);
        }
        engine.visit(self.lever);
        engine.restart(table);
        if off {
            engine.flip(self.lever);
        }
        engine.start_trace(None);
        let flip = engine.flip(self.lever).filter(|flip| flip.settled);
        let flip =
            flip.ok_or_else(|| Error::Invalid("this much dust would hang or crash the server".into()))?;
        let trace = engine.end_trace();

        let level = |pos| {
            flip.changed
                .binary_search_by_key(&pos, |change| change.pos)
                .map_or(0, |index| flip.changed[index].now.data)
        };
        let mut seen = FxHashSet::default();

        Ok(SketchRun {
            order: self.order(&trace, !off),
            levels: self.dust.iter().filter(|&&pos| seen.insert(pos)).map(|&pos| (pos, level(pos))).collect(),
            table: flip.table,
            level_changes: trace.steps.iter().filter(|step| matches!(step.event, Event::Level { .. })).count()
                as u64,
            block_updates: flip.updates - LEVER_UPDATES,
            lists: update_lists(&trace),
        })
    }

    /// A probe acts on the first update that finds its power as the lever has set it.
    fn order(&self, trace: &Trace, on: bool) -> Vec<ProbeAct> {
        let names: FxHashMap<Pos, &str> = self.probes.iter().map(|probe| (probe.pos, &*probe.name)).collect();
        let mut acted = FxHashSet::default();
        let event = |index: Option<usize>| index.map(|index| &trace.steps[index].event);
        let acts = trace.steps.iter().filter_map(|step| match (&step.event, event(step.cause)) {
            (&Event::Probe { pos, powered }, Some(&Event::Announce(from)))
                if powered == on && acted.insert(names[&pos]) =>
            {
                let list = if let Some(Event::List { number, .. }) = event(step.within) {
                    Some(*number)
                } else {
                    None
                };
                Some(ProbeAct { name: names[&pos].to_owned(), pos, from, list })
            }
            _ => None,
        });
        acts.collect()
    }
}
