//! The numbers in cells, as people and programs write them.

use crate::input::names::is_digits;

/// The largest count. The sum over all records then fits 64 bits.
pub(crate) const MAX_COUNT: u64 = 1_000_000_000_000;

/// What to do about a number that is no count.
pub(crate) const WHOLE: &str =
    "Give whole numbers of reads, without decimals: no shares, and no normalised counts.";

/// What to do about a table that contradicts itself.
pub(crate) const REWRITE: &str = "The file may be truncated or edited: write the table again.";

/// The signs that may stand between thousands.
const GROUPING: [char; 7] = [',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}'];

/// The value of a cell that is a number of any kind.
pub(crate) fn number(cell: &str) -> Option<f64> {
    let digits = cell.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it));
    let plain = || cell.replace(|it| it == '%' || GROUPING.contains(&it), "");
    digits.then(|| cell.parse().or_else(|_| plain().parse()).ok())?
}

/// The value of a count, which may have signs between thousands, or be written `12.0` or `1e+05`.
/// `1.000` could be one or a thousand where the point is the `decimal` sign, and is refused.
pub(crate) fn count(cell: &str, decimal: char) -> Option<u64> {
    let value = cell.parse::<u64>().ok().or_else(|| {
        let mut groups = cell.split(GROUPING);
        let is_grouped = (groups.next()).is_some_and(|it| it.len() <= 3 && !it.starts_with('0'))
            && groups.all(|group| group.len() == 3 && is_digits(group));
        if is_grouped {
            return cell
                .replace(GROUPING, "")
                .parse()
                .ok()
                .filter(|_| !cell.contains(decimal));
        }
        let value: f64 = cell.replace(',', ".").parse().ok()?;
        (value >= 0.0 && value.fract() == 0.0).then_some(value as u64)
    });
    value.filter(|&value| value <= MAX_COUNT)
}
