//! What the page knows, apart from how it is drawn.
//!
//! [`address`] holds what the user has chosen, and [`data`] turns that into an analysis by way of
//! the worker in [`mod@backend`]. Any of them may raise [`alerts`].

pub mod address;
pub mod alerts;
pub mod backend;
pub mod data;

pub use address::Address;
pub use address::Current;
pub use address::Key;
pub use address::Keys;
pub use address::keys;
pub use address::keys::{
    CUTOFF, EMBED, EXAMPLE, FLOOR, HIGH_QUALITY, IDENTITY, KEEP_ALL, LABELS, LESSON, LINK,
    MAX_ERRORS, METHOD, MIN_SIZE, OTHER, OWN, PER_SPECIES, PICK, RANK, RECORD, REGION, ROWS, SEED,
    SPECIES, STEP, STRAND, STRIP, TAXON, THREADS, THRESHOLD, TRUNCATE, TYPED, VIEW, WITHHELD,
    is_method_replaced, method, method_of,
};
pub use address::route;
pub use backend::{Failure, Latest, Origin};
pub use data::{
    Analysis, Data, Loaded, Phase, Reading, Source, backend, example_ready, genome_curves,
    load_reference, loaded, open_files, own_reference, rests_on_own_reference, set_reference,
    settings, source,
};
