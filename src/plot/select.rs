//! What a link or a mark selects: a change to the page's address.

use std::fmt::{self, Display, Write};

/// Keys of the address with their new values, as a query string. An empty value clears its key.
///
/// ```
/// let select = otulab::plot::Select::view("otus").with("species", "Escherichia coli");
/// assert_eq!(select.to_string(), "view=otus&species=Escherichia+coli");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Select(String);

impl Select {
    /// Sets one key.
    pub fn key(key: &str, value: impl Display) -> Self {
        Self::default().with(key, value)
    }

    /// Opens a view.
    pub fn view(name: &str) -> Self {
        Self::key("view", name)
    }

    /// Also sets `key`.
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.push(key, &value.to_string());
        self
    }

    fn push(&mut self, key: &str, value: &str) {
        self.0
            .extend([if self.0.is_empty() { "" } else { "&" }, key, "="]);
        for byte in value.bytes() {
            match byte {
                b' ' => self.0.push('+'),
                b'-' | b'.' | b'_' | b',' | b':' => self.0.push(byte.into()),
                _ if byte.is_ascii_alphanumeric() => self.0.push(byte.into()),
                _ => write!(self.0, "%{byte:02X}").expect("a string takes any text"),
            }
        }
    }
}

impl Display for Select {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
