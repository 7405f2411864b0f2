//! Results → files.

mod biom;
mod counts;
mod fasta;
mod format;
mod ids;
mod mothur;
mod newick;
mod pairs;
mod parts;
mod report;
mod tables;
mod uc;

use std::io;

pub use format::Format;
pub use pairs::write_pairs;
pub use parts::{Part, WriteFile};
pub use report::{Chapters, Checksum, GatherChapters, Report, SumFiles};

use crate::{
    input::Collection, limits::Limits, results::prelude::*, settings::Definition, tsv::Tsv,
};

/// What the files are made from.
#[derive(Clone, Copy, Debug)]
pub struct Export<'a> {
    /// All records, since those that were set aside still count in their samples.
    pub collection: &'a Collection,
    pub analysis: &'a Analysis,
    /// For the pairs that a tree of the OTUs needs, and the analysis lacks.
    pub definition: Definition,
    pub limits: &'a Limits,
    pub method: Method,
    pub threshold: Threshold,
    /// The time in ISO 8601, which BIOM asks for.
    pub date: &'a str,
}

impl Export<'_> {
    /// Writes one file to the output of `tsv`, whose rule for text its tables follow. If the data
    /// does not allow it, nothing is written.
    pub fn write(&self, format: Format, progress: &dyn Progress, tsv: &mut Tsv) -> io::Result<()> {
        let dataset = self.dataset();
        format.check(self.method, dataset.pairs.is_none())?;
        let otus = || self.analysis.cluster(self.method, self.threshold, progress);
        let counts = || otus().map(|otus| counts::Counts::new(self, &otus));
        match format {
            Format::OtuTable => counts()?.write(tsv),
            Format::OtuMap => tables::map(self, &otus()?, tsv),
            Format::Taxonomy => tables::taxonomy(self, &otus()?, tsv),
            Format::Representatives => fasta::representatives(dataset, &otus()?, tsv.out),
            Format::Sequences => fasta::records(dataset, tsv.out),
            Format::Biom => biom::write(self, &otus()?, tsv.out),
            Format::Uc => uc::write(self.analysis, &otus()?, tsv),
            Format::Newick => newick::records(self, progress, tsv.out),
            Format::OtuTree => newick::otus(self, &otus()?, progress, tsv.out),
            Format::Pairs => write_pairs(self.analysis, None, tsv),
            Format::List => mothur::list(self, &otus()?, tsv.out),
            Format::Shared => mothur::shared(self, &counts()?, tsv.out),
            Format::Distances => {
                pairs::distances(self.analysis, pairs::Stretch::WHOLE, tsv).map(drop)
            }
            Format::CountTable => mothur::count_table(dataset, tsv.out),
            Format::Names => mothur::names(dataset, tsv.out),
        }
    }

    fn dataset(&self) -> &Dataset {
        self.analysis.dataset()
    }
}
