//! Takes files out of gzip, xz, zip and `.qza`, and turns their bytes into text.

use std::{
    borrow::Cow,
    io::{self, Cursor, Read},
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;
use unicode_normalization::{UnicodeNormalization, is_nfc};
use zip::ZipArchive;

use super::{Source, fault, feed::Body, unreadable};
use crate::{Arrange, Error, Result, limits::Limits};

/// How many archives may lie inside one another: a zip of `.qza` files of gzipped reads has three.
const MAX_DEPTH: usize = 4;

/// A compressed file that unpacks to more than this is measured before any memory is allocated for it.
const TRUSTED_BYTES: u64 = 64 << 20;

pub(crate) const GZIP: &[u8] = b"\x1f\x8b";

const XZ: &[u8] = b"\xFD7zXZ";
/// The memory that unpacking an xz file may take, in KB. The strongest preset of `xz` needs half as much.
const XZ_MEMORY: u32 = 128 << 10;

/// How many lines with non-ASCII characters are used to detect the encoding.
const TELLING_LINES: usize = 10_000;

const RECOMPRESS: &str = "Unpack it first, or compress it with gzip or zip.";
const SAVE_AS_TEXT: &str = "Save the sequences as plain text in FASTA format.";
const USABLE: &str = "Open sequences (FASTA or FASTQ), a table or a distance matrix.";

/// How a kind of file starts, what it is, and what to do about it.
type Declined = (&'static [u8], &'static str, &'static str);

const DECLINED: &[Declined] = &[
    (b"%PDF", "a PDF", SAVE_AS_TEXT),
    (b"\x89PNG", "an image", USABLE),
    (b"\xFF\xD8\xFF", "an image", USABLE),
    (b"{\\rtf", "rich text (RTF)", SAVE_AS_TEXT),
    (
        b"\xD0\xCF\x11\xE0",
        "an old Excel or Word file",
        "Save a table as .xlsx or CSV, and sequences as plain text.",
    ),
    (b"BZh9", "compressed with bzip2", RECOMPRESS),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd", RECOMPRESS),
    (b"7z\xBC\xAF", "a 7-Zip archive", RECOMPRESS),
    (b"Rar!", "a RAR archive", RECOMPRESS),
    (
        b"X\n\0\0",
        "an R object (.rds)",
        "In R, write it out with write.csv().",
    ),
    (
        b"BAM\x01",
        "a BAM file",
        "Convert it with “samtools fastq”.",
    ),
];

/// A single file, taken out of any archive.
#[derive(Clone, Debug)]
pub struct Unpacked<'a> {
    /// Its name; for a member of an archive, `archive/member`.
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
    /// The source of a long FASTQ file, if `bytes` holds only its first entries.
    pub body: Option<Body<'a>>,
    pub is_workbook: bool,
    /// Whether it is from a QIIME 2 artifact that a classifier made.
    pub is_classified: bool,
    /// Whether it is from a zip file, and not the data of a QIIME 2 artifact.
    pub is_member: bool,
}

impl<'a> Unpacked<'a> {
    fn new(name: String, bytes: Cow<'a, [u8]>) -> Self {
        Self {
            name: composed(name.into()).into_owned(),
            bytes,
            body: None,
            is_workbook: false,
            is_classified: false,
            is_member: false,
        }
    }

    /// Whether it is HDF5, as a BIOM 2 table is.
    pub fn is_hdf5(&self) -> bool {
        self.bytes.starts_with(b"\x89HDF")
    }

    /// Whether it is, or by its name should be, a sequencer's ABIF file.
    pub fn is_trace(&self) -> bool {
        self.bytes.starts_with(b"ABIF")
            || (has_trace_name(&self.name) && !self.bytes.starts_with(b">"))
    }

    /// Whether it is a PDF or an image, and so cannot hold data.
    pub fn is_picture(&self) -> bool {
        DECLINED[..3]
            .iter()
            .any(|kind| self.bytes.starts_with(kind.0))
    }

    /// The error for a kind of file that cannot be read. `what` is a phrase such as “a PDF”.
    pub(crate) fn decline(&self, what: &str, remedy: &str) -> Error {
        let cause = format!("This file is {what}, which cannot be read here.");
        let otherwise = match self.is_member {
            true => " If you do not need this file, unpack the archive and open the other files.",
            false => "",
        };
        fault(&self.name, None, &cause, &[remedy, otherwise].concat())
    }

    /// Its text, with every line ended by `\n` alone. Fails if it is empty or not text.
    pub fn text(&self) -> Result<Cow<'_, str>> {
        if let Some((_, what, remedy)) = DECLINED.iter().find(|kind| self.bytes.starts_with(kind.0))
        {
            return Err(self.decline(what, remedy));
        } else if self.bytes.get(257..262) == Some(b"ustar") {
            let remedy = "Unpack it first, or pack its files with zip.";
            return Err(self.decline("a tar archive", remedy));
        }
        let text = plain_text(&self.bytes);
        if text.trim_start().is_empty() {
            let remedy = "Check that it was saved or downloaded in full.";
            Err(fault(&self.name, None, "The file is empty.", remedy))
        } else if text.contains('\0') {
            Err(self.decline("binary data", USABLE))
        } else {
            Ok(text)
        }
    }
}

/// Bytes as text, with every line ended by `\n` alone.
pub(crate) fn plain_text(bytes: &[u8]) -> Cow<'_, str> {
    let text = composed(decode(bytes));
    match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        false => text,
    }
}

/// Bytes as text, in the encoding that their byte-order mark states or else that fits them best.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, and lines of ASCII tell it nothing.
    let lines = (!bytes.is_ascii()).then(|| bytes.split_inclusive(|byte| b"\r\n".contains(byte)));
    let telling = lines.into_iter().flatten().filter(|line| !line.is_ascii());
    for line in telling.take(TELLING_LINES) {
        detector.feed(line, false);
    }
    detector.feed(b"\n", true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// Joins each accent to its letter (Unicode NFC). macOS stores the two apart, so the same name could otherwise
/// differ between files.
pub(crate) fn composed(text: Cow<str>) -> Cow<str> {
    match text.is_ascii() || is_nfc(&text) {
        true => text,
        false => text.nfc().collect(),
    }
}

/// Unpacks files, and checks that all of them together stay within the limit on bytes.
#[derive(Debug)]
pub struct Unpacker<'l> {
    limits: &'l Limits,
    left: u64,
    /// Whether long FASTQ files are streamed instead of loaded, so that they do not count towards the limit.
    pub streams: bool,
}

impl<'l> Unpacker<'l> {
    pub fn new(limits: &'l Limits) -> Self {
        Self {
            limits,
            left: limits.bytes,
            streams: false,
        }
    }

    /// Returns the files in `sources`. An archive is replaced by its members, sorted by name.
    pub fn unpack<'a>(mut self, sources: &'a [Source]) -> Result<Vec<Unpacked<'a>>> {
        let mut files = Vec::new();
        for source in sources {
            self.open(source.name.clone(), source.body(), 0, &mut files)?;
        }
        Ok(files)
    }

    /// Loads the whole of a FASTQ file that would otherwise be streamed.
    pub fn load<'a>(mut self, name: &str, body: &'a Body) -> Result<Unpacked<'a>> {
        let mut files = Vec::new();
        let body = match body {
            Body::Bytes(bytes) => Body::Bytes(Cow::Borrowed(bytes)),
            Body::Path(path) => Body::Path(path.clone()),
        };
        self.open(name.to_owned(), body, 0, &mut files)?;
        Ok(files.remove(0))
    }

    fn open<'a>(
        &mut self,
        name: String,
        body: Body<'a>,
        depth: usize,
        files: &mut Vec<Unpacked<'a>>,
    ) -> Result<()> {
        if let Some(head) = self.streams.then(|| body.head(&name)).flatten() {
            let held = match &body {
                Body::Bytes(Cow::Owned(bytes)) => bytes.len(),
                _ => 0,
            };
            self.spend(&name, (held + head.len()) as u64)?;
            let body = Some(body);
            files.push(Unpacked {
                body,
                ..Unpacked::new(name, head.into_bytes().into())
            });
            return Ok(());
        }
        let bytes = match body {
            Body::Bytes(bytes) => bytes,
            Body::Path(path) => {
                let failed = |error| unreadable(&name, &error);
                self.check(&name, path.metadata().map_err(failed)?.len())?;
                std::fs::read(path).map_err(failed)?.into()
            }
        };
        let is_compressed = bytes.starts_with(GZIP) || bytes.starts_with(XZ);
        let is_zip = bytes.starts_with(b"PK\x03\x04");
        if (is_compressed || is_zip) && depth == MAX_DEPTH {
            let cause = "The file holds too many archives inside one another.";
            return Err(fault(&name, None, cause, "Unpack it first."));
        }
        let mut is_workbook = false;
        if is_compressed {
            let inner = match self.decompress(&name, &bytes) {
                // A damaged trace becomes a failed read, so that the rest of its plate can still be read.
                Err(Error::Input(_)) if has_trace_name(&name) => b"ABIF".to_vec(),
                inner => inner?,
            };
            drop(bytes);
            return self.open(name, Body::Bytes(inner.into()), depth + 1, files);
        } else if is_zip {
            let mut archive = ZipArchive::new(Cursor::new(&*bytes)).map_err(|_| damaged(&name))?;
            let size = archive.decompressed_size().unwrap_or(0);
            self.check(&name, size.try_into().unwrap_or(u64::MAX))?;
            is_workbook = archive.index_for_name("xl/workbook.xml").is_some();
            if !is_workbook {
                return self.open_zip(&name, &mut archive, depth, files);
            }
            // The spreadsheet reader unpacks without a limit, so the parts are measured first.
            for index in 0..archive.len() {
                let part = archive.by_index(index).map_err(|_| damaged(&name))?;
                self.spend(&name, self.measure(&name, part)?)?;
            }
        }
        self.spend(&name, bytes.len() as u64)?;
        files.push(Unpacked {
            is_workbook,
            ..Unpacked::new(name, bytes)
        });
        Ok(())
    }

    fn open_zip(
        &mut self,
        name: &str,
        archive: &mut ZipArchive<Cursor<&[u8]>>,
        depth: usize,
        files: &mut Vec<Unpacked<'_>>,
    ) -> Result<()> {
        let mut paths: Vec<String> = archive.file_names().map(str::to_owned).collect();
        paths.arrange();
        let has = |path: &str| paths.iter().any(|other| other == path);
        if has("word/document.xml") {
            let cause = "This file is a Word document.";
            return Err(fault(name, None, cause, SAVE_AS_TEXT));
        } else if has("content.xml") && has("mimetype") {
            let cause = "This file is in OpenDocument format.";
            return Err(fault(name, None, cause, "Save it as .xlsx or CSV."));
        }
        let artifact = paths
            .iter()
            .find_map(|path| path.strip_suffix("/VERSION"))
            .filter(|root| has(&format!("{root}/metadata.yaml")));
        let folder = artifact.map_or(String::new(), |root| format!("{root}/data/"));
        let action = artifact.map(|root| format!("{root}/provenance/action/action.yaml"));

        let (before, mut is_classified) = (files.len(), false);
        for path in &paths {
            let member = path.strip_prefix(&folder).filter(|member| is_data(member));
            if member.is_none() && Some(path) != action.as_ref() {
                continue;
            }
            let name = format!("{name}/{}", member.unwrap_or(path));
            let packed = archive.by_name(path).map_err(|_| {
                let cause =
                    "The archive is damaged, has a password or is packed in an unusual way.";
                fault(&name, None, cause, "Unpack it first.")
            })?;
            let size = packed.size();
            self.check(&name, size)?;
            let bytes = inflate(&name, packed, size)?.ok_or_else(|| damaged(&name))?;
            match member {
                Some(_) => self.open(name, Body::Bytes(bytes.into()), depth + 1, files)?,
                None => {
                    is_classified = String::from_utf8_lossy(&bytes).contains("action: classify")
                }
            }
        }
        if files.len() == before {
            return Err(fault(name, None, "The archive holds no data.", USABLE));
        }
        for file in &mut files[before..] {
            file.is_classified |= is_classified;
            file.is_member |= artifact.is_none();
        }
        Ok(())
    }

    fn decompress(&self, name: &str, packed: &[u8]) -> Result<Vec<u8>> {
        let open = || -> Box<dyn Read> {
            match packed.starts_with(XZ) {
                true => Box::new(XzReader::new_mem_limit(packed, true, XZ_MEMORY)),
                false => Box::new(MultiGzDecoder::new(packed)),
            }
        };
        if let Some(bytes) = inflate(name, open(), TRUSTED_BYTES)? {
            return Ok(bytes);
        }
        inflate(name, open(), self.measure(name, open())?)?.ok_or_else(|| damaged(name))
    }

    /// Counts the unpacked bytes without keeping them.
    fn measure(&self, name: &str, packed: impl Read) -> Result<u64> {
        let mut packed = packed.take(self.left.saturating_add(1));
        let size = io::copy(&mut packed, &mut io::sink()).map_err(|_| damaged(name))?;
        self.check(name, size).map(|()| size)
    }

    fn check(&self, name: &str, bytes: u64) -> Result<()> {
        (bytes <= self.left)
            .then_some(())
            .ok_or_else(|| self.limits.too_many_bytes(name))
    }

    fn spend(&mut self, name: &str, bytes: u64) -> Result<()> {
        self.check(name, bytes).map(|()| self.left -= bytes)
    }
}

/// Unpacks the bytes. Returns `None` if there are more than `most`.
fn inflate(name: &str, packed: impl Read, most: u64) -> Result<Option<Vec<u8>>> {
    let capacity = if most > TRUSTED_BYTES { most } else { 0 };
    let mut bytes = Vec::with_capacity(capacity as usize);
    let read = packed.take(most + 1).read_to_end(&mut bytes);
    read.map_err(|error| match error.kind() {
        io::ErrorKind::OutOfMemory => {
            Error::TooLarge(format!("{name}: There is not enough memory to unpack it."))
        }
        _ => damaged(name),
    })?;
    Ok((bytes.len() as u64 <= most).then_some(bytes))
}

fn has_trace_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = name.trim_end_matches(".gz");
    name.ends_with(".ab1") || name.ends_with(".abi")
}

/// Whether a member of an archive is neither a folder, nor hidden, nor a description of the rest.
fn is_data(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    const NOT_DATA: [&str; 5] = [
        "manifest",
        "metadata.yml",
        "thumbs.db",
        "desktop.ini",
        "md5sum.txt",
    ];
    let is_hidden = path.starts_with("__MACOSX") || name.starts_with('.');
    let is_description = name.starts_with("readme") || NOT_DATA.contains(&name.as_str());
    !(name.is_empty() || is_hidden || is_description)
}

pub(crate) fn damaged(name: &str) -> Error {
    let cause = "The compressed file is truncated or damaged.";
    fault(name, None, cause, "Download or copy it again.")
}
