//! The user's edits of a plan.

use super::{Part, Place};
use crate::settings::{Edit, HeaderPattern, Labels, Role, Settings};

/// Everything that the user has said about how to read the files.
#[derive(Debug)]
pub struct Choices<'a> {
    pub settings: &'a Settings,
    /// The edits that the settings `labels` and `header` imply, followed by the explicit edits. A later edit
    /// wins.
    edits: Vec<Edit>,
}

impl<'a> Choices<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        let labels = match settings.labels {
            Labels::Auto => None,
            Labels::Known => Some(("names".to_owned(), Role::Known)),
            Labels::Predicted => Some(("names".to_owned(), Role::Predicted)),
        };
        let header = Some(settings.header).filter(|pattern| *pattern != HeaderPattern::Auto);
        let header = header.map(|pattern| (format!("header {pattern}"), Role::Species));
        let shorthands = labels.into_iter().chain(header);
        let shorthands = shorthands.map(|(part, role)| Edit { part, role });
        let edits = shorthands.chain(settings.edits.iter().cloned()).collect();
        Self { settings, edits }
    }

    /// The last of the `allowed` roles that the user gave to a part with any of these names. The empty
    /// name stands for the file itself.
    pub fn role(&self, file: &str, names: &[&str], allowed: &[Role]) -> Option<Role> {
        let applies = |edit: &&Edit| {
            allowed.contains(&edit.role) && names.iter().any(|name| edit.is_of(file, name))
        };
        Some(self.edits.iter().rfind(applies)?.role)
    }

    /// Applies the user's role to a part, if the user gave it one.
    pub fn settle(&self, part: Part) -> Part {
        match self.role(&part.file, &[&part.name], &part.choices) {
            Some(role) => part.chosen(role),
            None => part,
        }
    }

    /// The part that says whether a file's names are predicted. `sign` is the evidence that they are.
    pub fn names(&self, file: &str, sign: Option<&str>) -> Part {
        let guess = sign.map_or(
            (
                Role::Known,
                "nothing suggests that a classifier gave the names",
            ),
            |sign| (Role::Predicted, sign),
        );
        let part = Part::new(file, "names", guess, &[Role::Known, Role::Predicted]);
        self.settle(part.at(Place::Names))
    }

    /// The edits that name none of the parts, or give a role that the part cannot have.
    pub fn unused(&self, parts: &[Part]) -> impl Iterator<Item = &Edit> {
        let takes = |part: &Part, edit: &Edit| {
            let is_by_number =
                |column: usize| edit.is_of(&part.file, &format!("column {}", column + 1));
            part.choices.contains(&edit.role)
                && (edit.is_of(&part.file, &part.name)
                    || matches!(part.place, Place::Column(column) if is_by_number(column)))
        };
        self.settings
            .edits
            .iter()
            .filter(move |edit| !parts.iter().any(|part| takes(part, edit)))
    }
}

impl Edit {
    /// Whether this edit applies to a part of a file. The user may omit the folder, or the whole file name.
    fn is_of(&self, file: &str, part: &str) -> bool {
        let is_file = |text: &str| {
            file.strip_suffix(text)
                .is_some_and(|folder| folder.is_empty() || folder.ends_with(['/', '\\']))
        };
        match self.part.strip_suffix(part) {
            _ if part.is_empty() => is_file(self.part.strip_suffix(":file").unwrap_or(&self.part)),
            Some(start) => start.is_empty() || start.strip_suffix(':').is_some_and(is_file),
            None => false,
        }
    }
}
