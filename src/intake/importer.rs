//! Sends each file to the reader of its kind.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rayon::prelude::*;

use super::{reader::Reader, recognise};
use crate::{
    Arrange, Error, Result,
    cache::Cache,
    genomes::{self, Finder, Genome},
    imported::Intake,
    input::{
        Plan, Planner, Record, Source, Store,
        entries::Entries,
        examples, sequences,
        unpack::{Unpacked, Unpacker},
        unpack_all,
    },
    limits::Limits,
    prepare::Placement,
    progress::{Progress, Stage},
    reads::{FeatureTable, NamedSequence, Pool, Text, names},
    reference::Reference,
    settings::{Role, Settings},
    traces::{Plate, Read},
    words::{counted, listed},
};

/// Twenty plates of Sanger reads.
const MOST_READS: usize = 20 * 384;

/// All that reading files needs.
#[derive(Clone, Copy)]
pub struct Importer<'a> {
    pub settings: &'a Settings,
    /// OTUs to count raw reads against, in place of picking any.
    pub otus: Option<&'a [NamedSequence]>,
    /// Gives the example [`KNOWN_GENES`](genomes::KNOWN_GENES), which only genomes need.
    pub store: &'a dyn Store,
    /// Holds the built-in reference, by which Sanger reads are checked.
    pub cache: &'a Cache,
    pub limits: &'a Limits,
    pub progress: &'a dyn Progress,
}

impl<'a> Importer<'a> {
    /// Reads any mix of files. They may give no record, as when every Sanger read has failed.
    pub fn gather(self, sources: &[Source]) -> Result<Intake> {
        self.planning(sources, true, &mut Planner::new(self.settings))
    }

    /// The plan as far as it can be made, whether or not the files can be read by it.
    pub fn plan(self, sources: &[Source]) -> Plan {
        let mut planner = Planner::new(self.settings);
        _ = self.planning(sources, true, &mut planner);
        planner.plan
    }

    /// With `streams`, long FASTQ files are taken for raw reads, which need not be held.
    fn planning<'p>(
        self,
        sources: &[Source],
        streams: bool,
        planner: &mut Planner<'p>,
    ) -> Result<Intake>
    where
        'a: 'p,
    {
        self.progress.begin(Stage::Reading, 0);
        let mut unpacker = Unpacker::new(self.limits);
        unpacker.streams = streams;
        let mut files = unpacker.unpack(sources)?;
        number_namesakes(&mut files);
        let texts: Vec<Option<Cow<str>>> = files.par_iter().map(text_of).collect();
        let views: Vec<Option<&str>> = texts.iter().map(Option::as_deref).collect();
        let roles = recognise::roles(&files, &views, planner);
        planner.plan.check()?;
        let is_held = |role: &Role| !matches!(role, Role::Reads | Role::Ignore);
        if (files.iter().zip(&roles)).any(|(file, role)| file.body.is_some() && is_held(role)) {
            *planner = Planner::new(self.settings);
            return self.planning(sources, false, planner);
        }
        let of = |role| {
            (0..files.len())
                .filter(|&at| roles[at] == role)
                .collect::<Vec<_>>()
        };
        let texts_of = |role| -> Vec<Text> {
            let text = |at: usize| Text {
                name: &files[at].name,
                text: views[at].unwrap_or_default(),
                body: files[at].body.as_ref(),
            };
            of(role).into_iter().map(text).collect()
        };

        let (mut intake, mut reader) =
            (Intake::default(), Reader::new(planner, self.limits, is_16s));
        let (reads, genomes) = (texts_of(Role::Reads), texts_of(Role::Genome));
        intake.truth = self.truth(&texts_of(Role::Truth), &mut reader)?;
        if !reads.is_empty() {
            intake.feature_table = Some(self.feature_table(&reads, &mut reader)?);
        }
        let mut notes = Vec::new();
        if !genomes.is_empty() {
            intake.genomes = self.genomes(&genomes, &mut reader)?;
            notes.extend(genomes::notes(&intake.genomes));
        }
        let traces = Vec::from_iter(
            of(Role::Traces)
                .into_iter()
                .map(|at| (&files[at], views[at])),
        );
        if !traces.is_empty() {
            intake.plate = Arc::new(self.plate(&traces, &mut reader)?);
            notes.extend(intake.plate.notes());
        }
        let has_sequences = |at: usize| views[at].is_some_and(|it| sequences::format(it).is_some());
        if !notes.is_empty()
            && reader.is_empty()
            && !of(Role::Sequences).into_iter().any(has_sequences)
        {
            let collection = Arc::make_mut(&mut intake.collection);
            (collection.notes, collection.plan) = (notes, reader.planner.plan.clone());
            return Ok(intake);
        }
        notes.into_iter().for_each(|note| reader.note(note));
        let mut ordinary: Vec<_> = files.iter().zip(texts).zip(&roles).collect();
        ordinary.retain(|(_, role)| **role == Role::Sequences);
        self.progress.begin(Stage::Reading, ordinary.len() as u64);
        for ((file, text), _) in ordinary {
            match text.filter(|text| !text.is_empty()) {
                Some(text) => reader.add_text(file, text)?,
                None => reader.add(file)?,
            }
            self.progress.advance(1)?;
        }
        intake.collection = Arc::new(reader.finish()?);
        Ok(intake)
    }

    fn truth(self, files: &[Text], reader: &mut Reader) -> Result<Vec<NamedSequence>> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        reader.note(format!(
            "Not raw reads, and so used only as the true sequences of a mock community: {}.",
            listed(files.iter().map(|file| file.name))
        ));
        let sources: Vec<_> = files
            .iter()
            .map(|it| Source::new(it.name, it.text))
            .collect();
        let settings = &Settings::default();
        let records = &Importer { settings, ..self }
            .gather(&sources)?
            .with_records()?
            .collection
            .records;
        Ok(records.iter().map(NamedSequence::with_species).collect())
    }

    fn feature_table(self, files: &[Text], reader: &mut Reader) -> Result<FeatureTable> {
        let options = self.settings;
        let pool = Pool::planned(files, reader.planner, self.limits, self.progress)?;
        let feature_table = match self.otus {
            Some(otus) => pool.count(otus.to_vec(), options, self.progress)?,
            None => pool.feature_table(options, self.progress)?,
        };
        let mut names: Vec<&str> = files.iter().map(|file| file.name).collect();
        names.arrange();
        let samples = feature_table
            .samples
            .iter()
            .map(|it| it.sample.clone())
            .collect();
        let format = format!("raw reads, made into {}s", feature_table.noun());
        reader.add_records(&listed(names), &format, feature_table.records(), samples)?;
        reader.note(feature_table.summary());
        (feature_table.warnings.iter()).for_each(|warning| reader.note(warning.clone()));
        Ok(feature_table)
    }

    fn plate(self, files: &[(&Unpacked, Option<&str>)], reader: &mut Reader) -> Result<Plate> {
        let mut reads = Vec::new();
        for &(file, text) in files {
            match text.filter(|_| !file.is_trace()) {
                None => reads.push(Read::of_abif(&file.name, &file.bytes)),
                Some(text) => {
                    let entries = sequences::entries(&file.name, text, MOST_READS)?;
                    for entry in &entries {
                        reads.push(Read::of_entry(entry, entries.len() == 1)?);
                    }
                }
            }
            if reads.len() > MOST_READS {
                let limit = counted(MOST_READS, "Sanger read");
                return Err(Error::unsuitable(format!(
                    "{}: The data has over {limit}, which is the limit.",
                    file.name
                )));
            }
        }
        let reference = || Reference::built_in(self.store, self.cache, self.limits, self.progress);
        let plate = Plate::new(reads, reader.planner, &reference)?;
        for (file, records) in plate.records() {
            reader.add_records(file, "Sanger reads", records, Vec::new())?;
        }
        Ok(plate)
    }

    fn genomes(self, files: &[Text], reader: &mut Reader) -> Result<Vec<Genome>> {
        let known = self
            .store
            .sources(examples::find(genomes::KNOWN_GENES)?.id())?;
        // A folder often holds a file both packed and unpacked.
        let (mut files, mut seen) = (files.to_vec(), BTreeSet::new());
        files.retain(|file| seen.insert((names::split(file.name), file.text)));
        let bytes = files.iter().map(|file| file.text.len() as u64).sum();
        self.progress.begin(Stage::Searching, bytes);
        let mut genes = Vec::new();
        for file in unpack_all(&known, self.limits)? {
            for entry in Entries::new(&file.name, &file.text()?) {
                genes.push(entry?.sequence()?);
            }
        }
        let (finder, progress) = (
            Finder::new(genes.iter().map(|it| it.bases())),
            self.progress,
        );
        let search = |file: &Text| Genome::new(file, &finder, progress);
        let searched: Vec<Result<Genome>> = files.par_iter().map(search).collect();
        let mut genomes: Vec<Genome> = searched.into_iter().collect::<Result<_>>()?;

        // Assemblers call every result `contigs.fasta`; then only the path tells them apart.
        let mut namesakes = BTreeMap::<String, usize>::new();
        for genome in &genomes {
            *namesakes.entry(genome.assembly.clone()).or_default() += 1;
        }
        for (genome, file) in genomes.iter_mut().zip(files) {
            if namesakes[&genome.assembly] > 1 {
                file.name.clone_into(&mut genome.assembly);
            }
            if !genome.genes.is_empty() {
                reader.add_records(file.name, "genome", genome.records(), Vec::new())?;
            }
        }
        genomes.arrange_by(|a, b| a.assembly.cmp(&b.assembly));
        Ok(genomes)
    }
}

/// Renames the second of two different files of one name to `name (2).fasta`, and so on.
fn number_namesakes(files: &mut [Unpacked]) {
    let mut taken = BTreeMap::<String, usize>::new();
    for at in 0..files.len() {
        let given = files[at].name.clone();
        let (stem, endings) = given.split_at(names::without_endings(&given).len());
        let mut number = 1;
        while let first = &files[*taken.entry(files[at].name.clone()).or_insert(at)]
            && (&first.bytes, &first.body) != (&files[at].bytes, &files[at].body)
        {
            number += 1;
            files[at].name = format!("{stem} ({number}){endings}");
        }
    }
}

/// The text of a file, which for an empty one is empty. What is no text is left to the [`Reader`].
fn text_of<'a>(file: &'a Unpacked) -> Option<Cow<'a, str>> {
    if file.bytes.trim_ascii().is_empty() {
        Some(Cow::Borrowed(""))
    } else if file.is_hdf5() || file.is_workbook || file.is_trace() {
        None
    } else {
        file.text().ok()
    }
}

/// Whether most records, of some that are spread over all, lie on the 16S gene.
fn is_16s(records: &[Record]) -> bool {
    let some = records.iter().step_by(records.len().div_ceil(25).max(1));
    let placed = some
        .clone()
        .filter(|it| Placement::of(it.sequence.bases()).is_some());
    2 * placed.count() > some.count()
}
