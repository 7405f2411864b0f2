//! Formats numbers and names for sentences and labels.

pub use crate::words::{count, counted, identity, listed, listed_as, percent, threshold};
use crate::{Rank, cluster::Method};

/// A count of taxa: `90 species`, `1 genus`, `15 genera`.
pub fn ranked(number: u32, rank: Rank) -> String {
    match number {
        1 => format!("1 {rank}"),
        _ => format!("{} {}", count(number.into()), rank.plural()),
    }
}

/// Joins phrases for a sentence: `a`, `a and b`, `a, b and c`.
pub fn joined(phrases: &[impl AsRef<str>]) -> String {
    let phrases = Vec::from_iter(phrases.iter().map(AsRef::as_ref));
    match &phrases[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => phrases.concat(),
    }
}

/// A name or a phrase as it starts a sentence or heads a column: `Genera`.
pub fn capital(text: impl ToString) -> String {
    let mut text = text.to_string();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// A score to three decimals, or `undefined`.
pub fn score(value: Option<f64>) -> String {
    value.map_or_else(|| "undefined".to_owned(), |value| format!("{value:.3}"))
}

/// An algorithm's name inside a sentence: `average neighbour`, `OptiClust`.
pub fn algorithm(method: Method) -> String {
    match method {
        Method::OptiClust => method.label().to_owned(),
        _ => method.label().to_ascii_lowercase(),
    }
}

/// The algorithm's name in [prose](super::prose), linked to the glossary.
pub fn algorithm_term(method: Method) -> String {
    let term = if method == Method::Conspecific {
        "species-level OTU"
    } else {
        method.name()
    };
    format!("[[{term}|{}]]", algorithm(method))
}

/// How some OTUs were made, in prose: `average neighbour at 97%`.
pub fn clustering(method: Method, threshold: crate::Threshold) -> String {
    match method {
        Method::Conspecific => algorithm_term(method),
        _ => format!(
            "{} at {}",
            algorithm_term(method),
            self::threshold(threshold)
        ),
    }
}

/// How a sentence about some OTUs starts: `At 97%`, unless the method has no threshold.
pub fn at(method: Method, threshold: crate::Threshold) -> String {
    match method {
        Method::Conspecific => format!("With {}", algorithm(method)),
        _ => format!("At {}", self::threshold(threshold)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_proper_name_keeps_its_capitals() {
        assert_eq!(algorithm_term(Method::Average), "[[an|average neighbour]]");
        assert_eq!(algorithm(Method::OptiClust), "OptiClust");
    }
}
