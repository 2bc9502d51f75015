//! Orders and places the slots of each layer, in a fixed number of sweeps.
//!
//! A sweep sorts each layer by the mean place of the neighbours in the one before, and swaps
//! neighbours. The order with the fewest crossings is kept. Then each layer in turn moves as near to its neighbours as
//! its order allows, which is an isotonic regression.

use super::Slot;

const ORDERING_SWEEPS: usize = 24;
const PLACING_SWEEPS: usize = 40;

/// The least space beside a node, and between two passing edges.
const GAPS: [f32; 2] = [22.0, 13.0];

/// The x of each slot.
pub(super) fn place(slots: &[Slot], layer_count: usize) -> Vec<f32> {
    let mut layers = vec![Vec::new(); layer_count];
    slots.iter().enumerate().for_each(|(index, slot)| layers[slot.layer].push(index));
    let (mut xs, mut best) = (vec![0.0; slots.len()], (usize::MAX, Vec::new()));
    layers.iter().for_each(|layer| spread(layer, &mut xs));
    for sweep in 0..ORDERING_SWEEPS {
        for index in turns(sweep, layer_count) {
            order(slots, &mut layers[index], sweep % 2, &mut xs);
        }
        for index in turns(sweep, layer_count).chain(turns(sweep + 1, layer_count)) {
            transpose(slots, &mut layers[index], &mut xs);
        }
        let crossings = layers.iter().map(|layer| crossings(slots, layer, &xs)).sum();
        if crossings < best.0 {
            best = (crossings, layers.clone());
        }
    }
    xs.fill(0.0);
    for sweep in 0..PLACING_SWEEPS {
        // The first sweeps look only back, and so carry a shift through the whole drawing at once.
        let sides = if sweep < 3 { sweep % 2..sweep % 2 + 1 } else { 0..2 };
        turns(sweep, layer_count)
            .for_each(|index| settle(slots, &best.1[index], sides.clone(), &mut xs));
    }
    xs
}

/// The layers from the top for an even `sweep`, and else from the bottom.
fn turns(sweep: usize, count: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |index| if sweep.is_multiple_of(2) { index } else { count - 1 - index })
}

/// Numbers the places of `layer`, about its middle.
fn spread(layer: &[usize], xs: &mut [f32]) {
    layer
        .iter()
        .enumerate()
        .for_each(|(place, &slot)| xs[slot] = place as f32 - layer.len() as f32 / 2.0);
}

/// Where `links` pull, and how hard.
fn pull<'a>(links: impl Iterator<Item = &'a (usize, f32)>, xs: &[f32]) -> Option<(f32, f32)> {
    let (sum, weight) = links
        .fold((0.0, 0.0), |(sum, weight), &(other, pull)| (sum + pull * xs[other], weight + pull));
    (weight > 0.0).then(|| (sum / weight, weight))
}

/// A slot with no neighbour on that `side` keeps its place.
fn order(slots: &[Slot], layer: &mut [usize], side: usize, xs: &mut [f32]) {
    let keyed =
        layer.iter().filter_map(|&slot| Some((pull(slots[slot].links[side].iter(), xs)?.0, slot)));
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
    let places = layer.iter_mut().filter(|slot| !slots[**slot].links[side].is_empty());
    places.zip(keyed).for_each(|(place, (_, slot))| *place = slot);
    spread(layer, xs);
}

/// Swaps neighbours wherever that uncrosses their edges.
fn transpose(slots: &[Slot], layer: &mut [usize], xs: &mut [f32]) {
    for place in (1..layer.len()).chain((1..layer.len()).rev()) {
        let (left, right) = (layer[place - 1], layer[place]);
        let sides = slots[left].links.iter().zip(&slots[right].links);
        let pairs = sides.flat_map(|(lefts, rights)| {
            lefts.iter().flat_map(move |a| rights.iter().map(move |b| (a.0, b.0)))
        });
        if pairs.map(|(a, b)| xs[a].total_cmp(&xs[b]) as isize).sum::<isize>() > 0 {
            layer.swap(place - 1, place);
            xs.swap(left, right);
        }
    }
}

/// The crossings below `layer`, counted as the steps of an insertion sort.
fn crossings(slots: &[Slot], layer: &[usize], xs: &[f32]) -> usize {
    let (mut ends, mut count) = (Vec::new(), 0);
    for &slot in layer {
        let own = slots[slot].links[1].iter().map(|&(other, _)| xs[other]);
        count +=
            own.clone().map(|x| ends.len() - ends.partition_point(|&end| end <= x)).sum::<usize>();
        own.for_each(|x| ends.insert(ends.partition_point(|&end| end <= x), x));
    }
    count
}

/// Pools adjacent slots that would collide, and puts each pool at the mean of its wishes.
fn settle(slots: &[Slot], layer: &[usize], sides: std::ops::Range<usize>, xs: &mut [f32]) {
    // Each has its first slot, its shift, and its weight.
    let mut pools: Vec<(usize, f32, f32)> = Vec::new();
    let mut offsets = Vec::with_capacity(layer.len());
    for (place, &slot) in layer.iter().enumerate() {
        let offset = place.checked_sub(1).map_or(0.0, |left| {
            let widths = slots[layer[left]].width + slots[slot].width;
            offsets[left] + widths / 2.0 + GAPS[usize::from(widths == 0.0)]
        });
        offsets.push(offset);
        let (wish, weight) = pull(slots[slot].links[sides.clone()].iter().flatten(), xs)
            .unwrap_or((xs[slot], 0.001));
        let mut pool = (place, wish - offset, weight);
        while let Some((first, shift, weight)) = pools.pop_if(|left| left.1 > pool.1) {
            pool = (first, (shift * weight + pool.1 * pool.2) / (weight + pool.2), weight + pool.2);
        }
        pools.push(pool);
    }
    for (place, &slot) in layer.iter().enumerate().rev() {
        pools.pop_if(|pool| pool.0 > place);
        xs[slot] = pools.last().map_or(0.0, |pool| pool.1) + offsets[place];
    }
}
