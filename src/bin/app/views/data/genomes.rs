//! The 16S genes that were cut out of genomes.

use leptos::prelude::*;
use otulab::{
    genomes::{self, Genome},
    results::{self, ListGenes},
    table::Table,
};

use super::reads;
use crate::{
    state::*,
    ui::*,
    views::{Body, View},
};

pub const VIEW: View = View {
    name: "genomes",
    question: "Which 16S genes do the genomes contain?",
    slider: false,
    keys: &[],
    body: Body::Analysis(body),
};

fn body(analysis: &Analysis) -> AnyView {
    let source = analysis.source;
    let data = expect_context::<Data>();
    let asked = ask(analysis, |_| Some(ListGenes));
    let shown = asked.block(move |(genomes, table)| match genomes[..] {
        [] => invitation(source),
        _ => found(data, genomes.clone(), table.clone()),
    });
    stack(vec![asked.failure(), shown])
}

fn invitation(source: Source) -> AnyView {
    let own = matches!(source, Source::Own(_)).then(reads::treatment);
    stack(vec![
        finding(
            "This data has no genomes. **Open genome files** to build a database of your own, as the paper did.",
        ),
        paragraph(
            "Drop [[assembly|assemblies]] anywhere on this page, one FASTA file per genome. The files may be gzipped. \
             [[SEARCH_16S]] extracts every copy of the [[16S gene]]. Species names are read from the FASTA headers. You \
             can also drop a table of file names and species with the genomes.",
        ),
        stack(own.into_iter().collect()),
    ])
}

fn found(data: Data, genomes: Vec<Genome>, table: Table) -> AnyView {
    let mut blocks = vec![finding(format!(
        "[[SEARCH_16S]] finds **{} of the 16S gene** in {}.",
        words::counted(table.rows.len(), "copy"),
        words::counted(genomes.len(), "genome")
    ))];
    let notes = genomes::notes(&genomes);
    blocks.extend(notes.iter().skip(1).map(|note| notice(literal(note))));
    let assemblies = results::assemblies(&genomes);
    let genes = table.clone();
    blocks.extend([
        figure(
            "genomes-map",
            "Copies within one genome are [[paralog|paralogs]]. Each copy runs from a conserved motif near the start of \
             the gene to another near the end, so it is about 40 bases shorter than the whole gene.",
            move || Some(results::gene_map(&genomes, table.clone())),
        ),
        fixed_table("genomes-genes", "Each copy and its position", genes),
        section(
            "Your database",
            vec![
                paragraph(
                    "Every other view now uses these genes. You can [find their best threshold](?view=answer) or \
                     [download them](?view=downloads). “High quality only” applies the paper’s rule. It excludes any \
                     assembly that has an ambiguous base in a 16S copy, and counts identical copies only once.",
                ),
                controls(vec![file_button("button", "Add files to this data", move |files| data.add(files)), switch("High quality only", HIGH_QUALITY)]),
                fixed_table("genomes-assemblies", "Each assembly", assemblies),
            ],
        ),
    ]);
    stack(blocks)
}
