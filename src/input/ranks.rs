//! Tells a name's rank from the name alone.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::names::is_in;
use crate::Rank;

const DOMAINS: &str = "animalia archaea bacteria chromista eukarya eukaryota fungi metazoa \
    plantae protista protozoa viridiplantae";

/// The endings that the codes of nomenclature reserve for a rank.
const ENDINGS: [(&str, Rank); 3] = [
    ("ales", Rank::Order),
    ("aceae", Rank::Family),
    ("idae", Rank::Family),
];

/// The genera of bacteria and archaea, in lower case.
static GENERA: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
    let lines = include_str!("../../assets/reference/genera.txt").lines();
    lines.map(str::to_ascii_lowercase).collect()
});

/// Whether a word is a genus of bacteria or archaea, in any letter case, in brackets or with
/// GTDB's suffix.
pub(crate) fn is_known_genus(word: &str) -> bool {
    let bare = word.trim_start_matches('[').split([']', '_']).next();
    !word.contains(' ') && bare.is_some_and(|genus| GENERA.contains(&genus.to_ascii_lowercase()))
}

/// Whether a word can start a lineage.
pub(crate) fn is_domain(word: &str) -> bool {
    is_in(DOMAINS, word)
}

/// The rank of a word, if it is plainly above the genus.
pub(crate) fn above_genus(word: &str) -> Option<Rank> {
    if is_domain(word) {
        return Some(Rank::Domain);
    }
    let is_name = word.starts_with(char::is_uppercase) && !word.contains([' ', '_']);
    let ending = ENDINGS
        .iter()
        .find(|(ending, _)| is_name && word.ends_with(ending));
    ending.map(|&(_, rank)| rank)
}
