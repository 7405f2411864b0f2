//! The reading plan: a role for each file, sheet, column, header field and Sanger read.
//!
//! A plan holds every guess about a set of files, with its evidence, and the user's [`Choices`] override any
//! guess. `intake` makes a plan, and then follows it to read the files. Start with [`Plan`] and [`Part`].

mod choices;
mod reads;

use std::collections::BTreeMap;

pub use choices::Choices;
pub use reads::{Failure, LibraryPlan, ReadPlan, SHORTEST};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Message, Remedy, Result,
    settings::{Edit, HeaderPattern, Role},
    table::Table,
    words::shortened,
};

/// How many values of a part are kept to show.
const SHOWN: usize = 5;

/// What kind of thing a part is, and where it is in its file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    File,
    Sheet(SheetLayout),
    /// A row of a sheet, by its line.
    Row(u64),
    /// A column of a sheet, counted from 0.
    Column(usize),
    /// A field of FASTA headers. One that is found by its key or its form has no pattern.
    Field(Option<HeaderPattern>),
    /// Whether the names in a file are known or predicted.
    Names,
    /// A Sanger read, with its name.
    Read(String, Box<ReadPlan>),
}

/// How a sheet is laid out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetLayout {
    /// The line of the headings, or 0 if there are none.
    pub headings: u64,
    /// In a transposed sheet, the column that names the samples and the last column of counts.
    pub transposed: (usize, Option<usize>),
    /// Whether each row is a genome of its own, although a column seems to name genomes.
    pub has_own_assemblies: bool,
    /// Whether it names none of the sequences or samples that came with it.
    pub is_unrelated: bool,
}

/// One thing that has a role: a file, a sheet, a row, a column, a header field or a Sanger read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// A file, or `FILE/SHEET`.
    pub file: String,
    /// A heading, `column 3`, `field2` or the like. It is empty for the file itself.
    pub name: String,
    pub place: Place,
    pub role: Role,
    /// Whether the user gave it that role.
    pub is_chosen: bool,
    /// Why it has that role, as a phrase.
    pub evidence: String,
    /// The roles that the user may give it.
    pub choices: Vec<Role>,
    /// Its first values, in the order of the file.
    pub cells: Vec<String>,
    /// If the evidence is unclear, the question that the user must answer before the files can be read.
    pub question: Option<Message>,
}

impl Part {
    /// Makes a part with a guessed role. That role is added to `choices` if it is missing.
    pub fn new(file: &str, name: &str, (role, evidence): (Role, &str), choices: &[Role]) -> Self {
        let guessed = Some(role).filter(|role| !choices.contains(role));
        Self {
            file: file.to_owned(),
            name: name.to_owned(),
            place: Place::File,
            role,
            is_chosen: false,
            evidence: evidence.to_owned(),
            choices: guessed.into_iter().chain(choices.iter().copied()).collect(),
            cells: Vec::new(),
            question: None,
        }
    }

    /// The same part at a place in its file.
    pub fn at(self, place: Place) -> Self {
        Self { place, ..self }
    }

    /// The same part with the role that the user gave it, which answers any question about it.
    pub fn chosen(mut self, role: Role) -> Self {
        self.choices
            .extend(Some(role).filter(|role| !self.choices.contains(role)));
        (self.role, self.is_chosen, self.question) = (role, true, None);
        self.evidence = CHOSEN.to_owned();
        self
    }

    /// Its name and its plan, if it is a Sanger read.
    pub fn read(&self) -> Option<(&str, &ReadPlan)> {
        match &self.place {
            Place::Read(name, plan) => Some((name, plan)),
            _ => None,
        }
    }

    /// Its layout, if it is a sheet.
    pub fn layout(&self) -> Option<SheetLayout> {
        match self.place {
            Place::Sheet(layout) => Some(layout),
            _ => None,
        }
    }

    /// Adds the part's first values, to show to the user.
    pub fn showing<'a>(mut self, cells: impl IntoIterator<Item = &'a str>) -> Self {
        self.cells = cells.into_iter().take(SHOWN).map(shortened).collect();
        self
    }

    /// Adds a question, which stops the reading until the user gives the part a role. Each answer is a label for
    /// a button and the edit that it makes.
    pub fn asking(mut self, text: &str, answers: impl IntoIterator<Item = (String, Edit)>) -> Self {
        let remedy =
            |(action, edit): (String, Edit)| Remedy::new(action, "as", Some(&edit.to_string()));
        self.question = Some(Message {
            text: format!("{}: {text}", self.file),
            remedies: answers.into_iter().map(remedy).collect(),
        });
        self
    }

    /// The edit that gives a role to this part, and to no other.
    pub fn edit(&self, role: Role) -> Edit {
        edit(&self.file, &self.name, role)
    }
}

/// The edit that gives a role to a part of a file. An empty name means the file itself.
pub fn edit(file: &str, name: &str, role: Role) -> Edit {
    let part = match name {
        "" => file.to_owned(),
        _ => format!("{file}:{name}"),
    };
    Edit { part, role }
}

/// How some files are read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub parts: Vec<Part>,
    /// How the files of raw reads pair, and which samples they hold.
    pub libraries: Vec<LibraryPlan>,
    /// Notes for the user, in whole sentences.
    pub notes: Vec<String>,
    /// Why the plan could not be finished, if it could not.
    pub fault: Option<Error>,
}

/// The parts of each file and sheet, by its name.
pub struct PartsByFile<'a>(BTreeMap<&'a str, Vec<&'a Part>>);

impl<'a> PartsByFile<'a> {
    pub fn new(parts: &'a [Part]) -> Self {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for part in parts {
            by_file.entry(part.file.as_str()).or_default().push(part);
        }
        Self(by_file)
    }

    pub fn of(&self, file: &str) -> &[&'a Part] {
        self.0.get(file).map_or(&[], Vec::as_slice)
    }

    /// The role of a file or a sheet as a whole.
    pub fn role(&self, file: &str) -> Option<Role> {
        Some(self.of(file).iter().find(|part| part.name.is_empty())?.role)
    }
}

impl Plan {
    /// Fails with the plan's fault, or with the first question that is still open.
    pub fn check(&self) -> Result<()> {
        let question = self.parts.iter().find_map(|part| part.question.clone());
        let error = self.fault.clone().or(question.map(Error::Unsuitable));
        error.map_or(Ok(()), Err)
    }

    /// The columns and rows of numbers that are not read as counts, and the files that are not read.
    pub fn unused(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for part in self.parts.iter().filter(|part| part.read().is_none()) {
            let is_unrelated = part.layout().is_some_and(|layout| layout.is_unrelated);
            let name = match (part.name.as_str(), part.role) {
                ("", Role::Ignore) => &part.file,
                ("", Role::Metadata) if is_unrelated => &part.file,
                (_, role) if role.is_unused_numbers() => &part.name,
                _ => continue,
            };
            names.extend(Some(name.as_str()).filter(|name| !names.contains(name)));
        }
        names
    }

    /// The table that `inspect --plan` prints. A part's role is `NA` while its question is unanswered.
    pub fn table(&self) -> Table {
        let rows = self.parts.iter().map(|part| {
            let name = Some(part.name.as_str()).filter(|name| !name.is_empty());
            let name = name.unwrap_or("file");
            let role = part.question.is_none().then_some(part.role.name());
            let (file, evidence) = (part.file.as_str(), part.evidence.as_str());
            [file.into(), name.into(), role.into(), evidence.into()]
        });
        Table::new(["file", "part", "role", "evidence"], rows)
    }
}

/// The evidence of a role that the user gave.
pub const CHOSEN: &str = "your choice";
