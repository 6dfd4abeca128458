//! What the fuzz targets share.

use std::path::Path;

use dust_scan::{Audit, Selection, Source};

/// Writes bytes to a file of this name, and hands over its path.
pub fn with_file(name: &str, bytes: &[u8], read: impl FnOnce(&Path)) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    read(&path);
}

/// Opens a file and audits its first input, which also reads the blocks and signs around it.
pub fn load(path: &Path) {
    let Ok(source) = Source::open(path) else { return };
    if let Some(input) = source.inputs(&Selection::default()).unwrap_or_default().first() {
        let selection = Selection { inputs: vec![input.pos], ..Selection::default() };
        _ = Audit { selection, ..Audit::default() }.scan(&source, &());
    }
}
