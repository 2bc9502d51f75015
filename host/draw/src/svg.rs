//! Shapes as a Scalable Vector Graphics file.

use std::io::{self, Write};
use std::ops::ControlFlow;

use emath::{Align2, Pos2, Rect, Vec2};
use regtint::Location;
use regtint_formats::Instance;
use regtint_formats::text::printable;

use crate::diagram::Diagram;
use crate::layout::Layout;
use crate::palette::{Rgb, Theme};
use crate::scene::diagram::Chart;
use crate::scene::timeline::Timeline;
use crate::scene::{Camera, Look, Shape, Stroke, Subject, Text, network};

/// Lays out a coloured graph and writes the picture that the viewer would show of it.
pub fn write_graph(
    out: &mut dyn Write,
    instance: &Instance,
    locations: &[Location],
) -> io::Result<()> {
    let layout = Layout::force_directed(&instance.graph, &mut |_| ControlFlow::Continue(()));
    let layout = layout.continue_value().unwrap_or_default();
    let subject = Subject { instance, looks: &Look::of(locations), theme: &Theme::LIGHT };
    write_network(out, &subject, &layout)
}

/// Writes a whole graph as discs and lines.
pub fn write_network(
    out: &mut dyn Write,
    subject: &Subject<'_>,
    layout: &Layout,
) -> io::Result<()> {
    let camera = Camera::page(network::extent(subject, layout), 1.25);
    write(
        out,
        &network::draw(subject, layout, &camera, usize::MAX).shapes,
        &camera,
        subject.theme.background,
    )
}

/// Writes the timeline of a graph of webs, with its pressure set against so many `registers`.
pub fn write_timeline(
    out: &mut dyn Write,
    subject: &Subject<'_>,
    registers: Option<u16>,
) -> io::Result<()> {
    let timeline =
        Timeline::new(&subject.instance.annotations.lifetimes.clone().unwrap_or_default());
    let camera = timeline.page();
    write(out, &timeline.draw(subject, registers, &camera), &camera, subject.theme.background)
}

/// Lays out `diagrams`, and writes them side by side under their names.
pub fn write_diagrams(out: &mut dyn Write, diagrams: Vec<Diagram>) -> io::Result<()> {
    const TITLE: f32 = 30.0;
    let (theme, mut shapes, mut page) = (&Theme::LIGHT, Vec::new(), Rect::ZERO);
    for chart in diagrams.into_iter().map(Chart::from) {
        let (extent, name) = (chart.extent(&[]), printable(&chart.diagram.name).into_owned());
        let mut title = Text::at(
            Pos2::new(page.right() + 16.0, TITLE),
            Align2::LEFT_BOTTOM,
            name,
            16.0,
            theme.text,
        );
        let size = extent.size().max(title.bounds().size() + Vec2::splat(32.0));
        let viewport = Rect::from_min_size(Pos2::new(page.right(), TITLE), size);
        title.centre.x = viewport.center().x;
        shapes.extend(chart.draw(&[], theme, &Camera::fitting(extent, viewport, 1.0)));
        shapes.push(Shape::Text(title));
        page = page.union(viewport);
    }
    write(out, &shapes, &Camera::full_size(page), theme.background)
}

/// Writes `shapes` on a page that is the viewport of `camera`.
pub fn write(
    out: &mut dyn Write,
    shapes: &[Shape],
    camera: &Camera,
    background: Rgb,
) -> io::Result<()> {
    let (width, height) = (camera.viewport.width(), camera.viewport.height());
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" {FONT}>"#
    )?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="{background}"/>"#)?;
    shapes.iter().try_for_each(|shape| write_shape(out, shape))?;
    writeln!(out, "</svg>")
}

const FONT: &str = r#"font-family="Hack, DejaVu Sans Mono, Menlo, Consolas, monospace" text-anchor="middle" xml:space="preserve""#;

fn write_shape(out: &mut dyn Write, shape: &Shape) -> io::Result<()> {
    match shape {
        Shape::Lines(lines, stroke) => {
            // Only separate elements add up to a darker shade where they cross.
            writeln!(out, "<g {}>", attributes(stroke))?;
            for [a, b] in lines {
                writeln!(out, r#"<path d="M{:.1} {:.1}L{:.1} {:.1}"/>"#, a.x, a.y, b.x, b.y)?;
            }
            writeln!(out, "</g>")
        }
        Shape::Path(points, stroke) => writeln!(
            out,
            r#"<polyline points="{}" fill="none" {}/>"#,
            list(points),
            attributes(stroke)
        ),
        Shape::Polygon(points, fill, stroke) => writeln!(
            out,
            r#"<polygon points="{}" fill="{fill}" {}/>"#,
            list(points),
            attributes(stroke)
        ),
        Shape::Disc(at, radius, fill) => {
            writeln!(
                out,
                r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" fill="{fill}"/>"#,
                at.x, at.y
            )
        }
        Shape::Ring(at, radius, stroke) => {
            let (x, y, stroke) = (at.x, at.y, attributes(stroke));
            writeln!(
                out,
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="none" {stroke}/>"#
            )
        }
        Shape::Cells(cells, fill) => {
            write!(out, r#"<path fill="{fill}" d=""#)?;
            for cell in cells {
                let (left, right) = (cell.left(), cell.right());
                writeln!(
                    out,
                    "M{left:.1} {:.1}H{right:.1}V{:.1}H{left:.1}z",
                    cell.top(),
                    cell.bottom()
                )?;
            }
            writeln!(out, r#""/>"#)
        }
        Shape::Plate(rect, fill) => {
            let (x, y, width, height) = (rect.left(), rect.top(), rect.width(), rect.height());
            writeln!(
                out,
                r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="3" fill="{fill}" fill-opacity="{}"/>"#,
                Shape::PLATE_OPACITY
            )
        }
        Shape::Text(text) => write_text(out, text),
    }
}

fn list(points: &[Pos2]) -> String {
    points.iter().map(|point| format!("{:.1},{:.1} ", point.x, point.y)).collect()
}

fn write_text(out: &mut dyn Write, text: &Text) -> io::Result<()> {
    let Text { centre, size, color, .. } = text;
    let (x, y) = (centre.x, centre.y);
    // Few programs honour `dominant-baseline`, so the baseline is placed by hand.
    write!(
        out,
        r#"<text x="{x:.1}" y="{:.1}" font-size="{size}" fill="{color}""#,
        y + 0.35 * size
    )?;
    if text.upright {
        write!(out, r#" transform="rotate(-90 {x:.1} {y:.1})""#)?;
    }
    writeln!(out, ">{}</text>", html_escape::encode_text(&text.text))
}

fn attributes(stroke: &Stroke) -> String {
    let Stroke { width, color, opacity, dashed } = stroke;
    let dashes =
        if *dashed { format!(r#" stroke-dasharray="{}""#, Stroke::DASH) } else { String::new() };
    format!(r#"stroke="{color}" stroke-width="{width:.2}" stroke-opacity="{opacity:.3}"{dashes}"#)
}
