//! The HTML that puts a figure into a course page.

use leptos::prelude::*;
use otulab::plot::Markup;

use crate::state::*;

/// The height that an embedded drawing needs for its title, its caption and its links.
const AROUND_PX: i32 = 220;

/// An `<iframe>` of a figure as it is now.
pub fn code(id: &str, title: &str) -> Option<String> {
    address::track();
    let select = EMBED
        .select(id)
        .with(VIEW.name, route::of(&Current).name)
        .with(LESSON.name, "");
    let source = location().origin().ok()? + &address::href(&select.to_string());
    let height = document()
        .get_element_by_id(id)?
        .query_selector(".drawing")
        .ok()??
        .client_height()
        + AROUND_PX;
    let mut markup = Markup::default();
    markup.element(
        "iframe",
        &[
            ("src", &source),
            ("title", &title),
            ("width", &"100%"),
            ("height", &height),
        ],
        "",
    );
    Some(markup.finish())
}
