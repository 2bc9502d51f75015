//! Layouts and scenes, without a window.

use std::ops::ControlFlow;

use emath::{Pos2, Rect, vec2};
use regtint::Vertex;
use regtint_draw::layout::{Layout, SPACING};
use regtint_draw::palette::Theme;
use regtint_draw::scene::{Camera, Emphasis, Look, Shape, Subject, Text, matrix, network};
use regtint_draw::svg;
use regtint_formats::graph::{self, Header};
use regtint_formats::{Instance, Source};

fn read(text: &str) -> Instance {
    graph::read(&Source::new("g.csv", text), Header::Absent).unwrap().instances.remove(0)
}

fn instance(size: usize, joined: impl Fn(usize, usize) -> bool) -> Instance {
    let lone = (0..size).map(|a| format!("v{a}\n"));
    let pairs = (0..size).flat_map(|b| (0..b).map(move |a| (a, b)));
    read(
        &lone
            .chain(pairs.filter(|&(a, b)| joined(a, b)).map(|(a, b)| format!("v{a},v{b}\n")))
            .collect::<String>(),
    )
}

fn layout(instance: &Instance) -> Layout {
    Layout::force_directed(&instance.graph, &mut |_| ControlFlow::Continue(()))
        .continue_value()
        .unwrap()
}

fn least_distance(layout: &Layout) -> f32 {
    let points = &layout.positions;
    let pairs =
        points.iter().enumerate().flat_map(|(i, a)| points[..i].iter().map(|b| a.distance(*b)));
    pairs.fold(f32::INFINITY, f32::min)
}

fn texts(shapes: &[Shape]) -> Vec<&Text> {
    shapes
        .iter()
        .filter_map(|shape| if let Shape::Text(text) = shape { Some(text) } else { None })
        .collect()
}

#[test]
fn layouts_repeat_and_nothing_overlaps_or_flies_off() {
    let graphs = [
        instance(1, |_, _| false),
        instance(2, |_, _| true),
        instance(150, |_, _| true),
        instance(400, |a, _| a < 2),
        instance(300, |a, b| b - a == 1),
        instance(300, |_, _| false),
        instance(200, |a, b| a / 7 == b / 7),
    ];
    for instance in &graphs {
        let (first, size) = (layout(instance), instance.names.len());
        assert_eq!(first, layout(instance));
        assert!(first.positions.iter().all(|point| point.is_finite()));
        assert!(least_distance(&first) >= SPACING - 0.01, "{size} vertices");
        assert!(least_distance(&Layout::circular(size)) >= SPACING);
        let bounds = Rect::from_points(&first.positions);
        assert!(
            bounds.area() <= 40.0 * SPACING * SPACING * size as f32
                || instance.graph.max_degree() == 2
        );
    }
}

#[test]
fn groups_that_share_only_a_hub_are_drawn_apart() {
    let instance = instance(241, |a, b| {
        a == 0 || (a % 2 == b % 2 && (a * a * 31 + a * b + b * 17) % 101 < 20)
    });
    let points = layout(&instance).positions;
    let side = |parity: usize| {
        points.iter().skip(1 + parity).step_by(2).filter(|p| p.x < points[0].x).count()
    };
    assert_eq!([side(0).min(side(1)), side(0).max(side(1))], [0, 120]);
}

#[test]
fn a_layout_can_be_called_off() {
    let instance = instance(50, |a, b| b - a < 3);
    let mut stop_halfway =
        |done| if done > 0.1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert!(Layout::force_directed(&instance.graph, &mut stop_halfway).is_break());
}

#[test]
fn labels_stay_legible_and_thin_out() {
    let instance = instance(60, |a, b| b - a < 4);
    let (layout, looks) = (layout(&instance), vec![Look::default(); 60]);
    let subject = Subject { instance: &instance, looks: &looks, theme: &Theme::DARK };
    let labels = [1.5, 0.6, 0.1].map(|zoom| {
        let camera = Camera::page(network::extent(&subject, &layout), zoom);
        let shapes = network::draw(&subject, &layout, &camera, usize::MAX).shapes;
        let labels = texts(&shapes);
        for (index, label) in labels.iter().enumerate() {
            assert!(label.size >= 11.0);
            assert!(
                labels[..index]
                    .iter()
                    .all(|other| !other.bounds().shrink(2.0).intersects(label.bounds()))
            );
        }
        labels.len()
    });
    assert!(labels[0] == 60 && labels[1] > 0 && labels[2] == 0, "{labels:?}");
}

#[test]
fn thinning_spares_the_edges_in_focus() {
    let instance = instance(100, |_, _| true);
    let mut looks = vec![Look::default(); 100];
    looks[7].emphasis = Emphasis::Focus;
    let (subject, layout) = (
        Subject { instance: &instance, looks: &looks, theme: &Theme::DARK },
        Layout::circular(100),
    );
    let drawing = network::draw(
        &subject,
        &layout,
        &Camera::page(network::extent(&subject, &layout), 1.0),
        1000,
    );
    let lines = drawing
        .shapes
        .iter()
        .filter_map(|s| if let Shape::Lines(l, _) = s { Some(l.len()) } else { None });
    let [_, plain, strong, _moves] = lines.collect::<Vec<_>>()[..] else { panic!() };
    assert!(
        drawing.thinning == 8 && (500..=1000).contains(&plain) && strong == 99,
        "{plain} {strong}"
    );
}

#[test]
fn the_matrix_marks_exactly_the_edges() {
    let instance = instance(9, |a, b| (a + b) % 3 == 0);
    let looks = vec![Look::default(); 9];
    let subject = Subject { instance: &instance, looks: &looks, theme: &Theme::LIGHT };
    let rows: Vec<_> = (0..9).rev().map(Vertex::new).collect();
    let camera = Camera::fitting(
        matrix::extent(&subject, &rows),
        Rect::from_min_size(Pos2::ZERO, vec2(500.0, 400.0)),
        3.0,
    );
    let marks = matrix::draw(&subject, &rows, &camera).into_iter().flat_map(|shape| match shape {
        Shape::Cells(cells, color) if color == Theme::LIGHT.line => cells,
        _ => Vec::new(),
    });
    let cells: Vec<_> = marks
        .map(|m| matrix::cell_at(&rows, camera.transform.inverse() * m.center()).unwrap())
        .collect();
    assert_eq!(cells.len(), 2 * instance.graph.edge_count());
    assert!(cells.iter().all(|&(a, b)| instance.graph.interferes(a, b)));
}

#[test]
fn names_stay_text_in_svg() {
    let instance = read("</text><b>,&amp;\n&amp;,\u{1b}]]>");
    let subject =
        Subject { instance: &instance, looks: &[Look::default(); 3], theme: &Theme::LIGHT };
    let mut file = Vec::new();
    svg::write_network(&mut file, &subject, &layout(&instance)).unwrap();
    let file = String::from_utf8(file).unwrap();
    let document = roxmltree::Document::parse(&file).unwrap();
    let mut names: Vec<_> = document
        .descendants()
        .filter(|n| n.has_tag_name("text"))
        .filter_map(|n| n.text())
        .collect();
    names.sort_unstable();
    assert_eq!(names, ["&amp;", "</text><b>", "\\u{1b}]]>"]);
}
