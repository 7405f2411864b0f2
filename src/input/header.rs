//! What FASTA and FASTQ headers say of species.

use std::num::NonZeroU8;

use rustc_hash::FxHashMap;

use super::{
    Planner, Record, Taxonomy,
    entries::id_of,
    names::{Name, Place},
};
use crate::{Rank, settings::HeaderPattern};

/// How many of a header's fields are tried for a name.
const MAX_FIELDS: u8 = 12;

/// The value of `;key=value;`, in any letter case.
pub(super) fn field<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    value_after(header, key, b";")
}

/// The value of a `key=` that follows one of `openers`.
fn value_after<'a>(header: &'a str, key: &str, openers: &[u8]) -> Option<&'a str> {
    header.match_indices('=').find_map(|(at, _)| {
        let before = header[..at].trim_end().as_bytes();
        let (before, name) = before.split_at_checked(before.len().checked_sub(key.len())?)?;
        let opens = |text: &[u8]| text.last().is_some_and(|last| openers.contains(last));
        let is_key = name.eq_ignore_ascii_case(key.as_bytes())
            && (opens(before) || opens(before.trim_ascii_end()));
        let end = if before.ends_with(b"[") { ']' } else { ';' };
        is_key.then(|| header[at + 1..].split(end).next().map(str::trim))?
    })
}

/// The taxonomy that the fields `tax`, `genus` and `species` give. Many records share theirs.
type Known<'a> = FxHashMap<(Option<&'a str>, Option<&'a str>, &'a str), Taxonomy>;

/// The taxonomy of a header that marks it as one.
fn marked<'a>(header: &'a str, known: &mut Known<'a>) -> Option<Taxonomy> {
    let value = |key| value_after(header, key, b"; \t[|");
    let lineage = value("tax");
    if let Some(organism) = value("species").or_else(|| value("organism")) {
        let genus = value("genus");
        let read = || {
            let mut taxonomy = lineage.and_then(Taxonomy::of_lineage).unwrap_or_default();
            if let Some(genus) = genus {
                taxonomy.set(Rank::Genus, genus);
            }
            taxonomy.set_organism(organism, false);
            taxonomy
        };
        return Some(
            known
                .entry((lineage, genus, organism))
                .or_insert_with(read)
                .clone(),
        );
    } else if let Some(taxonomy) = lineage.and_then(Taxonomy::of_lineage) {
        return Some(taxonomy);
    } else if let Some((before, lineage)) = header.split_once("Lineage=") {
        let organism = description(before).split(';').next().unwrap_or_default();
        return Some(Taxonomy::of_rdp(lineage, organism));
    } else if !header.contains(';') && !header.contains("__") {
        return None;
    }
    // GTDB adds `[location=…]` to its lineage.
    let end = (header.match_indices(" [").map(|(at, _)| at)).find(|&at| header[at..].contains('='));
    let header = &header[..end.unwrap_or(header.len())];
    let starts = (header.match_indices([' ', '\t', '|', ';'])).map(|(at, _)| at + 1);
    let is_start = |text: &&str| text.starts_with(char::is_uppercase) || text.contains("__");
    ([0].into_iter().chain(starts).take(MAX_FIELDS.into()))
        .map(|start| &header[start..])
        .filter(is_start)
        .find_map(|text| Taxonomy::of_lineage(text).filter(|it| it.lowest().is_some()))
}

/// The words after the id and its fields.
fn description(header: &str) -> &str {
    let rest = header.split_once(char::is_whitespace);
    rest.map_or("", |(_, rest)| rest.trim())
}

impl HeaderPattern {
    /// The part of a header that it picks.
    fn part(self, header: &str) -> &str {
        match self {
            Self::Description => description(header),
            Self::Id => id_of(header),
            Self::Field(number) => (header.split(['|', ';']))
                .nth(usize::from(number.get()) - 1)
                .unwrap_or_default(),
            Self::Auto | Self::None => "",
        }
    }

    /// The name in that part, if its form shows it to be one, and the text that starts with it.
    fn find(self, header: &str) -> (Name, &str) {
        let at_start = |text| (Name::of(text, Place::Free), text);
        let part = self.part(header);
        if self != Self::Id {
            return at_start(part);
        }
        // `>Bacillus subtilis 168` has no id, and `>NR_1_Bacillus_subtilis` has one in front.
        let whole = header.split(';').next().filter(|_| !part.contains('_'));
        let later =
            (part.match_indices('_').take(MAX_FIELDS.into())).map(|(at, _)| &part[at + 1..]);
        let is_name = |(name, _): &(Name, &str)| {
            matches!(
                name,
                Name::Species { .. } | Name::Placeholder { genus: Some(_) }
            )
        };
        let mut texts = whole.into_iter().chain([part]).chain(later);
        (texts.by_ref().map(at_start).find(is_name)).unwrap_or((Name::Other, part))
    }

    /// The taxonomy of a header in which the user has picked this part.
    fn taxonomy(self, header: &str) -> Taxonomy {
        match self.find(header) {
            (name @ Name::Species { .. }, text) if !text.contains(';') => {
                Taxonomy::of_name(name, text)
            }
            _ => Taxonomy::of_label(self.part(header)),
        }
    }
}

/// The parts that any of these headers has, without those that only hold `key=value` or the id.
fn parts(headers: &[&str]) -> Vec<HeaderPattern> {
    let fields = (2..=MAX_FIELDS).filter_map(NonZeroU8::new);
    let has_bars = headers.iter().any(|header| header.contains('|'));
    let fields = NonZeroU8::new(has_bars.into()).into_iter().chain(fields);
    let is_used = |pattern: &HeaderPattern| {
        let mut parts = headers.iter().map(|header| pattern.part(header));
        parts.any(|part| !part.is_empty() && !id_of(part).contains('='))
    };
    ([HeaderPattern::Description, HeaderPattern::Id].into_iter())
        .chain(fields.map(HeaderPattern::Field))
        .filter(is_used)
        .collect()
}

/// The names that a part gives, if on the whole they are Latin and not chance pairs of words.
fn names_in<'a>(pattern: HeaderPattern, headers: &[&'a str]) -> Option<Vec<(Name, &'a str)>> {
    let found: Vec<_> = headers.iter().map(|header| pattern.find(header)).collect();
    let count = |test: fn(&Name) -> bool| found.iter().filter(|(name, _)| test(name)).count();
    let species = count(|name| matches!(name, Name::Species { .. }));
    let is_named = if species > 0 {
        2 * count(Name::is_latin) > species
    } else {
        pattern == HeaderPattern::Description
    };
    let named = count(|name| *name != Name::Other);
    let undescribed = headers.iter().filter(|it| description(it).is_empty());
    let is_common = pattern == HeaderPattern::Description || 4 * named >= undescribed.count();
    (named > 0 && is_named && is_common).then_some(found)
}

/// Gives the records of one file the taxonomy in their headers. Unless all headers mark theirs, it
/// returns the ways to read them. None is chosen if two parts name different species.
pub(super) fn label(file: &str, records: &mut [Record], _is_16s: bool, planner: &mut Planner) {
    let asked = planner.settings.header;
    read(records, asked);
    if records.iter().any(|it| it.taxonomy.lowest().is_some()) {
        let sign = records
            .iter()
            .any(|it| it.taxonomy.predicted)
            .then_some("the form of the lineages");
        let predicted = planner.are_predicted(file, sign);
        records
            .iter_mut()
            .for_each(|it| it.taxonomy.predicted = predicted);
    }
}

fn read(records: &mut [Record], asked: HeaderPattern) -> Option<HeaderPattern> {
    let (mut headers, mut open, mut known) = (Vec::new(), Vec::new(), Known::default());
    for Record {
        header, taxonomy, ..
    } in records
    {
        let header = header.as_str();
        match marked(header, &mut known).filter(|_| asked == HeaderPattern::Auto) {
            Some(marked) => *taxonomy = marked,
            None => {
                headers.push(header);
                open.push(taxonomy);
            }
        }
    }
    if headers.is_empty() {
        return None;
    }
    let patterns = parts(&headers);
    let chosen = if asked == HeaderPattern::Auto {
        let readings: Vec<_> = (patterns.iter())
            .filter_map(|&pattern| Some((pattern, names_in(pattern, &headers)?)))
            .collect();
        let species = |at: usize| {
            let names = readings.iter().map(move |(_, names)| &names[at]);
            names.filter(|(name, _)| matches!(name, Name::Species { .. }))
        };
        let agree = (0..headers.len())
            .all(|at| (species(at).zip(species(at).skip(1))).all(|(a, b)| a.0 == b.0));
        if agree {
            for (at, taxonomy) in open.into_iter().enumerate() {
                let mut named = readings.iter().map(|(_, names)| &names[at]);
                let first = (species(at).next()).or_else(|| named.find(|it| it.0 != Name::Other));
                if let Some((name, text)) = first {
                    *taxonomy = Taxonomy::of_name(name.clone(), text);
                }
            }
            Some(readings.first().map_or(HeaderPattern::None, |it| it.0))
        } else {
            None
        }
    } else {
        for (header, taxonomy) in headers.iter().zip(open) {
            *taxonomy = asked.taxonomy(header);
        }
        Some(asked)
    };
    chosen
}
