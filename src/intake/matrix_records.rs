//! The records of a distance matrix.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    distances::{Layout, Matrix},
    header,
};
use crate::input::{
    Collection, Cutoff, Record, cell::count, entries::id_of, fault, header_fields,
    plan::PartsByFile,
};
use crate::{
    Result, Threshold,
    sequence::Sequence,
    words::{counted, listed, shortened},
};

impl Collection {
    /// Makes a record for each name in a matrix. If a FASTA file came with the matrix, only its headers are
    /// used.
    pub(super) fn take_names(
        &mut self,
        file: u32,
        matrix: &Matrix,
        parts: &PartsByFile,
    ) -> Result<()> {
        let (records, files, notes) = (&mut self.records, &self.files, &mut self.notes);
        if !records.is_empty() {
            let name = &files[file as usize].name;
            notes.push(format!(
                "The identities come from the distance matrix {name}. To align the sequences instead, \
                    open them without the matrix."
            ));
        }
        let mut described: FxHashMap<String, Record> = FxHashMap::default();
        let mut order = Vec::new();
        let listed: FxHashSet<&str> = matrix.names.iter().map(|(name, _)| id_of(name)).collect();
        for mut record in records.drain(..) {
            // A matrix of mothur's representatives names them by their reads, not by their OTUs.
            if !listed.contains(record.id.as_str()) && listed.contains(id_of(&record.header)) {
                record.id = id_of(&record.header).to_owned();
            }
            record.sequence = Sequence::default();
            order.push(record.id.clone());
            if let Some(first) = described.insert(record.id.clone(), record) {
                let cause = format!(
                    "More than one sequence has the id “{}”.",
                    shortened(&first.id)
                );
                let remedy = "Give each sequence its own id.";
                let name = &files[first.file as usize].name;
                return Err(fault(name, Some(first.line), &cause, remedy));
            }
        }
        for (name, line) in &matrix.names {
            let known = described.remove(id_of(name));
            records.push(match known {
                Some(record) => record,
                None => {
                    // A matrix that USEARCH wrote has whole headers for names.
                    let mut record = Record::named(id_of(name), file, *line);
                    record.header.clone_from(name);
                    record.size = header_fields::field(name, "size")
                        .and_then(|size| count(size, '.'))
                        .unwrap_or(1);
                    record
                }
            });
        }
        if order.is_empty() {
            header::apply(parts.of(&files[file as usize].name), records);
        }
        records.extend(order.iter().filter_map(|id| described.remove(id)));
        Ok(())
    }

    /// Stores the pairs of a matrix. The first records must be the matrix's names, in the same order.
    pub(super) fn take_pairs(
        &mut self,
        file: u32,
        matrix: &Matrix,
        cutoff: Option<Threshold>,
    ) -> Result<()> {
        let (records, files, notes) = (&mut self.records, &self.files, &mut self.notes);
        let (name, others) = (&files[file as usize].name, &records[matrix.names.len()..]);
        let ids = || listed(others.iter().map(|record| record.id.as_str()));
        if !others.is_empty() && matrix.layout == Layout::Phylip {
            let cause = format!("The matrix has no row for {}.", ids());
            let remedy = "Open the matrix with the files that it was made from.";
            return Err(fault(name, None, &cause, remedy));
        } else if !others.is_empty() {
            let count = counted(others.len(), "sequence");
            notes.push(format!(
                "{name} has no distances for {count}: {}. A sequence without distances is treated as far \
                    from all the others.",
                ids()
            ));
        } else if !matrix.is_complete(records.len()) && files.len() == 1 {
            notes.push(format!(
                "{name} omits any sequence that is far from all the others, so the OTUs of such sequences \
                    are missing. Open the matrix with its count table or names file."
            ));
        }
        if !matrix.is_complete(records.len()) {
            self.cutoff = Some(Cutoff::new(matrix, cutoff));
        }
        self.pairs = Some(matrix.pairs.clone());
        Ok(())
    }
}
