//! Gives records the counts of tables.

use rustc_hash::FxHashSet;

use super::Join;
use crate::{
    Result,
    input::{
        Collection, Record, fault,
        id_index::Fit,
        tables::{
            Biom,
            counts::{Counts, MAX_COUNT, Visit},
            table::Table,
        },
    },
    words::{counted, listed, shortened},
};

impl Join<'_> {
    pub(super) fn take_table(&mut self, file: u32, table: &Table, counts: &Counts) -> Result<()> {
        let samples = (&counts.samples(table)[..], Some(table.header_line()));
        self.take_counts(file, counts.format(), samples, &|visit| {
            counts.visit(table, visit)
        })?;
        let left_out = counts.left_out(table);
        if !left_out.is_empty() {
            self.collection.notes.push(format!(
                "{}: Left out as measures, not samples: {}. If one is a sample, give it another heading.",
                table.sheet.name,
                listed(left_out)
            ));
        }
        Ok(())
    }

    pub(super) fn take_biom(&mut self, file: u32, biom: &Biom) -> Result<()> {
        self.take_counts(file, Biom::FORMAT, (&biom.samples, None), &|visit| {
            (biom.rows()).try_for_each(|(number, row)| visit(&row.id, number, &row.counts))
        })
    }

    /// Takes the counts that `walk` visits. The names of their samples come with their line.
    fn take_counts(
        &mut self,
        file: u32,
        format: &str,
        (names, names_line): (&[String], Option<u64>),
        walk: &dyn Fn(&mut Visit) -> Result<()>,
    ) -> Result<()> {
        let name = self.collection.files[file as usize].name.clone();
        // In a file without lines, the number of a row is no line.
        let refuse = |line: Option<u64>, cause: &str, remedy: &str| {
            Err(fault(&name, names_line.and(line), cause, remedy))
        };
        let mut seen = FxHashSet::default();
        if let Some(name) = names.iter().find(|name| !seen.insert(*name)) {
            let cause = format!("The sample “{}” is there twice.", shortened(name));
            return refuse(names_line, &cause, "Give each its own name.");
        }
        let samples: Vec<u32> = names.iter().map(|name| self.samples.index(name)).collect();
        let (mut seen, mut strangers, mut reads) = (FxHashSet::default(), 0, 0_u64);
        let mut first = None;
        walk(&mut |id, line, counts| {
            let record = match self.id_index.find(id) {
                Some((fit, &[record])) if fit == Fit::Exact || !seen.contains(&record) => record,
                Some((Fit::Exact, _)) => {
                    let cause = format!("“{}” names more than one sequence.", shortened(id));
                    return refuse(Some(line), &cause, "Give each sequence its own id.");
                }
                _ => {
                    strangers += 1;
                    self.add(Record::named(id, file, line))?
                }
            };
            if !seen.insert(record) {
                let cause = format!("“{}” has counts twice.", shortened(id));
                return refuse(Some(line), &cause, "Sum them, or remove one.");
            }
            first.get_or_insert_with(|| (line, id.to_owned()));
            reads = (counts.iter()).fold(reads, |sum, it| sum.saturating_add(it.1));
            let counts = (counts.iter()).map(|&(at, count)| (samples.get(at).copied(), count));
            self.counts.entry(record).or_default().extend(counts);
            Ok(())
        })?;
        if strangers == seen.len() {
            let ((line, id), remedy) = (
                first.unzip(),
                "Open the table with the sequences that it counts.",
            );
            return refuse(line, &self.mismatch(&id.unwrap_or_default()), remedy);
        }
        self.has_counts = true;
        let samples = match samples.len() {
            0 => String::new(),
            count => format!(" in {}", counted(count, "sample")),
        };
        let (reads, ids) = (counted(reads, "read"), counted(seen.len(), "id"));
        self.report(file, format, &format!("{reads} of {ids}{samples}"));
        Ok(())
    }

    /// Counts take the place of what headers say. Two tables may repeat a count, or add samples.
    pub(super) fn apply_counts(&mut self) -> Result<()> {
        if !self.has_counts {
            return Ok(());
        }
        let Collection {
            records,
            files,
            notes,
            ..
        } = self.collection;
        let mut uncounted = Vec::new();
        for (index, record) in (0..).zip(records.iter_mut()) {
            let mut counts = self.counts.remove(&index).unwrap_or_else(|| {
                uncounted.push(record.id.clone());
                Vec::new()
            });
            counts.sort_unstable();
            counts.dedup();
            record.counts = counts
                .iter()
                .filter_map(|&(it, count)| Some((it?, count)))
                .collect();
            let total = counts.first().filter(|it| it.0.is_none()).map(|it| it.1);
            let sum = record
                .counts
                .iter()
                .fold(0, |sum: u64, it| sum.saturating_add(it.1));
            record.size = total.unwrap_or(sum);
            let cause = match () {
                () if record.size > MAX_COUNT => "too many reads",
                () if counts.array_windows().any(|[a, b]| a.0 == b.0) => "different counts",
                () if sum > 0 && sum != record.size => "different counts",
                () => continue,
            };
            let cause = format!("The tables give “{}” {cause}.", shortened(&record.id));
            let file = &files[record.file as usize].name;
            return Err(fault(
                file,
                Some(record.line),
                &cause,
                "Check them, or open only one.",
            ));
        }
        if !uncounted.is_empty() {
            uncounted.sort_unstable();
            notes.push(format!(
                "The table of counts has no row for {}: {}.",
                counted(uncounted.len(), "sequence"),
                listed(uncounted.iter().map(String::as_str))
            ));
        }
        Ok(())
    }
}
