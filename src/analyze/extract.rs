//! Cutting a build out of a world, and checking that the cut behaves as the original did.

use std::collections::BTreeMap;

use super::Settings;
use crate::Error;
use crate::block::{Block, Bounds, Dimension, Id, Pos};
use crate::load::{Input, Schematic, Source};
use crate::sim::{Caveat, Flip, TableSize};

pub struct Cut {
    /// Where it stood in the world.
    pub schematic: Schematic,
    /// The inputs that were checked, each with the table sizes at which the cut behaves otherwise.
    pub checked: Vec<(Input, Vec<TableSize>)>,
    /// What their runs in the world met that is not simulated.
    pub caveats: Vec<Caveat>,
}

impl Cut {
    pub fn is_faithful(&self) -> bool {
        self.checked.iter().all(|(_, differing)| differing.is_empty())
    }
}

impl Source {
    /// Cuts out `area`, or else all that the runs of `inputs` touch, with what holds that up.
    pub(crate) fn extract(
        &self,
        inputs: &[Input],
        area: Option<Bounds>,
        dimension: Dimension,
        settings: &Settings,
    ) -> Result<Cut, Error> {
        let mut engine = self.engine(dimension, settings.rules);
        engine.visit(inputs.first().map_or(Pos::default(), |input| input.pos));
        let runs = |engine: &mut crate::sim::Engine, input: &Input| {
            TableSize::JUDGED.map(|table| engine.run(&input.uses(), table))
        };
        let originals: Vec<[Vec<Flip>; 9]> = inputs.iter().map(|input| runs(&mut engine, input)).collect();

        let mut saved = self.blocks(dimension);
        let mut read = |pos: Pos| saved.block(pos).ok().filter(|_| pos.within_height()).unwrap_or(Block::AIR);
        let schematic = match area {
            Some(area) => Schematic::empty(area).map(|mut schematic| {
                // Chunk by chunk, so that each is loaded once.
                area.chunks()
                    .flat_map(|chunk| area.within(chunk).positions())
                    .for_each(|pos| schematic.set(pos, read(pos)));
                schematic
            }),
            None => {
                let mut blocks = with_supports(engine.touched().collect(), read);
                // The box also keeps free the cells that blocks move into.
                let changes = originals.iter().flatten().flatten().flat_map(|flip| &flip.changed);
                blocks.extend(
                    changes.map(|change| (change.pos, change.saved)).filter(|(_, saved)| saved.id == Id::AIR),
                );
                Schematic::from_blocks(blocks)
            }
        };
        let mut schematic =
            schematic.map_err(|cause| Error::Invalid(format!("the cut is not possible: {cause}")))?;
        for (pos, tile_entity) in self.tile_entities(dimension, schematic.bounds()) {
            if schematic.block(pos).id != Id::AIR {
                schematic.set_tile_entity(pos, tile_entity);
            }
        }

        let mut copy = crate::sim::Engine::new(Box::new(&schematic), dimension, settings.rules);
        copy.visit(schematic.bounds().min);
        let check = |(input, original): (&Input, &[Vec<Flip>; 9])| {
            let compared =
                TableSize::JUDGED.into_iter().zip(runs(&mut copy, input).into_iter().zip(original));
            (
                *input,
                compared.filter(|(_, (cut, original))| cut != *original).map(|(table, _)| table).collect(),
            )
        };
        let checked = inputs.iter().zip(&originals).map(check).collect();
        drop(copy);
        Ok(Cut { schematic, checked, caveats: engine.caveats() })
    }
}

/// The blocks at these positions, and those that they need in order to stay where they are.
fn with_supports(mut wanted: Vec<Pos>, mut read: impl FnMut(Pos) -> Block) -> BTreeMap<Pos, Block> {
    let mut blocks = BTreeMap::new();
    while let Some(pos) = wanted.pop() {
        let block = read(pos);
        if block.id != Id::AIR && blocks.insert(pos, block).is_none() {
            wanted.extend(block.needs().into_iter().flatten().map(|face| pos.step(face)));
        }
    }
    blocks
}
