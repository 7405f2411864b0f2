//! The reference genomes, which are downloaded only when the curves from build time do not suffice.

use leptos::prelude::*;
use otulab::{
    input::examples,
    results::{BorrowReference, Reference, Run},
    settings::Region,
    span::Coverage,
};

use super::{Source, backend};
use crate::state::backend::{Failure, Latest};

/// Downloads the example of this name, with a progress bar and the means to cancel.
async fn load_example(name: &str) -> Result<(), Failure> {
    Source::Example(examples::find(name)?)
        .load()
        .await
        .map(drop)
}

/// The reference for a part of the gene, or why there is none. The site has those of the whole
/// gene and of V4 ready, and any other is cut from the genomes.
pub async fn borrow(coverage: Coverage) -> Result<Reference, String> {
    let fetch = async {
        match Reference::region_for(coverage)? {
            region @ (Region::Whole | Region::V4) => backend().reference(&region).await,
            region => {
                load_example(Reference::EXAMPLE).await?;
                backend()
                    .ask(&Run::default(), BorrowReference { region })
                    .await
            }
        }
    };
    fetch.await.map_err(|failure: Failure| {
        if failure.is_cancelled() {
            "Nothing is borrowed, since work on the reference was cancelled.".to_owned()
        } else {
            failure.to_string()
        }
    })
}

/// Whether an example is here. It is downloaded once `wanted` holds.
pub fn example_ready(name: &'static str, wanted: Signal<bool>) -> Loaded<()> {
    loaded(wanted, async move || load_example(name).await)
}

/// The outcome of a download, once it has one.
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

    /// Whether it has neither come nor failed. Reactive.
    pub fn is_pending(self) -> bool {
        self.0.read().is_none()
    }
}

/// What `load` gives. It is called once, when `wanted` first holds, and a failure is an alert.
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
