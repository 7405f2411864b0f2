//! `otulab samples`.

use super::{
    CompareSamples, Design, FindCauses, Samples, Subject,
    bray_curtis::{Sums, pairs},
    reply,
    study::Study,
};
use crate::{plot::Marks, results::prelude::*};

/// Show how each sample, and the differences between samples, change with the threshold
///
/// Columns: sample group threshold reads richness shannon.
///
/// Give a count table with the sequences. To compare groups, give a metadata table too. The samples are
/// rarefied once, using --seed, so every threshold sees the same reads.
#[derive(clap::Args)]
pub struct SamplesCommand {
    /// Instead, print Bray–Curtis distances: sample1 sample2 threshold bray_curtis
    #[arg(long, group = "output")]
    distances: bool,
    /// Instead, print one row per threshold: the mean diversity and distance, PERMANOVA's R², and how well
    /// diversities and distances keep their unclustered ranks
    #[arg(long, group = "output")]
    summary: bool,
    /// Instead, print the principal coordinates at one threshold: sample group axis1 axis2
    #[arg(long, group = "output")]
    pcoa: bool,
    /// Instead, list the OTUs that merge sequences that are abundant in different groups of samples
    #[arg(long, group = "output")]
    lumps: bool,
    /// Instead, list the OTUs that most change one sample's Shannon index, or the distance between two samples
    #[arg(long, group = "output", num_args = 1..=2, value_name = "SAMPLE")]
    why: Vec<String>,
    /// Instead, write an SVG figure that shows how the threshold affects richness, the ordination and the
    /// groups
    #[arg(long, group = "output")]
    figure: bool,
    /// The clustering algorithm
    #[arg(long, default_value_t, ignore_case = true, value_enum)]
    method: Method,
    /// Use only this threshold [default: every threshold, or 97 for --pcoa, --lumps, --why and --figure]
    #[arg(long, value_name = "PERCENT")]
    threshold: Option<Threshold>,
    #[command(flatten)]
    design: Design,
}

impl Command for SamplesCommand {
    const EXAMPLES: &[&str] = &[
        "otulab samples --example soil-clones --summary",
        "otulab samples rep-seqs.qza table.qza metadata.tsv --group body-site --figure > reply.svg",
        "otulab samples asvs.fasta counts.tsv --distances --threshold 97 --depth all",
    ];

    fn run(self, terminal: &mut Terminal) -> io::Result<()> {
        let (only, method) = (self.threshold, self.method);
        let threshold =
            only.unwrap_or(Threshold::CONVENTIONAL.max(terminal.pipeline.settings.floor));
        terminal.check(threshold)?;
        let pipeline = terminal.load_down_to(threshold)?;
        let query = CompareSamples {
            method,
            design: self.design,
        };
        let study = Study::of(&pipeline, &query.design)?;
        for note in &study.sample_set.notes() {
            terminal.note(note);
        }
        let subject = match &self.why[..] {
            [sample] => Some(Subject::Sample(sample.clone())),
            [a, b] => Some(Subject::Pair([a.clone(), b.clone()])),
            _ => self.lumps.then_some(Subject::Groups),
        };
        if let Some(subject) = subject {
            let causes = FindCauses {
                study: query,
                threshold,
                subject,
            };
            return terminal.print(&causes.answer(&pipeline)?.table());
        } else if only.is_some() || self.pcoa || self.figure {
            // Fail now, with the reason, if a sparse distance matrix has no OTUs at this threshold.
            pipeline
                .analysis()?
                .cluster(method, threshold, pipeline.progress)?;
        }
        let is_wanted = |at: Threshold| only.is_none_or(|wanted| wanted == at);
        if self.distances {
            let (mut sums, samples) = (Sums::new(&study), &study.sample_set.samples);
            let clusterings = query.clusterings(&pipeline)?;
            terminal
                .out
                .header(&["sample1", "sample2", "threshold", "bray_curtis"])?;
            for (threshold, otus) in clusterings.into_iter().filter(|level| is_wanted(level.0)) {
                sums.change_to(otus.groups());
                for ((a, b), distance) in pairs(samples.len()).zip(sums.distances()) {
                    let [a, b] = [a, b].map(|at| samples[at].name.as_str().into());
                    terminal
                        .out
                        .row(&[a, b, threshold.into(), Cell::score(Some(distance))])?;
                }
            }
            return Ok(());
        } else if !(self.summary || self.pcoa || self.figure) {
            let (mut sums, mut levels) = (Sums::without_distances(&study), Vec::new());
            let descending = query.clusterings(&pipeline)?.into_iter().rev();
            for (threshold, otus) in descending.filter(|level| is_wanted(level.0)) {
                sums.change_to(otus.groups());
                levels.insert(0, (threshold, sums.richness.clone(), sums.shannon()));
            }
            return terminal.print(&study.sample_set.table(&levels));
        }
        let mut samples = query.answer(&pipeline)?;
        if self.figure {
            let floor = pipeline.analysis()?.identities().floor();
            let marks = Marks {
                floor,
                threshold,
                method,
                alone: true,
                best: None,
                full_length: false,
            };
            let svg = reply(&samples, &marks).svg(760.0);
            return terminal.out.out.write_all(svg.as_bytes());
        } else if let Some(outcome) = samples.at(threshold).filter(|_| self.pcoa) {
            return terminal.print(&samples.places(&outcome.ordination.points));
        } else if samples.unclustered.r_squared.is_some() {
            terminal.note(Samples::CAVEAT);
        }
        samples.levels.retain(|level| is_wanted(level.0));
        terminal.print(&samples.summary())
    }
}
