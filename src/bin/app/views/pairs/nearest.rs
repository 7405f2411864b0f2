//! The part of the comparison that names each sequence's nearest reference.

use leptos::prelude::*;
use otulab::{
    plot::prose::literal,
    results::{self as draw, Compare, FindNearest, Nearest, Reference, Run},
    span::Coverage,
};

use crate::{lessons::Course, state::data::example_ready, ui::*};

/// The nearest species of the reference, which is downloaded for this unless a lesson hides it.
pub fn nearest(asked: Asked<Compare>) -> AnyView {
    let pair = Memo::new(move |_| {
        let pair = asked
            .get()
            .filter(|pair| pair.answer.coverage != Coverage::Not16S)?;
        Some(
            pair.answer
                .sides
                .each_ref()
                .map(|side| side.sequence.clone()),
        )
    });
    let course = expect_context::<Course>();
    let ready = example_ready(
        Reference::EXAMPLE,
        Signal::derive(move || pair.read().is_some() && course.shows("nearest")),
    );
    let found = ask_of(move || {
        ready
            .get()
            .and(Some((Run::default(), FindNearest { pair: pair.get()? })))
    });
    let side = move |side: usize| {
        move || {
            let names = match found.get().map(|found| found.answer[side].clone()) {
                Some(Some(Nearest { identity, species })) => {
                    let names: Vec<_> = species
                        .iter()
                        .map(|name| format!("*{}*", literal(name)))
                        .collect();
                    let tie = if names.len() > 1 { "a tie of " } else { "" };
                    format!(
                        "{tie}{}, at {}.",
                        names.join(", "),
                        draw::identity(identity)
                    )
                }
                Some(None) => "nothing is 70% identical.".to_owned(),
                None if pair.read().is_some() && (found.is_pending() || ready.is_pending()) => {
                    "searching…".to_owned()
                }
                None if pair.read().is_some() && ready.get().is_none() => {
                    "unknown, as the reference could not be loaded.".to_owned()
                }
                None => return String::new(),
            };
            format!("**Nearest reference to {}:** {names}", ["A", "B"][side])
        }
    };
    let caveat = move || {
        if pair.read().is_some() {
            Nearest::CAVEAT
        } else {
            ""
        }
    };
    group(
        "nearest",
        vec![
            paragraph(side(0)),
            paragraph(side(1)),
            found.failure(),
            aside(caveat),
        ],
    )
}
