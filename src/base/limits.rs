//! How much data is accepted. Past a limit a job is refused before memory runs out.

use crate::{Error, Result, words};

/// The longest sequence that can be aligned: its scores must fit 16 bits.
pub const MAX_LENGTH: usize = 5_000;

/// The most that one analysis may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes of all files together, once unpacked. For raw reads, only the distinct sequences count.
    pub bytes: u64,
    /// Records of all files together.
    pub records: u64,
    /// Pairs whose identity is stored.
    pub pairs: u64,
    /// Bytes of cached results. Results that are in use are kept even beyond this limit.
    pub cache: u64,
}

impl Limits {
    /// Fits the 32-bit memory of a browser tab.
    pub const PAGE: Self = Self {
        bytes: 256 << 20,
        records: 200_000,
        pairs: 25_000_000,
        cache: 512 << 20,
    };

    /// The bytes of gzipped files that a tab can hold. Raw reads are unpacked a little at a time.
    pub const PAGE_GZIPPED: u64 = 600 << 20;

    /// Fits 6 GB of memory.
    pub const COMMAND_LINE: Self = Self {
        bytes: 1 << 30,
        records: 2_000_000,
        pairs: 100_000_000,
        cache: u64::MAX,
    };

    /// Fails if `file` brings the records to more than the limit.
    pub fn check_records(&self, file: &str, records: u64) -> Result<()> {
        if records <= self.records {
            return Ok(());
        }
        let limit = words::counted(self.records, "record");
        Err(Error::TooLarge(format!(
            "{file}: The data has over {limit}, which is the limit."
        )))
    }

    /// The error for a file that takes the data past the limit on bytes.
    pub fn too_many_bytes(&self, file: &str) -> Error {
        let limit = words::count(self.bytes >> 20);
        Error::TooLarge(format!(
            "{file}: The unpacked data is over {limit} MB, which is the limit."
        ))
    }
}
