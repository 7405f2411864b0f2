//! The first step: finds what each file holds, without deciding what it is for.

use std::{borrow::Cow, collections::BTreeMap, sync::OnceLock};

use super::{
    distances::{Layout, Matrix},
    tables::{Biom, Sheet, workbook},
};
use crate::{
    Error, Result,
    input::{
        Source,
        entries::Entry,
        fault,
        feed::Body,
        sequences::{self, is_sequence},
        unpack::{Unpacked, Unpacker},
    },
    limits::Limits,
    parallel::Parallel,
    reads::{Text, names},
    traces::name_of,
};

const EXPORT: &str = "Export the sequences as FASTA.";

/// Text formats that cannot be read: how each starts, what it is called, and what the user should do.
const DECLINED: &[(&str, &str, &str)] = &[
    ("LOCUS ", "a GenBank record", EXPORT),
    ("CLUSTAL", "a Clustal alignment", EXPORT),
    ("# STOCKHOLM", "a Stockholm alignment", EXPORT),
    ("#NEXUS", "a NEXUS file", EXPORT),
    (
        "(",
        "a tree",
        "Open the sequences that the tree was made from.",
    ),
    (
        "<",
        "a web page or XML",
        "Download the file itself, not the page that shows it.",
    ),
];

/// A file and what it holds.
pub struct File<'a> {
    pub(super) name: &'a str,
    /// Whether it came in a zip file.
    pub(super) is_member: bool,
    pub(super) is_picture: bool,
    pub(super) content: Content<'a>,
}

pub(super) enum Content<'a> {
    Entries(EntryText<'a>),
    /// The bytes of a sequencer's ABIF file.
    Trace(&'a [u8]),
    /// One table, or several in a workbook.
    Sheets(Vec<Sheet>),
    /// A BIOM table, with its lineages as a sheet.
    Biom(Biom, Option<Sheet>),
    Matrix(Matrix),
    /// An empty file. Among raw reads it stands for a sample with no reads, and otherwise it gives this error.
    Empty(Error),
    Unreadable(Error),
}

/// FASTA or FASTQ.
pub(super) struct EntryText<'a> {
    name: &'a str,
    pub format: &'static str,
    /// The whole text or, of a long FASTQ file, its first entries.
    pub start: Cow<'a, str>,
    /// The source of a long FASTQ file, from which raw reads are streamed.
    body: Option<&'a Body<'a>>,
    whole: OnceLock<Result<String>>,
}

impl EntryText<'_> {
    /// Returns every entry. Fails if these and the `held` records of earlier files are over the limit.
    pub fn entries(&self, held: usize, limits: &Limits) -> Result<Vec<Entry<'_>>> {
        let room = (limits.records as usize).saturating_sub(held);
        let entries = sequences::entries(self.name, self.whole(limits)?, room)?;
        limits.check_records(self.name, (held + entries.len()) as u64)?;
        Ok(entries)
    }

    /// The whole text, which is loaded when it is first asked for.
    pub fn whole(&self, limits: &Limits) -> Result<&str> {
        let Some(body) = self.body else {
            return Ok(&self.start);
        };
        let load = || {
            let file = Unpacker::new(limits).load(self.name, body)?;
            Ok(file.text()?.into_owned())
        };
        let whole = self.whole.get_or_init(load);
        whole.as_deref().map_err(Error::clone)
    }
}

impl File<'_> {
    /// The file as a stream of entries, if it is FASTA, FASTQ or empty.
    pub(super) fn stream(&self) -> Option<Text<'_>> {
        let (text, body) = match &self.content {
            Content::Entries(entries) => (&*entries.start, entries.body),
            Content::Empty(_) => ("", None),
            _ => return None,
        };
        Some(Text {
            name: self.name,
            text,
            body,
        })
    }

    pub(super) fn sheets(&self) -> &[Sheet] {
        match &self.content {
            Content::Sheets(sheets) => sheets,
            Content::Biom(_, lineages) => lineages.as_slice(),
            _ => &[],
        }
    }
}

/// Takes files out of their archives. A file that came twice is kept once, and the second of two
/// different files of one name becomes `name (2).fasta`.
pub fn unpack<'a>(sources: &'a [Source], limits: &Limits) -> Result<Vec<Unpacked<'a>>> {
    let mut unpacker = Unpacker::new(limits);
    unpacker.streams = true;
    let (mut files, mut taken) = (Vec::<Unpacked>::new(), BTreeMap::new());
    'files: for mut file in unpacker.unpack(sources)? {
        let given = file.name.clone();
        let (stem, endings) = given.split_at(names::without_endings(&given).len());
        for number in 2.. {
            match files.get(*taken.entry(file.name.clone()).or_insert(files.len())) {
                None => break,
                Some(other) if (&other.bytes, &other.body) == (&file.bytes, &file.body) => {
                    continue 'files;
                }
                Some(_) => file.name = format!("{stem} ({number}){endings}"),
            }
        }
        files.push(file);
    }
    Ok(files)
}

/// Parses each file. A file that cannot be read keeps its error, because the plan may decide to ignore that
/// file.
pub fn parse<'a>(files: &'a [Unpacked], limits: &Limits) -> Vec<File<'a>> {
    let parse_one = |file: &'a Unpacked| File {
        name: &file.name,
        is_member: file.is_member,
        is_picture: file.is_picture(),
        content: content(file, limits).unwrap_or_else(match file.bytes.trim_ascii() {
            [] => Content::Empty,
            _ => Content::Unreadable,
        }),
    };
    files.iter().par_map(parse_one)
}

fn content<'a>(file: &'a Unpacked, limits: &Limits) -> Result<Content<'a>> {
    let name = &file.name;
    let biom = |biom: Biom| {
        let lineages = biom.taxonomy();
        Content::Biom(biom, lineages)
    };
    if file.is_trace() {
        return Ok(Content::Trace(&file.bytes));
    } else if file.is_hdf5() {
        return Biom::of_hdf5(name, &file.bytes, limits).map(biom);
    } else if file.is_workbook {
        let mut sheets = workbook::sheets(name, &file.bytes, limits)?;
        sheets.retain(|sheet| sheet.check().is_ok());
        let remedy = "Add a sheet with a column of ids and a column of species.";
        return match sheets.is_empty() {
            true => Err(fault(name, None, "The workbook holds no table.", remedy)),
            false => Ok(Content::Sheets(sheets)),
        };
    }
    let mut text = file.text()?;
    // A sequencing facility writes the bases of each read, with no header, to a file named after the read.
    if name_of(name) != names::split(name).1 && is_bare_sequence(&text) {
        let id = name_of(name).replace(char::is_whitespace, "_");
        text = format!(">{id}\n{text}").into();
    }
    if let Some((_, what, remedy)) = DECLINED.iter().find(|kind| text.starts_with(kind.0)) {
        Err(file.decline(what, remedy))
    } else if text.trim_start().starts_with('{') {
        Biom::of_json(name, &text, limits).map(biom)
    } else if let Some(format) = sequences::format(&text) {
        let (body, whole) = (file.body.as_ref(), OnceLock::new());
        Ok(Content::Entries(EntryText {
            name,
            format,
            start: text,
            body,
            whole,
        }))
    } else if let Some(layout) = Layout::of(name, &text) {
        Matrix::read(name, &text, layout, limits).map(Content::Matrix)
    } else if is_bare_sequence(&text) {
        Err(sequences::no_header(name, 1))
    } else {
        let mut sheet = Sheet::new(name, text.into_owned());
        sheet.is_classified = file.is_classified;
        sheet.check()?;
        Ok(Content::Sheets(sheet.by_label()))
    }
}

/// Whether a text starts with bases that have no header. The lines may be numbered, as in GenBank.
fn is_bare_sequence(text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let is_number = |letter: char| letter.is_ascii_digit() || letter == ' ';
    lines
        .take(2)
        .all(|line| is_sequence(line.trim_start_matches(is_number).trim_end()))
}
