//! Chooses the text by which each read is paired. That is normally the read's name. Where several isolates share
//! a name, the folder or the rest of the header tells them apart.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Read, name_of,
    names::{Primer, has_primer, is_primer},
};

/// The labels of some reads. A read that repeats another has no label of its own.
pub(super) struct Labels {
    texts: Vec<String>,
    /// For each read, the first read with the same label and primer, which may be the read itself.
    pub originals: Vec<usize>,
}

impl Labels {
    /// `are_alike` says whether two reads from one primer have the same sequence.
    pub fn new(
        reads: &[&Read],
        primers: &[Primer],
        are_alike: &dyn Fn(usize, usize) -> bool,
    ) -> Self {
        let names = reads.iter().map(|read| read.given_name().to_owned());
        let plain = Self::of(names.collect(), primers);
        let is_other_isolate = |&(read, original): &(usize, usize)| {
            let name = &plain.texts[read];
            is_primer(name)
                || (!has_primer(name) && reads[read].description != reads[original].description)
                || !are_alike(original, read)
        };
        let others = plain.repeats().filter(is_other_isolate).count();
        // On a plate, a single repeat that differs from its original is more likely mislabelled.
        let fewest = if reads.len() < 4 { 1 } else { 2 };
        if others < fewest || 2 * others < plain.repeats().count() {
            return plain;
        }
        let mut shared = FxHashSet::from_iter(places(reads[0]));
        for read in reads {
            shared.retain(|place| places(read).any(|own| own == *place));
        }
        let in_full = |read: &&Read| {
            let words = places(read).filter(|place| !shared.contains(place));
            Vec::from_iter(words.chain([read.given_name()])).join(" ") + &read.description
        };
        Self::of(reads.iter().map(in_full).collect(), primers)
    }

    pub fn of(texts: Vec<String>, primers: &[Primer]) -> Self {
        let mut by_text = FxHashMap::<&str, Vec<usize>>::default();
        let mut originals = Vec::new();
        for (read, text) in texts.iter().enumerate() {
            let earlier = by_text.entry(text).or_default();
            let is_repeated = |other: &usize| primers[*other].is_like(primers[read]);
            let original = earlier.iter().copied().find(is_repeated);
            earlier.extend(original.is_none().then_some(read));
            originals.push(original.unwrap_or(read));
        }
        Self { texts, originals }
    }

    /// Each read that repeats another, with its original.
    pub fn repeats(&self) -> impl Iterator<Item = (usize, usize)> {
        let all = self.originals.iter().copied().enumerate();
        all.filter(|(read, original)| read != original)
    }

    /// The positions, labels and primers of the reads that repeat no other.
    pub fn distinct(&self, primers: &[Primer]) -> (Vec<usize>, Vec<&str>, Vec<Primer>) {
        let reads = (0..self.texts.len()).filter(|&read| self.originals[read] == read);
        reads
            .map(|read| (read, self.texts[read].as_str(), primers[read]))
            .collect()
    }
}

/// The folders that hold a read, and its file if the read has another name.
fn places(read: &Read) -> impl Iterator<Item = &str> {
    let path = read.file.split(['/', '\\']);
    let places = path.map(|place| name_of(place).trim_end_matches(".zip"));
    places.filter(|place| *place != read.given_name())
}
