//! What the files beside a world say about the server that runs it.

use std::path::PathBuf;

use yaml_rust2::{Yaml, YamlLoader};

use super::inflate::read_bounded;
use super::layout::Layout;
use super::tree::parent;
use super::{Cause, FileError};

const POSEIDON: &str = "poseidon.yml";

/// The contents of a `poseidon.yml`.
pub struct PoseidonConfig(Yaml);

impl PoseidonConfig {
    /// Whether the option with this dotted key is set to false.
    pub fn is_off(&self, key: &str) -> bool {
        match key.split('.').fold(&self.0, |node, part| &node[part]) {
            Yaml::Boolean(on) => !on,
            // Poseidon reads YAML 1.1, in which these are booleans too.
            Yaml::String(word) => ["no", "off"].contains(&word.to_lowercase().as_str()),
            _ => false,
        }
    }
}

impl Layout {
    /// The server's folder, if the world lies in one. Its worlds share one table.
    pub fn server_folder(&self) -> Option<PathBuf> {
        let folder = parent(&self.folder);
        let marked = ["server.properties", "bukkit.yml", POSEIDON]
            .iter()
            .any(|name| self.tree.child(&folder, name).is_some());
        marked.then(|| self.tree.identity(&folder))
    }

    pub fn poseidon_file(&self) -> Option<PathBuf> {
        self.tree.child(&parent(&self.folder), POSEIDON)
    }

    pub fn poseidon_config(&self) -> Option<Result<PoseidonConfig, FileError>> {
        let path = self.poseidon_file()?;
        let read = self.tree.open(&path).and_then(read_bounded).and_then(|bytes| {
            let documents = YamlLoader::load_from_str(&super::text(&bytes));
            let documents =
                documents.map_err(|error| Cause::damaged(format!("its options cannot be read: {error}")))?;
            Ok(PoseidonConfig(documents.into_iter().next().unwrap_or(Yaml::Null)))
        });
        Some(read.map_err(|cause| cause.in_file(&path)))
    }
}
