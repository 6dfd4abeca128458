//! `dust-scan PATH`.

use std::path::PathBuf;

use anyhow::{Context, bail};

use super::options::{self, RunArgs, TextOrJson};
use super::progress::Bar;
use super::{Status, coordinates, output};
use crate::analyze::{Selection, Verdict};
use crate::block::{Pos, RegionPos, Turn};
use crate::load::Source;
use crate::report::{self, Detail};

#[derive(clap::Args)]
pub struct Args {
    /// A world (its folder, its region folder or its level.dat), a region file or a schematic
    #[arg(required = true)]
    path: Option<PathBuf>,
    /// Run only the inputs in the region file r.X.Z.mcr (repeatable)
    #[arg(long, value_name = "X,Z", value_parser = coordinates::region)]
    region: Vec<RegionPos>,
    /// Run only the lever, button or plate here (repeatable)
    #[arg(long, value_name = "X,Y,Z", value_parser = coordinates::pos)]
    input: Vec<Pos>,
    /// Put a schematic's minimum corner here, after --turn [default: its WEOrigin, else 0,64,0]
    #[arg(long, value_name = "X,Y,Z", value_parser = coordinates::pos)]
    at: Option<Pos>,
    /// Turn a schematic; 90 takes +x to +z
    #[arg(long, value_name = "0|90|180|270", value_parser = options::turn)]
    turn: Option<Turn>,
    /// Exit with 1 if an input has this verdict or a worse one: idle, stable, order-varies, outcome-varies
    #[arg(long, value_name = "VERDICT", value_parser = options::named::<Verdict>)]
    fail_on: Option<Verdict>,
    /// Show idle inputs, and fold no list
    #[arg(long)]
    all: bool,
    /// The report's form
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: TextOrJson,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let path = args.path.as_ref().context("give the path of a world or a schematic")?;
    let mut source = Source::open(path)?;
    if args.at.is_some() || args.turn.is_some() {
        let Some(schematic) = source.schematic() else {
            bail!("{}: --at and --turn place a schematic, and this is a world", path.display());
        };
        let placed = schematic.placed(args.at, args.turn.unwrap_or_default());
        source = Source::from_schematic(path, placed.map_err(|cause| cause.in_file(path))?);
    }
    let selection = Selection { regions: args.region.clone(), inputs: args.input.clone() };
    let scan = source.scan(&selection, &args.run.settings(), &Bar::new())?;
    output::print(|out| match args.format {
        TextOrJson::Text => {
            report::text::write(out, &scan, if args.all { Detail::Everything } else { Detail::Folded })
        }
        TextOrJson::Json => scan.write_json(out),
    })?;
    Ok(if args.fail_on.is_some() && scan.worst() >= args.fail_on {
        Status::Failed
    } else if scan.problems.is_empty() {
        Status::Complete
    } else {
        Status::Incomplete
    })
}
