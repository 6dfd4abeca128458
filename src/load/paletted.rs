//! The schematic formats that name their blocks: Sponge (versions 1 to 3), Litematica, and the
//! game's own structure files.

use std::collections::BTreeMap;

use fastnbt::{IntArray, LongArray};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::nbt::Nbt;
use super::sign::SignTags;
use super::state::{Packed, State};
use super::{Cause, Schematic, TileEntity};
use crate::block::{Block, Bounds, Id, Pos};

/// A box that is being filled from palettes. Positions count from its minimum corner.
struct Builder {
    schematic: Schematic,
    palette: Vec<(Block, Option<String>)>,
    others: usize,
}

impl Builder {
    fn new(origin: Option<Pos>, size: Pos) -> Result<Builder, Cause> {
        Ok(Builder {
            schematic: Schematic::new(origin, size, vec![Block::AIR; Schematic::volume(size)?]),
            palette: Vec::new(),
            others: 0,
        })
    }

    fn use_palette<'a>(&mut self, states: impl IntoIterator<Item = &'a State>) {
        self.palette = states
            .into_iter()
            .map(|state| (state.to_block(), state.lost_name().map(str::to_owned)))
            .collect();
    }

    /// Air is skipped, so that where regions overlap, one does not erase another.
    fn put(&mut self, local: Pos, index: usize) -> Result<(), Cause> {
        let (block, lost_name) = self.palette.get(index).ok_or_else(|| {
            Cause::damaged(format!("a block refers to entry {index}, which its palette lacks"))
        })?;
        let pos = self.schematic.corner + local;
        if !self.schematic.bounds().contains(pos) {
            return Err(Cause::damaged(format!("it has a block at {local}, outside its own size")));
        }
        if block.id != Id::AIR {
            self.schematic.set(pos, *block);
        }
        if let Some(name) = lost_name {
            match self.schematic.renamed.get_mut(name) {
                Some((_, count)) => *count += 1,
                None => _ = self.schematic.renamed.insert(name.clone(), (block.id, 1)),
            }
        }
        Ok(())
    }

    /// Only signs are kept: the items in a later chest mean nothing to Beta.
    fn put_block_entity(&mut self, local: Pos, tags: SignTags) {
        match tags.lines() {
            Some(lines) => {
                self.schematic.set_tile_entity(self.schematic.corner + local, TileEntity::sign(lines))
            }
            None => self.others += 1,
        }
    }

    fn finish(mut self, entities: usize) -> Schematic {
        if self.others + entities > 0 {
            self.schematic.omitted.push(format!(
                "its entities and the contents of its containers ({})",
                self.others + entities
            ));
        }
        self.schematic
    }
}

/// The cell with this index, in the order y, then z, then x.
fn cell(index: usize, size: Pos) -> Pos {
    let index = index as i32;
    Pos::new(index % size.x, index / size.x / size.z, index / size.x % size.z)
}

fn triple(values: &[i32]) -> Option<Pos> {
    <[i32; 3]>::try_from(values).ok().map(Pos::from)
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Sponge<'a> {
    #[serde(default)]
    version: i32,
    width: i32,
    height: i32,
    length: i32,
    offset: Option<IntArray>,
    #[serde(default)]
    metadata: SpongeMetadata,
    #[serde(default)]
    entities: Vec<IgnoredAny>,
    /// Version 3 keeps here what earlier ones keep at the top.
    #[serde(borrow)]
    blocks: Option<SpongeBlocks<'a>>,
}

#[derive(Default, Deserialize)]
struct SpongeMetadata {
    #[serde(rename = "WEOffsetX")]
    paste_offset: Option<i32>,
    #[serde(rename = "WorldEdit")]
    world_edit: Option<WorldEditMetadata>,
}

#[derive(Deserialize)]
struct WorldEditMetadata {
    #[serde(rename = "Origin")]
    origin: Option<IntArray>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SpongeBlocks<'a> {
    palette: BTreeMap<String, u32>,
    #[serde(alias = "BlockData")]
    data: &'a [u8],
    #[serde(default, alias = "TileEntities")]
    block_entities: Vec<SignTags>,
}

pub fn read_sponge(nbt: Nbt, nested: bool) -> Result<Schematic, Cause> {
    #[derive(Deserialize)]
    struct Nest<'a> {
        #[serde(rename = "Schematic", borrow)]
        schematic: Sponge<'a>,
    }
    let tags = if nested { nbt.parse::<Nest>()?.schematic } else { nbt.parse::<Sponge>()? };
    if tags.version > 3 {
        return Err(Cause::unsupported(format!(
            "it is version {} of the Sponge format, and 1 to 3 are known",
            tags.version
        )));
    }
    // The format's offset is relative. WorldEdit is what says where the build stood.
    let offset = tags.offset.as_deref().and_then(triple).unwrap_or_default();
    let origin =
        tags.metadata.world_edit.and_then(|metadata| triple(&metadata.origin?)).map(|origin| origin + offset);
    let size = Pos::from(
        [tags.width, tags.height, tags.length].map(|side| if side < 0 { side & 0xffff } else { side }),
    );
    let mut builder = Builder::new(origin.or(tags.metadata.paste_offset.map(|_| offset)), size)?;
    let blocks = match tags.blocks {
        Some(blocks) => blocks,
        None if nested => return Ok(builder.finish(tags.entities.len())),
        None => nbt.parse()?,
    };
    let (numbers, states): (BTreeMap<u32, usize>, Vec<State>) = blocks
        .palette
        .iter()
        .enumerate()
        .map(|(index, (text, &number))| ((number, index), State::parse(text)))
        .unzip();
    builder.use_palette(&states);
    let mut varints = blocks.data.split_inclusive(|byte| byte & 0x80 == 0);
    for index in 0..Schematic::volume(size)? {
        let bytes =
            varints.next().ok_or_else(|| Cause::damaged("it has fewer blocks than its size calls for"))?;
        let number = bytes
            .iter()
            .rev()
            .fold(0_u32, |number, byte| number.saturating_mul(128) | u32::from(byte & 0x7f));
        let entry = numbers.get(&number).ok_or_else(|| {
            Cause::damaged(format!("a block refers to entry {number}, which its palette lacks"))
        })?;
        builder.put(cell(index, size), *entry)?;
    }
    blocks
        .block_entities
        .into_iter()
        .for_each(|tags| builder.put_block_entity(tags.pos().unwrap_or_default(), tags));
    Ok(builder.finish(tags.entities.len()))
}

#[derive(Clone, Copy, Deserialize)]
struct Xyz {
    x: i32,
    y: i32,
    z: i32,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct LitematicRegion {
    position: Xyz,
    size: Xyz,
    block_state_palette: Vec<State>,
    block_states: LongArray,
    #[serde(default)]
    tile_entities: Vec<SignTags>,
    #[serde(default)]
    entities: Vec<IgnoredAny>,
}

impl LitematicRegion {
    /// A negative size reaches back from the position. Blocks count from the minimum corner regardless.
    fn bounds(&self) -> Bounds {
        let (Xyz { x, y, z }, size) = (self.position, self.size);
        let reach = |from: i32, size: i32| from.saturating_add(size - size.signum());
        Bounds::between(Pos::new(x, y, z), Pos::new(reach(x, size.x), reach(y, size.y), reach(z, size.z)))
    }
}

pub fn read_litematic(nbt: Nbt) -> Result<Schematic, Cause> {
    #[derive(Deserialize)]
    struct Tags {
        #[serde(rename = "Regions")]
        regions: BTreeMap<String, LitematicRegion>,
    }
    let mut regions = nbt.parse::<Tags>()?.regions;
    regions.retain(|_, region| region.size.x != 0 && region.size.y != 0 && region.size.z != 0);
    let all = Bounds::of(regions.values().flat_map(|region| [region.bounds().min, region.bounds().max]))
        .ok_or(Cause::damaged("it has no regions"))?;
    let (mut builder, mut entities) = (Builder::new(None, all.size())?, 0);
    for (name, region) in regions {
        let (corner, size) = (region.bounds().min - all.min, region.bounds().size());
        let volume = Schematic::volume(size)?;
        let indices =
            Packed::new(region.block_states.into_inner(), region.block_state_palette.len(), 2, volume, false);
        let indices = indices.ok_or_else(|| {
            Cause::damaged(format!("its region \"{name}\" has fewer blocks than its size calls for"))
        })?;
        builder.use_palette(&region.block_state_palette);
        (0..volume).try_for_each(|index| builder.put(corner + cell(index, size), indices.get(index)))?;
        region
            .tile_entities
            .into_iter()
            .for_each(|tags| builder.put_block_entity(corner + tags.pos().unwrap_or_default(), tags));
        entities += region.entities.len();
    }
    Ok(builder.finish(entities))
}

pub fn read_structure(nbt: Nbt) -> Result<Schematic, Cause> {
    #[derive(Deserialize)]
    struct Tags {
        size: Vec<i32>,
        palette: Option<Vec<State>>,
        /// Of several, the game picks one at random. The first is taken.
        #[serde(default)]
        palettes: Vec<Vec<State>>,
        blocks: Vec<Placed>,
        #[serde(default)]
        entities: Vec<IgnoredAny>,
    }
    #[derive(Deserialize)]
    struct Placed {
        pos: Vec<i32>,
        state: usize,
        nbt: Option<SignTags>,
    }
    let tags: Tags = nbt.parse()?;
    let three = |values: &[i32]| {
        triple(values).ok_or_else(|| Cause::damaged("a size or position in it is not three numbers"))
    };
    let mut builder = Builder::new(None, three(&tags.size)?)?;
    builder.use_palette(tags.palette.iter().chain(&tags.palettes).next().into_iter().flatten());
    for block in tags.blocks {
        let local = three(&block.pos)?;
        builder.put(local, block.state)?;
        block.nbt.into_iter().for_each(|tags| builder.put_block_entity(local, tags));
    }
    Ok(builder.finish(tags.entities.len()))
}
