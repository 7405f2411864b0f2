//! Exports: the report, and the files that other programs read.

use std::{cell::Cell, sync::Arc};

use gloo::file::Blob;
use leptos::{prelude::*, task::spawn_local};
use otulab::{
    cluster::Method,
    export::{Format, GatherChapters, Report, SumFiles, WriteFile},
    results::{Describe, Run, WriteReads},
    span::Coverage,
};
use wasm_bindgen::UnwrapThrowExt;

use crate::{
    state::*,
    ui::*,
    views::{Body, View, otus::samples, shared::unlabelled},
};

pub const VIEW: View = View {
    name: "downloads",
    question: "What can I download?",
    slider: true,
    keys: &[],
    body: Body::Analysis(body),
};

thread_local! {
    /// The recommended threshold that this view last moved the slider to.
    static RECOMMENDED: Cell<Option<Threshold>> = const { Cell::new(None) };
}

fn body(analysis: &Analysis) -> AnyView {
    // The files use the slider's threshold. Until the user moves the slider, it is set to the recommended threshold.
    let is_untouched = || {
        THRESHOLD
            .get()
            .is_none_or(|threshold| RECOMMENDED.get() == Some(threshold))
    };
    Effect::new(analysis.with(move |analysis| {
        if let Some(best) = analysis.best().filter(|_| is_untouched()) {
            RECOMMENDED.set(Some(best.threshold));
            if THRESHOLD.get() != Some(best.threshold) {
                address::correct(&THRESHOLD.select(best.threshold));
            }
        }
    }));
    let is_awaited = Signal::derive(analysis.with(move |analysis| {
        let is_estimating = analysis.results().is_estimated()
            && analysis.estimate().is_none()
            && analysis.estimate_failure().is_none();
        is_estimating && is_untouched()
    }));
    let files = |formats: &[Format]| {
        let rows = formats.iter().map(|&format| file(analysis, format));
        group("downloads", rows.collect())
    };
    let own = analysis.clone();
    let save_report = move || save("report.html".to_owned(), report(own.clone()));
    let report = row(
        button("report.html", save_report),
        "A printable report with figures, settings, checksums and a command that repeats the analysis",
    );
    let singles = Vec::from_iter(
        Format::ALL
            .into_iter()
            .filter(|format| !Format::BUNDLES.contains(format)),
    );
    let downloads = stack(vec![
        finding(analysis.with(summary)),
        live(analysis.with(choice)),
        isolates(analysis),
        columns(vec![
            section(
                "Export for another program",
                vec![files(&Format::BUNDLES), group("downloads", vec![report])],
            ),
            section(
                "Methods",
                vec![
                    paragraph(methods(analysis)),
                    aside("Each zip file includes this paragraph and its citations."),
                ],
            ),
        ]),
        folded(
            "Single files",
            vec![
                files(&singles),
                aside(
                    "The counts of any [excluded sequences](?view=data) are in a last row named `SetAside`, so every \
                     sample keeps its total.",
                ),
            ],
        ),
    ]);
    let waiting =
        analysis.with(move |analysis| is_awaited.get().then(|| unlabelled::assumption(analysis)));
    stack(vec![live(waiting), unless(is_awaited, downloads)])
}

/// The paragraph that says how the OTUs on screen were made.
fn methods(analysis: &Analysis) -> Text {
    let asked = ask(analysis, |analysis| {
        Some(WriteFile {
            format: Format::Methods,
            method: method(),
            threshold: analysis.threshold(),
            date: String::new(),
            start: 0,
        })
    });
    steady(move || {
        asked.settled(|part| {
            let text = String::from_utf8_lossy(&part.bytes);
            literal(text.lines().next().unwrap_or_default())
        })
    })
}

/// The files of Sanger reads, if there are any.
fn isolates(analysis: &Analysis) -> AnyView {
    match analysis.results().sanger {
        [0, _] => aside(""),
        _ => section(
            "Your isolates",
            vec![
                reads(&analysis.run),
                aside(
                    "[The table of isolates](?view=answer) and [the table of reads](?view=traces) each have their own TSV \
                     download.",
                ),
            ],
        ),
    }
}

/// A download button for each file that is made from the Sanger reads.
pub fn reads(run: &Run) -> AnyView {
    let files = [
        (
            WriteReads::Joined,
            "isolates.fasta",
            "Each isolate, joined from its reads (FASTA)",
        ),
        (
            WriteReads::Trimmed,
            "trimmed.fasta",
            "Each usable read, after trimming (FASTA)",
        ),
        (
            WriteReads::Calls,
            "calls.fastq",
            "Every base call with its quality (FASTQ)",
        ),
    ];
    let rows = files.map(|(query, name, label)| {
        let run = run.clone();
        let write = move || {
            let run = run.clone();
            save(name.to_owned(), async move {
                let bytes = backend().ask(&run, query).await?;
                Ok(Blob::new_with_options(
                    &bytes[..],
                    Some(Format::Sequences.media_type()),
                ))
            });
        };
        row(button(name, write), label)
    });
    group("downloads", rows.into())
}

/// Lets the user choose the recommended threshold, 97%, or the slider's threshold.
fn choice(analysis: &Analysis) -> Option<AnyView> {
    let best = analysis
        .best()
        .filter(|_| method() != Method::Conspecific)?;
    let mut thresholds = vec![(best.threshold, "Recommended")];
    for other in [
        (Threshold::CONVENTIONAL.max(analysis.floor()), "Customary"),
        (analysis.threshold(), "The slider"),
    ] {
        if thresholds.iter().all(|known| known.0 != other.0) {
            thresholds.push(other);
        }
    }
    let choices = thresholds
        .into_iter()
        .map(|(at, name)| (at.to_string(), format!("{name}: {}", words::threshold(at))));
    let offer = analysis.results().is_estimated().then(|| {
        paragraph("Or [use species-level OTUs](?method=conspecific), which need no threshold.")
    });
    let value = Signal::stored(analysis.threshold().to_string());
    let buttons = segments_with("Cluster at", THRESHOLD, value, choices.collect());
    Some(controls([buttons].into_iter().chain(offer).collect()))
}

fn summary(analysis: &Analysis) -> String {
    let (method, threshold) = (method(), analysis.threshold());
    let place = words::clustering(method, threshold);
    match analysis.results().sweep.get(method, threshold) {
        Some(scores) => format!(
            "These files contain the **{}** made by {place}.",
            words::counted(scores.otus, "OTU")
        ),
        None => format!("No OTUs can be made from this data by {place}."),
    }
}

fn row(action: AnyView, text: impl Into<Text>) -> AnyView {
    group("download", vec![action, styled("", text.into())])
}

/// A download button for a file, or the reason why that file cannot be made.
fn file(analysis: &Analysis, format: Format) -> AnyView {
    let has_sequences = analysis.results().coverage != Coverage::Unknown;
    let refusal = Memo::new(move |_| format.check(method(), has_sequences).err());
    // A large file arrives in parts. This counts the megabytes that have arrived.
    let (analysis, ready) = (analysis.clone(), RwSignal::new(None));
    let label = move || match ready.get() {
        Some(megabytes) => format!("Writing the file: {} MB so far…", words::count(megabytes)),
        None => format.label().to_owned(),
    };
    live(move || {
        let analysis = analysis.clone();
        let write = move || {
            let (run, needs_names) = (analysis.run.clone(), analysis.results().is_estimated());
            let query = untrack(|| WriteFile {
                format,
                method: method(),
                threshold: analysis.threshold(),
                date: download::now(),
                start: 0,
            });
            save(
                format.file_name_at(query.method, query.threshold),
                async move {
                    let file = gather(run, needs_names, query, ready).await;
                    ready.try_set(None);
                    file
                },
            );
        };
        Some(match refusal.get() {
            Some(reason) => row(aside(format.file_name()), literal(&reason.to_string())),
            None => row(button(format.file_name(), write), label),
        })
    })
}

/// Passes each part to the browser as it arrives, so that neither the page nor the worker holds the whole file.
async fn gather(
    mut run: Run,
    needs_names: bool,
    mut query: WriteFile,
    ready: RwSignal<Option<u64>>,
) -> Result<Blob, Failure> {
    run.is_named = needs_names
        && query.format.has_names()
        && load_reference(run.reference)
            .await
            .inspect_err(Failure::alert)
            .is_ok();
    let (parts, mut bytes) = (js_sys::Array::new(), 0);
    loop {
        let part = backend().ask(&run, query.clone()).await?;
        parts.push(Blob::new(&part.bytes[..]).as_ref());
        bytes += part.bytes.len() as u64;
        let Some(next) = part.next else { break };
        query.start = next;
        ready.try_set(Some(bytes >> 20));
    }
    let options = web_sys::BlobPropertyBag::new();
    options.set_type(query.format.media_type());
    let file = web_sys::Blob::new_with_blob_sequence_and_options(&parts, &options);
    Ok(file.unwrap_throw().into())
}

async fn report(analysis: Analysis) -> Result<Blob, Failure> {
    let (run, marks) = (&analysis.run, untrack(|| analysis.marks()));
    let summary = backend().ask(run, Describe).await?;
    let inputs = backend().ask(run, SumFiles).await?;
    let estimate = match untrack(|| analysis.estimate()) {
        None if analysis.results().is_estimated() => data::estimate(run).await.ok().map(Arc::new),
        known => known,
    };
    let marks = analysis
        .results()
        .marks(marks.method, marks.threshold, estimate.as_deref());
    let names_isolates =
        analysis.results().isolates.is_some() && load_reference(run.reference).await.is_ok();
    let query = GatherChapters {
        names_isolates,
        study: untrack(samples::study),
        threshold: marks.threshold,
    };
    let chapters = backend().ask(run, query).await?;
    let reference = run
        .reference
        .into_iter()
        .flat_map(|files| backend().files(files));
    let report = Report {
        results: analysis.results(),
        summary: &summary,
        chapters: &chapters,
        settings: &run.settings,
        estimate: estimate.as_deref(),
        reference: &Vec::from_iter(reference.map(|file| file.0)),
        marks,
        inputs: &inputs,
        example: match analysis.source {
            Source::Example(example) => Some(example),
            _ => None,
        },
        date: &download::now(),
    };
    Ok(Blob::new_with_options(&*report.html(), Some("text/html")))
}

fn save(name: String, file: impl Future<Output = Result<Blob, Failure>> + 'static) {
    spawn_local(async move {
        match file.await {
            Ok(file) => download::save_blob(&name, file),
            Err(failure) if failure.is_cancelled() => {}
            Err(failure) => alerts::warn(&format!(
                "**{name} could not be made.** {}",
                literal(&failure.to_string())
            )),
        }
    });
}
