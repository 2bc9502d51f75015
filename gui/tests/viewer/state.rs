//! The state, without a window. Above all: edits are never lost.

use std::sync::Arc;

use regtint_draw::scene::Emphasis;
use regtint_driver::{Format, Settings};
use regtint_gui::state::{
    Command, Edit, Exploration, Export, Origin, Question, Reply, Selection, State,
};

use crate::desk::{Desk, GRAPH, until};

fn open(desk: &Desk, name: &str) -> State {
    let mut state = State::new(Some(desk.path(name)), desk.dialogs(), Arc::new(|| ()));
    wait(&mut state, |_| true);
    state
}

#[track_caller]
fn wait(state: &mut State, condition: impl Fn(&State) -> bool) {
    until(|| {
        state.poll();
        state.is_idle() && condition(state)
    });
}

fn run(state: &mut State, command: Command) {
    state.apply(command);
    wait(state, |_| true);
}

fn edited(desk: &Desk) -> State {
    let mut state = open(desk, "g.csv");
    run(&mut state, Command::Edit(Edit::AddVariable("new".into())));
    state
}

fn names(state: &State) -> String {
    state.document.instance.names.iter().map(|(_, name)| name).collect::<Vec<_>>().join(" ")
}

fn vertex(state: &State, name: &str) -> regtint::Vertex {
    state.document.instance.names.vertex(name).unwrap()
}

fn emphases(state: &State) -> Vec<Emphasis> {
    state.looks().iter().map(|look| look.emphasis).collect()
}

#[test]
fn too_few_registers_light_the_clique_and_move_nothing() {
    let desk = Desk::new();
    let mut state = open(&desk, "g.csv");
    let layout = state.document.layout.clone();
    run(&mut state, Command::Configure(Settings { registers: Some(2), ..Settings::default() }));
    assert_eq!(emphases(&state), [Emphasis::Lit, Emphasis::Lit, Emphasis::Lit, Emphasis::Faded]);
    assert_eq!(state.document.layout, layout);
}

#[test]
fn a_neighbourhood_hides_the_rest() {
    let desk = Desk::new();
    let mut state = open(&desk, "g.csv");
    let selection = Some(Selection::Variable(vertex(&state, "tail")));
    run(
        &mut state,
        Command::Explore(Exploration { selection, neighborhood_only: true, ..Default::default() }),
    );
    assert_eq!(
        emphases(&state),
        [Emphasis::Hidden, Emphasis::Hidden, Emphasis::Plain, Emphasis::Focus]
    );
}

#[test]
fn stepping_follows_the_order_that_core_gives() {
    let desk = Desk::new();
    let mut state = open(&desk, "g.csv");
    let order = state.coloring().unwrap().order.clone();
    for step in 0..=order.len() {
        run(&mut state, Command::Explore(Exploration { step: Some(step), ..Default::default() }));
        let looks = state.looks();
        assert!(
            order
                .iter()
                .enumerate()
                .all(|(i, v)| looks[v.index()].location.is_some() == (i < step))
        );
    }
}

#[test]
fn undo_and_redo_keep_edges_places_and_the_selection() {
    let desk = Desk::new();
    let mut state = open(&desk, "g.csv");
    let (layout, x, z) = (state.document.layout.clone(), vertex(&state, "x"), vertex(&state, "z"));
    run(&mut state, Command::Reveal(z));
    run(&mut state, Command::Edit(Edit::RemoveVariable(x)));
    assert_eq!(
        (names(&state).as_str(), state.document.instance.graph.edge_count()),
        ("y z tail", 2)
    );
    assert_eq!(state.exploration.variable(), Some(vertex(&state, "z")));
    assert_eq!(state.document.layout.positions, layout.positions[1..]);

    run(&mut state, Command::Undo);
    assert_eq!((state.document.instance.graph.edge_count(), &state.document.layout), (4, &layout));
    assert!(!state.document.is_modified());
    run(&mut state, Command::Redo);
    assert_eq!(state.coloring().unwrap().registers_used, 2);
    assert!(state.document.is_modified());
}

#[test]
fn a_refused_edit_says_why_and_changes_nothing() {
    let desk = Desk::new();
    let mut state = open(&desk, "g.csv");
    run(&mut state, Command::Edit(Edit::AddVariable(" x ".into())));
    assert!(state.notices[0].text.contains("already") && !state.document.can_undo());
}

#[test]
fn a_bad_file_shows_its_line_and_keeps_what_was_open() {
    let desk = Desk::new();
    let mut state = edited(&desk);
    run(&mut state, Command::Open(Origin::File(desk.write("bad.csv", "a,b\na,b,c"))));
    assert!(state.notices[0].text.contains("bad.csv:2: unexpected third cell"));
    assert_eq!((names(&state).as_str(), state.question()), ("x y z tail new", None));
}

#[test]
fn a_changed_file_is_reloaded_in_place() {
    let desk = Desk::new();
    let mut state = open(&desk, "g.csv");
    let layout = state.document.layout.clone();
    std::fs::rename(desk.write("draft", &format!("{GRAPH}tail,w")), desk.path("g.csv")).unwrap();
    wait(&mut state, |state| names(state) == "x y z tail w");
    assert_eq!(state.document.layout.positions[..4], layout.positions);
    assert!(!state.document.is_modified());
}

#[test]
fn a_reload_asks_before_it_replaces_edits_and_can_be_undone() {
    let desk = Desk::new();
    let mut state = edited(&desk);
    desk.write("g.csv", "a,b");
    wait(&mut state, |state| state.question() == Some(Question::Reload));
    assert_eq!(names(&state), "x y z tail new");
    run(&mut state, Command::Reply(Reply::Discard));
    assert_eq!(names(&state), "a b");
    run(&mut state, Command::Undo);
    assert_eq!(names(&state), "x y z tail new");
}

#[test]
fn opening_asks_first_and_can_save() {
    let desk = Desk::new();
    let mut state = edited(&desk);
    let other = Command::Open(Origin::File(desk.write("other.csv", "a,b")));
    run(&mut state, other.clone());
    assert_eq!(state.question(), Some(Question::Open));
    run(&mut state, Command::Reply(Reply::Cancel));
    assert_eq!((names(&state).as_str(), state.question()), ("x y z tail new", None));

    run(&mut state, other);
    run(&mut state, Command::Reply(Reply::Save));
    assert_eq!(names(&state), "a b");
    assert_eq!(names(&open(&desk, "g.csv")), "x y z tail new");
}

#[test]
fn closing_waits_for_a_save_that_worked() {
    let desk = Desk::new();
    desk.write("g.col", "p edge 2 1\ne 1 2\n");
    let mut state = open(&desk, "g.col");
    run(&mut state, Command::Edit(Edit::AddVariable("new".into())));
    for (pick, closes) in
        [(None, false), (Some("no/such/folder.csv"), false), (Some("saved.csv"), true)]
    {
        run(&mut state, Command::Close);
        assert_eq!((state.question(), state.may_close), (Some(Question::Close), false));
        pick.into_iter().for_each(|name| desk.will_pick(name));
        run(&mut state, Command::Reply(Reply::Save));
        assert_eq!(state.may_close, closes);
    }
    assert_eq!(desk.read("saved.csv"), "source,target\n1\n1,2\nnew\n");
    assert_eq!(desk.read("g.col"), "p edge 2 1\ne 1 2\n");
}

#[test]
fn an_export_never_replaces_the_graph() {
    let desk = Desk::new();
    let mut state = open(&desk, "g.csv");
    desk.will_pick("g.csv");
    run(&mut state, Command::Export(Export::Allocation(Format::Csv)));
    assert!(state.notices[0].text.contains("would replace") && desk.read("g.csv") == GRAPH);
}

#[test]
fn the_exported_picture_is_the_commands() {
    let desk = Desk::new();
    let mut state = open(&desk, "g.csv");
    for (name, export) in
        [("viewer.svg", Export::Svg), ("command.svg", Export::Allocation(Format::Svg))]
    {
        desk.will_pick(name);
        run(&mut state, Command::Export(export));
    }
    assert_eq!(desk.read("viewer.svg"), desk.read("command.svg"));
}

#[test]
fn stopping_a_load_keeps_what_was_open() {
    let desk = Desk::new();
    let mut state = open(&desk, "g.csv");
    state.apply(Command::Open(Origin::File(desk.write("other.csv", "a,b"))));
    assert_eq!(state.activity().map(|activity| activity.name), Some("Opening"));
    run(&mut state, Command::Cancel);
    assert_eq!(names(&state), "x y z tail");
}
