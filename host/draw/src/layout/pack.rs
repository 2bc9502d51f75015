//! Packs the drawings of the components into one, in rows, so that none flies off.

use emath::{Pos2, Rect, Vec2};

use super::SPACING;

/// The shape of a window, width over height.
const ASPECT: f32 = 1.3;

/// Moves each drawing to a place of its own. The first is at the top left.
pub(super) fn side_by_side(drawings: &mut [Vec<Pos2>]) {
    let frame = |points: &Vec<Pos2>| {
        let bounds = Rect::from_points(points);
        bounds.expand(0.6 * SPACING + 0.03 * bounds.size().max_elem())
    };
    let frames: Vec<_> = drawings.iter().map(frame).collect();
    let area: f32 = frames.iter().map(Rect::area).sum();
    let width = frames.iter().map(Rect::width).fold((area * ASPECT).sqrt(), f32::max);

    // A row is filled with stacks, each of which takes small drawings until it is as high as the row.
    let (mut row, mut stack) = (Rect::ZERO, Rect::ZERO);
    for (points, frame) in drawings.iter_mut().zip(frames) {
        let at = |corner| Rect::from_min_size(corner, frame.size());
        let (below, beside) = (at(stack.left_bottom()), at(row.right_top()));
        let place = if below.bottom() <= row.bottom() && below.right() <= width {
            below
        } else if beside.right() <= width + 1.0 {
            beside
        } else {
            row = at(Pos2::new(0.0, row.bottom()));
            row
        };
        (row, stack) = (row.union(place), place);
        let shift: Vec2 = place.min - frame.min;
        points.iter_mut().for_each(|point| *point += shift);
    }
}
