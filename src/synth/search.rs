//! Trying boxes, depths and seeds on every core, for the smallest circuit.
//!
//! The solver's time on a box varies widely, and a larger box can be slower. So no attempt is
//! trusted for long: each has a budget, which grows with what that box has had already.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::check::verify;
use super::{Checked, Cnf, MAX_WIDTH, Spec, compose};
use crate::block::HEIGHT;

/// In conflicts, for a box's first attempt.
const FIRST_BUDGET: u64 = 5000;
/// Past this the solver has no hope, and composed cells are the answer.
const LARGEST_AREA: i32 = 144;
/// Torch depths to try when looking for any circuit at all; one more, if there are several outputs.
const QUICK_DEPTHS: [usize; 8] = [3, 3, 3, 4, 3, 3, 5, 6];

#[derive(Clone, Copy, Default)]
pub struct Goal {
    /// If given, the circuit is this wide, or at most this high. With both, the first fit will do.
    pub width: Option<i32>,
    pub height: Option<i32>,
    /// A circuit of no more cells than this will do.
    pub enough: i32,
    pub seed: u64,
}

pub struct Outcome {
    pub best: Option<Checked>,
    /// Whether the best is made of solved cells, and not by one search.
    pub composed: bool,
    /// Every box that the goal allows, with fewer cells than the best, was refuted.
    pub exhausted: bool,
    /// No such box with fewer cells than this holds a circuit.
    pub lower_bound: i32,
}

#[derive(Clone, Copy, Default)]
struct Effort {
    attempts: u64,
    conflicts: u64,
    refuted: bool,
    /// One bit for each depth that has been refuted.
    shallow: u64,
}

struct State {
    boxes: BTreeMap<(i32, i32), Effort>,
    best: Option<Checked>,
    composed: bool,
}

struct Search<'a> {
    spec: &'a Spec,
    goal: Goal,
    state: Mutex<State>,
    /// Boxes of this area or more are no longer of interest.
    ceiling: AtomicI32,
    stop: &'a AtomicBool,
}

struct Interrupt<'a>(&'a AtomicBool, &'a AtomicI32, i32);

impl cadical::Callbacks for Interrupt<'_> {
    fn terminate(&mut self) -> bool {
        self.0.load(Relaxed) || self.2 >= self.1.load(Relaxed)
    }
}

/// Each torch of a chain needs a block of its own, so no chain in the box is longer than this.
pub fn full_depth(width: i32, height: i32) -> usize {
    (width * height / 2) as usize
}

/// Searches until the answer is certain, or `stop` is set. `found` hears of each improvement.
pub fn search(spec: &Spec, goal: Goal, stop: &AtomicBool, found: &(dyn Fn(&Checked) + Sync)) -> Outcome {
    // Each input and each output needs a dust and the block under it.
    let lowest = 2 * spec.inputs.len().max(spec.outputs.len()) as i32;
    let sizes = (1..=MAX_WIDTH).flat_map(|width| (lowest..=HEIGHT).map(move |height| (width, height)));
    let allowed = |&(width, height): &(i32, i32)| match (goal.width, goal.height) {
        (Some(wanted), Some(high)) => (width, height) == (wanted, high),
        (wanted, high) => {
            wanted.is_none_or(|wanted| width == wanted) && high.is_none_or(|high| height <= high)
        }
    };
    let state = State {
        boxes: sizes.filter(allowed).map(|size| (size, Effort::default())).collect(),
        best: None,
        composed: false,
    };
    let search = Search { spec, goal, state: Mutex::new(state), ceiling: AtomicI32::new(i32::MAX), stop };
    rayon::broadcast(|thread| {
        if thread.index() == 0 && goal.width.is_none() && goal.height.is_none() {
            compose::compose(spec, stop)
                .and_then(|layout| verify(&layout, spec, false))
                .into_iter()
                .for_each(|checked| search.offer(checked, true, found));
        }
        while let Some((size, depth, budget, seed)) = search.next_attempt() {
            search.attempt(size, depth, budget, seed, found);
        }
    });
    let State { boxes, best, composed } = search.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    let lower_bound = boxes
        .iter()
        .filter(|(_, effort)| !effort.refuted)
        .map(|((width, height), _)| width * height)
        .min()
        .unwrap_or(i32::MAX);
    Outcome {
        exhausted: lower_bound >= best.as_ref().map_or(i32::MAX, |best| best.layout.area()),
        best,
        composed,
        lower_bound,
    }
}

impl Search<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn offer(&self, checked: Checked, composed: bool, found: &dyn Fn(&Checked)) {
        let (mut state, area) = (self.state(), checked.layout.area());
        if state.best.as_ref().is_none_or(|best| area < best.layout.area()) {
            found(&checked);
            let will_do =
                area <= self.goal.enough || (self.goal.width.is_some() && self.goal.height.is_some());
            self.ceiling.store(if will_do { 0 } else { area }, Relaxed);
            (state.best, state.composed) = (Some(checked), composed);
        }
    }

    /// The box that has had least, for its promise; its depth, budget and seed.
    fn next_attempt(&self) -> Option<((i32, i32), usize, u64, u64)> {
        let (mut state, ceiling) = (self.state(), self.ceiling.load(Relaxed));
        let is_open =
            |&(width, height): &(i32, i32), effort: &Effort| !effort.refuted && width * height < ceiling;
        let frontier = state
            .boxes
            .iter()
            .filter(|(size, effort)| is_open(size, effort))
            .map(|((width, height), _)| width * height)
            .min()?;
        let (ports, has_solved) = (
            self.spec.inputs.len().max(self.spec.outputs.len()) as f64,
            state.best.is_some() && !state.composed,
        );
        // XOR's size, and more for each further output. The longer nothing turns up, the more room.
        let spent: u64 = state.boxes.values().map(|effort| effort.conflicts).sum();
        let likely =
            (28.0 + 14.0 * self.spec.outputs.len() as f64).max(14.0 * ports) * (1.0 + spent as f64 / 2e7);
        let cost = |(width, height): (i32, i32), effort: &Effort| {
            let area = f64::from(width * height);
            // Circuits turn up soonest in snug boxes that are square, or taller if there are more ports.
            let skew = (f64::from(height) / f64::from(width) / (ports / 2.0).max(1.0)).ln().abs()
                + f64::from((2.0 * ports + 1.0 > f64::from(height)) as u8) * 0.5;
            let roomy =
                if has_solved { f64::from(ceiling) * 0.93 } else { (f64::from(frontier) * 1.5).max(likely) };
            let promise = (1.0 + 12.0 * skew * skew + 60.0 * (area / roomy).ln().powi(2)).powi(3);
            // The smallest are tried first all the same, as they are refuted at once.
            (
                effort.attempts > 0 || width * height > frontier + 2,
                (effort.conflicts + FIRST_BUDGET) as f64 * promise,
            )
        };
        let open = state
            .boxes
            .iter_mut()
            .filter(|(size, effort)| is_open(size, effort) && size.0 * size.1 <= LARGEST_AREA.max(frontier));
        let (&size, effort) = open.min_by(|(a, a_effort), (b, b_effort)| {
            cost(**a, a_effort).partial_cmp(&cost(**b, b_effort)).unwrap_or(std::cmp::Ordering::Equal)
        })?;
        let budget = FIRST_BUDGET + effort.conflicts / 2;
        let extra = usize::from(self.spec.outputs.len() > 1);
        let quick = QUICK_DEPTHS
            .map(|depth| depth + extra)
            .into_iter()
            .cycle()
            .skip(effort.attempts as usize)
            .take(QUICK_DEPTHS.len())
            .find(|depth| effort.shallow >> depth & 1 == 0);
        let full = full_depth(size.0, size.1);
        // Only the full depth can refute a box. It is worth trying once the shallow ones have failed.
        let depth = quick
            .filter(|_| {
                size.0 * size.1 > 24 && effort.shallow >> (4 + extra) & 1 == 0 || effort.attempts % 2 == 1
            })
            .map_or(full, |depth| depth.min(full));
        (effort.attempts, effort.conflicts) = (effort.attempts + 1, effort.conflicts + budget);
        (!self.stop.load(Relaxed)).then_some((
            size,
            depth,
            budget,
            self.goal.seed.wrapping_mul(1_000_003).wrapping_add(effort.attempts),
        ))
    }

    fn attempt(
        &self,
        (width, height): (i32, i32),
        depth: usize,
        budget: u64,
        seed: u64,
        found: &dyn Fn(&Checked),
    ) {
        let is_proof = depth >= full_depth(width, height);
        let cnf = Cnf::new(self.spec, width, height, depth, None);
        let cnf = if is_proof { cnf } else { cnf.without_idle_parts() };
        let mut solver = Solver::new(&cnf, seed, Interrupt(self.stop, &self.ceiling, width * height));
        let mut excluded = false;
        loop {
            match solver.solve(budget) {
                Some(true) => {
                    let layout = cnf.layout(|lit| solver.holds(lit));
                    if let Some(checked) = verify(&layout, self.spec, self.goal.width.is_some()) {
                        return self.offer(checked, false, found);
                    }
                    solver.add(&cnf.excluding(&layout));
                    excluded = true;
                }
                // An exclusion also rules out fuller layouts that were never tried, so it spoils a proof.
                Some(false) if !excluded => break,
                _ => return,
            }
        }
        // A lower box of the same width holds nothing that this one does not.
        for (_, effort) in self.state().boxes.range_mut((width, 0)..=(width, height)) {
            effort.refuted |= is_proof;
            effort.shallow |= u64::MAX >> (63 - depth.min(63));
        }
    }
}

/// CaDiCaL takes no seed through its bindings, so the variables are shuffled instead.
pub(super) struct Solver<C: cadical::Callbacks> {
    solver: cadical::Solver<C>,
    names: Vec<i32>,
}

impl<C: cadical::Callbacks> Solver<C> {
    pub fn new(cnf: &Cnf, seed: u64, interrupt: C) -> Solver<C> {
        let mut names =
            Vec::from_iter(1..=cnf.clauses().iter().flatten().map(|lit| lit.abs()).max().unwrap_or(0));
        fastrand::Rng::with_seed(seed).shuffle(&mut names);
        let mut solver = Solver { solver: cadical::Solver::new(), names };
        solver.solver.set_callbacks(Some(interrupt));
        cnf.clauses().iter().for_each(|clause| solver.add(clause));
        solver
    }

    fn name(&self, lit: i32) -> i32 {
        self.names[lit.unsigned_abs() as usize - 1] * lit.signum()
    }

    fn add(&mut self, clause: &[i32]) {
        self.solver.add_clause(Vec::from_iter(clause.iter().map(|&lit| self.name(lit))));
    }

    pub fn solve(&mut self, conflicts: u64) -> Option<bool> {
        self.solver.set_limit("conflicts", conflicts.try_into().unwrap_or(i32::MAX)).ok()?;
        self.solver.solve()
    }

    pub fn holds(&self, lit: i32) -> bool {
        self.solver.value(self.name(lit)) == Some(true)
    }
}
