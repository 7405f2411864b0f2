//! Parses the numbers in table cells, in the many ways that people and programs write them.

use crate::input::names::is_digits;

/// The largest count. The sum over all records then fits 64 bits.
pub(crate) const MAX_COUNT: u64 = 1_000_000_000_000;

/// What to do about a number that is not a count.
pub(crate) const WHOLE: &str =
    "Give whole numbers of reads, not relative abundances or normalised counts.";

/// What to do about a table that contradicts itself.
pub(crate) const REWRITE: &str = "The file may be truncated or edited. Export the table again.";

/// Thousands separators.
const GROUPING: [char; 7] = [',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'];

/// The value of a cell that is a number of any kind.
pub(crate) fn number(cell: &str) -> Option<f64> {
    let digits = cell.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first));
    let plain = || cell.replace(|sign| sign == '%' || GROUPING.contains(&sign), "");
    digits.then(|| cell.parse().or_else(|_| plain().parse()).ok())?
}

/// Parses a count, which may have thousands separators or be written as `12.0` or `1e+05`. Where the point is
/// the `decimal` sign, `1.000` could mean one or a thousand, so it is refused.
pub(crate) fn count(cell: &str, decimal: char) -> Option<u64> {
    let value = cell.parse::<u64>().ok().or_else(|| {
        let mut groups = cell.split(GROUPING);
        let first = groups.next()?;
        let starts_well = first.len() <= 3 && !first.starts_with('0');
        if starts_well && groups.all(|group| group.len() == 3 && is_digits(group)) {
            let value = cell.replace(GROUPING, "").parse().ok();
            return value.filter(|_| !cell.contains(decimal));
        }
        let value: f64 = cell.replace(',', ".").parse().ok()?;
        (value >= 0.0 && value.fract() == 0.0).then_some(value as u64)
    });
    value.filter(|&value| value <= MAX_COUNT)
}
