//! What happened to the raw reads at each step, and the settings for those steps.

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
    question: "What happened to the raw reads?",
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

/// A link to the view where the user can correct how their files were interpreted.
pub fn treatment() -> AnyView {
    aside("Was a file read as the wrong kind of data? [Change how it is read](?view=data).")
}

fn settings() -> AnyView {
    let fields = vec![
        entry("Maximum expected errors", MAX_ERRORS, "1"),
        entry("Minimum size", MIN_SIZE, "8 for ZOTUs, 2 for OTUs"),
        entry("Truncate to length", TRUNCATE, "whole reads"),
        entry("Primers to strip", STRIP, "FORWARD,REVERSE"),
    ];
    let help = "The minimum size is how many times a sequence must occur to become an OTU. Truncating helps if unpaired \
                reads have poor or uneven ends. Common 16S primers are found automatically.";
    folded("Settings for reads", vec![controls(fields), aside(help)])
}

fn invitation(source: Source) -> AnyView {
    let mut blocks = vec![
        finding(
            "This data has no raw reads. **Open FASTQ files** to turn them into ZOTUs (ASVs) and a count table.",
        ),
        paragraph(
            "Drop the FASTQ files of one or more samples anywhere on this page, just as the sequencer wrote them. R1 and \
             R2 reads are [[merging|merged]], [[primer|primers]] are stripped, and reads with too many \
             [[expected errors]] are filtered out. The remaining reads are [[denoising|denoised]] into \
             [[ZOTU|ZOTUs (ASVs)]], which every other view then uses.",
        ),
        paragraph("If you have no reads, you can [simulate some](?view=simulator)."),
    ];
    if let Source::Own(_) = source {
        blocks.push(treatment());
    }
    stack(blocks)
}

/// A headline that says how many ZOTUs or OTUs the reads give.
pub fn sentence(features: &FeatureTable) -> String {
    let (total, noun) = (FilterStats::total(&features.samples), features.noun());
    let read = format!("read{}", only_if(features.is_paired, " pair"));
    format!(
        "{} from {} {} **{}**. These account for {} of the reads.",
        words::counted(total.raw, &read),
        words::counted(features.samples.len(), "sample"),
        agreeing(total.raw, "gives", "give"),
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
    blocks.extend(
        features
            .warnings
            .iter()
            .map(|warning| notice(literal(warning))),
    );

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
                    "These are counts of reads, [not of cells](?view=simulator). If one of the samples is a \
                     [[mock community]], [check it against the true sequences](?view=mock).",
                ),
            ],
        ),
        treatment(),
    ]);
    stack(blocks)
}

/// The filter statistics, without the steps that did not apply to these reads.
fn steps(features: &FeatureTable) -> Table {
    let merged = only_if(features.is_paired, "Merged");
    let primed = only_if(!features.primers.is_empty(), "Had primers");
    let headings = [
        "Sample",
        "Reads",
        merged,
        primed,
        "Passed filter",
        "Counted",
    ];
    headed(features.filter_stats(), &headings)
}

fn explanation(features: &FeatureTable) -> String {
    let merging = only_if(
        features.is_paired,
        "The two reads of a pair are [[merging|merged]] where they overlap. ",
    );
    let primers = match &features.primers[..] {
        [] => "No [[primer|primers]] were found, so none were stripped.".to_owned(),
        names => format!("[[primer|Primers]] were stripped: {}.", names.join(" and ")),
    };
    let filter = if features.is_scored {
        format!(
            "its [[expected errors]] exceed {}, or if ",
            features.options.max_errors
        )
    } else {
        String::new()
    };
    format!(
        "{merging}{primers} A read is filtered out if {filter}it is too short or has an unknown base. Each remaining read \
         is assigned to the most similar {}, if their identity is at least 97%.",
        features.noun()
    )
}

fn picking(features: &FeatureTable) -> String {
    let (picking, picker) = (features.picking.unwrap_or_default(), features.options.pick);
    let otus = features.features.len() as u64;
    format!(
        "The filtered reads contain {}. Of these, {} occurred fewer than {}, which is too rare to trust. [[{}]] treated \
         another {} as {} a more abundant sequence, and removed [[chimera|{}]]. That leaves \
         [{}](?view=otus&threshold=100).",
        words::counted(
            picking.rare + picking.absorbed + picking.chimeras + otus,
            "distinct sequence"
        ),
        words::count(picking.rare),
        words::counted(features.options.min_size(), "time"),
        picker.label(),
        words::count(picking.absorbed),
        match picker {
            Picker::Unoise => "erroneous copies of",
            Picker::Uparse => "members of the OTU of",
        },
        words::counted(picking.chimeras, "chimera"),
        words::counted(otus, features.noun())
    )
}
