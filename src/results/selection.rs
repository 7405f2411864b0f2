//! Finds records and taxa by id or name, for the search box and for options such as `--around`.

use std::collections::BTreeMap;

use crate::{
    renamed::{all_names, synonyms},
    results::prelude::*,
    words::{folded, same_name, shortened},
};

/// A record or a taxon.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selected {
    /// The name of the taxon. For a record, this is its lowest name, or its id if it has no name.
    pub name: String,
    /// The id of the record, or of the taxon's first record.
    pub record: String,
    /// The genus of that record.
    pub genus: Option<String>,
    /// The known species of the selected records, sorted.
    pub species: Vec<String>,
    /// The distinct sequences of the selected records, sorted.
    pub sequences: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Found {
    Taxon {
        name: String,
        records: u32,
        is_predicted: bool,
    },
    /// A record, with its [marked name](Member::marked_name).
    Record { id: String, name: Option<String> },
}

impl Member {
    /// The record's lowest name, followed by a question mark if the name is predicted.
    pub fn marked_name(&self) -> Option<String> {
        let mark = if self.taxonomy.predicted { "?" } else { "" };
        Some(format!("{}{mark}", self.taxonomy.lowest()?))
    }
}

fn name_like<'a>(member: &'a Member, text: &str) -> Option<&'a str> {
    let mut names = member.taxonomy.lineage().map(|(_, name)| name);
    names.rfind(|name| same_name(name, text))
}

/// How well a name matches a search, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Each search word starts the corresponding word of the name, and the last search word is complete: `E.
    /// coli`.
    Abbreviated,
    /// The same, but the last word is incomplete: `E. col`.
    Begun,
    /// Each search word occurs somewhere in the name.
    Within,
}

/// The words of a folded text.
fn words_of(text: &[u8]) -> Vec<&[u8]> {
    let words = text.split(|byte| b" .".contains(byte));
    words.filter(|word| !word.is_empty()).collect()
}

/// How well `name` matches the search words `wanted`, which must be [`folded`]. In a search of several words,
/// a single letter is an initial. It must start any word but the last, or be a whole word.
fn fit(name: &str, wanted: &[&[u8]]) -> Option<Fit> {
    let name: Vec<u8> = folded(name).collect();
    let words = words_of(&name);
    let has = |part: &&[u8]| match part {
        [initial] if wanted.len() > 1 && initial.is_ascii_alphabetic() => {
            let mut before_last = words.iter().rev().skip(1);
            before_last.any(|word| word[0] == *initial) || words.iter().any(|word| word == part)
        }
        _ => name.windows(part.len()).any(|window| window == *part),
    };
    let begins = |(word, part): (&&[u8], &&[u8])| word.starts_with(part);
    match words.get(..wanted.len()) {
        Some(first) if first.iter().zip(wanted).all(begins) => {
            Some(if first.last() == wanted.last() {
                Fit::Abbreviated
            } else {
                Fit::Begun
            })
        }
        _ => wanted.iter().all(has).then_some(Fit::Within),
    }
}

impl Dataset {
    pub fn has_predicted_names(&self) -> bool {
        self.members
            .iter()
            .any(|member| member.taxonomy.predicted && member.taxonomy.lowest().is_some())
    }

    /// The name that this data uses for the taxon `text`, which may be an older or newer synonym.
    fn own_name<'a>(&self, text: &'a str) -> &'a str {
        let is_used = |name: &&str| {
            self.members
                .iter()
                .any(|member| name_like(member, name).is_some())
        };
        all_names(text).into_iter().find(is_used).unwrap_or(text)
    }

    /// The record with this id, or else the records of this taxon, in canonical order. The list is never
    /// empty.
    pub fn select(&self, text: &str) -> Result<Vec<&Member>> {
        if let Some(member) = self.members.iter().find(|member| member.id == text.trim()) {
            return Ok(vec![member]);
        }
        let name = self.own_name(text);
        let has_name = |member: &&Member| name_like(member, name).is_some();
        let named = Vec::from_iter(self.members.iter().filter(has_name));
        if named.is_empty() {
            return Err(Error::unsuitable(format!(
                "This data has no sequence or taxon “{}”. Check the spelling, and whether the sequence \
                 was excluded.",
                shortened(text)
            )));
        }
        Ok(named)
    }

    /// Two different records, each given by an id or a taxon. A taxon stands for its first record, or for its
    /// next one if the first is already in the pair.
    pub fn select_pair(&self, [a, b]: [&str; 2]) -> Result<[&Member; 2]> {
        let (these, those) = (self.select(a)?, self.select(b)?);
        let mut pairs = these
            .iter()
            .flat_map(|&a| those.iter().map(move |&b| [a, b]));
        pairs.find(|[a, b]| a.id != b.id).ok_or_else(|| {
            Error::unsuitable(format!(
                "Both names refer to the same sequence, “{}”. Choose two different sequences.",
                shortened(&these[0].id)
            ))
        })
    }

    /// Like [`select`](Self::select), but an id selects all records with the same lowest name.
    pub fn select_group(&self, text: &str) -> Result<Vec<&Member>> {
        match self.select(text)?[..] {
            [only] if only.id == text.trim() && only.taxonomy.lowest().is_some() => Ok(self
                .members
                .iter()
                .filter(|member| member.taxonomy.lowest() == only.taxonomy.lowest())
                .collect()),
            ref members => Ok(members.to_vec()),
        }
    }

    /// Describes what [`select`](Self::select) gives.
    pub fn selected(&self, text: &str) -> Result<Selected> {
        let members = self.select(text)?;
        let first = members[0];
        let mut labels: Vec<u32> = members.iter().filter_map(|member| member.label).collect();
        labels.arrange();
        labels.dedup();
        Ok(Selected {
            name: name_like(first, self.own_name(text))
                .unwrap_or(first.name())
                .to_owned(),
            record: first.id.clone(),
            sequences: members
                .chunk_by(|a, b| a.sequence == b.sequence)
                .map(|run| run[0].sequence)
                .collect(),
            genus: first.taxonomy.name(Rank::Genus).map(str::to_owned),
            species: labels
                .into_iter()
                .map(|label| self.labels[label as usize].clone())
                .collect(),
        })
    }
}

/// Searches for taxa and records whose names contain every word of `text`, and returns at most `most`.
///
/// An exact match comes first, then taxa, then records. Within each kind, better matches come first, and then
/// larger taxa. Older and newer names of a species also match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Find {
    pub text: String,
    pub most: usize,
    /// The clustering on screen. A search such as `Otu3` finds the first record of that OTU.
    pub otus: (Method, Threshold),
}

impl Query for Find {
    type Answer = Vec<Found>;

    fn answer(&self, pipeline: &Pipeline) -> Result<Vec<Found>> {
        let (dataset, text) = (pipeline.dataset()?, &self.text);
        let lowercase = text.trim().to_lowercase();
        let digits = lowercase
            .strip_prefix("otu")
            .map(|rest| rest.trim_start_matches([' ', '_']));
        let number = digits.and_then(|digits| digits.parse::<u32>().ok());
        if let Some(otu) = number
            .and_then(|number| number.checked_sub(1))
            .filter(|_| dataset.select(text).is_err())
            && let Some(first) = pipeline
                .cluster(self.otus.0, self.otus.1)?
                .otus()
                .iter()
                .position(|&other| other == otu)
        {
            let id = dataset.representative(first as u32).id.clone();
            return Ok(vec![Found::Record {
                id,
                name: Some(format!("represents {}", Clustering::name(otu))),
            }]);
        }
        let wanted: Vec<u8> = folded(text).collect();
        let words = words_of(&wanted);
        let mut sizes = BTreeMap::<&str, (u32, bool)>::new();
        for Member { taxonomy, .. } in &dataset.members {
            for (_, name) in taxonomy.lineage() {
                let (records, is_predicted) = sizes.entry(name).or_insert((0, true));
                *records += 1;
                *is_predicted &= taxonomy.predicted;
            }
        }
        let renamed: BTreeMap<_, _> = synonyms()
            .filter_map(|(name, other)| Some((name, fit(other, &words)?)))
            .collect();
        let best_fit = |name: &str| {
            fit(name, &words)
                .into_iter()
                .chain(renamed.get(name).copied())
                .min()
        };
        let exact = dataset.own_name(text);
        let taxa = sizes
            .iter()
            .filter_map(|(&name, &(records, is_predicted))| {
                let rank = (
                    !same_name(name, exact),
                    false,
                    best_fit(name)?,
                    u32::MAX - records,
                );
                let name = name.to_owned();
                Some((
                    rank,
                    Found::Taxon {
                        name,
                        records,
                        is_predicted,
                    },
                ))
            });
        let records = dataset.members.iter().filter_map(|member| {
            let fits = [best_fit(member.name()), fit(&member.id, &words)];
            let rank = (
                !same_name(&member.id, text),
                true,
                fits.into_iter().flatten().min()?,
                0,
            );
            let (id, name) = (member.id.clone(), member.marked_name());
            Some((rank, Found::Record { id, name }))
        });
        let mut found: Vec<_> = taxa.chain(records).collect();
        found.arrange_by_key(|(rank, _)| *rank);
        found.truncate(self.most);
        Ok(found.into_iter().map(|(_, found)| found).collect())
    }
}

/// Looks up one record or taxon by its id or name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resolve {
    pub text: String,
}

impl Query for Resolve {
    type Answer = Selected;

    fn answer(&self, pipeline: &Pipeline) -> Result<Selected> {
        pipeline.dataset()?.selected(&self.text)
    }
}
