//! Keeps one analysis in step with the address.

mod analysis;
mod reading;
mod reference;
mod source;
mod stash;

use std::sync::Arc;

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use otulab::{
    Error, Threshold,
    cluster::Method,
    input::{FilesId, examples},
    open_files::{Fit, Status},
    plot::{Select, prose::literal, words},
    reference::Reference,
    results::{Analyse, ReadPlan, Results, Run},
    settings::Settings,
};

pub use analysis::Analysis;
pub use reading::{Reading, Refused};
pub use reference::{
    Loaded, estimate, example_ready, genome_curves, load_reference, loaded, own_reference,
    paper_evidence, rests_on_own_reference, set_reference,
};
pub use source::{Source, own_sources, settings, source};
pub use stash::open_files;

use crate::state::{
    address::{
        self, Current, Keys,
        keys::{self, THRESHOLD},
    },
    alerts,
    backend::{Backend, Failure, Latest},
};

thread_local! {
    static BACKEND: Backend = Backend::new();
    static WANTS_ALL: ArcRwSignal<bool> = ArcRwSignal::default();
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

/// Whether the analysis is put off: that of the type strains takes minutes, so it waits until the view
/// needs it and the user has narrowed the data or asked for all of it. Reactive.
pub fn is_spared() -> bool {
    let is_wanted = || {
        WANTS_ALL.with(Get::get)
            || keys::TAXON.is_set()
            || keys::EMBED.is_set()
            || keys::LESSON.is_set()
    };
    matches!(source(), Source::Example(example) if example.name == Reference::EXAMPLE)
        && !(address::route::of(&Current).aligns && is_wanted())
}

/// Analyses all type strains from now on.
pub fn analyse_all() {
    WANTS_ALL.with(|wanted| wanted.set(true));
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
    /// What the last change to the files has replaced, as prose.
    pub news: RwSignal<String>,
    /// What is on trial or else what the address asks for, or `None` while that is files that are not at hand.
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
            news: RwSignal::default(),
            wanted: Memo::new(|_| {
                let trial = Reading::on_trial()
                    .filter(|it| matches!(it.1, Status::Checking | Status::Running));
                let address = || (source().is_at_hand() && !is_spared()).then(Reading::of_address);
                let Reading { source, settings } = trial.map(|it| it.0).or_else(address)?;
                Some((source, settings, analyse(&Current), own_reference()))
            }),
            way_back: StoredValue::default(),
            again: Trigger::new(),
        };
        // Other data in the address ends a trial, and other settings apply to the trial too.
        let named = Memo::new(|_| (source().first_version(), settings(&Current)));
        Effect::new(move |earlier: Option<(Source, Settings)>| {
            let (source, now) = named.get();
            let set = untrack(|| keys::OWN.get());
            untrack(
                || match (earlier.filter(|it| it.0 == source), Reading::on_trial()) {
                    (Some((_, then)), Some((trial, Status::Running))) => {
                        let changed = Settings::ALL
                            .iter()
                            .filter(|it| it.change(&now) != it.change(&then));
                        let change = |all: Settings, it: &otulab::settings::Setting| {
                            all.with(it.name, &it.change(&now).unwrap_or_default())
                        };
                        stash::update(|open| open.edit(changed.fold(trial.settings, change)));
                    }
                    _ => stash::update(|open| open.show(set)),
                },
            );
            (source, now)
        });
        let (latest, spared) = (Latest::new(), Memo::new(|_| is_spared()));
        let status = Memo::new(|_| Reading::on_trial().map(|it| it.1));
        Effect::new(move |earlier: Option<()>| {
            data.again.track();
            let (wanted, is_spared, status) = (data.wanted.get(), spared.get(), status.get());
            let is_on_trial = matches!(status, Some(Status::Checking | Status::Running));
            untrack(|| match wanted {
                Some(wanted) if is_on_trial || !data.is_current() => {
                    // The data that a refused file interrupted is analysed again under the refusal.
                    if earlier.is_some() && status != Some(Status::Refused) {
                        alerts::clear();
                        data.refused.set(None);
                        data.news.set(String::new());
                    }
                    Source::release_all_but(data.last.get().map(|last| last.source));
                    data.phase.set(Phase::Running);
                    latest.spawn(data.analyse(wanted, earlier.is_none()));
                }
                _ => {
                    latest.spawn(async {});
                    let is_of_a_trial = |it: &Refused| !it.reading.source.is_at_hand();
                    if data.refused.read().as_ref().is_some_and(is_of_a_trial) {
                        data.discard();
                    }
                    if is_spared {
                        data.phase.set(Phase::Done);
                    } else if !data.is_current() {
                        let is_refused = status == Some(Status::Refused);
                        data.phase.set(if is_refused {
                            Phase::Error
                        } else {
                            Phase::Idle
                        });
                    } else if data.phase.get() == Phase::Running || alerts::all().is_empty() {
                        data.phase.set(Phase::Done);
                    }
                }
            });
        });
        Effect::new(move || {
            address::track();
            if data.is_current() && untrack(Reading::on_trial).is_none() {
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
        match untrack(Reading::on_trial) {
            Some((trial, _)) => stash::update(|open| open.edit(trial.settings)),
            None => self.again.notify(),
        }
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
        let trial = untrack(Reading::on_trial)
            .filter(|it| it.0 == reading)
            .map(|it| it.1);
        if trial == Some(Status::Checking) {
            let (fit, _) = fit(&Run::new(files, reading.settings)).await;
            return stash::update(|open| open.checked(fit));
        }
        let analysis = match finish(wanted, files, stored).await {
            Ok(analysis) => analysis,
            Err(failure) => return self.fail(reading, Some(files), &failure).await,
        };
        match trial {
            Some(_) => self.accept(&reading),
            None => source.remember(&reading.settings),
        }
        keep_slider_above(analysis.floor());
        self.last.set(Some(analysis.clone()));
        // Lets the views draw before the state says `done`. Accepting a trial ends this task, so that takes another.
        leptos::task::spawn_local(async move {
            TimeoutFuture::new(0).await;
            if untrack(|| self.is_current()) {
                let is_refused = self.refused.read_untracked().is_some();
                self.phase.set(if is_refused {
                    Phase::Error
                } else {
                    Phase::Done
                });
                backend().shown();
            }
        });
        if is_stored {
            backend().warm_up(analysis.run.clone()).await;
        }
    }

    async fn fail(self, reading: Reading, files: Option<FilesId>, failure: &Failure) {
        let (files, blamed) = match failure {
            Failure::Query(Error::Input(error)) => (files, Some(error.file.clone())),
            Failure::Query(Error::Unsuitable(_)) => (files, None),
            Failure::Unreadable(file) => (None, Some(file.clone())),
            _ => (None, None),
        };
        let is_example = matches!(reading.source, Source::Example(_));
        let mut refused = Refused {
            reading,
            files,
            blamed,
            has_traces: false,
        };
        let mut found = Fit::default();
        if let Some(run) = refused.run().filter(|_| !is_example) {
            (found, refused.has_traces) = fit(&run).await;
        }
        let is_on_trial = untrack(Reading::on_trial).is_some_and(|it| it.0 == refused.reading);
        if is_on_trial {
            stash::update(|open| open.refuse(&found));
            if untrack(Reading::on_trial).is_none_or(|it| it.1 != Status::Refused) {
                return;
            }
        }

        // The text of a lesson's step is of no other data, so its address stays.
        let has_last = self.last.read_untracked().is_some();
        let goes_back = has_last && !is_on_trial && !untrack(|| keys::LESSON.is_set());
        let outcome = if goes_back || (has_last && is_on_trial) {
            " The previous result stays."
        } else {
            ""
        };
        let answers = failure
            .remedies()
            .iter()
            .filter(|it| it.setting == keys::EDITS.name);
        let cause = literal(&failure.to_string());
        let (phase, text) = match answers.count() {
            _ if failure.is_cancelled() => (Phase::Idle, "**Cancelled.**".to_owned()),
            0 | 1 => (
                Phase::Error,
                format!("**That could not be analysed.** {cause}"),
            ),
            _ => (Phase::Error, format!("**Your answer is needed.** {cause}")),
        };
        self.phase.set(phase);
        alerts::refuse(text + outcome, failure.remedies().to_vec());
        let can_be_mended =
            is_on_trial || refused.files.is_some() || !failure.remedies().is_empty();
        self.refused.set(can_be_mended.then_some(refused));
        if goes_back {
            address::correct(&self.way_back.get_value());
        }
    }
}

/// How the files of a run fit together, and whether they have Sanger reads.
async fn fit(run: &Run) -> (Fit, bool) {
    let plan = backend().ask(run, ReadPlan).await.unwrap_or_default();
    let trial = untrack(|| open_files(|open| open.trial.clone()));
    let has_traces = plan.check().is_ok() && plan.parts.iter().any(|part| part.read().is_some());
    (
        trial
            .map(|trial| Fit::new(&trial, &plan))
            .unwrap_or_default(),
        has_traces,
    )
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
    run.by_probability = query.extra == Some(Method::Conspecific);
    if run.by_probability {
        load_reference(reference).await?;
    }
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
            "The threshold of {threshold} is below the [[floor]], so the slider stands at {to}. A lower floor is under “Settings”."
        ));
        address::correct(&THRESHOLD.select(floor));
    }
}
