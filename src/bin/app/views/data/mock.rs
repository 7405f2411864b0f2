//! Checks the OTUs of a mock community against its true sequences.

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

/// Makes `files` the true sequences. They are tried first, so that unsuitable files leave the current ones in place.
fn open_truth(analysis: Analysis, files: Vec<File>) {
    let check = async move {
        let files = backend().load(Origin::Files(named(files))).await?;
        let query = CheckMock {
            truth: Some(files),
            sample: untrack(|| SAMPLE.text()),
        };
        if backend().ask(&analysis.run, query).await?.is_none() {
            let reason =
                "These files contain no sequences. Open a FASTA file of the true sequences.";
            return Err(Failure::Query(Error::unsuitable(reason)));
        }
        alerts::clear();
        TRUTH.with(|truth| truth.set(Some((analysis.source.first_version(), files))));
        Ok(())
    };
    spawn_local(async move {
        if let Err(failure) = check.await {
            failure.alert_unless_cancelled();
        }
    });
}

/// Handles files dropped on this view. If the user's own data is open, FASTA files are taken as its true sequences.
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

/// Recognises FASTA by its first character, or by the file name if the file is gzipped.
async fn is_fasta(file: &File) -> bool {
    if let Some(name) = file.name().to_lowercase().strip_suffix(".gz") {
        return [".fa", ".fas", ".fasta", ".fna", ".ffn"]
            .iter()
            .any(|ending| name.ends_with(ending));
    }
    let Ok(start) = file.slice_with_i32_and_i32(0, 256) else {
        return false;
    };
    let text = JsFuture::from(start.text())
        .await
        .ok()
        .and_then(|text| text.as_string());
    text.is_some_and(|text| text.trim_start().starts_with('>'))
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
    withhold_embeds(move || asked.get().is_some_and(|reply| reply.query.truth.is_some()));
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
            "The number of OTUs can be right even when the OTUs are wrong. To check them, **open the true \
             sequences**: the known 16S genes of the strains.",
        ),
        paragraph(
            "A [[mock community]] is a mixture of known strains. First open its raw reads, or the OTUs that another \
             program made from them. Then drop a FASTA file of the strains’ 16S genes here. Each OTU will be classed as \
             exact, near (at least 97% identical), [[chimera|chimeric]] or other, and any true sequences that were \
             missed will be listed.",
        ),
        paragraph("If you have no mock community, you can [simulate one](?view=simulator)."),
    ])
}

/// A row for each OTU, and for each true sequence that is missed.
pub fn verdicts(mock: &Mock) -> Rows {
    let table = headed(mock.table(), &["OTU", "Class", "True sequence", "Identity"]);
    Rows::new(
        "Each OTU, followed by any true sequences that were missed",
        table,
    )
}

fn checked(mock: Arc<Mock>) -> AnyView {
    let missed = mock.missed();
    let headline = format!(
        "**{} of {}**{} {} a true sequence exactly. Of the {}, {} {} missed.",
        words::count(mock.count(Class::Exact)),
        words::counted(mock.verdicts.len(), "OTU"),
        mock.sample
            .as_ref()
            .map(|sample| format!(" in the sample {}", literal(sample)))
            .unwrap_or_default(),
        agreeing(mock.count(Class::Exact), "matches", "match"),
        words::counted(mock.truth.len(), "true sequence"),
        words::count(missed.len() as u64),
        agreeing(missed.len(), "was", "were")
    );
    let names = match missed.len() {
        0 => String::new(),
        1..=20 => format!("**Missed:** {}.", literal(&missed.join(", "))),
        _ => "The missed sequences are listed at the end of the table.".to_owned(),
    };
    let samples = (mock.samples.len() > 1).then(|| {
        let each = mock
            .samples
            .iter()
            .map(|sample| (sample.clone(), sample.clone()));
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
            "An exact OTU is identical to part of a true sequence. Every true sequence that contains that part counts as \
             found. A [[chimera]] is made of parts of several true sequences. “Other” means a contaminant, or a sequence \
             with many errors.",
            move || Some(results::mock_check(&mock)),
        ),
        data_table("mock-verdicts", rows),
    ])
}
