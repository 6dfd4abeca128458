//! A scan as text: what most people will ever see.

use std::io::{self, Write};

use super::words::{self, printable};
use super::{ALARM, BOLD, DIM, Detail, NOTICE, order, verdict_style};
use crate::analyze::{Extent, Judgement, Scan, Verdict};
use crate::load::Problem;

const MOST_INPUTS: usize = 10;
const MOST_PROBLEMS: usize = 5;
const MOST_CAVEATS: usize = 3;

pub fn write(out: &mut impl Write, scan: &Scan, detail: Detail) -> io::Result<()> {
    write_heading(out, scan)?;
    write_problems(out, &scan.problems, detail)?;
    for verdict in Verdict::WORST_FIRST {
        let inputs: Vec<&Judgement> = scan.inputs.iter().filter(|judged| judged.verdict == verdict).collect();
        // Idle inputs are only counted, unless there is little else to say.
        let (shown, hidden) = match verdict {
            Verdict::Idle if detail == Detail::Folded && scan.inputs.len() > 1 => (&[][..], inputs.len()),
            _ => detail.fold(&inputs, MOST_INPUTS),
        };
        for judged in shown {
            write_input(out, judged, scan, detail)?;
        }
        if hidden > 0 {
            write_folded(out, verdict, &inputs[shown.len()..])?;
        }
    }
    Ok(())
}

fn write_heading(out: &mut impl Write, scan: &Scan) -> io::Result<()> {
    let read = match scan.extent {
        Extent::World { regions, chunks } => {
            format!("{}, {}", words::count(regions, "region"), words::count(chunks, "chunk"))
        }
        Extent::Schematic(bounds) => format!("schematic from {} to {}", bounds.min, bounds.max),
    };
    let (name, inputs) = (printable(scan.path.display()), words::count(scan.inputs.len(), "input"));
    let (java, table) = (scan.settings.rules.java, scan.settings.table);
    writeln!(out, "{BOLD}{name}{BOLD:#}: {read}, {inputs}; assuming {java}, table size {table}")?;
    let tally = Verdict::WORST_FIRST.into_iter().filter_map(|verdict| {
        let (count, style) =
            (scan.inputs.iter().filter(|judged| judged.verdict == verdict).count(), verdict_style(verdict));
        (count > 0).then(|| format!("{style}{} {verdict}{style:#}", words::number(count)))
    });
    if scan.inputs.is_empty() {
        writeln!(out, "No lever, button or pressure plate in what was read.")?;
    } else {
        writeln!(out, "{}", words::join(tally, ", "))?;
    }
    scan.warnings
        .iter()
        .try_for_each(|warning| writeln!(out, "{NOTICE}warning:{NOTICE:#} {}", printable(warning)))
}

fn write_problems(out: &mut impl Write, problems: &[Problem], detail: Detail) -> io::Result<()> {
    let (shown, hidden) = detail.fold(problems, MOST_PROBLEMS);
    for problem in shown {
        let chunk = problem.chunk.map(|chunk| format!(", chunk {chunk}")).unwrap_or_default();
        writeln!(
            out,
            "{ALARM}problem:{ALARM:#} {}{chunk}: {}",
            printable(problem.file.display()),
            printable(&problem.reason)
        )?;
    }
    if hidden > 0 {
        writeln!(out, "{DIM}... and {} more problems{DIM:#}", words::number(hidden))?;
    }
    Ok(())
}

fn write_input(out: &mut impl Write, judged: &Judgement, scan: &Scan, detail: Detail) -> io::Result<()> {
    let style = verdict_style(judged.verdict);
    writeln!(out, "\n{BOLD}{}{BOLD:#}: {style}{}{style:#}", words::input(judged.input), judged.verdict)?;
    order::write(out, judged, scan.settings.watch, detail)?;
    let (shown, hidden) = detail.fold(&judged.caveats, MOST_CAVEATS);
    for caveat in shown {
        writeln!(out, "  {NOTICE}caveat:{NOTICE:#} {}", words::caveat(caveat))?;
    }
    if hidden > 0 {
        writeln!(out, "  {DIM}... and {hidden} more caveats{DIM:#}")?;
    }
    Ok(())
}

fn write_folded(out: &mut impl Write, verdict: Verdict, inputs: &[&Judgement]) -> io::Result<()> {
    let what = match verdict {
        Verdict::Idle => format!("{}, where nothing watched acts", words::count(inputs.len(), "idle input")),
        _ => format!("{} more inputs: {verdict}", words::number(inputs.len())),
    };
    let doubtful = inputs.iter().filter(|judged| !judged.caveats.is_empty()).count();
    let caveats =
        if doubtful > 0 { format!(" ({} with caveats)", words::number(doubtful)) } else { String::new() };
    writeln!(out, "\n{DIM}{what}{caveats}. --all shows everything.{DIM:#}")
}
