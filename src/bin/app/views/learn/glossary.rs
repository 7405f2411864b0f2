//! Every term that the page explains.

use leptos::prelude::*;
use otulab::plot::Markup;

use crate::{
    state::Key,
    ui::{glossary::*, *},
    views::{Body, View},
};

/// The entry that is highlighted.
const TERM: Key = Key::new("term").checked(|term| {
    let known = find(term).map(drop);
    known.ok_or_else(|| "The glossary has no such term".to_owned())
});

pub const VIEW: View = View {
    name: "glossary",
    question: "What do the words mean?",
    slider: false,
    keys: &[TERM],
    body: Body::Plain(body),
};

fn body() -> AnyView {
    Effect::new(|| {
        if TERM.text().is_some() {
            request_animation_frame(|| focus(".glossary .chosen"));
        }
    });
    let list = || {
        let (chosen, mut markup) = (TERM.text().and_then(|term| find(&term)), Markup::default());
        markup.open("dl", &[]);
        for entry in entries() {
            let class = if chosen == Some(entry) { "chosen" } else { "" };
            markup
                .open("div", &[("class", &class)])
                .element("dt", &[], entry.name());
            markup
                .open("dd", &[])
                .prose(entry.meaning)
                .close("dd")
                .close("div");
        }
        markup.close("dl");
        markup.finish()
    };
    raw("glossary", list.into())
}
