//! An open function. The document is then its interference graph, so that selecting, searching and
//! the views of graphs work on its values.

use std::sync::Arc;

use regtint::function::{Class, Strategy};
use regtint_draw::function::Study;
use regtint_draw::scene::diagram::Chart;
use regtint_draw::scene::listing::Listing;
use regtint_formats::function::FunctionFile;
use regtint_formats::{Coloring, Diagnostic};

use super::{Notice, State, View};
use crate::platform::Task;

/// How to allocate a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offer {
    /// The strategy.
    pub strategy: Strategy,
    /// How many registers of each class to offer, if not all.
    pub registers: Option<u8>,
}

/// An allocated function with its pictures.
pub struct OpenFunction {
    /// The names of all functions in its file.
    pub names: Arc<[String]>,
    /// The function and its allocation.
    pub study: Study,
    /// Where each value mostly is.
    pub coloring: Coloring,
    /// Its listing with the live ranges.
    pub listing: Listing,
    /// Its sea of nodes.
    pub sea: Chart,
    /// Its control-flow graph.
    pub flow: Chart,
}

impl OpenFunction {
    pub(super) fn new(
        names: Arc<[String]>,
        file: Arc<FunctionFile>,
        offer: Offer,
    ) -> Result<Self, Diagnostic> {
        let target = file.with_registers(offer.registers.unwrap_or(u8::MAX));
        let study = Study::new(file, &target, offer.strategy)?;
        let (sea, flow) = (study.sea_of_nodes().into(), study.control_flow().into());
        let coloring = Coloring { locations: study.locations(), ..Coloring::default() };
        Ok(Self { names, coloring, listing: Listing::new(&study), sea, flow, study })
    }

    /// The chart that `view` shows, which is the sea of nodes unless it is the other.
    pub fn chart(&self, view: View) -> &Chart {
        if view == View::ControlFlow { &self.flow } else { &self.sea }
    }

    pub(super) fn chart_mut(&mut self, view: View) -> &mut Chart {
        if view == View::ControlFlow { &mut self.flow } else { &mut self.sea }
    }

    /// The fewest and the most registers that its largest class can be offered.
    pub(crate) fn register_range(&self) -> std::ops::RangeInclusive<u8> {
        let offered = |count| {
            let allocatable = self.study.file.with_registers(count).machine().allocatable();
            Class::ALL
                .map(|class| allocatable.mask(class).count_ones() as u8)
                .into_iter()
                .fold(1, u8::max)
        };
        offered(0)..=offered(u8::MAX)
    }
}

impl State {
    pub(super) fn reallocate(&mut self, offer: Offer) {
        let Some(function) = &self.function else { return };
        let (names, file) = (function.names.clone(), function.study.file.clone());
        self.offer = offer;
        self.reallocating =
            Some(Task::spawn(&self.waker, move |_| Some(OpenFunction::new(names, file, offer))));
    }

    pub(super) fn poll_function(&mut self) {
        match (Task::collect(&mut self.reallocating), &mut self.function) {
            (Some(Ok(mut new)), Some(old)) => {
                // No allocation changes the shape of the sea, so its nodes stay where they were dragged.
                new.sea.layout = std::mem::take(&mut old.sea.layout);
                *old = new;
                self.notices.clear();
            }
            (Some(Err(error)), _) => {
                self.notices =
                    vec![Notice::from(&error.hint("the allocation before is still shown"))];
            }
            _ => {}
        }
    }
}
