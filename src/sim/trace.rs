//! An optional record of what caused what. It observes a run and changes nothing.

use super::{Engine, TableSize};
use crate::block::Pos;

/// Something that happens in a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A dust works through an update list, which it ordered with a table of this size.
    List { dust: Pos, positions: Vec<Pos>, table: TableSize },
    /// A dust takes another level.
    Level { dust: Pos, level: u8 },
    /// The six blocks that touch this position are updated.
    Announce(Pos),
    /// A sketch's watched block gets an update.
    Probe { pos: Pos, powered: bool },
}

#[derive(Clone, Debug)]
pub struct Step {
    pub event: Event,
    /// The index of the step during which this one happened.
    pub cause: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Trace {
    /// In the order in which they began.
    pub steps: Vec<Step>,
    current: Option<usize>,
}

impl Engine<'_> {
    /// Starts tracing afresh, and returns what was traced so far.
    pub fn start_trace(&mut self) -> Trace {
        self.trace.replace(Trace::default()).unwrap_or_default()
    }

    /// Runs `work`. In a trace, what it does is caused by `event`.
    #[inline(always)]
    pub(super) fn traced(&mut self, event: impl FnOnce(&mut Self) -> Event, work: impl FnOnce(&mut Self)) {
        if self.trace.is_some() {
            let event = event(self);
            self.enter(event);
        }
        work(self);
        if let Some(trace) = &mut self.trace {
            trace.current = trace.current.and_then(|step| trace.steps[step].cause);
        }
    }

    /// Adds an event that causes nothing to the trace.
    #[inline(always)]
    pub(super) fn note(&mut self, event: impl FnOnce(&mut Self) -> Event) {
        self.traced(event, |_| {});
    }

    #[cold]
    fn enter(&mut self, event: Event) {
        if let Some(trace) = &mut self.trace {
            trace.steps.push(Step { event, cause: trace.current });
            trace.current = Some(trace.steps.len() - 1);
        }
    }
}
