//! A box of blocks, and its place in a world.

use std::collections::BTreeMap;

use crate::block::{Block, Blocks, Bounds, Gap, HEIGHT, Id, InputKind, Pos, Turn, WORLD_EDGE};

use super::{Cause, Sign};

/// As many blocks as 1024 by 128 by 1024.
pub const MAX_VOLUME: u64 = 1 << 27;

/// A saved build: a box of blocks, with air all round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schematic {
    /// Where the minimum corner is.
    corner: Pos,
    size: Pos,
    /// By y, then z, then x.
    blocks: Vec<Block>,
    /// The text of each sign, by its position within the box.
    signs: BTreeMap<Pos, String>,
}

impl Schematic {
    /// Where a schematic goes if it does not say where it came from.
    pub(super) const DEFAULT_CORNER: Pos = Pos::new(0, 64, 0);

    /// The number of blocks in a box of this size, if that is within the limit.
    pub(super) fn volume(size: Pos) -> Result<usize, Cause> {
        let dimensions = format!("{} by {} by {}", size.x, size.y, size.z);
        if size.x < 1 || size.y < 1 || size.z < 1 {
            return Err(Cause::damaged(format!("its size is {dimensions}, so it holds no blocks")));
        }
        match Bounds::between(Pos::new(1, 1, 1), size).volume() {
            volume @ ..=MAX_VOLUME => Ok(volume as usize),
            _ => Err(Cause::TooLarge(format!(
                "at {dimensions} it has more blocks than the limit of {MAX_VOLUME}"
            ))),
        }
    }

    /// A corner that would leave part of the box outside Beta's height is lowered or raised.
    pub(super) fn new(
        corner: Pos,
        size: Pos,
        blocks: Vec<Block>,
        signs: impl Iterator<Item = Sign>,
    ) -> Schematic {
        let y = corner.y.min(HEIGHT - size.y).max(0);
        Schematic {
            corner: Pos { y, ..corner },
            size,
            blocks,
            signs: signs.map(|sign| (sign.pos, sign.text)).collect(),
        }
    }

    /// The smallest box that holds these blocks, where they are.
    pub fn from_blocks(blocks: impl IntoIterator<Item = (Pos, Block)>) -> Result<Schematic, Cause> {
        let blocks = Vec::from_iter(blocks);
        let bounds =
            Bounds::of(blocks.iter().map(|&(pos, _)| pos)).ok_or(Cause::damaged("it holds no blocks"))?;
        let size = bounds.max - bounds.min + Pos::new(1, 1, 1);
        let mut schematic = Schematic {
            corner: bounds.min,
            size,
            blocks: vec![Block::AIR; Schematic::volume(size)?],
            signs: BTreeMap::new(),
        };
        for (pos, block) in blocks {
            let index = schematic.index(pos - bounds.min);
            schematic.blocks[index] = block;
        }
        Ok(schematic)
    }

    /// The box that it fills in the world.
    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.corner, max: self.corner + self.size - Pos::new(1, 1, 1) }
    }

    /// Its width, height and length: its extent along x, y and z.
    pub fn size(&self) -> Pos {
        self.size
    }

    /// The same build turned about y, with its minimum corner then at `corner`, or where it was.
    ///
    /// Refused if that takes blocks out of the world, unless the build is too tall to fit anywhere.
    pub fn placed(&self, corner: Option<Pos>, turn: Turn) -> Result<Schematic, Cause> {
        let mut placed = if turn == Turn::NONE { self.clone() } else { self.turned(turn) };
        placed.corner = corner.unwrap_or(self.corner);
        if let Some(filled) = Bounds::of(placed.blocks().map(|(pos, _)| pos)) {
            let (below, above) = (filled.min.y - placed.corner.y, filled.max.y - placed.corner.y);
            let at = placed.corner;
            if [filled.min, filled.max].iter().any(|&pos| !Pos { y: 0, ..pos }.within_world()) {
                return Err(Cause::DoesNotFit(format!(
                    "at {at} it would pass the world's edge at ±{WORLD_EDGE}"
                )));
            }
            let fits = filled.min.within_height() && filled.max.within_height();
            if !fits && (above - below < HEIGHT || !(-above..HEIGHT - below).contains(&at.y)) {
                let room = format!("Beta's {HEIGHT} layers run from 0 to {}", HEIGHT - 1);
                return Err(Cause::DoesNotFit(format!(
                    "at {at} its blocks would reach from y {} to {}, and {room}",
                    filled.min.y, filled.max.y
                )));
            }
        }
        Ok(placed)
    }

    fn turned(&self, turn: Turn) -> Schematic {
        let blocks = vec![Block::AIR; self.blocks.len()];
        let signs = self.signs.iter().map(|(&pos, text)| (turn.cell(pos, self.size), text.clone())).collect();
        let mut turned = Schematic { corner: self.corner, size: turn.size(self.size), blocks, signs };
        for (pos, block) in self.blocks() {
            let index = turned.index(turn.cell(pos - self.corner, self.size));
            turned.blocks[index] = turn.block(block);
        }
        turned
    }

    fn index(&self, local: Pos) -> usize {
        ((local.y * self.size.z + local.z) * self.size.x + local.x) as usize
    }

    fn pos(&self, index: usize) -> Pos {
        let (index, Pos { x: width, z: length, .. }) = (index as i32, self.size);
        self.corner + Pos::new(index % width, index / width / length, index / width % length)
    }

    /// The block at a position in the world.
    pub fn block(&self, pos: Pos) -> Block {
        if self.bounds().contains(pos) { self.blocks[self.index(pos - self.corner)] } else { Block::AIR }
    }

    /// Every block but air, with its position in the world.
    pub fn blocks(&self) -> impl Iterator<Item = (Pos, Block)> {
        self.find(|block| (block.id != Id::AIR).then_some(block))
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = (Pos, InputKind)> {
        self.find(|block| block.id.input_kind())
    }

    pub(super) fn signs(&self, bounds: Bounds) -> Vec<Sign> {
        let (min, max) = (bounds.min - self.corner, bounds.max - self.corner);
        let rows = (min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |y| (x, y)));
        let signs = rows.flat_map(|(x, y)| self.signs.range(Pos::new(x, y, min.z)..=Pos::new(x, y, max.z)));
        signs.map(|(&pos, text)| Sign { pos: self.corner + pos, text: text.clone() }).collect()
    }

    fn find<T>(&self, pick: impl Fn(Block) -> Option<T>) -> impl Iterator<Item = (Pos, T)> {
        self.blocks
            .iter()
            .enumerate()
            .filter_map(move |(index, &block)| pick(block).map(|found| (self.pos(index), found)))
    }
}

impl Blocks for &Schematic {
    fn block(&mut self, pos: Pos) -> Result<Block, Gap> {
        Ok(Schematic::block(self, pos))
    }
}
