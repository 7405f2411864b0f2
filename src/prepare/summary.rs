//! Sums up what was read and what was excluded, for the data view and for `inspect`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Dataset, Exclusion, Status, primers::Primers};
use crate::{
    Arrange, Rank,
    input::{Collection, FileReport, Plan, is_feature_id},
    span::{Coverage, Span},
    table::Table,
    words::{counted, listed, percent},
};

/// The most bars in the histogram of lengths.
const MAX_BINS: u32 = 40;

/// Cutting to a common region is offered only if it regains at least one record for every this many kept.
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
    /// Whether the data is a distance matrix that omits some pairs.
    pub is_sparse: bool,
    /// How many records were excluded for each reason.
    pub excluded: Vec<(Exclusion, usize)>,
    pub lost_species: Vec<String>,
    /// The histogram of lengths, in bins of one width without gaps; empty for a distance matrix.
    pub lengths: Vec<LengthBin>,
    pub coverage: Coverage,
    /// The typical start and end of the kept records, after any cut.
    pub span: Option<Span>,
    /// For each *E. coli* position from 1, how many kept and how many excluded records covered it before any
    /// cut. Empty if no record is 16S.
    pub depth: Vec<(u32, u32)>,
    /// What [`Region::Common`](super::Region::Common) would give, if it would bring enough back.
    pub common: Option<CommonRegion>,
    pub files: Vec<FileReport>,
    /// Every record that was excluded, reverse-complemented, or unlabelled in labelled data.
    pub remarks: Vec<Remark>,
    /// Notes for the user, in whole sentences. The notes on reading the files come first.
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
    pub excluded: usize,
}

/// The part of the gene that records share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommonRegion {
    pub span: Span,
    /// How many of the excluded records cover it.
    pub regained: usize,
}

/// A record that was excluded, reverse-complemented or left without a label.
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
        let mut excluded: BTreeMap<Exclusion, Vec<&str>> = BTreeMap::new();
        for (record, status) in records() {
            if let Some(reason) = status.excluded {
                excluded.entry(reason).or_default().push(&record.id);
            }
        }
        excluded.values_mut().for_each(|ids| ids.arrange());
        let members = || dataset.members.iter();
        let kept = statuses.iter().filter(|status| status.excluded.is_none());
        let mut summary = Self {
            records: statuses.len(),
            kept: dataset.members.len(),
            labelled: members().filter(|member| member.label.is_some()).count(),
            reversed: kept.filter(|status| status.is_reversed).count(),
            distinct: dataset.sequences.len(),
            reads: dataset.abundances.iter().sum(),
            rank: dataset.rank,
            labels: dataset.labels.len(),
            predicted: members().any(|member| member.taxonomy.predicted),
            samples: dataset.samples.len(),
            is_sparse: dataset.cutoff.is_some(),
            excluded: excluded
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
                    let stands_out =
                        !dataset.labels.is_empty() || record.taxonomy.has_rejected_label();
                    status.excluded.is_some()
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
        summary.add_notes(dataset, &excluded);
        summary.notes.extend(excluded_reads(collection, statuses));
        summary.notes.extend(primers_left_on(dataset));
        summary
    }

    /// Which file gave what.
    pub fn file_table(&self) -> Table {
        let row = |file: &FileReport| {
            [&file.name, &file.format, &file.gave].map(|text| text.as_str().into())
        };
        Table::new(["File", "Read as", "Gave"], self.files.iter().map(row))
    }

    fn add_notes(&mut self, dataset: &Dataset, excluded: &BTreeMap<Exclusion, Vec<&str>>) {
        let sequences = |count: usize| counted(count, "sequence");
        let notes = &mut self.notes;
        for (reason, ids) in excluded {
            let (count, ids) = (sequences(ids.len()), listed(ids.iter().copied()));
            notes.push(format!("Excluded {count} ({reason:#}): {ids}."));
        }
        if !dataset.unknown_taxa.is_empty() {
            let names = listed(dataset.unknown_taxa.iter().map(String::as_str));
            notes.push(format!(
                "No sequence belongs to {names}. Check the spelling."
            ));
        }
        if !self.lost_species.is_empty() {
            let names = listed(self.lost_species.iter().map(String::as_str));
            let species = counted(self.lost_species.len(), "species");
            notes.push(format!("No sequence is left for {species}: {names}."));
        }
        if let Some(CommonRegion { span, regained }) = self.common {
            notes.push(format!(
                "Cutting all sequences to their common region (positions {span}) would bring back {}.",
                counted(regained, "excluded sequence")
            ));
        }
        if let apart @ [_, ..] =
            &Vec::from_iter(dataset.apart().filter(|member| member.is_traced))[..]
        {
            notes.push(format!(
                "The overlap with most other sequences is too short to compare {}: {}. Such an isolate \
                    may not cluster with its own species.",
                counted(apart.len(), "isolate"),
                listed(apart.iter().map(|member| member.id.as_str()))
            ));
        }
        if self.reversed > 0 {
            let count = sequences(self.reversed);
            notes.push(format!("Reverse-complemented {count}."));
        }
        if (1..self.kept).contains(&self.labelled) {
            let (unlabelled, rank) = (self.kept - self.labelled, self.rank);
            let verb = if unlabelled == 1 { "is" } else { "are" };
            notes.push(format!(
                "{} with no known {rank} {verb} clustered but not scored.",
                sequences(unlabelled)
            ));
        }
        if self.coverage == Coverage::Not16S {
            notes.push("These sequences do not look like 16S, so the usual 16S thresholds may not apply to them.".to_owned());
        }
        if let Some(cutoff) = dataset.cutoff {
            notes.push(format!(
                "The distance matrix does not list every pair. The missing pairs are assumed to be under \
                    {}% identity.",
                cutoff.likely
            ));
        }
    }
}

/// A note on the percentage of each sample's reads that was excluded, with the worst sample first.
fn excluded_reads(collection: &Collection, statuses: &[Status]) -> Option<String> {
    let mut reads = vec![[0_u64; 2]; collection.samples.len()];
    for (record, status) in collection.records.iter().zip(statuses) {
        for &(sample, count) in &record.counts {
            reads[sample as usize][usize::from(status.excluded.is_some())] += count;
        }
    }
    let mut losses = Vec::new();
    for (sample, [kept, excluded]) in collection.samples.iter().zip(reads) {
        if excluded > 0 {
            losses.push((sample, excluded as f64 / (kept + excluded) as f64));
        }
    }
    losses.arrange_by(|a, b| b.1.total_cmp(&a.1));
    let describe = |&(sample, lost): &(&String, f64)| format!("{sample} ({})", percent(lost));
    let samples = Vec::from_iter(losses.iter().map(describe)).join(", ");
    (!losses.is_empty()).then(|| {
        format!("Excluding sequences removed this percentage of each sample's reads: {samples}.")
    })
}

/// Warns if most ASVs start or end with a PCR primer.
fn primers_left_on(dataset: &Dataset) -> Option<String> {
    let step = dataset.members.len().div_ceil(25).max(1);
    let checked = dataset.members.iter().step_by(step);
    let (primers, mut found) = (Primers::new(None), BTreeMap::<usize, usize>::new());
    for member in checked.clone() {
        if is_feature_id(&member.id) || !member.counts.is_empty() {
            let (_, ends) = primers.strip(dataset.sequences[member.sequence as usize].bases());
            for primer in ends.into_iter().flatten() {
                *found.entry(primer).or_default() += 1;
            }
        }
    }
    let is_common = |at: usize| {
        found
            .get(&at)
            .is_some_and(|count| 2 * count > checked.len())
    };
    let common = primers.names().enumerate().filter(|&(at, _)| is_common(at));
    let names = Vec::from_iter(common.map(|(_, name)| name));
    (!names.is_empty()).then(|| {
        format!(
            "Most sequences still carry the PCR primer{} {}. Primer bases do not come from the organism, so \
                they distort identities and can split one ASV into several. Remove the primers, or cut the \
                sequences to a region with the Region menu or --region.",
            if names.len() == 1 { "" } else { "s" },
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
            excluded: 0,
        })
        .collect();
    for status in statuses {
        let bin = &mut bins[(status.length / width - shortest / width) as usize];
        match status.excluded {
            None => bin.kept += 1,
            Some(_) => bin.excluded += 1,
        }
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
            let side = usize::from(status.excluded.is_some());
            changes[usize::from(span.start) - 1][side] += 1;
            changes[usize::from(span.end)][side] -= 1;
        }
    }
    changes.pop();
    let mut depth = [0, 0];
    let step = |[kept, excluded]: [i32; 2]| {
        depth = [depth[0] + kept, depth[1] + excluded];
        (depth[0] as u32, depth[1] as u32)
    };
    changes.into_iter().map(step).collect()
}

fn common(statuses: &[Status]) -> Option<CommonRegion> {
    let reached_cut = |status: &&Status| {
        status
            .excluded
            .is_none_or(|reason| reason >= Exclusion::LacksRegion)
    };
    let spans = statuses
        .iter()
        .filter(reached_cut)
        .filter_map(|status| status.span);
    let span = Span::common(&Vec::from_iter(spans))?;
    let is_optional = |status: &&Status| {
        matches!(
            status.excluded,
            Some(Exclusion::Fragment | Exclusion::OtherPart)
        )
    };
    let regained = statuses
        .iter()
        .filter(is_optional)
        .filter_map(|status| status.span);
    let regained = Vec::from_iter(regained.filter(|own| own.shared(span) == span.length()));
    let kept = statuses.iter().filter(|status| status.excluded.is_none());
    let kept = Vec::from_iter(kept.filter_map(|status| status.span));
    let is_worth = WORTH_A_CUT * regained.len() >= kept.len();
    let common = CommonRegion {
        span,
        regained: regained.len(),
    };
    // If many reads come from each end of the gene, they share only their noisy tails, and should be joined
    // instead of cut. A few such reads are worth a cut if the common region is at least as long as V4.
    let are_few = 4 * regained.len() <= kept.len() && span.length() >= Span::V4.length();
    let shorter = Span::typical(regained)?
        .length()
        .min(Span::typical(kept)?.length());
    (is_worth && (are_few || 2 * span.length() >= shorter)).then_some(common)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_not_cut_short_for_two_fragments() {
        let is_offered = |kept| {
            let status = |end, excluded| Status {
                span: Some(Span { end, ..Span::V4 }),
                excluded,
                ..Status::default()
            };
            let whole = vec![status(Span::V4.end, None); kept];
            common(&[whole, vec![status(653, Some(Exclusion::Fragment)); 2]].concat()).is_some()
        };
        assert_eq!([22, 100, 3_000].map(is_offered), [true, true, false]);
    }
}
