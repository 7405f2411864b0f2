//! The roles of a reading plan in plain words, and the menu that gives one.

use std::hash::{DefaultHasher, Hash, Hasher};

use leptos::prelude::*;
use otulab::{
    input::Part,
    settings::{OfRead, Role},
};

use crate::{state::*, ui::*};

/// What a menu calls a role.
pub fn label(role: Role) -> &'static str {
    match role {
        Role::Ignore => "Not used",
        Role::Sequences => "Finished sequences",
        Role::Reads => "Raw reads",
        Role::Traces => "Sanger reads",
        Role::Genome => "A genome",
        Role::Truth => "True sequences of a mock community",
        Role::Distances => "Distances between sequences",
        Role::Table => "A table with a row for each sequence",
        Role::Transposed => "A table with a row for each sample",
        Role::Metadata => "Metadata of the samples",
        Role::Group => "Something to group by",
        Role::Headings => "The headings",
        Role::Record => "The row of a sequence",
        Role::Id => "Sequence id",
        Role::Sequence => "The sequence itself",
        Role::Lineage => "Lineage (all ranks)",
        Role::Domain => "Domain",
        Role::Phylum => "Phylum",
        Role::Class => "Class",
        Role::Order => "Order",
        Role::Family => "Family",
        Role::Genus => "Genus",
        Role::Species => "Species",
        Role::Assembly => "Genome or strain",
        Role::Sample => "Reads in a sample",
        Role::SampleName => "Name of the sample",
        Role::Size => "Number of reads",
        Role::Members => "Ids of its reads",
        Role::Sum => "A total (not used)",
        Role::RowNumber => "Row number (not used)",
        Role::Measure => "Other number (not used)",
        Role::Known => "Known for certain",
        Role::Predicted => "Predicted by a classifier",
    }
}

/// An id for the control of something, which is the same whenever that is drawn.
pub fn control_id(what: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    format!("plan-{:x}", hasher.finish())
}

/// A menu that gives one role to some parts, which have the same choices. `what` names them.
pub fn role_menu(data: Data, what: &str, parts: &[&Part]) -> AnyView {
    let (first, parts) = (parts[0], parts.iter().copied().cloned().collect::<Vec<_>>());
    let is_open = first.question.is_some();
    let option = |&role: &Role| {
        view! { <option value=role.name() selected=!is_open && role == first.role>{label(role)}</option> }
    };
    let choose = move |event| {
        if let Ok(role) = event_target_value(&event).parse() {
            data.assign(parts.iter().map(|part| part.edit(role)).collect());
        }
    };
    view! {
        <select id=control_id((&first.file, what)) aria-label=format!("Role of {what}") aria-invalid=is_open.to_string() on:change=choose>
            {is_open.then(|| view! { <option value="" selected disabled>"Choose…"</option> })}
            {first.choices.iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}

/// A box for the isolate of a part, if it is a Sanger read that is used.
pub fn isolate_box(data: Data, part: &Part) -> Option<AnyView> {
    let [read, isolate] = part.read.clone().filter(|it| !it[1].is_empty())?;
    let (id, label) = (control_id(("isolate", &read)), format!("Isolate of {read}"));
    let choose = move |event| {
        let name = event_target_value(&event).trim().replace('=', "_");
        data.change(|it| {
            OfRead::replace(
                &mut it.isolates,
                &read,
                Some(name).filter(|it| !it.is_empty()),
            )
        });
    };
    let entry = view! { <input type="text" id=id aria-label=label spellcheck="false" autocomplete="off" value=isolate on:change=choose /> };
    Some(view! { <label class="isolate">"of the isolate "{entry}</label> }.into_any())
}

/// Why a part has its role, or the question about it.
pub fn evidence(part: &Part) -> AnyView {
    match &part.question {
        Some(question) => {
            let text = question.text.strip_prefix(&format!("{}: ", part.file));
            styled("fault", literal(text.unwrap_or(&question.text)).into())
        }
        None => styled("evidence", literal(&part.evidence).into()),
    }
}
