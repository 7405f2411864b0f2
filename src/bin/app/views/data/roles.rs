//! The labels of the roles in a reading plan, and the menu that assigns a role.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use leptos::prelude::*;
use otulab::{
    input::Part,
    settings::{OfRead, Role},
};

use web_sys::HtmlInputElement;

use crate::{state::*, ui::*};

/// A role's label in a menu.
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
        Role::Numeric => "A measurement of the samples",
        Role::Isolate => "Isolate of each read",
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

/// An element id for a control. It stays the same when the control is redrawn, so that the focus can return to it.
pub fn control_id(what: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    what.hash(&mut hasher);
    format!("plan-{:x}", hasher.finish())
}

/// A menu that assigns one role to all of `parts`, which must have the same choices. `what` names the parts.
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

/// The isolate of each Sanger read that is used, by the read's name.
pub type Isolates = BTreeMap<String, String>;

/// A text box that renames a read's isolate, and a button that removes the read from that isolate.
pub fn isolate_controls(data: Data, read: &str, isolates: &Arc<Isolates>) -> Vec<AnyView> {
    let Some(isolate) = isolates.get(read).cloned() else {
        return Vec::new();
    };
    let same_isolate = isolates.iter().filter(|(_, other)| **other == isolate);
    let mates = Vec::from_iter(same_isolate.map(|(read, _)| read.clone()));
    let id = control_id(("isolate", read));
    let label = format!("Isolate of {read}");
    let has_mates = mates.len() > 1;
    let give = move |reads: &[String], name: Option<String>| {
        data.change(|settings| {
            reads
                .iter()
                .for_each(|read| OfRead::replace(&mut settings.isolates, read, name.clone()))
        });
    };
    let (all, old) = (isolates.clone(), isolate.clone());
    let rename = move |event| {
        let input: HtmlInputElement = event_target(&event);
        let name = input.value().trim().replace(['=', ' '], "_");
        let other = all
            .values()
            .find(|other| **other != old && other.to_lowercase() == name.to_lowercase());
        let question = |other| {
            format!("An isolate named {other} already exists. Add the reads of {old} to it?")
        };
        // The box shows the isolate's real name until the change has been analysed.
        input.set_value(&old);
        if other.is_none_or(|other| window().confirm_with_message(&question(other)) == Ok(true)) {
            give(&mates, Some(name).filter(|name| !name.is_empty()));
        }
    };
    let entry = view! { <input type="text" id=id aria-label=label spellcheck="false" autocomplete="off" prop:value=isolate on:change=rename /> };
    let read = read.to_owned();
    let label = format!("Make {read} an isolate of its own");
    let separate = move |_| give(std::slice::from_ref(&read), Some(read.replace('=', "_")));
    let separate = view! { <button type="button" class="button" aria-label=label on:click=separate>"Detach"</button> };
    let mut all = vec![view! { <label class="isolate">"Isolate "{entry}</label> }.into_any()];
    all.extend(has_mates.then(|| separate.into_any()));
    all
}

/// The reason for a part's role, or the question that the user must answer about that part.
pub fn evidence(part: &Part) -> AnyView {
    match &part.question {
        Some(question) => {
            let text = question.text.strip_prefix(&format!("{}: ", part.file));
            styled("fault", literal(text.unwrap_or(&question.text)).into())
        }
        None => styled("evidence", literal(&part.evidence).into()),
    }
}
