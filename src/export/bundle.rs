//! Writes a zip file with everything that one other program needs.

use std::io::{self, Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use super::{Export, Format, counts::Counts, tables::lineage};
use crate::{results::prelude::*, tsv::Tsv};

impl Format {
    /// The zip formats. Each one is made for one other program.
    pub const BUNDLES: [Self; 4] = [
        Self::Phyloseq,
        Self::Qiime2,
        Self::Mothur,
        Self::Spreadsheet,
    ];

    /// The ordinary exports that this bundle contains. `write` adds the files that exist only in bundles.
    fn members(self) -> &'static [Self] {
        match self {
            Self::Phyloseq => &[Self::OtuTable, Self::Representatives],
            Self::Qiime2 => &[Self::Biom, Self::Representatives, Self::Taxonomy],
            Self::Mothur => &[Self::Shared, Self::List, Self::Names, Self::Representatives],
            _ => &[Self::OtuTable, Self::Taxonomy, Self::Representatives],
        }
    }
}

pub(super) fn write(
    export: &Export,
    bundle: Format,
    otus: &Clustering,
    progress: &dyn Progress,
    tsv: &mut Tsv,
) -> io::Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, write: &dyn Fn(&mut Tsv) -> io::Result<()>| {
        zip.start_file(name, SimpleFileOptions::default())?;
        let mut out = io::BufWriter::new(&mut zip);
        // Only a spreadsheet runs text as a formula. Other programs would read the guard as part of a name.
        write(&mut if bundle == Format::Spreadsheet {
            tsv.like(&mut out)
        } else {
            Tsv::verbatim(&mut out)
        })?;
        out.flush()
    };
    let has_sequences = export.dataset().pairs.is_none();
    for &format in bundle
        .members()
        .iter()
        .chain(&[Format::OtuMap, Format::Methods])
    {
        if format.check(export.method, has_sequences).is_ok() {
            add(format.file_name(), &|out| {
                export.write(format, progress, out)
            })?;
        }
    }
    if bundle != Format::Mothur {
        add("samples.tsv", &|out| out.table(&samples(export, otus)))?;
    }
    if bundle == Format::Phyloseq {
        add("taxonomy.tsv", &|out| out.table(&ranks(export, otus)))?;
        add("import.R", &|tsv| {
            tsv.out
                .write_all(include_bytes!("../../assets/export/import.R"))
        })?;
    } else if bundle == Format::Qiime2 {
        add("import.sh", &|tsv| {
            tsv.out
                .write_all(include_bytes!("../../assets/export/import-qiime2.txt"))
        })?;
    }
    tsv.out.write_all(zip.finish()?.get_ref())
}

/// Lists the user's metadata, with each sample's total reads in the last column.
fn samples(export: &Export, otus: &Clustering) -> Table {
    let (counts, mut columns) = (Counts::new(export, otus), vec!["sample-id".to_owned()]);
    let factors = &export.collection.factors;
    columns.extend(
        factors
            .iter()
            .map(|factor| factor.name.clone())
            .chain(["total_reads".to_owned()]),
    );
    let row = |(at, &name): (usize, &&str)| {
        let place = export
            .collection
            .samples
            .iter()
            .position(|sample| sample == name);
        let values = factors.iter().map(|factor| {
            place
                .and_then(|place| factor.values[place].as_deref())
                .unwrap_or_default()
                .into()
        });
        let reads: u64 = counts.rows.iter().map(|(_, row)| row.get(at)).sum();
        [name.into()]
            .into_iter()
            .chain(values)
            .chain([reads.into()])
            .collect()
    };
    Table {
        columns,
        rows: counts.samples.iter().enumerate().map(row).collect(),
    }
}

/// The names of each OTU, with a column for each rank.
fn ranks(export: &Export, otus: &Clustering) -> Table {
    let row = |(otu, sequences): (u32, Vec<u32>)| {
        let names = lineage(export.dataset(), &sequences).map(|name| Cell::from(&name[3..]));
        [Clustering::name(otu).into()]
            .into_iter()
            .chain(names)
            .collect()
    };
    let headings = Rank::ALL.map(|rank| crate::plot::words::capital(rank.name()));
    Table {
        columns: ["otu".to_owned()].into_iter().chain(headings).collect(),
        rows: (0..).zip(otus.groups()).map(row).collect(),
    }
}
