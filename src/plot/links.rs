//! The links that lead from a number to what is behind it.

use std::fmt::Display;

use super::{Select, prose::literal};

impl Select {
    /// Selects a record in every view.
    pub fn record(id: impl Display) -> Self {
        Self::key("record", id)
            .with("species", "")
            .with("other", "")
    }

    /// Selects a species, or any other taxon, in every view.
    pub fn species(name: impl Display) -> Self {
        Self::key("species", name)
            .with("record", "")
            .with("other", "")
    }

    /// Selects two records, each by its id or the name of a taxon.
    pub fn records(a: impl Display, b: impl Display) -> Self {
        Self::key("record", a).with("other", b).with("species", "")
    }

    /// Opens a pair with its alignment.
    pub fn pair(a: impl Display, b: impl Display) -> Self {
        Self::records(a, b).in_view("compare").with("paste", "")
    }

    /// Also opens a view.
    pub fn in_view(self, name: &str) -> Self {
        self.with("view", name)
    }

    /// A link in [prose](super::prose), whose `text` may be a user's.
    pub fn link(&self, text: &str) -> String {
        format!("[{}](?{self})", literal(text))
    }
}
