//! The files that commands read and write.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use otulab::{
    input::{
        FilesId, Source,
        examples::{self, Example},
    },
    limits::Limits,
};

use crate::SESSION;

/// The bytes of some files.
pub fn sources(paths: &[PathBuf]) -> io::Result<Vec<Source>> {
    let mut room = Limits::COMMAND_LINE.bytes;
    let source = |path: &PathBuf| {
        let name = path.display().to_string();
        let bytes = read(path, room).map_err(|error| {
            io::Error::other(format!("{name}: The file cannot be read: {error}."))
        })?;
        let bytes = bytes.ok_or_else(|| Limits::COMMAND_LINE.too_many_bytes(&name))?;
        room -= bytes.len() as u64;
        Ok(Source::new(name, bytes))
    };
    paths.iter().map(source).collect()
}

/// Gives the session an example's files and then others, as one set.
pub fn open(example: Option<&Example>, paths: &[PathBuf]) -> io::Result<FilesId> {
    static OPENED: AtomicU32 = AtomicU32::new(0);
    if let (Some(example), []) = (example, paths) {
        return Ok(example.id());
    }
    let id = FilesId(examples::ALL.len() as u32 + OPENED.fetch_add(1, Relaxed));
    let mut all = example.map_or(Vec::new(), Example::sources);
    all.append(&mut sources(paths)?);
    SESSION.add_files(id, all);
    Ok(id)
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
