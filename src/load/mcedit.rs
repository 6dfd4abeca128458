//! The `.schematic` format of MCEdit and WorldEdit.

use serde::Deserialize;

use super::nbt::Nbt;
use super::sign::Signs;
use super::{Cause, Schematic};
use crate::block::{Block, Id, Pos};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Tags<'a> {
    width: i32,
    height: i32,
    length: i32,
    materials: Option<String>,
    blocks: &'a [u8],
    data: &'a [u8],
    /// The high four bits of each id, low nibble first. WorldEdit lets it stop short.
    #[serde(default)]
    add_blocks: &'a [u8],
    #[serde(rename = "WEOriginX")]
    x: Option<i32>,
    #[serde(rename = "WEOriginY")]
    y: Option<i32>,
    #[serde(rename = "WEOriginZ")]
    z: Option<i32>,
}

pub fn read(nbt: Nbt) -> Result<Schematic, Cause> {
    let tags: Tags = nbt.parse()?;
    if let Some(materials) = tags.materials.filter(|materials| !materials.eq_ignore_ascii_case("Alpha")) {
        return Err(Cause::unsupported(format!(
            "its blocks are numbered for \"{materials}\", not for Java Edition (\"Alpha\")"
        )));
    }
    let size = Pos::new(tags.width, tags.height, tags.length);
    let volume = Schematic::volume(size)?;
    for (name, array) in [("Blocks", tags.blocks), ("Data", tags.data)] {
        if array.len() < volume {
            return Err(Cause::damaged(format!(
                "its size calls for {volume} blocks, but its {name} array has {}",
                array.len()
            )));
        }
    }
    let mut blocks: Vec<Block> = tags.blocks[..volume]
        .iter()
        .zip(tags.data)
        .map(|(&id, &data)| Block::new(Id(id.into()), data))
        .collect();
    for (index, block) in blocks.iter_mut().enumerate().take(tags.add_blocks.len() * 2) {
        block.id.0 |= u16::from(super::nibble(tags.add_blocks, index)) << 8;
    }
    let corner = match (tags.x, tags.y, tags.z) {
        (Some(x), Some(y), Some(z)) if Pos::new(x, 0, z).within_world() => Pos::new(x, y, z),
        _ => Schematic::DEFAULT_CORNER,
    };
    Ok(Schematic::new(corner, size, blocks, nbt.parse::<Signs>().unwrap_or_default().list()))
}
