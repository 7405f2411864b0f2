//! The files that commands read and write.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use otulab::{
    input::{
        FilesId, Source, Store,
        examples::{self, Example},
        unreadable,
    },
    limits::Limits,
};

use crate::SESSION;

/// A file up to this size is read whole. A larger file is opened by its path when it is needed.
const SMALL: u64 = 256 << 10;

/// The example and the paths of a set of files that has not been read yet.
type Unread = Option<(Option<&'static Example>, Vec<PathBuf>)>;

static SETS: Mutex<Vec<Unread>> = Mutex::new(Vec::new());

/// Registers an example's files and some paths as one set. The files are read when a step needs them.
pub fn open(example: Option<&'static Example>, paths: Vec<PathBuf>) -> FilesId {
    if let (Some(example), []) = (example, &paths[..]) {
        return example.id();
    }
    let mut sets = SETS.lock().unwrap_or_else(PoisonError::into_inner);
    sets.push(Some((example, paths)));
    FilesId((examples::ALL.len() + sets.len() - 1) as u32)
}

/// Reads each set of files into the session only once, because a pipe cannot be read twice.
pub struct Disk;

impl Store for Disk {
    fn sources(&self, id: FilesId) -> otulab::Result<Arc<[Source]>> {
        let at = (id.0 as usize).checked_sub(examples::ALL.len());
        let mut sets = SETS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((example, paths)) = at.and_then(|at| sets[at].take()) {
            let mut sources = example.map_or(Vec::new(), Example::sources);
            let mut room = Limits::COMMAND_LINE.bytes;
            for path in paths {
                let name = path.display().to_string();
                let source = read(path, &name, room).map_err(|error| unreadable(&name, &error))?;
                let source = source.ok_or_else(|| Limits::COMMAND_LINE.too_many_bytes(&name))?;
                room -= source.bytes.len() as u64;
                sources.push(source);
            }
            SESSION.add_files(id, sources);
        }
        SESSION.sources(id)
    }
}

/// Opens a file or reads a pipe. Returns `None` if there are more than `room` bytes.
fn read(path: PathBuf, name: &str, room: u64) -> io::Result<Option<Source>> {
    let mut source = Source::new(name, []);
    let reader: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ if path
            .metadata()
            .map(|metadata| metadata.is_file() && metadata.len() > SMALL)? =>
        {
            source.path = Some(path);
            return Ok(Some(source));
        }
        _ => Box::new(File::open(path)?),
    };
    let length = reader.take(room + 1).read_to_end(&mut source.bytes)?;
    Ok((length as u64 <= room).then_some(source))
}

/// Writes a new file. An existing file is never replaced, because it might hold a user's reads.
pub fn create(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let written = File::create_new(path).and_then(|file| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    });
    written.map_err(|error| {
        let cause = match error.kind() {
            io::ErrorKind::AlreadyExists => {
                "This file already exists, so nothing was written. Move the file, or choose another name".to_owned()
            }
            _ => format!("The file cannot be written: {error}"),
        };
        io::Error::other(format!("{}: {cause}.", path.display()))
    })
}

/// Checks before a long run that [`create`] will succeed. The test file is removed again.
pub fn check_new(path: &Path) -> io::Result<()> {
    create(path, |_| Ok(()))?;
    fs::remove_file(path)
}
