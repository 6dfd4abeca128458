//! Signs, whose text gives inputs their names.

use serde::Deserialize;
use serde_json::Value;

use crate::block::Pos;

/// A sign with something written on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sign {
    pub pos: Pos,
    /// Its lines, joined by spaces.
    pub text: String,
}

/// The tags of a tile entity that matter if it is a sign.
#[derive(Deserialize)]
pub struct SignTags {
    x: Option<i32>,
    y: Option<i32>,
    z: Option<i32>,
    #[serde(rename = "Text1")]
    first: Option<String>,
    #[serde(rename = "Text2")]
    second: Option<String>,
    #[serde(rename = "Text3")]
    third: Option<String>,
    #[serde(rename = "Text4")]
    fourth: Option<String>,
}

impl SignTags {
    pub fn into_sign(self) -> Option<Sign> {
        let lines =
            [self.first, self.second, self.third, self.fourth].into_iter().flatten().map(|line| plain(&line));
        let text = lines.collect::<Vec<_>>().join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
        (!text.is_empty()).then_some(Sign { pos: Pos::new(self.x?, self.y?, self.z?), text })
    }
}

/// A line without its colour codes, or the JSON that wraps it from release 1.8 on.
fn plain(line: &str) -> String {
    let text = match serde_json::from_str(line) {
        Ok(component @ (Value::Object(_) | Value::String(_) | Value::Null)) => flatten(&component),
        _ => line.to_owned(),
    };
    let mut parts = text.split('§');
    parts.next().into_iter().flat_map(str::chars).chain(parts.flat_map(|part| part.chars().skip(1))).collect()
}

fn flatten(component: &Value) -> String {
    match component {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(flatten).collect(),
        Value::Object(_) => flatten(&component["text"]) + &flatten(&component["extra"]),
        _ => String::new(),
    }
}

/// The signs among the `TileEntities` of a chunk's `Level`. Chests' contents are stepped over.
#[derive(Default, Deserialize)]
pub struct Signs {
    #[serde(rename = "TileEntities", default)]
    tags: Vec<SignTags>,
}

impl Signs {
    pub fn list(self) -> impl Iterator<Item = Sign> {
        self.tags.into_iter().filter_map(SignTags::into_sign)
    }
}
