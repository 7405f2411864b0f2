//! Lineages and labels → taxonomies.

use super::{
    Taxonomy, Unlabelled,
    names::{self, Name, Place, is_in},
};
use crate::{Rank, words::shortened};

const DOMAINS: &str = "archaea bacteria eukarya eukaryota fungi metazoa viridiplantae";

/// The text at each rank, as written.
pub(super) type Fields<'a> = [Option<&'a str>; Rank::ALL.len()];

impl Taxonomy {
    /// Reads a text that is meant as a label: a lineage or a name.
    pub(super) fn of_label(text: &str) -> Self {
        Self::of_lineage(text).unwrap_or_else(|| {
            let mut fields = Fields::default();
            fields[Rank::Species as usize] = Some(text);
            Self::of_fields(fields)
        })
    }

    /// Reads a lineage in the manner of any of the common databases, if the text is one.
    pub(super) fn of_lineage(text: &str) -> Option<Self> {
        let text = text.trim();
        let is_sintax = text.as_bytes().get(1) == Some(&b':');
        let is_break = |letter| letter == ';' || letter == '|' || (is_sintax && letter == ',');
        let mut is_classified = text.contains("_unclassified");
        let parts: Vec<&str> = (text.split(is_break))
            .map(|part| {
                let name = without_bootstrap(part.trim());
                is_classified |= name.len() < part.trim().len();
                name.trim_matches('"')
            })
            .skip_while(|part| is_in("root rootrank", part) || *part == "cellular organisms")
            .collect();
        let mut taxonomy = if prefixed(parts.first()?).is_some() {
            is_classified |= is_greengenes(&parts);
            let mut fields = Fields::default();
            for (rank, name) in parts.iter().filter_map(|part| prefixed(part)) {
                // Of a domain and a kingdom, the domain comes first.
                fields[rank as usize].get_or_insert(name);
            }
            Self::of_fields(fields)
        } else if parts.len() > 1 && (is_in(DOMAINS, parts[0]) || names::is_unknown(parts[0])) {
            Self::of_fields(by_position(&parts))
        } else {
            return None;
        };
        taxonomy.predicted = is_classified;
        Some(taxonomy)
    }

    /// Reads RDP's `Root;rootrank;Bacteria;domain;…`, and the organism that it is given for.
    pub(super) fn of_rdp(lineage: &str, organism: &str) -> Self {
        let parts: Vec<&str> = lineage.split(';').collect();
        let mut fields = Fields::default();
        for pair in parts.chunks_exact(2) {
            if let Ok(rank) = pair[1].parse::<Rank>() {
                fields[rank as usize] = Some(pair[0]);
            }
        }
        let mut taxonomy = Self::of_fields(fields);
        // RDP files a sequence under the genus that it resembles, which its name need not share.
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

    /// Reads a text for each rank. A species must fit the genus, where that has a field.
    pub(super) fn of_fields(fields: Fields) -> Self {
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
    pub(super) fn of_name(name: Name, text: &str) -> Self {
        let mut taxonomy = Self::default();
        if name != Name::Other {
            taxonomy.set_name(name, text);
        }
        taxonomy
    }

    /// Takes the species from a text that is meant to name it.
    pub(super) fn set_organism(&mut self, text: &str, must_fit: bool) {
        if names::is_blank(text) {
            return;
        }
        let own = self.name(Rank::Genus);
        let mut name = (own.and_then(|genus| Name::within(genus, text)))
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
            Name::Other | Name::Placeholder { .. } if must_fit => {
                self.set_name(Name::Placeholder { genus: None }, text);
            }
            name => self.set_name(name, text),
        }
    }

    fn set_name(&mut self, name: Name, text: &str) {
        let genus = match name {
            Name::Species { genus, epithet } => {
                self.set(Rank::Species, &format!("{genus} {epithet}"));
                self.gap = None;
                Some(genus).filter(|genus| !names::is_initial(genus))
            }
            Name::Placeholder { genus } => {
                self.gap = Some(Unlabelled::Placeholder(shortened(text)));
                genus
            }
            Name::Organelle => return self.gap = Some(Unlabelled::Organelle),
            Name::Other => return self.gap = Some(Unlabelled::Informal(text.replace('_', " "))),
        };
        if let (Some(genus), None) = (genus, self.name(Rank::Genus)) {
            self.set(Rank::Genus, &genus);
        }
    }

    /// Whether it names a rank above the genus.
    pub(super) fn is_lineage(&self) -> bool {
        (self.lineage().next()).is_some_and(|(rank, _)| rank < Rank::Genus)
    }
}

/// Whether `initial` is how `genus` is abbreviated.
fn is_short_for(initial: &str, genus: &str) -> bool {
    names::is_initial(initial) && genus.starts_with(&initial[..1])
}

/// Whether the genus of a species' name is that of its lineage, which may join several, as in
/// `Escherichia-Shigella`. A genus in brackets is known to be misplaced.
fn fits(genus: &str, lineage_genus: &str) -> bool {
    let mut parts = lineage_genus.split(|letter: char| !letter.is_alphanumeric());
    genus == lineage_genus || genus.starts_with('[') || parts.any(|part| part == genus)
}

/// `Bacillus` of `Bacillus(98)`.
fn without_bootstrap(part: &str) -> &str {
    (part.strip_suffix(')').and_then(|it| it.rsplit_once('(')))
        .filter(|(name, value)| {
            !name.ends_with([' ', '_']) && value.parse::<f32>().is_ok_and(|value| value <= 100.0)
        })
        .map_or(part, |(name, _)| name)
}

/// The rank and name of `g__Aus`, `g:Aus` or `D_5__Aus`.
fn prefixed(part: &str) -> Option<(Rank, &str)> {
    let (place, start) = match part.as_bytes() {
        [b'D', b'_', digit @ b'0'..=b'6', b'_', b'_', ..] => (usize::from(digit - b'0'), 5),
        [b's', b'k', b'_', b'_', ..] => (0, 4),
        [letter, rest @ ..] if rest.starts_with(b"__") || rest.starts_with(b":") => {
            let place = (b"dkpcofgs".iter()).position(|it| it.eq_ignore_ascii_case(letter))?;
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

/// The ranks of a lineage that does not mark them. SILVA ends it with the organism at any depth.
fn by_position<'a>(parts: &[&'a str]) -> Fields<'a> {
    const SPECIES: usize = Rank::Species as usize;
    let is_closed = parts.last() == Some(&"");
    let parts = &parts[..parts.len() - usize::from(is_closed)];
    let last = parts[parts.len() - 1];
    let genus_of = |text| match Name::of(text, Place::Free) {
        Name::Species { genus, .. } | Name::Placeholder { genus: Some(genus) } => Some(genus),
        _ => None,
    };
    let genus = genus_of(last);
    let is_organism = genus.is_some()
        || last.starts_with(char::is_lowercase)
        || last.contains(" bacterium")
        || last.contains(" archaeon");
    let has_organism = parts.len() > SPECIES || (!is_closed && is_organism);
    let mut higher = &parts[..parts.len() - usize::from(has_organism)];

    let mut fields = Fields::default();
    fields[Rank::Genus as usize] = Some("");
    fields[SPECIES] = has_organism.then_some(last);
    // Only in bacteria and archaea does the depth tell the rank.
    let is_regular = higher.len() <= SPECIES && !parts[0].starts_with("Euk");
    let place = genus.filter(|_| has_organism).and_then(|genus| {
        let exact = higher.iter().rposition(|part| *part == genus);
        exact.or(Some(higher.len() - 1).filter(|&last| last > 0 && fits(&genus, higher[last])))
    });
    if let Some(place) = place {
        fields[Rank::Genus as usize] = Some(higher[place]);
        higher = &higher[..place];
    }
    for (depth, &part) in higher.iter().enumerate() {
        let rank = match part {
            _ if is_regular || depth == 0 => Rank::ALL[depth],
            _ if part.ends_with("ales") => Rank::Order,
            _ if part.ends_with("aceae") => Rank::Family,
            _ => continue,
        };
        fields[rank as usize] = Some(part);
    }
    fields
}
