//! The rules that set records aside.

use std::{collections::BTreeMap, num::NonZeroU32};

use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use super::{SetAside, strand::Oriented};
use crate::{
    Arrange, Rank, input::Record, renamed::all_names, sequence::kmers, span::Span, words::same_name,
};

/// A record on its way into the dataset.
#[derive(Debug)]
pub(super) struct Candidate<'a> {
    pub record: &'a Record,
    /// Its index among the distinct sequences of the input.
    pub distinct: usize,
    pub set_aside: Option<SetAside>,
}

/// The records, and the current form of their distinct sequences.
#[derive(Debug)]
pub(super) struct Selection<'a> {
    pub candidates: Vec<Candidate<'a>>,
    pub forms: Vec<Oriented>,
}

/// A record's assembly; without one, it is its own.
fn assembly(record: &Record) -> (bool, &str) {
    (
        record.assembly.is_some(),
        record.assembly.as_deref().unwrap_or(&record.id),
    )
}

impl<'a> Selection<'a> {
    /// The records that are still in, each with its sequence.
    pub fn kept(&self) -> impl Iterator<Item = (&'a Record, &Oriented)> {
        let kept = self
            .candidates
            .iter()
            .filter(|candidate| candidate.set_aside.is_none());
        kept.map(|candidate| (candidate.record, &self.forms[candidate.distinct]))
    }

    /// Where the kept records lie on the gene; nowhere, unless most are 16S.
    pub fn spans(&self) -> Vec<Span> {
        let spans: Vec<Span> = self.kept().filter_map(|(_, form)| form.span).collect();
        if 2 * spans.len() >= self.kept().count() {
            spans
        } else {
            Vec::new()
        }
    }

    /// Whether the input lists the copies of genomes, and has no sequence twice although ten species
    /// have several genomes. Real strains often share a copy.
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
        has_copies && genomes.values().filter(|it| it.len() > 1).count() >= 10
    }

    /// Sets aside the kept records that `is_unfit` says so of.
    pub fn set_aside(&mut self, reason: SetAside, is_unfit: &dyn Fn(&Record, &Oriented) -> bool) {
        for candidate in self
            .candidates
            .iter_mut()
            .filter(|candidate| candidate.set_aside.is_none())
        {
            candidate.set_aside =
                is_unfit(candidate.record, &self.forms[candidate.distinct]).then_some(reason);
        }
    }

    /// Keeps the records that have one of these names, at any rank. Gives the names that none has.
    pub fn keep_taxa(&mut self, names: &str) -> Vec<String> {
        let names = names.split([',', ';']).map(str::trim);
        let wanted = Vec::from_iter(names.filter(|name| !name.is_empty()).map(all_names));
        let has = |record: &Record, wanted: &[&str]| {
            (record.taxonomy.lineage()).any(|(_, name)| wanted.iter().any(|it| same_name(name, it)))
        };
        self.set_aside(SetAside::OtherTaxon, &|record, _| {
            !wanted.is_empty() && !wanted.iter().any(|names| has(record, names))
        });
        let is_unknown =
            |names: &Vec<&str>| !self.candidates.iter().any(|it| has(it.record, names));
        (wanted
            .into_iter()
            .filter(is_unknown)
            .map(|names| names[0].to_owned()))
        .collect()
    }

    /// Drops every assembly that has an ambiguity code in any copy.
    pub fn keep_high_quality(&mut self) {
        let flawed = self
            .kept()
            .filter(|(_, form)| form.sequence.ambiguities() > 0);
        let flawed: FxHashSet<_> = flawed.map(|(record, _)| assembly(record)).collect();
        self.set_aside(SetAside::LowQuality, &|record, _| {
            flawed.contains(&assembly(record))
        });
    }

    /// Of identical copies in an assembly, keeps the one with the first id.
    pub fn keep_one_copy(&mut self) {
        let mut firsts = FxHashMap::default();
        for (record, form) in self.kept().filter(|(_, form)| !form.sequence.is_empty()) {
            let first = firsts
                .entry((assembly(record), &form.sequence))
                .or_insert(&record.id);
            *first = (*first).min(&record.id);
        }
        let firsts: FxHashSet<&String> = firsts.into_values().collect();
        self.set_aside(SetAside::IdenticalCopy, &|record, form| {
            !form.sequence.is_empty() && !firsts.contains(&record.id)
        });
    }

    /// Keeps `count` assemblies of each known species: those with the lowest digest of seed,
    /// species and assembly. So a larger draw holds the smaller, and no other species has a say.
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
        self.set_aside(SetAside::NotDrawn, &|record, _| {
            record
                .taxonomy
                .truth(Rank::Species)
                .is_ok_and(|species| !drawn.contains(&(species, assembly(record))))
        });
    }

    /// The ids of the short records that are pieces of longer ones. Other markers than 16S may be short
    /// by nature, so it takes a longer record of the same species, or without species of the same bases.
    fn pieces(&self, is_short: &dyn Fn(&Oriented) -> bool) -> FxHashSet<&'a str> {
        const K: usize = 16;
        let species = |record: &'a Record| record.taxonomy.truth(Rank::Species).ok();
        let words =
            |form: &Oriented| Vec::from_iter(kmers(form.sequence.bases(), K).map(|it| it.1));
        let (short, long): (Vec<_>, Vec<_>) = self.kept().partition(|it| is_short(it.1));
        let mut longest = FxHashMap::<_, usize>::default();
        for (record, form) in self.kept() {
            let length = longest.entry(species(record)).or_default();
            *length = form.sequence.len().max(*length);
        }
        let mut own = FxHashSet::from_iter(
            short
                .iter()
                .filter(|it| species(it.0).is_none())
                .flat_map(|it| words(it.1)),
        );
        for (_, form) in long
            .iter()
            .take(if own.is_empty() { 0 } else { usize::MAX })
        {
            words(form).iter().for_each(|it| _ = own.remove(it));
        }
        let is_piece = |(record, form): &(&'a Record, &Oriented)| match species(record) {
            None => {
                10 * words(form).iter().filter(|it| own.contains(it)).count() < form.sequence.len()
            }
            known => 4 * form.sequence.len() < 3 * longest[&known],
        };
        short
            .into_iter()
            .filter(is_piece)
            .map(|it| it.0.id.as_str())
            .collect()
    }

    /// Sets aside fragments, ambiguous records, and those from another part of the gene than most.
    /// An isolate is all that is known of its strain, so it stays, whichever of its reads have failed.
    pub fn keep_comparable(&mut self) {
        let mut lengths: Vec<u64> = self
            .kept()
            .map(|(_, form)| form.sequence.len() as u64)
            .collect();
        lengths.arrange();
        let (total, mut sum) = (lengths.iter().sum::<u64>(), 0);
        let n50 = lengths.into_iter().rev().find(|length| {
            sum += length;
            2 * sum >= total
        });
        let (n50, is_16s) = (n50.unwrap_or(0), !self.spans().is_empty());
        let is_short = |form: &Oriented| 4 * (form.sequence.len() as u64) < 3 * n50;
        let pieces = (!is_16s).then(|| self.pieces(&is_short));
        self.set_aside(SetAside::Fragment, &|record, form| {
            // Fewer bases match other records by chance.
            let is_scrap = form.sequence.len() < 20;
            record.reads.is_empty()
                && is_short(form)
                && (is_scrap || pieces.as_ref().is_none_or(|it| it.contains(&*record.id)))
        });
        self.set_aside(SetAside::Ambiguous, &|record, form| {
            let spacer = form.sequence.spacer().map_or(0, |spacer| spacer.len());
            record.reads.is_empty()
                && 50 * (form.sequence.ambiguities() - spacer) > form.sequence.len()
        });
        if let Some(typical) = Span::typical(self.spans()) {
            self.set_aside(SetAside::OtherPart, &|record, form| {
                record.reads.is_empty()
                    && form.span.is_some_and(|span| !span.is_comparable(typical))
            });
        }
    }
}
