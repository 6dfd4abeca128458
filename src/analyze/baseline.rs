//! What is new, worse or gone since an earlier JSON report.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::{Scan, Verdict};
use crate::Error;
use crate::block::{Dimension, InputKind, Pos};
use crate::load::{self, Cause, Input};

/// The number in the `schema` field of every JSON report.
pub const SCHEMA: u32 = 1;

/// How an input compares with the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase", tag = "trend", content = "was")]
pub enum Trend {
    /// It was not there.
    New,
    /// It had this better verdict, or the same fault with nothing on the map to bring it about.
    Worse(Verdict),
    /// The reverse of that.
    Better(Verdict),
}

impl Trend {
    /// Whether it is new or worse.
    pub fn is_bad(self) -> bool {
        !matches!(self, Trend::Better(_))
    }
}

/// An input that the baseline has and the scan lacks.
#[derive(Clone, Debug)]
pub struct Gone {
    /// Its source, as the baseline names it.
    pub source: PathBuf,
    /// The input.
    pub input: Input,
    /// Its verdict then.
    pub verdict: Verdict,
}

/// What a comparison adds to a scan, besides each input's trend.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The baseline's file.
    pub baseline: PathBuf,
    /// Inputs that were in the part scanned, and no longer are.
    pub gone: Vec<Gone>,
}

/// The part of an earlier JSON report that a comparison needs.
#[derive(Debug, Deserialize)]
pub struct Baseline {
    #[serde(skip)]
    path: PathBuf,
    inputs: Vec<Recorded>,
}

#[derive(Debug, Deserialize)]
struct Recorded {
    #[serde(default)]
    source: PathBuf,
    kind: InputKind,
    pos: Pos,
    dimension: Dimension,
    verdict: Verdict,
    #[serde(default)]
    broken_by: Vec<IgnoredAny>,
    #[serde(default)]
    breaks_itself: bool,
}

impl Baseline {
    /// Reads a report that `--format json` wrote.
    pub fn read(path: impl AsRef<Path>) -> Result<Baseline, Error> {
        #[derive(Deserialize)]
        struct Versioned {
            schema: u32,
        }
        let (path, text) = (path.as_ref(), load::read_text(path.as_ref())?);
        let invalid =
            |error| Cause::damaged(format!("not a report from --format json: {error}")).in_file(path);
        let Versioned { schema } = serde_json::from_str(&text).map_err(invalid)?;
        if schema != SCHEMA {
            return Err(Cause::unsupported(format!(
                "it has schema {schema}, and this version reads schema {SCHEMA}"
            ))
            .in_file(path)
            .into());
        }
        Ok(Baseline { path: path.to_owned(), ..serde_json::from_str(&text).map_err(invalid)? })
    }
}

/// The source that is `old` today. A backup's name changes nightly, so paths need only end alike,
/// and if each report has but one source, they are the same.
fn successor(old: &Path, alone: bool, scan: &Scan) -> Option<usize> {
    // A report from Windows may be compared elsewhere.
    let from_end = |path: &Path| {
        Vec::from_iter(
            path.to_string_lossy().rsplit(['/', '\\']).filter(|part| !part.is_empty()).map(str::to_owned),
        )
    };
    let old = from_end(old);
    let shared = scan
        .sources
        .iter()
        .map(|source| from_end(&source.path).iter().zip(&old).take_while(|(a, b)| a == b).count());
    let (index, shared) = shared.enumerate().rev().max_by_key(|&(_, shared)| shared)?;
    (shared > 0 || (alone && scan.sources.len() == 1)).then_some(index)
}

impl Scan {
    /// Sets each input's trend, and lists the inputs that have gone.
    pub fn compare(&mut self, baseline: &Baseline) {
        let mut sources: BTreeMap<&Path, Option<usize>> =
            baseline.inputs.iter().map(|old| (&*old.source, None)).collect();
        let alone = sources.len() == 1;
        sources.iter_mut().for_each(|(path, index)| *index = successor(path, alone, self));
        let mut before: BTreeMap<_, &Recorded> = baseline
            .inputs
            .iter()
            .map(|old| ((old.dimension, old.pos, sources[&*old.source].ok_or(&old.source)), old))
            .collect();

        for audited in &mut self.inputs {
            let (input, now) =
                (audited.judgement.input, (audited.judgement.verdict, audited.can_be_broken()));
            audited.trend = before.remove(&(input.dimension, input.pos, Ok(audited.source))).map_or(
                Some(Trend::New),
                |old| {
                    match now.cmp(&(old.verdict, old.breaks_itself || !old.broken_by.is_empty())) {
                        std::cmp::Ordering::Greater => Some(Trend::Worse(old.verdict)),
                        // With only part of the map run, what breaks it may just have been left out.
                        std::cmp::Ordering::Less
                            if now.0 < old.verdict || self.selection == Default::default() =>
                        {
                            Some(Trend::Better(old.verdict))
                        }
                        _ => None,
                    }
                },
            );
        }
        // An input in a chunk that could not be read is not known to have gone.
        let unread = |pos: Pos| {
            self.problems.iter().any(|problem| match problem.chunk {
                Some(chunk) => chunk == pos.chunk(),
                None => load::parse_region_name(&problem.file)
                    .is_some_and(|(region, _)| region == pos.chunk().region()),
            })
        };
        let gone = before
            .into_values()
            .filter(|old| self.selection.wants(old.dimension, old.pos) && !unread(old.pos));
        let gone = gone.map(|old| Gone {
            source: old.source.clone(),
            input: Input { dimension: old.dimension, pos: old.pos, kind: old.kind },
            verdict: old.verdict,
        });
        self.comparison = Some(Comparison { baseline: baseline.path.clone(), gone: gone.collect() });
    }
}
