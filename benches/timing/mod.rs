//! What the benchmarks share.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

/// Each row's median in seconds. The rows take turns, so that a slow spell of the host falls on all.
pub fn medians<const ROWS: usize>(rounds: usize, rows: [&dyn Fn(); ROWS]) -> [f64; ROWS] {
    let mut seconds = rows.map(|_| Vec::new());
    for _ in 0..rounds {
        for (run, seconds) in rows.iter().zip(&mut seconds) {
            let start = Instant::now();
            run();
            seconds.push(start.elapsed().as_secs_f64());
        }
    }
    seconds.map(|mut seconds| *seconds.select_nth_unstable_by(rounds / 2, f64::total_cmp).1)
}

/// Does `work` on each item, with as many at once as the grader would.
pub fn on_each_core<T: Sync>(items: &[T], work: impl Fn(&T) + Sync) {
    let next = AtomicUsize::new(0);
    let share = || std::iter::from_fn(|| items.get(next.fetch_add(1, Relaxed))).for_each(&work);
    let cores = std::thread::available_parallelism().unwrap().get();
    std::thread::scope(|scope| (0..cores).for_each(|_| drop(scope.spawn(share))));
}
