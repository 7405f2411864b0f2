//! Keeps one analysis in step with the address.

mod analysis;
mod reading;
mod reference;
mod source;

use std::sync::Arc;

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use otulab::{
    Error, Threshold,
    cluster::Method,
    input::{FilesId, examples},
    plot::{Select, prose::literal, words},
    reference::Reference,
    results::{Analyse, ReadPlan, Results, Run},
    settings::Settings,
};

pub use analysis::Analysis;
pub use reading::{Reading, Refused, is_within};
pub use reference::{
    Loaded, estimate, example_ready, genome_curves, load_reference, loaded, own_reference,
    rests_on_own_reference, set_reference,
};
pub use source::{Source, own_sources, settings, source};

use crate::state::{
    address::{
        self, Current, Keys,
        keys::{self, THRESHOLD},
    },
    alerts::{self, Offer},
    backend::{Backend, Failure, Latest},
};

thread_local! {
    static BACKEND: Backend = Backend::new();
}

/// The way to the worker.
pub fn backend() -> Backend {
    BACKEND.with(|backend| *backend)
}

/// Files, their settings, what is asked of them, and the user's own reference.
type Wanted = (Source, Settings, Analyse, Option<FilesId>);

/// The analysis that an address asks for: with the chosen algorithm, if that is not the paper's.
pub fn analyse(address: &impl Keys) -> Analyse {
    let extra = address.get(keys::METHOD).and_then(Method::extra);
    Analyse {
        extra,
        keeps_floor: false,
    }
}

/// Whether the view needs no analysis, and that of the data would take minutes. Reactive.
fn is_spared() -> bool {
    !address::route::of(&Current).aligns
        && matches!(source(), Source::Example(it) if it.name == Reference::EXAMPLE)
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
    /// The latest files and settings, if the library would not read or analyse them.
    pub refused: RwSignal<Option<Refused>>,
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
            refused: RwSignal::new(None),
            wanted: Memo::new(|_| {
                (source().is_at_hand() && !is_spared()).then(|| {
                    (
                        source(),
                        settings(&Current),
                        analyse(&Current),
                        own_reference(),
                    )
                })
            }),
            way_back: StoredValue::default(),
            again: Trigger::new(),
        };
        let (latest, spared) = (Latest::new(), Memo::new(|_| is_spared()));
        Effect::new(move |earlier: Option<()>| {
            data.again.track();
            let (wanted, is_spared) = (data.wanted.get(), spared.get());
            untrack(|| match wanted {
                Some(wanted) if !data.is_current() => {
                    if earlier.is_some() {
                        alerts::clear();
                    }
                    data.drop_refused();
                    data.phase.set(Phase::Running);
                    latest.spawn(data.analyse(wanted, earlier.is_none()));
                }
                _ => {
                    latest.spawn(async {});
                    if is_spared {
                        data.phase.set(Phase::Done);
                    } else if !data.is_current() {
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
        // The OTUs are on screen before the reference is asked for.
        let estimating = Latest::new();
        Effect::new(move || {
            data.again.track();
            let is_open =
                |it: &Analysis| it.results().is_estimated() && untrack(|| it.estimate()).is_none();
            let open = data
                .last
                .get()
                .filter(|it| data.is_current() && is_open(it));
            estimating.spawn(async move {
                if let Some(Analysis(open)) = open {
                    open.estimate.set(None);
                    let estimate = reference::estimate(&open.run).await;
                    open.estimate.set(Some(estimate.map(Arc::new)));
                }
            });
        });
        data
    }

    /// Whether the last analysis is the one that the address asks for. Reactive.
    pub fn is_current(self) -> bool {
        match (&*self.last.read(), &*self.wanted.read()) {
            (Some(last), Some((source, settings, query, reference))) => {
                last.source == *source
                    && last.asked == *settings
                    && last.query == *query
                    && last.run.reference == *reference
            }
            _ => false,
        }
    }

    /// The run of the address, once its files have been read without a fault. Reactive.
    pub fn run(self) -> Option<Run> {
        match source() {
            Source::Example(example) if is_spared() => {
                Some(Run::new(example.id(), settings(&Current)))
            }
            _ => self
                .last
                .get()
                .filter(|_| self.is_current())
                .map(|it| it.run.clone()),
        }
    }

    /// Whether the data on screen is of another gene than 16S. Reactive.
    pub fn is_other_marker(self) -> bool {
        self.is_current()
            && (self.last.read().as_ref()).is_some_and(|it| it.results().is_other_marker())
    }

    /// Asks once more for an analysis that failed or was cancelled.
    pub fn retry(self) {
        self.again.notify();
    }

    /// Only the first analysis of a visit can be the precomputed one: by the second there is a worker.
    async fn analyse(self, wanted: Wanted, is_first: bool) {
        let (source, first) = (wanted.0, Source::Example(&examples::ALL[0]));
        let stored =
            match is_first && wanted == (first, Settings::default(), Analyse::default(), None) {
                true => backend().precomputed::<Analyse>("first").await,
                false => None,
            };
        let is_stored = stored.is_some();
        let reading = Reading {
            source,
            settings: wanted.1.clone(),
        };
        let files = match is_stored {
            true => Ok(examples::ALL[0].id()),
            false => {
                backend().connect();
                source.load().await
            }
        };
        let files = match files {
            Ok(files) => files,
            Err(failure) => return self.fail(reading, None, &failure).await,
        };
        let analysis = match finish(wanted, files, stored).await {
            Ok(analysis) => analysis,
            Err(failure) => return self.fail(reading, Some(files), &failure).await,
        };
        source.remember(&reading.settings);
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

    async fn fail(self, reading: Reading, files: Option<FilesId>, failure: &Failure) {
        let (last, source) = (self.last.get_untracked(), reading.source);
        let refused = refusal(&reading, files, failure).await;
        let lacks_sequences = refused.as_ref().is_some_and(|it| it.lacks_sequences);
        if let Some(last) = last
            .as_ref()
            .filter(|it| matches!(it.source, Source::Own(_)))
            && lacks_sequences
            && source.first_version() == source
            && last.source.first_version() != source
        {
            let loaded = Reading {
                source: last.source,
                settings: last.asked.clone(),
            };
            address::correct(&loaded.with(source.files()).select());
            return source.forget();
        }

        // The text of a lesson's step is of no other data, so its address stays.
        let goes_back = last.is_some() && !untrack(|| keys::LESSON.is_set());
        let outcome = if goes_back {
            " The previous result stays."
        } else {
            ""
        };
        if failure.is_cancelled() {
            self.phase.set(Phase::Idle);
            alerts::warn(&format!("**Cancelled.**{outcome}"));
            if last
                .as_ref()
                .is_some_and(|it| it.source.first_version() != source.first_version())
            {
                source.remember(&reading.settings);
            }
        } else {
            self.phase.set(Phase::Error);
            let offer = |remedy| Offer::of(remedy, reading.select(), &reading.settings);
            let mut offers: Vec<_> = failure.remedies().iter().map(offer).collect();
            let is_question = failure
                .remedies()
                .iter()
                .filter(|it| it.setting == keys::EDITS.name)
                .count()
                > 1;
            let cause = literal(&failure.to_string());
            let text = match (lacks_sequences, is_question) {
                (true, _) => format!(
                    "**Now add the sequences.** There are none in {}. Drop their FASTA file or distance matrix here, and they are read together.",
                    literal(&source.title())
                ),
                (_, true) => format!("**Your answer is needed.** {cause}"),
                _ => format!("**That could not be analysed.** {cause}"),
            };
            if lacks_sequences {
                offers.clear();
            }
            offers.extend(refused.iter().map(|_| Offer {
                label: "Show the files".to_owned(),
                select: Select::view("data"),
            }));
            alerts::offer(&(text + outcome), offers);
        }
        self.refused.set(refused);
        if goes_back {
            address::correct(&self.way_back.get_value());
        }
    }
}

/// What is kept of a failure that other files or other roles could mend.
async fn refusal(reading: &Reading, files: Option<FilesId>, failure: &Failure) -> Option<Refused> {
    let (files, blamed) = match failure {
        _ if matches!(reading.source, Source::Example(_)) => return None,
        Failure::Query(Error::Input(error)) => (files, Some(error.file.clone())),
        Failure::Query(Error::Unsuitable(_)) => (files, None),
        Failure::Query(Error::TooLarge(_)) => (None, None),
        Failure::Unreadable(file) => (None, Some(file.clone())),
        _ => return None,
    };
    let mut refused = Refused {
        reading: reading.clone(),
        files,
        blamed,
        lacks_sequences: false,
    };
    if let Some(run) = refused.run()
        && let Ok(plan) = backend().ask(&run, ReadPlan).await
    {
        refused.lacks_sequences = reading::lacks_sequences(&reading.source.files(), &plan);
    }
    Some(refused)
}

/// The analysis that was `stored` at build time, or else the worker's.
async fn finish(
    (source, settings, query, reference): Wanted,
    files: FilesId,
    stored: Option<Results>,
) -> Result<Analysis, Failure> {
    let mut run = Run {
        reference,
        ..Run::new(files, settings.clone())
    };
    let results = match stored {
        Some(stored) => stored,
        None => backend().analyse(&run, &query).await?,
    };
    run.settings.floor = run.settings.floor.min(results.sweep.floor);
    Ok(Analysis(Arc::new(analysis::Finished {
        asked: settings,
        source,
        run,
        query,
        results,
        estimate: ArcRwSignal::default(),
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
