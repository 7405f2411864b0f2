//! Finds which reads are of one isolate from the names of a whole plate, without any list of primers.
//!
//! A name is split into words. Words at its start and its end, such as a serial number, a primer, a well or
//! a time, say nothing about the isolate, and the words between them do. The plate's naming scheme is the
//! number of words to cut at each end that pairs most reads with a read from another primer.

use std::{cmp::Reverse, ops::Range};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Arrange, input::is_digits};

/// The most words that are cut from one end of a name.
const MOST_CUT: usize = 7;
/// How many of a scheme's pairs are checked for agreement.
const CHECKED: usize = 12;

/// What the sequence of a read shows of its primer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Primer {
    pub is_reversed: bool,
    /// Where the read starts on the 16S gene.
    pub position: Option<i32>,
}

impl Primer {
    pub fn is_like(self, other: Self) -> bool {
        self.is_reversed == other.is_reversed
            && self
                .position
                .zip(other.position)
                .is_none_or(|(a, b)| a.abs_diff(b) < 200)
    }
}

/// A read's name, with where each of its words stands.
struct Name<'a> {
    text: &'a str,
    words: Vec<Range<usize>>,
}

impl<'a> Name<'a> {
    /// A sign that parts no two words belongs to the word before it, so `K12+` and `K12-` stay different.
    /// With `splits_letter`, a last F or R is a word of its own, as in `iso8F`.
    fn new(text: &'a str, splits_letter: bool) -> Self {
        let (mut words, mut start) = (Vec::new(), 0);
        let mut add = |word: Range<usize>| {
            let last = word.end.saturating_sub(1);
            match text[word.clone()].strip_suffix(['F', 'R', 'f', 'r']) {
                Some(rest) if splits_letter && !rest.is_empty() => {
                    words.extend([word.start..last, last..word.end])
                }
                _ => words.extend(
                    text[word.clone()]
                        .contains(char::is_alphanumeric)
                        .then_some(word),
                ),
            }
        };
        for (at, sign) in text.char_indices() {
            let (end, opens) = (at + sign.len_utf8(), |it: char| "([{".contains(it));
            let parts_words = !sign.is_alphanumeric()
                && !")]}".contains(sign)
                && text[end..].starts_with(|it: char| it.is_alphanumeric() || opens(it));
            if opens(sign) {
                add(start..at);
                start = at;
            } else if sign == '_' || sign.is_whitespace() || parts_words {
                add(start..at);
                start = end;
            }
        }
        add(start..text.len());
        Self { text, words }
    }

    fn word(&self, at: usize) -> &'a str {
        self.text[self.words[at].clone()].trim_matches(|it| "()[]{}".contains(it))
    }

    /// The words that a cut leaves, if it leaves any.
    fn left_by(&self, (before, after): Cut) -> Option<Range<usize>> {
        (before + after < self.words.len()).then(|| before..self.words.len() - after)
    }

    fn key(&self, cut: Cut) -> Option<&'a str> {
        let words = self.left_by(cut)?;
        Some(&self.text[self.words[words.start].start..self.words[words.end - 1].end])
    }

    fn cut_words(&self, cut: Cut) -> impl Iterator<Item = String> {
        let left = self.left_by(cut).unwrap_or_default();
        (0..self.words.len())
            .filter(move |at| !left.contains(at))
            .map(|at| self.word(at).to_lowercase())
    }

    /// The name without the words that `is_noise` holds for.
    fn without(&self, is_noise: impl Fn(&str) -> bool) -> String {
        let mut kept = String::new();
        for (at, word) in self
            .words
            .iter()
            .enumerate()
            .filter(|(at, _)| !is_noise(self.word(*at)))
        {
            let start = if kept.is_empty() {
                word.start
            } else {
                self.words[at - 1].end
            };
            kept += &self.text[start..word.end];
        }
        kept
    }
}

/// How many words are cut from the start and from the end of a name.
type Cut = (usize, usize);

/// Whether a word has the form of a well as sequencers write it, from `A01` to `P24`.
fn is_well(word: &str) -> bool {
    let number = word.strip_prefix(|it: char| ('A'..='P').contains(&it.to_ascii_uppercase()));
    number.is_some_and(|it| it.len() == 2 && is_digits(it) && matches!(it.parse(), Ok(1..=24)))
}

/// Whether a word has the form of a primer's name: `F`, `27F` or `R1492`. This only tidies names, and pairs no reads.
fn is_primer(word: &str) -> bool {
    let letters = ['F', 'R', 'f', 'r'];
    word.strip_suffix(letters)
        .is_some_and(|number| number.is_empty() || is_digits(number))
        || word
            .strip_prefix(letters)
            .is_some_and(|number| number.len() > 2 && is_digits(number))
}

pub(super) fn has_primer(name: &str) -> bool {
    let name = Name::new(name, false);
    (1..name.words.len()).any(|at| is_primer(name.word(at)))
}

/// The sets of two or more reads that share a key and in which no two reads are from one primer.
pub(super) fn clean_groups<K: std::hash::Hash + Eq>(
    keys: impl Iterator<Item = Option<K>>,
    primers: &[Primer],
) -> Vec<Vec<usize>> {
    let mut groups = FxHashMap::<K, Vec<usize>>::default();
    for (read, key) in keys.enumerate() {
        key.into_iter()
            .for_each(|key| groups.entry(key).or_default().push(read));
    }
    let is_clean = |group: &Vec<usize>| {
        let is_new = |(at, &read): (usize, &usize)| {
            group[..at]
                .iter()
                .all(|&other| !primers[other].is_like(primers[read]))
        };
        group.len() > 1 && group.iter().enumerate().all(is_new)
    };
    let mut groups = Vec::from_iter(groups.into_values().filter(is_clean));
    groups.arrange();
    groups
}

/// A way to name a plate's reads, and the reads that it pairs.
struct Scheme<'a> {
    names: &'a [Name<'a>],
    primers: &'a [Primer],
    /// For forward reads and for reverse reads, whose primers may have different numbers of words.
    cuts: [Cut; 2],
    groups: Vec<Vec<usize>>,
}

impl<'a> Scheme<'a> {
    fn cut(&self, read: usize) -> Cut {
        self.cuts[usize::from(self.primers[read].is_reversed)]
    }

    fn key(&self, read: usize) -> Option<&'a str> {
        self.names[read].key(self.cut(read))
    }

    /// How strongly it speaks for itself. Two plates have the same wells, so a well alone counts for half.
    fn weight(&self) -> usize {
        let weight = |group: &Vec<usize>| 1 + usize::from(!self.key(group[0]).is_some_and(is_well));
        self.groups.iter().map(weight).sum()
    }

    /// The scheme that pairs most of the `open` reads with reads that `agree` with them.
    fn best(
        splits: &'a [Vec<Name>; 2],
        primers: &'a [Primer],
        open: &[bool],
        agree: &dyn Fn(usize, usize) -> bool,
    ) -> Option<Self> {
        let mut schemes = Vec::new();
        for names in splits {
            let most = names.iter().map(|name| name.words.len()).max().unwrap_or(0);
            let cuts = (0..most.min(MOST_CUT)).flat_map(|before| {
                (0..(most - before).min(MOST_CUT)).map(move |after| (before, after))
            });
            let lower = Vec::from_iter(cuts.map(|cut| {
                (
                    cut,
                    Vec::from_iter(
                        names
                            .iter()
                            .map(|name| name.key(cut).map(str::to_lowercase)),
                    ),
                )
            }));
            for (forward, forward_keys) in &lower {
                for (reverse, reverse_keys) in lower
                    .iter()
                    .filter(|(cut, _)| cut.0 == forward.0 || cut.1 == forward.1)
                {
                    let key = |read: usize| {
                        if primers[read].is_reversed {
                            &reverse_keys[read]
                        } else {
                            &forward_keys[read]
                        }
                        .as_deref()
                    };
                    let mut groups = clean_groups((0..names.len()).map(key), primers);
                    groups.retain(|group| group.iter().all(|&read| open[read]));
                    let cuts = [*forward, *reverse];
                    schemes.extend((!groups.is_empty()).then_some(Self {
                        names,
                        primers,
                        cuts,
                        groups,
                    }));
                }
            }
        }
        // Of schemes that pair as many reads, the one that keeps most of their names is safest.
        let kept = |scheme: &Self| {
            scheme
                .groups
                .iter()
                .filter_map(|group| scheme.key(group[0]))
                .map(str::len)
                .sum::<usize>()
        };
        schemes.sort_by_cached_key(|scheme| {
            Reverse((
                scheme.weight(),
                // If several pairs are found without cutting a letter off, the whole word is the primer.
                scheme.groups.len() > 1 && std::ptr::eq(scheme.names, &splits[0][..]),
                kept(scheme),
                scheme.cuts[0] == scheme.cuts[1],
            ))
        });
        let (mut best, mut best_score) = (None, 0.0);
        for scheme in schemes {
            if scheme.weight() as f64 <= best_score {
                break;
            }
            let checked = scheme
                .groups
                .iter()
                .step_by(scheme.groups.len().div_ceil(CHECKED));
            let agreeing = checked
                .clone()
                .filter(|group| agree(group[0], group[1]))
                .count();
            let score = (scheme.weight() * (agreeing + 1)) as f64 / (checked.len() + 1) as f64;
            if score > best_score {
                (best, best_score) = (Some(scheme), score);
            }
        }
        best
    }
}

fn split_both_ways<'a>(names: &[&'a str]) -> [Vec<Name<'a>>; 2] {
    [false, true].map(|splits_letter| {
        names
            .iter()
            .map(|name| Name::new(name, splits_letter))
            .collect()
    })
}

/// Whether most reads pair by their names, and carry a word that only reads of their direction have.
pub(super) fn show_primers(names: &[&str], primers: &[Primer]) -> bool {
    let splits = split_both_ways(names);
    let Some(scheme) = Scheme::best(&splits, primers, &vec![true; names.len()], &|_, _| true)
    else {
        return false;
    };
    let paired = scheme.groups.concat();
    let words = |read: usize| scheme.names[read].cut_words(scheme.cut(read));
    let mut directions = FxHashMap::<String, [usize; 2]>::default();
    for &read in &paired {
        words(read).for_each(|word| {
            directions.entry(word).or_default()[usize::from(primers[read].is_reversed)] += 1
        });
    }
    // One pair cannot show that a word goes with a direction, so the word must then look as if it did.
    let is_telling = |word: String| match directions[&word] {
        [0, 1] | [1, 0] => {
            word.contains(['f', 'r']) && (is_primer(&word) || scheme.groups.len() == 1)
        }
        [forward, reverse] => 10 * forward.min(reverse) <= forward.max(reverse),
    };
    2 * paired
        .iter()
        .filter(|&&read| words(read).any(is_telling))
        .count()
        > names.len()
}

/// The isolate that each read's name suggests. `agree` says whether two reads could be of one organism.
pub(super) fn isolates(
    names: &[&str],
    primers: &[Primer],
    is_trace: &dyn Fn(usize) -> bool,
    agree: &dyn Fn(usize, usize) -> bool,
) -> Vec<String> {
    let splits = split_both_ways(names);
    let (mut open, mut keys) = (vec![true; names.len()], vec![None::<&str>; names.len()]);
    // Students may name their reads in different ways, so the reads that are left get another scheme.
    for round in 0..4 {
        let Some(scheme) = Scheme::best(&splits, primers, &open, agree) else {
            break;
        };
        let paired = scheme.groups.concat();
        let cut_words = |read: usize| scheme.names[read].cut_words(scheme.cut(read));
        if round > 0
            && scheme.groups.len() == 1
            && cut_words(paired[0]).filter(|word| !is_well(word)).count() > 1
        {
            break;
        }
        // A repeated read, or one whose mate failed, follows the scheme if it has one of the same primers.
        let noise = FxHashSet::from_iter(paired.iter().flat_map(|&read| cut_words(read)));
        let follows =
            |read: &usize| open[*read] && cut_words(*read).any(|word| noise.contains(&word));
        let mut followers = FxHashMap::<_, Vec<usize>>::default();
        for read in (0..names.len()).filter(follows) {
            followers
                .entry(scheme.key(read).map(str::to_lowercase))
                .or_default()
                .push(read);
        }
        for group in followers.values() {
            let has_two_primers = group
                .iter()
                .any(|&read| !primers[read].is_like(primers[group[0]]));
            let is_isolate = has_two_primers && group.len() <= 4;
            for &read in group.iter().filter(|_| {
                is_isolate || group.len() == 1 || group.iter().any(|it| paired.contains(it))
            }) {
                (keys[read], open[read]) = (scheme.key(read), group.len() == 1);
            }
        }
    }

    // Each isolate takes the shortest form of its name that no other isolate has.
    let identity = |read: usize| {
        keys[read]
            .filter(|_| !open[read])
            .unwrap_or(names[read])
            .to_lowercase()
    };
    let forms = |read: usize| {
        let name = Name::new(keys[read].unwrap_or(names[read]), false);
        let is_tidied = keys[read].is_none() && (is_trace(read) || has_primer(names[read]));
        let is_spare = |word: &str| is_tidied && is_primer(word) && word != name.word(0);
        let has_no_well = name.without(|word| {
            is_spare(word) || (is_well(word) && (is_tidied || keys[read].is_some()))
        });
        let plain = if is_tidied {
            name.without(is_spare)
        } else {
            name.text.to_owned()
        };
        let forms = [
            if has_no_well == name.without(is_spare) {
                plain.clone()
            } else {
                has_no_well
            },
            plain,
        ];
        forms
            .into_iter()
            .chain([if open[read] { names[read] } else { name.text }.to_owned()])
            .filter(|form| !form.is_empty())
    };
    let mut owners = FxHashMap::<String, FxHashSet<String>>::default();
    for read in 0..names.len() {
        forms(read).for_each(|form| {
            _ = owners
                .entry(form.to_lowercase())
                .or_default()
                .insert(identity(read))
        });
    }
    let name = |read: usize| {
        forms(read)
            .find(|form| owners[&form.to_lowercase()].len() == 1)
            .or_else(|| forms(read).next_back())
    };
    (0..names.len())
        .map(|read| name(read).unwrap_or("isolate".to_owned()))
        .collect()
}
