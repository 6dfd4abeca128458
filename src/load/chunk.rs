//! A McRegion chunk: 16 by 128 by 16 blocks.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Cause;
use super::nbt::Nbt;
use super::sign::{Sign, Signs};
use super::tile_entity::{Contents, TileEntity};
use crate::block::{Block, ChunkPos, Id, InputKind, Pos};

const VOLUME: usize = 16 * 128 * 16;

#[derive(Deserialize)]
struct Root<'a> {
    #[serde(rename = "Level", borrow)]
    level: Option<Level<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Level<'a> {
    blocks: Option<&'a [u8]>,
    data: Option<&'a [u8]>,
    sections: Option<IgnoredAny>,
    last_update: Option<i64>,
    #[serde(rename = "xPos")]
    x: Option<i32>,
    #[serde(rename = "zPos")]
    z: Option<i32>,
}

/// A chunk's arrays, still in the buffer that it was inflated into.
pub struct ChunkView<'a> {
    nbt: Nbt<'a>,
    ids: &'a [u8],
    data: &'a [u8],
    /// Where the chunk says that it is. The game goes by its slot instead.
    pub claimed: Option<ChunkPos>,
    pub saved: Saved,
}

/// When a chunk was saved, and by what. The later of two compares as greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Saved {
    world_time: i64,
    /// The game writes its tags in a hash map's order. `Blocks` comes last up to Java 7.
    pub by_old_java: bool,
}

impl<'a> ChunkView<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<ChunkView<'a>, Cause> {
        let (nbt, root) =
            Nbt::check(bytes).and_then(|nbt| Ok((nbt, nbt.parse::<Root>()?))).map_err(|cause| {
                match memchr::memmem::find(bytes, b"\x0b\0\x06Blocks") {
                    Some(_) => Cause::unsupported(
                        "a mod has stored Blocks under NBT tag 11, where the game has a byte array",
                    ),
                    None => cause,
                }
            })?;
        let anvil =
            || Cause::unsupported("it is an Anvil chunk, from release 1.2 or later, not a McRegion one");
        let level = root.level.ok_or_else(|| Cause::damaged("it has no Level tag"))?;
        if level.blocks.is_none() && level.sections.is_some() {
            return Err(anvil());
        }
        let array = |name: &str, array: Option<&'a [u8]>, length: usize| match array {
            Some(array) if array.len() == length => Ok(array),
            Some(array) => {
                Err(Cause::damaged(format!("its {name} array has {} bytes, not {length}", array.len())))
            }
            None => Err(Cause::damaged(format!("it has no {name} array"))),
        };
        let ids = array("Blocks", level.blocks, VOLUME)?;
        // Only the ends of two compounds can follow the last tag.
        let by_old_java = bytes[..bytes.len() - 2].as_ptr_range().end == ids.as_ptr_range().end;
        Ok(ChunkView {
            nbt,
            ids,
            saved: Saved { world_time: level.last_update.unwrap_or(0), by_old_java },
            data: array("Data", level.data, VOLUME / 2)?,
            claimed: level.x.zip(level.z).map(|(x, z)| ChunkPos { x, z }),
        })
    }

    pub fn inputs(&self, chunk: ChunkPos) -> impl Iterator<Item = (Pos, InputKind)> {
        let [lever, stone, wooden, button] =
            [Id::LEVER, Id::STONE_PLATE, Id::WOODEN_PLATE, Id::BUTTON].map(|id| id.0 as u8);
        let found =
            memchr::memchr3_iter(lever, stone, wooden, self.ids).chain(memchr::memchr_iter(button, self.ids));
        found.filter_map(move |index| {
            let local = Pos::new(index as i32 >> 11, index as i32 & 127, index as i32 >> 7 & 15);
            Some((chunk.corner() + local, Id(self.ids[index].into()).input_kind()?))
        })
    }

    fn level<T: Deserialize<'a>>(&self) -> Result<T, Cause> {
        #[derive(Deserialize)]
        struct Holder<T> {
            #[serde(rename = "Level")]
            level: T,
        }
        self.nbt.parse::<Holder<T>>().map(|holder| holder.level)
    }

    pub fn tile_entities(&self, chunk: ChunkPos) -> Result<impl Iterator<Item = (Pos, TileEntity)>, Cause> {
        Ok(self
            .level::<Contents>()?
            .tile_entities()
            .map(move |(pos, tile_entity)| (in_slot(chunk, pos), tile_entity)))
    }

    pub fn to_chunk(&self, chunk: ChunkPos) -> Chunk {
        let has_signs = memchr::memchr2(Id::SIGN.0 as u8, Id::WALL_SIGN.0 as u8, self.ids).is_some();
        // A sign that cannot be read costs only a label, so it is no reason to give up the chunk.
        let signs: Signs = has_signs.then(|| self.level().ok()).flatten().unwrap_or_default();
        let signs = signs.list().map(|sign| Sign { pos: in_slot(chunk, sign.pos), ..sign }).collect();
        Chunk { ids: self.ids.into(), data: self.data.into(), signs }
    }
}

/// A tile entity goes with its chunk, if that was saved somewhere else.
fn in_slot(chunk: ChunkPos, pos: Pos) -> Pos {
    chunk.corner() + Pos::new(pos.x & 15, pos.y, pos.z & 15)
}

pub struct Chunk {
    ids: Box<[u8]>,
    data: Box<[u8]>,
    pub signs: Vec<Sign>,
}

impl Chunk {
    /// The block at a position of the world that lies over this chunk.
    pub fn block(&self, pos: Pos) -> Block {
        if !pos.within_height() {
            return Block::AIR;
        }
        let index = ((pos.x & 15) << 11 | (pos.z & 15) << 7 | pos.y) as usize;
        Block::new(Id(self.ids[index].into()), super::nibble(&self.data, index))
    }
}
