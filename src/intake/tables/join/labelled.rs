//! Copies the names in taxonomy tables to the records.

use rustc_hash::FxHashSet;

use super::Join;
use crate::{
    Arrange, Rank, Result,
    input::{Record, Taxonomy, Unlabelled},
    intake::tables::{names::Naming, plan::TablePlan},
    words::{counted, listed, shortened},
};

impl Join<'_> {
    pub(super) fn take_labels(&mut self, file: u32, plan: &TablePlan) -> Result<()> {
        let (table, naming) = (&plan.table, Naming::of(&plan.roles));
        let (assembly, has_names) = (plan.assembly, !naming.columns.is_empty());
        let (mut rows, mut named) = (0_u64, FxHashSet::default());
        for row in plan.rows() {
            let id = row.get(table.id);
            rows += 1;
            if self.lists_records
                && self.counts.is_empty()
                && has_names
                && self.id_index.find(id).is_none()
            {
                self.add(Record::named(id, file, row.line))?;
            }
            let Some((fit, records)) = self.id_index.find(id) else {
                continue;
            };
            let mut taxonomy = naming.taxonomy(&row);
            taxonomy.predicted = plan.is_predicted;
            for &record in records {
                named.insert(record);
                if let Some(genome) = assembly
                    .map(|column| row.get(column))
                    .filter(|cell| !cell.is_empty())
                {
                    self.collection.records[record as usize].assembly = Some(genome.to_owned());
                }
                let entry = self.labels.entry(record);
                let (best, known) = entry.or_insert((fit, Taxonomy::default()));
                if fit > *best {
                    (*best, *known) = (fit, Taxonomy::default());
                } else if fit < *best {
                    continue;
                } else if let Some(rank) = known.conflict(&taxonomy) {
                    let [a, b] =
                        [&*known, &taxonomy].map(|names| names.name(rank).unwrap_or_default());
                    let cause = format!(
                        "“{}” is labelled {b} here, but {a} in another row.",
                        shortened(id)
                    );
                    let remedy = "Give each id one label.";
                    return Err(table.sheet.fault(row.line, 0, &cause, remedy));
                }
                known.complete(taxonomy.clone());
            }
        }
        self.has_labels |= has_names;
        let kind = match (has_names, plan.is_predicted) {
            (false, _) => "assemblies",
            (_, true) => "predicted names",
            (_, false) => "known names",
        };
        let (rows, records) = (counted(rows, "row"), counted(named.len(), "sequence"));
        let gave = format!("{records} with {kind}, from {rows}");
        self.report(file, "taxonomy table", &gave);
        Ok(())
    }

    /// Replaces the names from the headers with the names from the tables.
    pub(super) fn apply_labels(&mut self) {
        let mut changed = Vec::new();
        for (index, record) in (0..).zip(&mut self.collection.records) {
            match self.labels.remove(&index) {
                Some((_, taxonomy)) if !taxonomy.is_empty() => {
                    if taxonomy.conflict(&record.taxonomy) >= Some(Rank::Genus) {
                        changed.push(record.id.clone());
                    }
                    record.taxonomy = taxonomy;
                }
                None if self.has_labels && record.taxonomy.is_empty() => {
                    record.taxonomy.gap = Some(Unlabelled::NotInTable);
                }
                _ => {}
            }
        }
        if !changed.is_empty() {
            changed.arrange();
            self.collection.notes.push(format!(
                "The table and the FASTA headers give different names to {}: {}. The names in the table are used.",
                counted(changed.len(), "sequence"),
                listed(changed.iter().map(String::as_str))
            ));
        }
    }
}
