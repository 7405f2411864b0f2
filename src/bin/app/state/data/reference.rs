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

async fn load() -> Result<FilesId, Failure> {
    Source::Example(examples::find(Reference::EXAMPLE)?)
        .load()
        .await
}

/// The reference for a part of the gene, or why there is none. The site has those of the whole
/// gene and of V4 ready, and any other is cut from the genomes.
pub async fn borrow(coverage: Coverage) -> Result<Reference, String> {
    let fetch = async {
        match Reference::region_for(coverage)? {
            region @ (Region::Whole | Region::V4) => backend().reference(&region).await,
            region => {
                let reference = load().await?;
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
    let (files, latest) = (RwSignal::new(None), Latest::new());
    Effect::new(move |started: Option<bool>| {
        let starts = started != Some(true) && wanted.get();
        if starts {
            latest.spawn(async move {
                match load().await {
                    Ok(loaded) => files.set(Some(loaded)),
                    Err(failure) => failure.alert(),
                }
            });
        }
        starts
    });
    files
}
