//! The current names of species that the examples know by older ones.

fn pairs() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("../../assets/reference/renamed.tsv").lines();
    lines.skip(1).filter_map(|line| line.split_once('\t'))
}

/// What a species is called now, if it has been renamed.
///
/// ```
/// assert_eq!(otulab::reference::current_name("Acidovorax avenae"), Some("Paracidovorax avenae"));
/// ```
pub fn current_name(name: &str) -> Option<&'static str> {
    pairs().find(|it| it.0 == name).map(|it| it.1)
}

/// What a species was called before, in any letter case.
pub fn former_names(name: &str) -> impl Iterator<Item = &'static str> {
    pairs()
        .filter(move |it| crate::words::same_name(it.1, name))
        .map(|it| it.0)
}
