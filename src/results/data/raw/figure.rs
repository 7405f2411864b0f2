//! Figures of raw reads, mock communities, the simulator and genomes.

use crate::{
    genomes::{Gene, Genome},
    plot::*,
    reads::{Class, FeatureTable, FilterStats, Mock, Share, Trial},
    results::prelude::*,
};

/// A chart draws at most this many rows. Its table has all rows.
const MAX_ROWS: usize = 40;

/// The label and the colour of each [`Class`].
const CLASSES: [(&str, Ink); 4] = [
    ("Exact: a true sequence", Ink::Blue),
    ("Near: at least 97%", Ink::Green),
    ("Chimeric", Ink::Orange),
    ("Other: below 97%", Ink::Muted),
];

/// A chart of horizontal stacked bars, with the first row at the top.
fn stacks(label: &str, series: &[(&str, Ink)], rows: &[(String, Vec<u64>)]) -> Chart {
    let total = |parts: &[u64]| parts.iter().sum::<u64>();
    let most = rows.iter().map(|row| total(&row.1)).max().unwrap_or(0);
    let names = rows.iter().rev().map(|row| row.0.clone()).collect();
    let mut chart = Chart::new(
        Axis::counts(label, most as f64),
        Axis::categories("", names),
    );
    chart.height = Some(rows.len() as f64 * if rows.len() > 4 { 24.0 } else { 44.0 });
    for (part, &(name, ink)) in series.iter().enumerate() {
        let bar = |(y, (row, parts)): (usize, &(String, Vec<u64>))| Bar {
            from: (total(&parts[..part]) as f64, y as f64 - 0.32),
            to: (total(&parts[..=part]) as f64, y as f64 + 0.32),
            hint: Some(Hint::new(format!(
                "{row}\n{name}: {} of {}",
                words::count(parts[part]),
                words::count(total(parts))
            ))),
        };
        let from_bottom = rows.iter().rev().enumerate();
        let filled = from_bottom.filter(|(_, (_, parts))| parts[part] > 0);
        let bars: Vec<Bar> = filled.map(bar).collect();
        if !bars.is_empty() {
            let style = Style {
                ink,
                marker: Marker::Square,
            };
            let layer = Layer::new(name, style, Shape::Bars(bars));
            chart.layers.push(layer.strong(true));
        }
    }
    chart
}

/// How many reads of each sample were kept, and at which step the others were lost.
pub fn filter_stats(feature_table: &FeatureTable) -> Figure {
    let fates = |name: &str, stats: &FilterStats| {
        let lost = [
            stats.filtered - stats.assigned,
            stats.merged - stats.filtered,
            stats.raw - stats.merged,
        ];
        (name.to_owned(), [&[stats.assigned][..], &lost].concat())
    };
    let total = FilterStats::total(&feature_table.samples);
    let rows = match &feature_table.samples[..] {
        many if many.len() > MAX_ROWS => vec![fates("All samples", &total)],
        few => few
            .iter()
            .map(|stats| fates(&stats.sample, stats))
            .collect(),
    };
    let unassigned = format!("Matching no {}", feature_table.noun());
    let series = [
        ("In the table", Ink::Blue),
        (&*unassigned, Ink::Muted),
        ("Filtered out", Ink::Orange),
        ("Not merged", Ink::Violet),
    ];
    let label = if feature_table.is_paired {
        "Read pairs"
    } else {
        "Reads"
    };
    Figure {
        title: "What happened to every read".to_owned(),
        description: format!(
            "Stacked bars of reads by sample. {}",
            feature_table.summary()
        ),
        table: feature_table.filter_stats(),
        drawing: Box::new(stacks(label, &series, &rows)),
    }
}

fn classes(name: &str, mock: &Mock) -> (String, Vec<u64>) {
    let name = format!("{name} ({})", words::count(mock.verdicts.len() as u64));
    (name, Class::ALL.map(|class| mock.count(class)).into())
}

/// The OTUs by class, beside the true sequences that were found and missed.
pub fn mock_check(mock: &Mock) -> Figure {
    let (all, missed) = (mock.truth.len() as u64, mock.missed().len() as u64);
    let (name, mut otus) = classes("OTUs", mock);
    otus.extend([0, 0]);
    let truth = (
        format!("Truth ({})", words::count(all)),
        vec![0, 0, 0, 0, all - missed, missed],
    );
    let series = [
        &CLASSES[..],
        &[
            ("True, and found", Ink::Violet),
            ("True, and missed", Ink::Gold),
        ],
    ]
    .concat();
    Figure {
        title: "The OTUs compared with the true sequences".to_owned(),
        description: format!("Stacked bars. {}", mock.summary()),
        table: mock.table(),
        drawing: Box::new(stacks("Sequences", &series, &[truth, (name, otus)])),
    }
}

/// The true sequences, beside the OTUs from naive clustering of simulated reads. With `all`, every method is
/// shown.
pub fn simulation(trial: &Trial, all: bool) -> Figure {
    let (species, sequences) = (trial.shares.len() as u64, trial.sequences());
    let mut rows = vec![(format!("Truth ({sequences})"), vec![sequences, 0, 0, 0])];
    rows.extend((Trial::METHODS.iter().zip(&trial.mocks)).map(|(name, mock)| classes(name, mock)));
    if !all {
        rows.truncate(2);
    }
    let names: Vec<&str> = rows.iter().map(|row| row.0.as_str()).collect();
    let mut chart = stacks("OTUs, or true sequences", &CLASSES, &rows);
    let rule = Rule::new(species as f64, words::counted(species, "species"));
    chart.rules.push(rule.stroked(Stroke::dashed(Ink::Text)));
    Figure {
        title: "The true sequences, and the OTUs made from simulated reads".to_owned(),
        description: format!("Stacked bars of OTUs by class: {}.", names.join(", ")),
        table: trial.table(),
        drawing: Box::new(chart),
    }
}

/// The reads of each simulated species, compared with the number expected from its fraction of the cells.
pub fn read_shares(trial: &Trial) -> Figure {
    let mut shares: Vec<_> = trial.shares.iter().collect();
    shares.arrange_by_key(|share| (std::cmp::Reverse(share.reads), &share.species));
    let label = |share: &Share| {
        let (genus, epithet) = share
            .species
            .split_once(' ')
            .unwrap_or(("", &share.species));
        format!("{genus:.1}. {epithet} ×{}", share.copies)
    };
    let drawn = shares.iter().take(MAX_ROWS);
    let rows = Vec::from_iter(drawn.map(|share| (label(share), vec![share.reads])));
    let total: u64 = shares.iter().map(|share| share.reads).sum();
    let mut chart = stacks("Reads", &[("Reads", Ink::Blue)], &rows);
    chart.layers.iter_mut().for_each(|layer| layer.name.clear());
    let rule = Rule::new(total as f64 / shares.len() as f64, "if reads counted cells");
    chart.rules.push(rule.stroked(Stroke::dashed(Ink::Text)));
    let row = |share: &&Share| {
        [
            share.species.as_str().into(),
            share.copies.into(),
            share.reads.into(),
        ]
    };
    Figure {
        title: "Simulated reads from equal numbers of cells".to_owned(),
        description: format!(
            "Bars of reads by species, from {} down to {}.",
            words::count(shares.first().map_or(0, |share| share.reads)),
            words::count(shares.last().map_or(0, |share| share.reads))
        ),
        table: Table::new(["species", "copies", "reads"], shares.iter().map(row)),
        drawing: Box::new(chart),
    }
}

/// Draws each contig that has a 16S gene as a line. Genes on the plus strand are above the line, and the
/// others below.
pub fn gene_map(genomes: &[Genome], table: Table) -> Figure {
    let mut contigs: Vec<(String, Vec<Gene>)> = Vec::new();
    for genome in genomes {
        for genes in genome.genes.chunk_by(|a, b| a.contig == b.contig) {
            let length = words::count(genes[0].contig_length);
            let label = format!("{}: {length} bases, {}", genome.assembly, genes[0].contig);
            contigs.push((label, genes.to_vec()));
        }
    }
    let more = contigs.len().saturating_sub(MAX_ROWS);
    contigs.truncate(MAX_ROWS);
    let draw = move |canvas: &mut Canvas| {
        let [plus, minus] = [(Ink::Blue, Marker::Triangle), (Ink::Orange, Marker::Wedge)]
            .map(|(ink, marker)| Style { ink, marker });
        let lengths = contigs.iter().map(|(_, genes)| genes[0].contig_length);
        let longest = lengths.max().unwrap_or(1);
        let scale = Axis::linear("", 0.0, longest as f64).scale(8.0, canvas.width() - 8.0);
        let mut top = 0.0;
        for (label, genes) in &contigs {
            top = canvas.paragraph((0.0, top + 1.0), label, Font::SMALL);
            let (y, end) = (top + 19.0, scale.at(genes[0].contig_length as f64));
            canvas.line(
                &[(scale.start, y), (end, y)],
                Stroke::solid(Ink::Muted, 2.0),
            );
            for gene in genes {
                let [start, end] = [gene.start, gene.end].map(words::count);
                let hint = Hint::new(format!("{start} to {end}\nOn the {} strand", gene.strand()));
                let (style, side) = if gene.is_reversed {
                    (minus, 8.0)
                } else {
                    (plus, -8.0)
                };
                let hint = hint.selecting(Select::view("otus").with("record", gene.id()));
                let centre = (scale.at(gene.start as f64), y + side);
                canvas.mark(&hint, |canvas| canvas.marker(centre, style, 5.5));
            }
            top += 43.0;
        }
        if more > 0 {
            let rest = format!("The table has {}.", words::counted(more, "more contig"));
            top = canvas.paragraph((0.0, top), &rest, Font::SMALL);
        }
        canvas.legend(
            top,
            &[
                (plus, "16S gene on the plus strand"),
                (minus, "On the minus strand"),
            ],
        )
    };
    Figure {
        title: "Where the 16S genes lie".to_owned(),
        description: format!(
            "Map of {} on their contigs.",
            words::counted(table.rows.len(), "gene")
        ),
        table,
        drawing: Box::new(draw),
    }
}

/// A row for each genome, with its size and its copies of the gene.
pub fn assemblies(genomes: &[Genome]) -> Table {
    let row = |genome: &Genome| {
        let mut distinct: Vec<_> = genome.genes.iter().map(|gene| &gene.sequence).collect();
        distinct.arrange();
        distinct.dedup();
        let counts = [
            genome.contigs,
            genome.length,
            genome.genes.len() as u64,
            distinct.len() as u64,
        ];
        let [contigs, length, copies, distinct] = counts.map(Into::into);
        [
            genome.assembly.as_str().into(),
            contigs,
            length,
            copies,
            distinct,
        ]
    };
    Table::new(
        ["Assembly", "Contigs", "Letters", "Copies", "Distinct"],
        genomes.iter().map(row),
    )
}
