//! The page's state, apart from how it is drawn.
//!
//! Start with [`address`], which holds what the user has chosen. [`data`] turns those choices into an analysis, by
//! asking the worker in [`mod@backend`]. Any of them may raise [`alerts`].

pub mod address;
pub mod alerts;
pub mod backend;
pub mod data;

pub use address::keys::{
    CUTOFF, EMBED, EXAMPLE, FLOOR, HIGH_QUALITY, IDENTITY, KEEP_ALL, LABELS, LESSON, LINK,
    MAX_ERRORS, METHOD, MIN_SIZE, OTHER, OWN, PER_SPECIES, PICK, RANK, RECORD, REGION, ROWS, SEED,
    SPECIES, STEP, STRAND, STRIP, TAXON, THREADS, THRESHOLD, TRUNCATE, TYPED, VIEW, WITHHELD,
    is_method_replaced, method, method_of,
};
pub use address::{Address, Current, Key, Keys, keys, route};
pub use backend::{Failure, Latest, Origin};
pub use data::{
    Analysis, Data, Loaded, Phase, Reading, Source, backend, example_ready, genome_curves,
    load_reference, loaded, open_files, own_reference, set_reference, settings, source,
    uses_own_reference,
};
