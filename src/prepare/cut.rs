//! Cuts a region out of a sequence, by its position on the 16S gene or by a pair of primers.

use super::{Placement, place::locate, strand::Oriented};
use crate::{
    primer::{Matcher, Mix, Primer, Site},
    sequence::mask,
    span::{Coverage, Span},
};

/// How far short of a region's end a sequence may stop.
pub(super) const SLACK: i32 = 30;
/// The shortest piece of a primer that is recognised without knowing its position on the gene.
const SURE_PIECE: usize = 8;

#[derive(Debug)]
pub(super) enum Cutter {
    Range(Span),
    Primers(Box<PrimerPair>),
}

impl Cutter {
    /// The region of a sequence, if it has it.
    pub fn cut(&self, whole: &Oriented) -> Option<Oriented> {
        match self {
            Self::Range(span) => {
                let (before, after) = Placement::exactly(whole.sequence.bases())?.margins(*span);
                (before.min(after) >= -SLACK)
                    .then(|| trim(whole, before.max(0) as usize, after.max(0) as usize, None))?
            }
            Self::Primers(pair) if whole.span.is_some() && pair.between.is_some() => {
                pair.cut(whole)
            }
            Self::Primers(pair) => pair
                .cut(whole)
                .or_else(|| pair.cut(&whole.reverse_complement())),
        }
    }
}

/// Finds the best site of any primer in a mix, with up to two mismatches. Also returns that primer's index.
pub(super) fn best_site(mix: &[Matcher], bases: &[u8]) -> Option<(usize, Site)> {
    let best = |search: fn(&Matcher, &[u8]) -> Option<Site>| {
        let primers = mix.iter().enumerate();
        let sites = primers.filter_map(|(at, primer)| Some((at, search(primer, bases)?)));
        sites.min_by_key(|(_, site)| site.mismatches)
    };
    // Most sites are exact, and looking for those alone is three times as fast.
    best(Matcher::best::<0>).or_else(|| best(Matcher::best::<2>))
}

/// Removes bases from both ends. The rest is placed on the gene again, unless its `span` is given.
fn trim(whole: &Oriented, before: usize, after: usize, span: Option<Span>) -> Option<Oriented> {
    let end = whole.sequence.len().checked_sub(after);
    let end = end.filter(|&end| before < end)?;
    let sequence = whole.sequence.slice(before..end);
    let place = || Some(Placement::of(sequence.bases())?.span());
    let span = whole.span.and_then(|_| span.or_else(place));
    Some(Oriented {
        sequence,
        is_reversed: whole.is_reversed,
        span,
    })
}

/// Two primers, as they read on the plus strand.
#[derive(Debug)]
pub(super) struct PrimerPair {
    matchers: [Vec<Matcher>; 2],
    /// Each primer's bases, from its outer end to its inner one.
    inward: [Vec<u8>; 2],
    /// What lies between them, if they are 16S primers.
    between: Option<Span>,
    /// Whether the data was sequenced with these primers. A record then need not contain the primers' sites.
    is_amplicon: bool,
}

impl PrimerPair {
    /// `typical` is the part of the gene that the data usually covers. 16S primers may be given in either order
    /// and on either strand.
    pub fn new(forward: &Mix, reverse: &Mix, typical: Option<Span>) -> Self {
        let (mut left, mut right, mut between) =
            (forward.clone(), reverse.reverse_complement(), None);
        if let Some((a, b)) = typical.and_then(|_| locate(&left).zip(locate(&right))) {
            let (a, b) = if a.0 <= b.0 { (a, b) } else { (b, a) };
            between = Some(a.0.up_to(b.0));
            (left, right) = (a.1, b.1);
        }
        let is_amplicon = between.zip(typical).is_some_and(|(between, typical)| {
            let before = i32::from(between.start) - i32::from(typical.start);
            let after = i32::from(typical.end) - i32::from(between.end);
            // Unpaired V4 reads stop well short of the reverse primer, but still count as V4.
            before.max(after) <= SLACK / 3
                && (before.min(after) >= -SLACK || Coverage::from(between) == Coverage::V4)
        });
        Self {
            matchers: [&left, &right].map(|mix| mix.all().iter().map(Primer::matcher).collect()),
            inward: [
                left.first().bases().to_vec(),
                right.first().bases().iter().rev().copied().collect(),
            ],
            between,
            is_amplicon,
        }
    }

    fn cut(&self, whole: &Oriented) -> Option<Oriented> {
        let bases = whole.sequence.bases();
        let site =
            |side: usize, bases| best_site(&self.matchers[side], bases).map(|(_, site)| site);
        let before = site(0, bases).map(|site| site.end);
        let rest = &bases[before.unwrap_or(0)..];
        let after = site(1, rest).map(|site| rest.len() - site.start);
        if let (Some(before), Some(after)) = (before, after) {
            return trim(whole, before, after, self.between);
        }
        let margins = self
            .between
            .and_then(|between| Some(Placement::exactly(bases)?.margins(between)));
        let spans = whole.span.zip(self.between);
        if self.is_amplicon && spans.is_some_and(|(own, between)| own.shared(between) == 0) {
            return None;
        }
        let (left, right) = margins.unzip();
        let before = before.or_else(|| self.ragged_end(0, &mut bases.iter(), left))?;
        let after = after.or_else(|| self.ragged_end(1, &mut bases.iter().rev(), right))?;
        trim(whole, before, after, None)
    }

    /// For an end with no whole primer site, returns how many bases to remove. The sequence must end within the
    /// site, or just inside the region. `margin` is how far the sequence seems to run past the region.
    fn ragged_end(
        &self,
        side: usize,
        from_end: &mut dyn Iterator<Item = &u8>,
        margin: Option<i32>,
    ) -> Option<usize> {
        let primer = &self.inward[side];
        let end: Vec<u8> = from_end.take(primer.len()).copied().collect();
        let is_piece = |&length: &usize| {
            let pairs = primer[primer.len() - length..].iter().zip(&end);
            let mismatches = pairs
                .filter(|&(&own, &base)| mask(own) & mask(base) == 0)
                .count();
            let is_expected =
                margin.is_some_and(|margin| margin > 0 && (margin - length as i32).abs() <= 2);
            mismatches <= (length / SURE_PIECE).min(2) && (length >= SURE_PIECE || is_expected)
        };
        let is_near =
            margin.is_none_or(|margin| (-SLACK..primer.len() as i32 + SLACK).contains(&margin));
        let piece = (1..end.len().min(primer.len()))
            .rev()
            .find(is_piece)
            .filter(|_| is_near);
        piece.or(match margin {
            Some(margin) if (-SLACK..=2).contains(&margin) => Some(0),
            Some(margin) if (3..primer.len() as i32).contains(&margin) => Some(margin as usize),
            _ => self
                .is_amplicon
                .then_some(margin.unwrap_or(0).max(0) as usize),
        })
    }
}
