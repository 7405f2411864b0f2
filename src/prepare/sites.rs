//! Finds where the ends of a region lie in a sequence, even if the primers would not bind there.

use std::{cell::LazyCell, ops::Range};

use super::{
    Placement,
    cut::{SLACK, best_site},
    place::locate,
};
use crate::{
    primer::{Matcher, Mix, Primer},
    sequence::{complement, mask},
    span::Span,
};

/// How many bases from its expected position a site is looked for, after placing by a sample of k-mers.
const ROUGH: i32 = 60;
/// The same distance, after placing by all k-mers.
const FINE: i32 = 4;

/// How well the primers at one end bind to a sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Binding {
    Exact,
    /// The site in the direction of the best primer, with `.` for each base that matches.
    Mismatched(Box<str>),
    /// The sequence ends before the site, or has unknown bases in it.
    Unknown,
}

/// One end of a region: a primer's site, or a bare position.
#[derive(Clone, Debug)]
pub struct End {
    /// The primers, as they read on the plus strand. `None` for a bare position.
    mix: Option<Mix>,
    matchers: Vec<Matcher>,
    /// Whether the primers were given on the minus strand.
    is_reverse: bool,
    /// Where it lies on the 16S gene, if it does.
    pub site: Option<Span>,
}

/// An [`End`] in one sequence.
#[derive(Clone, Debug)]
pub struct Found {
    /// The offsets of the site, which may lie outside the sequence. `None` if the site could not be placed.
    place: Option<Range<i32>>,
    pub binding: Binding,
}

impl End {
    /// The site of some primers. Primers that cannot be placed on 16S are looked for on both strands.
    pub fn of(given: &Mix, is_16s: bool) -> Self {
        let (site, mix) = is_16s.then(|| locate(given)).flatten().unzip();
        let mix = mix.unwrap_or_else(|| given.clone());
        let other = site.is_none().then(|| mix.reverse_complement());
        let strands = [&mix].into_iter().chain(&other);
        let matchers = strands.flat_map(Mix::all).map(Primer::matcher).collect();
        Self {
            is_reverse: mix != *given,
            mix: Some(mix),
            matchers,
            site,
        }
    }

    /// The two ends just outside a range of the gene.
    pub fn around(span: Span) -> [Self; 2] {
        [span.start - 1, span.end + 1].map(|at| Self {
            mix: None,
            matchers: Vec::new(),
            is_reverse: false,
            site: Some(Span { start: at, end: at }),
        })
    }

    /// Finds each of `ends` in a sequence of the plus strand.
    pub fn find_all(ends: &[Self], bases: &[u8]) -> Vec<Found> {
        // Placing by all k-mers takes longer than all the rest, and few sequences need it.
        let fine = LazyCell::new(|| Placement::exactly(bases));
        let rough = Placement::of(bases);
        let length = bases.len() as i32;
        let start = |placement: &Option<Placement>, site| Some(placement.as_ref()?.margins(site).0);
        let find = |end: &Self| {
            let near = match end.site.and_then(|site| start(&rough, site)) {
                Some(at) => (at - ROUGH).clamp(0, length)..(at + 2 * ROUGH).clamp(0, length),
                None => 0..length,
            };
            let window = &bases[near.start as usize..near.end as usize];
            if let Some((primer, site)) = best_site(&end.matchers, window) {
                return end.at(bases, near.start + site.start as i32, primer);
            }
            match end.site.and_then(|site| start(&fine, site)) {
                Some(expected) => end.near(bases, expected),
                None => Found {
                    place: None,
                    binding: Binding::Unknown,
                },
            }
        };
        ends.iter().map(find).collect()
    }

    /// Finds the best position near `expected`, for a sequence that no primer matches.
    fn near(&self, bases: &[u8], expected: i32) -> Found {
        let Some(mix) = &self.mix else {
            return Found {
                place: Some(expected..expected + 1),
                binding: Binding::Unknown,
            };
        };
        let matches = |&(primer, shift): &(usize, i32)| {
            let places = (expected + shift..).zip(mix.all()[primer].bases());
            let fits = places.filter(|&(at, &own)| {
                let base = bases.get(at as usize);
                base.is_some_and(|&base| mask(base) & mask(own) != 0)
            });
            // A tie goes to the nearest position, and then to the first primer.
            (fits.count(), -shift.abs(), usize::MAX - primer)
        };
        let all = (0..mix.all().len())
            .flat_map(|primer| (-FINE..=FINE).map(move |shift| (primer, shift)));
        let is_inside =
            expected >= 0 && expected as usize + mix.first().bases().len() <= bases.len();
        let best = all
            .max_by_key(matches)
            .filter(|best| is_inside || matches(best).0 >= 8);
        let (primer, shift) = best.unwrap_or((0, 0));
        self.at(bases, expected + shift, primer)
    }

    /// Describes the site of one matcher, which begins at `start`.
    fn at(&self, bases: &[u8], start: i32, matcher: usize) -> Found {
        let all = self.mix.as_ref().map_or(&[][..], Mix::all);
        let (primer, is_other_strand) = (&all[matcher % all.len()], matcher >= all.len());
        let primer = if is_other_strand {
            primer.reverse_complement()
        } else {
            primer.clone()
        };
        let place = start..start + primer.bases().len() as i32;
        let is_reverse = self.is_reverse != is_other_strand;
        let site = bases
            .get(place.start as usize..place.end as usize)
            .filter(|site| !site.contains(&b'N'));
        let fits = |(&base, &own): (&u8, &u8)| mask(base) & mask(own) != 0;
        let binding = match site.map(|site| site.iter().zip(primer.bases())) {
            None => Binding::Unknown,
            Some(pairs) if pairs.clone().all(fits) => Binding::Exact,
            Some(pairs) => {
                let shown = |pair: (&u8, &u8)| match is_reverse {
                    _ if fits(pair) => '.',
                    true => complement(*pair.0).into(),
                    false => char::from(*pair.0),
                };
                let shown = pairs.map(shown);
                Binding::Mismatched(if is_reverse {
                    shown.rev().collect()
                } else {
                    shown.collect()
                })
            }
        };
        Found {
            place: Some(place),
            binding,
        }
    }
}

impl Found {
    /// The bases between two ends, if a sequence of this `length` covers them, or nearly.
    pub fn between(&self, other: &Self, length: usize) -> Option<Range<usize>> {
        let (a, b) = (self.place.as_ref()?, other.place.as_ref()?);
        let (start, end, length) = (a.end.min(b.end), a.start.max(b.start), length as i32);
        let part = start.max(0) as usize..end.clamp(0, length) as usize;
        (start >= -SLACK && end <= length + SLACK && !part.is_empty()).then_some(part)
    }
}
