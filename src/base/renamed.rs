//! The current names of species that have older names in the examples.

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
    RENAMED
        .iter()
        .find(|(old, _)| *old == name)
        .map(|&(_, current)| current)
}

/// Each pair of old and current name, in both orders.
pub(crate) fn synonyms() -> impl Iterator<Item = (&'static str, &'static str)> {
    (RENAMED.iter()).flat_map(|&(old, current)| [(old, current), (current, old)])
}

/// The name as it was typed, followed by any earlier or current name of the same species.
pub(crate) fn all_names(name: &str) -> Vec<&str> {
    let mut names = vec![name];
    for (_, other) in synonyms().filter(|(synonym, _)| same_name(synonym, name)) {
        names.push(other);
    }
    names
}
