//! Splitting the webs of a ranges file to fit the registers.

use std::sync::Arc;

use regtint::ranges::Algorithm;
use regtint_draw::layout::Layout;
use regtint_driver::ranges;
use regtint_formats::ranges::Config;
use regtint_formats::text::count;
use regtint_formats::{Instance, Severity};

use super::{Notice, State};
use crate::platform::Task;

/// The graph of the parts with its layout and the number of cuts, or why there is none.
pub(super) type Split = Result<(Instance, Layout, usize), String>;

impl State {
    /// Whether the graph is that of a ranges file, and has a limit to be split for.
    pub(crate) fn can_split(&self) -> bool {
        self.ranges.is_some()
            && self.settings.registers.is_some()
            && self.document.instance.annotations.lifetimes.is_some()
    }

    pub(super) fn split(&mut self) {
        let Some((file, registers)) = self.ranges.clone().zip(self.settings.registers) else {
            return;
        };
        let (config, arrangement) = (
            Config { registers, algorithm: Algorithm::Splitting { limit: None } },
            self.arrangement,
        );
        self.splitting = Some(Task::spawn(&self.waker, move |monitor| {
            let split = || {
                let plan = ranges::allocate(&file, config).map_err(|error| error.to_string())?;
                let instance = plan.refusal.clone().map_or_else(|| ranges::instance(&plan), Err)?;
                Ok(arrangement
                    .lay_out(&instance.graph, monitor)
                    .map(|layout| (instance, layout, plan.cuts().count())))
            };
            split().transpose()
        }));
    }

    pub(super) fn poll_split(&mut self) {
        match Task::collect(&mut self.splitting) {
            Some(Ok((instance, layout, cuts))) => {
                self.change_graph(|document| document.derive(Arc::new(instance), layout));
                self.notices = vec![Notice::note(format!(
                    "Made {}. Undo joins the webs again.",
                    count(cuts, "split")
                ))];
                self.wants_fit = true;
            }
            Some(Err(text)) => self.notices = vec![Notice { severity: Severity::Warning, text }],
            None => {}
        }
    }
}
