//! From a truth table to a circuit of dust, torches and blocks, one block wide.
//!
//! A SAT solver proposes layouts, and the simulator has the last word on each.

mod check;
mod compose;
mod encode;
mod expression;
mod layout;
mod search;
mod spec;

pub use check::Checked;
pub use encode::{Cnf, MAX_WIDTH};
pub use layout::{Layout, Part};
pub use search::{Goal, Outcome, full_depth, search};
pub use spec::Spec;
