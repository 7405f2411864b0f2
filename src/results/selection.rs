//! What a user has selected, by an id or a name, and the search that finds it.

use std::collections::BTreeMap;

use crate::{
    renamed::{all_names, synonyms},
    results::prelude::*,
    words::{folded, same_name, shortened},
};

/// A record or a taxon.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selected {
    /// The taxon, or the lowest name of the record, or else its id.
    pub name: String,
    /// The record itself, or the first of the taxon.
    pub record: String,
    /// The genus of that record.
    pub genus: Option<String>,
    /// The known species that it has records of, sorted.
    pub species: Vec<String>,
    /// The distinct sequences of its records, sorted.
    pub sequences: Vec<u32>,
}

/// Something that a search offers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Found {
    Taxon {
        name: String,
        records: u32,
        is_predicted: bool,
    },
    /// With its [marked](Member::marked) name.
    Record { id: String, name: Option<String> },
}

impl Member {
    /// One of its names, with a question mark if they are predicted.
    pub fn marked(&self, name: &str) -> String {
        format!("{name}{}", if self.taxonomy.predicted { "?" } else { "" })
    }
}

fn name_like<'a>(member: &'a Member, text: &str) -> Option<&'a str> {
    let mut names = member.taxonomy.lineage().map(|(_, name)| name);
    names.rfind(|name| same_name(name, text))
}

/// How well a name fits a search, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Its words begin with those of the search, in their order, and the last of those is whole.
    Abbreviated,
    /// The same, with the last word unfinished.
    Begun,
    /// It has each word somewhere.
    Within,
}

/// The words of a folded text.
fn words_of(text: &[u8]) -> Vec<&[u8]> {
    let words = text.split(|byte| b" .".contains(byte));
    words.filter(|word| !word.is_empty()).collect()
}

/// How `name` fits the folded words that are `wanted`. Beside other words, a lone letter is an
/// initial: it must begin a word before the last, or be a word itself.
fn fit(name: &str, wanted: &[&[u8]]) -> Option<Fit> {
    let name: Vec<u8> = folded(name).collect();
    let words = words_of(&name);
    let has = |part: &&[u8]| match part {
        [initial] if wanted.len() > 1 && initial.is_ascii_alphabetic() => {
            let mut before_last = words.iter().rev().skip(1);
            before_last.any(|word| word[0] == *initial) || words.iter().any(|word| word == part)
        }
        _ => name.windows(part.len()).any(|it| it == *part),
    };
    match words.get(..wanted.len()) {
        Some(first)
            if first
                .iter()
                .zip(wanted)
                .all(|(word, part)| word.starts_with(part)) =>
        {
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
    /// Whether any record has a predicted name.
    pub fn has_predicted_names(&self) -> bool {
        (self.members.iter()).any(|it| it.taxonomy.predicted && it.taxonomy.lowest().is_some())
    }

    /// What this data calls the taxon `text`: that, or else an older or newer name of the species.
    fn own_name<'a>(&self, text: &'a str) -> &'a str {
        let is_used = |name: &&str| self.members.iter().any(|it| name_like(it, name).is_some());
        all_names(text).into_iter().find(is_used).unwrap_or(text)
    }

    /// The record with this id, or else the records of this taxon, in canonical order. Never none.
    pub fn select(&self, text: &str) -> Result<Vec<&Member>> {
        if let Some(member) = self.members.iter().find(|member| member.id == text.trim()) {
            return Ok(vec![member]);
        }
        let name = self.own_name(text);
        let named: Vec<_> = (self.members.iter())
            .filter(|member| name_like(member, name).is_some())
            .collect();
        if named.is_empty() {
            return Err(Error::unsuitable(format!(
                "This data has no record or taxon “{}”. Check the spelling, and whether it was \
                 set aside.",
                shortened(text)
            )));
        }
        Ok(named)
    }

    /// Two records, each named by its id or by a taxon. A taxon stands for its first record that is
    /// not the other of the two. No record is paired with itself.
    pub fn select_pair(&self, [a, b]: [&str; 2]) -> Result<[&Member; 2]> {
        let (these, those) = (self.select(a)?, self.select(b)?);
        let mut pairs = (these.iter()).flat_map(|&a| those.iter().map(move |&b| [a, b]));
        pairs.find(|[a, b]| a.id != b.id).ok_or_else(|| {
            Error::unsuitable(format!(
                "Both stand for the one record “{}”. Choose another for one of them.",
                shortened(&these[0].id)
            ))
        })
    }

    /// As [`select`](Self::select), but a record stands for all that share its lowest name.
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
            sequences: (members.chunk_by(|a, b| a.sequence == b.sequence))
                .map(|run| run[0].sequence)
                .collect(),
            genus: first.taxonomy.name(Rank::Genus).map(str::to_owned),
            species: (labels.into_iter())
                .map(|label| self.labels[label as usize].clone())
                .collect(),
        })
    }
}

/// At most `most` taxa and records that have every word of `text`. An exact match comes first,
/// then taxa, and then records, each by how well they fit, and taxa then by falling size. A species
/// is found by its older and newer names too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Find {
    pub text: String,
    pub most: usize,
    /// The OTUs on screen. A search for the name of one finds its first record.
    pub otus: (Method, Threshold),
}

impl Query for Find {
    type Answer = Vec<Found>;

    fn answer(&self, pipeline: &Pipeline) -> Result<Vec<Found>> {
        let (dataset, text) = (pipeline.dataset()?, &self.text);
        let number = text
            .trim()
            .to_lowercase()
            .strip_prefix("otu")
            .and_then(|rest| rest.trim_start_matches([' ', '_']).parse::<u32>().ok());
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
            let (id, name) = (member.id.clone(), member.taxonomy.lowest());
            let name = name.map(|it| member.marked(it));
            Some((rank, Found::Record { id, name }))
        });
        let mut found: Vec<_> = taxa.chain(records).collect();
        found.arrange_by_key(|(rank, _)| *rank);
        Ok(found
            .into_iter()
            .take(self.most)
            .map(|(_, it)| it)
            .collect())
    }
}

/// The record or taxon of an id or a name.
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
