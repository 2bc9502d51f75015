//! Times contenders in turn, so that a noisy moment costs them all alike.

use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 9;
const BATCH: Duration = Duration::from_millis(30);

/// Does a job so many times, and says how long that took.
pub(crate) type Contender<'a> = Box<dyn FnMut(u32) -> Duration + 'a>;

/// A contender that runs `job` in this process.
pub(crate) fn local<'a, T>(mut job: impl FnMut() -> T + 'a) -> Contender<'a> {
    Box::new(move |times| {
        let start = Instant::now();
        for _ in 0..times {
            black_box(job());
        }
        start.elapsed()
    })
}

/// Each contender's seconds per job in its fastest round.
pub(crate) fn race(contenders: &mut [Contender<'_>]) -> Vec<f64> {
    let batches: Vec<u32> = contenders.iter_mut().map(batch_size).collect();
    let mut fastest = vec![f64::INFINITY; contenders.len()];
    for _ in 0..ROUNDS {
        for ((contender, &times), fastest) in contenders.iter_mut().zip(&batches).zip(&mut fastest)
        {
            *fastest = fastest.min(contender(times).as_secs_f64() / f64::from(times));
        }
    }
    fastest
}

fn batch_size(contender: &mut Contender<'_>) -> u32 {
    let mut times = 1;
    while contender(times) < BATCH / 2 {
        times *= 2;
    }
    times
}

/// Seconds as microseconds, to about three figures.
pub(crate) fn micros(seconds: f64) -> String {
    let micros = seconds * 1e6;
    let decimals = (2.0 - micros.log10().floor()).max(0.0) as usize;
    format!("{micros:.decimals$}")
}
