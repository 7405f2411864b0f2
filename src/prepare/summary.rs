//! What was understood of the data, for the data view and for `inspect`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Dataset, SetAside, Status, primers::Primers};
use crate::{
    Arrange, Rank,
    input::{Collection, FileReport, Plan, is_feature_id},
    span::{Coverage, Span},
    table::Table,
    words::{counted, listed, percent},
};

/// The most bars in the histogram of lengths.
const MAX_BINS: u32 = 40;

/// Cutting every record short is worth offering if it brings back one for so many that are kept.
const WORTH_A_CUT: usize = 50;

/// All that the data view shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// Records that were read.
    pub records: usize,
    /// Records in the dataset.
    pub kept: usize,
    /// Kept records with a known name at the rank.
    pub labelled: usize,
    /// Kept records that were reverse-complemented.
    pub reversed: usize,
    /// Distinct sequences in the dataset.
    pub distinct: usize,
    /// The sum of the kept records' sizes.
    pub reads: u64,
    pub rank: Rank,
    /// Different known names at the rank: the number of species, by default.
    pub labels: usize,
    /// Whether any names are predicted.
    pub predicted: bool,
    pub samples: usize,
    /// Whether it is a distance matrix that leaves pairs out.
    pub is_sparse: bool,
    /// How many records were set aside for each reason.
    pub set_aside: Vec<(SetAside, usize)>,
    pub lost_species: Vec<String>,
    /// The histogram of lengths, in bins of one width without gaps; empty for a distance matrix.
    pub lengths: Vec<LengthBin>,
    pub coverage: Coverage,
    /// The typical start and end of the kept records, after any cut.
    pub span: Option<Span>,
    /// For each *E. coli* position from 1, how many kept and how many set-aside records covered
    /// it before any cut. Empty if no record is 16S.
    pub depth: Vec<(u32, u32)>,
    /// What [`Region::Common`](super::Region::Common) would give, if it would bring enough back.
    pub common: Option<CommonRegion>,
    pub files: Vec<FileReport>,
    /// Every record that was set aside, reverse-complemented, or unlabelled in labelled data.
    pub remarks: Vec<Remark>,
    /// What the user should know, in whole sentences: the collection's notes, then the dataset's.
    pub notes: Vec<String>,
    /// Why no threshold can be called best, if none can.
    pub why_no_optimum: Option<String>,
    /// What was read, in one line.
    pub line: String,
    pub plan: Plan,
}

/// The records whose length is `from` to `to`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LengthBin {
    pub from: u32,
    pub to: u32,
    pub kept: usize,
    pub set_aside: usize,
}

/// The part of the gene that records share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommonRegion {
    pub span: Span,
    /// How many records that are now set aside cover it.
    pub regained: usize,
}

/// A record that did not go into the analysis as it came.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub id: String,
    /// Its lowest name.
    pub name: Option<String>,
    /// Its index in [`Summary::files`].
    pub file: u32,
    pub line: u64,
    pub status: Status,
}

impl Summary {
    /// Sums up a dataset and the collection that it was prepared from.
    pub fn new(collection: &Collection, dataset: &Dataset) -> Self {
        let statuses = &dataset.statuses;
        let records = || collection.records.iter().zip(statuses);
        let mut set_aside: BTreeMap<SetAside, Vec<&str>> = BTreeMap::new();
        for (record, status) in records() {
            if let Some(reason) = status.set_aside {
                set_aside.entry(reason).or_default().push(&record.id);
            }
        }
        set_aside.values_mut().for_each(|ids| ids.arrange());
        let mut summary = Self {
            records: statuses.len(),
            kept: dataset.members.len(),
            labelled: dataset
                .members
                .iter()
                .filter(|member| member.label.is_some())
                .count(),
            reversed: statuses
                .iter()
                .filter(|status| status.is_reversed && status.set_aside.is_none())
                .count(),
            distinct: dataset.sequences.len(),
            reads: dataset.abundances.iter().sum(),
            rank: dataset.rank,
            labels: dataset.labels.len(),
            predicted: dataset
                .members
                .iter()
                .any(|member| member.taxonomy.predicted),
            samples: dataset.samples.len(),
            is_sparse: dataset.cutoff.is_some(),
            set_aside: set_aside
                .iter()
                .map(|(&reason, ids)| (reason, ids.len()))
                .collect(),
            lost_species: dataset.lost_species.clone(),
            lengths: lengths(statuses),
            coverage: dataset.coverage,
            span: dataset.span,
            depth: depth(statuses),
            common: dataset.span.and_then(|_| common(statuses)),
            files: collection.files.clone(),
            remarks: records()
                .filter(|(record, status)| {
                    let stands_out = !dataset.labels.is_empty() || record.taxonomy.is_doubted();
                    status.set_aside.is_some()
                        || status.is_reversed
                        || (status.unlabelled.is_some() && stands_out)
                })
                .map(|(record, status)| Remark {
                    id: record.id.clone(),
                    name: record.taxonomy.lowest().map(str::to_owned),
                    file: record.file,
                    line: record.line,
                    status: status.clone(),
                })
                .collect(),
            notes: collection.notes.clone(),
            why_no_optimum: dataset.why_no_optimum(),
            line: collection.line(),
            plan: collection.plan.clone(),
        };
        summary.add_notes(dataset, &set_aside);
        summary.notes.extend(excluded_reads(collection, statuses));
        summary.notes.extend(primers_left_on(dataset));
        summary
    }

    /// Which file gave what.
    pub fn file_table(&self) -> Table {
        let rows = (self.files.iter())
            .map(|it| [&it.name, &it.format, &it.gave].map(|it| it.as_str().into()));
        Table::new(["File", "Read as", "Gave"], rows)
    }

    fn add_notes(&mut self, dataset: &Dataset, set_aside: &BTreeMap<SetAside, Vec<&str>>) {
        let records = |count: usize| counted(count, "record");
        let notes = &mut self.notes;
        for (reason, ids) in set_aside {
            notes.push(format!(
                "Set aside {} ({reason}): {}.",
                records(ids.len()),
                listed(ids.iter().copied())
            ));
        }
        if !dataset.unknown_taxa.is_empty() {
            let names = listed(dataset.unknown_taxa.iter().map(String::as_str));
            notes.push(format!("No record belongs to {names}. Check the spelling."));
        }
        if !self.lost_species.is_empty() {
            let names = listed(self.lost_species.iter().map(String::as_str));
            notes.push(format!(
                "That leaves no record of {}: {names}.",
                counted(self.lost_species.len(), "species")
            ));
        }
        if let Some(CommonRegion { span, regained }) = self.common {
            notes.push(format!(
                "Cutting all to their common region, positions {span}, would bring back {}.",
                records(regained)
            ));
        }
        if let apart @ [_, ..] = &Vec::from_iter(dataset.apart().filter(|it| it.is_traced))[..] {
            notes.push(format!(
                "Too little of the gene is shared with most to compare {}, which may so stand apart from their own species: {}.",
                counted(apart.len(), "isolate"),
                listed(apart.iter().map(|it| it.id.as_str()))
            ));
        }
        if self.reversed > 0 {
            notes.push(format!(
                "Turned {} to the other strand.",
                records(self.reversed)
            ));
        }
        if (1..self.kept).contains(&self.labelled) {
            notes.push(format!(
                "Clustered but not scored: {} without a known {}.",
                records(self.kept - self.labelled),
                self.rank
            ));
        }
        if self.coverage == Coverage::Not16S {
            notes.push("These sequences do not look like 16S, so what is known of 16S thresholds may not hold for them.".to_owned());
        }
        if let Some(cutoff) = dataset.cutoff {
            notes.push(format!(
                "The distance matrix leaves pairs out. They are taken to be under {}% identity.",
                cutoff.likely
            ));
        }
    }
}

/// Says what share of each sample's reads is in records that were set aside, from the largest share down.
fn excluded_reads(collection: &Collection, statuses: &[Status]) -> Option<String> {
    let mut reads = vec![[0_u64; 2]; collection.samples.len()];
    for (record, status) in collection.records.iter().zip(statuses) {
        for &(sample, count) in &record.counts {
            reads[sample as usize][usize::from(status.set_aside.is_some())] += count;
        }
    }
    let share = |[kept, excluded]: [u64; 2]| excluded as f64 / (kept + excluded) as f64;
    let mut shares = Vec::from_iter(
        collection
            .samples
            .iter()
            .zip(reads)
            .filter(|it| it.1[1] > 0)
            .map(|it| (it.0, share(it.1))),
    );
    shares.arrange_by(|a, b| b.1.total_cmp(&a.1));
    let each = Vec::from_iter(
        shares
            .iter()
            .map(|(sample, share)| format!("{sample} ({})", percent(*share))),
    );
    (!each.is_empty()).then(|| {
        format!(
            "The records that were set aside hold this share of each sample's reads: {}.",
            each.join(", ")
        )
    })
}

/// Warns if most ASVs start or end with a PCR primer.
fn primers_left_on(dataset: &Dataset) -> Option<String> {
    let some = Vec::from_iter(
        dataset
            .members
            .iter()
            .step_by(dataset.members.len().div_ceil(25).max(1)),
    );
    let (primers, mut found) = (Primers::new(None), BTreeMap::<usize, usize>::new());
    for member in some
        .iter()
        .filter(|member| is_feature_id(&member.id) || !member.counts.is_empty())
    {
        for primer in primers
            .strip(dataset.sequences[member.sequence as usize].bases())
            .1
            .into_iter()
            .flatten()
        {
            *found.entry(primer).or_default() += 1;
        }
    }
    let is_common = |at: usize| found.get(&at).is_some_and(|count| 2 * count > some.len());
    let names = Vec::from_iter(
        primers
            .names()
            .enumerate()
            .filter(|it| is_common(it.0))
            .map(|it| it.1),
    );
    (!names.is_empty()).then(|| {
        format!(
            "Most sequences still carry a PCR primer ({}). A primer's bases come from the primer and not from the organism, so they \
             distort identities and can split one ASV into several. Remove the primers, or choose the region between them.",
            names.join(" and ")
        )
    })
}

fn lengths(statuses: &[Status]) -> Vec<LengthBin> {
    let lengths = || statuses.iter().map(|status| status.length);
    let (Some(shortest), Some(longest @ 1..)) = (lengths().min(), lengths().max()) else {
        return Vec::new();
    };
    let round_widths = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
    let width = { round_widths }
        .find(|width| longest / width - shortest / width < MAX_BINS)
        .unwrap_or(longest);
    let mut bins: Vec<LengthBin> = (shortest / width..=longest / width)
        .map(|bin| LengthBin {
            from: bin * width,
            to: bin * width + width - 1,
            kept: 0,
            set_aside: 0,
        })
        .collect();
    for status in statuses {
        let bin = &mut bins[(status.length / width - shortest / width) as usize];
        *(if status.set_aside.is_none() {
            &mut bin.kept
        } else {
            &mut bin.set_aside
        }) += 1;
    }
    bins
}

fn depth(statuses: &[Status]) -> Vec<(u32, u32)> {
    if statuses.iter().all(|status| status.span.is_none()) {
        return Vec::new();
    }
    let mut changes = vec![[0_i32; 2]; usize::from(Span::GENE.end) + 1];
    for status in statuses {
        if let Some(span) = status.span {
            let side = usize::from(status.set_aside.is_some());
            changes[usize::from(span.start) - 1][side] += 1;
            changes[usize::from(span.end)][side] -= 1;
        }
    }
    changes.pop();
    let mut depth = [0, 0];
    let step = |[kept, set_aside]: [i32; 2]| {
        depth = [depth[0] + kept, depth[1] + set_aside];
        (depth[0] as u32, depth[1] as u32)
    };
    changes.into_iter().map(step).collect()
}

fn common(statuses: &[Status]) -> Option<CommonRegion> {
    let reached_the_cut = statuses.iter().filter(|status| {
        status
            .set_aside
            .is_none_or(|reason| reason >= SetAside::LacksRegion)
    });
    let span = Span::common(
        &reached_the_cut
            .filter_map(|status| status.span)
            .collect::<Vec<_>>(),
    )?;
    let is_optional =
        |it: &&Status| matches!(it.set_aside, Some(SetAside::Fragment | SetAside::OtherPart));
    let regained = statuses.iter().filter(is_optional).filter_map(|it| it.span);
    let regained = Vec::from_iter(regained.filter(|own| own.shared(span) == span.length()));
    let kept = statuses.iter().filter(|it| it.set_aside.is_none());
    let kept = Vec::from_iter(kept.filter_map(|it| it.span));
    let is_worth = WORTH_A_CUT * regained.len() >= kept.len();
    let common = CommonRegion {
        span,
        regained: regained.len(),
    };
    // Where many reads come from each end of the gene, they share only their noisy tails and should be
    // joined instead. A few stray reads are worth a cut that leaves as much as V4.
    let are_strays = 4 * regained.len() <= kept.len() && span.length() >= Span::V4.length();
    let shorter = Span::typical(regained)?
        .length()
        .min(Span::typical(kept)?.length());
    (is_worth && (are_strays || 2 * span.length() >= shorter)).then_some(common)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_not_cut_short_for_two_fragments() {
        let is_offered = |kept| {
            let status = |end, set_aside| Status {
                span: Some(Span { end, ..Span::V4 }),
                set_aside,
                ..Status::default()
            };
            let whole = vec![status(Span::V4.end, None); kept];
            common(&[whole, vec![status(653, Some(SetAside::Fragment)); 2]].concat()).is_some()
        };
        assert_eq!([22, 100, 3_000].map(is_offered), [true, true, false]);
    }
}
