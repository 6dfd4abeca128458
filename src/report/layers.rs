//! A build in the terminal, layer by layer from above: +x to the right, +z down the page.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::look::{Look, Shape};
use super::{BOLD, DIM, Detail, NOTICE, words, write_more};
use crate::analyze::picture::Scene;
use crate::block::{Bounds, Face, Pos};

/// How far the drawing reaches from the focus, and how many layers it shows, before it is folded.
const REACH: i32 = 12;
const MOST_LAYERS: usize = 5;
const DUST: Style = AnsiColor::Red.on_default();

/// What to point out.
pub struct Marks {
    /// The number of each block's first act.
    pub numbers: BTreeMap<Pos, usize>,
    pub deciding: Option<Pos>,
    pub focus: Pos,
    /// The heights worth drawing.
    pub layers: BTreeSet<i32>,
}

/// A shape's letter, and its name in the legend.
pub fn symbol(shape: Shape) -> (char, &'static str) {
    match shape {
        Shape::Air => (' ', ""),
        Shape::Dust => ('─', "dust"),
        Shape::Lever => ('L', "lever"),
        Shape::Button => ('B', "button"),
        Shape::Plate => ('_', "plate"),
        Shape::Torch => ('i', "torch"),
        Shape::Repeater => ('R', "repeater"),
        Shape::Piston => ('P', "piston"),
        Shape::StickyPiston => ('S', "sticky piston"),
        Shape::Head => ('H', "piston head"),
        Shape::Moving => ('M', "moving block"),
        Shape::Door => ('D', "door"),
        Shape::Trapdoor => ('T', "trapdoor"),
        Shape::NoteBlock => ('N', "note block"),
        Shape::Dispenser => ('F', "dispenser"),
        Shape::Tnt => ('X', "TNT"),
        Shape::Rail => ('=', "rail"),
        Shape::Liquid => ('~', "liquid"),
        Shape::Solid => ('▒', "solid block"),
        Shape::Other => ('o', "other block"),
    }
}

/// Four columns of text for one cell.
fn cell(scene: &Scene, pos: Pos, marks: &Marks) -> String {
    let Some((block, links)) = scene.get(&pos) else { return format!("{DIM} ·  {DIM:#}") };
    let Look { shape, facing, .. } = Look::from(*block);
    match shape {
        Shape::Solid => format!("{DIM}▒▒▒ {DIM:#}"),
        Shape::Dust => {
            // Dust with one link runs on straight, and with none it points every way.
            let drawn =
                |face: Face| links.contains(&face) || links.iter().all(|&link| link == face.opposite());
            let [left, right, up, down] = Face::HORIZONTAL.map(drawn).map(usize::from);
            let centre =
                "···─·┘└┴·┐┌┬│┤├┼".chars().nth(left | right << 1 | up << 2 | down << 3).unwrap_or('┼');
            let centre = if marks.deciding == Some(pos) {
                format!("{NOTICE}{BOLD}*{BOLD:#}{DUST}")
            } else {
                centre.to_string()
            };
            format!("{DUST}{}{centre}{}{DUST:#}", [" ", "─"][left], ["  ", "──"][right])
        }
        _ => {
            let pointed = matches!(
                shape,
                Shape::Torch
                    | Shape::Repeater
                    | Shape::Piston
                    | Shape::StickyPiston
                    | Shape::Head
                    | Shape::Dispenser
            );
            let arrow = facing.filter(|_| pointed).map(|face| ['-', '+', '^', 'v', '<', '>'][face as usize]);
            let number = marks.numbers.get(&pos).filter(|&&number| number < 100).map(ToString::to_string);
            let text =
                format!("{}{}{}", symbol(shape).0, String::from_iter(arrow), number.as_deref().unwrap_or(""));
            let style = if number.is_some() { BOLD } else { Style::new() };
            format!("{style}{:<4}{style:#}", if text.len() < 4 { format!(" {text}") } else { text })
        }
    }
}

pub fn write(out: &mut impl Write, scene: &Scene, marks: &Marks, detail: Detail) -> io::Result<()> {
    let mut layers = Vec::from_iter(marks.layers.iter().copied());
    layers.retain(|&y| scene.keys().any(|pos| pos.y == y));
    layers.sort_by_key(|y| y.abs_diff(marks.focus.y));
    let (shown, hidden) = detail.fold(&layers, MOST_LAYERS);
    let on_show = || scene.keys().copied().filter(|pos| shown.contains(&pos.y));
    let near = |pos: &Pos| {
        detail == Detail::Everything
            || Bounds::around(marks.focus, REACH).contains(Pos { y: marks.focus.y, ..*pos })
    };
    let Some(Bounds { min, max }) = Bounds::of(on_show().filter(near)) else { return Ok(()) };
    let margin = min.z.to_string().len().max(max.z.to_string().len()).max(3);
    let every = (min.x.to_string().len().max(max.x.to_string().len()) + 1).div_ceil(4);
    for y in shown.iter().copied().collect::<BTreeSet<_>>().into_iter().rev() {
        let labels: String =
            (min.x..=max.x).step_by(every).map(|x| format!("{:<1$}", format!("{x:>2}"), 4 * every)).collect();
        writeln!(out, "\n  {BOLD}y = {y}{BOLD:#}\n  {DIM}{:>margin$} {}{DIM:#}", "z\\x", labels.trim_end())?;
        for z in min.z..=max.z {
            writeln!(
                out,
                "  {DIM}{z:>margin$}{DIM:#} {}",
                (min.x..=max.x).map(|x| cell(scene, Pos::new(x, y, z), marks)).collect::<String>()
            )?;
        }
    }
    let shapes: BTreeSet<Shape> = on_show().filter(near).map(|pos| Look::from(scene[&pos].0).shape).collect();
    let legend = shapes
        .into_iter()
        .map(symbol)
        .map(|(letter, name)| format!("{letter} {name}"))
        .chain(marks.deciding.map(|_| "* deciding dust".to_owned()));
    writeln!(
        out,
        "\n  {DIM}{}\n  < > ^ v point along the page, + up and - down{DIM:#}",
        words::join(legend, "   ")
    )?;
    write_more(out, "  ", hidden, "layers, which --all shows")?;
    write_more(out, "  ", on_show().filter(|pos| !near(pos)).count(), "blocks further out, which --all shows")
}
