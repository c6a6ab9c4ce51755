//! Parallel work whose results arrive in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, Once, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::slice::ParallelSliceMut;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::os;

/// Open files that a worker may hold at once, and that the rest of the program may.
const FILES_PER_WORKER: usize = 6;
const FILES_IN_RESERVE: usize = 10;
const MOST_WORKERS: usize = 1024;

/// Items that a worker takes at a time when each costs only two small reads.
const BATCH: usize = 128;

/// A batch that takes this long has waited for a disk or a network, and those serve so many
/// readers at once.
const SLOW_BATCH: Duration = Duration::from_millis(6);
const READERS: usize = 16;

/// Fewer items than this are sorted sooner than threads start.
const PARALLEL_SORT: usize = 4096;

/// What one item of some work costs.
#[derive(Clone, Copy)]
pub enum Cost<'a> {
    /// Two small reads of this, and next to no computing.
    Reads(&'a dyn ReadAhead),
    /// A program's run, or as much.
    Run,
}

pub trait ReadAhead: Sync {
    /// Has the disk start on these items, without waiting for it. There may be no such items.
    fn read_ahead(&self, items: Range<usize>);
}

/// A pool of threads that starts only when there is enough work for it.
pub struct Workers {
    jobs: Option<NonZeroUsize>,
    /// `None` inside means that the calling thread does all the work.
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    /// At most `jobs` workers, or one for each core.
    pub fn new(jobs: Option<NonZeroUsize>) -> Workers {
        Workers { jobs, pool: OnceLock::new() }
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let wanted = self.jobs.or_else(|| thread::available_parallelism().ok())?;
            let threads = wanted.get().min(affordable());
            (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok())?
        };
        self.pool.get_or_init(start).as_ref()
    }

    pub fn sort<T: Send>(
        &self,
        items: &mut [T],
        order: impl Fn(&T, &T) -> std::cmp::Ordering + Sync,
    ) {
        match (items.len() >= PARALLEL_SORT).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| items.par_sort_unstable_by(&order)),
            None => items.sort_unstable_by(order),
        }
    }

    /// Calls `work` for each index below `count`, and hands the results to `take` in order as
    /// they come, until it breaks. Each worker has an `S` of its own.
    ///
    /// While reads are slow, workers read ahead, and more join in unless the user has said how many.
    pub fn run_in_order<S: Default, T: Send, B: Send>(
        &self,
        count: usize,
        cost: Cost,
        work: impl Fn(&mut S, usize) -> T + Sync,
        take: impl FnMut(usize, T) -> ControlFlow<B> + Send,
    ) -> Option<B> {
        let claimed = AtomicUsize::new(0);
        let stopped = AtomicBool::new(false);
        let queue = Mutex::new(Queue { next: 0, early: BTreeMap::new(), take, broke: None });
        let batch = if let Cost::Reads(_) = cost { BATCH } else { 1 };
        let worker = |mut slow_in_a_row: usize, call_for_help: &dyn Fn()| {
            let mut state = S::default();
            while !stopped.load(Relaxed) {
                let (first, started) = (claimed.fetch_add(batch, Relaxed), Instant::now());
                if first >= count {
                    break;
                }
                let items = first..count.min(first + batch);
                if let (Cost::Reads(source), 2..) = (cost, slow_in_a_row) {
                    call_for_help();
                    source.read_ahead(items.clone());
                }
                let results = items.map(|index| work(&mut state, index)).collect();
                slow_in_a_row = if started.elapsed() > SLOW_BATCH { slow_in_a_row + 1 } else { 0 };
                let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
                queue.deliver(first, results);
                stopped.store(queue.broke.is_some(), Relaxed);
            }
        };
        let (pool, helped) = ((count > batch).then(|| self.pool()).flatten(), Once::new());
        thread::scope(|scope| {
            let help = || {
                let most = if self.jobs.is_none() { READERS.min(affordable()) } else { 0 };
                for _ in pool.map_or(1, ThreadPool::current_num_threads)..most {
                    let _ = thread::Builder::new().spawn_scoped(scope, || worker(2, &|| ()));
                }
            };
            let worker = || worker(0, &|| helped.call_once(help));
            pool.map_or_else(worker, |pool| drop(pool.broadcast(|_| worker())));
        });
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).broke
    }

    /// As [`Workers::run_in_order`], up to the first error. No work starts after an interrupt, and all
    /// that was done is taken.
    pub fn run_until_interrupted<S: Default, T: Send>(
        &self,
        count: usize,
        cost: Cost,
        work: impl Fn(&mut S, usize) -> Result<T> + Sync,
        mut take: impl FnMut(usize, T) -> Result<()> + Send,
    ) -> Result<()> {
        let work = |state: &mut S, index| (!os::interrupted()).then(|| work(state, index));
        let error = self.run_in_order(count, cost, work, |index, result| {
            let taken = result
                .filter(|it| it.is_ok() || !os::interrupted())
                .map_or(Ok(()), |result| take(index, result?));
            taken.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        error.map_or(Ok(()), Err)
    }
}

/// Running out of descriptors would make sound cases look unreadable.
fn affordable() -> usize {
    (os::open_file_limit().saturating_sub(FILES_IN_RESERVE) / FILES_PER_WORKER).min(MOST_WORKERS)
}

/// Holds the batches that finished early until it is their turn.
struct Queue<T, F, B> {
    next: usize,
    early: BTreeMap<usize, Vec<T>>,
    take: F,
    broke: Option<B>,
}

impl<T, F: FnMut(usize, T) -> ControlFlow<B>, B> Queue<T, F, B> {
    fn deliver(&mut self, first: usize, results: Vec<T>) {
        self.early.insert(first, results);
        while self.broke.is_none()
            && let Some(results) = self.early.remove(&self.next)
        {
            let first = self.next;
            self.next += results.len();
            let flow =
                (first..).zip(results).try_for_each(|(index, result)| (self.take)(index, result));
            self.broke = flow.break_value();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    impl ReadAhead for AtomicUsize {
        fn read_ahead(&self, items: Range<usize>) {
            self.fetch_add(items.len(), Relaxed);
        }
    }

    #[test]
    fn slow_reads_get_read_ahead_and_more_workers_unless_those_are_given() {
        for jobs in [None, NonZeroUsize::new(2)] {
            let (ahead, mut threads, mut next) = (AtomicUsize::new(0), HashSet::new(), 0);
            let work = |(): &mut (), index: usize| {
                thread::sleep(if index.is_multiple_of(BATCH) {
                    2 * SLOW_BATCH
                } else {
                    Duration::ZERO
                });
                (index, thread::current().id())
            };
            let workers =
                Workers { jobs, pool: ThreadPoolBuilder::new().num_threads(2).build().ok().into() };
            workers.run_in_order(60 * BATCH, Cost::Reads(&ahead), work, |_, (index, thread)| {
                assert_eq!(index, next);
                next += 1;
                threads.insert(thread);
                ControlFlow::<()>::Continue(())
            });
            assert_eq!((next, threads.len() > 2), (60 * BATCH, jobs.is_none()));
            assert!(ahead.into_inner() >= 56 * BATCH);
        }
    }
}
