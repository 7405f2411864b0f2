//! Finds which reads belong to one isolate from the names of a whole plate, without any list of primers.
//!
//! A name is split into words. Words at its start and its end, such as a serial number, a primer, a well or
//! a time, say nothing about the isolate, and the words between them do. The plate's naming scheme is the
//! number of words to cut at each end that pairs most reads with a read from another primer.

use std::{cmp::Reverse, ops::Range};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Arrange, input::is_digits};

/// The most words that are cut from one end of a name.
const MOST_CUT: usize = 7;
/// The most words that mark a repeated read, as in `_redo`.
const MOST_ADDED: usize = 2;
/// The letters that stand for forward and reverse.
const DIRECTIONS: [char; 4] = ['F', 'R', 'f', 'r'];
/// The least distance between the positions that two primers are named after.
const SHORTEST_AMPLICON: u32 = 100;
/// How many of a scheme's pairs are checked for agreement.
const CHECKED: usize = 12;

/// What a read's sequence shows about its primer.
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

/// A read's name, and the position of each of its words.
struct Name<'a> {
    text: &'a str,
    words: Vec<Range<usize>>,
}

/// Where a word may have the letter F or R attached to it, as in `iso8F` and `F8`.
#[derive(Clone, Copy, PartialEq)]
enum Letter {
    Nowhere,
    Last,
    First,
}

impl<'a> Name<'a> {
    /// Splits a name into words. Punctuation that does not separate two words stays with the word before it, so
    /// `K12+` and `K12-` remain different. An attached `letter` becomes a separate word.
    fn new(text: &'a str, letter: Letter) -> Self {
        let (mut words, mut start, mut letter) = (Vec::new(), 0, letter);
        let mut add = |word: Range<usize>| {
            let letters = &text[word.clone()];
            let cut = match letter {
                Letter::Last if letters.len() > 1 && letters.ends_with(DIRECTIONS) => word.end - 1,
                Letter::First if letters.strip_prefix(DIRECTIONS).is_some_and(is_digits) => {
                    // A later word of this form is a well in row F.
                    letter = Letter::Nowhere;
                    word.start + 1
                }
                _ => return words.extend(letters.contains(char::is_alphanumeric).then_some(word)),
            };
            words.extend([word.start..cut, cut..word.end]);
        };
        for (at, sign) in text.char_indices() {
            let (end, opens) = (at + sign.len_utf8(), |sign: char| "([{".contains(sign));
            let separates = !sign.is_alphanumeric()
                && !")]}".contains(sign)
                && text[end..].starts_with(|next: char| next.is_alphanumeric() || opens(next));
            if opens(sign) {
                add(start..at);
                start = at;
            } else if sign == '_' || sign.is_whitespace() || separates {
                add(start..at);
                start = end;
            }
        }
        add(start..text.len());
        Self { text, words }
    }

    fn word(&self, at: usize) -> &'a str {
        self.text[self.words[at].clone()].trim_matches(|sign| "()[]{}".contains(sign))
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

    /// Whether a cut removes a word that stands between the key and a primer, and is neither a well nor a serial
    /// number. In `Pond_1_27F`, that word is the `1`.
    fn loses_a_word(&self, cut: Cut) -> bool {
        let rest = self.words.len().saturating_sub(cut.1)..self.words.len();
        let rest = Vec::from_iter(rest.map(|at| self.word(at)));
        let primer = rest.iter().position(|word| is_primer(word));
        let is_noise = |word: &&str| is_well(word) || (word.len() > 2 && is_digits(word));
        !rest[..primer.unwrap_or(0)].iter().all(is_noise)
    }

    /// The name without the words for which `is_noise` returns true.
    fn without(&self, is_noise: impl Fn(&str) -> bool) -> String {
        let mut kept = String::new();
        let words = self.words.iter().enumerate();
        for (at, word) in words.filter(|(at, _)| !is_noise(self.word(*at))) {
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
    let number = word.strip_prefix(|row: char| ('A'..='P').contains(&row.to_ascii_uppercase()));
    number.is_some_and(|well| {
        well.len() == 2 && is_digits(well) && matches!(well.parse(), Ok(1..=24))
    })
}

/// Whether a word looks like a primer: `F`, `27F` or `R1492`. Reads can pair without such a word.
pub(super) fn is_primer(word: &str) -> bool {
    let (before, after) = (word.strip_suffix(DIRECTIONS), word.strip_prefix(DIRECTIONS));
    before.is_some_and(|number| number.is_empty() || is_digits(number))
        || after.is_some_and(|number| number.len() > 2 && is_digits(number))
}

pub(super) fn has_primer(name: &str) -> bool {
    let name = Name::new(name, Letter::Nowhere);
    (1..name.words.len()).any(|at| is_primer(name.word(at)))
}

/// The number in the last word that looks like a primer, such as 27 for `27F`.
fn primer_number(name: &str) -> Option<u32> {
    let name = Name::new(name, Letter::Nowhere);
    let mut words = (0..name.words.len()).map(|at| name.word(at));
    let primer = words.rfind(|word| is_primer(word))?;
    primer.trim_matches(DIRECTIONS).parse().ok()
}

/// Groups the reads by key. Keeps the groups of two or more reads in which every read has a different primer.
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
            let is_repeat = |&other: &usize| primers[other].is_like(primers[read]);
            !group[..at].iter().any(is_repeat)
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
    /// The cuts for forward and for reverse reads, whose primers may have different numbers of words.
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

    /// Whether the scheme pairs any reads. A single pair cannot show that a differing word is unimportant,
    /// so `Pond_1_27F` and `Pond_2_1492R` stay apart, and so do `Pond_1F` and `Pond_2R`.
    fn is_supported(&self) -> bool {
        let loses_a_word = |&read: &usize| self.names[read].loses_a_word(self.cut(read));
        match &self.groups[..] {
            [] => false,
            [only] => {
                !only.iter().all(loses_a_word) && !self.primers_are_too_close(only[0], only[1])
            }
            _ => true,
        }
    }

    /// Whether the numbers in two reads' supposed primers are too close to be positions on a gene.
    fn primers_are_too_close(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|read| primer_number(self.names[read].text));
        a.zip(b)
            .is_some_and(|(a, b)| (1..SHORTEST_AMPLICON).contains(&a.abs_diff(b)))
    }

    /// Scores the scheme by its groups. Every plate has the same wells, so a key that is only a well counts
    /// half.
    fn weight(&self) -> usize {
        let weight = |group: &Vec<usize>| 1 + usize::from(!self.key(group[0]).is_some_and(is_well));
        self.groups.iter().map(weight).sum()
    }

    /// Gives an isolate's key to each `open` read that has words added after its primer, as in `a_27F_redo`.
    fn add_repeats(&self, keys: &mut [Option<&'a str>], open: &mut [bool]) {
        let mut uses = FxHashMap::<String, usize>::default();
        for read in self.groups.concat() {
            let words = self.names[read].cut_words(self.cut(read));
            words.for_each(|word| *uses.entry(word).or_default() += 1);
        }
        // A primer is in many names, whereas a well or a serial number is in one.
        let is_common = |word: String| uses.get(&word).is_some_and(|&count| count > 1);
        let named = keys.iter().enumerate();
        let owners = FxHashMap::from_iter(named.filter_map(|(read, key)| Some(((*key)?, read))));
        for (read, name) in self.names.iter().enumerate() {
            let (before, after) = self.cut(read);
            let mut cuts = (after..=after + MOST_ADDED).map(|after| (before, after));
            if let Some(cut) = cuts.find(|&cut| name.cut_words(cut).any(is_common))
                && let Some(&owner) = name.key(cut).and_then(|key| owners.get(key))
                && open[read]
                && cut.1 > after
            {
                (keys[read], open[read], open[owner]) = (name.key(cut), false, false);
            }
        }
    }

    /// The scheme that pairs most of the `open` reads with reads that `agree` with them.
    fn best(
        splits: &'a [Vec<Name>],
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
            let keys = |cut| {
                Vec::from_iter(
                    names
                        .iter()
                        .map(|name| name.key(cut).map(str::to_lowercase)),
                )
            };
            let keys_by_cut = Vec::from_iter(cuts.map(|cut| (cut, keys(cut))));
            for (forward, forward_keys) in &keys_by_cut {
                let is_similar = |(cut, _): &&(Cut, _)| cut.0 == forward.0 || cut.1 == forward.1;
                for (reverse, reverse_keys) in keys_by_cut.iter().filter(is_similar) {
                    let key = |read: usize| match primers[read].is_reversed {
                        true => reverse_keys[read].as_deref(),
                        false => forward_keys[read].as_deref(),
                    };
                    let mut groups = clean_groups((0..names.len()).map(key), primers);
                    groups.retain(|group| group.iter().all(|&read| open[read]));
                    let scheme = Self {
                        names,
                        primers,
                        cuts: [*forward, *reverse],
                        groups,
                    };
                    schemes.extend(scheme.is_supported().then_some(scheme));
                }
            }
        }
        // If schemes pair equally many reads, the scheme that keeps the most of their names is the safest.
        let kept = |scheme: &Self| {
            let keys = scheme.groups.iter().map(|group| scheme.key(group[0]));
            keys.flatten().map(str::len).sum::<usize>()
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
            let step = scheme.groups.len().div_ceil(CHECKED);
            let checked = scheme.groups.iter().step_by(step);
            let agrees = |group: &&Vec<usize>| agree(group[0], group[1]);
            let agreeing = checked.clone().filter(agrees).count();
            let score = (scheme.weight() * (agreeing + 1)) as f64 / (checked.len() + 1) as f64;
            if score > best_score {
                (best, best_score) = (Some(scheme), score);
            }
        }
        best
    }
}

fn split_every_way<'a>(names: &[&'a str]) -> [Vec<Name<'a>>; 3] {
    [Letter::Nowhere, Letter::Last, Letter::First]
        .map(|letter| Vec::from_iter(names.iter().map(|name| Name::new(name, letter))))
}

/// Whether most reads pair by their names, and carry a word that only reads of their direction have.
pub(super) fn show_primers(names: &[&str], primers: &[Primer]) -> bool {
    let splits = split_every_way(names);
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
    // A single pair cannot show that a word marks a direction, so such a word must also look like a primer.
    let is_telling = |word: String| match directions[&word] {
        [0, 1] | [1, 0] => {
            word.contains(['f', 'r']) && (is_primer(&word) || scheme.groups.len() == 1)
        }
        [forward, reverse] => 10 * forward.min(reverse) <= forward.max(reverse),
    };
    let marked = paired.iter().filter(|&&read| words(read).any(is_telling));
    2 * marked.count() > names.len()
}

/// The isolate that each read's name suggests. `agree` says whether two reads could be of one organism.
pub(super) fn isolates(
    names: &[&str],
    primers: &[Primer],
    is_trace: &dyn Fn(usize) -> bool,
    agree: &dyn Fn(usize, usize) -> bool,
) -> Vec<String> {
    let splits = split_every_way(names);
    let mut schemes = Vec::new();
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
            let key = scheme.key(read).map(str::to_lowercase);
            followers.entry(key).or_default().push(read);
        }
        for group in followers.values() {
            let first = primers[group[0]];
            let has_two_primers = group.iter().any(|&read| !primers[read].is_like(first));
            let is_isolate = has_two_primers && group.len() <= 4;
            let has_pair = group.iter().any(|read| paired.contains(read));
            for &read in group
                .iter()
                .filter(|_| is_isolate || group.len() == 1 || has_pair)
            {
                (keys[read], open[read]) = (scheme.key(read), group.len() == 1);
            }
        }
        schemes.push(scheme);
    }
    for scheme in &schemes {
        scheme.add_repeats(&mut keys, &mut open);
    }

    // Each isolate takes the shortest form of its name that no other isolate has.
    let identity = |read: usize| {
        let key = keys[read].filter(|_| !open[read]);
        key.unwrap_or(names[read]).to_lowercase()
    };
    let forms = |read: usize| {
        let name = Name::new(keys[read].unwrap_or(names[read]), Letter::Nowhere);
        let is_tidied = keys[read].is_none() && (is_trace(read) || has_primer(names[read]));
        let is_spare = |word: &str| is_tidied && is_primer(word) && word != name.word(0);
        let without_well = name.without(|word| {
            is_spare(word) || (is_well(word) && (is_tidied || keys[read].is_some()))
        });
        let plain = if is_tidied {
            name.without(is_spare)
        } else {
            name.text.to_owned()
        };
        let shortest = match without_well == name.without(is_spare) {
            true => plain.clone(),
            false => without_well,
        };
        let longest = if open[read] { names[read] } else { name.text };
        let forms = [shortest, plain, longest.to_owned()];
        forms.into_iter().filter(|form| !form.is_empty())
    };
    let mut owners = FxHashMap::<String, FxHashSet<String>>::default();
    for read in 0..names.len() {
        for form in forms(read).map(|form| form.to_lowercase()) {
            owners.entry(form).or_default().insert(identity(read));
        }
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
