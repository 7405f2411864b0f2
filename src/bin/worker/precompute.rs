//! Computes the results that the site ships ready-made, so that its first screens need no worker.
//!
//! The site's build runs this in Node.js, through `scripts/lib/precompute.js`.

use otulab::{
    align::Template,
    engine::encode,
    input::{Source, examples},
    progress::Unwatched,
    results::{Analyse, CountGenomePairs, EstimateSpecies, Query, Run, paper::GatherEvidence},
    settings::Region,
};
use wasm_bindgen::prelude::*;

use crate::SESSION;

#[wasm_bindgen]
extern "C" {
    /// Reads a file of `assets`.
    #[wasm_bindgen(js_namespace = host, js_name = readAsset)]
    fn read_asset(file: &str) -> Vec<u8>;

    /// Writes a result under the name by which the page asks for it.
    #[wasm_bindgen(js_namespace = host)]
    fn save(name: &str, result: Vec<u8>);
}

/// Saves the analysis of the first example, the conspecific probabilities of the `genomes` example, and the
/// evidence for the paper's claims. It also saves the species estimate for the first example and for each
/// example without known species.
#[wasm_bindgen]
pub fn precompute() -> Result<(), JsError> {
    for example in examples::ALL {
        let files = example.files.iter();
        let sources = files
            .map(|file| Source::new(file.name, read_asset(&format!("examples/{}", file.name))));
        SESSION.add_files(example.id(), sources.collect());
    }
    let first = SESSION.pipeline(Run::default(), &Unwatched);
    save("first", encode(&Analyse::default().answer(&first)?));
    for name in ["whole", "v4"] {
        let region: Region = name.parse().expect("both are names of regions");
        save(name, encode(&CountGenomePairs { region }.answer(&first)?));
    }
    let template = Source::new(Template::FILE, read_asset(Template::FILE)).into();
    save(
        "paper",
        encode(
            &GatherEvidence {
                is_own: false,
                template,
            }
            .answer(&first)?,
        ),
    );
    for example in examples::ALL {
        let pipeline = first.of(example.id());
        let dataset = pipeline.dataset()?;
        if (dataset.why_no_optimum().is_some() || example.id() == first.files)
            && dataset.coverage.is_16s()
        {
            let name = format!("estimate-{}", example.id().0);
            save(&name, encode(&EstimateSpecies.answer(&pipeline)?));
        }
    }
    Ok(())
}
