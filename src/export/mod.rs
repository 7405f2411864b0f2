//! Writes results as files for other programs. Start with [`Export::write`], which has a line for each format.

mod biom;
mod bundle;
mod counts;
mod fasta;
mod format;
mod ids;
mod methods;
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
    input::Collection, limits::Limits, prepare::Summary, results::prelude::*, settings::Settings,
    tsv::Tsv,
};

/// What the files are made from.
#[derive(Clone, Copy, Debug)]
pub struct Export<'a> {
    /// Every record, including the excluded ones, which still count towards their samples' totals.
    pub collection: &'a Collection,
    pub analysis: &'a Analysis,
    pub settings: &'a Settings,
    pub limits: &'a Limits,
    pub method: Method,
    pub threshold: Threshold,
    /// The time in ISO 8601, which BIOM asks for.
    pub date: &'a str,
}

impl Export<'_> {
    /// Writes one file to `tsv`, which also decides how text in tables is escaped. Nothing is written if the
    /// data cannot give this format.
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
            Format::Methods => self.write_methods(&otus()?, tsv.out),
            Format::Phyloseq | Format::Qiime2 | Format::Mothur | Format::Spreadsheet => {
                bundle::write(self, format, &otus()?, progress, tsv)
            }
        }
    }

    fn write_methods(&self, otus: &Clustering, out: &mut dyn io::Write) -> io::Result<()> {
        let Self {
            settings,
            method,
            threshold,
            ..
        } = *self;
        let summary = &Summary::new(self.collection, self.dataset());
        let mut text = methods::Methods {
            summary,
            settings,
            method,
            threshold,
            otus: Some(otus.count() as u32),
        }
        .paragraph();
        let is_unnamed = self
            .collection
            .records
            .iter()
            .all(|record| record.taxonomy.lowest().is_none());
        if is_unnamed && self.dataset().has_predicted_names() {
            text += " Each OTU was named to the lowest rank at which the nearest reference species of its \
             sequences agree, using the cut-offs of Yarza et al. (2014).";
        }
        writeln!(out, "{text}\n")?;
        methods::references(&text).try_for_each(|work| writeln!(out, "{work}"))
    }

    fn dataset(&self) -> &Dataset {
        self.analysis.dataset()
    }
}
