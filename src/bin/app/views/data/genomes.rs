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
    question: "Which 16S genes do the genomes have?",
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
            "This data has no genomes. **Open some** to build a database of your own, as the paper did.",
        ),
        paragraph(
            "Drop [[assembly|assemblies]] anywhere on this page, a FASTA file each, gzipped or not. \
             [[SEARCH_16S]] cuts out every copy of the [[16S gene]]. Species come from the headers, or from a \
             table of file names and species that you drop with them.",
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
    blocks.extend(
        genomes::notes(&genomes)
            .iter()
            .skip(1)
            .map(|it| notice(literal(it))),
    );
    let assemblies = results::assemblies(&genomes);
    let genes = table.clone();
    blocks.extend([
        figure(
            "genomes-map",
            "Copies in one genome are [[paralog|paralogs]]. Each is cut from one conserved motif near its start \
             to another near its end, so it is some 40 letters shorter than the whole gene.",
            move || Some(results::gene_map(&genomes, table.clone())),
        ),
        fixed_table("genomes-genes", "Each copy, with its place", genes),
        section(
            "Your database",
            vec![
                paragraph(
                    "Every other view now works on these genes: [find their best threshold](?view=answer), or \
                     [download them](?view=downloads). The paper’s high-quality rule drops each assembly with an \
                     uncertain letter in any copy, and keeps one of each identical copy.",
                ),
                controls(vec![file_button("button", "Add files to this data", move |files| data.add(files)), switch("High quality only", HIGH_QUALITY)]),
                fixed_table("genomes-assemblies", "Each assembly", assemblies),
            ],
        ),
    ]);
    stack(blocks)
}
