//! Users' ids, made fit for formats that cannot hold every character.

use rustc_hash::FxHashSet;

use crate::{fasta::fits_header, prepare::Dataset};

/// Names with `_` for each character not `allowed`. They stay distinct, and a name that needs
/// no change gets none.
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
    // One count serves all names, so that many alike take no longer than many different.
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

/// Samples' names for mothur, whose commands take a hyphen to separate them.
pub(super) fn samples_for_mothur(samples: &[&str]) -> Vec<String> {
    restrict(samples, |_, character| {
        character.is_ascii_alphanumeric() || "_.".contains(character)
    })
}
