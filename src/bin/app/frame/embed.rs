//! One figure alone, for a course page's iframe.

use leptos::prelude::*;
use otulab::plot::{Select, prose::literal};

use crate::{state::*, views};

/// The link from an embedded figure to the whole app.
pub fn way_out() -> AnyView {
    let select = move || {
        address::track();
        address::href(
            &Select::view(views::current().name)
                .with(EMBED.name, "")
                .to_string(),
        )
    };
    view! { <p class="aside"><a href=select target="_blank">"Open in OTU Lab"</a></p> }.into_any()
}

/// Says so if the address names a figure that the result does not have.
pub fn check() {
    if let Some(id) = untrack(|| EMBED.text())
        && document().get_element_by_id(&id).is_none()
    {
        alerts::warn(&format!(
            "This view has no figure “{}” for this data.",
            literal(&id)
        ));
    }
}
