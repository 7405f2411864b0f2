//! Parses lineages and labels, in the styles of the common databases, into a [`Taxonomy`].

use super::{
    Taxonomy, Unlabelled,
    names::{self, Name, Place, is_in},
    ranks::{above_genus, is_domain, is_known_genus},
};
use crate::{Rank, words::shortened};

/// The text at each rank, as written.
pub(crate) type Fields<'a> = [Option<&'a str>; Rank::ALL.len()];

impl Taxonomy {
    /// Reads a text that is meant as a label: a lineage or a name.
    pub(crate) fn of_label(text: &str) -> Self {
        Self::of_lineage(text).unwrap_or_else(|| {
            let mut fields = Fields::default();
            fields[Rank::Species as usize] = Some(text);
            Self::of_fields(fields)
        })
    }

    /// Whether a text that is meant as a label is a lineage.
    pub(crate) fn starts_lineage(text: &str) -> bool {
        text.contains([';', '|', ',', ':']) && Self::of_lineage(text).is_some()
    }

    /// Reads a lineage in the style of any common database. Returns `None` if the text is not a lineage.
    pub(crate) fn of_lineage(text: &str) -> Option<Self> {
        let text = text.trim();
        let has_commas = text.as_bytes().get(1) == Some(&b':')
            || (text.split(',').next().is_some_and(is_domain) && text.matches(',').count() > 2);
        let is_break = |letter| letter == ';' || letter == '|' || (has_commas && letter == ',');
        let mut parts: Vec<&str> = text.split(is_break).map(str::trim).collect();
        // Most ranks must have a bootstrap value, because a single number in brackets may be part of a strain's
        // name.
        let is_scored = |part: &&&str| without_bootstrap(part) != **part;
        let scored = parts.iter().filter(is_scored).count();
        let has_bootstraps = 2 * scored > parts.iter().filter(|part| !part.is_empty()).count();
        let mut is_classified = has_bootstraps || text.contains("_unclassified");
        let first = prefixed(parts[0]).map_or(parts[0], |(_, name)| name);
        let has_taxids = first
            .rsplit_once('_')
            .is_some_and(|(name, id)| names::is_digits(id) && (is_domain(name) || name == "root"));
        for part in &mut parts {
            let name = without_bootstrap(part).trim_matches('"');
            *part = if has_taxids {
                without_taxid(name)
            } else {
                name
            };
        }
        let is_root = |part: &&&str| is_in("root rootrank", part) || part.contains("cellular");
        let parts = &parts[parts.iter().take_while(is_root).count()..];
        let mut taxonomy = if prefixed(parts.first()?).is_some() {
            is_classified |= !has_taxids && is_greengenes(parts);
            let mut fields = Fields::default();
            for (rank, name) in parts.iter().filter_map(|part| prefixed(part)) {
                // If a lineage has both a domain and a kingdom, the domain comes first and is kept.
                fields[rank as usize].get_or_insert(name);
            }
            Self::of_fields(fields)
        } else if parts.len() > 1 && (is_domain(parts[0]) || names::is_unknown(parts[0])) {
            Self::of_fields(by_names(parts))
        } else {
            return None;
        };
        taxonomy.predicted = is_classified;
        Some(taxonomy)
    }

    /// Reads RDP's `Root;rootrank;Bacteria;domain;…`, and the organism that it is given for.
    pub(crate) fn of_rdp(lineage: &str, organism: &str) -> Self {
        let parts: Vec<&str> = lineage.split(';').collect();
        let mut fields = Fields::default();
        for pair in parts.chunks_exact(2) {
            if let Ok(rank) = pair[1].parse::<Rank>() {
                fields[rank as usize] = Some(pair[0]);
            }
        }
        let mut taxonomy = Self::of_fields(fields);
        // RDP files a sequence under the genus that it resembles, which may not be the genus in its name.
        match Name::of(organism, Place::Free) {
            Name::Other => {}
            _ if taxonomy.gap.is_some() => {}
            name => {
                if let Name::Species { genus, .. } = &name {
                    taxonomy.set(Rank::Genus, genus);
                }
                taxonomy.set_name(name, organism);
            }
        }
        taxonomy
    }

    /// Reads a separate text for each rank. If there is a genus field, the species must belong to that genus.
    pub(crate) fn of_fields(fields: Fields) -> Self {
        let mut taxonomy = Self::default();
        let fields = fields.map(|field| Some(field?.trim().trim_matches('"')));
        for (rank, field) in Rank::ALL.into_iter().zip(fields) {
            match field {
                Some(text) if names::is_organelle(text) => {
                    taxonomy.set(rank, &names::capitalised(text));
                    taxonomy.gap = Some(Unlabelled::Organelle);
                    return taxonomy;
                }
                Some(text) if rank == Rank::Species => {
                    let is_placed = taxonomy.lowest().is_some();
                    let must_fit = is_placed && fields[Rank::Genus as usize].is_some();
                    taxonomy.set_organism(text, must_fit);
                }
                Some(text) if rank == Rank::Genus && above_genus(text).is_some() => {}
                Some(text) if !names::is_unknown(text) => {
                    let name = text.strip_prefix("Candidatus").unwrap_or(text);
                    taxonomy.set(rank, &names::capitalised(name.trim_matches([' ', '_'])));
                }
                _ => {}
            }
        }
        taxonomy
    }

    /// The taxonomy of a name that was found in free text.
    pub(crate) fn of_name(name: Name, text: &str) -> Self {
        let mut taxonomy = Self::default();
        if name != Name::Other {
            taxonomy.set_name(name, text);
        }
        taxonomy
    }

    /// Takes the species from a text that is meant to name it.
    pub(crate) fn set_organism(&mut self, text: &str, must_fit: bool) {
        if names::is_blank(text) {
            return;
        }
        self.is_of_organelle = names::mentions_organelle(text);
        let own = self.name(Rank::Genus);
        let mut name = own
            .and_then(|genus| Name::within(genus, text))
            .unwrap_or_else(|| Name::of(text, Place::Declared));
        if let Name::Species { genus, .. } = &mut name {
            if let Some(own) = own.filter(|own| is_short_for(genus, own)) {
                own.clone_into(genus);
            } else if must_fit && !fits(genus, own.unwrap_or_default()) {
                self.gap = Some(Unlabelled::Contradiction(shortened(text)));
                return;
            }
        }
        match name {
            Name::Other if is_numbered(text) && own.is_some() => {
                self.set_name(name, &format!("{} {text}", own.unwrap_or_default()));
            }
            Name::Other if names::is_higher_taxon(text) => {
                self.set_name(Name::Placeholder { genus: None }, text);
            }
            Name::Other | Name::Placeholder { .. } if must_fit => {
                self.set_name(Name::Placeholder { genus: None }, text);
            }
            name => self.set_name(name, text),
        }
    }

    fn set_name(&mut self, name: Name, text: &str) {
        self.is_of_organelle = names::mentions_organelle(text);
        let genus = match name {
            Name::Species { genus, epithet } => {
                self.set(Rank::Species, &format!("{genus} {epithet}"));
                self.gap = None;
                Some(genus).filter(|genus| !names::is_initial(genus))
            }
            Name::Placeholder { genus } => {
                self.gap = Some(Unlabelled::Placeholder(shortened(text)));
                genus.filter(|genus| above_genus(genus).is_none())
            }
            Name::Other => return self.gap = Some(Unlabelled::Informal(text.replace('_', " "))),
        };
        if let (Some(genus), None) = (genus, self.name(Rank::Genus)) {
            self.set(Rank::Genus, &genus);
        }
    }

    /// Whether it names a rank above the genus.
    pub(crate) fn is_lineage(&self) -> bool {
        self.lineage()
            .next()
            .is_some_and(|(rank, _)| rank < Rank::Genus)
    }
}

/// Whether `initial` is how `genus` is abbreviated.
fn is_short_for(initial: &str, genus: &str) -> bool {
    names::is_initial(initial) && genus.starts_with(&initial[..1])
}

/// Whether the genus in a species name matches the genus in its lineage. The lineage may combine several genera,
/// as in `Escherichia-Shigella`. A genus in square brackets is known to be misplaced, so it always matches.
fn fits(genus: &str, lineage_genus: &str) -> bool {
    let mut parts = lineage_genus.split(|letter: char| !letter.is_alphanumeric());
    genus == lineage_genus || genus.starts_with('[') || parts.any(|part| part == genus)
}

/// Turns `Bacillus(98)` into `Bacillus`.
fn without_bootstrap(part: &str) -> &str {
    part.strip_suffix(')')
        .and_then(|rest| rest.rsplit_once('('))
        .filter(|(name, value)| {
            !name.ends_with([' ', '_']) && value.parse::<f32>().is_ok_and(|value| value <= 100.0)
        })
        .map_or(part, |(name, _)| name)
}

/// Turns MIDORI's `Aus bus_123` or `species_Aus bus_123` into `Aus bus`.
fn without_taxid(part: &str) -> &str {
    let name = part.rsplit_once('_').filter(|(_, id)| names::is_digits(id));
    let name = name.map_or(part, |(name, _)| name);
    let is_ranked = |(rank, _): &(&str, &str)| {
        rank.len() > 2 && rank.bytes().all(|letter| letter.is_ascii_lowercase())
    };
    let ranked = name.split_once('_').filter(is_ranked);
    ranked
        .filter(|&(rank, _)| rank != "cellular")
        .map_or(name, |(_, name)| name)
}

/// Whether a label is a number, alone or as in `sp2`.
fn is_numbered(text: &str) -> bool {
    names::is_digits(text.strip_prefix("sp").unwrap_or(text))
}

/// The rank and name of `g__Aus`, `g:Aus` or `D_5__Aus`.
fn prefixed(part: &str) -> Option<(Rank, &str)> {
    let (place, start) = match part.as_bytes() {
        [b'D', b'_', digit @ b'0'..=b'6', b'_', b'_', ..] => (usize::from(digit - b'0'), 5),
        [b's', b'k', b'_', b'_', ..] => (0, 4),
        [letter, rest @ ..] if rest.starts_with(b"__") || rest.starts_with(b":") => {
            let place = b"dkpcofgs"
                .iter()
                .position(|prefix| prefix.eq_ignore_ascii_case(letter))?;
            (place.saturating_sub(1), if rest[0] == b':' { 2 } else { 3 })
        }
        _ => return None,
    };
    Some((Rank::ALL[place], &part[start..]))
}

/// Greengenes calls the bacteria a kingdom, and Greengenes2 numbers some of its taxa.
fn is_greengenes(parts: &[&str]) -> bool {
    let is_numbered = |part: &&str| {
        let number = part.rsplit_once('_').map_or("", |(_, number)| number);
        !part.starts_with('s') && number.len() == 6 && names::is_digits(number)
    };
    is_in("k__Bacteria k__Archaea", parts[0]) || parts.iter().any(is_numbered)
}

/// Assigns ranks in a lineage that does not mark them. A name such as `Bacillaceae` shows its own rank, and any
/// other name takes the next rank down. SILVA ends a lineage with the organism, at any depth.
fn by_names<'a>(parts: &[&'a str]) -> Fields<'a> {
    const GENUS: usize = Rank::Genus as usize;
    let mut parts = parts.to_vec();
    let is_prokaryote = is_in("bacteria archaea", parts[0]);
    let is_closed = parts.last() == Some(&"");
    while parts.len() > 1 && parts.last().is_some_and(|part| is_trailer(part)) {
        parts.pop();
    }
    // NCBI has kingdoms, such as Bacillati, and groups between the domain and the phylum.
    let is_kingdom = |part: &&str| part.ends_with("ati") || part.ends_with(" group");
    while is_prokaryote && parts.len() > 2 && is_kingdom(&parts[1]) {
        parts.remove(1);
    }
    let last = parts[parts.len() - 1];
    let genus = match Name::of(last, Place::Free) {
        Name::Species { genus, .. } | Name::Placeholder { genus: Some(genus) } => Some(genus),
        _ => None,
    };
    let is_organism = genus.is_some()
        || last.starts_with(char::is_lowercase)
        || last.contains(" bacterium")
        || last.contains(" archaeon");
    let follows_genus = parts.len() > GENUS + 1
        && above_genus(parts[parts.len() - 2]).is_none()
        && (last.contains([' ', '_']) || (is_prokaryote && !is_known_genus(last)));
    let is_binomial = genus
        .as_ref()
        .is_some_and(|genus| parts.contains(&genus.as_str()));
    let has_organism = parts.len() > 1
        && (follows_genus
            || is_binomial
            || (is_organism && (!is_closed || parts.len() > GENUS + 1)));
    let mut higher = &parts[..parts.len() - usize::from(has_organism)];

    let mut fields = Fields::default();
    fields[GENUS] = Some("");
    fields[Rank::Species as usize] = has_organism.then_some(last);
    let end = higher.len() - 1;
    let place = genus.filter(|_| has_organism).and_then(|genus| {
        let exact = higher.iter().rposition(|part| *part == genus);
        exact.or(Some(end).filter(|&end| end > 0 && fits(&genus, higher[end])))
    });
    // The class Nitrospira, of the phylum Nitrospirae, has the name of a genus.
    let is_class = end == 2 && higher[1].get(..6) == higher[2].get(..6);
    let place = place.or(Some(end).filter(|&end| is_known_genus(higher[end]) && !is_class));
    if let Some(place) = place {
        fields[GENUS] = Some(higher[place]);
        higher = &higher[..place];
    }
    // The lineages of eukaryotes have any number of clades, unless they start at a kingdom.
    let is_regular = is_prokaryote || (!parts[0].starts_with("Euk") && higher.len() <= GENUS + 2);
    let mut next = 0;
    for (depth, &part) in higher.iter().enumerate() {
        // Among bacteria, -idae ends the name of a subclass.
        let shown = above_genus(part)
            .filter(|&rank| rank != Rank::Domain && !(is_prokaryote && part.ends_with("idae")));
        let is_last = depth + 1 == higher.len();
        let rank = match shown {
            Some(rank) => rank as usize,
            None if next == GENUS && place.is_none() && (is_regular || is_last) => GENUS,
            None if next < GENUS && (is_regular || depth == 0) => next,
            None => continue,
        };
        fields[rank] = Some(part);
        next = rank + 1;
    }
    fields
}

/// Whether a part at the end of a lineage is not a name, such as BOLD's `None` or RiboGrove's `category:1`.
fn is_trailer(part: &str) -> bool {
    part.is_empty() || part == "None" || (part.contains([':', '=']) && !part.contains(' '))
}
