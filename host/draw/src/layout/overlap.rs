//! Moves vertices apart until none overlap, keeping the drawing's shape.
//!
//! **Method.** Each round pushes apart every two vertices that are too close, and enlarges the
//! whole drawing by an amount that grows with the share of them. So a crowd spreads at once, a few
//! collisions settle locally, and the end is certain.
//!
//! **Cost.** A round sorts the vertices into rows and sweeps them: O(V log V), with each vertex's
//! work capped.

use std::ops::ControlFlow;

use emath::{Pos2, Vec2};

use super::{Progress, SPACING, sunflower};

/// Pushing a little farther than needed ends sooner, and leaves room for labels.
const TARGET: f32 = 1.3 * SPACING;

/// In a crowd, a vertex looks at only so many others per row. It gets to the rest in later rounds.
const MOST_LOOKS: usize = 16;

pub(super) fn remove(points: &mut [Pos2], progress: &mut Progress<'_>) -> ControlFlow<()> {
    for round in 0.. {
        let pairs = close_pairs(points);
        let overlaps =
            pairs.iter().filter(|&&(a, b)| points[a].distance(points[b]) < SPACING).count();
        if overlaps == 0 {
            break;
        }
        progress(1.0 - 0.97_f32.powi(round))?;
        for (a, b) in pairs {
            // Vertices with the same neighbours can lie on the very same spot.
            let apart = points[b] - points[a] + 0.01 * sunflower(a + b).normalized();
            let push: Vec2 = apart.normalized() * (0.5 * (TARGET - apart.length()).max(0.0));
            points[a] -= push;
            points[b] += push;
        }
        let growth = 1.002 + 0.04 * (overlaps as f32 / points.len() as f32).min(3.0);
        points.iter_mut().for_each(|point| *point *= growth);
    }
    ControlFlow::Continue(())
}

/// The pairs that are nearer than [`TARGET`].
fn close_pairs(points: &[Pos2]) -> Vec<(usize, usize)> {
    let cell = |point: Pos2| ((point.y / TARGET).floor() as i32, (point.x / TARGET).floor() as i32);
    let mut cells: Vec<_> = points.iter().enumerate().map(|(index, &p)| (cell(p), index)).collect();
    cells.sort_unstable();

    let (mut pairs, mut below) = (Vec::new(), 0);
    for (place, &((row, column), a)) in cells.iter().enumerate() {
        below +=
            cells[below..].iter().take_while(|(cell, _)| *cell < (row + 1, column - 1)).count();
        for (start, last) in [(place + 1, (row, column + 1)), (below, (row + 1, column + 1))] {
            let near = cells[start..].iter().take_while(|(cell, _)| *cell <= last).take(MOST_LOOKS);
            let close = near.filter(|&&(_, b)| points[a].distance_sq(points[b]) < TARGET * TARGET);
            pairs.extend(close.map(|&(_, b)| (a, b)));
        }
    }
    pairs
}
