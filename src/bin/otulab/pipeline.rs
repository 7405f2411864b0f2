//! The steps from files to a sweep, each with what it has to tell the user.

use std::{io, path::Path, sync::Arc};

use otulab::{
    Result, Threshold,
    analysis::{Analysis, Settings, Sweep},
    cluster::Method,
    input::{Collection, Rank, Record, Source},
    intake::Intake,
    prepare::{Dataset, Summary, prepare},
    reads::Named,
};

use crate::{
    files::Files,
    options::Data,
    raw::OF_READS,
    session::{LIMITS, Session},
};

impl Session {
    /// Reads files, and names the options of reading that they give no use for.
    pub fn intake(&self, sources: &[Source], settings: &Settings) -> Result<Intake> {
        let intake = settings.job(LIMITS, self.progress()).run(sources)?;
        if intake.survey.is_none() {
            self.note_unused(settings.changes(), OF_READS, "without raw reads");
        }
        let (unused, when) = match intake.collection.pairs {
            Some(_) => ("identity", "on a distance matrix"),
            None => ("cutoff", "without a distance matrix"),
        };
        self.note_unused(settings.changes(), &[unused], when);
        Ok(intake)
    }

    /// Says how the files were understood.
    pub fn tell(&self, intake: &Intake) {
        (intake.collection.notes.iter()).for_each(|note| self.note(note));
    }

    /// The sequences of a file that an option names.
    pub fn sequences(&self, path: &Path, name: fn(&Record) -> Named) -> io::Result<Vec<Named>> {
        let (sources, settings) = (Files::of(path).sources()?, Settings::default());
        Ok((settings.job(LIMITS, self.progress())).sequences(&sources, name)?)
    }

    /// Reads and prepares, and says what was understood.
    pub fn prepare(
        &self,
        sources: &[Source],
        settings: &Settings,
    ) -> Result<(Arc<Collection>, Dataset)> {
        let collection = self.intake(sources, settings)?.collection;
        let dataset = prepare(&collection, &settings.preparation, self.progress())?;
        for note in Summary::new(&collection, &dataset).notes {
            self.note(note);
        }
        if (dataset.members.iter()).all(|it| it.taxonomy.truth(Rank::Species).is_err()) {
            self.note_unused(
                settings.changes(),
                &["per-species"],
                "without known species",
            );
        }
        Ok((collection, dataset))
    }

    /// The same, as the options say.
    pub fn load(&self, data: &Data) -> io::Result<(Arc<Collection>, Dataset)> {
        Ok(self.prepare(&data.files.sources()?, &data.settings())?)
    }

    /// The same, for a command that needs no stored identities.
    pub fn load_only(&self, data: &Data) -> io::Result<(Arc<Collection>, Dataset)> {
        self.note_unused(data.settings().changes(), &["floor", "identity"], "here");
        self.load(data)
    }

    /// Finds the identities of a dataset.
    pub fn align(&self, dataset: Dataset, settings: &Settings) -> Result<Analysis> {
        if let Some(note) = settings.floor_note(&dataset) {
            self.note(note);
        }
        let identities =
            self.time_identities(|| settings.identities(&dataset, LIMITS, self.progress()))?;
        Ok(Analysis::new(
            Arc::new(dataset),
            Arc::new(identities),
            settings.seed(),
        ))
    }

    /// From files to identities, for every threshold from the floor up.
    pub fn analyse(&self, data: &Data) -> io::Result<Analysis> {
        self.analyse_for(data, Threshold::MAX)
    }

    /// The same, where the default floor is no higher than `threshold`.
    pub fn analyse_for(&self, data: &Data, threshold: Threshold) -> io::Result<Analysis> {
        self.analyse_if(data, threshold, |_| Ok(()))
    }

    /// The same, unless `check` finds before any pair is aligned that the work would be in vain.
    pub fn analyse_if(
        &self,
        data: &Data,
        threshold: Threshold,
        check: impl FnOnce(&Dataset) -> Result<()>,
    ) -> io::Result<Analysis> {
        let (_, dataset) = self.load(data)?;
        check(&dataset)?;
        Ok(self.align(dataset, &data.settings_for(threshold))?)
    }

    /// From files to the identities that the OTUs at `threshold` need.
    pub fn analyse_at(&self, data: &Data, threshold: Threshold) -> io::Result<Analysis> {
        self.analyse_at_if(data, threshold, |_| Ok(()))
    }

    /// The same, with a `check` as in [`Self::analyse_if`].
    pub fn analyse_at_if(
        &self,
        data: &Data,
        threshold: Threshold,
        check: impl FnOnce(&Dataset) -> Result<()>,
    ) -> io::Result<Analysis> {
        data.check(threshold)?;
        let (_, dataset) = self.load(data)?;
        check(&dataset)?;
        let settings = data.settings_at(threshold, &dataset);
        Ok(self.align(dataset, &settings)?)
    }

    /// Scores `methods`, and says why any scores are missing.
    pub fn sweep(&self, analysis: &Analysis, methods: &[Method]) -> Result<Sweep> {
        let sweep = analysis.sweep(methods, self.progress())?;
        for gap in sweep.series.iter().filter_map(|series| series.gap.as_ref()) {
            self.note(gap);
        }
        Ok(sweep)
    }
}
