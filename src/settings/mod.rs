//! Declares each setting once. Start with the table below: a setting's option, its key in the page's address
//! and its place in the command that repeats a run all follow from its row. The other files hold the types of
//! the values.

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
    /// Whether the species names are known or were predicted by a classifier: auto, known or predicted
    labels: Labels = Labels::Auto, "labels", "KIND", Reading, AnyData;
    /// The table column that holds the species names, by its heading or its number from 1
    column: Option<String> = None, "column", "COLUMN", Reading, OpenData;
    /// The part of each FASTA header that holds the species name: auto, description, id, field1, field2… or none
    header: HeaderPattern = HeaderPattern::Auto, "header", "PART", Reading, OpenData;
    /// The cutoff that your sparse distance matrix was made with, as an identity: 97 for mothur's cutoff=0.03
    cutoff: Option<Threshold> = None, "cutoff", "PERCENT", Reading, OpenData;

    /// Keep only these taxa. Give names of any rank, separated by commas
    taxon: Option<String> = None, "taxon", "NAMES", Preparing, OpenData;
    /// The rank that the OTUs should match, from domain to species
    rank: Rank = Rank::Species, "rank", "RANK", Preparing, AnyData;
    /// Exclude any assembly that has an ambiguous base in a copy of the gene. Where an assembly has identical copies, keep only one
    high_quality: bool = false, "high-quality", "", Preparing, AnyData;
    /// Use at most N assemblies of each species, drawn at random
    per_species: Option<NonZeroU32> = None, "per-species", "N", Preparing, AnyData;
    /// Cut the sequences to a region: v1-v2, v1-v3, v3-v4, v4, v4-emp, v4-v5, v6-v8, v1-v9, common (the part that the sequences share), positions such as 100-800, or primers as FORWARD,REVERSE (A+B is a mix of primers)
    region: Region = Region::Whole, "region", "REGION", Preparing, AnyData;
    /// Keep fragments, sequences with many ambiguity codes, and sequences from another part of the gene
    keep_all: bool = false, "keep-all", "", Preparing, AnyData;
    /// What to do with sequences on the reverse strand: turn (reverse-complement them) or keep
    strand: Strand = Strand::Turn, "strand", "ACTION", Preparing, AnyData;

    /// The minimum identity, from 70 to 100. Most pairs below it are never aligned. Without this option, the minimum drops by itself if --threshold is lower
    floor: Threshold = Threshold::DEFAULT_FLOOR, "floor", "PERCENT", Aligning, AnyData;
    /// Which alignment columns count towards identity: overlap (no overhangs), columns (all) or onegap (a run of gaps counts once)
    identity: Definition = Definition::Overlap, "identity", "NAME", Aligning, AnyData;
    /// The random seed for draws, resampling and OptiClust
    seed: u64 = 0, "seed", "N", Preparing, AnyData;
    /// How unlabelled sequences were sampled: community (ASVs or clones) or isolates (one sequence for each strain)
    sampling: Option<Sampling> = None, "sampling", "KIND", Naming, OpenData;

    /// What the sequence files contain: auto, reads, traces (Sanger reads), genomes or sequences (ready to analyse)
    treat_as: Treatment = Treatment::Auto, "treat-as", "KIND", Recognising, OpenData;
    /// Change the role that `inspect --plan` shows for a file, sheet, column or header field. Columns with the role measure, sum or row-number are not used. You can repeat this option
    edits: Vec<Edit> = Vec::new(), "as", "PART=ROLE", Recognising, OpenData;
    /// Keep only these bases of a Sanger read, counted from 1. You can repeat this option
    trims: Vec<OfRead<Calls>> = Vec::new(), "trim", "READ=FIRST-LAST", Reading, OpenData;
    /// Assign a Sanger read to this isolate, whatever the read is called. You can repeat this option
    isolates: Vec<OfRead<String>> = Vec::new(), "isolate", "READ=NAME", Reading, OpenData;
    /// How to pick OTUs from raw reads: unoise (ZOTUs) or uparse (97% OTUs)
    pick: Picker = Picker::Unoise, "pick", "NAME", Denoising, AnyData;
    /// Exclude reads that have more expected errors than this
    max_errors: ExpectedErrors = ExpectedErrors::default(), "max-errors", "N", Denoising, AnyData;
    /// How often a sequence must occur to become an OTU (by default 8 for ZOTUs and 2 for UPARSE)
    min_size: Option<NonZeroU32> = None, "min-size", "N", Denoising, AnyData;
    /// Cut reads to N bases after removing their primers, and exclude shorter reads
    truncate: Option<NonZeroU32> = None, "truncate", "N", Denoising, AnyData;
    /// The primers to remove. By default, any common 16S primers are found and removed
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

    /// The changed settings that the result of `step` depends on. They serve as its cache key.
    pub fn up_to(&self, step: Step) -> Vec<(&'static str, String)> {
        let changes = self.changes().filter(|(setting, _)| setting.step <= step);
        changes
            .map(|(setting, value)| (setting.name, value))
            .collect()
    }

    /// Returns these settings with one value changed. An empty value restores the default.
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

    /// Returns these settings with the [edits of the reading plan](Setting::is_edit) taken from `other`.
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
            let values = value.split(|character| character == '\n' && setting.is_list());
            values
                .map(|value| setting.option(value))
                .collect::<Vec<_>>()
        });
        let words = words.iter().map(|&word| word.to_owned()).chain(options);
        words.fold("otulab".to_owned(), |line, word| line + " " + &quote(&word))
    }
}

/// Quotes a word for a POSIX shell, so that nothing in it is expanded.
pub fn quote(word: &str) -> String {
    let is_plain =
        |character: char| character.is_ascii_alphanumeric() || "-_.,/=:+".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
