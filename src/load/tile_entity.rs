//! Tile entities, kept whole so that a build's chests and signs survive being cut out and turned.

use std::collections::{BTreeMap, HashMap};

use fastnbt::Value;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize, Serializer};

use super::sign::SignTags;
use crate::block::{Block, Id, Orientation, Pos};

/// Every tag but the position.
#[derive(Clone, Debug, PartialEq)]
pub struct TileEntity(HashMap<String, Value>);

/// What a schematic, or a chunk's `Level`, holds besides blocks.
#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Contents {
    tile_entities: Vec<HashMap<String, Value>>,
    pub entities: Vec<IgnoredAny>,
}

impl Contents {
    pub fn tile_entities(self) -> impl Iterator<Item = (Pos, TileEntity)> {
        self.tile_entities.into_iter().filter_map(|mut tags| {
            let [x, y, z] = ["x", "y", "z"].map(|axis| i32::try_from(tags.remove(axis)?.as_i64()?).ok());
            Some((Pos::new(x?, y?, z?), TileEntity(tags)))
        })
    }
}

impl TileEntity {
    pub fn sign(lines: Vec<String>) -> TileEntity {
        let lines = (1..=4).zip(lines).map(|(number, line)| (format!("Text{number}"), Value::String(line)));
        TileEntity(lines.chain([("id".to_owned(), Value::String("Sign".to_owned()))]).collect())
    }

    pub fn to_nbt(&self, pos: Pos) -> Value {
        let place = [("x", pos.x), ("y", pos.y), ("z", pos.z)]
            .map(|(axis, value)| (axis.to_owned(), Value::Int(value)));
        Value::Compound(self.0.clone().into_iter().chain(place).collect())
    }

    pub fn sign_text(&self) -> Option<String> {
        Some(fastnbt::from_value::<SignTags>(&self.to_nbt(Pos::default())).ok()?.into_sign()?.text)
    }

    fn number(&self, name: &str) -> Option<i64> {
        self.0.get(name)?.as_i64()
    }

    /// For a moving block: what it carries.
    pub fn carried(&self) -> Option<Block> {
        Some(Block::new(Id(self.number("blockId")? as u16), self.number("blockData")? as u8))
    }

    /// Only a moving block's tags hold directions.
    pub fn oriented(&self, orientation: Orientation) -> TileEntity {
        let mut tags = self.0.clone();
        if let (Some(carried), Some(facing)) = (self.carried(), self.number("facing")) {
            for (name, block) in [("blockData", carried), ("facing", Block::new(Id::PISTON, facing as u8))] {
                tags.insert(name.to_owned(), Value::Int(orientation.block(block).data.into()));
            }
        }
        TileEntity(tags)
    }
}

/// Writes compounds with their tags in order, so that the same build is always the same bytes.
pub struct Sorted<'a>(pub &'a Value);

impl Serialize for Sorted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Compound(tags) => serializer.collect_map(
                tags.iter().map(|(name, value)| (name, Sorted(value))).collect::<BTreeMap<_, _>>(),
            ),
            Value::List(values) => serializer.collect_seq(values.iter().map(Sorted)),
            value => value.serialize(serializer),
        }
    }
}
