//! Writes FASTA, with headers in which users' text stays one harmless word.

use std::{
    fmt::Display,
    io::{self, Write},
};

/// Writes one record, with `;key=value;` for each of `fields` that has a value.
pub fn write(
    out: &mut dyn Write,
    id: &str,
    fields: &[(&str, Option<&str>)],
    letters: &dyn Display,
) -> io::Result<()> {
    let word = |text: &str| text.replace(|letter| !fits_header(letter), "_");
    write!(out, ">{}", word(id))?;
    let mut end = "";
    for (key, value) in fields {
        if let Some(value) = value {
            write!(out, ";{key}={}", word(value))?;
            end = ";";
        }
    }
    writeln!(out, "{end}\n{letters}")
}

/// Whether a letter can stand in a field of a FASTA header.
pub(crate) fn fits_header(letter: char) -> bool {
    !(letter.is_whitespace() || letter.is_control() || letter == ';')
}
