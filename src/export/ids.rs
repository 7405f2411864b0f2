//! Adapts users' ids to formats that forbid some characters.

use rustc_hash::FxHashSet;

use crate::{fasta::fits_header, prepare::Dataset};

/// Replaces each character that is not `allowed` with `_`. The names stay distinct, and a valid name never
/// changes.
pub(super) fn restrict(names: &[&str], allowed: fn(usize, char) -> bool) -> Vec<String> {
    let mend = |name: &str| -> String {
        let character = |(at, character)| {
            if allowed(at, character) {
                character
            } else {
                '_'
            }
        };
        name.char_indices().map(character).collect()
    };
    let mut mended: Vec<String> = names.iter().map(|name| mend(name)).collect();
    let mut taken: FxHashSet<String> = (mended.iter().zip(names))
        .filter(|(mended, name)| mended == name)
        .map(|(mended, _)| mended.clone())
        .collect();
    // All names share one counter, so that many colliding names do not take quadratic time.
    let mut copy = 1;
    for (mended, name) in mended.iter_mut().zip(names) {
        if mended != name {
            let stem = mended.clone();
            while !taken.insert(mended.clone()) {
                copy += 1;
                *mended = format!("{stem}_{copy}");
            }
        }
    }
    mended
}

fn of_members(dataset: &Dataset, allowed: fn(usize, char) -> bool) -> Vec<String> {
    let ids: Vec<&str> = (dataset.members.iter().map(|member| member.id.as_str())).collect();
    restrict(&ids, allowed)
}

/// Each member's id in a FASTA header.
pub(super) fn for_fasta(dataset: &Dataset) -> Vec<String> {
    of_members(dataset, |_, character| fits_header(character))
}

/// Each member's id for mothur, which splits at commas, skips comments and rewrites colons.
pub(super) fn for_mothur(dataset: &Dataset) -> Vec<String> {
    of_members(dataset, |at, character| {
        character.is_ascii_alphanumeric()
            || "_.".contains(character)
            || at > 0 && "-|~".contains(character)
    })
}

/// Sample names for mothur, whose commands treat a hyphen as a separator.
pub(super) fn samples_for_mothur(samples: &[&str]) -> Vec<String> {
    restrict(samples, |_, character| {
        character.is_ascii_alphanumeric() || "_.".contains(character)
    })
}
