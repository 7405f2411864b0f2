//! The reading plan: a role for each file, sheet, column and header field, with its evidence.
//!
//! Every guess about a file goes through the [`Planner`], which lets the user's edits overrule it.
//! What applies the plan sees only the roles.

use serde::{Deserialize, Serialize};

use crate::{
    Error, Message, Remedy, Result,
    settings::{Edit, Labels, Role, Settings},
    table::Table,
    words::shortened,
};

/// How many values of a part are kept to show.
const SHOWN: usize = 5;

/// One thing that has a role.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// A file, or `FILE/SHEET`.
    pub file: String,
    /// A heading, `column 3`, `field2` or the like. It is empty for the file itself.
    pub name: String,
    pub role: Role,
    /// Why it has that role, as a phrase.
    pub evidence: String,
    /// The roles that the user may give it.
    pub choices: Vec<Role>,
    /// Its first values, in the order of the file.
    pub cells: Vec<String>,
    /// What the user must answer before the files can be read, if the evidence settles nothing.
    pub question: Option<Message>,
    /// If it is a Sanger read, its name and that of its isolate, which the user may change.
    pub read: Option<[String; 2]>,
}

impl Part {
    /// `choices` need not hold `role`.
    pub fn new(file: &str, name: &str, (role, evidence): (Role, &str), choices: &[Role]) -> Self {
        let guessed = Some(role).filter(|it| !choices.contains(it));
        Self {
            file: file.to_owned(),
            name: name.to_owned(),
            role,
            evidence: evidence.to_owned(),
            choices: guessed.into_iter().chain(choices.iter().copied()).collect(),
            cells: Vec::new(),
            question: None,
            read: None,
        }
    }

    /// With the first of its values.
    pub fn showing<'a>(mut self, cells: impl IntoIterator<Item = &'a str>) -> Self {
        self.cells = cells.into_iter().take(SHOWN).map(shortened).collect();
        self
    }

    /// With a question that stops the reading unless the user gives it a role. Each answer is what
    /// to call it, and an edit.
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

/// The edit that gives a role to a part of a file, or with no name to the file.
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
}

impl Plan {
    /// Fails with the first question that is still open.
    pub fn check(&self) -> Result<()> {
        let question = self.parts.iter().find_map(|part| part.question.clone());
        question.map_or(Ok(()), |it| Err(Error::Unsuitable(it)))
    }

    /// The columns and rows of numbers that are not read as counts, and the files that are not read.
    pub fn unused(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for part in self.parts.iter().filter(|it| it.read.is_none()) {
            let name = match (part.name.as_str(), part.role) {
                ("", Role::Ignore) => &part.file,
                ("", Role::Metadata)
                    if !self
                        .parts
                        .iter()
                        .any(|it| it.file == part.file && it.role == Role::Group) =>
                {
                    &part.file
                }
                (_, role) if role.is_unused_numbers() => &part.name,
                _ => continue,
            };
            names.extend(Some(name.as_str()).filter(|it| !names.contains(it)));
        }
        names
    }

    /// `file part role evidence`. The role is `NA` while a question is open.
    pub fn table(&self) -> Table {
        let rows = self.parts.iter().map(|part| {
            let name = Some(part.name.as_str()).filter(|it| !it.is_empty());
            let role = part.question.is_none().then_some(part.role.name());
            let (file, evidence) = (part.file.as_str(), part.evidence.as_str());
            [
                file.into(),
                name.unwrap_or("file").into(),
                role.into(),
                evidence.into(),
            ]
        });
        Table::new(["file", "part", "role", "evidence"], rows)
    }
}

/// Makes a plan from guesses and the user's edits.
#[derive(Debug)]
pub struct Planner<'a> {
    pub settings: &'a Settings,
    pub plan: Plan,
    /// For each edit, whether a part has taken it.
    is_used: Vec<bool>,
}

impl<'a> Planner<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        let (plan, is_used) = (Plan::default(), vec![false; settings.edits.len()]);
        Self {
            settings,
            plan,
            is_used,
        }
    }

    /// The role among `choices` that the user has last given to a part with any of these names, of
    /// which the empty one is the file itself. A file may be named without its folder.
    pub fn given(&mut self, file: &str, names: &[&str], choices: &[Role]) -> Option<Role> {
        let is_file = |text: &str| {
            (file.strip_suffix(text)).is_some_and(|it| it.is_empty() || it.ends_with(['/', '\\']))
        };
        let is_part = |text: &str, name: &str| match text.strip_suffix(name) {
            _ if name.is_empty() => is_file(text.strip_suffix(":file").unwrap_or(text)),
            Some(start) => start.is_empty() || start.strip_suffix(':').is_some_and(is_file),
            None => false,
        };
        let mut role = None;
        for (edit, is_used) in self.settings.edits.iter().zip(&mut self.is_used) {
            if choices.contains(&edit.role) && names.iter().any(|it| is_part(&edit.part, it)) {
                (*is_used, role) = (true, Some(edit.role));
            }
        }
        role
    }

    /// Adds a part to the plan, and gives its role: the user's, or else the guess.
    pub fn settle(&mut self, mut part: Part) -> Role {
        if let Some(role) = self.given(&part.file, &[&part.name], &part.choices) {
            (part.role, part.evidence, part.question) = (role, CHOSEN.to_owned(), None);
        }
        let role = part.role;
        self.plan.parts.push(part);
        role
    }

    /// Settles whether a file's names are a classifier's. `sign` is the evidence that they are.
    pub fn are_predicted(&mut self, file: &str, sign: Option<&str>) -> bool {
        let guess = match (self.settings.labels, sign) {
            (Labels::Known, _) => (Role::Known, CHOSEN),
            (Labels::Predicted, _) => (Role::Predicted, CHOSEN),
            (Labels::Auto, Some(sign)) => (Role::Predicted, sign),
            (Labels::Auto, None) => (Role::Known, "no sign of a classifier"),
        };
        let part = Part::new(file, "names", guess, &[Role::Known, Role::Predicted]);
        self.settle(part) == Role::Predicted
    }

    /// The edits that no part has taken.
    pub fn unused_edits(&self) -> impl Iterator<Item = &Edit> {
        let edits = self.settings.edits.iter().zip(&self.is_used);
        edits.filter(|it| !it.1).map(|it| it.0)
    }
}

/// The evidence of a role that the user gave.
pub const CHOSEN: &str = "your choice";
