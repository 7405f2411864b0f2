//! The rules that exclude records from the dataset.

use std::{collections::BTreeMap, num::NonZeroU32};

use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use super::{Exclusion, strand::Oriented};
use crate::{
    Arrange, Rank, input::Record, renamed::all_names, sequence::kmers, span::Span, words::same_name,
};

/// A record on its way into the dataset.
#[derive(Debug)]
pub(super) struct Candidate<'a> {
    pub record: &'a Record,
    /// Its index among the distinct sequences of the input.
    pub distinct: usize,
    pub excluded: Option<Exclusion>,
}

/// The records, and the current form of their distinct sequences.
#[derive(Debug)]
pub(super) struct Selection<'a> {
    pub candidates: Vec<Candidate<'a>>,
    pub forms: Vec<Oriented>,
}

/// A key for a record's assembly. A record with no assembly counts as a genome of its own.
fn assembly(record: &Record) -> (bool, &str) {
    let assembly = record.assembly.as_deref();
    (assembly.is_some(), assembly.unwrap_or(&record.id))
}

impl<'a> Selection<'a> {
    /// The records that have not been excluded, each with its sequence.
    pub fn kept(&self) -> impl Iterator<Item = (&'a Record, &Oriented)> {
        let candidates = self.candidates.iter();
        let kept = candidates.filter(|candidate| candidate.excluded.is_none());
        kept.map(|candidate| (candidate.record, &self.forms[candidate.distinct]))
    }

    /// Where the kept records lie on the gene. The list is empty unless at least half of them are 16S.
    pub fn spans(&self) -> Vec<Span> {
        let spans: Vec<Span> = self.kept().filter_map(|(_, form)| form.span).collect();
        if 2 * spans.len() >= self.kept().count() {
            spans
        } else {
            Vec::new()
        }
    }

    /// Whether the source seems to have removed duplicate sequences. Real strains often share a copy of the
    /// gene, so it is suspicious if no sequence occurs twice although ten species have several genomes.
    pub fn is_dereplicated(&self) -> bool {
        if self.forms.len() < self.candidates.len() {
            return false;
        }
        let (mut genomes, mut has_copies) = (FxHashMap::<_, FxHashSet<_>>::default(), false);
        for Candidate { record, .. } in &self.candidates {
            if let (Ok(species), Some(genome)) =
                (record.taxonomy.truth(Rank::Species), &record.assembly)
            {
                has_copies |= !genomes.entry(species).or_default().insert(genome);
            }
        }
        has_copies && genomes.values().filter(|genomes| genomes.len() > 1).count() >= 10
    }

    /// Excludes each kept record for which `is_unfit` returns true.
    pub fn exclude(&mut self, reason: Exclusion, is_unfit: &dyn Fn(&Record, &Oriented) -> bool) {
        for candidate in &mut self.candidates {
            let form = &self.forms[candidate.distinct];
            if candidate.excluded.is_none() && is_unfit(candidate.record, form) {
                candidate.excluded = Some(reason);
            }
        }
    }

    /// Keeps the records that have one of these names, at any rank. Returns the names that no record has.
    pub fn keep_taxa(&mut self, names: &str) -> Vec<String> {
        let names = names.split([',', ';']).map(str::trim);
        let wanted = Vec::from_iter(names.filter(|name| !name.is_empty()).map(all_names));
        let has = |record: &Record, wanted: &[&str]| {
            let mut lineage = record.taxonomy.lineage();
            lineage.any(|(_, name)| wanted.iter().any(|other| same_name(name, other)))
        };
        self.exclude(Exclusion::OtherTaxon, &|record, _| {
            !wanted.is_empty() && !wanted.iter().any(|names| has(record, names))
        });
        let is_unknown =
            |names: &Vec<&str>| !self.candidates.iter().any(|other| has(other.record, names));
        let unknown = wanted.into_iter().filter(is_unknown);
        unknown.map(|names| names[0].to_owned()).collect()
    }

    /// Excludes every assembly that has an ambiguity code in any copy of the gene.
    pub fn keep_high_quality(&mut self) {
        let flawed = self
            .kept()
            .filter(|(_, form)| form.sequence.ambiguities() > 0);
        let flawed: FxHashSet<_> = flawed.map(|(record, _)| assembly(record)).collect();
        self.exclude(Exclusion::LowQuality, &|record, _| {
            flawed.contains(&assembly(record))
        });
    }

    /// Where an assembly has identical copies of the gene, keeps only the copy whose id sorts first.
    pub fn keep_one_copy(&mut self) {
        let mut firsts = FxHashMap::default();
        for (record, form) in self.kept().filter(|(_, form)| !form.sequence.is_empty()) {
            let first = firsts
                .entry((assembly(record), &form.sequence))
                .or_insert(&record.id);
            *first = (*first).min(&record.id);
        }
        let firsts: FxHashSet<&String> = firsts.into_values().collect();
        self.exclude(Exclusion::IdenticalCopy, &|record, form| {
            !form.sequence.is_empty() && !firsts.contains(&record.id)
        });
    }

    /// Draws `count` assemblies of each known species at random, by taking the lowest hashes of seed, species
    /// and assembly. A larger draw therefore includes a smaller one, and does not depend on the other species.
    pub fn draw(&mut self, count: NonZeroU32, seed: u64) {
        let mut lots: BTreeMap<&str, BTreeMap<[u8; 32], (bool, &str)>> = BTreeMap::new();
        for (record, _) in self.kept() {
            if let Ok(species) = record.taxonomy.truth(Rank::Species) {
                let lot = Sha256::digest(format!("{seed}\n{species}\n{}", assembly(record).1));
                lots.entry(species)
                    .or_default()
                    .insert(lot.into(), assembly(record));
            }
        }
        let drawn: FxHashSet<_> = lots
            .into_iter()
            .flat_map(|(species, lots)| {
                lots.into_values()
                    .take(count.get() as usize)
                    .map(move |assembly| (species, assembly))
            })
            .collect();
        self.exclude(Exclusion::NotDrawn, &|record, _| {
            let species = record.taxonomy.truth(Rank::Species);
            species.is_ok_and(|species| !drawn.contains(&(species, assembly(record))))
        });
    }

    /// Finds the short records that are fragments of longer records. Markers other than 16S may be naturally
    /// short, so a fragment needs a longer record of its species. With no species, it needs one that contains
    /// its k-mers.
    fn pieces(&self, is_short: &dyn Fn(&Oriented) -> bool) -> FxHashSet<&'a str> {
        const K: usize = 16;
        let species = |record: &'a Record| record.taxonomy.truth(Rank::Species).ok();
        let words =
            |form: &Oriented| Vec::from_iter(kmers(form.sequence.bases(), K).map(|(_, kmer)| kmer));
        let (short, long): (Vec<_>, Vec<_>) = self.kept().partition(|(_, form)| is_short(form));
        let mut longest = FxHashMap::<_, usize>::default();
        for (record, form) in self.kept() {
            let length = longest.entry(species(record)).or_default();
            *length = form.sequence.len().max(*length);
        }
        // The k-mers of the short records with no species, minus those that a long record has.
        let unnamed = short.iter().filter(|(record, _)| species(record).is_none());
        let mut own = FxHashSet::from_iter(unnamed.flat_map(|(_, form)| words(form)));
        if !own.is_empty() {
            for kmer in long.iter().flat_map(|(_, form)| words(form)) {
                own.remove(&kmer);
            }
        }
        let is_piece = |(record, form): &(&'a Record, &Oriented)| match species(record) {
            None => {
                10 * words(form).iter().filter(|kmer| own.contains(kmer)).count()
                    < form.sequence.len()
            }
            known => 4 * form.sequence.len() < 3 * longest[&known],
        };
        let pieces = short.into_iter().filter(is_piece);
        pieces.map(|(record, _)| record.id.as_str()).collect()
    }

    /// Excludes fragments, ambiguous records, and records from a different part of the gene than most. A Sanger
    /// isolate is always kept, because it is the only sequence of its strain.
    pub fn keep_comparable(&mut self) {
        let mut lengths = Vec::from_iter(self.kept().map(|(_, form)| form.sequence.len() as u64));
        lengths.arrange();
        let (total, mut sum) = (lengths.iter().sum::<u64>(), 0);
        let n50 = lengths.into_iter().rev().find(|length| {
            sum += length;
            2 * sum >= total
        });
        let (n50, is_16s) = (n50.unwrap_or(0), !self.spans().is_empty());
        let is_short = |form: &Oriented| 4 * (form.sequence.len() as u64) < 3 * n50;
        let pieces = (!is_16s).then(|| self.pieces(&is_short));
        self.exclude(Exclusion::Fragment, &|record, form| {
            // So few bases would match other records by accident.
            let is_scrap = form.sequence.len() < 20;
            record.reads.is_empty()
                && is_short(form)
                && (is_scrap || pieces.as_ref().is_none_or(|ids| ids.contains(&*record.id)))
        });
        self.exclude(Exclusion::Ambiguous, &|record, form| {
            let spacer = form.sequence.spacer().map_or(0, |spacer| spacer.len());
            record.reads.is_empty()
                && 50 * (form.sequence.ambiguities() - spacer) > form.sequence.len()
        });
        if let Some(typical) = Span::typical(self.spans()) {
            self.exclude(Exclusion::OtherPart, &|record, form| {
                record.reads.is_empty()
                    && form.span.is_some_and(|span| !span.is_comparable(typical))
            });
        }
    }
}
