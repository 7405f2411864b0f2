//! The rank that a name shows by itself.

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
    !word.contains(' ') && bare.is_some_and(|it| GENERA.contains(&it.to_ascii_lowercase()))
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
    let ending = ENDINGS.iter().find(|it| is_name && word.ends_with(it.0));
    ending.map(|it| it.1)
}
