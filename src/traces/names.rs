//! Which reads are of one isolate, as far as their names tell.

use std::collections::{BTreeMap, BTreeSet};

use crate::input::is_digits;

/// Directions, and the primers that are not named after a position.
const DIRECTIONS: &str = "fw fwd for forward rv rev reverse 16sf 16sr m13f m13r fd1 rd1 rp2 t7 sp6";
/// The positions after which common 16S primers are named, as in 27F.
const POSITIONS: &str = "7 8 9 27 63 337 338 341 357 514 515 518 519 520 530 533 534 785 799 800 805 806 \
    907 926 928 968 1100 1378 1387 1389 1390 1391 1392 1401 1406 1492 1510 1513 1522 1525 1541";
/// An isolate has no more reads than this. More names that differ only in a well are a plate's.
const MOST_READS: usize = 4;

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

/// Whether a word in lower case is a well, from `a1` to `p24`.
fn is_well(word: &str) -> bool {
    let number = word
        .strip_prefix(|it| ('a'..='p').contains(&it))
        .filter(|it| it.len() <= 2 && is_digits(it));
    number.is_some_and(|it| matches!(it.parse(), Ok(1..=24)))
}

/// A read's name, taken apart.
#[derive(Debug, Default)]
struct Name {
    /// Without its direction and primer.
    plain: String,
    /// Without its well too.
    stem: String,
    /// Its direction and primer, in lower case.
    marks: String,
    /// Whether its well is written as sequencers write it, and strains seldom are: `B03`.
    is_padded: bool,
}

impl Name {
    /// `all` has every read's name in lower case.
    fn new(name: &str, all: &BTreeSet<String>) -> Self {
        let is_separator = |it: char| "_-.+,()".contains(it) || it.is_whitespace();
        let mut words = Vec::from_iter(name.split_inclusive(is_separator));
        let bare = |word: &str| word.trim_end_matches(is_separator).to_lowercase();
        // `iso_8F` has a number, not a primer, if there is an `iso_8R`.
        let has_opposite = |number: &str| {
            let [f, r] = ["f", "r"].map(|it| format!("{number}{it}"));
            let name = name.to_lowercase();
            [name.replace(&f, &r), name.replace(&r, &f)]
                .iter()
                .all(|it| all.contains(it))
        };
        let is_mark =
            |word: &str| match (word.strip_suffix(['f', 'r']), word.strip_prefix(['f', 'r'])) {
                _ if is_among(DIRECTIONS, word) => true,
                (Some(number), _) => is_among(POSITIONS, number) && !has_opposite(number),
                (_, number) => {
                    number.is_some_and(|it| it.len() > 1 && is_among(POSITIONS, it))
                        && word.len() < name.len()
                }
            };
        let mut marks = String::from_iter(words.extract_if(.., |it| is_mark(&bare(it))).map(bare));
        // A bare F or R, as a word or after a number, is a direction if nothing else is.
        let is_lettered = |word: &&str| {
            let word = bare(word);
            (word.strip_suffix(['f', 'r']))
                .is_some_and(|it| it.is_empty() || it.ends_with(|it: char| it.is_ascii_digit()))
        };
        let mut words = Vec::from_iter(words.into_iter().map(str::to_owned));
        if let Some(word) = words
            .iter_mut()
            .rfind(|it| marks.is_empty() && is_lettered(&it.as_str()))
        {
            let letter = word.remove(word.trim_end_matches(is_separator).len() - 1);
            marks.push(letter.to_ascii_lowercase());
        }
        words.retain(|it| !bare(it).is_empty());
        let joined = |words: &[String]| words.concat().trim_end_matches(is_separator).to_owned();
        let (plain, mut is_padded) = (joined(&words), false);
        if let Some(at) = words.iter().rposition(|it| is_well(&bare(it))) {
            is_padded = bare(&words.remove(at)).len() == 3;
            // The number of the capillary may follow.
            if matches!(&words[at..], [last] if at > 0 && is_padded && last.starts_with('0') && is_digits(&bare(last)))
            {
                words.pop();
            }
        }
        Self {
            plain,
            stem: joined(&words),
            marks,
            is_padded,
        }
    }
}

/// Whether a name has a direction or a primer in it, and more than a bare letter.
pub(crate) fn has_direction(name: &str) -> bool {
    name.len() > 1 && !Name::new(name, &BTreeSet::new()).marks.is_empty()
}

/// For each read, the isolate that its name suggests: the name without direction, primer and well.
pub(super) fn isolates(reads: &[&str]) -> Vec<String> {
    let all = BTreeSet::from_iter(reads.iter().map(|it| it.to_lowercase()));
    let names = Vec::from_iter(reads.iter().map(|it| Name::new(it, &all)));
    let mut by_stem = BTreeMap::<String, Vec<&Name>>::new();
    for name in &names {
        by_stem
            .entry(name.stem.to_lowercase())
            .or_default()
            .push(name);
    }
    let isolate = |name: &Name| {
        let group = &by_stem[&name.stem.to_lowercase()];
        let are_distinct = |part: fn(&Name) -> &str| {
            BTreeSet::from_iter(group.iter().map(|it| part(it))).len() == group.len()
        };
        // Where a well tells isolates apart, it stays.
        let is_one = !name.stem.is_empty()
            && group.len() <= MOST_READS
            && match group.iter().all(|it| it.is_padded) {
                true => {
                    are_distinct(|it| &it.marks)
                        || are_distinct(|it| &it.plain)
                            && group.iter().all(|it| it.marks == name.marks)
                }
                false => {
                    group.len() > 1 && are_distinct(|it| &it.marks) && are_distinct(|it| &it.plain)
                }
            };
        match (is_one, name.plain.as_str()) {
            (true, _) => name.stem.clone(),
            (_, "") => "isolate".to_owned(),
            (_, plain) => plain.to_owned(),
        }
    };
    names.iter().map(isolate).collect()
}
