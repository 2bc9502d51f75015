//! Writing the allocation or its picture to a file.

use std::io::{self, Write};
use std::sync::Arc;

use regtint_draw::layout::Layout;
use regtint_draw::palette::Theme;
use regtint_draw::scene::diagram::Chart;
use regtint_draw::scene::listing::Listing;
use regtint_draw::scene::{Camera, Look, Subject, matrix};
use regtint_draw::{diagram, svg};
use regtint_driver::Format;
use regtint_formats::Instance;
use regtint_formats::allocation::Colored;

use super::{State, View};
use crate::platform;

/// What can be exported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    /// The allocation, as the command writes it.
    Allocation(Format),
    /// The sea of nodes of a function, for the Ideal Graph Visualizer.
    Igv,
    /// The whole picture as it now looks, as SVG.
    Svg,
    /// The same as PNG.
    Png,
}

/// Writes a file's contents, on any thread.
pub(super) type Writer = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + Send>;

impl Export {
    pub(super) fn extension(self) -> &'static str {
        match self {
            // Keeps the suggested name apart from that of the graph.
            Self::Allocation(Format::Csv) => "registers.csv",
            Self::Allocation(format) => format.name(),
            Self::Igv => "xml",
            Self::Svg => "svg",
            Self::Png => "png",
        }
    }

    /// Captures what `state` shows now, unless that is an allocation and there is none.
    pub(super) fn writer(self, state: &State) -> Option<Writer> {
        let instance = state.document.instance.clone();
        let is_chart =
            matches!(state.view, View::Sea | View::ControlFlow | View::Overview | View::Listing);
        if self == Self::Igv {
            let sea = state.function.as_ref()?.sea.diagram.clone();
            return Some(Box::new(move |out| diagram::igv::write(out, &[sea])));
        } else if self == Self::Allocation(Format::Dot) && is_chart {
            let shown = state.function.as_ref()?.chart(state.view).diagram.clone();
            return Some(Box::new(move |out| diagram::dot::write(out, &[shown])));
        }
        if let Self::Allocation(format) = self {
            let coloring = state.coloring()?.clone();
            return Some(Box::new(move |out| {
                regtint_driver::export(
                    out,
                    format,
                    &[Colored { instance: &instance, coloring: &coloring, number: None }],
                )
            }));
        }
        let (looks, layout) = (state.looks(), state.document.layout.clone());
        let picture = Picture {
            instance,
            looks,
            layout,
            theme: state.theme,
            view: state.view,
            function: state
                .function
                .as_ref()
                .map(|it| (it.listing.clone(), it.chart(state.view).clone()))
                .unwrap_or_default(),
            registers: state.settings.registers,
        };
        Some(Box::new(move |out| {
            let mut svg = Vec::new();
            picture.write_svg(&mut svg, self == Self::Png)?;
            out.write_all(&if self == Self::Png { platform::png(&svg)? } else { svg })
        }))
    }
}

struct Picture {
    instance: Arc<Instance>,
    looks: Vec<Look>,
    layout: Layout,
    theme: Theme,
    view: View,
    function: (Listing, Chart),
    registers: Option<u16>,
}

impl Picture {
    /// A function keeps its full size, and so its text, unless it is `for_pixels`.
    fn write_svg(&self, out: &mut dyn Write, for_pixels: bool) -> io::Result<()> {
        let page =
            |extent| if for_pixels { Camera::page(extent, 1.0) } else { Camera::full_size(extent) };
        let subject = Subject { instance: &self.instance, looks: &self.looks, theme: &self.theme };
        let ((listing, chart), background) = (&self.function, self.theme.background);
        let grouped = match self.view {
            View::Network => return svg::write_network(out, &subject, &self.layout),
            View::Timeline => return svg::write_timeline(out, &subject, self.registers),
            View::Matrix { grouped } => grouped,
            View::Listing => {
                let camera = page(listing.extent());
                return svg::write(out, &listing.draw(&subject, &camera), &camera, background);
            }
            View::Sea | View::ControlFlow | View::Overview => {
                let camera = page(chart.extent(&self.looks));
                return svg::write(
                    out,
                    &chart.draw(&self.looks, &self.theme, &camera),
                    &camera,
                    background,
                );
            }
        };
        let rows = matrix::rows(&self.looks, grouped);
        let camera = Camera::page(matrix::extent(&subject, &rows), 1.0);
        svg::write(out, &matrix::draw(&subject, &rows, &camera), &camera, background)
    }
}
