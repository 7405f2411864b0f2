//! Watches one request: sends its progress to the page, and learns when it is cancelled.
//!
//! Only the worker's own thread can reach the page. With a pool of threads, it hands the job to the pool and
//! polls the progress. Without a pool, the job reports whenever it advances.

use std::{
    sync::{
        Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use otulab::{
    Error, Result,
    engine::{Notice, StageProgress},
    progress::{Progress, Stage},
};

use crate::host;

/// Milliseconds between reports.
const INTERVAL: u64 = 150;

/// Times in milliseconds since the request.
#[derive(Default)]
struct Timeline {
    /// The current stage, its steps and when it began.
    stage: Option<(Stage, u64, f64)>,
    aligned: Option<(f64, f64)>,
}

impl Timeline {
    fn end_stage(&mut self, now: f64) {
        if let Some((Stage::Screening | Stage::Aligning, _, began)) = self.stage.take() {
            self.aligned.get_or_insert((began, now)).1 = now;
        }
    }
}

/// The [`Progress`] of one request.
pub struct Watcher {
    has_pool: bool,
    started: f64,
    timeline: Mutex<Timeline>,
    done: AtomicU64,
    reported: AtomicU64,
    cancelled: AtomicBool,
}

impl Watcher {
    /// Starts the clock.
    pub fn new() -> Self {
        Self {
            has_pool: crate::has_pool(),
            started: host::now(),
            timeline: Mutex::default(),
            done: AtomicU64::new(0),
            reported: AtomicU64::new(0),
            cancelled: AtomicBool::new(false),
        }
    }

    /// Runs the job, and reports its progress until it is done.
    pub fn watch<T: Send + Sync>(&self, job: impl FnOnce() -> T + Send) -> T {
        if !self.has_pool {
            return job();
        }
        let (result, this_thread) = (OnceLock::new(), thread::current());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                result.get_or_init(job);
                this_thread.unpark();
            });
            while result.get().is_none() {
                crate::crash::pool::check();
                self.report_if_due();
                thread::park_timeout(Duration::from_millis(INTERVAL / 3));
            }
        });
        result.into_inner().expect("the loop waited for it")
    }

    /// How many milliseconds ago the finished job began, and ended, finding identities.
    pub fn aligned(&self) -> Option<(f64, f64)> {
        let (mut timeline, now) = (self.timeline(), self.now());
        timeline.end_stage(now);
        (timeline.aligned).map(|(began, ended)| (now - began, now - ended))
    }

    fn report_if_due(&self) {
        let now = self.now();
        if (now as u64).abs_diff(self.reported.load(Relaxed)) < INTERVAL {
            return;
        }
        self.reported.store(now as u64, Relaxed);
        let stage = self.timeline().stage;
        if let Some((stage, total, began)) = stage {
            host::tell(&Notice::Working(StageProgress {
                stage,
                done: self.done.load(Relaxed),
                total,
                seconds: (now - began) / 1000.0,
            }));
        }
        if !self.cancelled.load(Relaxed) && host::is_cancelled() {
            self.cancelled.store(true, Relaxed);
        }
    }

    fn now(&self) -> f64 {
        host::now() - self.started
    }

    fn timeline(&self) -> MutexGuard<'_, Timeline> {
        self.timeline.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress for Watcher {
    fn begin(&self, stage: Stage, total: u64) {
        let (mut timeline, now) = (self.timeline(), self.now());
        timeline.end_stage(now);
        timeline.stage = Some((stage, total, now));
        self.done.store(0, Relaxed);
    }

    fn advance(&self, steps: u64) -> Result<()> {
        self.done.fetch_add(steps, Relaxed);
        if !self.has_pool {
            self.report_if_due();
        }
        if self.cancelled.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        Ok(())
    }
}
