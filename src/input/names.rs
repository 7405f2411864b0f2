//! Finds the species in an organism's name, and tells species from placeholders.

use super::ranks::{above_genus, is_known_genus};

/// Words that are written instead of a name, at any rank.
const UNKNOWN: &str = "ambiguous environmental failed incertae metagenome na nan nd no none not \
    null synthetic unassigned unclassified uncultivated uncultured undetermined unidentified \
    unknown unnamed";

/// Words that are written instead of an epithet, or instead of a whole name.
const NO_EPITHET: &str = "aff archaeon bacteria bacterium cf clade clone cluster complex \
    cyanobacterium endophyte endosymbiont eubacterium eukaryote fungus gen genomosp genomospecies \
    group isolate microorganism organism phytoplasma prokaryote proteobacterium sensu sp species \
    spp str strain symbiont taxon";

/// What authors write, often with a number, for a new species that has no name yet.
const NEW_SPECIES: &str = "nsp n.sp nov spn spnov";

/// Everyday words in headers that would otherwise be mistaken for a genus or an epithet.
const ENGLISH: &str = "alpha amplicon and beta blank candidate chromosome colony complete \
    consensus construct contig control culture data delta forward from gamma gene \
    genome gut human lake length marine mock mouse name negative one oral other partial plasmid \
    plate pond positive primer query read reference region replicate reverse ribosomal river \
    sample scaffold sediment seq sequence site soil student test the three two type \
    variant water with";

const ORGANELLES: &str = "chloroplast mitochondria mitochondrial mitochondrion plastid";

/// The endings of nearly all epithets. They are used only where the genus cannot be looked up.
const LATIN: [&str; 15] = [
    "a", "e", "i", "o", "x", "um", "is", "us", "ns", "es", "as", "ps", "er", "or", "on",
];

/// What the name of an organism says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Name {
    /// The genus may be an initial, as in `E. coli`.
    Species { genus: String, epithet: String },
    /// It says that the species is not known, though the genus may be.
    Placeholder { genus: Option<String> },
    /// The text does not look like a name.
    Other,
}

/// Where a text was found, which decides how strictly it is parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// In a field that is meant to hold a name, so any letter case is accepted.
    Declared,
    /// In free text, where a name is recognised by its form.
    Free,
}

#[derive(Clone, Copy, Debug)]
struct Word<'a> {
    text: &'a str,
    /// Whether an underscore ties it to the word before.
    is_tied: bool,
}

impl Word<'_> {
    fn is_in(self, list: &str) -> bool {
        is_in(list, self.text.trim_end_matches('.'))
    }

    /// Whether it is the `_A` by which GTDB tells apart taxa of one name.
    fn is_letter_suffix(self) -> bool {
        self.is_tied
            && self.text.len() <= 2
            && self.text.bytes().all(|byte| byte.is_ascii_uppercase())
    }

    /// Whether it is the number that Greengenes2 adds for the same purpose.
    fn is_number_suffix(self) -> bool {
        self.is_tied && self.text.len() >= 3 && is_digits(self.text)
    }
}

/// Whether a word, in any letter case, is in a list with spaces between its words.
pub(crate) fn is_in(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|&letter| letter == b' ')
        .any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether a text is one or more digits.
pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|letter| letter.is_ascii_digit())
}

fn words(text: &str) -> Vec<Word<'_>> {
    let parts = text.split(|letter: char| letter.is_whitespace() || "|,;()\"'*".contains(letter));
    let mut words: Vec<Word> = parts
        .flat_map(|part| part.split('_').enumerate())
        .filter(|(_, text)| !text.is_empty())
        .map(|(at, text)| Word {
            text,
            is_tied: at > 0,
        })
        // “MAG:”, “UNVERIFIED:” and the like come before the name.
        .skip_while(|word| word.text.ends_with(':') || word.is_in("candidatus ca"))
        .collect();
    if let Some(&Word { text, is_tied }) = words.first()
        && let [b'A'..=b'Z', b'.', b'a'..=b'z', ..] = text.as_bytes()
    {
        let halves = [&text[..2], &text[2..]];
        words.splice(..1, halves.map(|text| Word { text, is_tied }));
    }
    words
}

/// Whether a text says nothing: it is empty, `NA`, a dash or the like.
pub(crate) fn is_blank(text: &str) -> bool {
    !text.chars().any(char::is_alphanumeric) || is_in("na n/a #n/a <na> nan null none", text.trim())
}

/// Whether a name at a rank above the species only says that the taxon is not known.
pub(crate) fn is_unknown(text: &str) -> bool {
    let is_padding = |word: &Word| word.is_tied && is_in("ph cl or fa ge", word.text);
    is_blank(text)
        || words(text)
            .iter()
            .any(|word| word.is_in(UNKNOWN) || is_padding(word))
}

/// Whether a text names a chloroplast or a mitochondrion.
pub(crate) fn is_organelle(text: &str) -> bool {
    is_in(ORGANELLES, text)
}

/// Whether any word of a text names a chloroplast or a mitochondrion.
pub(crate) fn mentions_organelle(text: &str) -> bool {
    text.split(|letter: char| !letter.is_alphabetic())
        .any(|word| word.len() > 6 && is_organelle(word))
}

/// Whether a genus is only an initial.
pub(crate) fn is_initial(genus: &str) -> bool {
    matches!(genus.as_bytes(), [b'A'..=b'Z', b'.'])
}

/// Turns `bacillus` or `BACILLUS` into `Bacillus`. A short word, or a word in mixed case, is not changed.
pub(crate) fn capitalised(word: &str) -> String {
    let is_all = |case: fn(&u8) -> bool| word.as_bytes().iter().all(case);
    if word.len() > 3 && (is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_uppercase)) {
        word[..1].to_ascii_uppercase() + &word[1..].to_ascii_lowercase()
    } else {
        word.to_owned()
    }
}

impl Name {
    /// Reads the name at the start of a text, without any strain or subspecies.
    pub fn of(text: &str, place: Place) -> Self {
        let words = words(text);
        let Some(&first) = words.first() else {
            return Self::Other;
        };
        if words.iter().take(2).any(|word| word.is_in(ORGANELLES)) {
            return Self::Placeholder { genus: None };
        }
        let is_numbered = words.get(1).is_some_and(|word| word.text.len() <= 2);
        let is_vague = first.is_in(NO_EPITHET) && !is_known_genus(first.text) && !is_numbered;
        if first.is_in(UNKNOWN) || is_vague || words.iter().any(|word| word.is_in("metagenome")) {
            return Self::Placeholder { genus: None };
        }

        let (written, rest) = with_suffixes(&words, true);
        if rest.first().is_some_and(|word| is_gtdb_epithet(word.text)) {
            return Self::Species {
                genus: written,
                epithet: rest[0].text.to_owned(),
            };
        }
        let genus = genus(first, place).map(|genus| genus + &written[first.text.len()..]);
        if is_placeholder(rest) {
            let is_genus = |genus: &String| {
                !is_initial(genus) && rest[0].is_in("sp spp cf aff genomosp species")
            };
            return Self::Placeholder {
                genus: genus.filter(is_genus),
            };
        }
        // In `Bacillus subtilis ATCC` capitals are a strain, unless all is in capitals.
        let is_upper_case = |word: &Word| !word.text.bytes().any(|byte| byte.is_ascii_lowercase());
        let rest = if rest.first().is_some_and(is_upper_case) && !is_upper_case(&first) {
            &[]
        } else {
            rest
        };
        let place = if is_upper_case(&first) && is_known_genus(first.text) {
            Place::Declared
        } else {
            place
        };
        match genus.zip(epithet(rest, place)) {
            Some((genus, _)) if above_genus(&genus).is_some() => Self::Placeholder { genus: None },
            Some((genus, epithet)) => Self::Species { genus, epithet },
            None => Self::Other,
        }
    }

    /// Reads a species that is given by its epithet alone, as in Greengenes and DADA2.
    pub fn within(genus: &str, text: &str) -> Option<Self> {
        let words = words(text);
        let is_alone = words.get(1).is_none_or(|next| {
            next.is_in("subsp ssp var pv bv str strain serovar")
                || (text.starts_with(char::is_lowercase)
                    && !next.text.starts_with(char::is_lowercase))
        });
        if !is_alone || words.first()?.text.eq_ignore_ascii_case(genus) {
            None
        } else if is_placeholder(&words) || is_higher_taxon(text) {
            Some(Self::Placeholder { genus: None })
        } else {
            let genus = genus.to_owned();
            epithet(&words, Place::Declared).map(|epithet| Self::Species { genus, epithet })
        }
    }

    /// Finds the first text that starts with a name that passes `test`. Returns the name and that text.
    pub fn first<'a>(
        texts: impl Iterator<Item = &'a str>,
        test: fn(&Self) -> bool,
    ) -> (Self, &'a str) {
        let mut names = texts.map(|text| (Self::of(text, Place::Free), text));
        names
            .find(|(name, _)| test(name))
            .unwrap_or((Self::Other, ""))
    }

    /// Whether it is a species, or a placeholder within a genus.
    pub fn has_genus(&self) -> bool {
        matches!(
            self,
            Self::Species { .. } | Self::Placeholder { genus: Some(_) }
        )
    }

    /// Whether it is a species whose epithet ends as Latin words do.
    fn is_latin(&self) -> bool {
        matches!(self, Self::Species { epithet, .. }
            if is_gtdb_epithet(epithet) || LATIN.iter().any(|ending| stem(epithet).ends_with(ending)))
    }
}

/// An epithet without GTDB's suffix.
fn stem(epithet: &str) -> &str {
    epithet.split('_').next().unwrap_or(epithet)
}

/// The first word with the suffixes that belong to it, and the words after them.
fn with_suffixes<'a>(words: &'a [Word<'a>], numbers: bool) -> (String, &'a [Word<'a>]) {
    let (mut text, mut rest) = (words[0].text.to_owned(), &words[1..]);
    let suffixes = [Word::is_letter_suffix, Word::is_number_suffix];
    for is_suffix in &suffixes[..1 + usize::from(numbers)] {
        if let [suffix, after @ ..] = rest
            && is_suffix(*suffix)
            && !suffix.is_in("sp")
        {
            text.extend(["_", suffix.text]);
            rest = after;
        }
    }
    (text, rest)
}

/// Whether it is one of GTDB's names for a species without a Latin one: `sp900000001`.
fn is_gtdb_epithet(word: &str) -> bool {
    word.strip_prefix("sp")
        .is_some_and(|number| number.len() >= 6 && is_digits(number))
}

/// Whether the words after a genus say that the species is not known.
fn is_placeholder(words: &[Word]) -> bool {
    let [first, rest @ ..] = words else {
        return false;
    };
    let is_numbering = |letter: char| letter.is_ascii_digit() || letter == '.';
    let is_vague = first.is_in(NO_EPITHET)
        || first.is_in(UNKNOWN)
        || first.text.starts_with("sp.")
        || is_in(NEW_SPECIES, first.text.trim_end_matches(is_numbering))
        || first.text.contains(['/', '?']);
    is_vague
        || match rest {
            // A hybrid is neither of its parents.
            [cross, parent, ..] if ["x", "×"].contains(&cross.text) => {
                parent.text.starts_with(char::is_alphabetic)
            }
            [next, of, ..] if next.is_in("endosymbiont symbiont") => of.text != "of",
            [next, ..] => {
                next.is_in("group complex clade phytoplasma endosymbiont symbiont archaeon")
                    || (next.text.starts_with(char::is_lowercase)
                        && next.text.ends_with("bacterium"))
            }
            [] => false,
        }
}

fn genus(word: Word, place: Place) -> Option<String> {
    let text = match place {
        Place::Declared => capitalised(word.text),
        Place::Free if is_known_genus(word.text) => capitalised(word.text),
        Place::Free if word.is_in(ENGLISH) => return None,
        Place::Free => word.text.to_owned(),
    };
    let inside = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let bare = inside.unwrap_or(&text);
    let mut letters = bare.chars();
    let is_genus = bare.len() >= 3
        && letters.next().is_some_and(char::is_uppercase)
        && letters.all(|letter| letter.is_lowercase() || letter == '-');
    (is_genus || is_initial(&text)).then_some(text)
}

fn epithet(words: &[Word], place: Place) -> Option<String> {
    let first = *words.first()?;
    let text = match place {
        Place::Declared => first.text.to_lowercase(),
        Place::Free if first.is_in(ENGLISH) => return None,
        Place::Free => first.text.to_owned(),
    };
    let end = text.find(|letter: char| !letter.is_lowercase() && letter != '-');
    let (stem, tail) = text.split_at(end.unwrap_or(text.len()));
    let stem = stem.trim_end_matches('-');
    if stem.len() < 3 || is_in(NO_EPITHET, stem) {
        return None;
    } else if place == Place::Declared && stem.len() + tail.len() == text.len() && is_digits(tail) {
        return Some(text);
    }
    // In `Escherichia_coli_B` the letter may as well be a strain.
    let is_spaced = !first.is_tied;
    let suffixed = (is_spaced || place == Place::Declared).then(|| {
        let is_long = words[1..].iter().take(2).any(|word| word.text.len() >= 6);
        with_suffixes(words, is_spaced && is_long).0
    });
    Some(
        stem.to_owned()
            + suffixed
                .as_ref()
                .map_or("", |whole| &whole[first.text.len()..]),
    )
}

/// Whether a text is only the name of a genus or of a rank above it.
pub(crate) fn is_higher_taxon(text: &str) -> bool {
    let is_genus = text.starts_with(char::is_uppercase) && is_known_genus(text);
    !text.contains('_') && (is_genus || above_genus(text).is_some())
}

/// Whether the names found in these texts are real species, and not just pairs of words. For 16S, most names
/// must have a known genus. For other markers, most must have a Latin epithet.
pub(crate) fn are_credible(names: &[(Name, &str)], is_16s: bool) -> bool {
    let vote = |(name, text): &(Name, &str)| match name {
        Name::Species { .. } if is_16s && mentions_organelle(text) => None,
        Name::Species { genus, epithet } if is_16s && !is_initial(genus) => {
            Some(is_known_genus(genus) || is_gtdb_epithet(epithet))
        }
        Name::Species { .. } => Some(name.is_latin()),
        Name::Placeholder { genus: Some(genus) } if is_16s => is_known_genus(genus).then_some(true),
        _ => None,
    };
    let votes = Vec::from_iter(names.iter().filter_map(vote));
    votes.is_empty() || 2 * votes.iter().filter(|vote| **vote).count() > votes.len()
}

/// Whether most of the texts are species names or placeholders such as `Bacillus sp.`.
pub(crate) fn are_names(texts: &[&str], is_16s: bool) -> bool {
    let names = Vec::from_iter(
        texts
            .iter()
            .map(|&text| (Name::of(text, Place::Free), text)),
    );
    let named = names
        .iter()
        .filter(|(name, _)| *name != Name::Other)
        .count();
    let has_species = names
        .iter()
        .any(|(name, _)| matches!(name, Name::Species { .. }));
    has_species && 2 * named > texts.len() && are_credible(&names, is_16s)
}
