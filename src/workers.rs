//! Parallel work whose results arrive in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use anyhow::Result;
use rayon::slice::ParallelSliceMut;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::os;

/// Open files that a worker may hold at once, and that the rest of the program may.
const FILES_PER_WORKER: usize = 6;
const FILES_IN_RESERVE: usize = 10;
const MOST_WORKERS: usize = 1024;

/// Cases that a worker takes at a time when each costs only two small reads.
pub const BATCH: usize = 128;

/// Fewer items than this are sorted sooner than threads start.
const PARALLEL_SORT: usize = 4096;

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
            let wanted = self.jobs.or_else(|| std::thread::available_parallelism().ok())?;
            // Running out of descriptors would make sound cases look unreadable.
            let affordable =
                os::open_file_limit().saturating_sub(FILES_IN_RESERVE) / FILES_PER_WORKER;
            let threads = wanted.get().min(affordable).min(MOST_WORKERS);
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
    /// they come, until it breaks. A worker claims `batch` indices at a time and has an `S` of its
    /// own.
    pub fn in_order<S: Default, T: Send, B: Send>(
        &self,
        count: usize,
        batch: usize,
        work: impl Fn(&mut S, usize) -> T + Sync,
        take: impl FnMut(usize, T) -> ControlFlow<B> + Send,
    ) -> Option<B> {
        let claimed = AtomicUsize::new(0);
        let stopped = AtomicBool::new(false);
        let queue = Mutex::new(Queue { next: 0, early: BTreeMap::new(), take, broke: None });
        let worker = || {
            let mut state = S::default();
            while !stopped.load(Relaxed) {
                let first = claimed.fetch_add(batch, Relaxed);
                if first >= count {
                    break;
                }
                let results = (first..count.min(first + batch))
                    .map(|index| work(&mut state, index))
                    .collect();
                let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
                queue.deliver(first, results);
                stopped.store(queue.broke.is_some(), Relaxed);
            }
        };
        match (count > batch).then(|| self.pool()).flatten() {
            Some(pool) => drop(pool.broadcast(|_| worker())),
            None => worker(),
        }
        queue.into_inner().unwrap_or_else(PoisonError::into_inner).broke
    }

    /// As [`Workers::in_order`], up to the first error. No work starts after an interrupt, and all
    /// that was done is taken.
    pub fn until_interrupted<S: Default, T: Send>(
        &self,
        count: usize,
        batch: usize,
        work: impl Fn(&mut S, usize) -> Result<T> + Sync,
        mut take: impl FnMut(usize, T) -> Result<()> + Send,
    ) -> Result<()> {
        let work = |state: &mut S, index| (!os::interrupted()).then(|| work(state, index));
        let error = self.in_order(count, batch, work, |index, result| {
            let taken = result
                .filter(|it| it.is_ok() || !os::interrupted())
                .map_or(Ok(()), |result| take(index, result?));
            taken.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        error.map_or(Ok(()), Err)
    }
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
