//! Finds where along the gene the records of a group differ. Every sequence is aligned to the group's most
//! common sequence, called the anchor. Start with [`LocateDifferences`].

mod figure;

pub use figure::variation;

use std::sync::Mutex;

use crate::{
    align::{Aligner, Column},
    parallel::{Parallel, lock},
    prepare::Placement,
    results::prelude::*,
    sequence::{AMBIGUOUS, Sequence, code},
    sets::pairs_among,
    span::Span,
};

/// The width of a window, in positions.
const WINDOW: usize = 10;
/// How many sequences a thread aligns at a time.
const BATCH: usize = 64;

/// The counts of records at one base of the anchor. The first five are the records with A, C, G, T or a gap
/// there. The last two are the records without and with an insertion after that base.
type Counts = [u64; 7];
const GAP: usize = 4;
const PLAIN: usize = 5;
const INSERTED: usize = 6;

/// A stretch of the gene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub span: Span,
    /// The mean number of differences there between two records of the group.
    pub differences: f64,
}

/// The differences within a group, by position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variation {
    /// The selected taxon, or none for all records.
    pub name: Option<String>,
    pub records: u32,
    /// The id of the group's commonest sequence, to which the others were aligned.
    pub anchor: String,
    /// Whether positions are those of the *E. coli* 16S gene, rather than the anchor's own.
    pub is_on_gene: bool,
    pub windows: Vec<Window>,
    /// The mean number of differences between the V4 primers, if the anchor reaches there.
    pub in_v4: Option<f64>,
}

impl Variation {
    /// The mean number of differences between two records.
    pub fn total(&self) -> f64 {
        self.windows.iter().map(|window| window.differences).sum()
    }

    pub fn table(&self) -> Table {
        let rows = self.windows.iter().map(|Window { span, differences }| {
            let [from, to] = [span.start, span.end].map(|at| u32::from(at).into());
            [from, to, Cell::score(Some(*differences))]
        });
        Table::new(["from", "to", "differences"], rows)
    }
}

/// The fraction of pairs of records that differ, given the number of records in each state.
fn differing(counts: &[u64]) -> f64 {
    let all = pairs_among(counts.iter().sum());
    let alike: u64 = counts.iter().copied().map(pairs_among).sum();
    (all - alike) as f64 / all.max(1) as f64
}

fn count(
    anchor: &Sequence,
    sequences: &[(&Sequence, u64)],
    progress: &dyn Progress,
) -> Result<Vec<Counts>> {
    progress.begin(Stage::Aligning, sequences.len() as u64);
    let empty = || vec![Counts::default(); anchor.len()];
    let total = Mutex::new(empty());
    sequences.chunks(BATCH).try_par_map(|batch| {
        let targets: Vec<_> = batch.iter().map(|target| target.0).collect();
        let alignments = Aligner::lend(|aligner| aligner.alignments(anchor, &targets));
        let mut counts = empty();
        for (alignment, &(sequence, records)) in alignments.iter().zip(batch) {
            let mut columns = alignment.columns().peekable();
            while let Some((column, a, b)) = columns.next() {
                let Some(at) = a.filter(|_| column != Column::OverhangA) else {
                    continue;
                };
                match b.map(|b| code(sequence.bases()[b])) {
                    Some(AMBIGUOUS) => {}
                    base => counts[at][base.map_or(GAP, usize::from)] += records,
                }
                let inserts = columns.peek().is_some_and(|next| next.0 == Column::OnlyB);
                counts[at][if inserts { INSERTED } else { PLAIN }] += records;
            }
        }
        for (sum, count) in lock(&total)
            .as_flattened_mut()
            .iter_mut()
            .zip(counts.as_flattened())
        {
            *sum += count;
        }
        progress.advance(batch.len() as u64)
    })?;
    Ok(std::mem::take(&mut lock(&total)))
}

/// Show where along the gene the sequences differ
///
/// Columns: from to differences.
///
/// `differences` is the mean number of differences between two sequences in that window. Positions follow the
/// E. coli 16S gene.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct LocateDifferences {
    /// A species or another taxon [default: all sequences]
    #[cfg_attr(feature = "cli", arg(long = "group", value_name = "NAME"))]
    pub selection: Option<String>,
}

impl Query for LocateDifferences {
    type Answer = Variation;
    const LONG: bool = true;

    fn answer(&self, pipeline: &Pipeline) -> Result<Variation> {
        // Each distinct sequence is aligned to the commonest. An insertion counts once, however long.
        let dataset = pipeline.dataset()?;
        dataset.check_sequences()?;
        let (group, name) = match &self.selection {
            Some(text) => (
                dataset.select_group(text)?,
                Some(dataset.selected(text)?.name),
            ),
            None => (dataset.members.iter().collect(), None),
        };
        if group.len() < 2 {
            return Err(Error::unsuitable(format!(
                "{} has only one sequence. At least two are needed to find differences.",
                name.as_deref().unwrap_or("This data")
            )));
        }
        let mut runs: Vec<_> = group.chunk_by(|a, b| a.sequence == b.sequence).collect();
        runs.arrange_by_key(|run| std::cmp::Reverse(run.len()));
        let sequence = |run: &[&Member]| &dataset.sequences[run[0].sequence as usize];
        let sequences = Vec::from_iter(runs.iter().map(|run| (sequence(run), run.len() as u64)));
        let anchor = sequences[0].0;
        let at_base = |counts: &Counts| differing(&counts[..PLAIN]) + differing(&counts[PLAIN..]);
        let counts = count(anchor, &sequences, pipeline.progress)?;
        let differences = Vec::from_iter(counts.iter().map(at_base));

        let placement = Placement::exactly(anchor.bases()).filter(|placement| !placement.reversed);
        let own = Span {
            start: 1,
            end: anchor.len() as u16,
        };
        let whole = placement.as_ref().map_or(own, Placement::span);
        let mut offset = 0;
        // The differences at each position of the gene. An insertion is counted at the position before it.
        let by_position: Vec<f64> = (whole.start..=whole.end)
            .map(|position| {
                let rest = Span {
                    start: position + 1,
                    end: whole.end,
                };
                let next = match &placement {
                    Some(placement) if position < whole.end => {
                        placement.margins(rest).0.max(0) as usize
                    }
                    Some(_) => anchor.len(),
                    None => position.into(),
                };
                let from = offset;
                offset = next.clamp(from, anchor.len());
                differences[from..offset].iter().sum::<f64>()
            })
            .collect();
        let sum = |span: Span| {
            let positions = (whole.start..).zip(&by_position);
            let inside = positions.filter(|(at, _)| (span.start..=span.end).contains(at));
            inside.fold(0.0, |sum, (_, differences)| sum + differences)
        };
        let window = |start: u16| {
            let span = Span {
                start: start.max(whole.start),
                end: (start + WINDOW as u16 - 1).min(whole.end),
            };
            Window {
                span,
                differences: sum(span),
            }
        };
        let first = whole.start - (whole.start - 1) % WINDOW as u16;
        Ok(Variation {
            name,
            records: group.len() as u32,
            anchor: runs[0][0].id.clone(),
            is_on_gene: placement.is_some(),
            windows: (first..=whole.end).step_by(WINDOW).map(window).collect(),
            in_v4: (placement.is_some() && whole.shared(Span::V4) > 0).then(|| sum(Span::V4)),
        })
    }
}

#[cfg(feature = "cli")]
impl Command for LocateDifferences {
    const EXAMPLES: &[&str] = &["otulab variation --example familiar --group Staphylococcus"];
    const LAST_STEP: Option<Step> = Some(Step::Preparing);

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let variation = self.answer(&terminal.load()?)?;
        if !variation.is_on_gene {
            terminal.note(format!(
                "These sequences are not 16S, so positions refer to the sequence {}.",
                variation.anchor
            ));
        }
        terminal.print(&variation.table())
    }
}
