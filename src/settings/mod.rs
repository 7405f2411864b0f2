//! Each setting, declared once. Its option, its key in the page's address and its part in the
//! command that repeats a run all follow from its row here.

mod definition;
mod denoising;
mod reading;
mod region;
mod role;
mod sampling;
mod setting;
mod traces;

use std::num::NonZeroU32;

pub use definition::Definition;
pub use denoising::{ExpectedErrors, Picker, PrimerPair};
pub use reading::{HeaderPattern, Labels, Treatment};
pub use region::{Region, Strand};
pub use role::{Edit, Role};
pub use sampling::Sampling;
pub use setting::{Scope, Setting, Step};
use setting::{Value, settings};
pub use traces::{Calls, OfRead};

use crate::{Rank, Threshold};

settings! {
    /// Whether names are the truth or a classifier's guess: auto, known or predicted
    labels: Labels = Labels::Auto, "labels", "KIND", Reading, AnyData;
    /// The table column with the names, by heading or by number from 1
    column: Option<String> = None, "column", "COLUMN", Reading, OpenData;
    /// The part of a header with the names: auto, description, id, field1, field2… or none
    header: HeaderPattern = HeaderPattern::Auto, "header", "PART", Reading, OpenData;
    /// The identity down to which a sparse distance matrix lists every pair: 97 for cutoff=0.03
    cutoff: Option<Threshold> = None, "cutoff", "PERCENT", Reading, OpenData;

    /// Keep only these taxa: names of any rank, with commas between them
    taxon: Option<String> = None, "taxon", "NAMES", Preparing, OpenData;
    /// The rank that counts as the truth, from domain to species
    rank: Rank = Rank::Species, "rank", "RANK", Preparing, AnyData;
    /// Drop assemblies with an ambiguity code, and identical copies within an assembly
    high_quality: bool = false, "high-quality", "", Preparing, AnyData;
    /// Draw at most N assemblies of each species
    per_species: Option<NonZeroU32> = None, "per-species", "N", Preparing, AnyData;
    /// Cut to v1-v2, v1-v3, v3-v4, v4, v4-emp, v4-v5, v6-v8, v1-v9, common, positions such as 100-800, or FORWARD,REVERSE primers (A+B is a mix)
    region: Region = Region::Whole, "region", "REGION", Preparing, AnyData;
    /// Keep fragments, ambiguous records and those from another part of the gene
    keep_all: bool = false, "keep-all", "", Preparing, AnyData;
    /// Records on the other strand: turn (reverse-complement them) or keep
    strand: Strand = Strand::Turn, "strand", "ACTION", Preparing, AnyData;

    /// The lowest threshold, from 70 to 100. A lower threshold lowers the default
    floor: Threshold = Threshold::DEFAULT_FLOOR, "floor", "PERCENT", Aligning, AnyData;
    /// Which columns count: overlap (no overhangs), columns (all) or onegap (a gap counts once)
    identity: Definition = Definition::Overlap, "identity", "NAME", Aligning, AnyData;
    /// The seed of draws, resampling and OptiClust
    seed: u64 = 0, "seed", "N", Preparing, AnyData;
    /// For probabilities without labels: community (ASVs, clones) or isolates (a sequence a strain)
    sampling: Option<Sampling> = None, "sampling", "KIND", Naming, OpenData;

    /// What files of sequences are: auto, reads, traces (Sanger reads), genomes or sequences (ready to analyse)
    treat_as: Treatment = Treatment::Auto, "treat-as", "KIND", Recognising, OpenData;
    /// Give a file, sheet, column or header field another role than `inspect --plan` shows. It may be repeated
    edits: Vec<Edit> = Vec::new(), "as", "PART=ROLE", Recognising, OpenData;
    /// Keep these calls of a Sanger read, counted from 1. It may be repeated
    trims: Vec<OfRead<Calls>> = Vec::new(), "trim", "READ=FIRST-LAST", Reading, OpenData;
    /// Make a Sanger read one of this isolate, whatever its name. It may be repeated
    isolates: Vec<OfRead<String>> = Vec::new(), "isolate", "READ=NAME", Reading, OpenData;
    /// What raw reads become: unoise (ZOTUs) or uparse (97% OTUs)
    pick: Picker = Picker::Unoise, "pick", "NAME", Denoising, AnyData;
    /// Filter out reads that expect more errors than this
    max_errors: ExpectedErrors = ExpectedErrors::default(), "max-errors", "N", Denoising, AnyData;
    /// The minimum size: how often a sequence must occur to become an OTU (8 for ZOTUs and 2 for UPARSE)
    min_size: Option<NonZeroU32> = None, "min-size", "N", Denoising, AnyData;
    /// Cut reads to N bases after their primers, and filter out shorter ones
    truncate: Option<NonZeroU32> = None, "truncate", "N", Denoising, AnyData;
    /// The primers to strip, in place of whichever common 16S primers the reads have
    strip: Option<PrimerPair> = None, "strip", "FORWARD,REVERSE", Denoising, AnyData;
}

impl Settings {
    /// The setting of this name.
    pub fn find(name: &str) -> Option<&'static Setting> {
        Self::ALL.iter().find(|setting| setting.name == name)
    }

    /// The settings that are not the default, with their values.
    pub fn changes(&self) -> impl Iterator<Item = (&'static Setting, String)> {
        (Self::ALL.iter()).filter_map(|setting| Some((setting, setting.change(self)?)))
    }

    /// The changes that the result of `step` depends on: a key to cache it by.
    pub fn up_to(&self, step: Step) -> Vec<(&'static str, String)> {
        let changes = self.changes().filter(|(setting, _)| setting.step <= step);
        changes
            .map(|(setting, value)| (setting.name, value))
            .collect()
    }

    /// The same settings with another value for one. The empty value is the default.
    pub fn with(&self, name: &str, value: &str) -> Self {
        let others = self.changes().filter(|(setting, _)| setting.name != name);
        let changes = others.map(|(setting, value)| (setting.name, value));
        Self::of(changes.chain([(name, value.to_owned())]))
    }

    /// The settings with these values by name. Unknown names and wrong values are left out.
    pub fn of<'a>(values: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let mut settings = Self::default();
        for (name, value) in values.into_iter().filter(|(_, value)| !value.is_empty()) {
            _ = Self::find(name).map(|setting| (setting.set)(&mut settings, &value));
        }
        settings
    }

    /// The same settings with the [edits](Setting::is_edit) of others.
    pub fn with_edits_of(&self, other: &Self) -> Self {
        let own = self.changes().filter(|(setting, _)| !setting.is_edit());
        let edits = other.changes().filter(|(setting, _)| setting.is_edit());
        Self::of(
            own.chain(edits)
                .map(|(setting, value)| (setting.name, value)),
        )
    }

    /// How often a sequence must occur in raw reads to become an OTU.
    pub fn min_size(&self) -> u64 {
        (self.min_size).map_or(self.pick.min_size(), |size| size.get().into())
    }

    /// The shell command that repeats an analysis. `words` are the command and what it reads.
    ///
    /// ```
    /// let mut settings = otulab::settings::Settings::default();
    /// settings.region = "v4".parse().unwrap();
    /// let command = settings.command(&["sweep", "my isolates.fasta"]);
    /// assert_eq!(command, "otulab sweep 'my isolates.fasta' --region=v4");
    /// ```
    pub fn command(&self, words: &[&str]) -> String {
        let options = self.changes().flat_map(|(setting, value)| {
            let values = value.split(|it| it == '\n' && setting.is_list());
            values
                .map(|value| setting.option(value))
                .collect::<Vec<_>>()
        });
        let words = words.iter().map(|&word| word.to_owned()).chain(options);
        words.fold("otulab".to_owned(), |line, word| line + " " + &quote(&word))
    }
}

/// One word of a POSIX shell, in which nothing is expanded.
pub fn quote(word: &str) -> String {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "-_.,/=:+".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
