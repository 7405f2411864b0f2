//! Parts of the 16S gene.

use std::fmt;

use crate::Arrange;
use serde::{Deserialize, Serialize};

/// A range of the 16S gene in *E. coli* positions, from 1, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: u16,
    pub end: u16,
}

impl Span {
    /// The whole gene.
    pub const GENE: Self = Self {
        start: 1,
        end: 1542,
    };
    /// What lies between the V4 primers.
    pub const V4: Self = Self {
        start: 534,
        end: 786,
    };

    /// The number of positions.
    pub fn length(self) -> u16 {
        self.shared(self)
    }

    /// The number of positions in both.
    pub fn shared(self, other: Self) -> u16 {
        (self.end.min(other.end) + 1).saturating_sub(self.start.max(other.start))
    }

    /// The positions between this span and a `later` span.
    pub fn up_to(self, later: Self) -> Self {
        Self {
            start: self.end + 1,
            end: later.start.saturating_sub(1),
        }
    }

    /// Whether at least 80% of the shorter span lies within the longer. Below that, an identity means little.
    pub fn is_comparable(self, other: Self) -> bool {
        5 * self.shared(other) >= 4 * self.length().min(other.length())
    }

    /// The median start and end of the spans that are comparable with the middle span.
    pub(crate) fn typical(mut spans: Vec<Self>) -> Option<Self> {
        spans.arrange_by_key(|span| (span.start + span.end, span.start));
        let middle = *spans.get(spans.len().checked_sub(1)? / 2)?;
        spans.retain(|span| span.is_comparable(middle));
        let median = |end: fn(&Self) -> u16| {
            let mut ends: Vec<u16> = spans.iter().map(end).collect();
            *ends.select_nth_unstable(spans.len() / 2).1
        };
        Some(Self {
            start: median(|span| span.start),
            end: median(|span| span.end),
        })
    }

    /// Finds the window of 100 positions that the most spans cover, and returns everything that those spans
    /// share.
    pub(crate) fn common(spans: &[Self]) -> Option<Self> {
        let least = spans.iter().map(|span| span.length()).max()?.min(100);
        let mut changes = [0_i64; Self::GENE.end as usize + 2];
        for span in spans.iter().filter(|span| span.length() >= least) {
            changes[usize::from(span.start)] += 1;
            changes[usize::from(span.end + 2 - least)] -= 1;
        }
        let depths = changes.iter().scan(0, |depth, change| {
            *depth += change;
            Some(*depth)
        });
        let (_, start) = depths.zip(0_u16..).max()?;
        let window = Self {
            start,
            end: start + least - 1,
        };
        let covering = spans
            .iter()
            .copied()
            .filter(|span| span.shared(window) == least);
        covering.reduce(|a, b| Self {
            start: a.start.max(b.start),
            end: a.end.min(b.end),
        })
    }
}

impl fmt::Display for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}–{}", self.start, self.end)
    }
}

/// The part of the 16S gene that most of a dataset covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Coverage {
    /// The sequences cover at least V2 to V8.
    FullLength,
    /// V4, with or without its primers.
    V4,
    /// Another part.
    Range(Span),
    /// The sequences are of another gene.
    Not16S,
    /// There are only distances.
    #[default]
    Unknown,
}

impl Coverage {
    /// Whether there are sequences, and they are of the 16S gene.
    pub fn is_16s(self) -> bool {
        !matches!(self, Self::Not16S | Self::Unknown)
    }

    /// Fails unless the sequences are 16S, because the probability model was fitted to no other gene.
    pub fn check_16s(self) -> crate::Result<()> {
        match self.is_16s() {
            true => Ok(()),
            false => Err(crate::Error::unsuitable(format!(
                "Without known species, probabilities can be estimated only for 16S sequences. This data is {self}."
            ))),
        }
    }
}

impl From<Span> for Coverage {
    fn from(span: Span) -> Self {
        if span.start <= 137 && span.end >= 1294 {
            Self::FullLength
        } else if span.start.abs_diff(Span::V4.start) <= 30 && span.end.abs_diff(Span::V4.end) <= 30
        {
            Self::V4
        } else {
            Self::Range(span)
        }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FullLength => formatter.write_str("full-length 16S"),
            Self::V4 => formatter.write_str("the V4 region of 16S"),
            Self::Range(span) => write!(formatter, "positions {span} of 16S"),
            Self::Not16S => formatter.write_str("a gene other than 16S"),
            Self::Unknown => formatter.write_str("distances without sequences"),
        }
    }
}
