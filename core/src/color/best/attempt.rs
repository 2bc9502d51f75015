//! One attempt at the whole graph with a given palette: peel, split, solve each piece, join.
//!
//! **Invariant.** A piece starts from the incumbent's colours, so what it leaves is no worse.

use super::blocks::{Cut, Pieces};
use super::board::Board;
use super::budget::{Budget, Deadline};
use super::piece::{self, Outcome};
use crate::color::Problem;
use crate::color::palette::Palette;
use crate::color::peel::Peeler;
use crate::graph::Matrix;
use crate::index::{Color, Maybe, Vertex};
use crate::scratch::{self, Arena, larger, set_room};
use crate::table::Table;

pub(super) type Colors<'a> = Table<'a, Vertex, Maybe<Color>>;

/// What an attempt is after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// A colour for every vertex.
    NoSpills,
    /// The cheapest spills.
    CheapSpills,
}

pub(super) const fn room(vertices: usize, colors: usize) -> usize {
    let solving = Board::room(vertices, colors) + piece::room(vertices, colors);
    let rest = larger(larger(solving, Pieces::work(vertices)), set_room(colors));
    scratch::room::<Vertex>(vertices) + Peeler::room(vertices) + Pieces::room(vertices) + rest
}

/// Improves `colors`. They are whole and free of conflicts if the aim is cheap spills, and
/// otherwise only if the outcome is solved.
pub(super) fn attempt(
    problem: &Problem<'_>,
    palette: Palette<'_>,
    aim: Aim,
    colors: &mut Colors<'_>,
    (budget, deadline): (&mut Budget<'_>, Deadline),
    arena: &mut Arena<'_>,
) -> Outcome {
    let (matrix, arena) = (problem.graph.matrix(), &mut arena.nested());
    budget.spend(
        matrix.bound() * (20 + 3 * set_room(matrix.bound())) + 10 * problem.graph.edge_count(),
    );
    let mut peeler =
        Peeler::new(matrix, |vertex| palette.denied(vertex), arena.dirty(matrix.bound()), arena);
    matrix
        .vertices()
        .filter(|&vertex| problem.is_reserved(vertex))
        .for_each(|vertex| peeler.force(vertex, 0));
    peeler.peel_below(palette.len() as u32);

    let cut = if aim == Aim::NoSpills { Cut::AtJoints } else { Cut::Nowhere };
    let pieces = Pieces::of(matrix, peeler.remaining, palette.constraints, cut, arena);
    let outcome = {
        let arena = &mut arena.nested();
        let mut board = Board::new(matrix, palette, budget, arena);
        match aim {
            Aim::NoSpills => color_pieces(&mut board, &pieces, colors, deadline, arena),
            Aim::CheapSpills => spill_pieces(&mut board, &pieces, colors, deadline, arena),
        }
    };
    unpeel(matrix, palette, peeler.peeled.as_slice(), colors, arena);
    outcome
}

fn color_pieces<'a>(
    board: &mut Board<'a, '_>,
    pieces: &'a Pieces<'_>,
    colors: &mut Colors<'_>,
    deadline: Deadline,
    arena: &mut Arena<'_>,
) -> Outcome {
    let mut outcome = Outcome::Solved;
    for (members, joint) in pieces.top_down() {
        let fixed = joint.map(|joint| (joint, colors[joint]));
        board.seat(members, joint);
        // After an open piece the rest get no time, but a small one may still prove impossible.
        outcome = outcome.max(piece::color(board, colors, deadline, arena));
        if outcome == Outcome::Impossible {
            break;
        }
        if let Some((joint, wanted)) = fixed {
            swap(members, colors, colors[joint], wanted);
        }
    }
    outcome
}

fn swap(members: &[Vertex], colors: &mut Colors<'_>, a: Maybe<Color>, b: Maybe<Color>) {
    for &vertex in members {
        let color = &mut colors[vertex];
        *color = if *color == a {
            b
        } else if *color == b {
            a
        } else {
            *color
        };
    }
}

fn spill_pieces<'a>(
    board: &mut Board<'a, '_>,
    pieces: &'a Pieces<'_>,
    colors: &mut Colors<'_>,
    deadline: Deadline,
    arena: &mut Arena<'_>,
) -> Outcome {
    let mut waiting: usize = pieces.top_down().map(|(members, _)| members.len()).sum();
    let mut outcome = Outcome::Solved;
    for (members, _) in pieces.top_down() {
        let per_vertex = board.budget.left_until(deadline).checked_div(waiting as u64).unwrap_or(0);
        waiting -= members.len();
        board.seat(members, None);
        outcome = outcome.max(piece::spill(
            board,
            colors,
            board.budget.after(per_vertex * members.len() as u64),
            arena,
        ));
    }
    outcome
}

/// Gives the `peeled` vertices the lowest colours that are free, last peeled first.
fn unpeel(
    matrix: Matrix<'_>,
    palette: Palette<'_>,
    peeled: &[Vertex],
    colors: &mut Colors<'_>,
    arena: &mut Arena<'_>,
) {
    let taken = arena.nested().set(palette.len());
    peeled.iter().for_each(|&vertex| colors[vertex] = Maybe::NONE);
    for &vertex in peeled.iter().rev() {
        taken.clear();
        matrix
            .row(vertex)
            .iter()
            .filter_map(|neighbor| colors[neighbor].get())
            .for_each(|color| taken.insert(color));
        colors[vertex] = palette
            .colors()
            .find(|&color| !taken.contains(color) && palette.allows(vertex, color))
            .into();
    }
}
