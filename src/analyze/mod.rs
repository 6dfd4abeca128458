//! The questions that users ask, answered by running the simulator.

mod find;
mod judge;
mod scan;
pub mod sketch;

pub use find::{Extent, Selection};
pub use judge::{Judgement, Settings, Variant, Verdict, Watch, firings};
pub use scan::Scan;
