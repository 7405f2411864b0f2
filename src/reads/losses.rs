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
    /// Why there are no OTUs.
    pub(super) fn shortage(&self, options: &Settings) -> Error {
        let total = FilterStats::total(&self.samples);
        let cause = match self.uniques.first() {
            _ if total.raw == 0 => "The files hold no reads.".to_owned(),
            _ if total.merged == 0 => "No pair could be merged.".to_owned(),
            None => "No read passes the filter.".to_owned(),
            Some(first) => format!(
                "There are too few reads to {}: a sequence must occur at least {} to be taken \
                 for correct, and the most frequent among the {} occurs {}. Add reads or samples, \
                 or lower the minimum size.",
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
            "{} of {} do not overlap by {MIN_OVERLAP} letters with at most {MAX_DIFFERENCES} \
             differences. If the reads are too short to meet, open the R1 files alone.",
            count(total.raw - total.merged),
            counted(total.raw, "pair"),
        ));
    }
    if 2 * total.filtered < total.merged {
        sentences.push(format!(
            "{} of {} expect more errors than {}, hold an N, or are not {} to {} letters long. Allow \
             more expected errors, or truncate the reads before their poor ends.",
            count(total.merged - total.filtered),
            counted(total.merged, "read"),
            options.max_errors,
            (options.truncate).map_or(MIN_LENGTH, |it| MIN_LENGTH.max(it.get() as usize)),
            count(MAX_LENGTH as u64),
        ));
    }
    sentences
}

/// The losses that a user would not expect.
pub(super) fn losses(samples: &[FilterStats], options: &Settings) -> Vec<String> {
    let total = FilterStats::total(samples);
    let mut sentences = early_losses(&total, options);
    if 2 * total.assigned < total.filtered {
        sentences.push(format!(
            "{} of the filtered reads are not within 97% of any {}. Their sequences are too rare \
             to be told from errors; deeper samples would show more.",
            percent(1.0 - total.assigned as f64 / total.filtered as f64),
            options.pick.noun(),
        ));
    }
    let mut empty = samples.iter().filter(|it| it.assigned == 0).peekable();
    if empty.peek().is_some() {
        let names = listed(empty.map(|it| it.sample.as_str()));
        sentences.push(format!("The table has no reads for {names}."));
    }
    if options.strip.is_some() && 2 * total.stripped < total.merged {
        sentences.push("Most reads have neither of the given primers.".to_owned());
    }
    sentences
}
