//! Brings out the clusters of a large component: the spring-electrical model of Fruchterman and
//! Reingold (1991), with repulsion from a random sample.
//!
//! Path lengths say little about an interference graph, where a few long-lived variables put
//! everything two edges apart. Here it is the number of edges between two groups that counts.
//!
//! **Method.** An edge pulls with the square of its length, and every two vertices repel in inverse
//! proportion to their distance. Each round a fresh sample stands in for all vertices, and each
//! vertex moves along its net force by a step that shrinks from round to round.
//!
//! **Cost.** O(SV + E) a round, for a sample of S.

use std::ops::ControlFlow;

use emath::{Pos2, Vec2};
use fastrand::Rng;

use super::component::Component;
use super::{Progress, SPACING};

const SAMPLE: usize = 96;
const ROUNDS: usize = 160;

/// Improves `points`, which hold the overall shape already.
pub(super) fn refine(
    component: &Component,
    points: &mut [Pos2],
    progress: &mut Progress<'_>,
) -> ControlFlow<()> {
    let edges: Vec<_> = component.edges().map(|ends| ends.map(usize::from)).collect();
    let (mut random, count) = (Rng::with_seed(1), points.len() as f32);
    let radius = 0.55 * SPACING * count.sqrt();
    let mut forces = vec![Vec2::ZERO; points.len()];
    for round in 0..ROUNDS {
        let fraction = round as f32 / ROUNDS as f32;
        progress(fraction)?;
        resize(points, radius);
        forces.fill(Vec2::ZERO);
        let mut tension = 0.0;
        for &[a, b] in &edges {
            let apart = points[b] - points[a];
            let pull = apart * apart.length_sq().sqrt();
            tension += pull.dot(apart);
            forces[a] += pull;
            forces[b] -= pull;
        }
        // By the virial theorem, this charge makes the forces balance at the present size.
        let charge = 2.0 * tension / (count * SAMPLE as f32);
        for source in (0..SAMPLE).map(|_| points[random.u32(..count as u32) as usize]) {
            for (force, &point) in forces.iter_mut().zip(&*points) {
                let apart = point - source;
                *force += apart * (charge / (apart.length_sq() + SPACING * SPACING));
            }
        }
        let step = 0.15 * radius * 0.02_f32.powf(fraction);
        points
            .iter_mut()
            .zip(&forces)
            .for_each(|(point, force)| *point += step * force.normalized());
    }
    ControlFlow::Continue(())
}

/// Scales about the origin, which is near the middle, to a root-mean-square distance of `radius`.
fn resize(points: &mut [Pos2], radius: f32) {
    let spread =
        points.iter().map(|point| point.to_vec2().length_sq()).sum::<f32>() / points.len() as f32;
    points.iter_mut().for_each(|point| *point *= radius / spread.sqrt());
}
