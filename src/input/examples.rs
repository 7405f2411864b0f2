//! The built-in examples: the files in `assets/examples`, catalogued by `build.rs`.

use super::FilesId;
use crate::{Error, Result};

/// A built-in dataset.
#[derive(Debug, PartialEq, Eq)]
pub struct Example {
    /// What `--example` and the page's address call it.
    pub name: &'static str,
    /// A few words, for a menu.
    pub title: &'static str,
    /// What it is.
    pub about: &'static str,
    /// Where it comes from.
    pub source: &'static str,
    /// Its files, by name.
    pub files: &'static [File],
}

/// A file of an example. The command line carries its bytes, and the page downloads them.
#[derive(Debug, PartialEq, Eq)]
pub struct File {
    pub name: &'static str,
    /// In bytes.
    pub size: u64,
    #[cfg(feature = "cli")]
    bytes: &'static [u8],
}

/// Every example, in the order of the menu. The page opens on the first.
pub static ALL: &[Example] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// The example of this name, in any letter case.
///
/// ```
/// use otulab::input::examples;
///
/// assert_eq!(examples::find("Twelve").unwrap().files[0].name, "twelve.fasta");
/// assert!(examples::find("dozen").unwrap_err().to_string().contains("familiar, twelve"));
/// ```
pub fn find(name: &str) -> Result<&'static Example> {
    ALL.iter()
        .find(|example| example.name.eq_ignore_ascii_case(name.trim()))
        .ok_or_else(|| {
            let names: Vec<_> = ALL.iter().map(|example| example.name).collect();
            Error::unsuitable(format!(
                "There is no example “{name}”. Choose one of {}.",
                names.join(", ")
            ))
        })
}

/// The example whose [`id`](Example::id) this is.
pub fn with_id(id: FilesId) -> Option<&'static Example> {
    ALL.get(id.0 as usize)
}

impl Example {
    /// The id of its set of files. The examples take the first ids, and the user's files take the later ones.
    pub fn id(&self) -> FilesId {
        FilesId(
            ALL.iter()
                .take_while(|other| other.name != self.name)
                .count() as u32,
        )
    }

    /// The bytes that the page must download.
    pub fn size(&self) -> u64 {
        self.files.iter().map(|file| file.size).sum()
    }

    /// Its files, as if the user had given them.
    #[cfg(feature = "cli")]
    pub fn sources(&self) -> Vec<super::Source> {
        let source = |file: &File| super::Source::new(file.name, file.bytes);
        self.files.iter().map(source).collect()
    }
}
