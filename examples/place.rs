//! Tries a schematic at sixteen places along x, each way round.
//!
//! `cargo run --example place -- testworlds/gold-and-diamond.schematic`

use dust_scan::{Build, Pos, Settings, Source, Spot, Turn};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("testworlds/gold-and-diamond.schematic".into());
    let schematic = Source::open(path)?.schematic().ok_or("that is not a schematic")?.clone();
    let build = Build::new(schematic, Settings::default())?;
    for at in (0..16).map(|x| Pos::new(x, 64, 0)) {
        print!("{:<10}", at.to_string());
        for turn in Turn::ALL {
            print!("{:<17}", build.fit(Spot { at, orientation: turn.into() })?);
        }
        println!();
    }
    Ok(())
}
