//! Keeps one analysis in step with the address. Start with [`Data::start`].
//!
//! A change to the user's files is first analysed as a *trial*. It replaces the data on screen only if it succeeds.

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
    paper_evidence, set_reference, uses_own_reference,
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

/// The page's connection to the worker.
pub fn backend() -> Backend {
    BACKEND.with(|backend| *backend)
}

/// The files, their settings, the query, and the user's own reference.
type Wanted = (Source, Settings, Analyse, Option<FilesId>);

/// The analysis that an address asks for. It includes the chosen algorithm if that is not one of the paper's five.
pub fn analyse(address: &impl Keys) -> Analyse {
    let extra = address.get(keys::METHOD).and_then(Method::extra);
    Analyse {
        extra,
        keeps_floor: false,
    }
}

/// Whether the analysis is deferred. Analysing all type strains takes minutes, so that waits until the view needs
/// it and the user has either narrowed the data or asked for all of it. Reactive.
pub fn is_deferred() -> bool {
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

/// The state of the latest request for an analysis.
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
    /// The last analysis that finished. It stays if a later analysis fails or is cancelled.
    pub last: RwSignal<Option<Analysis>>,
    /// The latest files and settings, if the library refused to read or analyse them.
    pub refused: RwSignal<Option<Refused>>,
    /// A message that says what the last change to the files replaced, as prose.
    pub news: RwSignal<String>,
    /// What should be analysed: the trial, or else what the address asks for. It is `None` if those files are
    /// not open.
    wanted: Memo<Option<Wanted>>,
    /// The values of the keys when `last` was current. A failure restores them.
    last_good_keys: StoredValue<Select>,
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
                    .filter(|(_, status)| matches!(status, Status::Checking | Status::Running));
                let address =
                    || (source().is_available() && !is_deferred()).then(Reading::of_address);
                let Reading { source, settings } =
                    trial.map(|(reading, _)| reading).or_else(address)?;
                Some((source, settings, analyse(&Current), own_reference()))
            }),
            last_good_keys: StoredValue::default(),
            again: Trigger::new(),
        };
        // Choosing other data ends a trial. Changing a setting applies that change to the trial too.
        let named = Memo::new(|_| (source().first_version(), settings(&Current)));
        Effect::new(move |earlier: Option<(Source, Settings)>| {
            let (source, now) = named.get();
            let set = untrack(|| keys::OWN.get());
            untrack(|| {
                match (
                    earlier.filter(|(earlier, _)| *earlier == source),
                    Reading::on_trial(),
                ) {
                    (Some((_, then)), Some((trial, Status::Running))) => {
                        let changed = Settings::ALL
                            .iter()
                            .filter(|setting| setting.change(&now) != setting.change(&then));
                        let change = |all: Settings, setting: &otulab::settings::Setting| {
                            all.with(setting.name, &setting.change(&now).unwrap_or_default())
                        };
                        stash::update(|open| open.edit(changed.fold(trial.settings, change)));
                    }
                    _ => stash::update(|open| open.show(set)),
                }
            });
            (source, now)
        });
        let (latest, deferred) = (Latest::new(), Memo::new(|_| is_deferred()));
        let status = Memo::new(|_| Reading::on_trial().map(|(_, status)| status));
        Effect::new(move |earlier: Option<()>| {
            data.again.track();
            let (wanted, is_deferred, status) = (data.wanted.get(), deferred.get(), status.get());
            let is_on_trial = matches!(status, Some(Status::Checking | Status::Running));
            untrack(|| match wanted {
                Some(wanted) if is_on_trial || !data.is_current() => {
                    // If a refused file interrupted an analysis, that analysis is run again, and the refusal
                    // stays on screen.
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
                    let is_of_a_trial = |refused: &Refused| !refused.reading.source.is_available();
                    if data.refused.read().as_ref().is_some_and(is_of_a_trial) {
                        data.discard();
                    }
                    if is_deferred {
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
                data.last_good_keys.set_value(address::snapshot());
            }
        });
        // The estimate comes second, so that the OTUs are on screen before the reference is downloaded.
        let estimating = Latest::new();
        Effect::new(move || {
            data.again.track();
            let is_open = |analysis: &Analysis| {
                analysis.results().is_estimated() && untrack(|| analysis.estimate()).is_none()
            };
            let open = data
                .last
                .get()
                .filter(|analysis| data.is_current() && is_open(analysis));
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

    /// The run that the address names, once its files have been read successfully. Reactive.
    pub fn run(self) -> Option<Run> {
        match source() {
            Source::Example(example) if is_deferred() => {
                Some(Run::new(example.id(), settings(&Current)))
            }
            _ => self
                .last
                .get()
                .filter(|_| self.is_current())
                .map(|analysis| analysis.run.clone()),
        }
    }

    /// Whether the data on screen is a gene other than 16S. Reactive.
    pub fn is_other_marker(self) -> bool {
        let is_other = |last: &Analysis| last.results().is_other_marker();
        self.is_current() && self.last.read().as_ref().is_some_and(is_other)
    }

    /// Asks once more for an analysis that failed or was cancelled.
    pub fn retry(self) {
        match untrack(Reading::on_trial) {
            Some((trial, _)) => stash::update(|open| open.edit(trial.settings)),
            None => self.again.notify(),
        }
    }

    /// Only the first analysis of a visit can use the precomputed result. After that, the worker is running anyway.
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
            .filter(|(trial, _)| *trial == reading)
            .map(|(_, status)| status);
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
        // Let the views draw before the state says `done`. Accepting a trial cancels this task, so use a
        // separate one.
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
        let is_on_trial =
            untrack(Reading::on_trial).is_some_and(|(trial, _)| trial == refused.reading);
        if is_on_trial {
            stash::update(|open| open.refuse(&found));
            if untrack(Reading::on_trial).is_none_or(|(_, status)| status != Status::Refused) {
                return;
            }
        }

        // A lesson's text describes only its own data, so in a lesson the address does not go back.
        let has_last = self.last.read_untracked().is_some();
        let goes_back = has_last && !is_on_trial && !untrack(|| keys::LESSON.is_set());
        let outcome = if goes_back || (has_last && is_on_trial) {
            " The previous result is still shown."
        } else {
            ""
        };
        let answers = failure
            .remedies()
            .iter()
            .filter(|remedy| remedy.setting == keys::EDITS.name);
        let cause = literal(&failure.to_string());
        let (phase, text) = match answers.count() {
            _ if failure.is_cancelled() => (Phase::Idle, "**Cancelled.**".to_owned()),
            0 | 1 => (
                Phase::Error,
                format!("**The data could not be analysed.** {cause}"),
            ),
            _ => (Phase::Error, format!("**Your answer is needed.** {cause}")),
        };
        self.phase.set(phase);
        alerts::refuse(text + outcome, failure.remedies().to_vec());
        let can_be_fixed = is_on_trial || refused.files.is_some() || !failure.remedies().is_empty();
        self.refused.set(can_be_fixed.then_some(refused));
        if goes_back {
            address::correct(&self.last_good_keys.get_value());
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

/// Uses the results that were `stored` when the site was built, or else asks the worker.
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
            "The threshold of {threshold} is below the [[floor|minimum identity]], so the slider was moved to {to}. You \
             can lower the minimum identity under “Settings”."
        ));
        address::correct(&THRESHOLD.select(floor));
    }
}
