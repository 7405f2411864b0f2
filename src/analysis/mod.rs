//! The paper's analysis, in steps that a caller may cache and time.
//!
//! ```
//! use std::sync::Arc;
//! use otulab::{analysis::*, input::Source, limits::Limits, progress::Unwatched};
//!
//! let file = Source::new("two.fasta", ">a\nACGTTGCAAGGCTTAA\n>b\nTTTTCCCCGGGGAAAC\n");
//! let settings = Settings::default();
//! let (_, dataset) = settings.load(&[file], &Limits::PAGE, &Unwatched)?;
//! let identities = settings.identities(&dataset, &Limits::PAGE, &Unwatched)?;
//! let analysis = Analysis::new(Arc::new(dataset), Arc::new(identities), settings.seed());
//! assert_eq!(analysis.results(None, &Unwatched)?.triplets.sequences, 2);
//! # Ok::<(), otulab::Error>(())
//! ```

mod around;
mod bootstrap;
mod command;
mod comparison;
mod conspecific;
mod contest;
mod diversity;
mod fates;
mod genera;
mod kin;
mod lumping;
mod nast;
mod neighbourhood;
mod neighbours;
mod optima;
mod otus;
mod outliers;
mod pasted;
mod published;
mod reference;
mod resolution;
mod results;
mod selection;
mod settings;
mod spread;
mod sweep;
mod thresholds;
mod traits;
mod trios;
mod triplets;
mod variation;
mod versus;

pub use around::Around;
pub use bootstrap::{Bootstrap, RESAMPLES};
pub use comparison::{Comparison, Side};
pub use conspecific::{Bin, Conspecific, Span};
pub use contest::{Action, Contest, Division, Entrant};
pub use diversity::{Alpha, Diversity, Level, RankAbundance};
pub use fates::{Fate, Fates, SpeciesFate};
pub use genera::{Genera, Genus};
pub use kin::{BinPairs, Kin, NamedPair};
pub use lumping::{FateCount, Lumping};
pub use nast::{NAST_SEQUENCES, NastPair, NastTrial};
pub use neighbourhood::{Leaf, Neighbourhood, Tree};
pub use neighbours::{Nearest, Neighbours};
pub use optima::{Consensus, Optima, Optimum};
pub use otus::{LeastSimilar, Otu, OtuMember, Otus};
pub use outliers::{Outlier, Outliers, Relative};
pub use published::Published;
pub use reference::{Borrowed, Reference};
pub use resolution::{RegionResult, Resolution, Verdict};
pub use results::{Analysis, Results};
pub use selection::{Found, Selected};
pub use settings::Settings;
pub use spread::{DRAWS, Scatter, Spread};
pub use sweep::{Series, Sweep};
pub use trios::{Trio, Trios};
pub use triplets::{TripletCount, Triplets};
pub use variation::{Variation, Window};
