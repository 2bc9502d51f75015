//! The viewer: layout beside Graphviz's sfdp, and the processor's share of a frame.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use eframe::egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};
use regtint::Graph;
use regtint_draw::layout::Layout;
use regtint_gui::Viewer;
use regtint_gui::platform::SystemDialogs;

use crate::timing::{local, race};
use crate::{graphviz, inputs};

pub(crate) fn run(paths: &[PathBuf]) -> Result<()> {
    println!("| graph | layout, ms | sfdp, ms | ratio | median frame, ms | slowest frame, ms |");
    println!("|---|--:|--:|--:|--:|--:|");
    for path in paths {
        let graph = inputs::open(path)?.graph;
        let ours = race(&mut [local(|| {
            Layout::force_directed(&graph, &mut |_| ControlFlow::Continue(()))
        })])[0];
        let theirs = sfdp(&graph)?;
        let frames = frames_while_panning(path);
        let [ours, theirs, median, slowest] =
            [ours, theirs, frames[frames.len() / 2], frames[frames.len() - 1]]
                .map(|seconds| seconds * 1e3);
        let name = path.file_stem().unwrap_or_default().display();
        println!(
            "| {name} | {ours:.0} | {theirs:.0} | {:.1} | {median:.1} | {slowest:.1} |",
            theirs / ours
        );
    }
    Ok(())
}

fn sfdp(graph: &Graph) -> Result<f64> {
    let mut dot = String::from("graph { node [shape=point]; splines=none;\n");
    graph.vertices().try_for_each(|vertex| writeln!(dot, "{vertex};"))?;
    graph.edges().try_for_each(|(a, b)| writeln!(dot, "{a} -- {b};"))?;
    graphviz::seconds("sfdp", (dot + "}").as_bytes())
}

/// The seconds, ascending, that it takes to build and tessellate each frame of a drag.
fn frames_while_panning(path: &Path) -> Vec<f64> {
    let context = Context::default();
    let mut viewer = Viewer::new(&context, Some(path.to_owned()), Box::new(SystemDialogs));
    let frame = |viewer: &mut Viewer, events| {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0)));
        let start = Instant::now();
        let mut output = context
            .run_ui(RawInput { screen_rect, events, ..Default::default() }, |ui| viewer.show(ui));
        std::hint::black_box(context.tessellate(output.shapes, output.pixels_per_point));
        output.textures_delta.clear();
        start.elapsed().as_secs_f64()
    };
    while !viewer.state().is_idle() {
        frame(&mut viewer, vec![]);
    }
    let (pos, modifiers) = (Pos2::new(300.0, 80.0), Modifiers::NONE);
    frame(&mut viewer, vec![Event::PointerMoved(pos)]);
    frame(
        &mut viewer,
        vec![Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed: true,
            modifiers,
        }],
    );
    let before = viewer.position_of(regtint::Vertex::new(0));
    let drag = |step: u8| {
        frame(&mut viewer, vec![Event::PointerMoved(pos + vec2(1.0, 0.5) * f32::from(step))])
    };
    let mut frames: Vec<_> = (10..110).map(drag).collect();
    assert_ne!(viewer.position_of(regtint::Vertex::new(0)), before, "the drag did not pan");
    frames.sort_by(f64::total_cmp);
    frames
}
