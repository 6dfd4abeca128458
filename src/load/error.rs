//! What can be wrong with a file.

use std::io;
use std::path::{Path, PathBuf};

use crate::block::ChunkPos;

/// A file or folder that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", file.display())]
pub struct FileError {
    /// The file or folder.
    pub file: PathBuf,
    /// What is wrong with it.
    pub cause: Cause,
}

/// Why a file, or a chunk in it, cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system refused.
    #[error("{0}")]
    Io(io::Error),
    /// It is cut short, or its parts do not agree.
    #[error("{0}")]
    Damaged(String),
    /// It is not a world or a schematic of a kind that can be read.
    #[error("{0}")]
    Unsupported(String),
    /// It is past one of the limits on size and nesting.
    #[error("{0}")]
    TooLarge(String),
    /// It would stick out of the world where it was asked to go.
    #[error("{0}")]
    DoesNotFit(String),
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Cause {
        Cause::Io(error)
    }
}

impl Cause {
    pub(crate) fn damaged(what: impl Into<String>) -> Cause {
        Cause::Damaged(what.into())
    }

    pub(crate) fn unsupported(what: impl Into<String>) -> Cause {
        Cause::Unsupported(what.into())
    }

    pub(crate) fn in_file(self, file: &Path) -> FileError {
        FileError { file: file.to_owned(), cause: self }
    }
}

/// A part of the input that a scan had to do without.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    /// The file.
    pub file: PathBuf,
    /// The chunk, unless the whole file is affected.
    pub chunk: Option<ChunkPos>,
    /// What is wrong.
    pub reason: String,
}

impl From<FileError> for Problem {
    fn from(error: FileError) -> Problem {
        Problem { file: error.file, chunk: None, reason: error.cause.to_string() }
    }
}
