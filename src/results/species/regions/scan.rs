//! Where each region lies in each sequence of a dataset, and how its primers fit there.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use crate::{
    parallel::Parallel,
    prepare::{Binding, End},
    results::prelude::*,
    settings::{Region, Step},
};

/// Some regions in all distinct sequences of a dataset.
pub(super) struct RegionScan {
    pub regions: Vec<Region>,
    /// For each sequence, its bases in each region that it covers.
    parts: Vec<Vec<Option<Range<usize>>>>,
    /// The name and the bases of each primer.
    primers: Vec<(&'static str, String)>,
    /// For each sequence, what each of those makes of it.
    bindings: Vec<Vec<Binding>>,
}

impl RegionScan {
    /// Of the whole sequences of `pipeline`. It is kept, so that the next genus needs no new one.
    pub fn of(pipeline: &Pipeline, regions: &[Region]) -> Result<Arc<Self>> {
        pipeline
            .cache
            .get_or_make(&(pipeline.key(Step::Preparing), regions), || {
                let dataset = pipeline.dataset()?;
                let (mut primers, mut ends, mut bounds) = (Vec::new(), Vec::new(), Vec::new());
                for region in regions {
                    let Some((forward, reverse)) = region.primers() else {
                        continue;
                    };
                    let mut end = |name, mix: crate::primer::Mix| {
                        let primer = (name, mix.to_string());
                        primers
                            .iter()
                            .position(|it| *it == primer)
                            .unwrap_or_else(|| {
                                primers.push(primer);
                                ends.push(End::of(&mix, dataset.coverage.is_16s()));
                                ends.len() - 1
                            })
                    };
                    let [first, second] = region.primer_names();
                    bounds.push((region, [end(first, forward), end(second, reverse)]));
                }
                for region in regions {
                    if let Region::Range(span) = region {
                        bounds.push((region, [ends.len(), ends.len() + 1]));
                        ends.extend(End::around(*span));
                    }
                }
                let bounds = Vec::from_iter(
                    regions
                        .iter()
                        .map(|region| bounds.iter().find(|it| it.0 == region).map(|it| it.1)),
                );
                let (parts, bindings): (Vec<_>, Vec<_>) = (dataset.sequences.iter())
                    .par_map(|sequence| {
                        let (found, length) =
                            (End::find_all(&ends, sequence.bases()), sequence.len());
                        let part = |it: &Option<[usize; 2]>| {
                            it.map_or(Some(0..length), |[a, b]| {
                                found[a].between(&found[b], length)
                            })
                        };
                        let parts = Vec::from_iter(bounds.iter().map(part));
                        (
                            parts,
                            Vec::from_iter(
                                found.into_iter().take(primers.len()).map(|it| it.binding),
                            ),
                        )
                    })
                    .into_iter()
                    .unzip();
                let bytes = 32 * (parts.len() * (regions.len() + primers.len())) as u64;
                Ok((
                    Self {
                        regions: regions.to_vec(),
                        parts,
                        primers,
                        bindings,
                    },
                    bytes,
                ))
            })
    }

    /// The bases of a sequence in a region, if it covers that.
    pub fn part(&self, sequence: u32, region: usize) -> Option<Range<usize>> {
        self.parts[sequence as usize][region].clone()
    }

    /// What each primer makes of some records.
    pub fn fits(&self, records: &[&Member]) -> Vec<PrimerFit> {
        let fit = |(at, (name, bases)): (usize, &(&str, String))| {
            let mut fit = PrimerFit {
                name: (*name).to_owned(),
                bases: bases.clone(),
                ..PrimerFit::default()
            };
            let mut sites = BTreeMap::<&str, (u32, &Member)>::new();
            for &record in records {
                match &self.bindings[record.sequence as usize][at] {
                    Binding::Exact => fit.exact += 1,
                    Binding::Unknown => fit.unjudged += 1,
                    Binding::Mismatched(site) => sites.entry(site).or_insert((0, record)).0 += 1,
                }
            }
            let site = |(site, (records, first)): (&str, (u32, &Member))| Mismatch {
                site: site.to_owned(),
                records,
                example: first.name().to_owned(),
            };
            fit.sites = sites.into_iter().map(site).collect();
            fit.sites.arrange_by_key(|it| u32::MAX - it.records);
            fit
        };
        self.primers.iter().enumerate().map(fit).collect()
    }
}

/// A site that is not quite a primer's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    /// As the primer reads it, from 5′ to 3′, with `.` where the two match.
    pub site: String,
    pub records: u32,
    /// The name of one of those.
    pub example: String,
}

impl Mismatch {
    pub fn mismatches(&self) -> usize {
        self.site.bytes().filter(|&it| it != b'.').count()
    }

    /// Whether PCR is likely to fail: there are three or more mismatches, or one in the last three bases,
    /// from which the polymerase extends.
    pub fn is_miss(&self) -> bool {
        self.mismatches() > 2 || !self.site.ends_with("...")
    }
}

/// What one primer, or one mix, makes of some records.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PrimerFit {
    pub name: String,
    pub bases: String,
    pub exact: u32,
    /// The records that end before its site, or have an N in it.
    pub unjudged: u32,
    /// The commonest first.
    pub sites: Vec<Mismatch>,
}

impl PrimerFit {
    /// Whether it misses over a quarter of the records that have its site.
    pub fn fails(&self) -> bool {
        3 * self.misses() > self.fits()
    }

    /// The records that it [misses](Mismatch::is_miss).
    pub fn misses(&self) -> u32 {
        self.sites
            .iter()
            .filter(|it| it.is_miss())
            .map(|it| it.records)
            .sum()
    }

    /// The other records that have its site.
    pub fn fits(&self) -> u32 {
        self.exact + self.sites.iter().map(|it| it.records).sum::<u32>() - self.misses()
    }

    /// `primer sequence fits exact misses unjudged missed_sites`.
    pub fn table(all: &[Self]) -> Table {
        let rows = all.iter().map(|it| {
            let missed = it.sites.iter().filter(|it| it.is_miss());
            let missed = Vec::from_iter(missed.map(|it| format!("{} ({})", it.site, it.records)));
            let [fits, exact, misses, unjudged] =
                [it.fits(), it.exact, it.misses(), it.unjudged].map(Cell::from);
            let missed = (!missed.is_empty()).then(|| missed.join("; ")).into();
            [
                it.name.as_str().into(),
                it.bases.as_str().into(),
                fits,
                exact,
                misses,
                unjudged,
                missed,
            ]
        });
        Table::new(
            [
                "primer",
                "sequence",
                "fits",
                "exact",
                "misses",
                "unjudged",
                "missed_sites",
            ],
            rows,
        )
    }
}
