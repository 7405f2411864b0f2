//! The answers of a whole class: which handed-in files count, and the table of marks.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{sheet::Sheet, student_key};
use crate::{Arrange, table::Table, tsv::tsv};

/// The name of a handed-in file, with its answers or the reason why it could not be read.
pub type Submission = (String, Result<Sheet, String>);

/// The students whose answers count.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Class {
    /// In the order of their ids.
    pub students: Vec<Sheet>,
    /// Each file that needs the teacher's attention, with the reason.
    pub problems: Vec<(String, String)>,
}

impl Class {
    /// If a student handed in several files, the one that was saved last counts.
    pub fn new(submissions: &[Submission]) -> Self {
        let (mut class, mut sheets) = (Self::default(), Vec::new());
        for (file, sheet) in submissions {
            match sheet {
                Ok(sheet) => sheets.push((
                    student_key(&sheet.id),
                    student_key(&sheet.name),
                    Reverse(&sheet.saved),
                    file,
                    sheet,
                )),
                Err(reason) => class
                    .problems
                    .push((file.clone(), format!("{reason} The file was not counted."))),
            }
        }
        sheets.arrange_by(|a, b| (&a.0, &a.1, a.2, a.3).cmp(&(&b.0, &b.1, b.2, b.3)));
        for of_id in sheets.chunk_by(|a, b| a.0 == b.0) {
            for (place, of_student) in of_id.chunk_by(|a, b| a.1 == b.1).enumerate() {
                let (.., latest, sheet) = of_student[0];
                class.students.push(sheet.clone());
                let repeats = of_student[1..].iter().map(|older| older.3.clone());
                class.problems.extend(repeats.map(|file| {
                    (
                        file,
                        format!("The same student also handed in {latest}, which counts instead."),
                    )
                }));
                if place > 0 {
                    let reason = format!(
                        "This file has the same student id as {}, but a different name. Both files count, so check the id before you import the marks.",
                        of_id[0].3
                    );
                    class.problems.push((latest.clone(), reason));
                }
            }
        }
        class
    }

    /// The lessons that were named in most students' links, if any link named lessons.
    pub fn practical(&self) -> Option<String> {
        let named = self.students.iter().map(|sheet| sheet.practical.clone());
        Some(
            tally(named.filter(|lessons| !lessons.is_empty()))
                .into_iter()
                .next()?
                .0,
        )
    }

    /// A CSV file with a mark for each student. Canvas needs these first five columns in this order, and finds a
    /// student by either SIS column. Moodle lets the teacher say which column is which.
    pub fn csv(&self, title: &str, marks: &[f64]) -> String {
        let rows = self.students.iter().zip(marks).map(|(sheet, mark)| {
            let mark = ((100.0 * mark).round() / 100.0).to_string();
            [
                &*sheet.name,
                "",
                sheet.id.trim(),
                sheet.id.trim(),
                "",
                &mark,
            ]
            .map(Into::into)
        });
        let table = Table::new(
            [
                "Student",
                "ID",
                "SIS User ID",
                "SIS Login ID",
                "Section",
                title,
            ],
            rows,
        );
        // The TSV writer has already escaped formulas, and replaced any tabs and line ends in a cell.
        let quoted = |cell: &str| match cell.contains([',', ';', '"']) {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.to_owned(),
        };
        tsv(&table)
            .lines()
            .map(|line| Vec::from_iter(line.split('\t').map(quoted)).join(",") + "\r\n")
            .collect()
    }
}

/// Each distinct text with its count, the commonest first.
pub fn tally(texts: impl IntoIterator<Item = String>) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::new();
    texts
        .into_iter()
        .for_each(|text| *counts.entry(text).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.arrange_by(|a: &(String, usize), b| b.1.cmp(&a.1).then(a.0.cmp(&b.0)));
    counts
}
