//! The reference and other examples, which are downloaded only when a view needs them.

use std::sync::Arc;

use leptos::prelude::*;
use otulab::{
    input::{FilesId, examples},
    reference::Reference,
    results::paper::{Evidence, GatherEvidence},
    results::{CountGenomePairs, Estimate, EstimateSpecies, GenomeCurves, Run},
    settings::Region,
};

use super::{Analysis, Data, Source, backend};
use crate::state::backend::{Failure, Latest};

thread_local! {
    static OWN: ArcRwSignal<Option<FilesId>> = ArcRwSignal::default();
    /// How many parts of the page want the reference.
    static WANTED: ArcRwSignal<usize> = ArcRwSignal::default();
}

/// The user's own reference, if there is one. It lasts as long as the tab. Reactive.
pub fn own_reference() -> Option<FilesId> {
    OWN.with(Get::get)
}

/// Replaces the built-in reference with files that the backend has loaded. `None` restores the built-in one.
pub fn set_reference(files: Option<FilesId>) {
    OWN.with(|own| own.set(files));
}

/// Whether anything on screen depends on the user's own reference. Reactive.
pub fn uses_own_reference() -> bool {
    let is_estimated = |data: Data| {
        let last = data.last.read();
        last.as_ref()
            .is_some_and(|last| last.results().is_estimated())
    };
    own_reference().is_some()
        && (WANTED.with(Get::get) > 0 || use_context().is_some_and(is_estimated))
}

/// Downloads the example with this name. It shows progress, and can be cancelled.
async fn load_example(name: &str) -> Result<(), Failure> {
    Source::Example(examples::find(name)?)
        .load()
        .await
        .map(drop)
}

/// Downloads the built-in reference, unless the user has their `own`.
pub async fn load_reference(own: Option<FilesId>) -> Result<(), Failure> {
    match own {
        Some(_) => Ok(()),
        None => load_example(Reference::EXAMPLE).await,
    }
}

/// The conspecific probabilities of the example `genomes`, for the whole gene or for V4.
pub async fn genome_curves(region: Region) -> Result<GenomeCurves, Failure> {
    if let Some(curves) = backend()
        .precomputed::<CountGenomePairs>(&region.to_string())
        .await
    {
        return Ok(curves);
    }
    load_example(GenomeCurves::EXAMPLE).await?;
    backend()
        .ask(&Run::default(), CountGenomePairs { region })
        .await
}

/// The evidence for the paper's claims from the examples.
pub async fn paper_evidence() -> Result<Evidence, Failure> {
    if let Some(evidence) = backend().precomputed::<GatherEvidence>("paper").await {
        return Ok(evidence);
    }
    for name in Evidence::EXAMPLES.into_iter().chain([Reference::EXAMPLE]) {
        load_example(name).await?;
    }
    let template = backend().template().await?;
    let query = GatherEvidence {
        is_own: false,
        template,
    };
    backend().ask(&Run::default(), query).await
}

/// The estimate for a run. The examples' estimates are precomputed, so they need no download of the reference.
pub async fn estimate(run: &Run) -> Result<Estimate, Failure> {
    if examples::with_id(run.files).is_some()
        && *run == Run::new(run.files, Default::default())
        && let Some(estimate) = backend()
            .precomputed::<EstimateSpecies>(&format!("estimate-{}", run.files.0))
            .await
    {
        return Ok(estimate);
    }
    load_reference(run.reference).await?;
    backend().ask(run, EstimateSpecies).await
}

impl Analysis {
    /// The estimate for data that has known species, once it has arrived. The reference is downloaded only if
    /// `is_wanted`.
    pub fn estimate_if(&self, is_wanted: bool) -> Signal<Option<Arc<Estimate>>> {
        let run = StoredValue::new(Run {
            by_probability: false,
            ..self.run.clone()
        });
        let estimate = loaded(is_wanted.into(), async move || {
            Ok(estimate(&run.get_value()).await.ok().map(Arc::new))
        });
        Signal::derive(move || estimate.get().flatten())
    }

    /// Whether the reference has loaded. Its download starts when `wanted` becomes true.
    pub fn reference_ready(&self, wanted: Signal<bool>) -> Loaded<()> {
        Effect::new(move || {
            if wanted.get() {
                WANTED.with(|users| users.update(|count| *count += 1));
                on_cleanup(|| WANTED.with(|users| users.update(|count| *count -= 1)));
            }
        });
        let own = self.run.reference;
        loaded(wanted, async move || load_reference(own).await)
    }

    /// The run, and whether the reference is still awaited. For data without known species, the run becomes
    /// [named](Run::is_named) once the reference has loaded. If the download fails, the run stays as it is.
    pub fn named_run(&self) -> (Signal<Run>, Signal<bool>) {
        let (is_wanted, run) = (self.results().is_estimated(), self.run.clone());
        let ready = self.reference_ready(is_wanted.into());
        let named = move || Run {
            is_named: ready.get().is_some(),
            ..run.clone()
        };
        (
            Signal::derive(named),
            Signal::derive(move || is_wanted && ready.is_pending()),
        )
    }
}

/// Whether an example has loaded. Its download starts when `wanted` becomes true.
pub fn example_ready(name: &'static str, wanted: Signal<bool>) -> Loaded<()> {
    loaded(wanted, async move || load_example(name).await)
}

/// The outcome of a download, once it has finished.
pub struct Loaded<T>(RwSignal<Option<Option<T>>>);

impl<T> Clone for Loaded<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Loaded<T> {}

impl<T: Clone + Send + Sync + 'static> Loaded<T> {
    /// What was loaded. Reactive.
    pub fn get(self) -> Option<T> {
        self.0.get().flatten()
    }

    /// Whether the download is still to finish or fail. Reactive.
    pub fn is_pending(self) -> bool {
        self.0.read().is_none()
    }
}

/// Calls `load` once, when `wanted` first becomes true. A failure is shown as an alert.
pub fn loaded<T: Send + Sync + 'static>(
    wanted: Signal<bool>,
    load: impl AsyncFn() -> Result<T, Failure> + Copy + 'static,
) -> Loaded<T> {
    let (value, latest) = (RwSignal::new(None), Latest::new());
    Effect::new(move |started: Option<bool>| {
        let starts = started != Some(true) && wanted.get();
        if starts {
            latest.spawn(
                async move { value.set(Some(load().await.inspect_err(Failure::alert).ok())) },
            );
        }
        starts
    });
    Loaded(value)
}
