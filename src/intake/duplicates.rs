//! Files that hold the same records.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::input::Collection;
use crate::words::counted;

impl Collection {
    /// Keeps one of each record that two files share, if they share nearly all, as the same genes
    /// aligned and unaligned do. Files that share a few are of different samples or genomes.
    pub(super) fn drop_duplicate_files(&mut self) {
        let (records, files, notes) = (&mut self.records, &self.files, &mut self.notes);
        if records.first().map(|it| it.file) == records.last().map(|it| it.file) {
            return;
        }
        let (mut firsts, mut sizes) = (FxHashMap::default(), vec![0; files.len()]);
        let mut shared: BTreeMap<(u32, u32), Vec<usize>> = BTreeMap::new();
        for (index, record) in records.iter().enumerate() {
            sizes[record.file as usize] += 1;
            let content = (&record.header, &record.sequence, &record.assembly);
            let first = *firsts.entry(content).or_insert(record.file);
            if first != record.file {
                shared.entry((first, record.file)).or_default().push(index);
            }
        }
        let mut is_repeat = vec![false; records.len()];
        for ((a, b), duplicates) in shared {
            let (a, b) = (a as usize, b as usize);
            if duplicates.len() > 1 && 10 * duplicates.len() >= 9 * sizes[a].max(sizes[b]) {
                duplicates.iter().for_each(|&index| is_repeat[index] = true);
                let (a, b, count) = (
                    &files[a].name,
                    &files[b].name,
                    counted(duplicates.len(), "record"),
                );
                notes.push(format!("{a} and {b} share {count}, which are read once."));
            }
        }
        let mut is_repeat = is_repeat.into_iter();
        records.retain(|_| is_repeat.next() == Some(false));
    }
}
