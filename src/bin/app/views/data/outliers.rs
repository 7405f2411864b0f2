//! The part of the view `data` that flags sequences which are far from the rest of their species.

use leptos::prelude::*;
use otulab::{
    plot::{Select, words},
    results::{FindOutliers, Outliers, Relative},
    table::{Cell, Table},
};

use crate::{state::Analysis, ui::*};

/// The section. It is empty if the data has no known species.
pub fn outliers(analysis: &Analysis) -> AnyView {
    let floor = words::threshold(analysis.floor());
    let asked = ask(analysis, |_| Some(FindOutliers));
    let is_labelled = analysis.results().why_no_optimum.is_none();
    live(move || {
        let answered = asked.get()?;
        let Outliers { threshold, records } = &answered.answer;
        let threshold = words::threshold(*threshold);
        let heading = "Sequences far from their species";
        if records.is_empty() {
            let text = format!(
                "There are no such sequences. Each sequence is at least {threshold} identical to a quarter or more of the \
                 others in its species."
            );
            return is_labelled.then(|| section(heading, vec![paragraph(text)]));
        }
        let suspects = records.iter().filter(|record| record.is_suspect()).count();
        let nearer = match suspects {
            0 => String::new(),
            _ => format!(
                " Of these, {} {} closer to another species.",
                words::count(suspects as u64),
                agreeing(suspects, "is", "are")
            ),
        };
        let text = format!(
            "**{}** {} unlike most others of the same species (under {threshold} identity).{nearer} Such sequences \
             are often mislabelled or of poor quality. If a species has only two \
             sequences, either one may be wrong. None of them was excluded from the analysis.",
            words::counted(records.len(), "sequence"),
            agreeing(records.len(), "is", "are")
        );
        let (answered, floor) = (answered.clone(), floor.clone());
        let rows = move || Some(outlier_rows(&answered.answer, &floor));
        Some(untrack(|| {
            section(
                heading,
                vec![paragraph(text), data_table("data-outliers", rows)],
            )
        }))
    })
}

fn outlier_rows(outliers: &Outliers, floor: &str) -> Rows {
    let identity = |relative: &Option<Relative>| -> Cell {
        let shown = relative
            .as_ref()
            .map(|relative| words::identity(relative.identity));
        shown.unwrap_or_else(|| format!("below {floor}")).into()
    };
    let rows = outliers.records.iter().map(|record| {
        [
            record.id.as_str().into(),
            record.species.as_str().into(),
            format!("{} of {}", record.close, record.others).into(),
            identity(&record.own),
            record
                .foreign
                .as_ref()
                .map_or("none".into(), |relative| Cell::taxon(&relative.species)),
            identity(&record.foreign),
        ]
    });
    let columns = [
        "Sequence",
        "Species",
        "Close sequences in its species",
        "Best identity in its species",
        "Nearest other species",
        "Identity",
    ];
    let (table, records) = (Table::new(columns, rows), outliers.records.clone());
    Rows::new("Sequences to check", table).linked(move |row, column| {
        let record = records
            .iter()
            .find(|record| Cell::from(record.id.as_str()) == row[0])?;
        let pair =
            |relative: &Option<Relative>| Some(Select::pair(&record.id, &relative.as_ref()?.id));
        match column {
            3 => pair(&record.own).or_else(|| Some(Select::pair(&record.id, &record.species))),
            5 => pair(&record.foreign),
            _ => None,
        }
    })
}
