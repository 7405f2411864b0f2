//! Compares three ways to make OTUs, on simulated reads whose true sequences are known.

use serde::{Deserialize, Serialize};

use super::{
    Class, Community, Mock, NamedSequence, Pool, Recipe, Text, greedy::centroids, pick::pick,
    pool::Unique,
};
use crate::{
    Result, Threshold,
    limits::Limits,
    progress::{Progress, Stage},
    settings::{ExpectedErrors, Picker, Settings},
    table::{Cell, Table},
    words::counted,
};

/// One species of the simulated community.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    pub species: String,
    /// The copies of the gene that are known from its genome.
    pub copies: u64,
    /// The reads that were drawn from them.
    pub reads: u64,
}

/// What each method makes of the same reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trial {
    /// Sorted by species.
    pub shares: Vec<Share>,
    pub reads: u64,
    /// The OTUs of each of [`Trial::METHODS`].
    pub mocks: [Mock; 3],
}

impl Trial {
    /// Naive clustering is abundance greedy clustering of all merged reads, with no filter.
    pub const METHODS: [&str; 3] = ["Naive 97%", "UPARSE 97%", "ZOTUs"];

    /// Simulates one sample, and treats it as a user's files would be.
    pub fn new(
        community: &Community,
        recipe: &Recipe,
        limits: &Limits,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (sources, reads) = community.sequence(recipe, 1);
        let texts = sources
            .each_ref()
            .map(|source| String::from_utf8_lossy(&source.bytes));
        let files = [0, 1].map(|side| Text {
            name: &sources[side].name,
            text: &texts[side],
            body: None,
        });
        let unfiltered = Settings {
            max_errors: ExpectedErrors::ANY,
            ..Settings::default()
        };
        let all = Pool::new(&files, &unfiltered, limits, progress)?.uniques;
        let pool = Pool::new(&files, &Settings::default(), limits, progress)?;

        let truth = community.truth();
        let judge = |otus: Vec<&Unique>| {
            let named = (1..).zip(otus).map(|(number, otu)| NamedSequence {
                name: format!("Otu{number}"),
                sequence: otu.sequence.clone(),
            });
            Mock::new(&named.collect::<Vec<_>>(), &truth, progress)
        };
        let picked =
            |picker: Picker| judge(pick(picker, pool.at_least(picker.min_size()), progress)?.0);
        progress.begin(Stage::Mapping, all.len() as u64);
        let naive = centroids(
            &all,
            Threshold::CONVENTIONAL,
            &|_, _, _| true,
            &mut |_| true,
            progress,
        )?;
        let mocks = [
            judge(naive)?,
            picked(Picker::Uparse)?,
            picked(Picker::Unoise)?,
        ];

        let mut reads = reads.into_iter();
        let share = |(species, copies): (&String, &Vec<_>)| Share {
            species: species.clone(),
            copies: copies.len() as u64,
            reads: reads.by_ref().take(copies.len()).sum(),
        };
        Ok(Self {
            shares: community.0.iter().map(share).collect(),
            reads: recipe.depth.into(),
            mocks,
        })
    }

    /// How many distinct V4 sequences there truly are.
    pub fn sequences(&self) -> u64 {
        self.mocks[0].truth.len() as u64
    }

    /// What was simulated, in a sentence.
    pub fn summary(&self) -> String {
        format!(
            "Simulated {} from {} with {}.",
            counted(self.reads, "read pair"),
            counted(self.shares.len(), "species"),
            counted(self.sequences(), "true V4 sequence")
        )
    }

    /// A table with a row for each method.
    pub fn table(&self) -> Table {
        let row = |(method, mock): (&str, &Mock)| {
            let [exact, near, chimeric, other] =
                Class::ALL.map(|class| Cell::from(mock.count(class)));
            let (otus, missed) = (mock.verdicts.len().into(), mock.missed().len().into());
            [method.into(), otus, exact, near, chimeric, other, missed]
        };
        let columns = [
            "method", "otus", "exact", "near", "chimeric", "other", "missed",
        ];
        Table::new(columns, Self::METHODS.into_iter().zip(&self.mocks).map(row))
    }
}
