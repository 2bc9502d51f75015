//! Puts a scene's shapes on the screen.

use std::f32::consts::{FRAC_PI_2, TAU};

use eframe::egui::epaint::TextShape;
use eframe::egui::{self, FontId, Mesh, Painter, Rect, Vec2};
use regtint_draw::scene::{Shape, Stroke, Text};

use super::style::color;

pub(super) fn paint(painter: &Painter, shapes: Vec<Shape>) {
    let mut out = Vec::new();
    for shape in shapes {
        match shape {
            Shape::Lines(lines, stroke) if stroke.dashed => {
                let dashes = |ends: &[_; 2]| dashed(ends, stroke);
                // Zoomed far in, a line can be so long that its dashes would not fit in memory.
                let (short, long): (Vec<_>, _) =
                    lines.into_iter().partition(|[a, b]| a.distance(*b) < 4000.0);
                out.extend(short.iter().flat_map(dashes));
                out.extend(
                    long.into_iter().map(|ends| egui::Shape::line_segment(ends, pen(stroke))),
                );
            }
            Shape::Lines(lines, stroke) => {
                let pen = pen(stroke);
                out.extend(lines.into_iter().map(|ends| egui::Shape::line_segment(ends, pen)));
            }
            Shape::Path(points, stroke)
                if stroke.dashed && Rect::from_points(&points).size().max_elem() < 4000.0 =>
            {
                out.extend(dashed(&points, stroke));
            }
            Shape::Path(points, stroke) => out.push(egui::Shape::line(points, pen(stroke))),
            Shape::Polygon(points, fill, stroke) => {
                out.push(egui::Shape::convex_polygon(points, color(fill), pen(stroke)));
            }
            Shape::Disc(centre, radius, fill) => {
                out.push(egui::Shape::circle_filled(centre, radius, color(fill)));
            }
            Shape::Ring(centre, radius, stroke) if stroke.dashed => {
                let points: Vec<_> = (0..=32)
                    .map(|i| centre + radius * Vec2::angled(TAU * i as f32 / 32.0))
                    .collect();
                out.extend(dashed(&points, stroke));
            }
            Shape::Ring(centre, radius, stroke) => {
                // egui draws a circle's outline outside it, and SVG astride it.
                out.push(egui::Shape::circle_stroke(
                    centre,
                    radius - stroke.width / 2.0,
                    pen(stroke),
                ));
            }
            Shape::Cells(cells, fill) => {
                let mut mesh = Mesh::default();
                cells.into_iter().for_each(|cell| mesh.add_colored_rect(cell, color(fill)));
                out.push(mesh.into());
            }
            Shape::Plate(rect, fill) => {
                out.push(egui::Shape::rect_filled(
                    rect,
                    3,
                    color(fill).gamma_multiply(Shape::PLATE_OPACITY),
                ));
            }
            Shape::Text(text) => out.push(typeset(painter, text)),
        }
    }
    painter.extend(out);
}

fn pen(stroke: Stroke) -> egui::Stroke {
    egui::Stroke::new(stroke.width, color(stroke.color).gamma_multiply(stroke.opacity))
}

fn dashed(path: &[egui::Pos2], stroke: Stroke) -> Vec<egui::Shape> {
    egui::Shape::dashed_line(path, pen(stroke), Stroke::DASH, Stroke::DASH)
}

fn typeset(painter: &Painter, text: Text) -> egui::Shape {
    let galley = painter.layout_no_wrap(text.text, FontId::monospace(text.size), color(text.color));
    let half = galley.size() / 2.0;
    let (corner, angle) =
        if text.upright { (Vec2::new(-half.y, half.x), -FRAC_PI_2) } else { (-half, 0.0) };
    TextShape::new(text.centre + corner, galley, color(text.color)).with_angle(angle).into()
}
