//! The options that commands share.

use std::num::NonZeroU32;

use clap::{
    Args,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use otulab::{
    Threshold,
    align::Definition,
    analysis::Settings,
    cluster::Method,
    input::{HeaderPattern, Labels, Rank, ReadOptions},
    intake::{RawOptions, Treatment},
    prepare::{Dataset, Preparation, Region, Strand},
    reads::Picker,
};

use crate::{
    files::Files,
    raw::{Filter, RAW_READS},
};

const READING: &str = "Reading";
const PREPARING: &str = "Preparing";

/// What to read, and every setting of the analysis.
#[derive(Args)]
pub struct Data {
    #[command(flatten)]
    pub files: Files,
    /// The lowest threshold, from 70 to 100 [default: 96, or the threshold if that is lower]
    #[arg(long, value_name = "PERCENT")]
    floor: Option<Threshold>,
    /// Which columns count: overlap (no overhangs), columns (all) or onegap (a gap counts once)
    #[arg(long, value_name = "NAME", default_value_t)]
    pub identity: Definition,
    /// The seed of OptiClust and of --per-species
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,

    /// Whether names are the truth or a classifier's guess: auto, known or predicted
    #[arg(long, value_name = "KIND", default_value_t, help_heading = READING)]
    labels: Labels,
    /// The table column with the names, by heading or by number from 1
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    column: Option<String>,
    /// The part of a header with the names: auto, description, id, field1, field2… or none
    #[arg(long, value_name = "PART", default_value_t, help_heading = READING)]
    header: HeaderPattern,
    /// The identity down to which a sparse distance matrix lists every pair: 97 for cutoff=0.03
    #[arg(long, value_name = "PERCENT", help_heading = READING)]
    cutoff: Option<Threshold>,

    /// Cut to v4, v3-v4, v1-v3, v1-v9, common, positions such as 100-800, or FORWARD,REVERSE primers
    #[arg(long, value_name = "REGION", default_value_t, help_heading = PREPARING)]
    region: Region,
    /// Draw at most N assemblies of each species
    #[arg(long, value_name = "N", help_heading = PREPARING)]
    per_species: Option<NonZeroU32>,
    /// Drop assemblies with an ambiguity code, and identical copies within an assembly
    #[arg(long, help_heading = PREPARING)]
    high_quality: bool,
    /// The rank that counts as the truth, from domain to species
    #[arg(long, value_name = "RANK", default_value_t, help_heading = PREPARING)]
    rank: Rank,
    /// Keep only these taxa: names of any rank, with commas between them
    #[arg(long, value_name = "NAMES", help_heading = PREPARING)]
    taxon: Option<String>,
    /// Keep fragments, ambiguous records and those from another part of the gene
    #[arg(long, help_heading = PREPARING)]
    keep_all: bool,
    /// Records on the other strand: turn or keep
    #[arg(long, value_name = "ACTION", default_value_t, help_heading = PREPARING)]
    strand: Strand,

    /// What files of sequences are: auto, reads, genomes or sequences (ready to analyse)
    #[arg(long, value_name = "KIND", default_value_t, help_heading = READING)]
    treat_as: Treatment,
    /// What raw reads become: unoise (ZOTUs) or uparse (97% OTUs)
    #[arg(long, value_name = "NAME", default_value_t, help_heading = RAW_READS)]
    pick: Picker,
    #[command(flatten)]
    filter: Filter,
}

impl Data {
    /// The settings of a command that looks at every threshold.
    pub fn settings(&self) -> Settings {
        self.settings_for(Threshold::MAX)
    }

    /// The settings of a command that needs the OTUs at `threshold` and nothing else. They are the
    /// same from any floor, and a high one spares most alignments. A distance matrix needs none,
    /// and tells more from a low floor.
    pub fn settings_at(&self, threshold: Threshold, dataset: &Dataset) -> Settings {
        let mut settings = self.settings_for(threshold);
        if self.floor.is_none() && dataset.pairs.is_none() {
            settings.floor = threshold;
        }
        settings
    }

    /// Fails, before any work is done, if `threshold` is below the floor that was asked for.
    pub fn check(&self, threshold: Threshold) -> otulab::Result<()> {
        threshold.check(self.floor.unwrap_or(threshold))
    }

    /// The settings of a command that looks at `threshold`, which lowers the default floor.
    pub fn settings_for(&self, threshold: Threshold) -> Settings {
        Settings {
            read: ReadOptions {
                labels: self.labels,
                column: self.column.clone(),
                header: self.header,
                cutoff: self.cutoff,
            },
            raw: RawOptions {
                treat_as: self.treat_as,
                reads: self.filter.options(self.pick),
            },
            extra: None,
            preparation: Preparation {
                high_quality: self.high_quality,
                per_species: self.per_species,
                seed: self.seed,
                region: self.region.clone(),
                keep_all: self.keep_all,
                strand: self.strand,
                rank: self.rank,
                taxon: self.taxon.clone(),
            },
            floor: (self.floor).unwrap_or(threshold.min(Threshold::DEFAULT_FLOOR)),
            definition: self.identity,
        }
    }
}

/// Which method.
#[derive(Args)]
pub struct Algorithm {
    /// The clustering algorithm
    #[arg(long, default_value_t, ignore_case = true, value_parser = methods())]
    pub method: Method,
}

/// Which pairs are close.
#[derive(Args)]
pub struct Level {
    /// The identity at which a pair is close
    #[arg(long, value_name = "PERCENT", default_value_t = Threshold::CONVENTIONAL)]
    pub threshold: Threshold,
}

/// Which OTUs.
#[derive(Args)]
pub struct Cut {
    #[command(flatten)]
    algorithm: Algorithm,
    #[command(flatten)]
    level: Level,
}

impl Cut {
    pub fn parts(&self) -> (Method, Threshold) {
        (self.algorithm.method, self.level.threshold)
    }

    /// Its options that are not the default. A threshold that lowers the floor is never in vain, and
    /// is left out.
    pub fn changes(&self) -> impl Iterator<Item = String> {
        let (method, threshold) = self.parts();
        let is_other =
            threshold != Threshold::CONVENTIONAL && threshold >= Threshold::DEFAULT_FLOOR;
        let method = (method != Method::default()).then(|| format!("--method={method}"));
        (method.into_iter()).chain(is_other.then(|| format!("--threshold={threshold}")))
    }
}

/// Reads a method, and lists them all in the help.
pub fn methods() -> impl TypedValueParser<Value = Method> {
    let values =
        Method::OFFERED.map(|method| PossibleValue::new(method.name()).help(method.label()));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Method>())
}
