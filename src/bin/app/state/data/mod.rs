//! Keeps one analysis in step with the address.

mod analysis;
mod reference;
mod source;

use std::sync::Arc;

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use otulab::{
    Error, Threshold,
    cluster::Method,
    input::examples,
    plot::{Select, words},
    results::{Analyse, Run},
    settings::Settings,
};

pub use analysis::Analysis;
pub use reference::{borrow, example_ready, loaded};
pub use source::{Source, add, open, own_sources, settings, source};

use crate::state::{
    address::{
        self, Current, Keys,
        keys::{self, THRESHOLD},
    },
    alerts,
    backend::{Backend, Failure, Latest, Precomputed},
};

thread_local! {
    static BACKEND: Backend = Backend::new();
}

/// The way to the worker.
pub fn backend() -> Backend {
    BACKEND.with(|backend| *backend)
}

/// Files, their settings, and what is asked of them.
type Wanted = (Source, Settings, Analyse);

/// The analysis that an address asks for: with the chosen algorithm, if that is not the paper's.
pub fn analyse(address: &impl Keys) -> Analyse {
    let extra = address.get(keys::METHOD).and_then(Method::extra);
    Analyse { extra }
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
    wanted: Memo<Option<Wanted>>,
    /// The values of the keys when `last` was current. A failure restores them.
    way_back: StoredValue<Select>,
    again: Trigger,
}

impl Data {
    /// Analyses whatever the address asks for from now on.
    pub fn start() -> Self {
        // Created here, so that it belongs to the page and not to an effect.
        backend();
        let data = Self {
            phase: RwSignal::new(Phase::Running),
            last: RwSignal::new(None),
            wanted: Memo::new(|_| {
                source()
                    .is_at_hand()
                    .then(|| (source(), settings(&Current), analyse(&Current)))
            }),
            way_back: StoredValue::default(),
            again: Trigger::new(),
        };
        let latest = Latest::new();
        Effect::new(move |earlier: Option<()>| {
            data.again.track();
            let wanted = data.wanted.get();
            untrack(|| match wanted {
                Some(wanted) if !data.is_current() => {
                    if earlier.is_some() {
                        alerts::clear();
                    }
                    data.phase.set(Phase::Running);
                    latest.spawn(data.analyse(wanted, earlier.is_none()));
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
                data.way_back.set_value(address::snapshot());
            }
        });
        data
    }

    /// Whether the last analysis is the one that the address asks for. Reactive.
    pub fn is_current(self) -> bool {
        match (&*self.last.read(), &*self.wanted.read()) {
            (Some(last), Some((source, settings, query))) => {
                last.source == *source && last.run.settings == *settings && last.query == *query
            }
            _ => false,
        }
    }

    /// Asks once more for an analysis that failed or was cancelled.
    pub fn retry(self) {
        self.again.notify();
    }

    /// Only the first analysis of a visit can be the precomputed one: by the second there is a worker.
    async fn analyse(self, wanted: Wanted, is_first: bool) {
        let (source, first) = (wanted.0, Source::Example(&examples::ALL[0]));
        let stored = match is_first && wanted == (first, Settings::default(), Analyse::default()) {
            true => backend().precomputed().await,
            false => None,
        };
        let is_stored = stored.is_some();
        let analysis = match finish(wanted, stored).await {
            Ok(analysis) => analysis,
            Err(failure) => return self.fail(source, &failure),
        };
        keep_slider_above(analysis.floor());
        self.last.set(Some(analysis.clone()));
        // Lets the views draw before the state says `done`.
        TimeoutFuture::new(0).await;
        self.phase.set(Phase::Done);
        backend().shown();
        if is_stored {
            backend().warm_up(analysis.run.clone()).await;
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
                failure.prose(&address::snapshot())
            ));
        }
        if let Some(last) = last {
            address::correct(&self.way_back.get_value());
            if last.source != source
                && matches!(
                    failure,
                    Failure::Unreadable(_) | Failure::Query(Error::Input(_))
                )
            {
                source.forget();
            }
        }
    }
}

/// The analysis that was `stored` at build time, or else the worker's.
async fn finish(
    (source, settings, query): Wanted,
    stored: Option<Precomputed>,
) -> Result<Analysis, Failure> {
    let (run, results, reference) = match stored {
        Some((results, reference)) => {
            let files = examples::ALL[0].id();
            (Run { files, settings }, results, reference)
        }
        None => {
            backend().connect();
            let files = source.load().await?;
            let run = Run { files, settings };
            (run.clone(), backend().analyse(&run, &query).await?, None)
        }
    };
    let borrowed = match reference {
        None if results.obstacle.is_some() => Some(borrow(results.coverage).await),
        stored => stored.map(Ok),
    };
    Ok(Analysis(Arc::new(analysis::Finished {
        source,
        run,
        query,
        results,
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
