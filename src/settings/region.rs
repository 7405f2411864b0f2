//! The values of the settings that prepare records: the strand and the region.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{primer::Mix, span::Span, string_enum};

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
    /// The whole sequence.
    #[default]
    Whole,
    V1V2,
    V1V3,
    V3V4,
    /// V4 with the paper's primers.
    V4,
    /// V4 with the primers that the Earth Microbiome Project has used since 2016.
    V4Emp,
    V4V5,
    V6V8,
    V1V9,
    /// The part of the 16S gene that the records share.
    Common,
    /// A range of the 16S gene.
    Range(Span),
    /// What lies between a forward and a reverse primer, both written 5′ to 3′.
    Primers(Mix, Mix),
}

impl Region {
    /// The regions that have standard primers.
    pub const PRESETS: [Self; 8] = [
        Self::V1V2,
        Self::V1V3,
        Self::V3V4,
        Self::V4,
        Self::V4Emp,
        Self::V4V5,
        Self::V6V8,
        Self::V1V9,
    ];

    /// The name of a preset region, and the names of its primers.
    fn preset(&self) -> Option<(&'static str, [&'static str; 2])> {
        Some(match self {
            Self::V1V2 => ("v1-v2", ["27F", "338R"]),
            Self::V1V3 => ("v1-v3", ["27F", "534R"]),
            Self::V3V4 => ("v3-v4", ["341F", "805R"]),
            Self::V4 => ("v4", ["515F", "806R"]),
            Self::V4Emp => ("v4-emp", ["515F-Y", "806RB"]),
            Self::V4V5 => ("v4-v5", ["515F-Y", "926R"]),
            Self::V6V8 => ("v6-v8", ["969F", "1406R"]),
            Self::V1V9 => ("v1-v9", ["27F", "1492R"]),
            Self::Whole | Self::Common | Self::Range(_) | Self::Primers(..) => return None,
        })
    }

    /// The forward and reverse primers, if the region is defined by primers.
    pub fn primers(&self) -> Option<(Mix, Mix)> {
        if let Self::Primers(forward, reverse) = self {
            return Some((forward.clone(), reverse.clone()));
        }
        let [forward, reverse] = self.preset()?.1.map(|name| name.parse().ok());
        forward.zip(reverse)
    }

    /// The names of the two primers.
    pub fn primer_names(&self) -> [&'static str; 2] {
        self.preset()
            .map_or(["Your forward", "Your reverse"], |preset| preset.1)
    }

    /// The region's name in a menu or a sentence.
    pub fn title(&self) -> String {
        match self {
            Self::Whole => "Whole sequences".to_owned(),
            Self::Common => "Common region".to_owned(),
            Self::Range(span) => format!("Positions {span}"),
            Self::Primers(..) => "Your own primers".to_owned(),
            Self::V4Emp => "V4 by 515F-Y/806RB".to_owned(),
            preset => preset.to_string().to_uppercase().replace('-', "–"),
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Whole => "whole",
            Self::Common => "common",
            Self::Range(span) => return write!(formatter, "{}-{}", span.start, span.end),
            Self::Primers(forward, reverse) => return write!(formatter, "{forward},{reverse}"),
            preset => preset.preset().map_or("", |(name, _)| name),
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
        let plain = |text: &str| text.to_ascii_lowercase().replace(['-', '–', '_', ' '], "");
        let preset = || {
            Self::PRESETS
                .into_iter()
                .find(|preset| plain(&preset.to_string()) == plain(text))
        };
        match plain(text).as_str() {
            "whole" | "full" | "fulllength" | "none" => Ok(Self::Whole),
            "common" => Ok(Self::Common),
            _ => preset().or(range().map(Self::Range)).ok_or_else(|| {
                format!(
                    "“{text}” is not a region: use whole, {}, common, E. coli positions \
                     such as 100-800, or two primers as FORWARD,REVERSE",
                    Self::PRESETS.map(|preset| preset.to_string()).join(", ")
                )
            }),
        }
    }
}
