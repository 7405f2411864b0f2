//! The building blocks of the views: text, controls, figures and tables. Start with `text.rs`, and then read
//! `ask.rs`, which gets a view its data.
//!
//! The blocks are plain functions that return an `AnyView`, which keeps the build quick and the download small.
//! A view seldom needs the `view!` macro.

mod ask;
mod controls;
mod detail;
pub mod download;
mod drawing;
mod embed;
mod empty_state;
mod figure;
pub mod glossary;
pub mod links;
mod picker;
mod remedies;
mod table;
mod text;

pub use ask::{Asked, ask, ask_named, ask_of};
pub use controls::{
    Choices, algorithm_menu, button, choices, controls, entry, field, menu, menu_with, segments,
    segments_with, switch, switch_group, switch_with, toggle,
};
pub use detail::detail;
pub use drawing::drawing;
pub use embed::withhold_embeds;
pub use figure::figure;
pub use picker::{file_button, give};
pub use remedies::{offered, remedied, reply, undo_button};
pub use table::{Rows, data_table, fixed_table, headed};
pub use text::{
    Text, agreeing, announced, aside, awaited_finding, columns, finding, focus, folded, group,
    html, live, notice, only_if, paragraph, raw, section, stack, steady, styled, unless,
};

// Nearly every view uses these parts of the library.
pub use otulab::{
    Threshold,
    plot::{
        Select,
        prose::{italic, italics, literal},
        words,
    },
};
