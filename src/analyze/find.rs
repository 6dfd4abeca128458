//! The first pass: which inputs there are, and which of them are wanted.

use std::collections::BTreeSet;

use crate::Error;
use crate::block::{Bounds, Dimension, HEIGHT, Pos, RegionPos};
use crate::load::{Cause, Content, Input, Problem, Schematic, Source, Survey, World};
use crate::progress::Progress;

/// Which inputs to run. The default is all of them. Circuits are followed wherever they lead.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Only those in these regions.
    pub regions: Vec<RegionPos>,
    /// Only those at these positions.
    pub inputs: Vec<Pos>,
}

impl Selection {
    fn wants_region(&self, region: RegionPos) -> bool {
        self.regions.is_empty() || self.regions.contains(&region)
    }

    fn wants(&self, input: &Input) -> bool {
        self.wants_region(input.pos.chunk().region())
            && (self.inputs.is_empty() || self.inputs.contains(&input.pos))
    }
}

/// How much was searched for inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Part or all of a world.
    World {
        /// Region files opened.
        regions: usize,
        /// Chunks read from them.
        chunks: usize,
    },
    /// A schematic, which fills this box.
    Schematic(Bounds),
}

impl Source {
    pub(crate) fn find(
        &self,
        selection: &Selection,
        progress: &dyn Progress,
    ) -> Result<(Extent, Vec<Input>), Error> {
        let (extent, found) = match &self.content {
            Content::World(world) => self.search_world(world, selection, progress)?,
            Content::Schematic(schematic) => {
                let fitting = schematic.inputs().filter(|(pos, _)| pos.within_height());
                let inputs = fitting.map(|(pos, kind)| Input { dimension: Dimension::Overworld, pos, kind });
                (Extent::Schematic(schematic.bounds()), inputs.collect())
            }
        };
        let mut inputs: Vec<Input> = found.iter().copied().filter(|input| selection.wants(input)).collect();
        inputs.sort_unstable();
        match selection.inputs.iter().find(|&&pos| inputs.iter().all(|input| input.pos != pos)) {
            Some(&pos) => Err(self.no_input_at(pos, &found)),
            None => Ok((extent, inputs)),
        }
    }

    fn search_world(
        &self,
        world: &World,
        selection: &Selection,
        progress: &dyn Progress,
    ) -> Result<(Extent, Vec<Input>), Error> {
        if let Some(region) =
            selection.regions.iter().find(|&&wanted| world.regions().all(|(_, pos)| pos != wanted))
        {
            return Err(Error::not_found(self.path(), format!("there is no region {region}")));
        }
        let mut regions: Vec<_> = world.regions().filter(|&(_, pos)| selection.wants_region(pos)).collect();
        let survey = if selection.inputs.is_empty() {
            world.survey(&regions, progress)
        } else {
            let chunks: BTreeSet<_> = selection.inputs.iter().map(|pos| pos.chunk()).collect();
            regions.retain(|&(_, region)| chunks.iter().any(|chunk| chunk.region() == region));
            let wanted = regions.iter().flat_map(|&(dimension, region)| {
                chunks
                    .iter()
                    .filter(move |chunk| chunk.region() == region)
                    .map(move |&chunk| (dimension, chunk))
            });
            wanted
                .map(|(dimension, chunk)| world.survey_chunk(dimension, chunk))
                .fold(Survey::default(), Survey::merge)
        };
        if survey.chunks == 0 {
            if let Some(problem) = world.problems().first() {
                let chunk = problem.chunk.map(|chunk| format!("chunk {chunk}: ")).unwrap_or_default();
                let cause = Cause::damaged(format!("nothing can be read: {chunk}{}", problem.reason));
                return Err(cause.in_file(&problem.file).into());
            } else if selection.inputs.is_empty() {
                return Err(Error::not_found(self.path(), "the region files hold no chunks".to_owned()));
            }
        }
        Ok((Extent::World { regions: regions.len(), chunks: survey.chunks }, survey.inputs))
    }

    fn no_input_at(&self, pos: Pos, found: &[Input]) -> Error {
        let what = match found.iter().min_by_key(|input| (input.pos.distance_squared(pos), input.pos)) {
            Some(near) if near.pos == pos => {
                format!("the {} at {pos} is outside the part selected", near.kind)
            }
            Some(near) => {
                format!("no lever, button or plate at {pos}; there is a {} at {}", near.kind, near.pos)
            }
            None => format!("no lever, button or plate at {pos}"),
        };
        Error::not_found(self.path(), what)
    }

    /// What could not be read, or did not fit, so far.
    pub(crate) fn problems(&self) -> Vec<Problem> {
        match &self.content {
            Content::World(world) => world.problems(),
            Content::Schematic(schematic) => Vec::from_iter(cut_off(schematic).map(|reason| Problem {
                file: self.path().to_owned(),
                chunk: None,
                reason,
            })),
        }
    }
}

/// Says what is lost, if the schematic has blocks outside Beta's height.
fn cut_off(schematic: &Schematic) -> Option<String> {
    let Bounds { min, max } = schematic.bounds();
    if min.within_height() && max.within_height() {
        return None;
    }
    let blocks = schematic.blocks().filter(|(pos, _)| !pos.within_height()).count();
    let inputs = schematic.inputs().filter(|(pos, _)| !pos.within_height()).count();
    let (first, last) = ((-min.y).max(0) + 1, (HEIGHT - min.y).min(schematic.size().y));
    (blocks > 0).then(|| {
        format!(
            "it is {} layers high, and only layers {first} to {last} fit in Beta's {HEIGHT}: {blocks} blocks are left out, {inputs} of them inputs",
            schematic.size().y
        )
    })
}
