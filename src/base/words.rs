//! Formats numbers and names for messages, and parses them as people type them.

use std::fmt;

use crate::Threshold;

/// With commas between thousands: `5,194`.
pub fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A count with its noun: `1 OTU`, `2 OTUs`, `2 species`, `2 assemblies`.
pub fn counted(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    let (stem, ending) = match noun.strip_suffix('y') {
        _ if number == 1 || noun.ends_with("species") => (noun, ""),
        Some(stem) => (stem, "ies"),
        None => (noun, "s"),
    };
    format!("{} {stem}{ending}", count(number))
}

/// Formats a fraction as a whole percentage. Only exactly 0 gives `0%`, and only exactly 1 gives `100%`.
pub fn percent(share: f64) -> String {
    match (100.0 * share).round() as i32 {
        0 if share > 0.0 => "<1%".to_owned(),
        100 if share < 1.0 => ">99%".to_owned(),
        whole => format!("{whole}%"),
    }
}

/// A threshold without a needless decimal: `97%`, `99.4%`.
pub fn threshold(threshold: Threshold) -> String {
    format!("{}%", threshold.to_string().trim_end_matches(".0"))
}

/// The first few names, for a sentence: “a, b, c and 4 more”.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    listed_as(names, shortened)
}

/// Lists names as [`listed`] does, but formats each name with `write`.
pub fn listed_as<'a>(
    names: impl IntoIterator<Item = &'a str>,
    write: fn(&str) -> String,
) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(3).map(write).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {} more", first.join(", "), count(more as u64)),
    }
}

/// A user's text, cut to a length that fits a message.
pub fn shortened(text: &str) -> String {
    text.char_indices()
        .nth(60)
        .map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// Normalises a name for comparison, by ignoring case and treating `_` as a space.
pub(crate) fn folded(name: &str) -> impl Iterator<Item = u8> {
    name.trim().bytes().map(|byte| match byte {
        b'_' => b' ',
        _ => byte.to_ascii_lowercase(),
    })
}

/// Whether two texts are the same name, once [`folded`].
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

/// Parses a number with a decimal point or comma, and multiplies it by 10 to the power of `decimals`. Returns
/// `None` if the number has more decimals than that.
pub(crate) fn scaled(text: &str, decimals: usize) -> Option<u32> {
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let fraction = fraction.trim_end_matches('0');
    (fraction.len() <= decimals && text.contains(|character: char| character.is_ascii_digit()))
        .then(|| format!("{whole}{fraction:0<decimals$}").parse().ok())?
}

/// Like [`scaled`], but allows a `%` sign.
pub(crate) fn scaled_percent(text: &str, decimals: usize) -> Option<u32> {
    scaled(text.trim().trim_end_matches('%').trim_end(), decimals)
}

/// Writes hundredths without needless decimals.
pub(crate) fn write_hundredths(number: u32, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let text = format!("{}.{:02}", number / 100, number % 100);
    formatter.write_str(text.trim_end_matches('0').trim_end_matches('.'))
}

/// Formats an identity as a percentage. The value is rounded down, so that a pair never seems to reach a
/// threshold that it misses. Near the species cut-off of 98.65%, it has a second decimal.
///
/// ```
/// use otulab::{align::Identity, plot::words::identity};
/// let shown = [9869, 9864, 9699, 10_000].map(|matches| identity(Identity::new(matches, 10_000)));
/// assert_eq!(shown, ["98.69%", "98.64%", "96.9%", "100%"]);
/// ```
pub fn identity(identity: crate::identity::Identity) -> String {
    match identity.tenths() {
        1000 => "100%".to_owned(),
        986 => format!(
            "98.{}%",
            10_000 * u64::from(identity.matches()) / u64::from(identity.columns()) % 100
        ),
        tenths => format!("{}.{}%", tenths / 10, tenths % 10),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_agree_with_their_nouns() {
        assert_eq!(counted(1, "OTU"), "1 OTU");
        assert_eq!(counted(1_002_030, "pair"), "1,002,030 pairs");
        assert_eq!(counted(2, "assembly"), "2 assemblies");
        assert_eq!(counted(0, "species"), "0 species");
    }

    #[test]
    fn rounding_never_claims_all_or_none() {
        assert_eq!(
            [0.0, 0.001, 0.996, 1.0].map(percent),
            ["0%", "<1%", ">99%", "100%"]
        );
    }
}
