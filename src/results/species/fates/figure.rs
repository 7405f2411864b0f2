//! Pictures of what one clustering does to the species.

use crate::{
    plot::*,
    results::{
        otus::short_names,
        prelude::*,
        species::fates::{Fate, Fates, SpeciesFate},
        species::lumping::FateCount,
    },
};

/// The diagram that links species to OTUs shows at most this many of each.
const MOST_ROWS: usize = 24;
/// The map of species draws at most this many marks.
const MOST_MARKS: usize = 5_000;

impl From<Fate> for Style {
    fn from(fate: Fate) -> Self {
        Self::nth([2, 1, 0, 5][fate as usize])
    }
}

/// A fate as the name of a series.
pub(crate) fn fate_title(fate: Fate) -> &'static str {
    ["Matched", "Lumped", "Split", "Lumped and split"][fate as usize]
}

fn hint(fates: &Fates, species: &SpeciesFate) -> Hint {
    let name = fates.name(species);
    let text = format!(
        "{name}\n{}: {} in {}",
        fate_title(species.fate),
        words::counted(species.records(), "sequence"),
        words::counted(species.otus.len(), "OTU")
    );
    Hint::new(text).selecting(Select::species(name))
}

/// A mark for each species in alphabetical order, with the `selected` species highlighted. A click selects a
/// species, and opens `view` if that is given.
pub fn species_map(fates: &Fates, selected: &[usize], view: Option<&str>) -> Figure {
    let (count, rank) = (FateCount::new(&fates.species), fates.rank);
    let legend = Fate::ALL.map(|fate| {
        let name = format!(
            "{}: {}",
            fate_title(fate),
            words::count(count.fates[fate as usize].into())
        );
        (Style::from(fate), name)
    });
    let names: Vec<_> = legend.iter().map(|entry| entry.1.as_str()).collect();
    let description = format!("A mark for each {rank}. {}.", names.join(". "));
    let marks: Vec<_> = fates
        .species
        .iter()
        .enumerate()
        .take(MOST_MARKS)
        .map(|(at, species)| {
            let mut hint = hint(fates, species);
            if let Some(view) = view {
                hint = hint.selecting(Select::species(fates.name(species)).in_view(view));
            }
            (species.fate, hint, selected.binary_search(&at).is_ok())
        })
        .collect();
    let excluded = (fates.species.len() - marks.len()) as u32;
    let drawing = move |canvas: &mut Canvas| {
        let pitch = (260.0 * canvas.width() / marks.len() as f64)
            .sqrt()
            .clamp(9.0, 40.0);
        let across = ((canvas.width() / pitch) as usize).max(1);
        let mut centres = Fate::ALL.map(|_| Vec::new());
        for (at, (fate, hint, is_selected)) in marks.iter().enumerate() {
            let (x, y) = (pitch * (at % across) as f64, pitch * (at / across) as f64);
            if *is_selected {
                canvas.rectangle((x, y), (x + pitch, y + pitch), Ink::Accent, 0.3);
            }
            canvas.target((x, y), (x + pitch, y + pitch), hint);
            centres[*fate as usize].push((x + pitch / 2.0, y + pitch / 2.0));
        }
        for (fate, centres) in Fate::ALL.into_iter().zip(centres) {
            canvas.markers(&centres, fate.into(), 0.3 * pitch);
        }
        let top = pitch * marks.len().div_ceil(across) as f64 + 6.0;
        let top = canvas.legend(
            top,
            &legend
                .each_ref()
                .map(|(style, name)| (*style, name.as_str())),
        );
        more(canvas, top, excluded, &words::ranked(excluded, rank))
    };
    Figure {
        title: format!("Every {rank} at {}", words::threshold(fates.threshold)),
        description,
        table: fates.table(),
        drawing: Box::new(drawing),
    }
}

/// Adds a note about the `count` items that are not drawn, if there are any. `counted` is the count with its
/// noun.
fn more(canvas: &mut Canvas, top: f64, count: u32, counted: &str) -> f64 {
    if count == 0 {
        return top;
    }
    let text = format!("The table has another {counted}.");
    canvas.paragraph((0.0, top + 4.0), &text, Font::SMALL)
}

/// Links the `selected` species, and the species that share their OTUs, to those OTUs. A thicker band stands
/// for more records.
pub fn species_to_otus(name: &str, fates: &Fates, selected: &[usize]) -> Figure {
    let (all, rank) = (fates.species_to_otus(selected.to_vec()), fates.rank);
    let links = all.iter().flat_map(|&at| {
        let species = &fates.species[at];
        species.otus.iter().map(|&(otu, records)| {
            [
                fates.name(species).into(),
                Clustering::name(otu).into(),
                records.into(),
            ]
        })
    });
    let table = Table::new(["species", "otu", "records"], links);

    // Sort the species by their largest OTU, and the OTUs by their first species, so that few bands cross.
    let main_otu = |at: usize| {
        let otus = fates.species[at].otus.iter().rev();
        otus.max_by_key(|(_, records)| *records).copied()
    };
    let shown = sorted(&all[..all.len().min(MOST_ROWS)], |at| {
        main_otu(at).map_or(0, |otu| otu.0)
    });
    let (mut otus, mut bands) = (Vec::<u32>::new(), Vec::new());
    for (row, &at) in shown.iter().enumerate() {
        for &(otu, records) in &fates.species[at].otus {
            let place = otus
                .iter()
                .position(|&other| other == otu)
                .unwrap_or(otus.len());
            if place == otus.len() {
                otus.push(otu);
            }
            bands.extend((place < MOST_ROWS).then_some((row, place, records)));
        }
    }
    let excluded = [
        (all.len() - shown.len()) as u32,
        otus.len().saturating_sub(MOST_ROWS) as u32,
    ];
    let description = format!(
        "Diagram that joins {} to {}.",
        words::ranked(shown.len() as u32, rank),
        words::counted(otus.len(), "OTU")
    );
    let species_by_otu = fates.species_by_otu();
    let otus: Vec<_> = otus
        .iter()
        .take(MOST_ROWS)
        .map(|&otu| {
            let (name, first) = (Clustering::name(otu), &fates.representatives[otu as usize]);
            let species = words::ranked(species_by_otu[otu as usize].len() as u32, rank);
            let hint = Hint::new(format!("{name}\n{species}"));
            (name, hint.selecting(Select::record(first).in_view("otus")))
        })
        .collect();
    let row = |at: &usize| {
        let species = &fates.species[*at];
        let (name, style) = (fates.name(species).to_owned(), Style::from(species.fate));
        (name, style, hint(fates, species), selected.contains(at))
    };
    let species: Vec<_> = shown.iter().map(row).collect();

    let drawing = move |canvas: &mut Canvas| {
        let font = Font::LABEL.italic().ending();
        let widest = font.bold().widest(species.iter().map(|row| &row.0));
        let room = widest.min(0.56 * canvas.width());
        let names = Vec::from_iter(species.iter().map(|row| (row.0.clone(), room)));
        let (names, left) = (short_names(&names, font.bold()), room + 10.0);
        let last = canvas.width() - 8.0 - Font::LABEL.widest(otus.iter().map(|otu| &otu.0));
        let right = last.min(left + 300.0);
        let height = 22.0 * species.len().max(otus.len()) as f64;
        let y = |row: usize, rows: usize| height * (row as f64 + 0.5) / rows as f64;
        for &(row, place, records) in &bands {
            let (from, to) = (y(row, species.len()), y(place, otus.len()));
            let half = (1.2 * f64::from(records).sqrt()).min(7.0);
            let edge = |step: u8, side: f64| {
                let share = f64::from(step) / 12.0;
                let eased = share * share * (3.0 - 2.0 * share);
                (
                    left + (right - left) * share,
                    from + (to - from) * eased + side * half,
                )
            };
            let edges = (0..=12)
                .map(|step| edge(step, -1.0))
                .chain((0..=12).rev().map(|step| edge(step, 1.0)));
            canvas.area(&edges.collect::<Vec<_>>(), species[row].1.ink, 0.4);
        }
        for (row, (_, style, hint, is_selected)) in species.iter().enumerate() {
            let y = y(row, species.len());
            let font = if *is_selected { font.bold() } else { font };
            canvas.mark(hint, |canvas| {
                canvas.text((left - 10.0, y), &names[row], font);
                canvas.marker((left, y), *style, 4.5);
            });
        }
        for (place, (name, hint)) in otus.iter().enumerate() {
            let y = y(place, otus.len());
            canvas.mark(hint, |canvas| {
                canvas.line(
                    &[(right, y - 7.0), (right, y + 7.0)],
                    Stroke::solid(Ink::Text, 3.0),
                );
                canvas.text((right + 8.0, y), name, Font::LABEL);
            });
        }
        let [species, otus] = excluded;
        let top = more(canvas, height, species, &words::ranked(species, rank));
        more(canvas, top, otus, &words::counted(otus, "OTU"))
    };
    Figure {
        title: format!(
            "{name}: {} and OTUs at {}",
            rank.plural(),
            words::threshold(fates.threshold)
        ),
        description,
        table,
        drawing: Box::new(drawing),
    }
}
