//! The settings as options of the command line, so that a report can say how to repeat it.

use super::Settings;
use crate::{input::ReadOptions, prepare::Preparation};

impl Settings {
    /// The shell command that repeats an analysis. `words` are the command and what it reads.
    ///
    /// ```
    /// let mut settings = otulab::analysis::Settings::default();
    /// settings.preparation.region = "v4".parse().unwrap();
    /// let command = settings.command(&["sweep", "my isolates.fasta"]);
    /// assert_eq!(command, "otulab sweep 'my isolates.fasta' --region=v4");
    /// ```
    pub fn command(&self, words: &[&str]) -> String {
        let words = words
            .iter()
            .map(|word| (*word).to_owned())
            .chain(self.changes());
        words.fold("otulab".to_owned(), |line, word| line + " " + &quote(&word))
    }

    /// The settings that are not the default, as options.
    pub fn changes(&self) -> impl Iterator<Item = String> {
        (self.options().into_iter().zip(Self::default().options()))
            .filter(|(option, default)| option != default)
            .filter_map(|(option, _)| option)
            .chain(self.raw.changes())
    }

    /// Each setting that has a value, by the name of its option.
    pub fn values(&self) -> Vec<(String, String)> {
        let split = |option: String| {
            let (name, value) = option[2..].split_once('=').unwrap_or((&option[2..], "yes"));
            (name.to_owned(), value.to_owned())
        };
        let options = self.options().into_iter().flatten();
        options.chain(self.raw.changes()).map(split).collect()
    }

    /// Every setting as an option. The patterns name each field, so none can be forgotten.
    fn options(&self) -> [Option<String>; 14] {
        let Self {
            read:
                ReadOptions {
                    labels,
                    column,
                    header,
                    cutoff,
                },
            raw: _,
            preparation,
            floor,
            definition,
            extra: _,
        } = self;
        let Preparation {
            high_quality,
            per_species,
            seed,
            region,
            keep_all,
            strand,
            rank,
            taxon,
        } = preparation;
        [
            Some(format!("--labels={labels}")),
            column.as_ref().map(|column| format!("--column={column}")),
            Some(format!("--header={header}")),
            cutoff.map(|cutoff| format!("--cutoff={cutoff}")),
            taxon.as_ref().map(|taxon| format!("--taxon={taxon}")),
            Some(format!("--rank={rank}")),
            high_quality.then(|| "--high-quality".to_owned()),
            per_species.map(|most| format!("--per-species={most}")),
            Some(format!("--region={region}")),
            keep_all.then(|| "--keep-all".to_owned()),
            Some(format!("--strand={strand}")),
            Some(format!("--floor={floor}")),
            Some(format!("--identity={definition}")),
            Some(format!("--seed={seed}")),
        ]
    }
}

/// One word of a POSIX shell, in which nothing is expanded.
fn quote(word: &str) -> String {
    let plain = |letter: char| letter.is_ascii_alphanumeric() || "-_.,/=:+".contains(letter);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
