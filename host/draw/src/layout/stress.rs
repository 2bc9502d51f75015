//! Places one component by springs: the stress model, minimized by stochastic gradient descent
//! (Zheng, Pawar and Goodman, 2019).
//!
//! **Method.** A spring joins every two vertices, as long as the shortest path between them and
//! weaker the longer it is. Each round relaxes the springs in random order, by steps that shrink
//! from round to round. A large component has springs only along its edges and to a sample of
//! pivots, each of which stands in for many vertices.
//!
//! **Cost.** O(P(V + E)) time for the paths and O(PV + E) a round, for P pivots.

use std::ops::ControlFlow;

use emath::{Pos2, Vec2};
use fastrand::Rng;

use super::component::Component;
use super::{EDGE_LENGTH, Progress, sunflower};

/// A component of up to so many vertices has a spring between every two.
pub(super) const MOST_PIVOTS: usize = 100;
const ROUNDS: usize = 30;
const LAST_STEP: f32 = 0.02;

/// A position for each member of `component`.
pub(super) fn place(
    component: &Component,
    progress: &mut Progress<'_>,
) -> ControlFlow<(), Vec<Pos2>> {
    let mut springs = Springs::new(component);
    // A few starts are cheap for a small drawing, where one tangle is easy to see.
    let starts = (400 / component.len()).clamp(1, 12).min(component.len().div_ceil(3));
    let mut best = (f32::INFINITY, Vec::new());
    for _ in 0..starts {
        let points = springs.relax(progress)?;
        let stress = springs.stress(&points);
        if stress < best.0 {
            best = (stress, points);
        }
    }
    ControlFlow::Continue(best.1.into_iter().map(|point| (point * EDGE_LENGTH).to_pos2()).collect())
}

struct Springs {
    /// Each pivot with its distance to every member.
    pivots: Vec<(usize, Vec<u16>)>,
    edges: Vec<[u16; 2]>,
    members: usize,
    random: Rng,
}

impl Springs {
    fn new(component: &Component) -> Self {
        let mut random = Rng::with_seed(1);
        let mut sample: Vec<_> = (0..component.len()).collect();
        random.shuffle(&mut sample);
        let pivots =
            sample.iter().take(MOST_PIVOTS).map(|&p| (p, component.hops_from(p))).collect();
        let mut edges: Vec<_> = component.edges().collect();
        random.shuffle(&mut edges);
        Self { pivots, edges, members: component.len(), random }
    }

    /// One descent from a random start, with edges of length 1.
    fn relax(&mut self, progress: &mut Progress<'_>) -> ControlFlow<(), Vec<Vec2>> {
        let mut points: Vec<_> = (0..self.members).map(|i| sunflower(i + 1) * 0.1).collect();
        self.random.shuffle(&mut points);
        let longest = self.pivots.iter().flat_map(|(_, hops)| hops).copied().fold(1, u16::max);
        let first_step = f32::from(longest).powi(2);
        let crowd = self.members as f32 / self.pivots.len() as f32;
        for round in 0..ROUNDS {
            let fraction = round as f32 / (ROUNDS - 1) as f32;
            progress(fraction)?;
            let step = first_step * (LAST_STEP / crowd / first_step).powf(fraction);
            for &[a, b] in &self.edges {
                let pull = pull(points[usize::from(a)], points[usize::from(b)], 1.0, step);
                points[usize::from(a)] += pull;
                points[usize::from(b)] -= pull;
            }
            self.random.shuffle(&mut self.pivots);
            for (pivot, hops) in &self.pivots {
                let anchor = points[*pivot];
                for (point, &hops) in points.iter_mut().zip(hops) {
                    // Neighbours have their own springs.
                    let step = if hops > 1 { step * crowd } else { 0.0 };
                    *point += pull(*point, anchor, f32::from(hops.max(1)), step);
                }
            }
        }
        ControlFlow::Continue(points)
    }

    fn stress(&self, points: &[Vec2]) -> f32 {
        let from_pivot = |(pivot, hops): &(usize, Vec<u16>)| -> f32 {
            let strain = |(point, &hops): (&Vec2, &u16)| {
                (*point - points[*pivot]).length() / f32::from(hops) - 1.0
            };
            points
                .iter()
                .zip(hops)
                .filter(|(_, hops)| **hops > 0)
                .map(|pair| strain(pair).powi(2))
                .sum()
        };
        self.pivots.iter().map(from_pivot).sum()
    }
}

/// How far a spring of `length` moves `point` towards `anchor`: at most half of what it is off by.
#[inline]
fn pull(point: Vec2, anchor: Vec2, length: f32, step: f32) -> Vec2 {
    let apart = anchor - point;
    let distance = (apart.length_sq() + 1e-9).sqrt();
    let share = 0.5 * (step / (length * length)).min(1.0);
    apart * (share * (1.0 - length / distance))
}
