//! The current names of species that the examples know by older ones.

use std::sync::LazyLock;

use crate::words::same_name;

/// Each old name with its current one.
static RENAMED: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let lines = include_str!("../../assets/reference/renamed.tsv").lines();
    (lines.skip(1).filter_map(|line| line.split_once('\t'))).collect()
});

/// What a species is called now, if it has been renamed.
///
/// ```
/// assert_eq!(otulab::reference::current_name("Acidovorax avenae"), Some("Paracidovorax avenae"));
/// ```
pub fn current_name(name: &str) -> Option<&'static str> {
    RENAMED.iter().find(|it| it.0 == name).map(|it| it.1)
}

/// Two names of one species, both ways round.
pub(crate) fn synonyms() -> impl Iterator<Item = (&'static str, &'static str)> {
    (RENAMED.iter()).flat_map(|&(old, current)| [(old, current), (current, old)])
}

/// A name as it was typed, and then any that its species had before or has now.
pub(crate) fn all_names(name: &str) -> Vec<&str> {
    let mut names = vec![name];
    for (_, other) in synonyms().filter(|it| same_name(it.0, name)) {
        names.push(other);
    }
    names
}
