//! Gives records the labels of tables.

use rustc_hash::FxHashSet;

use super::{Join, ListedSheet};
use crate::{
    Rank, Result,
    input::{
        Record, Taxonomy, Unlabelled,
        names::is_in,
        tables::{columns::Labellings, table::Table},
    },
    words::{counted, listed, shortened},
};

impl Join<'_> {
    pub(super) fn take_labels(
        &mut self,
        listed: &ListedSheet,
        table: &Table,
        ways: &Labellings,
    ) -> Result<()> {
        let name = &table.sheet.name;
        let assembly = (table.columns())
            .find(|&it| is_in("assembly assemblyaccession genome genomeid", &table.key(it)));
        let mut is_predicted = listed.is_classified || ways.is_predicted(table);
        let (mut rows, mut named) = (0_u64, FxHashSet::default());
        for row in table.rows().filter(|row| !row.get(table.id).is_empty()) {
            let id = row.get(table.id);
            rows += 1;
            if self.lists_records
                && !self.has_counts
                && ways.is_labelled
                && self.id_index.find(id).is_none()
            {
                self.add(Record::named(id, listed.file, row.line))?;
            }
            let Some((fit, records)) = self.id_index.find(id) else {
                continue;
            };
            let taxonomy = ways
                .chosen()
                .map(|way| way.taxonomy(&row))
                .unwrap_or_default();
            is_predicted |= taxonomy.predicted;
            for &record in records {
                named.insert(record);
                if let Some(genome) = assembly.map(|it| row.get(it)).filter(|it| !it.is_empty()) {
                    self.collection.records[record as usize].assembly = Some(genome.to_owned());
                }
                let (best, known) = self
                    .labels
                    .entry(record)
                    .or_insert((fit, Taxonomy::default()));
                if fit > *best {
                    (*best, *known) = (fit, Taxonomy::default());
                } else if fit < *best {
                    continue;
                } else if let Some(rank) = known.conflict(&taxonomy) {
                    let [a, b] = [&*known, &taxonomy].map(|it| it.name(rank).unwrap_or_default());
                    let cause = format!("“{}” is {b} here, but {a} in another row.", shortened(id));
                    return Err(table.fault(row.line, &cause, "Give each id one label."));
                }
                known.complete(taxonomy.clone());
            }
        }
        for record in &named {
            (self.labels.entry(*record)).and_modify(|(_, it)| it.predicted |= is_predicted);
        }
        self.has_labels |= ways.is_labelled;

        let gave = if named.is_empty() {
            let first = table.values(table.id).next().unwrap_or_default();
            let note = format!("{name} is not used. {}", self.mismatch(first));
            self.collection.notes.push(note);
            "nothing: no id matches".to_owned()
        } else {
            self.collection.choices.extend(ways.choice(table));
            let kind = if is_predicted { "predicted" } else { "known" };
            let (rows, records) = (counted(rows, "row"), counted(named.len(), "record"));
            match ways.chosen() {
                Some(_) => format!("{kind} names for {records}, from {rows}"),
                None => "no names".to_owned(),
            }
        };
        let format = if ways.is_labelled {
            "taxonomy table"
        } else {
            "table"
        };
        self.report(listed.file, format, &gave);
        Ok(())
    }

    /// A table's labels take the place of those in headers.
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
            changed.sort_unstable();
            self.collection.notes.push(format!(
                "The table and the header name {} differently, and the table is followed: {}.",
                counted(changed.len(), "record"),
                listed(changed.iter().map(String::as_str))
            ));
        }
    }
}
