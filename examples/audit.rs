//! Lists the inputs of a world or a schematic with their verdicts, and who can break each.
//!
//! `cargo run --example audit -- testworlds/demo`

use dust_scan::{Audit, Error};

fn main() -> Result<(), Error> {
    let path = std::env::args_os().nth(1).unwrap_or("testworlds/demo".into());
    let scan = Audit::default().scan_paths(&[path], &())?;
    for audited in &scan.inputs {
        let input = audited.judgement.input;
        println!("{} at {}: {}", input.kind, input.pos, audited.judgement.verdict);
        for breaker in &audited.broken_by {
            println!("  broken by the {} at {}", breaker.input.kind, breaker.input.pos);
        }
    }
    for problem in &scan.problems {
        eprintln!("not read: {:?}: {}", problem.file, problem.reason);
    }
    Ok(())
}
