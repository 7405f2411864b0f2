//! The OTUs of a mock community against its true sequences.

use std::sync::Arc;

use leptos::{prelude::*, task::spawn_local};
use otulab::{
    Error,
    input::FilesId,
    reads::{Class, Mock},
    results::{self, CheckMock},
    table::Cell,
};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use crate::{
    state::{
        backend::{Failure, named},
        *,
    },
    ui::*,
    views::{Body, View},
};

/// The sample that is checked.
const SAMPLE: Key = Key::selection("sample");

pub const VIEW: View = View {
    name: "mock",
    question: "Are the OTUs of a mock community right?",
    slider: false,
    keys: &[SAMPLE],
    body: Body::Analysis(body),
};

thread_local! {
    /// The true sequences, and the data that they were opened for.
    static TRUTH: ArcRwSignal<Option<(Source, FilesId)>> = ArcRwSignal::new(None);
}

/// Makes `files` the truth once they have given a result, so that wrong ones leave the last in place.
fn open_truth(analysis: Analysis, files: Vec<File>) {
    let check = async move {
        let files = backend().load(Origin::Files(named(files))).await?;
        let query = CheckMock {
            truth: Some(files),
            sample: untrack(|| SAMPLE.text()),
        };
        if backend().ask(&analysis.run, query).await?.is_none() {
            let reason = "These files hold no sequences. Give the true ones as FASTA.";
            return Err(Failure::Query(Error::unsuitable(reason)));
        }
        alerts::clear();
        TRUTH.with(|truth| truth.set(Some((analysis.source.first_version(), files))));
        Ok(())
    };
    spawn_local(async move {
        if let Some(failure) = check.await.err().filter(|it| !it.is_cancelled()) {
            failure.alert();
        }
    });
}

/// Takes files that are dropped on this view. FASTA on the user's own data is its truth.
pub fn take(data: Data, files: Vec<File>) {
    let mut is_truth = untrack(|| data.is_current() && !matches!(source(), Source::Example(_)));
    spawn_local(async move {
        for file in &files {
            is_truth = is_truth && is_fasta(file).await;
        }
        match data.last.get_untracked().filter(|_| is_truth) {
            Some(analysis) => open_truth(analysis, files),
            None => data.open(files),
        }
    });
}

/// By its first character, or for a gzipped file by its name.
async fn is_fasta(file: &File) -> bool {
    if let Some(name) = file.name().to_lowercase().strip_suffix(".gz") {
        return [".fa", ".fas", ".fasta", ".fna", ".ffn"]
            .iter()
            .any(|it| name.ends_with(it));
    }
    let Ok(start) = file.slice_with_i32_and_i32(0, 256) else {
        return false;
    };
    let text = JsFuture::from(start.text())
        .await
        .ok()
        .and_then(|it| it.as_string());
    text.is_some_and(|it| it.trim_start().starts_with('>'))
}

fn body(analysis: &Analysis) -> AnyView {
    let asked = ask(analysis, |analysis| {
        let truth = TRUTH
            .with(Get::get)
            .filter(|truth| truth.0 == analysis.source.first_version());
        Some(CheckMock {
            truth: truth.map(|truth| truth.1),
            sample: SAMPLE.text(),
        })
    });
    withhold_embeds(move || asked.get().is_some_and(|it| it.query.truth.is_some()));
    let shown = asked.block(|mock| mock.clone().map(Arc::new).map_or_else(invitation, checked));
    let analysis = analysis.clone();
    let picker = file_button("button", "Open the true sequences", move |files| {
        open_truth(analysis.clone(), files)
    });
    stack(vec![asked.failure(), shown, controls(vec![picker])])
}

fn invitation() -> AnyView {
    stack(vec![
        finding(
            "The right number of OTUs can come about for the wrong reasons. **Give the true sequences** to find out.",
        ),
        paragraph(
            "A [[mock community]] is mixed from known strains. Open its raw reads, or OTUs that another program \
             made of them, and then drop here a FASTA file of the strains’ 16S genes. Each OTU is classed as exact, near, \
             [[chimera|chimeric]] or other, and the true sequences that were missed are named.",
        ),
        paragraph("No mock community at hand? [Simulate one](?view=simulator)."),
    ])
}

/// A row for each OTU, and for each true sequence that is missed.
pub fn verdicts(mock: &Mock) -> Rows {
    let table = headed(mock.table(), &["OTU", "Class", "True sequence", "Identity"]);
    Rows::new("Each OTU, then each true sequence that is missed", table)
}

fn checked(mock: Arc<Mock>) -> AnyView {
    let missed = mock.missed();
    let headline = format!(
        "**{} of {}**{} match a true sequence exactly, and {} of the {} {} missed.",
        words::count(mock.count(Class::Exact)),
        words::counted(mock.verdicts.len(), "OTU"),
        mock.sample
            .as_ref()
            .map(|it| format!(" of the sample {}", literal(it)))
            .unwrap_or_default(),
        words::count(missed.len() as u64),
        words::counted(mock.truth.len(), "true sequence"),
        if missed.len() == 1 { "is" } else { "are" }
    );
    let names = match missed.len() {
        0 => String::new(),
        1..=20 => format!("**Missed:** {}.", literal(&missed.join(", "))),
        _ => "The table ends with those that are missed.".to_owned(),
    };
    let samples = (mock.samples.len() > 1).then(|| {
        let each = mock.samples.iter().map(|it| (it.clone(), it.clone()));
        let choices = each
            .chain(choices(&[(Mock::POOLED, "All together")]))
            .collect();
        menu(
            "The mock community is",
            SAMPLE,
            mock.sample.as_deref().unwrap_or(Mock::POOLED),
            choices,
        )
    });
    let listed = mock.clone();
    let rows = move || {
        let link = |row: &[Cell], column| {
            (column == 0 && row[0] != Cell::Missing)
                .then(|| Select::view("otus").with("record", &row[0]))
        };
        Some(verdicts(&listed).linked(link))
    };
    stack(vec![
        finding(headline),
        controls(samples.into_iter().collect()),
        paragraph(names),
        figure(
            "mock-classes",
            "An exact OTU is a piece of a true sequence, letter for letter, and finds every true sequence that \
             has this piece. A [[chimera]] is pieces of several. “Other” is a contaminant, or full of errors.",
            move || Some(results::mock_check(&mock)),
        ),
        data_table("mock-verdicts", rows),
    ])
}
