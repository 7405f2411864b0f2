//! Splits a header into fields, without saying what they mean.

use crate::input::{Taxonomy, entries::id_of, names::is_digits, ranks::is_domain};
use crate::settings::HeaderPattern;

/// The characters that separate numbered fields.
const BREAKS: [char; 3] = ['|', ';', '\t'];

/// The keys of the `key=value` fields that are read, each with any other spelling.
pub const KEYS: [&[&str]; 6] = [
    &["tax"],
    &["genus"],
    &["species", "organism"],
    &["size"],
    &["sample", "barcodelabel"],
    &["assembly"],
];

/// The first keys hold names. The other keys are USEARCH's, and count only at the start or after a `;`.
const NAMING_KEYS: usize = 3;

/// The value of each of [`KEYS`], in any letter case.
pub fn marks(header: &str) -> [Option<&str>; KEYS.len()] {
    let mut values = [None; KEYS.len()];
    for (at, _) in header.match_indices('=') {
        let named = header[..at].trim_end();
        let before = named.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        let is_key = |key: &&str| key.eq_ignore_ascii_case(&named[before.len()..]);
        let Some(key) = KEYS
            .iter()
            .position(|spellings| spellings.iter().any(is_key))
        else {
            continue;
        };
        if before.is_empty()
            || before.trim_end().ends_with(';')
            || (key < NAMING_KEYS && before.ends_with([' ', '\t', '[', '|']))
        {
            let end = if before.ends_with('[') { ']' } else { ';' };
            values[key] = values[key].or(header[at + 1..].split(end).next().map(str::trim));
        }
    }
    values
}

/// The value of `;key=value;`, for one of [`KEYS`].
pub fn field<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    marks(header)[KEYS.iter().position(|spellings| spellings[0] == key)?]
}

/// Finds a lineage at the start of any field or word. Returns the text before it, its own text, and its names.
pub fn lineage(header: &str) -> Option<(&str, &str, Taxonomy)> {
    if let Some((before, lineage)) = header.split_once("Lineage=") {
        let organism = description(before).split(';').next().unwrap_or_default();
        return Some(("", lineage, Taxonomy::of_rdp(lineage, organism)));
    } else if !header.contains([';', '|', ',']) && !header.contains("__") {
        return None;
    }
    // GTDB adds `[location=…]` to its lineage.
    let mut brackets = header.match_indices(" [").map(|(at, _)| at);
    let end = brackets.find(|&at| header[at..].contains('='));
    let header = &header[..end.unwrap_or(header.len())];
    let starts = header
        .match_indices([' ', '\t', '|', ';', '#'])
        .map(|(at, _)| at + 1);
    [0].into_iter().chain(starts).find_map(|start| {
        let text = header[start..].split('\t').next()?;
        let word = text.split(|letter: char| !letter.is_alphabetic()).next()?;
        let after = &text[word.len()..];
        let is_start = is_domain(word)
            || word.eq_ignore_ascii_case("root")
            || (word.len() <= 2 && after.starts_with(['_', ':']) && after.contains(['_', ',']));
        let taxonomy = Taxonomy::of_lineage(Some(text).filter(|_| is_start)?)?;
        taxonomy
            .lowest()
            .is_some()
            .then_some((&header[..start], text, taxonomy))
    })
}

/// Finds an assembly accession anywhere in a header. GTDB puts `RS_` or `GB_` in front of it.
pub fn accession(header: &str) -> Option<&str> {
    if let Some((genome, _)) = id_of(header).split_once('~')
        && (genome.starts_with("RS_") || genome.starts_with("GB_"))
    {
        return Some(genome);
    }
    header.match_indices("GC").find_map(|(at, _)| {
        let text = &header[at..];
        let is_accession = matches!(text.get(2..4)?, "A_" | "F_") && is_digits(text.get(4..13)?);
        let version = text.get(13..)?.strip_prefix('.').unwrap_or_default();
        let digits = version.bytes().take_while(u8::is_ascii_digit).count();
        is_accession.then(|| &text[..13 + digits + usize::from(digits > 0)])
    })
}

/// The words after the id and its fields.
fn description(header: &str) -> &str {
    let rest = header.split_once(char::is_whitespace);
    rest.map_or("", |(_, rest)| rest.trim())
}

/// The patterns that apply to these headers: each numbered field, the description and the id.
pub fn patterns<'a>(headers: impl Iterator<Item = &'a str>) -> Vec<HeaderPattern> {
    let breaks = headers.map(|header| header.matches(BREAKS).count()).max();
    let count = breaks
        .filter(|&breaks| breaks > 0)
        .map_or(0, |breaks| breaks + 1);
    let numbers = (1..=u8::MAX)
        .take(count)
        .filter_map(|number| number.try_into().ok());
    numbers
        .map(HeaderPattern::Field)
        .chain([HeaderPattern::Description, HeaderPattern::Id])
        .collect()
}

impl HeaderPattern {
    /// The part of a header that it picks.
    pub fn part(self, header: &str) -> &str {
        match self {
            Self::Description => description(header),
            Self::Id => id_of(header),
            Self::Field(number) => header
                .split(BREAKS)
                .nth(usize::from(number.get()) - 1)
                .map_or("", str::trim),
            Self::Auto | Self::None => "",
        }
    }
}
