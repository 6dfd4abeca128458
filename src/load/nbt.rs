//! Parsing NBT safely.
//!
//! fastnbt recurses without a limit, and panics on a list of End tags. So the structure is walked
//! and bounded first, which costs little because arrays are stepped over.

use serde::Deserialize;

use super::Cause;

/// Later versions of the game refuse to go deeper than this too.
pub const MAX_DEPTH: usize = 512;
pub const MAX_TAGS: usize = 16 << 20;

const END: u8 = 0;
const BYTE_ARRAY: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
pub const COMPOUND: u8 = 10;
const INT_ARRAY: u8 = 11;
const LONG_ARRAY: u8 = 12;

/// Checked NBT. Bytes after its end are ignored, as the game ignores them.
#[derive(Clone, Copy)]
pub struct Nbt<'a>(&'a [u8]);

impl<'a> Nbt<'a> {
    pub fn check(bytes: &'a [u8]) -> Result<Nbt<'a>, Cause> {
        let mut walk = Walk { rest: bytes, tags: 0 };
        if walk.take::<1>()? != [COMPOUND] {
            return Err(Cause::damaged("its contents are not NBT"));
        }
        walk.value(STRING, 0)?;
        walk.value(COMPOUND, 0)?;
        Ok(Nbt(bytes))
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Result<T, Cause> {
        fastnbt::from_bytes_with_opts(self.0, fastnbt::DeOpts::new().max_seq_len(self.0.len()))
            .map_err(|error| Cause::damaged(format!("unexpected NBT: {error}")))
    }
}

struct Walk<'a> {
    rest: &'a [u8],
    tags: usize,
}

fn cut_short() -> Cause {
    Cause::damaged("its NBT is cut short")
}

impl Walk<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Cause> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(*bytes)
    }

    fn skip(&mut self, bytes: usize) -> Result<(), Cause> {
        self.rest = self.rest.get(bytes..).ok_or_else(cut_short)?;
        Ok(())
    }

    fn length(&mut self) -> Result<usize, Cause> {
        usize::try_from(i32::from_be_bytes(self.take()?))
            .map_err(|_| Cause::damaged("its NBT has a negative length"))
    }

    fn value(&mut self, tag: u8, depth: usize) -> Result<(), Cause> {
        self.tags += 1;
        if depth > MAX_DEPTH {
            return Err(Cause::TooLarge(format!("its NBT nests deeper than the limit of {MAX_DEPTH}")));
        }
        if self.tags > MAX_TAGS {
            return Err(Cause::TooLarge(format!("its NBT has more tags than the limit of {MAX_TAGS}")));
        }
        let bytes = match tag {
            1..=6 => [1, 2, 4, 8, 4, 8][usize::from(tag - 1)],
            STRING => usize::from(u16::from_be_bytes(self.take()?)),
            BYTE_ARRAY => self.length()?,
            INT_ARRAY => self.length()?.saturating_mul(4),
            LONG_ARRAY => self.length()?.saturating_mul(8),
            LIST => {
                let [element] = self.take()?;
                return (0..self.length()?).try_for_each(|_| self.value(element, depth + 1));
            }
            COMPOUND => loop {
                let [tag] = self.take()?;
                if tag == END {
                    return Ok(());
                }
                let name = u16::from_be_bytes(self.take()?);
                self.skip(usize::from(name))?;
                self.value(tag, depth + 1)?;
            },
            _ => return Err(Cause::damaged(format!("its NBT has a value of unknown type {tag}"))),
        };
        self.skip(bytes)
    }
}
