//! From files to blocks. A file is recognised by its content, never by its extension.

mod chunk;
mod error;
mod inflate;
mod layout;
mod mcedit;
mod nbt;
mod region;
mod schematic;
mod world;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

pub use error::{Cause, FileError, Problem};
use layout::Layout;
use nbt::Nbt;
pub use region::parse_name as parse_region_name;
pub use schematic::Schematic;
pub use world::{Survey, World};

use crate::block::{Blocks, Dimension, InputKind, Pos};

/// A lever, a button or a pressure plate. Inputs sort by dimension, then by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Input {
    /// The map that it is on. A schematic counts as the overworld.
    pub dimension: Dimension,
    /// Where it is.
    pub pos: Pos,
    /// What it is.
    pub kind: InputKind,
}

/// A world or a schematic, ready to be read.
pub struct Source {
    path: PathBuf,
    pub(crate) content: Content,
}

pub enum Content {
    World(Box<World>),
    Schematic(Schematic),
}

impl Source {
    /// Opens a world (its folder, its `region` folder or its `level.dat`), a region file or a schematic.
    pub fn open(path: impl AsRef<Path>) -> Result<Source, FileError> {
        let path = path.as_ref();
        let world = |layout| Content::World(Box::new(World::new(layout)));
        let content = match recognise(path).map_err(|cause| cause.in_file(path))? {
            Kind::Folder => world(Layout::of_folder(path)?),
            Kind::LevelDat => world(Layout::of_folder(&layout::parent(path))?),
            Kind::Region => world(Layout::of_region_file(path)?),
            Kind::Schematic(schematic) => Content::Schematic(schematic),
        };
        Ok(Source { path: path.to_owned(), content })
    }

    /// A schematic that is already in memory. Reports call it by `name`.
    pub fn from_schematic(name: impl Into<PathBuf>, schematic: Schematic) -> Source {
        Source { path: name.into(), content: Content::Schematic(schematic) }
    }

    /// The path that it was opened by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The build, if this is a schematic.
    pub fn schematic(&self) -> Option<&Schematic> {
        match &self.content {
            Content::Schematic(schematic) => Some(schematic),
            Content::World(_) => None,
        }
    }

    pub(crate) fn blocks(&self, dimension: Dimension) -> Box<dyn Blocks + '_> {
        match &self.content {
            Content::World(world) => Box::new(world.blocks(dimension)),
            Content::Schematic(schematic) => Box::new(schematic),
        }
    }
}

enum Kind {
    Folder,
    LevelDat,
    Region,
    Schematic(Schematic),
}

fn recognise(path: &Path) -> Result<Kind, Cause> {
    if path.is_dir() {
        return Ok(Kind::Folder);
    }
    let (mut file, mut magic) = (File::open(path)?, Vec::new());
    file.by_ref().take(2).read_to_end(&mut magic)?;
    let gzipped = match magic[..] {
        [] => return Err(Cause::damaged("the file is empty")),
        [0x1f, 0x8b] => true,
        [nbt::COMPOUND, _] => false,
        _ => return Ok(Kind::Region),
    };
    let bytes = inflate::read_nbt_file(magic.chain(file), gzipped)?;
    let nbt = Nbt::check(&bytes)?;
    let tags: BTreeMap<String, IgnoredAny> = nbt.parse()?;
    let has = |name: &str| tags.contains_key(name);
    let later = |format: &str| {
        Err(Cause::unsupported(format!("it is {format}, a later format that is not supported yet")))
    };
    if has("Palette") || has("Schematic") {
        later("a Sponge schematic (.schem)")
    } else if has("Regions") {
        later("a Litematica schematic (.litematic)")
    } else if has("size") && has("blocks") {
        later("a structure file (.nbt)")
    } else if has("Blocks") {
        mcedit::read(nbt).map(Kind::Schematic)
    } else if has("Data") && !has("Width") {
        Ok(Kind::LevelDat)
    } else {
        let names: Vec<&str> = tags.keys().take(5).map(String::as_str).collect();
        Err(Cause::unsupported(format!(
            "it is NBT, but neither a schematic nor a level.dat (its tags: {})",
            names.join(", ")
        )))
    }
}

/// The game packs two values in a byte, the first in the low bits.
fn nibble(bytes: &[u8], index: usize) -> u8 {
    bytes[index / 2] >> (index % 2 * 4) & 15
}
