//! Writes FASTA. Characters that would break a header are replaced with `_`.

use std::{
    fmt::Display,
    io::{self, Write},
};

/// Writes one record, with `;key=value;` for each of `fields` that has a value.
pub fn write(
    out: &mut dyn Write,
    id: &str,
    fields: &[(&str, Option<&str>)],
    bases: &dyn Display,
) -> io::Result<()> {
    let word = |text: &str| text.replace(|character| !fits_header(character), "_");
    write!(out, ">{}", word(id))?;
    let mut end = "";
    for (key, value) in fields {
        if let Some(value) = value {
            write!(out, ";{key}={}", word(value))?;
            end = ";";
        }
    }
    writeln!(out, "{end}\n{bases}")
}

/// Whether a character can stand in a field of a FASTA header.
pub(crate) fn fits_header(character: char) -> bool {
    !(character.is_whitespace() || character.is_control() || character == ';')
}
