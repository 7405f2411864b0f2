//! Keeps one analysis in step with the address.

mod analysis;
mod ask;
mod reference;
mod source;

use std::sync::Arc;

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use otulab::{
    Error, Threshold,
    analysis::Settings,
    figure::{Select, prose::literal, words},
    service::Run,
};

pub use analysis::Analysis;
pub use ask::{Asked, ask};
pub use reference::{borrow, reference_files};
pub use source::{Source, add, open, own_sources, settings, source};

use crate::{
    address::{
        self,
        keys::{self, THRESHOLD},
    },
    alerts,
    backend::{Backend, Failure, Latest},
};

thread_local! {
    static BACKEND: Backend = Backend::start(untrack(is_small));
}

/// Whether the address asks for so little that the starter's one thread does it in a moment.
fn is_small() -> bool {
    const MOST_BYTES: u64 = 50_000;
    let is_small = matches!(source(), Source::Example(example) if example.size() <= MOST_BYTES);
    is_small && !keys::FLOOR.is_set()
}

/// The way to the worker.
pub fn backend() -> Backend {
    BACKEND.with(|backend| *backend)
}

/// How the latest request for an analysis stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// It was cancelled, or is waiting for the user's files.
    Idle,
    Running,
    Done,
    Error,
}

/// The page's analysis. Views find it with `expect_context`, though they seldom need to.
#[derive(Clone, Copy)]
pub struct Data {
    pub phase: RwSignal<Phase>,
    /// The last analysis that finished. It outlives a failed or cancelled one.
    pub last: RwSignal<Option<Analysis>>,
    /// What the address asks for, or `None` while that is files that are not at hand.
    wanted: Memo<Option<(Source, Settings)>>,
    /// What leads back to `last`.
    way_back: StoredValue<Select>,
    again: Trigger,
}

impl Data {
    /// Starts the worker, and analyses whatever the address asks for from now on.
    pub fn start() -> Self {
        backend();
        let data = Self {
            phase: RwSignal::new(Phase::Running),
            last: RwSignal::new(None),
            wanted: Memo::new(|_| {
                source()
                    .is_at_hand()
                    .then(|| (source(), source::settings()))
            }),
            way_back: StoredValue::default(),
            again: Trigger::new(),
        };
        let latest = Latest::new();
        Effect::new(move |earlier: Option<()>| {
            data.again.track();
            let wanted = data.wanted.get();
            untrack(|| match wanted {
                Some((source, settings)) if !data.is_current() => {
                    if earlier.is_some() {
                        alerts::clear();
                    }
                    data.phase.set(Phase::Running);
                    latest.spawn(data.analyse(source, settings));
                }
                _ => {
                    latest.spawn(async {});
                    if !data.is_current() {
                        data.phase.set(Phase::Idle);
                    } else if data.phase.get() == Phase::Running || alerts::all().is_empty() {
                        data.phase.set(Phase::Done);
                    }
                }
            });
        });
        Effect::new(move || {
            address::track();
            if data.is_current() {
                data.way_back.set_value(address::snapshot(keys::DATA));
            }
        });
        data
    }

    /// Whether the last analysis is the one that the address asks for. Reactive.
    pub fn is_current(self) -> bool {
        match (&*self.last.read(), &*self.wanted.read()) {
            (Some(last), Some((source, settings))) => {
                last.source == *source && last.run.settings == *settings
            }
            _ => false,
        }
    }

    /// Asks once more for an analysis that failed or was cancelled.
    pub fn retry(self) {
        self.again.notify();
    }

    async fn analyse(self, source: Source, settings: Settings) {
        match finish(source, settings).await {
            Ok(analysis) => {
                keep_slider_above(analysis.floor());
                self.last.set(Some(analysis));
                // The views draw before the next task.
                TimeoutFuture::new(0).await;
                self.phase.set(Phase::Done);
                backend().shown();
            }
            Err(failure) => self.fail(source, &failure),
        }
    }

    fn fail(self, source: Source, failure: &Failure) {
        let last = self.last.get_untracked();
        let outcome = if last.is_some() {
            " The previous result stays."
        } else {
            ""
        };
        if failure.is_cancelled() {
            self.phase.set(Phase::Idle);
            alerts::warn(&format!("**Cancelled.**{outcome}"));
        } else {
            self.phase.set(Phase::Error);
            alerts::warn(&format!(
                "**That could not be analysed.** {}{outcome}",
                literal(&failure.to_string())
            ));
        }
        if let Some(last) = last {
            address::correct(&self.way_back.get_value());
            if last.source != source
                && matches!(
                    failure,
                    Failure::Unreadable(_) | Failure::Job(Error::Input(_))
                )
            {
                source.forget();
            }
        }
    }
}

async fn finish(source: Source, settings: Settings) -> Result<Analysis, Failure> {
    let run = Run {
        files: source.load().await?,
        settings,
    };
    let overview = backend().analyse(run.clone()).await?;
    let borrowed = match overview.results.obstacle {
        Some(_) => Some(borrow(overview.coverage).await),
        None => None,
    };
    Ok(Analysis(Arc::new(analysis::Finished {
        source,
        run,
        overview,
        borrowed,
    })))
}

fn keep_slider_above(floor: Threshold) {
    if let Some(threshold) =
        untrack(|| THRESHOLD.get::<Threshold>()).filter(|&threshold| threshold < floor)
    {
        let [threshold, to] = [threshold, floor].map(words::threshold);
        alerts::warn(&format!(
            "The threshold of {threshold} is below the [[floor]], so the slider stands at {to}. A lower floor is under “More settings”."
        ));
        address::correct(&THRESHOLD.select(floor));
    }
}
