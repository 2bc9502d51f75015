//! The real application, driven through its widgets.

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use regtint_gui::Viewer;

use crate::desk::{Desk, until};

/// It borrows its desk: a viewer whose file vanished would say so, at a moment left to chance.
struct App<'desk>(Harness<'desk, Viewer>);

impl<'desk> App<'desk> {
    fn start(desk: &'desk Desk, file: Option<&str>) -> Self {
        let (file, dialogs) = (file.map(|name| desk.path(name)), desk.dialogs());
        let builder =
            Harness::builder().with_size(vec2(1280.0, 800.0)).with_step_dt(0.05).with_max_steps(30);
        let mut app =
            Self(builder.build_eframe(|creation| Viewer::new(&creation.egui_ctx, file, dialogs)));
        app.settle();
        app
    }

    fn settle(&mut self) {
        until(|| {
            self.0.step();
            self.0.state().state().is_idle()
        });
        self.0.run_steps(3);
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    fn menu(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.0.get_by_label_contains(item).click();
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn enter(&mut self, field: &str, text: &str) {
        self.click(field);
        self.0.get_by_label(field).type_text(text);
        self.settle();
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn place(&self, name: &str) -> Pos2 {
        let viewer = self.0.state();
        viewer.position_of(viewer.state().document.instance.names.vertex(name).unwrap())
    }

    fn drag(&mut self, from: Pos2, to: Pos2, modifiers: Modifiers) {
        for (pos, pressed) in [(from, true), (to, false)] {
            self.0.hover_at(pos);
            let button =
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
            self.0.event_modifiers(button, modifiers);
        }
        self.settle();
    }

    #[track_caller]
    fn shows(&self, text: &str) {
        assert!(self.0.query_all_by_label_contains(text).next().is_some(), "nothing says {text:?}");
    }
}

#[test]
fn open_change_k_select_edit_undo_and_export() {
    let desk = Desk::new();
    let mut app = App::start(&desk, None);
    app.shows("ray-sphere.csv: 30 variables");
    desk.will_pick("g.csv");
    app.menu("File", "Open…");
    app.shows("3 registers");

    let place = app.place("x");
    app.click("−");
    app.shows("The 3 marked variables all interfere");
    assert_eq!(app.place("x"), place);

    app.drag(place, place, Modifiers::NONE);
    app.shows("degree 2");
    app.drag(app.place("y"), app.place("y"), Modifiers::SHIFT);
    app.shows("degree 1");
    app.shows("2 registers");
    app.press(Modifiers::COMMAND, Key::Z);
    app.shows("Impossible");

    app.click("+");
    for (format, name) in [("CSV", "a.csv"), ("JSON", "a.json"), ("DOT", "a.dot")] {
        desk.will_pick(name);
        app.menu("File", &format!("Export allocation as {format}"));
        assert!(desk.read(name).contains("tail"), "{name}");
    }
    desk.will_pick("a.png");
    app.menu("File", "as PNG");
    let picture = resvg::tiny_skia::Pixmap::load_png(desk.path("a.png")).unwrap();
    assert!(picture.pixels().iter().any(|p| [p.red(), p.green(), p.blue()] == [0x56, 0xb4, 0xe9]));
}

#[test]
fn variables_are_added_found_joined_and_removed_by_keyboard() {
    let desk = Desk::new();
    let mut app = App::start(&desk, Some("g.csv"));
    app.enter("New variable", "fresh");
    app.enter("Interferes with", "tail");
    app.shows("5 variables, 5 interferences");
    app.enter("Search", "AIL");
    app.shows("degree 2");
    app.press(Modifiers::NONE, Key::Delete);
    app.shows("4 variables, 3 interferences");

    app.press(Modifiers::COMMAND, Key::Q);
    app.shows("g.csv has unsaved edits");
    app.click("Cancel");
    app.press(Modifiers::COMMAND, Key::S);
    assert_eq!(desk.read("g.csv"), "source,target\nx\nx,y\nx,z\ny,z\nfresh\n");
}

#[test]
fn dragging_moves_a_vertex_or_pans() {
    let desk = Desk::new();
    let mut app = App::start(&desk, Some("g.csv"));
    let (x, y, shift) = (app.place("x"), app.place("y"), vec2(40.0, 30.0));
    app.drag(x, x + shift, Modifiers::NONE);
    assert!(app.place("x").distance(x + shift) < 0.1 && app.place("y") == y);
    let empty = Pos2::new(300.0, 100.0);
    app.drag(empty, empty + shift, Modifiers::NONE);
    assert!(app.place("y").distance(y + shift) < 0.1);
}

#[test]
fn a_notice_leaves_a_dragged_vertex_where_it_was_put() {
    let desk = Desk::new();
    let mut app = App::start(&desk, Some("g.csv"));
    let target = app.place("x") + vec2(40.0, 30.0);
    app.drag(app.place("x"), target, Modifiers::NONE);
    app.press(Modifiers::COMMAND, Key::S);
    app.shows("Wrote");
    assert!(app.place("x").distance(target) < 0.1);
}

#[test]
fn every_sample_shows_in_every_view_and_then_rests() {
    let desk = Desk::new();
    let mut app = App::start(&desk, None);
    for sample in ["Loop", "Call", "Triangle", "Crown", "Petersen", "Queens"] {
        app.menu("Samples", sample);
        for view in ["Circle", "Matrix", "Grouped matrix", "Force"] {
            app.click(view);
        }
        app.click("Next");
        app.shows("Step 1 of");
        // This fails if the window keeps asking for frames.
        app.0.run();
    }
}

#[test]
fn a_cost_and_a_pin_steer_the_spill_and_survive_saving() {
    let desk = Desk::new();
    let mut app = App::start(&desk, Some("g.csv"));
    app.click("−");
    app.click("Spill when they run out");
    for (name, field, text) in
        [("x", "Register", "2"), ("y", "Spill cost: 1", "never"), ("z", "Spill cost: 1", "7")]
    {
        app.drag(app.place(name), app.place(name), Modifiers::NONE);
        app.enter(field, text);
    }
    app.shows("1 spilled, at a cost of 7. Optimal.");
    app.press(Modifiers::COMMAND, Key::S);
    assert_eq!(desk.read("g.pins.csv"), "variable,register\nx,2\n");

    let annotations = |app: &App<'_>| app.0.state().state().document.instance.annotations.clone();
    assert_eq!(annotations(&App::start(&desk, Some("g.csv"))), annotations(&app));
}

#[test]
fn a_file_of_several_graphs_is_paged_through() {
    let desk = Desk::new();
    desk.write("two.txt", "Graph 1:\nK=2\n5 --> 0\nGraph 2:\nK=3\n5 --> 6 7\n6 --> 7\n5<->8\n");
    let mut app = App::start(&desk, Some("two.txt"));
    app.shows("2 registers");
    app.click("Next graph");
    app.shows("0 of 1 move left");
}

#[test]
fn ranges_open_as_a_timeline_that_splits_and_shares_its_selection() {
    let desk = Desk::new();
    desk.write("r.txt", "a: 1+,2,3,4,5,6,7,8-\nb: 2+,3,4,5-\nc: 4+,5,6,7-\n");
    let mut app = App::start(&desk, Some("r.txt"));
    app.click("−");
    app.shows("Impossible");
    app.click("Split webs to fit");
    app.shows("4 variables");
    app.shows("2 registers");

    let first_row = app.0.get_by_label("Drawing").rect().min + vec2(200.0, 135.0);
    app.drag(first_row, first_row, Modifiers::NONE);
    desk.will_pick("timeline.svg");
    app.menu("File", "picture as SVG");
    assert!(desk.read("timeline.svg").contains("K = 2"));
    app.click("Force");
    assert_eq!(app.0.state().state().exploration.variable(), Some(regtint::Vertex::new(0)));

    app.press(Modifiers::COMMAND, Key::Z);
    app.shows("3 variables");
    assert!(!app.0.state().state().document.is_modified());
}

#[test]
fn a_function_is_explored_in_all_its_views() {
    let desk = Desk::new();
    desk.write("p.java", include_str!("../../samples/Primes.java"));
    let mut app = App::start(&desk, Some("p.java"));
    app.click("Sieve.run");
    let state = app.0.state().state();
    let (limit, cost) = (
        state.document.instance.names.vertex("limit").unwrap(),
        state.function.as_ref().unwrap().study.cost,
    );

    app.click("IR graph");
    let node = app.0.state().node_of(limit).unwrap();
    app.drag(node, node, Modifiers::NONE);
    assert_eq!(app.0.state().state().exploration.variable(), Some(limit));
    let moved = node + vec2(60.0, 0.0);
    app.drag(node, moved, Modifiers::NONE);

    app.click("linear-scan");
    assert_ne!(app.0.state().state().function.as_ref().unwrap().study.cost, cost);
    assert!(app.0.state().node_of(limit).unwrap().distance(moved) < 1.0, "the layout stays put");
    app.press(Modifiers::NONE, Key::Delete);
    app.shows("edit its file");

    for (view, item, content) in [
        ("IR graph", "for IGV", "After allocation"),
        ("Control flow", "as DOT", "# live: limit"),
        ("Listing", "as SVG", "limit@$a1"),
        ("All", "as SVG", "merge"),
    ] {
        desk.will_pick("out");
        app.click(view);
        app.menu("File", item);
        assert!(desk.read("out").contains(content), "{view}");
    }
    desk.will_pick("g.csv");
    app.menu("File", "Open");
    app.shows("3 registers");
}
