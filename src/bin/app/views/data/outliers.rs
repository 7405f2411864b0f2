//! The part of the data view that flags records which are far from their species.

use leptos::prelude::*;
use otulab::{
    plot::{Select, words},
    results::{FindOutliers, Outliers, Relative},
    table::{Cell, Table},
};

use crate::{state::Analysis, ui::*};

/// The section, unless the data has no species to be far from.
pub fn outliers(analysis: &Analysis) -> AnyView {
    let floor = words::threshold(analysis.floor());
    let asked = ask(analysis, |_| Some(FindOutliers));
    let is_labelled = analysis.results().why_no_optimum.is_none();
    live(move || {
        let answered = asked.get()?;
        let Outliers { threshold, records } = &answered.answer;
        let (threshold, heading) = (words::threshold(*threshold), "Far from their species");
        if records.is_empty() {
            let text = format!(
                "None. Each record is within {threshold} of at least a quarter of its species."
            );
            return is_labelled.then(|| section(heading, vec![paragraph(text)]));
        }
        let suspects = records.iter().filter(|record| record.is_suspect()).count();
        let nearer = match suspects {
            0 => String::new(),
            _ => format!(
                ", and for {} another species is nearer",
                words::count(suspects as u64)
            ),
        };
        let text = format!(
            "For **{}**, over three quarters of the species is under {threshold} identical{nearer}. \
             Such a record is often mislabelled or poorly sequenced. In a species of two records, \
             either may be at fault. All stay in the analysis.",
            words::counted(records.len(), "record")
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
        let shown = relative.as_ref().map(|it| words::identity(it.identity));
        shown.unwrap_or_else(|| format!("under {floor}")).into()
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
                .map_or("none", |it| &it.species)
                .into(),
            identity(&record.foreign),
        ]
    });
    let columns = [
        "Record",
        "Species",
        "Close to",
        "Nearest of its species",
        "Nearest other species",
        "Identity",
    ];
    let (table, records) = (Table::new(columns, rows), outliers.records.clone());
    Rows::new("Records to check", table).linked(move |row, column| {
        let record = records
            .iter()
            .find(|it| Cell::from(it.id.as_str()) == row[0])?;
        let pair =
            |relative: &Option<Relative>| Some(Select::pair(&record.id, &relative.as_ref()?.id));
        match column {
            3 => pair(&record.own).or_else(|| Some(Select::pair(&record.id, &record.species))),
            5 => pair(&record.foreign),
            _ => None,
        }
    })
}
