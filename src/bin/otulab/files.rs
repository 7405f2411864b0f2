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

/// A file of at most so many bytes is read at once.
const SMALL: u64 = 256 << 10;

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
                let source = read(path, &name, room).map_err(|it| unreadable(&name, &it))?;
                let source = source.ok_or_else(|| Limits::COMMAND_LINE.too_many_bytes(&name))?;
                room -= source.bytes.len() as u64;
                sources.push(source);
            }
            SESSION.add_files(id, sources);
        }
        SESSION.sources(id)
    }
}

/// A file, or the bytes of a pipe unless there are more than `room`.
fn read(path: PathBuf, name: &str, room: u64) -> io::Result<Option<Source>> {
    let mut source = Source::new(name, []);
    let reader: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ if path.metadata().map(|it| it.is_file() && it.len() > SMALL)? => {
            source.path = Some(path);
            return Ok(Some(source));
        }
        _ => Box::new(File::open(path)?),
    };
    let length = reader.take(room + 1).read_to_end(&mut source.bytes)?;
    Ok((length as u64 <= room).then_some(source))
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
