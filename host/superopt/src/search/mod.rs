//! The search for shorter code.
//!
//! The code is lifted to a [plan](crate::plan), which removes moves and spills. Three searches then
//! propose shorter plans, the cheapest first: [`rewind`] for accesses, [`enumerate`] for each
//! [`window`], and [`stochastic`] for what is too long to enumerate. They know only tests. The
//! [`judge`] accepts a proposal on proof, and turns a counterexample into a test. After either, the
//! search starts over. That is too slow for long code, which is searched in [`pieces`].

mod agenda;
mod enumerate;
mod judge;
mod pieces;
mod rewind;
mod stochastic;
mod suite;
mod vocabulary;
mod window;

use fastrand::Rng;
use foldhash::HashMap;
use indexmap::IndexSet;
use rayon::prelude::*;
use regtint_machine::Register;

use self::agenda::Agenda;
use self::judge::{Judge, Ruling};
use crate::lanes::Lanes;
use crate::plan::{Plan, Value};
use crate::{Contract, Effort, Sequence};

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress<'a> {
    /// The share of its effort that is spent, from 0 to 1. It may end before spending all.
    pub spent: f32,
    /// The latest code that is proved equal.
    pub code: &'a Sequence,
}

/// The shortest code that it finds and proves equal to `code`, or else `code` itself.
///
/// The result keeps `$sp` too, and accesses no address that `code` does not. Besides the registers
/// that `code` writes, it may write the `$v`, `$a` and `$t` registers that are not live.
pub fn shorten(
    code: &Sequence,
    contract: Contract,
    effort: Effort,
    seed: u64,
    report: &dyn Fn(Progress<'_>),
) -> Sequence {
    let contract = Contract { live_out: contract.live_out | Register::SP.into(), ..contract };
    let tidied = |code: &Sequence| {
        let mut judge = Judge::new(code, contract, effort, seed);
        judge.tidy();
        judge
    };
    let is_long = |judge: &Judge| judge.code().instructions().len() > pieces::LONGEST;
    let mut judge = tidied(code);
    if is_long(&judge) {
        judge = tidied(&pieces::shorten_in_pieces(
            judge.code(),
            contract.live_out,
            effort,
            seed,
            report,
        ));
    }
    let best = match is_long(&judge) {
        true => judge.code().clone(),
        false => Search::new(judge, effort, seed, report).finish(),
    };
    if best.length() < code.length() { best } else { code.clone() }
}

/// [`shorten`] for many sequences, on all cores. Those that are alike are searched once.
pub fn shorten_each(problems: &[(Sequence, Contract)], effort: Effort) -> Vec<Sequence> {
    let distinct: Vec<_> = IndexSet::<_>::from_iter(problems).into_iter().collect();
    let solve = |problem: &(Sequence, Contract)| shorten(&problem.0, problem.1, effort, 0, &|_| ());
    let results: Vec<_> = distinct.par_iter().map(|problem| solve(problem)).collect();
    let results: HashMap<_, _> = distinct.into_iter().zip(results).collect();
    problems.iter().map(|problem| results[problem].clone()).collect()
}

struct Search<'a> {
    judge: Judge,
    agenda: Agenda,
    effort: Effort,
    /// How many have run.
    chains: u32,
    seed: u64,
    report: &'a dyn Fn(Progress<'_>),
}

impl<'a> Search<'a> {
    fn new(judge: Judge, effort: Effort, seed: u64, report: &'a dyn Fn(Progress<'_>)) -> Self {
        let (agenda, seed) = (Agenda::new(effort.trials), Rng::with_seed(seed).u64(..));
        Self { judge, agenda, effort, chains: 0, seed, report }
    }

    fn finish(mut self) -> Sequence {
        while !self.judge.is_spent() {
            match self.advance() {
                Some(Ruling::Accepted) => _ = self.judge.tidy(),
                Some(_) => {}
                None => break,
            }
        }
        self.judge.code().clone()
    }

    /// Searches until the plan or the tests change. `None` if nothing is left to try.
    fn advance(&mut self) -> Option<Ruling> {
        let (plan, suite) = (self.judge.plan()?.clone(), self.judge.suite());
        let values = Judge::values(&suite, &plan)?;
        let has_accesses = plan.steps.iter().any(|step| step.touches_world());
        let rewound = has_accesses.then(|| rewind::rewind(&plan, &values, &suite)).flatten();
        let rewound = rewound.filter(|rewound| rewound.length() < plan.length());
        self.first_change(rewound.into_iter().chain(duplicates(&plan, &values)))
            .or_else(|| self.enumerate(&plan, &values))
            .or_else(|| self.wander(&plan))
    }

    fn first_change(&mut self, proposals: impl IntoIterator<Item = Plan>) -> Option<Ruling> {
        let rule = |plan| (!self.judge.is_spent()).then(|| self.judge.consider(plan));
        proposals.into_iter().map_while(rule).find(|&ruling| ruling != Ruling::Declined)
    }

    fn enumerate(&mut self, plan: &Plan, values: &[Lanes]) -> Option<Ruling> {
        let windows = window::windows(plan);
        for task in self.agenda.tasks(plan, &windows, values) {
            self.report();
            let proposal = self.agenda.attempt(&task, plan, values);
            match self.first_change(proposal) {
                Some(ruling) => return Some(ruling),
                None => self.agenda.close(&task),
            }
        }
        None
    }

    fn wander(&mut self, plan: &Plan) -> Option<Ruling> {
        /// The chains between two reports.
        const BATCH: u32 = 32;
        while self.chains < self.effort.chains && !self.agenda.has_covered(plan) {
            self.report();
            let batch = self.chains..self.effort.chains.min(self.chains + BATCH);
            let (judge, seed) = (&self.judge, self.seed);
            let found = batch.clone().into_par_iter().find_map_first(|chain| {
                Some((chain, stochastic::wander(plan, &judge.suite(), seed ^ u64::from(chain))?))
            });
            self.chains = found.as_ref().map_or(batch.end, |(chain, _)| chain + 1);
            if let ruling @ Some(_) = self.first_change(found.map(|(_, plan)| plan)) {
                return ruling;
            }
        }
        None
    }

    fn report(&self) {
        let wandered = self.chains as f32 / self.effort.chains.max(1) as f32;
        let spent = f32::midpoint(self.agenda.share_spent(), wandered);
        (self.report)(Progress { spent, code: self.judge.code() });
    }
}

/// For each value that equals an earlier one on every test, the plan without it.
fn duplicates(plan: &Plan, values: &[Lanes]) -> impl Iterator<Item = Plan> {
    let mut firsts: HashMap<&Lanes, Value> = HashMap::default();
    plan.iter().filter(|(_, step)| step.has_value()).filter_map(move |(value, step)| {
        let first = *firsts.entry(&values[value.index()]).or_insert(value);
        let is_removable = step.length() > 0 && !step.has_effect();
        (first != value && is_removable).then(|| plan.replacing(value, &[], first))
    })
}
