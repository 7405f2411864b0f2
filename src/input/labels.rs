//! Corrections to the labels that can be made only after all records have been read.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Record, Unlabelled,
    entries::id_of,
    names::{is_digits, is_in, is_initial},
};
use crate::Rank;

/// Whether an id comes from an amplicon pipeline: `ASV_1`, `Zotu12` or a digest. Nobody knows the species of
/// such a sequence, so its lineage must be a classifier's prediction.
pub(crate) fn is_feature_id(id: &str) -> bool {
    let stem = id.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered = is_digits(&id[stem.len()..]);
    let prefix = stem.trim_end_matches(['_', '-', '.']);
    let is_serial = is_numbered && is_in("asv otu zotu sv esv denovo", prefix);
    is_serial || is_digest(id) || swarm_digest(id).is_some()
}

/// Whether a text is an MD5 or SHA-1 digest.
fn is_digest(text: &str) -> bool {
    matches!(text.len(), 32 | 40) && text.bytes().all(|letter| letter.is_ascii_hexdigit())
}

/// The digest in Swarm's `digest_123`.
pub(crate) fn swarm_digest(header: &str) -> Option<&str> {
    let (digest, size) = id_of(header).split_once('_')?;
    (is_digest(digest) && is_digits(size)).then_some(digest)
}

/// Removes the host's name from the 16S genes of organelles, and spells out names such as `E. coli`. If most
/// labels are informal, accepts those labels as species. Returns a note if any names are treated as predicted.
pub(crate) fn settle(records: &mut [Record], is_16s: bool) -> Option<String> {
    if is_16s {
        records
            .iter_mut()
            .for_each(|record| record.taxonomy.drop_host());
    }
    spell_out(records);
    let taxonomies = || records.iter().map(|record| &record.taxonomy);
    let informal =
        taxonomies().filter(|taxonomy| matches!(taxonomy.gap, Some(Unlabelled::Informal(_))));
    let formal = taxonomies().filter_map(|taxonomy| taxonomy.name(Rank::Species));
    if informal.count() > formal.count() {
        for Record { taxonomy, .. } in records.iter_mut() {
            let is_informal = |gap: &mut Unlabelled| matches!(gap, Unlabelled::Informal(_));
            if let Some(Unlabelled::Informal(label)) = taxonomy.gap.take_if(is_informal) {
                taxonomy.set(Rank::Species, &label);
            }
        }
    }
    let is_predicted =
        |record: &Record| record.taxonomy.predicted && record.taxonomy.lowest().is_some();
    records.iter().any(is_predicted).then(|| {
        "The names look like a classifier's predictions, or like the Greengenes taxonomy. They are shown, but \
            they are not used to score OTUs. If the species are really known, mark the names as known \
            (--labels known on the command line)."
            .to_owned()
    })
}

/// Expands `E. coli` to `Escherichia coli`, if exactly one full name in the data fits.
fn spell_out(records: &mut [Record]) {
    let halves = |record: &Record| {
        let (genus, epithet) = record.taxonomy.name(Rank::Species)?.split_once(' ')?;
        Some((genus.to_owned(), epithet.to_owned()))
    };
    let is_short = |record: &Record| {
        let name = record.taxonomy.name(Rank::Species);
        name.and_then(|name| name.get(..2)).is_some_and(is_initial)
    };
    if !records.iter().any(is_short) {
        return;
    }
    let mut genera: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (genus, epithet) in records
        .iter()
        .filter(|record| !is_short(record))
        .filter_map(halves)
    {
        let initial: String = genus.chars().take(1).collect();
        let short = format!("{initial}. {epithet}");
        genera.entry(short).or_default().insert(genus);
    }
    for Record { taxonomy, .. } in records {
        if let Some(short) = taxonomy.name(Rank::Species)
            && let Some(fitting) = genera.get(short).filter(|fitting| fitting.len() == 1)
            && let Some(genus) = fitting.first()
        {
            taxonomy.set(Rank::Species, &format!("{genus}{}", &short[2..]));
            taxonomy.set(Rank::Genus, genus);
        }
    }
}
