//! From results to what users read. Text carries ANSI styles, which the caller's stream may strip.

pub mod json;
mod order;
pub mod sketch;
pub mod text;
mod words;

use anstyle::{AnsiColor, Style};
pub use words::printable;

use crate::analyze::Verdict;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const NOTICE: Style = AnsiColor::Yellow.on_default();
pub const ALARM: Style = AnsiColor::Red.on_default().bold();

fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::OutcomeVaries => ALARM,
        Verdict::OrderVaries => NOTICE.bold(),
        Verdict::Stable => AnsiColor::Green.on_default().bold(),
        Verdict::Idle => DIM,
    }
}

/// Whether long lists are cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Folded,
    Everything,
}

impl Detail {
    /// The items to show, and the number left over. A single one is never folded away.
    fn fold<T>(self, items: &[T], most: usize) -> (&[T], usize) {
        let shown = if self == Detail::Everything || items.len() <= most + 1 { items.len() } else { most };
        (&items[..shown], items.len() - shown)
    }
}
