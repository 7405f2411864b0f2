//! Which subset of sequences a tree or a network shows.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use crate::results::prelude::*;

/// A subset takes so many sequences of each species before it takes more of any.
const OF_EACH_SPECIES: usize = 3;
/// A chain ends before a sequence that is close to more of it than this, so that it can be read.
const MOST_LINKS: usize = 4;

/// Which sequences to look at.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SubsetChoice {
    /// All if they are few, and else the neighbours of one on which the algorithms can disagree.
    #[default]
    Anywhere,
    /// All if they are few, and else a loose chain from the OTU on which they disagree most.
    Chain,
    /// A genus or a higher taxon; or a record or a species, with its neighbours.
    Selection(String),
    /// Just these ids, assemblies or taxa, with commas between them, or semicolons if any has one.
    List(String),
}

impl SubsetChoice {
    /// The same for a network, in which the nearest neighbours of a sequence are one tangle.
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
    /// A title, a member for each sequence with the most wanted first, and how many that were asked
    /// for are past `most`.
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
                return Ok(self.neighbours_of(sure_name(member), vec![member], most));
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
            left_out => (format!("a sample of {title}"), members, left_out),
        })
    }

    /// 97%, or the floor if that is higher.
    fn customary(&self) -> Threshold {
        Threshold::CONVENTIONAL.max(self.identities().floor())
    }

    /// Part of the nearest-neighbour OTU that furthest neighbour cuts into most pieces, if it cuts
    /// any. From its first sequence on, the one that is close to the fewest so far joins next.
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
        let first = (0..graph.sequences()).min_by_key(|&it| Reverse(pieces(it)));
        let mut next = first.filter(|&first| pieces(first) > 1);

        let (mut chain, mut links) = (Vec::new(), BTreeMap::<u32, usize>::new());
        while let Some(sequence) = next.filter(|_| chain.len() < most) {
            chain.push(sequence);
            for partner in graph.partners(sequence, threshold) {
                *links.entry(partner.sequence()).or_default() += 1;
            }
            next = (links.iter())
                .filter(|&(other, &links)| links <= MOST_LINKS && !chain.contains(other))
                .min_by_key(|(_, links)| **links)
                .map(|(&other, _)| other);
        }
        let members = chain.iter().map(|&it| self.dataset().representative(it));
        Ok((!chain.is_empty()).then(|| members.collect()))
    }

    /// `seeds`, in at most half the room; then what close pairs link to the first, the most similar
    /// first; and then the rest of its genus.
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
        let congeners = (dataset.members.iter())
            .filter(|member| genus.is_some() && member.taxonomy.name(Rank::Genus) == genus);
        let linked = linked.into_iter().map(|it| dataset.representative(it));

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
            Err(error) if !dataset.members.iter().any(|it| of_assembly(&it)) => {
                return Err(error);
            }
            Err(_) => members.extend(dataset.members.iter().filter(of_assembly)),
        }
    }
    Ok(members)
}

/// A record's name, or its id if that name is predicted. A subset is the same before and after naming.
fn sure_name(member: &Member) -> &str {
    match member.taxonomy.predicted {
        true => &member.id,
        false => member.name(),
    }
}

/// One member for each sequence, in rounds that take `at_a_time` of each name.
fn spread(members: Vec<&Member>, at_a_time: usize) -> Vec<&Member> {
    let (mut seen, mut taken) = (BTreeSet::new(), BTreeMap::<&str, usize>::new());
    let mut rounds: Vec<Vec<&Member>> = Vec::new();
    for member in members {
        if seen.insert(member.sequence) {
            let taken = taken.entry(sure_name(member)).or_default();
            let round = *taken / at_a_time;
            *taken += 1;
            rounds.resize(rounds.len().max(round + 1), Vec::new());
            rounds[round].push(member);
        }
    }
    rounds.concat()
}
