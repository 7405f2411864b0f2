//! The address keys that several views share. A key that only one view uses is declared in that view's file.

use std::num::NonZeroU32;

use otulab::{
    Threshold,
    cluster::Method,
    input::examples,
    settings::{NAMES, Scope, Setting, Settings},
};

use super::{Current, Key, Keys, route};
use crate::state::backend::remote;

/// The built-in dataset.
pub const EXAMPLE: Key = Key::new("example").checked(|name| {
    examples::find(name)
        .map(drop)
        .map_err(|error| error.to_string())
});
/// The user's own files, numbered in the order in which they were opened.
pub const OWN: Key = Key::new("own").checked(positive);
/// Files on the web, such as those of a class.
pub const LINK: Key = Key::new("data").checked(|link| remote::locate(link).map(drop));
// The settings that a view has a control for.
pub const REGION: Key = Key::new(NAMES.region);
pub const PER_SPECIES: Key = Key::new(NAMES.per_species);
pub const FLOOR: Key = Key::new(NAMES.floor);
pub const IDENTITY: Key = Key::new(NAMES.identity);
pub const HIGH_QUALITY: Key = Key::new(NAMES.high_quality);
pub const KEEP_ALL: Key = Key::new(NAMES.keep_all);
pub const STRAND: Key = Key::new(NAMES.strand);
pub const SEED: Key = Key::new(NAMES.seed);
pub const RANK: Key = Key::new(NAMES.rank);
pub const TAXON: Key = Key::new(NAMES.taxon);
pub const LABELS: Key = Key::new(NAMES.labels);
pub const CUTOFF: Key = Key::new(NAMES.cutoff);
pub const EDITS: Key = Key::new(NAMES.edits);
pub const PICK: Key = Key::new(NAMES.pick);
pub const MAX_ERRORS: Key = Key::new(NAMES.max_errors);
pub const MIN_SIZE: Key = Key::new(NAMES.min_size);
pub const TRUNCATE: Key = Key::new(NAMES.truncate);
pub const STRIP: Key = Key::new(NAMES.strip);

/// The keys that decide what is analysed: the source, and every setting.
pub fn of_data() -> impl Iterator<Item = Key> {
    let key = |setting: &Setting| match setting.scope {
        Scope::OpenData => Key::selection(setting.name),
        Scope::AnyData => Key::new(setting.name),
    };
    [EXAMPLE, OWN, LINK]
        .into_iter()
        .chain(Settings::ALL.iter().map(key))
}

pub const VIEW: Key = Key::new("view").checked(|name| {
    route::find(name)
        .map(drop)
        .ok_or_else(|| "There is no such view".to_owned())
});
/// The slider. Read it with [`Analysis::threshold`](crate::state::Analysis::threshold).
pub const THRESHOLD: Key = Key::new("threshold").of::<Threshold>().continuous();
/// The algorithm. Read it with [`method`].
pub const METHOD: Key = Key::new("method").of::<Method>();
/// The selected record, by its id.
pub const RECORD: Key = Key::selection("record");
/// The selected species or other taxon, while no record is selected.
pub const SPECIES: Key = Key::selection("species");
/// The second of a pair, by its id or its species.
pub const OTHER: Key = Key::selection("other");
/// The id of the figure that is shown alone.
pub const EMBED: Key = Key::new("embed");
/// The two sequences that are typed into the alignment.
pub const TYPED: [Key; 2] = [Key::new("a").unlisted(), Key::new("b").unlisted()];
/// Marks a link whose typed text was omitted, so that the view can say what is missing.
pub const WITHHELD: Key = Key::new("typed").switch().continuous();
/// The filter and the page of each table, with one line per table.
pub const ROWS: Key = Key::selection("rows").unlisted();
/// The lesson. A link that opens a lesson, or leaves one for another view, resets all other keys.
pub const LESSON: Key = Key::new("lesson");
/// The step of the lesson, from 1.
pub const STEP: Key = Key::new("step").checked(positive);
/// The number of threads. The backend reads this key itself when it starts.
pub const THREADS: Key = Key::new("threads").checked(positive);

/// The keys that all views share.
pub const SHARED: &[Key] = &[
    VIEW, THRESHOLD, METHOD, RECORD, SPECIES, OTHER, EMBED, WITHHELD, ROWS, LESSON, STEP, THREADS,
];

/// The algorithm that the page shows. Reactive.
pub fn method() -> Method {
    method_of(&Current)
}

/// The algorithm that an address shows.
pub fn method_of(address: &impl Keys) -> Method {
    match address.get(METHOD).unwrap_or_default() {
        Method::DistanceGreedy if is_method_replaced(address) => Method::Greedy,
        _ if is_method_replaced(address) => Method::default(),
        method => method,
    }
}

/// Whether the view compares the paper's five algorithms, and the chosen one is not among them.
pub fn is_method_replaced(address: &impl Keys) -> bool {
    address.get(METHOD).and_then(Method::extra).is_some() && !route::of(address).has_every_method
}

fn positive(text: &str) -> Result<(), String> {
    text.parse::<NonZeroU32>()
        .map(drop)
        .map_err(|_| "Use a whole number of 1 or more".to_owned())
}
