//! Gives records the counts of tables.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::Join;
use crate::{
    Arrange, Result,
    input::cell::{MAX_COUNT, REWRITE, WHOLE, count},
    input::{Collection, Record, fault, names::is_blank},
    intake::id_index::Fit,
    intake::tables::{Biom, plan::TablePlan, sheet::Row},
    settings::Role,
    words::{counted, listed, shortened},
};

/// Is given an id, its line, and its counts by the index of their sample.
type Visit<'a> = dyn FnMut(&str, u64, &[(usize, u64)]) -> Result<()> + 'a;

impl TablePlan {
    /// The names of the samples that it counts. Without any, each id has one count, its total.
    pub(in crate::intake::tables) fn samples(&self) -> Vec<String> {
        let Some(column) = self.column(Role::SampleName) else {
            let name = |column: usize| match &self.table.headings[column][..] {
                "" => format!("column {}", column + 1),
                heading => heading.to_owned(),
            };
            return self.columns(Role::Sample).map(name).collect();
        };
        let names = self.rows().map(|row| row.get(column).to_owned());
        BTreeSet::from_iter(names).into_iter().collect()
    }

    fn count(&self, row: &Row, column: usize) -> Result<u64> {
        let (sheet, cell) = (&self.table.sheet, row.get(column));
        (count(cell, sheet.decimal()).or_else(|| is_blank(cell).then_some(0))).ok_or_else(|| {
            let heading = Some(&self.table.headings[column]).filter(|it| !it.is_empty());
            let place = heading.map_or(String::new(), |it| {
                format!(" It stands under “{}”.", shortened(it))
            });
            let cause = format!("“{}” is not a count.{place}", shortened(cell));
            sheet.fault(row.line, column, &cause, WHOLE)
        })
    }

    /// Visits each row with its counts above zero.
    fn visit(&self, visit: &mut Visit) -> Result<()> {
        let (table, mut counts) = (&self.table, Vec::new());
        let samples: Vec<usize> = self.columns(Role::Sample).collect();
        let total = Vec::from_iter(self.column(Role::Size));
        let is_mothurs = table.is_count_table();
        for row in self.rows() {
            counts.clear();
            if !samples.is_empty() {
                table
                    .sheet
                    .check_width(&row, &table.headings, samples.last().copied())?;
            }
            for (sample, &column) in (if samples.is_empty() { &total } else { &samples })
                .iter()
                .enumerate()
            {
                counts.push((sample, self.count(&row, column)?));
            }
            if self.column(Role::Members).is_some() {
                counts = vec![(0, self.members(&row).count() as u64)];
            }
            counts.retain(|&(_, count)| count > 0);
            let all = || {
                (2..table.headings.len())
                    .map(|it| self.count(&row, it).unwrap_or(0))
                    .sum::<u64>()
            };
            if is_mothurs && self.count(&row, 1)? != all() {
                let cause = "The counts do not add up to their total.";
                return Err(table.sheet.fault(row.line, 0, cause, REWRITE));
            }
            visit(row.get(table.id), table.sheet.line(row.line, 0), &counts)?;
        }
        Ok(())
    }

    /// The reads that a row of a names file lists.
    fn members<'r>(&self, row: &'r Row) -> impl Iterator<Item = &'r str> {
        let lists = row.cells.iter().skip(self.table.id + 1);
        lists
            .flat_map(|cell| cell.split(','))
            .filter(|it| !it.is_empty())
    }
}

impl Join<'_> {
    pub(super) fn take_table(
        &mut self,
        file: u32,
        plan: &TablePlan,
        has_groups: bool,
    ) -> Result<()> {
        let (table, names) = (&plan.table, plan.samples());
        let samples = (&names[..], Some(table.sheet.line(table.header_line(), 0)));
        let Some(column) = plan.column(Role::SampleName) else {
            let is_names = plan.column(Role::Members).is_some();
            for row in plan.rows().take_while(|_| is_names && has_groups) {
                let reads = plan
                    .members(&row)
                    .map(|it| (it.to_owned(), row.get(table.id).to_owned()));
                self.representatives.extend(reads);
            }
            let format = if is_names {
                "mothur names"
            } else {
                "count table"
            };
            return self.take_counts(file, format, samples, &|visit| plan.visit(visit));
        };
        // A row is of one id in one sample: so many reads, or else that record or that read.
        let mut rows = BTreeMap::<String, (u64, BTreeMap<usize, u64>)>::new();
        for row in plan.rows() {
            let id = row.get(table.id);
            let reads = match (plan.column(Role::Size), self.id_index.find(id)) {
                (Some(size), _) => plan.count(&row, size)?,
                (_, Some((_, &[record]))) if self.representatives.is_empty() => {
                    self.collection.records[record as usize].size
                }
                _ => 1,
            };
            let id = self.representatives.get(id).map_or(id, String::as_str);
            let (_, counts) = rows
                .entry(id.to_owned())
                .or_insert((row.line, BTreeMap::new()));
            let sum = counts
                .entry(names.partition_point(|it| it.as_str() < row.get(column)))
                .or_default();
            *sum = sum.saturating_add(reads);
        }
        self.take_counts(file, "table of ids and samples", samples, &|visit| {
            (rows.iter()).try_for_each(|(id, (line, counts))| {
                visit(id, *line, &Vec::from_iter(counts.clone()))
            })
        })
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
        for name in names {
            *self.tables_of_sample.entry(name.clone()).or_default() += 1;
        }
        let samples: Vec<u32> = names.iter().map(|name| self.samples.index(name)).collect();
        let (mut seen, mut unmatched, mut reads) = (FxHashSet::default(), 0, 0_u64);
        let mut first = None;
        walk(&mut |id, line, counts| {
            let record = match self.id_index.find(id) {
                Some((fit, &[record])) if fit == Fit::Exact || !seen.contains(&record) => record,
                Some((Fit::Exact, _)) => {
                    let cause = format!("“{}” names more than one sequence.", shortened(id));
                    return refuse(Some(line), &cause, "Give each sequence its own id.");
                }
                _ => {
                    unmatched += 1;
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
        if unmatched == seen.len() {
            let ((line, id), remedy) = (
                first.unzip(),
                "Open the table with the sequences that it counts.",
            );
            return refuse(
                line,
                &super::mismatch(&id.unwrap_or_default(), &self.collection.records[0].id),
                remedy,
            );
        }

        let samples = match samples.len() {
            0 => String::new(),
            count => format!(" in {}", counted(count, "sample")),
        };
        let (reads, ids) = (counted(reads, "read"), counted(seen.len(), "id"));
        self.report(file, format, &format!("{reads} of {ids}{samples}"));
        Ok(())
    }

    /// Counts take the place of what headers say. A sample that two tables count differently was
    /// sequenced twice, and its counts are added. If the tables agree, the sample is counted once.
    pub(super) fn apply_counts(&mut self) -> Result<()> {
        if self.counts.is_empty() {
            return Ok(());
        }
        let Collection {
            records,
            files,
            notes,
            ..
        } = self.collection;
        let mut rerun = FxHashSet::default();
        for counts in self.counts.values_mut() {
            counts.arrange();
            rerun.extend(
                counts
                    .array_windows()
                    .filter(|[a, b]| a.0 == b.0 && a.1 != b.1)
                    .filter_map(|[a, _]| a.0),
            );
        }
        self.tables_of_sample.retain(|_, tables| *tables > 1);
        let (added, same): (Vec<&str>, _) = (self.tables_of_sample.keys().map(String::as_str))
            .partition(|name| rerun.contains(&self.samples.index(name)));
        for (names, outcome) in [
            (added, "the counts were added together"),
            (same, "no count differs, so each count was used once"),
        ] {
            let (samples, listed) = (
                counted(names.len(), "sample"),
                listed(names.iter().copied()),
            );
            notes.extend(
                (!names.is_empty())
                    .then(|| format!("Two tables count {samples} ({listed}), and {outcome}.")),
            );
        }
        let mut uncounted = Vec::new();
        for (index, record) in (0..).zip(records.iter_mut()) {
            let mut counts = self.counts.remove(&index).unwrap_or_else(|| {
                uncounted.push(record.id.clone());
                Vec::new()
            });
            counts.dedup_by(|later, first| match first.0 {
                Some(sample) if later.0 == first.0 && rerun.contains(&sample) => {
                    first.1 += later.1;
                    true
                }
                _ => later == first,
            });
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
            uncounted.arrange();
            notes.push(format!(
                "The table of counts has no row for {}: {}.",
                counted(uncounted.len(), "sequence"),
                listed(uncounted.iter().map(String::as_str))
            ));
        }
        Ok(())
    }
}
