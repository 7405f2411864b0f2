//! The files that commands read and write.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use clap::{
    Args,
    builder::{PossibleValue, PossibleValuesParser},
};
use otulab::input::{Source, examples};

use crate::session::LIMITS;

/// What to read.
#[derive(Args)]
pub struct Files {
    /// Sequences, taxonomies, count tables or distances, in any mix; - is standard input
    #[arg(value_name = "FILE", required_unless_present = "example")]
    files: Vec<PathBuf>,
    /// A built-in dataset
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = example_names())]
    example: Option<String>,
}

fn example_names() -> PossibleValuesParser {
    (examples::ALL.iter())
        .map(|example| PossibleValue::new(example.name).help(example.title))
        .into()
}

impl Files {
    /// The one file that an option names.
    pub fn of(path: &Path) -> Self {
        Self {
            files: vec![path.to_owned()],
            example: None,
        }
    }

    /// The example, if one is named.
    pub fn example(&self) -> otulab::Result<Option<&'static examples::Example>> {
        self.example.as_deref().map(examples::find).transpose()
    }

    /// The example's bytes, and then each file's.
    pub fn sources(&self) -> io::Result<Vec<Source>> {
        let mut sources = (self.example()?).map_or(Vec::new(), examples::Example::sources);
        let mut room = LIMITS.bytes;
        for path in &self.files {
            let name = path.display().to_string();
            let bytes = read(path, room).map_err(|error| {
                io::Error::other(format!("{name}: The file cannot be read: {error}."))
            })?;
            let bytes = bytes.ok_or_else(|| LIMITS.too_many_bytes(&name))?;
            room -= bytes.len() as u64;
            sources.push(Source::new(name, bytes));
        }
        Ok(sources)
    }
}

/// The bytes of a file or a pipe, unless there are more than `room`.
fn read(path: &Path, room: u64) -> io::Result<Option<Vec<u8>>> {
    let reader: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else if path.metadata()?.len() > room {
        return Ok(None);
    } else {
        Box::new(File::open(path)?)
    };
    let mut bytes = Vec::new();
    let length = reader.take(room + 1).read_to_end(&mut bytes)?;
    Ok((length as u64 <= room).then_some(bytes))
}

/// Writes a new file. It never replaces one, which might be a user's reads.
pub fn create(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let written = File::create_new(path).and_then(|file| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    });
    written.map_err(|error| {
        let cause = match error.kind() {
            io::ErrorKind::AlreadyExists => {
                "The file exists, and is never replaced. Move it, or choose another name".to_owned()
            }
            _ => format!("The file cannot be written: {error}"),
        };
        io::Error::other(format!("{}: {cause}.", path.display()))
    })
}

/// Fails now if [`create`] would after a long run. It leaves no file to block a second try.
pub fn check_new(path: &Path) -> io::Result<()> {
    create(path, |_| Ok(()))?;
    fs::remove_file(path)
}
