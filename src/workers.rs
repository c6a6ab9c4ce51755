//! Runs work on several threads, and delivers the results in their original order.
//!
//! Reading cases from a slow disk or a network is limited by waiting, not by the CPU. When workers
//! notice that, they ask the operating system to read ahead, and start extra threads.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, Once, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::{IntoParallelRefMutIterator, ParallelIterator, ParallelSliceMut};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::os::{self, lock};

const FILES_PER_WORKER: usize = 6;
const RESERVED_FILES: usize = 10;
/// This holds even if the user asks for more.
const MAX_WORKERS: usize = 1024;

const READ_BATCH_SIZE: usize = 128;
/// A batch of reads that takes longer than this has probably waited for a disk or a network.
const SLOW_BATCH_TIME: Duration = Duration::from_millis(6);
/// After this many slow batches in a row, a worker treats the storage as slow.
const SLOW_BATCH_THRESHOLD: usize = 2;
/// The total number of threads that read from slow storage. Disks and networks can serve about
/// this many requests at once.
const SLOW_STORAGE_THREADS: usize = 16;

/// Sorting or updating fewer items than this on one thread is faster than starting the pool.
const MIN_PARALLEL_LENGTH: usize = 4096;

/// How expensive one item of work is. This decides how items are shared among the workers.
#[derive(Clone, Copy)]
pub enum ItemCost<'a> {
    /// An item needs two small reads from this source and almost no computation, so workers claim
    /// items in batches.
    SmallReads(&'a dyn ReadAhead),
    /// An item runs a program or does a similar amount of work, so workers claim one at a time.
    ProgramRun,
}

/// A source of items that can be loaded from disk before they are needed.
pub trait ReadAhead: Sync {
    /// Asks the operating system to start reading these items, and returns without waiting. The
    /// range may include indices that do not exist.
    fn read_ahead(&self, items: Range<usize>);
}

/// A thread pool that starts only when there is enough work for it.
pub struct Workers {
    jobs: Option<NonZeroUsize>,
    /// This is set on first use. `None` inside means that the calling thread does all the work.
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    /// Without `jobs`, there is one worker for each core.
    pub fn new(jobs: Option<NonZeroUsize>) -> Workers {
        Workers { jobs, pool: OnceLock::new() }
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            // Each idle thread of a pool keeps asking all the others for work, so a pool of many
            // more threads than cores takes seconds to start and to stop.
            let cores = thread::available_parallelism().ok()?;
            let threads = self.jobs.unwrap_or(cores).min(cores).get().min(worker_limit());
            (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build())?.ok()
        };
        self.pool.get_or_init(start).as_ref()
    }

    fn pool_if(&self, is_worth_starting: bool) -> Option<&ThreadPool> {
        if is_worth_starting { self.pool() } else { None }
    }

    pub fn update_each<T: Send>(&self, items: &mut [T], update: impl Fn(&mut T) + Sync) {
        match self.pool_if(items.len() >= MIN_PARALLEL_LENGTH) {
            Some(pool) => pool.install(|| items.par_iter_mut().for_each(&update)),
            None => items.iter_mut().for_each(update),
        }
    }

    /// Equal items may be reordered.
    pub fn sort<T: Send>(&self, items: &mut [T], compare: impl Fn(&T, &T) -> Ordering + Sync) {
        match self.pool_if(items.len() >= MIN_PARALLEL_LENGTH) {
            Some(pool) => pool.install(|| items.par_sort_unstable_by(&compare)),
            None => items.sort_unstable_by(compare),
        }
    }

    /// Calls `work` in parallel for each index in `0..count`, and passes each index and its result
    /// to `consume` in index order, as soon as all earlier results are ready.
    ///
    /// Each worker has its own state `S`, which `work` can use for things such as buffers. If
    /// `consume` returns `Break`, no more batches start and the break value is returned.
    pub fn run_in_order<S: Default, T: Send, B: Send>(
        &self,
        count: usize,
        cost: ItemCost,
        work: impl Fn(&mut S, usize) -> T + Sync,
        consume: impl FnMut(usize, T) -> ControlFlow<B> + Send,
    ) -> Option<B> {
        let batch_size = match cost {
            ItemCost::SmallReads(_) => READ_BATCH_SIZE,
            ItemCost::ProgramRun => 1,
        };
        let next_unclaimed = AtomicUsize::new(0);
        let stopped = AtomicBool::new(false);
        let buffer =
            ReorderBuffer { next_index: 0, pending: BTreeMap::new(), consume, break_value: None };
        let buffer = Mutex::new(buffer);

        // Every thread runs this loop. `slow_batches` counts the slow ones in a row.
        let run_worker = &|mut slow_batches: usize, on_slow_storage: &dyn Fn()| {
            let mut state = S::default();
            while !stopped.load(Relaxed) {
                let first = next_unclaimed.fetch_add(batch_size, Relaxed);
                if first >= count {
                    break;
                }
                let batch = first..count.min(first + batch_size);
                let started = Instant::now();

                if let ItemCost::SmallReads(source) = cost
                    && slow_batches >= SLOW_BATCH_THRESHOLD
                {
                    on_slow_storage();
                    source.read_ahead(batch.clone());
                }
                let results = batch.map(|index| work(&mut state, index)).collect();
                let is_slow = started.elapsed() > SLOW_BATCH_TIME;
                slow_batches = if is_slow { slow_batches + 1 } else { 0 };

                let mut buffer = lock(&buffer);
                buffer.push_batch(first, results);
                stopped.store(buffer.break_value.is_some(), Relaxed);
            }
        };

        let pool = self.pool_if(count > batch_size);
        let pool_threads = pool.map_or(1, ThreadPool::current_num_threads);
        let slow_storage_threads_started = Once::new();
        thread::scope(|scope| {
            // If a thread cannot be started, the others do its share.
            let start_threads_up_to = |total: usize, slow_batches| {
                let useful = total.min(count.div_ceil(batch_size));
                for _ in (pool_threads..useful).take_while(|&running| running < worker_limit()) {
                    let run_extra_worker = move || run_worker(slow_batches, &|| ());
                    let _ = thread::Builder::new().spawn_scoped(scope, run_extra_worker);
                }
            };
            start_threads_up_to(self.jobs.map_or(0, NonZeroUsize::get), 0);
            let on_slow_storage = || {
                if self.jobs.is_none() {
                    // These threads read ahead from their first batch.
                    let start = || start_threads_up_to(SLOW_STORAGE_THREADS, SLOW_BATCH_THRESHOLD);
                    slow_storage_threads_started.call_once(start);
                }
            };

            match pool {
                Some(pool) => drop(pool.broadcast(|_| run_worker(0, &on_slow_storage))),
                None => run_worker(0, &on_slow_storage),
            }
        });

        buffer.into_inner().unwrap_or_else(PoisonError::into_inner).break_value
    }

    /// Works like [`Workers::run_in_order`], but stops at the first error and returns it.
    ///
    /// After an interrupt such as Ctrl-C, no new work starts, but every item that was completed
    /// is still passed to `consume`.
    pub fn run_until_interrupted<S: Default, T: Send>(
        &self,
        count: usize,
        cost: ItemCost,
        work: impl Fn(&mut S, usize) -> Result<T> + Sync,
        mut consume: impl FnMut(usize, T) -> Result<()> + Send,
    ) -> Result<()> {
        let attempt = |state: &mut S, index| (!os::interrupted()).then(|| work(state, index));
        let first_error = self.run_in_order(count, cost, attempt, |index, result| {
            let consumed = match result {
                Some(Ok(value)) => consume(index, value),
                Some(Err(error)) if !os::interrupted() => Err(error),
                // The item was skipped, or the interrupt itself may have made it fail.
                None | Some(Err(_)) => Ok(()),
            };
            consumed.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        first_error.map_or(Ok(()), Err)
    }
}

/// Running out of file descriptors would make valid cases look unreadable.
fn worker_limit() -> usize {
    let available_files = os::open_file_limit().saturating_sub(RESERVED_FILES);
    (available_files / FILES_PER_WORKER).min(MAX_WORKERS)
}

/// Holds batches that finished out of order, and passes their results on in index order.
struct ReorderBuffer<T, F, B> {
    next_index: usize,
    /// The finished batches that are waiting for an earlier one, keyed by their first index.
    pending: BTreeMap<usize, Vec<T>>,
    consume: F,
    /// This is set once `consume` returns `Break`, after which it is not called again.
    break_value: Option<B>,
}

impl<T, F: FnMut(usize, T) -> ControlFlow<B>, B> ReorderBuffer<T, F, B> {
    fn push_batch(&mut self, first_index: usize, results: Vec<T>) {
        self.pending.insert(first_index, results);
        while self.break_value.is_none()
            && let Some(batch) = self.pending.remove(&self.next_index)
        {
            let indices = self.next_index..;
            self.next_index += batch.len();
            let flow = indices.zip(batch).try_for_each(|(index, item)| (self.consume)(index, item));
            self.break_value = flow.break_value();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    const POOL_THREADS: usize = 2;
    const BATCH_COUNT: usize = 60;

    /// Counts the items that it is asked to read ahead.
    #[derive(Default)]
    struct ReadAheadCounter(AtomicUsize);

    impl ReadAhead for ReadAheadCounter {
        fn read_ahead(&self, items: Range<usize>) {
            self.0.fetch_add(items.len(), Relaxed);
        }
    }

    /// Runs batches that are all slow, and returns the number of threads that took part. It also
    /// checks that the results arrive in order and that the workers read ahead.
    fn count_threads_used_for_slow_reads(jobs: Option<NonZeroUsize>) -> usize {
        let pool = ThreadPoolBuilder::new().num_threads(POOL_THREADS).build().ok();
        let workers = Workers { jobs, pool: pool.into() };
        let counter = ReadAheadCounter::default();
        let item_count = BATCH_COUNT * READ_BATCH_SIZE;
        let work = |(): &mut (), index: usize| {
            if index.is_multiple_of(READ_BATCH_SIZE) {
                thread::sleep(2 * SLOW_BATCH_TIME);
            }
            (index, thread::current().id())
        };

        let mut thread_ids = HashSet::new();
        let mut next_index = 0;
        workers.run_in_order(
            item_count,
            ItemCost::SmallReads(&counter),
            work,
            |_, (index, thread_id)| {
                assert_eq!(index, next_index);
                next_index += 1;
                thread_ids.insert(thread_id);
                ControlFlow::<()>::Continue(())
            },
        );
        assert_eq!(next_index, item_count);

        // Each pool thread needs a few batches to notice that reads are slow.
        let batches_read_ahead = BATCH_COUNT - POOL_THREADS * SLOW_BATCH_THRESHOLD;
        assert!(counter.0.into_inner() >= batches_read_ahead * READ_BATCH_SIZE);
        thread_ids.len()
    }

    #[test]
    fn more_jobs_than_cores_run_at_once_without_enlarging_the_pool() {
        let cores = thread::available_parallelism().unwrap().get();
        let workers = Workers::new(NonZeroUsize::new(MAX_WORKERS));
        let item_count = cores + 3;
        let all_started = std::sync::Barrier::new(item_count);
        let work = |(): &mut (), _| all_started.wait().is_leader();
        let consume = |_, _| ControlFlow::<()>::Continue(());
        workers.run_in_order(item_count, ItemCost::ProgramRun, work, consume);
        assert!(workers.pool().map_or(1, ThreadPool::current_num_threads) <= cores);
    }

    #[test]
    fn slow_reads_start_extra_threads() {
        assert!(count_threads_used_for_slow_reads(None) > POOL_THREADS);
    }

    #[test]
    fn slow_reads_respect_an_explicit_job_count() {
        let jobs = NonZeroUsize::new(POOL_THREADS);
        assert!(count_threads_used_for_slow_reads(jobs) <= POOL_THREADS);
    }
}
