//! Turns the records that were read into the dataset that is aligned and clustered.
//!
//! Start with [`prepare`]. It puts the sequences on one strand (`strand.rs`), places them on the 16S gene
//! (`place.rs`), excludes unsuitable records (`select.rs`) and cuts out the chosen region (`cut.rs`).

mod cut;
mod dataset;
mod place;
pub(crate) mod primers;
mod select;
mod sites;
mod status;
pub(crate) mod strand;
mod summary;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

pub use dataset::{Dataset, Member};
pub use place::Placement;
pub use sites::{Binding, End};
pub use status::{Exclusion, Status};
pub use summary::{CommonRegion, LengthBin, Remark, Summary};

use self::{
    cut::{Cutter, PrimerPair},
    select::{Candidate, Selection},
};
use crate::{
    Error, Message, Rank, Remedy, Result,
    input::Collection,
    limits::MAX_LENGTH,
    parallel::Parallel,
    progress::{Progress, Stage},
    sequence::Sequence,
    settings::{Region, Settings, Strand},
    span::{Coverage, Span},
    words::{counted, shortened},
};

/// Orients, filters, subsamples and cuts the records, and gathers their distinct sequences.
pub fn prepare(
    collection: &Collection,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Dataset> {
    progress.begin(Stage::Preparing, 3);
    let has_sequences = collection.pairs.is_none();
    let mut selection = orient(collection);
    let spans: Vec<Option<Span>> = selection.forms.iter().map(|form| form.span).collect();
    progress.advance(1)?;

    selection.exclude(Exclusion::Empty, &|record, _| {
        has_sequences && record.sequence.is_empty()
    });
    selection.exclude(Exclusion::NoReads, &|record, _| record.size == 0);
    let taxa = settings.taxon.as_ref();
    let unknown_taxa = taxa.map(|names| selection.keep_taxa(names));
    if settings.high_quality {
        selection.keep_high_quality();
        selection.keep_one_copy();
    }
    if let Some(count) = settings.per_species {
        selection.draw(count, settings.seed);
    }
    if let Some(cutter) = cutter(&settings.region, &selection, has_sequences)? {
        cut(&mut selection, &cutter);
        selection.keep_one_copy();
    }
    progress.advance(1)?;

    check_lengths(collection, &selection)?;
    if !settings.keep_all {
        selection.keep_comparable();
    }
    if selection.kept().next().is_none() {
        return Err(nothing_left(&selection, settings));
    }
    if settings.strand == Strand::Keep {
        for form in selection.forms.iter_mut().filter(|form| form.is_reversed) {
            *form = form.reverse_complement();
        }
    }

    let (sequences, statuses): (Vec<Sequence>, Vec<Status>) = selection
        .candidates
        .iter()
        .map(|candidate| {
            let form = &selection.forms[candidate.distinct];
            let status = Status {
                excluded: candidate.excluded,
                is_reversed: form.is_reversed,
                unlabelled: None,
                length: form.sequence.len() as u32,
                span: spans[candidate.distinct],
            };
            (form.sequence.clone(), status)
        })
        .unzip();
    let mut dataset = Dataset::gather(collection, &sequences, statuses, settings.rank);
    dataset.unknown_taxa = unknown_taxa.unwrap_or_default();
    dataset.is_dereplicated = has_sequences && selection.is_dereplicated();
    dataset.lost_species = lost_species(&selection);
    dataset.span = Span::typical(selection.spans());
    if has_sequences {
        dataset.coverage = dataset.span.map_or(Coverage::Not16S, Coverage::from);
    }
    progress.advance(1)?;
    Ok(dataset)
}

/// Finds the distinct sequences of the input, so that each is placed and cut only once.
fn orient(collection: &Collection) -> Selection<'_> {
    let mut distinct: Vec<(&Sequence, u64)> = Vec::new();
    let mut seen = FxHashMap::default();
    let candidates = collection.records.iter().map(|record| {
        let index = *seen.entry(&record.sequence).or_insert(distinct.len());
        if index == distinct.len() {
            distinct.push((&record.sequence, 0));
        }
        distinct[index].1 += 1;
        Candidate {
            record,
            distinct: index,
            excluded: None,
        }
    });
    Selection {
        candidates: candidates.collect(),
        forms: strand::orient(&distinct),
    }
}

fn cutter(region: &Region, selection: &Selection, has_sequences: bool) -> Result<Option<Cutter>> {
    if *region == Region::Whole {
        return Ok(None);
    } else if !has_sequences {
        let text = "A distance matrix cannot be cut to a region. Open the sequences instead.";
        return Err(Error::unsuitable(text));
    }
    let cutter = match (region, region.primers()) {
        (_, Some((forward, reverse))) => {
            let typical = Span::typical(selection.spans());
            Cutter::Primers(Box::new(PrimerPair::new(&forward, &reverse, typical)))
        }
        (Region::Range(span), _) => Cutter::Range(*span),
        _ => Cutter::Range(Span::common(&selection.spans()).ok_or_else(|| {
            Error::unsuitable(
                "Only 16S sequences can be cut to their common region. Give two primers instead.",
            )
        })?),
    };
    Ok(Some(cutter))
}

fn cut(selection: &mut Selection, cutter: &Cutter) {
    let mut is_needed = vec![false; selection.forms.len()];
    for candidate in &selection.candidates {
        is_needed[candidate.distinct] |= candidate.excluded.is_none();
    }
    let cut_one = |(form, is_needed): (&mut strand::Oriented, bool)| {
        is_needed && cutter.cut(form).map(|region| *form = region).is_some()
    };
    let has_region: Vec<bool> = selection.forms.iter_mut().zip(is_needed).par_map(cut_one);
    for candidate in &mut selection.candidates {
        if !has_region[candidate.distinct] {
            candidate.excluded.get_or_insert(Exclusion::LacksRegion);
        }
    }
}

fn check_lengths(collection: &Collection, selection: &Selection) -> Result<()> {
    let mut kept = selection.kept();
    let Some((record, form)) = kept.find(|(_, form)| form.sequence.len() > MAX_LENGTH) else {
        return Ok(());
    };
    let file = collection.files.get(record.file as usize);
    let file = file.map_or("", |file| &file.name);
    let cause = format!(
        "“{}” has {}, and the limit is {}.",
        shortened(&record.id),
        counted(form.sequence.len(), "base"),
        counted(MAX_LENGTH, "base"),
    );
    let remedy = "Open genes rather than genomes, or choose a region to cut out.";
    Err(Error::unsuitable(format!(
        "{file}, line {}: {cause} {remedy}",
        record.line
    )))
}

fn nothing_left(selection: &Selection, settings: &Settings) -> Error {
    let reset = |action, setting| Some(Remedy::new(action, setting, Some("")));
    let candidates = selection.candidates.iter();
    let last = candidates.filter_map(|candidate| candidate.excluded).max();
    let (cause, remedy) = match (last, &settings.taxon) {
        (Some(Exclusion::OtherTaxon), Some(names)) => (
            format!("no sequence belongs to “{names}”. Check the spelling"),
            reset("Keep all taxa", "taxon"),
        ),
        (Some(Exclusion::LacksRegion), _) => (
            format!(
                "no sequence covers the region {}. Check the region or the primers",
                settings.region
            ),
            reset("Use the whole sequences", "region"),
        ),
        (Some(Exclusion::LowQuality), _) => (
            "every assembly has an ambiguity code".to_owned(),
            reset("Turn the high-quality filter off", "high-quality"),
        ),
        (Some(Exclusion::NoReads), _) => (
            "every count is zero. Check the count table".to_owned(),
            None,
        ),
        (Some(Exclusion::Empty) | None, _) => (
            "the records have no bases. Check that the file is complete".to_owned(),
            None,
        ),
        _ => (
            "every sequence is a fragment or has over 2% ambiguous bases. Trim the sequences"
                .to_owned(),
            Some(Remedy::new("Keep all sequences", "keep-all", Some("1"))),
        ),
    };
    Error::Unsuitable(Message {
        text: format!("Nothing is left to analyse, because {cause}."),
        remedies: remedy.into_iter().collect(),
    })
}

fn lost_species(selection: &Selection) -> Vec<String> {
    let species = |is_counted: fn(Option<Exclusion>) -> bool| -> BTreeSet<&str> {
        let candidates = selection.candidates.iter();
        candidates
            .filter(|candidate| is_counted(candidate.excluded))
            .filter_map(|candidate| candidate.record.taxonomy.truth(Rank::Species).ok())
            .collect()
    };
    let excluded = species(|reason| reason.is_some_and(|reason| reason != Exclusion::OtherTaxon));
    let kept = species(|reason| reason.is_none());
    let lost = excluded.difference(&kept);
    lost.map(|&name| name.to_owned()).collect()
}
