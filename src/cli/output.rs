//! Where a report goes.

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::Context;

pub type Out<'a> = BufWriter<&'a mut dyn Write>;

/// Writes to standard output, in colour only if that is a terminal.
pub fn print(write: impl FnOnce(&mut Out) -> io::Result<()>) -> anyhow::Result<()> {
    let mut stdout = anstream::stdout().lock();
    let mut out = BufWriter::with_capacity(64 << 10, &mut stdout as &mut dyn Write);
    match write(&mut out).and_then(|()| out.flush()) {
        // The reader has seen enough, as with `| head`.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}
