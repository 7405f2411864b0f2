//! Copies the counts in tables to the records.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::Join;
use crate::{
    Arrange, Result,
    input::cell::{MAX_COUNT, REWRITE, WHOLE, count},
    input::{Record, fault, names::is_blank},
    intake::id_index::Fit,
    intake::tables::{Biom, plan::TablePlan, sheet::Row},
    settings::Role,
    words::{counted, listed, shortened},
};

/// A callback that receives a row's id, its line, and its counts with the index of each count's sample.
type Visit<'a> = dyn FnMut(&str, u64, &[(usize, u64)]) -> Result<()> + 'a;

impl TablePlan {
    /// The names of the table's samples. If there are no samples, each id has a single count, which is its
    /// total.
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
        let value = count(cell, sheet.decimal()).or_else(|| is_blank(cell).then_some(0));
        value.ok_or_else(|| {
            let place = match &self.table.headings[column][..] {
                "" => String::new(),
                heading => format!(" It is under the heading “{}”.", shortened(heading)),
            };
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
            if let Some(&last) = samples.last() {
                table.sheet.check_width(&row, &table.headings, Some(last))?;
            }
            let columns = if samples.is_empty() { &total } else { &samples };
            for (sample, &column) in columns.iter().enumerate() {
                counts.push((sample, self.count(&row, column)?));
            }
            if self.column(Role::Members).is_some() {
                counts = vec![(0, self.members(&row).count() as u64)];
            }
            counts.retain(|&(_, count)| count > 0);
            let all = || {
                (2..table.headings.len())
                    .map(|column| self.count(&row, column).unwrap_or(0))
                    .sum::<u64>()
            };
            if is_mothurs && self.count(&row, 1)? != all() {
                let cause = "The counts in this row do not add up to its total.";
                return Err(table.sheet.fault(row.line, 0, cause, REWRITE));
            }
            visit(row.get(table.id), table.sheet.line(row.line, 0), &counts)?;
        }
        Ok(())
    }

    /// The largest count in the table.
    pub(in crate::intake::tables) fn largest_count(&self) -> u64 {
        let columns = Vec::from_iter(self.columns(Role::Sample));
        let largest = |row: Row| {
            columns
                .iter()
                .filter_map(|&at| self.count(&row, at).ok())
                .max()
        };
        self.rows().filter_map(largest).max().unwrap_or(0)
    }

    /// The reads that a row of a names file lists.
    fn members<'r>(&self, row: &'r Row) -> impl Iterator<Item = &'r str> {
        let lists = row.cells.iter().skip(self.table.id + 1);
        lists
            .flat_map(|cell| cell.split(','))
            .filter(|read| !read.is_empty())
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
                for read in plan.members(&row) {
                    let id = row.get(table.id).to_owned();
                    self.representatives.insert(read.to_owned(), id);
                }
            }
            let format = if is_names {
                "mothur names"
            } else {
                "count table"
            };
            return self.take_counts(file, format, samples, &|visit| plan.visit(visit));
        };
        // In a long-format table, each row is one id in one sample. Without a column of counts, a row stands for
        // all the reads of a record or, in mothur's group file, for one read.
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
            let entry = rows.entry(id.to_owned());
            let (_, counts) = entry.or_insert((row.line, BTreeMap::new()));
            let sample = names.partition_point(|name| name.as_str() < row.get(column));
            let sum = counts.entry(sample).or_default();
            *sum = sum.saturating_add(reads);
        }
        self.take_counts(file, "table of ids and samples", samples, &|visit| {
            rows.iter().try_for_each(|(id, (line, counts))| {
                visit(id, *line, &Vec::from_iter(counts.clone()))
            })
        })
    }

    pub(super) fn take_biom(&mut self, file: u32, biom: &Biom) -> Result<()> {
        self.take_counts(file, Biom::FORMAT, (&biom.samples, None), &|visit| {
            biom.rows()
                .try_for_each(|(number, row)| visit(&row.id, number, &row.counts))
        })
    }

    /// Stores the counts that `walk` visits. `names` are the samples, and `names_line` is the line that lists
    /// them.
    fn take_counts(
        &mut self,
        file: u32,
        format: &str,
        (names, names_line): (&[String], Option<u64>),
        walk: &dyn Fn(&mut Visit) -> Result<()>,
    ) -> Result<()> {
        let name = self.collection.files[file as usize].name.clone();
        // A BIOM file has no lines, so its errors give no line number.
        let refuse = |line: Option<u64>, cause: &str, remedy: &str| {
            Err(fault(&name, names_line.and(line), cause, remedy))
        };
        let mut seen = FxHashSet::default();
        if let Some(name) = names.iter().find(|name| !seen.insert(*name)) {
            let cause = format!("The sample “{}” appears twice.", shortened(name));
            return refuse(names_line, &cause, "Give each sample its own name.");
        }
        for name in names {
            *self.tables_of_sample.entry(name.clone()).or_default() += 1;
        }
        let samples: Vec<u32> = names.iter().map(|name| self.samples.index(name)).collect();
        let (mut seen, mut unmatched) = (FxHashSet::default(), 0);
        let (mut first, mut totals) = (None, vec![0_u64; names.len().max(1)]);
        walk(&mut |id, line, counts| {
            let record = match self.id_index.find(id) {
                Some((fit, &[record])) if fit == Fit::Exact || !seen.contains(&record) => record,
                Some((Fit::Exact, _)) => {
                    let cause = format!("More than one sequence has the id “{}”.", shortened(id));
                    return refuse(Some(line), &cause, "Give each sequence its own id.");
                }
                _ => {
                    unmatched += 1;
                    self.add(Record::named(id, file, line))?
                }
            };
            if !seen.insert(record) {
                let cause = format!("The table has two sets of counts for “{}”.", shortened(id));
                return refuse(Some(line), &cause, "Add the two together, or remove one.");
            }
            first.get_or_insert_with(|| (line, id.to_owned()));
            for &(at, count) in counts {
                totals[at] = totals[at].saturating_add(count);
            }
            let counts = counts
                .iter()
                .map(|&(at, count)| (samples.get(at).copied(), count));
            self.counts.entry(record).or_default().extend(counts);
            Ok(())
        })?;
        if unmatched == seen.len() {
            let (line, id) = first.unzip();
            let cause = super::mismatch(&id.unwrap_or_default(), &self.collection.records[0].id);
            let remedy = "Open the table with the sequences that it counts.";
            return refuse(line, &cause, remedy);
        }

        let reads = totals.iter().copied().fold(0, u64::saturating_add);
        let mean = reads / totals.len() as u64;
        if totals.len() > 2
            && totals
                .iter()
                .all(|total| total.abs_diff(mean) <= mean / 200)
        {
            self.rarefied.push((name, samples.clone()));
        }
        let samples = match samples.len() {
            0 => String::new(),
            count => format!(" in {}", counted(count, "sample")),
        };
        let (reads, ids) = (counted(reads, "read"), counted(seen.len(), "id"));
        let gave = format!("counts for {ids}{samples}, with {reads} in all");
        self.report(file, format, &gave);
        Ok(())
    }

    /// Replaces the sizes from the headers with the counts from the tables. If two tables disagree about a
    /// sample, it was sequenced twice, so its counts are added. If the tables agree, the sample is counted once.
    pub(super) fn apply_counts(&mut self) -> Result<()> {
        if self.counts.is_empty() {
            return Ok(());
        }
        let (records, notes) = (&mut self.collection.records, &mut self.collection.notes);
        let mut rerun = FxHashSet::default();
        for counts in self.counts.values_mut() {
            counts.arrange();
            let differing = counts
                .array_windows()
                .filter(|[a, b]| a.0 == b.0 && a.1 != b.1);
            rerun.extend(differing.filter_map(|[(sample, _), _]| *sample));
        }
        // A sample that had the fewest reads is the same in a table and in its rarefied copy.
        let is_copy = |samples: &[u32]| {
            2 * samples.iter().filter(|at| rerun.contains(*at)).count() > samples.len()
        };
        if let Some((file, _)) = self.rarefied.iter().find(|(_, samples)| is_copy(samples)) {
            let cause = "This table looks like a rarefied copy of another, because it has the same samples, \
                all with the same number of reads.";
            return Err(fault(file, None, cause, "Open only one of the two tables."));
        }
        self.tables_of_sample.retain(|_, tables| *tables > 1);
        let repeated = self.tables_of_sample.keys().map(String::as_str);
        let (added, same): (Vec<&str>, _) =
            repeated.partition(|name| rerun.contains(&self.samples.index(name)));
        for (names, outcome) in [
            (
                added,
                "The counts differ, so the tables were treated as two sequencing runs, and their counts were added",
            ),
            (same, "The counts are the same, so they were used only once"),
        ] {
            if !names.is_empty() {
                let (samples, names) = (counted(names.len(), "sample"), listed(names));
                notes.push(format!(
                    "Two tables both have counts for {samples} ({names}). {outcome}."
                ));
            }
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
                .filter_map(|&(sample, count)| Some((sample?, count)))
                .collect();
            let total = counts
                .first()
                .filter(|(sample, _)| sample.is_none())
                .map(|&(_, total)| total);
            let reads = record.counts.iter().map(|&(_, reads)| reads);
            let sum = reads.fold(0, u64::saturating_add);
            record.size = total.unwrap_or(sum);
            let cause = match () {
                () if record.size > MAX_COUNT => "too many reads",
                () if counts.array_windows().any(|[a, b]| a.0 == b.0) => "different counts",
                () if sum > 0 && sum != record.size => "different counts",
                () => continue,
            };
            let cause = format!("The tables give “{}” {cause}.", shortened(&record.id));
            let file = &self.collection.files[record.file as usize].name;
            let remedy = "Check the tables, or open only one of them.";
            return Err(fault(file, Some(record.line), &cause, remedy));
        }
        if !uncounted.is_empty() {
            uncounted.arrange();
            notes.push(format!(
                "The count table has no row for {}: {}.",
                counted(uncounted.len(), "sequence"),
                listed(uncounted.iter().map(String::as_str))
            ));
        }
        Ok(())
    }
}
