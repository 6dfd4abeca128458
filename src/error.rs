//! The library's one error type.

use std::path::PathBuf;

use crate::load::FileError;

/// Why a question has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// The input or region that was asked for is not there.
    #[error("{}: {what}", file.display())]
    NotFound {
        /// Where it was looked for.
        file: PathBuf,
        /// What is missing, and what is there instead.
        what: String,
    },
    /// What was asked for cannot exist in the game, or is past a limit.
    #[error("{0}")]
    Invalid(String),
}
