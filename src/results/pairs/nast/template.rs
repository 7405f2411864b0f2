//! Reads a NAST template.

use crate::{
    align::Template,
    input::{Source, entries::Entries, unpack::Unpacker},
    limits::Limits,
    results::prelude::*,
};

impl Template {
    /// Where the site keeps the bundled template.
    pub const FILE: &str = "reference/template.fasta.gz";

    /// The template that is built into the command line. The page downloads the same file instead.
    #[cfg(feature = "cli")]
    pub fn bundled() -> Source {
        Source::new(
            Self::FILE,
            include_bytes!("../../../../assets/reference/template.fasta.gz"),
        )
    }

    /// Reads aligned FASTA.
    pub fn read(source: &Source, limits: &Limits) -> Result<Self> {
        let mut template = Self::default();
        for file in Unpacker::new(limits).unpack(std::slice::from_ref(source))? {
            for entry in Entries::new(&file.name, &file.text()?) {
                let entry = entry?;
                let row: Vec<u8> = entry.body.bytes().filter(u8::is_ascii_graphic).collect();
                if !template.add(&entry.sequence()?, &row) {
                    return Err(Error::unsuitable(format!(
                        "{}, line {}: This sequence does not fit the template. A template must be \
                         aligned FASTA in which every sequence has the same number of columns.",
                        file.name, entry.line
                    )));
                }
            }
        }
        match template.genes() {
            0 => Err(Error::unsuitable(format!(
                "{}: The template has no sequences.",
                source.name
            ))),
            _ => Ok(template),
        }
    }
}
