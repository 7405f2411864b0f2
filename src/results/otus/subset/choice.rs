//! Chooses the sequences that a tree or a network shows.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use crate::results::prelude::*;

/// A subset takes this many sequences from every species before it takes more from any species.
const OF_EACH_SPECIES: usize = 3;
/// A chain never takes a sequence that is close to more than this many of its members. This keeps the drawing
/// readable.
const MOST_LINKS: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SubsetChoice {
    /// All sequences if they fit. Otherwise, the neighbours of a sequence on which the algorithms can
    /// disagree.
    #[default]
    Anywhere,
    /// All sequences if they fit. Otherwise, a chain of close pairs from the OTU on which the algorithms
    /// disagree most.
    Chain,
    /// A genus or a higher taxon, or else a record or a species together with its neighbours.
    Selection(String),
    /// Only these ids, assemblies or taxa. They are separated by commas, or by semicolons if a name contains a
    /// comma.
    List(String),
}

impl SubsetChoice {
    /// Changes the default to a chain. In a network, a sequence's nearest neighbours would all be linked to
    /// each other.
    pub fn for_network(self) -> Self {
        match self {
            Self::Anywhere => Self::Chain,
            chosen => chosen,
        }
    }

    /// Fails if a dataset lacks something that this names.
    pub fn check(&self, dataset: &Dataset) -> Result<()> {
        match self {
            Self::Anywhere | Self::Chain => Ok(()),
            Self::Selection(text) => dataset.select(text).map(drop),
            Self::List(list) => listed(dataset, list).map(drop),
        }
    }

    /// The text of a [`List`](Self::List) of ids.
    pub fn list(ids: &[&str]) -> String {
        let has_comma = ids.iter().any(|id| id.contains(','));
        ids.join(if has_comma { ";" } else { "," })
    }
}

impl Analysis {
    /// Returns a title, one member for each sequence in order of priority, and the number of requested
    /// sequences that exceed `most`.
    pub(crate) fn choose(
        &self,
        choice: &SubsetChoice,
        most: usize,
    ) -> Result<(String, Vec<&Member>, usize)> {
        let dataset = self.dataset();
        let (title, members) = match choice {
            SubsetChoice::Anywhere | SubsetChoice::Chain if dataset.sequences.len() <= most => {
                ("all sequences".to_owned(), dataset.members.iter().collect())
            }
            SubsetChoice::Anywhere => {
                let first = self.adverse_sequences(self.customary())?.first().copied();
                let member = dataset.representative(first.unwrap_or(0));
                return Ok(self.neighbours_of(known_name_or_id(member), vec![member], most));
            }
            SubsetChoice::Chain => match self.chain(most)? {
                Some(chain) => ("a chain of close pairs".to_owned(), chain),
                None => return self.choose(&SubsetChoice::Anywhere, most),
            },
            SubsetChoice::Selection(text) => {
                let members = dataset.select(text)?;
                let name = dataset.selected(text)?.name;
                let title = |name: &str| match members[0].taxonomy.predicted {
                    true => format!("{name} (predicted)"),
                    false => name.to_owned(),
                };
                if members.len() == 1 || members[0].taxonomy.name(Rank::Species) == Some(&name) {
                    let name = match members[..] {
                        [only] => only.id.clone(),
                        _ => title(members[0].name()),
                    };
                    return Ok(self.neighbours_of(&name, members, most));
                }
                (title(&name), members)
            }
            SubsetChoice::List(list) => {
                let members = listed(dataset, list)?;
                if members.is_empty() {
                    return self.choose(&SubsetChoice::Anywhere, most);
                }
                ("the chosen sequences".to_owned(), members)
            }
        };
        let members = spread(members, 1);
        Ok(match members.len().saturating_sub(most) {
            0 => (title, members, 0),
            excluded => (format!("a sample of {title}"), members, excluded),
        })
    }

    /// 97%, or the floor if that is higher.
    fn customary(&self) -> Threshold {
        Threshold::CONVENTIONAL.max(self.identities().floor())
    }

    /// Builds a chain from the nearest-neighbour OTU that furthest neighbour splits into the most pieces.
    /// Returns `None` if no OTU is split. The chain starts with the OTU's first sequence, and repeatedly adds
    /// the linked sequence that is close to the fewest members so far.
    fn chain(&self, most: usize) -> Result<Option<Vec<&Member>>> {
        let (threshold, graph) = (self.customary(), self.clusterer().graph());
        let chains = self.cluster(Method::Nearest, threshold, &Unwatched)?;
        let mut pieces = vec![0_u32; chains.count()];
        for piece in self
            .cluster(Method::Furthest, threshold, &Unwatched)?
            .groups()
        {
            pieces[chains.otu(piece[0]) as usize] += 1;
        }
        let pieces = |sequence| pieces[chains.otu(sequence) as usize];
        let first = (0..graph.sequences()).min_by_key(|&sequence| Reverse(pieces(sequence)));
        let mut next = first.filter(|&first| pieces(first) > 1);

        let (mut chain, mut links) = (Vec::new(), BTreeMap::<u32, usize>::new());
        while let Some(sequence) = next.filter(|_| chain.len() < most) {
            chain.push(sequence);
            for partner in graph.partners(sequence, threshold) {
                *links.entry(partner.sequence()).or_default() += 1;
            }
            next = links
                .iter()
                .filter(|&(other, &links)| links <= MOST_LINKS && !chain.contains(other))
                .min_by_key(|(_, links)| **links)
                .map(|(&other, _)| other);
        }
        let members = chain
            .iter()
            .map(|&sequence| self.dataset().representative(sequence));
        Ok((!chain.is_empty()).then(|| members.collect()))
    }

    /// Fills at most half of the subset with `seeds`. Then it adds the sequences that are linked to the first
    /// seed by close pairs, most similar first, and then the rest of that seed's genus.
    fn neighbours_of<'a>(
        &'a self,
        name: &str,
        seeds: Vec<&'a Member>,
        most: usize,
    ) -> (String, Vec<&'a Member>, usize) {
        let (dataset, first) = (self.dataset(), seeds[0]);
        let mut linked = Vec::from_iter(0..dataset.sequences.len() as u32);
        let row = self.identities().row(first.sequence, &linked);
        linked.retain(|&sequence| row[sequence as usize].is_some());
        linked.arrange_by_key(|&sequence| Reverse(row[sequence as usize]));
        let genus = first
            .taxonomy
            .name(Rank::Genus)
            .filter(|_| !first.taxonomy.predicted);
        let congeners = dataset
            .members
            .iter()
            .filter(|member| genus.is_some() && member.taxonomy.name(Rank::Genus) == genus);
        let linked = linked
            .into_iter()
            .map(|sequence| dataset.representative(sequence));

        let mut members = spread(seeds, usize::MAX);
        members.truncate(most.div_ceil(2));
        members.extend(spread(linked.chain(congeners).collect(), OF_EACH_SPECIES));
        let title = format!("{name} and its neighbours");
        (title, spread(members, usize::MAX), 0)
    }
}

/// The records that a [`List`](SubsetChoice::List) names.
fn listed<'a>(dataset: &'a Dataset, list: &str) -> Result<Vec<&'a Member>> {
    let mut members = Vec::new();
    let items = list.split(if list.contains(';') { ';' } else { ',' });
    for item in items.map(str::trim).filter(|item| !item.is_empty()) {
        let of_assembly = |member: &&Member| member.assembly.as_deref() == Some(item);
        match dataset.select(item) {
            Ok(found) => members.extend(found),
            Err(error) if !dataset.members.iter().any(|member| of_assembly(&member)) => {
                return Err(error);
            }
            Err(_) => members.extend(dataset.members.iter().filter(of_assembly)),
        }
    }
    Ok(members)
}

/// Predicted names are ignored, so that a subset stays the same when the names arrive.
fn known_name_or_id(member: &Member) -> &str {
    match member.taxonomy.predicted {
        true => &member.id,
        false => member.name(),
    }
}

/// Keeps one member for each sequence, and interleaves the names: each round takes `at_a_time` members of
/// every name.
fn spread(members: Vec<&Member>, at_a_time: usize) -> Vec<&Member> {
    let (mut seen, mut taken) = (BTreeSet::new(), BTreeMap::<&str, usize>::new());
    let mut rounds: Vec<Vec<&Member>> = Vec::new();
    for member in members {
        if seen.insert(member.sequence) {
            let taken = taken.entry(known_name_or_id(member)).or_default();
            let round = *taken / at_a_time;
            *taken += 1;
            rounds.resize(rounds.len().max(round + 1), Vec::new());
            rounds[round].push(member);
        }
    }
    rounds.concat()
}
