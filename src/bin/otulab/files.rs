//! The files that commands read and write.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use otulab::{
    Error,
    input::{
        FilesId, Source, Store,
        examples::{self, Example},
    },
    limits::Limits,
};

use crate::SESSION;

/// An example and some paths, until they are read.
type Unread = Option<(Option<&'static Example>, Vec<PathBuf>)>;

static SETS: Mutex<Vec<Unread>> = Mutex::new(Vec::new());

/// Names an example's files and then others as one set. They are read when a step needs them.
pub fn open(example: Option<&'static Example>, paths: Vec<PathBuf>) -> FilesId {
    if let (Some(example), []) = (example, &paths[..]) {
        return example.id();
    }
    let mut sets = SETS.lock().unwrap_or_else(PoisonError::into_inner);
    sets.push(Some((example, paths)));
    FilesId((examples::ALL.len() + sets.len() - 1) as u32)
}

/// Reads each set into the session, once: a pipe gives its bytes no second time.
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
                let bytes = read(&path, room).map_err(|error| {
                    Error::unsuitable(format!("{name}: The file cannot be read: {error}."))
                })?;
                let bytes = bytes.ok_or_else(|| Limits::COMMAND_LINE.too_many_bytes(&name))?;
                room -= bytes.len() as u64;
                sources.push(Source::new(name, bytes));
            }
            SESSION.add_files(id, sources);
        }
        SESSION.sources(id)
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
