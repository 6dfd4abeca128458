//! The command line: one file for each command.

mod compare;
mod coordinates;
mod explain;
mod extract;
mod options;
mod output;
mod place;
mod progress;
mod scan;
mod sketch;
#[cfg(feature = "synth")]
mod synth;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::load::Problem;
use crate::report;

/// Finds out in which order redstone acts in Minecraft Beta 1.7.3, and whether that order can be trusted.
#[derive(Parser)]
#[command(name = "dust-scan", version, max_term_width = 110)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    scan: scan::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Check whether a build will work somewhere else, or find where it will
    Place(place::Args),
    /// Show why an input acts as it does, which dust decides a race, and how to repair it
    Explain(explain::Args),
    /// Cut a build out of a world, as a schematic
    Extract(extract::Args),
    /// Compare a lever's dust under Beta, today's game, Redstone Experiments and Alternate Current
    Compare(compare::Args),
    /// Try dust and a lever that you describe by their coordinates
    Sketch(sketch::Args),
    /// Design a one-wide circuit that does not depend on update order
    #[cfg(feature = "synth")]
    Synth(synth::Args),
    /// Print the JSON Schema of a scan's report
    Schema,
}

/// The exit statuses that scripts rely on.
#[derive(Clone, Copy)]
enum Status {
    Complete = 0,
    Failed = 1,
    Unusable = 2,
    Incomplete = 3,
}

impl Status {
    fn of(failed: bool, problems: &[Problem]) -> Status {
        match problems {
            _ if failed => Status::Failed,
            [] => Status::Complete,
            _ => Status::Incomplete,
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let cli = Cli::parse_from(coordinates::gather(std::env::args_os()));
    let status = match cli.command {
        None => scan::run(cli.scan),
        Some(Command::Place(args)) => place::run(&args),
        Some(Command::Explain(args)) => explain::run(&args),
        Some(Command::Extract(args)) => extract::run(&args),
        Some(Command::Compare(args)) => compare::run(&args),
        Some(Command::Sketch(args)) => sketch::run(&args),
        #[cfg(feature = "synth")]
        Some(Command::Synth(args)) => synth::run(&args),
        Some(Command::Schema) => {
            output::data(None, |out| report::json::write_schema(out)).map(|()| Status::Complete)
        }
    };
    let status = status.unwrap_or_else(|error| {
        output::warn("error", format!("{error:#}"));
        Status::Unusable
    });
    ExitCode::from(status as u8)
}
