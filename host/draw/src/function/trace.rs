//! Follows the values backwards through each block and edge, from what the checker found live.

use std::collections::BTreeMap;

use regtint::function::{Assignment, Block, Edit, Function, Inst, Site, Value};
use regtint_formats::function::Row;

use super::{Holding, Stay, Study};

/// The holdings that are live, each with the half row where its stay ends.
type Open = BTreeMap<Holding, usize>;

pub(super) fn trace(study: &mut Study) {
    let mut tracer = Tracer { study, open: Open::new(), leaving: Vec::new() };
    let rows = tracer.study.rows.clone();
    for (index, &row) in rows.iter().enumerate().rev() {
        let (top, middle) = (2 * index, 2 * index + 1);
        match row {
            Row::Edit(site @ (Site::Entry | Site::Edge(..)), edit) => {
                let is_same_site =
                    |other: Option<&Row>| matches!(other, Some(&Row::Edit(it, _)) if it == site);
                if !is_same_site(rows.get(index + 1)) {
                    tracer.begin(tracer.after(site), top + 2);
                }
                tracer.edit(index, edit);
                if !is_same_site(rows[..index].last()) {
                    let needed = tracer.close(top, |_| true);
                    tracer.leaving.extend(needed);
                }
            }
            Row::Edit(_, edit) => tracer.edit(index, edit),
            Row::Inst(block, inst) => {
                if inst.number() + 1 == tracer.study.file.routine.insts(block).end {
                    tracer.end_of(block, top + 2);
                }
                tracer.inst(inst, middle);
            }
            Row::Label(block) => tracer.start_of(block, middle),
        }
    }
    study.interferences.sort_unstable();
    study.interferences.dedup();
}

struct Tracer<'a> {
    study: &'a mut Study,
    open: Open,
    /// What the edges with edits need from their block.
    leaving: Vec<Holding>,
}

impl Tracer<'_> {
    /// What is live after the edits of an edge or of the entry, with arguments for parameters.
    fn after(&self, site: Site) -> Vec<Holding> {
        let routine = &self.study.file.routine;
        let Site::Edge(from, index) = site else {
            return self.study.live_ins[routine.entry().index()].clone();
        };
        let (to, args) = &routine.blocks[from.index()].edges[index as usize];
        let passed: BTreeMap<_, _> = routine.params(*to).zip(args.iter().copied()).collect();
        let holdings = self.study.live_ins[to.index()].iter();
        holdings
            .map(|&(value, location)| (passed.get(&value).copied().unwrap_or(value), location))
            .collect()
    }

    fn begin(&mut self, holdings: impl IntoIterator<Item = Holding>, end: usize) {
        holdings.into_iter().for_each(|holding| _ = self.open.entry(holding).or_insert(end));
    }

    /// Ends the open stays that `is_meant`, and returns their holdings.
    fn close(&mut self, start: usize, is_meant: impl Fn(Holding) -> bool) -> Vec<Holding> {
        let closed: Vec<_> = self.open.extract_if(.., |&holding, _| is_meant(holding)).collect();
        let stays = closed.iter().map(|&((value, location), end)| Stay {
            value,
            location,
            span: start..end,
        });
        self.study.stays.extend(stays);
        closed.into_iter().map(|(holding, _)| holding).collect()
    }

    fn end_of(&mut self, block: Block, end: usize) {
        let sites = (0..self.study.file.routine.successors(block).count() as u32)
            .map(|index| Site::Edge(block, index));
        let bare = sites.filter(|&site| self.study.placement.edits(site).next().is_none());
        let mut holdings: Vec<_> = bare.flat_map(|site| self.after(site)).collect();
        holdings.append(&mut self.leaving);
        let is_reachable =
            !self.study.placement.vanished(Inst::new(self.study.file.routine.insts(block).end - 1));
        self.begin(holdings.into_iter().filter(|_| is_reachable), end);
    }

    fn start_of(&mut self, block: Block, start: usize) {
        let file = self.study.file.clone();
        let homes =
            file.routine.homes().map(|(value, _)| value).filter(|_| block == file.routine.entry());
        file.routine.params(block).chain(homes).for_each(|value| self.interfere(value, None));
        self.close(start, |_| true);
    }

    fn edit(&mut self, row: usize, edit: Edit) {
        let moved = self.close(2 * row + 1, |(_, location)| location == Some(edit.target()));
        self.study.moved.extend(moved.first().map(|&(value, _)| (row, value)));
        self.begin(moved.into_iter().map(|(value, _)| (value, edit.source())), 2 * row + 1);
    }

    fn interfere(&mut self, value: Value, unless: Option<Value>) {
        let others = self.open.keys().map(|&(other, _)| other);
        let others = others.filter(|&other| {
            other != value && other.class() == value.class() && Some(other) != unless
        });
        self.study.interferences.extend(others.map(|other| (value.min(other), value.max(other))));
    }

    fn inst(&mut self, inst: Inst, now: usize) {
        let file = self.study.file.clone();
        let locations: Vec<_> = self.study.placement.locations(inst).collect();
        let with = |is_def: bool| {
            let operands = file
                .routine
                .operands(inst)
                .enumerate()
                .filter(move |(_, it)| it.role().is_def() == is_def);
            operands.filter_map(|(index, operand)| {
                Some((operand.value()?, locations.get(index).copied()))
            })
        };
        let source =
            with(false).next().map(|(value, _)| value).filter(|_| file.routine.is_copy(inst));
        let has_vanished = self.study.placement.vanished(inst);
        if !has_vanished {
            // Even a result that is never read takes its place for a moment.
            self.begin(with(true), now + 1);
        }
        if !has_vanished || !self.open.is_empty() {
            with(true).for_each(|(value, _)| self.interfere(value, source));
        }
        let defined = self.close(now, |(value, _)| with(true).any(|(def, _)| def == value));
        match source.filter(|_| has_vanished) {
            Some(source) => {
                self.begin(defined.into_iter().map(|(_, location)| (source, location)), now);
            }
            None => self.begin(with(false).filter(|_| !has_vanished), now),
        }
    }
}
