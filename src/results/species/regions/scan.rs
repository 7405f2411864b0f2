//! Where each region lies in each sequence of a dataset, and how its primers fit there.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use crate::{
    parallel::Parallel,
    prepare::{Binding, End},
    results::prelude::*,
    settings::{Region, Step},
};

/// The positions of several regions, and of their primers, in every distinct sequence of a dataset.
pub(super) struct RegionScan {
    pub regions: Vec<Region>,
    /// For each sequence, its bases in each region that it covers.
    parts: Vec<Vec<Option<Range<usize>>>>,
    /// The name and the bases of each primer.
    primers: Vec<(&'static str, String)>,
    /// For each sequence, how each primer binds to it.
    bindings: Vec<Vec<Binding>>,
}

impl RegionScan {
    /// Scans the whole sequences of `pipeline`. The scan is cached, so that choosing another genus does not
    /// repeat it.
    pub fn of(pipeline: &Pipeline, regions: &[Region]) -> Result<Arc<Self>> {
        let key = (pipeline.key(Step::Preparing), regions);
        pipeline.cache.get_or_make(&key, || {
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
                        .position(|known| *known == primer)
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
                    .map(|region| Some(bounds.iter().find(|(other, _)| *other == region)?.1)),
            );
            let (parts, bindings): (Vec<_>, Vec<_>) = dataset
                .sequences
                .iter()
                .par_map(|sequence| {
                    let (found, length) = (End::find_all(&ends, sequence.bases()), sequence.len());
                    let part = |bound: &Option<[usize; 2]>| {
                        bound.map_or(Some(0..length), |[a, b]| {
                            found[a].between(&found[b], length)
                        })
                    };
                    let parts = Vec::from_iter(bounds.iter().map(part));
                    let primer_ends = found.into_iter().take(primers.len());
                    (parts, Vec::from_iter(primer_ends.map(|end| end.binding)))
                })
                .into_iter()
                .unzip();
            let bytes = 32 * (parts.len() * (regions.len() + primers.len())) as u64;
            let scan = Self {
                regions: regions.to_vec(),
                parts,
                primers,
                bindings,
            };
            Ok((scan, bytes))
        })
    }

    /// The bases of a sequence in a region, if it covers that.
    pub fn part(&self, sequence: u32, region: usize) -> Option<Range<usize>> {
        self.parts[sequence as usize][region].clone()
    }

    /// How well each primer fits `records`.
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
            fit.sites.arrange_by_key(|site| u32::MAX - site.records);
            fit
        };
        self.primers.iter().enumerate().map(fit).collect()
    }
}

/// A binding site that differs from its primer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    /// The site in the primer's direction, from 5′ to 3′, with `.` for each base that matches.
    pub site: String,
    pub records: u32,
    /// The name of one record with this site.
    pub example: String,
}

impl Mismatch {
    pub fn mismatches(&self) -> usize {
        self.site.bytes().filter(|&base| base != b'.').count()
    }

    /// Whether PCR is likely to fail: there are three or more mismatches, or one in the last three bases,
    /// from which the polymerase extends.
    pub fn is_miss(&self) -> bool {
        self.mismatches() > 2 || !self.site.ends_with("...")
    }
}

/// How well one primer, or one mix of primers, fits a group of records.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PrimerFit {
    pub name: String,
    pub bases: String,
    pub exact: u32,
    /// The records that end before its site, or have an N in it.
    pub unjudged: u32,
    /// The mismatched sites, the most common first.
    pub sites: Vec<Mismatch>,
}

impl PrimerFit {
    /// Whether it misses over a quarter of the records that have its site.
    pub fn fails(&self) -> bool {
        3 * self.misses() > self.fits()
    }

    /// The records that it [misses](Mismatch::is_miss).
    pub fn misses(&self) -> u32 {
        let missed = self.sites.iter().filter(|site| site.is_miss());
        missed.map(|site| site.records).sum()
    }

    /// The number of records that cover the site and are not missed.
    pub fn fits(&self) -> u32 {
        self.exact + self.sites.iter().map(|site| site.records).sum::<u32>() - self.misses()
    }

    pub fn table(all: &[Self]) -> Table {
        let rows = all.iter().map(|fit| {
            let missed = fit.sites.iter().filter(|site| site.is_miss());
            let missed =
                Vec::from_iter(missed.map(|site| format!("{} ({})", site.site, site.records)));
            let [fits, exact, misses, unjudged] =
                [fit.fits(), fit.exact, fit.misses(), fit.unjudged].map(Cell::from);
            let missed = (!missed.is_empty()).then(|| missed.join("; ")).into();
            [
                fit.name.as_str().into(),
                fit.bases.as_str().into(),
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
