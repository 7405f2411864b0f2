//! The values of the settings that prepare records: the strand and the region.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{primer::Primer, span::Span, string_enum};

/// What to do with records on the other strand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Strand {
    /// Reverse-complement them, so that all run one way.
    #[default]
    Turn,
    /// Leave them as given.
    Keep,
}

string_enum!(
    Strand,
    "a way to treat strands",
    Turn = "turn",
    Keep = "keep"
);

/// The part of each record that is analysed.
///
/// ```
/// use otulab::settings::Region;
/// for text in ["whole", "v3-v4", "common", "100-800", "GTGYCAGCMGCCGCGGTAA,GGACTACNVGGGTWTCTAAT"] {
///     assert_eq!(text.parse::<Region>().unwrap().to_string(), text);
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Region {
    /// All of it.
    #[default]
    Whole,
    V4,
    V3V4,
    V1V3,
    V1V9,
    /// The part of the 16S gene that the records share.
    Common,
    /// A range of the 16S gene.
    Range(Span),
    /// What lies between a forward and a reverse primer, both written 5′ to 3′.
    Primers(Primer, Primer),
}

impl Region {
    /// The regions that have standard primers.
    pub const PRESETS: [Self; 4] = [Self::V4, Self::V3V4, Self::V1V3, Self::V1V9];

    /// The forward and the reverse primer, if primers bound it.
    pub fn primers(&self) -> Option<(Primer, Primer)> {
        let (forward, reverse) = match self {
            Self::V4 => ("GTGCCAGCMGCCGCGGTAA", "GGACTACHVGGGTWTCTAAT"),
            Self::V3V4 => ("CCTACGGGNGGCWGCAG", "GACTACHVGGGTATCTAATCC"),
            Self::V1V3 => ("AGAGTTTGATCMTGGCTCAG", "ATTACCGCGGCTGCTGG"),
            Self::V1V9 => ("AGAGTTTGATCMTGGCTCAG", "TACGGYTACCTTGTTACGACTT"),
            Self::Primers(forward, reverse) => return Some((forward.clone(), reverse.clone())),
            Self::Whole | Self::Common | Self::Range(_) => return None,
        };
        forward.parse().ok().zip(reverse.parse().ok())
    }

    /// What to call it in a menu or a sentence.
    pub fn title(&self) -> String {
        match self {
            Self::Whole => "Whole sequences".to_owned(),
            Self::Common => "Common region".to_owned(),
            Self::Range(span) => format!("Positions {span}"),
            Self::Primers(..) => "Own primers".to_owned(),
            preset => preset.to_string().to_uppercase().replace('-', "–"),
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Whole => "whole",
            Self::V4 => "v4",
            Self::V3V4 => "v3-v4",
            Self::V1V3 => "v1-v3",
            Self::V1V9 => "v1-v9",
            Self::Common => "common",
            Self::Range(span) => return write!(formatter, "{}-{}", span.start, span.end),
            Self::Primers(forward, reverse) => return write!(formatter, "{forward},{reverse}"),
        })
    }
}

impl FromStr for Region {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((forward, reverse)) = text.split_once([',', ':', ';', '/']) {
            return Ok(Self::Primers(forward.parse()?, reverse.parse()?));
        }
        let range = || {
            let (start, end) = text.split_once(['-', '–'])?;
            let span = Span {
                start: start.trim().parse().ok()?,
                end: end.trim().parse().ok()?,
            };
            (1 <= span.start && span.start < span.end && span.end <= Span::GENE.end).then_some(span)
        };
        match text.to_ascii_lowercase().replace(['-', '–', '_', ' '], "").as_str() {
            "whole" | "full" | "fulllength" | "none" => Ok(Self::Whole),
            "v4" => Ok(Self::V4),
            "v3v4" => Ok(Self::V3V4),
            "v1v3" => Ok(Self::V1V3),
            "v1v9" => Ok(Self::V1V9),
            "common" => Ok(Self::Common),
            _ => range().map(Self::Range).ok_or_else(|| {
                format!(
                    "“{text}” is not a region: use whole, v4, v3-v4, v1-v3, v1-v9, common, E. coli positions \
                     such as 100-800, or two primers as FORWARD,REVERSE"
                )
            }),
        }
    }
}
