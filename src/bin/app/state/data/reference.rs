//! The reference genomes, which are downloaded only when the curves from build time do not suffice.

use leptos::prelude::*;
use otulab::{
    analysis::Reference,
    input::examples,
    prepare::{Coverage, Region},
    service::{FilesId, Lend},
};

use super::{Source, backend};
use crate::state::backend::{Failure, Latest};

/// The files of the example of this name.
pub async fn load_example(name: &str) -> Result<FilesId, Failure> {
    Source::Example(examples::find(name)?).load().await
}

/// The reference for a part of the gene, or why there is none. The site has those of the whole
/// gene and of V4 ready, and any other is cut from the genomes.
pub async fn borrow(coverage: Coverage) -> Result<Reference, String> {
    let fetch = async {
        match Reference::region_for(coverage)? {
            region @ (Region::Whole | Region::V4) => backend().reference(&region).await,
            region => {
                let reference = load_example(Reference::EXAMPLE).await?;
                Ok((*backend().ask(Lend { reference, region }).await?).clone())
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

/// The files of the reference, which are downloaded once `wanted` holds.
pub fn reference_files(wanted: Signal<bool>) -> RwSignal<Option<FilesId>> {
    loaded(wanted, async || load_example(Reference::EXAMPLE).await)
}

/// What `load` gives. It is called once, when `wanted` first holds, and a failure is an alert.
pub fn loaded<T: Send + Sync + 'static>(
    wanted: Signal<bool>,
    load: impl AsyncFn() -> Result<T, Failure> + Copy + 'static,
) -> RwSignal<Option<T>> {
    let (value, latest) = (RwSignal::new(None), Latest::new());
    Effect::new(move |started: Option<bool>| {
        let starts = started != Some(true) && wanted.get();
        if starts {
            latest.spawn(async move {
                match load().await {
                    Ok(loaded) => value.set(Some(loaded)),
                    Err(failure) => failure.alert(),
                }
            });
        }
        starts
    });
    value
}
