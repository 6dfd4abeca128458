//! The second pass: judging every input that the first one found.

use std::path::PathBuf;

use rayon::prelude::*;

use super::judge::judge;
use super::{Extent, Judgement, Selection, Settings, Verdict};
use crate::Error;
use crate::load::{Content, Input, Problem, Source};
use crate::progress::Progress;
use crate::sim::Engine;

/// The result of scanning a world or a schematic.
#[derive(Clone, Debug)]
pub struct Scan {
    /// What was scanned.
    pub path: PathBuf,
    /// How much of it.
    pub extent: Extent,
    /// What the runs assumed.
    pub settings: Settings,
    /// Sorted by dimension, x, y and z.
    pub inputs: Vec<Judgement>,
    /// What could not be read.
    pub problems: Vec<Problem>,
    /// What else the reader should know about the files.
    pub warnings: Vec<String>,
}

impl Scan {
    /// The worst verdict, if there are any inputs.
    pub fn worst(&self) -> Option<Verdict> {
        self.inputs.iter().map(|judged| judged.verdict).max()
    }
}

impl Source {
    /// Finds the selected inputs and judges each, on all of rayon's threads.
    pub fn scan(
        &self,
        selection: &Selection,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Scan, Error> {
        let (extent, inputs) = self.find(selection, progress)?;
        let inputs = self.judge_all(inputs, settings, progress);
        let warnings = match &self.content {
            Content::World(world) => world.warnings(),
            Content::Schematic(_) => Vec::new(),
        };
        Ok(Scan {
            path: self.path().to_owned(),
            extent,
            settings: *settings,
            inputs,
            problems: self.problems(),
            warnings,
        })
    }

    fn judge_all(
        &self,
        mut inputs: Vec<Input>,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Vec<Judgement> {
        progress.begin("Running inputs", inputs.len() as u64);
        // Neighbours run one after another, while the chunks that they share are still cached.
        inputs.sort_by_key(|input| (input.dimension, input.pos.chunk().region(), input.pos.chunk()));
        let mut judged = Vec::with_capacity(inputs.len());
        for inputs in inputs.chunk_by(|a, b| a.dimension == b.dimension) {
            let dimension = inputs[0].dimension;
            let new_engine = || Engine::new(self.blocks(dimension), dimension, settings.rules);
            judged.par_extend(inputs.par_iter().map_init(new_engine, |engine, &input| {
                let judgement = judge(engine, input, settings);
                progress.advance(1);
                judgement
            }));
        }
        judged.sort_unstable_by_key(|judgement| judgement.input);
        judged
    }
}
