//! Every strategy's answer for the open graph, kept up to date in the background.

use std::sync::Arc;
use std::time::Duration;

use regtint::color::Strategy;
use regtint_driver::{Failure, Settings};
use regtint_formats::{Coloring, Instance};

use crate::platform::{self, Task, Waker};

/// What one strategy made of the graph.
pub struct Outcome {
    /// The allocation, or why there is none.
    pub result: Result<Coloring, Failure>,
    /// How long it took, with the verifier.
    pub time: Duration,
}

struct Entry {
    strategy: Strategy,
    /// An outcome under earlier settings stays until the new one is in, so nothing flickers.
    outcome: Option<Outcome>,
    task: Option<Task<Outcome>>,
}

/// An outcome per strategy.
pub struct Allocations([Entry; Strategy::ALL.len()]);

impl Default for Allocations {
    fn default() -> Self {
        Self(Strategy::ALL.map(|strategy| Entry { strategy, outcome: None, task: None }))
    }
}

impl Allocations {
    /// The outcome of `strategy`, once there is one.
    pub fn of(&self, strategy: Strategy) -> Option<&Outcome> {
        self.0.iter().find(|entry| entry.strategy == strategy)?.outcome.as_ref()
    }

    pub(super) fn start(&mut self, instance: &Arc<Instance>, settings: Settings, waker: &Waker) {
        for entry in &mut self.0 {
            let (instance, settings) =
                (instance.clone(), Settings { strategy: entry.strategy, ..settings });
            entry.task = Some(Task::spawn(waker, move |monitor| {
                let allocate =
                    || regtint_driver::allocate(&instance, &settings, &|done| monitor.report(done));
                let (result, time) = platform::timed(allocate);
                Some(Outcome { result, time })
            }));
        }
    }

    pub(super) fn collect(&mut self) {
        for entry in &mut self.0 {
            if let Some(outcome) = Task::collect(&mut entry.task) {
                entry.outcome = Some(outcome);
            }
        }
    }

    /// Stops the work, and forgets the outcomes that it would have replaced.
    pub(super) fn cancel(&mut self) {
        for entry in self.0.iter_mut().filter(|entry| entry.task.is_some()) {
            (entry.task, entry.outcome) = (None, None);
        }
    }

    /// How far the slowest strategy has got, while any is at work.
    pub(super) fn fraction(&self) -> Option<f32> {
        self.0.iter().filter_map(|entry| entry.task.as_ref()).map(Task::fraction).reduce(f32::min)
    }
}
