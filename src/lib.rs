//! Runs the levers, buttons and plates of Minecraft Beta 1.7.3 worlds and schematics exactly as
//! the game would, and says whether the order in which things act can be trusted.

mod analyze;
mod block;
#[doc(hidden)]
pub mod cli;
mod error;
mod load;
mod progress;
mod report;
mod sim;
#[cfg(feature = "synth")]
mod synth;
mod wave;

pub use analyze::place::{Build, Fit, Spot, Sweep};
pub use analyze::{
    Audit, Audited, Baseline, Breaker, Comparison, Extent, Finding, FindingKind, Gone, Judgement, Scan,
    Scanned, Selection, Settings, Trend, Variant, Verdict, Watch,
};
pub use block::{Block, Bounds, ChunkPos, Dimension, Id, InputKind, Orientation, Pos, RegionPos, Turn};
pub use error::Error;
pub use load::{Cause, FileError, Input, Problem, Schematic, Source, Storage};
pub use progress::Progress;
pub use sim::{
    Act, Action, Actor, Caveat, CaveatKind, Change, Flip, FlipTo, Java, Load, Rules, Server, TableSize, Ticks,
};
