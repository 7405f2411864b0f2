//! What became of raw reads, and the settings that decide it.

use std::sync::Arc;

use leptos::prelude::*;
use otulab::{
    reads::{FeatureTable, FilterStats},
    results::{self, ReadFeatures},
    settings::Picker,
    table::Table,
};

use crate::{
    state::*,
    ui::*,
    views::{Body, View},
};

pub const VIEW: View = View {
    name: "reads",
    question: "What became of the raw reads?",
    slider: false,
    keys: &[],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    let source = analysis.source;
    let asked = ask(analysis, |_| Some(ReadFeatures));
    let shown = asked.block(move |features| match features {
        Some(features) => described(Arc::new(features.clone())),
        None => invitation(source),
    });
    stack(vec![asked.failure(), shown])
}

/// Leads to where the user can overrule what their files were taken for.
pub fn treatment() -> AnyView {
    aside("Were your files taken for the wrong kind? [Say what each is](?view=data).")
}

fn settings() -> AnyView {
    let fields = vec![
        entry("Most expected errors", MAX_ERRORS, "1"),
        entry("Minimum size", MIN_SIZE, "8 for ZOTUs, 2 for OTUs"),
        entry("Truncate to length", TRUNCATE, "whole reads"),
        entry("Primers to strip", STRIP, "FORWARD,REVERSE"),
    ];
    let help = "A sequence must occur as often as the minimum size to become an OTU. Truncating helps single \
                reads with poor or ragged ends. Common 16S primers are found without being named.";
    folded("Settings for reads", vec![controls(fields), aside(help)])
}

fn invitation(source: Source) -> AnyView {
    let mut blocks = vec![
        finding(
            "This data has no raw reads. **Open FASTQ files** to turn them into ZOTUs and a table.",
        ),
        paragraph(
            "Drop the files of one sample or of many anywhere on this page, as the sequencer wrote them. R1 and \
             R2 files are [[merging|merged]], [[primer|primers]] are stripped, and reads with too many \
             [[expected errors]] are filtered out. The rest are [[denoising|denoised]] into \
             [[ZOTU|ZOTUs (ASVs)]], which every other view then works on.",
        ),
        paragraph("No reads at hand? [Simulate some](?view=simulator)."),
    ];
    if let Source::Own(_) = source {
        blocks.push(treatment());
    }
    stack(blocks)
}

/// What the reads give.
pub fn sentence(features: &FeatureTable) -> String {
    let (total, noun) = (FilterStats::total(&features.samples), features.noun());
    format!(
        "{} of {} give **{}**, which hold {} of them.",
        words::counted(
            total.raw,
            if features.is_paired {
                "read pair"
            } else {
                "read"
            }
        ),
        words::counted(features.samples.len(), "sample"),
        words::counted(features.features.len(), noun),
        words::percent(total.assigned as f64 / total.raw as f64)
    )
}

fn described(features: Arc<FeatureTable>) -> AnyView {
    let noun = features.noun();
    let methods = choices(&[
        ("", "ZOTUs (UNOISE3)"),
        (Picker::Uparse.name(), "OTUs (UPARSE)"),
    ]);
    let mut blocks = vec![finding(sentence(&features))];
    blocks.extend(features.warnings.iter().map(|it| notice(literal(it))));

    let [drawn, listed, saved] = [(); 3].map(|()| features.clone());
    let title = format!("Reads of each {noun} in each sample");
    let table = move || {
        let rows = Rows::new(&title, listed.table());
        Some(rows.linked(|row, column| {
            (column == 0).then(|| Select::view("otus").with("record", &row[0]))
        }))
    };
    let save = move || {
        let mut bytes = Vec::new();
        if saved.write_fasta(&mut bytes).is_ok() {
            download::save(
                &format!("{}s.fasta", noun.to_lowercase()),
                "text/plain",
                &bytes,
            );
        }
    };
    blocks.extend([
        controls(vec![segments("Make", PICK, "", methods)]),
        settings(),
        figure("reads-survival", explanation(&features), move || {
            Some(results::filter_stats(&drawn))
        }),
        fixed_table(
            "reads-steps",
            "Reads left after each step",
            steps(&features),
        ),
        section(
            "The OTU table",
            vec![
                paragraph(picking(&features)),
                data_table("reads-table", table),
                controls(vec![button("Download the sequences", save)]),
                aside(
                    "These are counts of reads, [not of cells](?view=simulator). If a sample is a \
                     [[mock community]], [check it against the truth](?view=mock).",
                ),
            ],
        ),
        treatment(),
    ]);
    stack(blocks)
}

/// The filter statistics, without the steps that these reads did not take.
fn steps(features: &FeatureTable) -> Table {
    let merged = if features.is_paired { "Merged" } else { "" };
    let primed = if features.primers.is_empty() {
        ""
    } else {
        "Had primers"
    };
    let headings = ["Sample", "Reads", merged, primed, "Good", "Counted"];
    headed(features.filter_stats(), &headings)
}

fn explanation(features: &FeatureTable) -> String {
    let merging = if features.is_paired {
        "The two reads of a pair are [[merging|merged]] where they overlap. "
    } else {
        ""
    };
    let primers = match &features.primers[..] {
        [] => "No [[primer|primers]] were found to strip.".to_owned(),
        names => format!("[[primer|Primers]] were stripped: {}.", names.join(" and ")),
    };
    let filter = if features.is_scored {
        format!(
            "its [[expected errors]] are over {}, or ",
            features.options.max_errors
        )
    } else {
        String::new()
    };
    format!(
        "{merging}{primers} A read is filtered out if {filter}it is too short or has an unknown letter. \
         Each good read is counted for its most identical {}, if one is within 97%.",
        features.noun()
    )
}

fn picking(features: &FeatureTable) -> String {
    let (picking, picker) = (features.picking.unwrap_or_default(), features.options.pick);
    let otus = features.features.len() as u64;
    format!(
        "The filtered reads have {}. Of these, {} occur fewer than {}, too seldom to be trusted. [[{}]] \
         took {} more for {} a more abundant one, and removed [[chimera|{}]]. That leaves [{}](?view=otus&threshold=100).",
        words::counted(
            picking.rare + picking.absorbed + picking.chimeras + otus,
            "distinct sequence"
        ),
        words::count(picking.rare),
        words::counted(features.options.min_size(), "time"),
        picker.label(),
        words::count(picking.absorbed),
        match picker {
            Picker::Unoise => "errors of",
            Picker::Uparse => "members of the OTU of",
        },
        words::counted(picking.chimeras, "chimera"),
        words::counted(otus, features.noun())
    )
}
