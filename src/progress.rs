//! How long work tells its caller how far it has come.

/// Receives progress, from any thread. `()` ignores it.
pub trait Progress: Sync {
    /// A stage of `steps` steps begins.
    fn begin(&self, _stage: &'static str, _steps: u64) {}
    /// Some more steps are done.
    fn advance(&self, _steps: u64) {}
}

impl Progress for () {}
