//! States each of the paper's claims, and tests it on the [`Evidence`].

use super::{Evidence, Trial};
use crate::{
    plot::words,
    results::{
        bins::Conspecific,
        overview::Results,
        prelude::*,
        threshold::{Optima, Optimum, Published},
    },
};

const CUSTOMARY: Threshold = Threshold::CONVENTIONAL;

/// The pairs of the paper's databases that differ in one thing only.
const CONTRASTS: [(&str, [Published; 2]); 3] = [
    (
        "Whole gene compared with V4",
        [Published::HiQFL, Published::HiQV4],
    ),
    (
        "Whole gene: all assemblies compared with one per species",
        [Published::HiQFL, Published::HiQFL1],
    ),
    (
        "V4: all assemblies compared with one per species",
        [Published::HiQV4, Published::HiQV41],
    ),
];

/// One claim of the paper, tested.
pub struct Claim {
    /// The last word of its figure's id.
    pub id: &'static str,
    /// The claim in our words.
    pub statement: &'static str,
    /// Where the paper makes it.
    pub section: &'static str,
    /// When a check passes.
    pub rule: &'static str,
    /// The data that a test needs. It completes the sentence “A test of this claim needs …”.
    pub needs: &'static str,
    pub checks: Vec<Check>,
}

/// One comparison of our result with the paper's.
pub struct Check {
    pub subject: String,
    /// The paper's value, or empty if the paper gives no value.
    pub paper: String,
    pub ours: String,
    pub passes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Reproduced,
    Partly,
    NotReproduced,
    Untestable,
}

impl Support {
    pub const RULE: &str = "A claim is reproduced if all of its checks pass, partly reproduced if some \
        pass, and not reproduced if none passes.";

    pub fn label(self) -> &'static str {
        [
            "Reproduced",
            "Partly reproduced",
            "Not reproduced",
            "Not testable on this data",
        ][self as usize]
    }
}

impl Claim {
    pub fn verdict(&self) -> Support {
        match self.checks.iter().filter(|check| check.passes).count() {
            _ if self.checks.is_empty() => Support::Untestable,
            0 => Support::NotReproduced,
            passed if passed == self.checks.len() => Support::Reproduced,
            _ => Support::Partly,
        }
    }
}

fn check(subject: impl ToString, paper: Option<String>, ours: String, passes: bool) -> Check {
    Check {
        subject: words::capital(subject),
        paper: paper.unwrap_or_default(),
        ours,
        passes,
    }
}

pub fn claims(evidence: &Evidence) -> Vec<Claim> {
    const SPECIES: &str = "sequences of known species";
    const CONTRAST: &str = "whole 16S genes of known species, or several assemblies per species with \
        all their gene copies";
    let claim = |id, statement, section, rule, needs, checks| Claim {
        id,
        statement,
        section,
        rule,
        needs,
        checks,
    };
    vec![
        claim(
            "thresholds",
            "The best threshold is above 97%: about 99% for the whole gene, and close to 100% for V4",
            "Table 1 and §4.4",
            "Five algorithms and four scores give 20 best thresholds. All 20 must be above 97%. Their \
             median must be within 0.5 percentage points of the paper’s median.",
            "whole 16S genes or V4 sequences of known species",
            thresholds(evidence),
        ),
        claim(
            "algorithms",
            "No algorithm is clearly better when each uses its best threshold",
            "§3.1 and §4.2",
            "The check passes if no algorithm comes first on all four scores, and the algorithms’ peaks on each \
             score differ by less than 0.15. The limit is that wide because the paper’s own peaks differ by up to 0.13.",
            SPECIES,
            on_each_table(evidence, algorithms),
        ),
        claim(
            "metrics",
            "The scores disagree on which threshold is best",
            "§4.2",
            "For at least three of the five algorithms, the four scores must disagree on the best threshold.",
            SPECIES,
            on_each_table(evidence, metrics),
        ),
        claim(
            "data",
            "The best threshold depends on the region and on the abundances of the species",
            "§4.3",
            "At least 5 of the 20 best thresholds must differ between the two datasets.",
            CONTRAST,
            dependence(evidence),
        ),
        claim(
            "probability",
            "The probability that two sequences are the same species depends on the data",
            "Figure 1 and §3.2",
            "The table gives the two datasets’ probabilities at the identity where they differ most. They must \
             differ by at least 10 percentage points. Each dataset must have at least 30 pairs there. The \
             paper’s text gives no values to compare with.",
            CONTRAST,
            probabilities(evidence),
        ),
        claim(
            "triplets",
            "Adverse triplets are common",
            "§3.3",
            "At 97%, the percentage of species in an adverse triplet must be at least half of the \
             paper’s percentage. The paper used one assembly per species. If the species are unknown, \
             sequences are counted instead.",
            "whole 16S genes, V4 sequences, or sequences of unknown species",
            triplets(evidence),
        ),
        claim(
            "nast",
            "Alignment to a template (NAST) underestimates identity",
            "Figures 2 and 3, and §3.4",
            "NAST must never give a higher identity than pairwise alignment. It must give a lower \
             identity for more than half of the pairs. Pairs with the same two identities share a point on the \
             chart, and the same must hold for more than half of the points.",
            "16S sequences, of which some are at least 90% identical",
            nast(evidence),
        ),
        claim(
            "mcc",
            "MCC_SW does not measure how well OTUs match species",
            "§4.1",
            "At 97%, every algorithm must fall short of a perfect MCC_SW. The algorithm with the highest MCC_SW \
             must not be the one that matches species best by MCC_sp.",
            SPECIES,
            mcc_sw(evidence),
        ),
        claim(
            "zotus",
            "Strains and paralogs split species, but ZOTUs (ASVs) are still the better choice",
            "§4.5 and §4.6",
            "At 100%, paralogs and strains must each split some species. For V4, 100% must match more species \
             one-to-one with an OTU than 97% does.",
            SPECIES,
            zotus(evidence),
        ),
    ]
}

/// The trials that have best thresholds.
fn scored(evidence: &Evidence) -> impl Iterator<Item = (&Trial, &Optima)> {
    evidence
        .trials
        .iter()
        .filter_map(|trial| Some((trial, trial.results.optima.as_ref()?)))
}

/// Applies a test to each of our tables of best thresholds, and to the paper's table for the same kind of
/// data.
fn on_each_table(evidence: &Evidence, test: fn(&Optima) -> (String, bool)) -> Vec<Check> {
    let on_trial = |(trial, optima): (&Trial, &Optima)| {
        let (ours, passes) = test(optima);
        let paper = trial.like.map(|database| test(&database.optima()).0);
        check(trial.name(), paper, ours, passes)
    };
    scored(evidence).map(on_trial).collect()
}

fn thresholds(evidence: &Evidence) -> Vec<Check> {
    let on_trial = |(trial, optima): (&Trial, &Optima)| {
        let both = [trial.like?.optima().consensus()?, optima.consensus()?];
        let [paper, ours] = both.map(|all| {
            let [median, lowest] = [all.median, all.lowest].map(words::threshold);
            format!("median {median}, lowest {lowest}")
        });
        let is_near = both[0].median.tenths().abs_diff(both[1].median.tenths()) <= 5;
        let passes = is_near && both[1].lowest > CUSTOMARY;
        Some(check(trial.name(), Some(paper), ours, passes))
    };
    scored(evidence).filter_map(on_trial).collect()
}

fn algorithms(optima: &Optima) -> (String, bool) {
    let peaks = Metric::SPECIES.map(|metric| {
        Method::ALL.map(|method| optima.get(method, metric).map_or(0.0, |best| best.value))
    });
    let leads = |own: usize| {
        peaks
            .iter()
            .all(|row| (0..row.len()).all(|other| other == own || row[own] > row[other]))
    };
    let leader = (0..Method::ALL.len()).find(|&own| leads(own));
    let range = |row: &[f64; 5]| {
        row.iter().copied().fold(0.0, f64::max) - row.iter().copied().fold(1.0, f64::min)
    };
    let spread = peaks.iter().map(range).fold(0.0, f64::max);
    let name = leader.map_or("no algorithm".to_owned(), |own| {
        words::algorithm(Method::ALL[own])
    });
    (
        format!(
            "{name} is always first, and the best and worst algorithms differ by at most {spread:.2}"
        ),
        leader.is_none() && spread < 0.15,
    )
}

/// Whether these optima have no best threshold in common, even allowing for ties.
fn disagree(cells: &[Option<Optimum>]) -> bool {
    let known = || cells.iter().flatten();
    known().map(|best| best.lowest).max() > known().map(|best| best.threshold).min()
}

fn metrics(optima: &Optima) -> (String, bool) {
    let scores_disagree =
        |method: &&Method| disagree(&Metric::SPECIES.map(|metric| optima.get(**method, metric)));
    let count = Method::ALL.iter().filter(scores_disagree).count();
    (
        format!("scores disagree for {count} of 5 algorithms"),
        count >= 3,
    )
}

/// The contrasts for which the evidence has both datasets.
fn contrasts(
    evidence: &Evidence,
) -> impl Iterator<Item = (&'static str, [Published; 2], [&Results; 2])> {
    CONTRASTS
        .into_iter()
        .filter_map(|(name, [a, b])| Some((name, [a, b], [evidence.like(a)?, evidence.like(b)?])))
}

fn dependence(evidence: &Evidence) -> Vec<Check> {
    let moved = |a: &Optima, b: &Optima| {
        let cells = Metric::SPECIES.into_iter().flat_map(|metric| {
            Method::ALL.map(|method| [a, b].map(|table| table.get(method, metric)))
        });
        cells.filter(|pair| disagree(pair)).count()
    };
    let on_contrast = |(name, [first, second], [a, b]): (_, [Published; 2], [&Results; 2])| {
        let counts = [
            moved(&first.optima(), &second.optima()),
            moved(a.optima.as_ref()?, b.optima.as_ref()?),
        ];
        let [paper, ours] = counts.map(|count| format!("{count} of 20 best thresholds differ"));
        Some(check(name, Some(paper), ours, counts[1] >= 5))
    };
    contrasts(evidence).filter_map(on_contrast).collect()
}

fn probabilities(evidence: &Evidence) -> Vec<Check> {
    let widest = |a: &Conspecific, b: &Conspecific| {
        let filled = a
            .bins
            .iter()
            .zip(&b.bins)
            .filter(|(x, y)| x.pairs.min(y.pairs) >= 30);
        let both = filled.filter_map(|(x, y)| Some((x.span, x.probability()?, y.probability()?)));
        both.max_by(|x, y| (x.1 - x.2).abs().total_cmp(&(y.1 - y.2).abs()))
    };
    let on_contrast = |(name, _, [a, b]): (_, _, [&Results; 2])| {
        let (span, first, second) = widest(a.conspecific.as_ref()?, b.conspecific.as_ref()?)?;
        let ours = format!(
            "{} and {} at an identity of {span}, {:.1} points apart",
            words::percent(first),
            words::percent(second),
            100.0 * (first - second).abs()
        );
        Some(check(name, None, ours, (first - second).abs() >= 0.1))
    };
    contrasts(evidence).filter_map(on_contrast).collect()
}

fn triplets(evidence: &Evidence) -> Vec<Check> {
    let on_trial = |trial: &Trial| {
        let all = &trial.results.triplets;
        let count = trial.results.triplets.get(CUSTOMARY)?;
        let (paper, share) = match trial.like {
            Some(Published::HiQFL | Published::HiQFL1) => (0.31, all.species_share(count)?),
            Some(Published::HiQV4 | Published::HiQV41) => (0.53, all.species_share(count)?),
            None if trial.results.is_estimated() => (0.25, all.sequence_share(count)?),
            None => return None,
        };
        Some(check(
            trial.name(),
            Some(words::percent(paper)),
            words::percent(share),
            share >= paper / 2.0,
        ))
    };
    evidence.trials.iter().filter_map(on_trial).collect()
}

fn nast(evidence: &Evidence) -> Vec<Check> {
    let Some(trial) = &evidence.nast else {
        return Vec::new();
    };
    let ([lower, higher], pairs) = (
        trial.lower_and_higher().map(|count| count as usize),
        trial.pairs.len(),
    );
    let points = trial.points();
    let below = points
        .iter()
        .filter(|pairs| pairs[0].nast < pairs[0].pairwise)
        .count();
    vec![
        check(
            "Pairs with a higher identity by NAST",
            Some("none".to_owned()),
            format!("{higher} of {pairs}"),
            higher == 0,
        ),
        check(
            "Points below the diagonal",
            Some("more than half".to_owned()),
            format!("{below} of {}", points.len()),
            2 * below > points.len(),
        ),
        check(
            "Pairs with a lower identity by NAST",
            None,
            format!("{lower} of {pairs}"),
            2 * lower > pairs,
        ),
    ]
}

fn mcc_sw(evidence: &Evidence) -> Vec<Check> {
    let on_trial = |(trial, _): (&Trial, _)| {
        let score = |method, metric| trial.results.sweep.get(method, CUSTOMARY)?.get(metric);
        let winner = |metric| {
            let all = Method::ALL
                .into_iter()
                .filter_map(|method| Some((method, score(method, metric)?)));
            all.max_by(|a, b| a.1.total_cmp(&b.1))
        };
        let (by_identity, by_species) = (winner(Metric::MccSw)?, winner(Metric::MccSp)?);
        let is_misled = score(by_identity.0, Metric::MccSp)? < by_species.1;
        let [first, second] = [by_identity.0, by_species.0].map(words::algorithm);
        let by_mcc_sp = match is_misled {
            true => format!("but MCC_sp prefers {second}"),
            false => "and so does MCC_sp".to_owned(),
        };
        let ours = format!("MCC_SW prefers {first} ({:.2}), {by_mcc_sp}", by_identity.1);
        let passes = is_misled && by_identity.1 < 1.0;
        Some(check(trial.name(), None, ours, passes))
    };
    scored(evidence).filter_map(on_trial).collect()
}

fn zotus(evidence: &Evidence) -> Vec<Check> {
    let mut checks = Vec::new();
    if let Some(first) = evidence.tradeoffs.first()
        && let Some(count) = first.lumping.at(Threshold::MAX)
    {
        let causes = [
            ("paralogs", count.by_paralogs, first.lumping.has_paralogs()),
            ("strains", count.by_strains, count.genomes > count.species()),
        ];
        for (cause, split, _) in causes.into_iter().filter(|cause| cause.2) {
            let ours = format!(
                "{split} of {}",
                words::ranked(count.species(), first.lumping.rank)
            );
            checks.push(check(
                format!("{}, split by {cause}", first.name()),
                None,
                ours,
                split > 0,
            ));
        }
    }
    for (trial, _) in scored(evidence) {
        let sweep = &trial.results.sweep;
        let matched = |threshold| sweep.get(Method::default(), threshold)?.get(Metric::Bij);
        if let Some(database @ (Published::HiQV4 | Published::HiQV41)) = trial.like
            && let Some((zotus, otus)) = matched(Threshold::MAX).zip(matched(CUSTOMARY))
        {
            let paper = database
                .optima()
                .get(Method::default(), Metric::Bij)
                .map(|best| format!("{} at {best}", words::percent(best.value)));
            let ours = format!(
                "{} at 100%, {} at 97%",
                words::percent(zotus),
                words::percent(otus)
            );
            checks.push(check(
                format!("{}: matched species", trial.name()),
                paper,
                ours,
                zotus > otus,
            ));
        }
    }
    checks
}
