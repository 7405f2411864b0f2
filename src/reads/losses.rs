//! Explains where reads were lost.

use super::{
    FilterStats, Pool,
    merge::{MAX_DIFFERENCES, MIN_OVERLAP},
    pool::MIN_LENGTH,
};
use crate::{
    Error,
    limits::MAX_LENGTH,
    settings::Settings,
    words::{count, counted, listed, percent},
};

impl Pool {
    /// Explains why the reads gave no OTUs.
    pub(super) fn no_otus_error(&self, options: &Settings) -> Error {
        let total = FilterStats::total(&self.samples);
        let cause = match self.uniques.first() {
            _ if total.raw == 0 => "The files hold no reads.".to_owned(),
            _ if total.merged == 0 => "No read pair could be merged.".to_owned(),
            None => "No read passed the quality filter.".to_owned(),
            Some(first) => format!(
                "There are too few reads to {}. A sequence must occur at least {} to be trusted, but the \
                    most common sequence among {} occurs only {}. Add reads or samples, or lower the minimum \
                    size.",
                ["denoise", "cluster"][options.pick as usize],
                counted(options.min_size(), "time"),
                counted(total.filtered, "filtered read"),
                counted(first.size, "time"),
            ),
        };
        let sentences = [vec![cause], early_losses(&total, options)].concat();
        Error::unsuitable(sentences.join(" "))
    }
}

/// Why most reads were lost in merging or filtering, if they were.
fn early_losses(total: &FilterStats, options: &Settings) -> Vec<String> {
    let mut sentences = Vec::new();
    if 2 * total.merged < total.raw {
        sentences.push(format!(
            "{} of {} could not be merged. The two reads must overlap by {MIN_OVERLAP} bases, with at \
                most {MAX_DIFFERENCES} differences. If your reads are too short to overlap, open the R1 \
                files alone.",
            count(total.raw - total.merged),
            counted(total.raw, "read pair"),
        ));
    }
    if 2 * total.filtered < total.merged {
        sentences.push(format!(
            "{} of {} failed the quality filter. A read must be {} to {} bases long and have no N, and \
                its expected errors must not exceed {}. Allow more expected errors, or truncate the reads \
                before their poor ends.",
            count(total.merged - total.filtered),
            counted(total.merged, "read"),
            MIN_LENGTH.max(options.truncate.map_or(0, |length| length.get() as usize)),
count(MAX_LENGTH as u64),
options.max_errors,
        ));
    }
    sentences
}

/// Warnings about any losses of reads that a user would not expect.
pub(super) fn losses(samples: &[FilterStats], options: &Settings) -> Vec<String> {
    let total = FilterStats::total(samples);
    let mut sentences = early_losses(&total, options);
    if 2 * total.assigned < total.filtered {
        sentences.push(format!(
            "{} of the filtered reads are not within 97% of any {}. Their sequences are too rare to tell \
                from errors. Deeper sequencing would recover more of them.",
            percent(1.0 - total.assigned as f64 / total.filtered as f64),
            options.pick.noun(),
        ));
    }
    let mut empty = samples
        .iter()
        .filter(|stats| stats.assigned == 0)
        .peekable();
    if empty.peek().is_some() {
        let names = listed(empty.map(|stats| stats.sample.as_str()));
        sentences.push(format!("The table has no reads for {names}."));
    }
    if options.strip.is_some() && 2 * total.stripped < total.merged {
        sentences.push("Most reads have neither of the primers that you gave.".to_owned());
    }
    sentences
}
