//! The views, a file each.

pub mod algorithms;
mod alignment;
mod answer;
mod answers;
mod borrowing;
mod certainty;
mod compare;
mod conspecific;
pub mod data;
mod diversity;
mod downloads;
mod genera;
mod genomes;
mod glossary;
mod kin;
mod lessons;
mod mock;
mod nast;
mod nearest;
mod optima;
mod otus;
mod outliers;
mod reads;
mod regions;
mod runs;
mod scores;
pub mod selection;
pub mod simulator;
pub mod sixth;
mod species;
pub mod traits;
mod tree;
mod triplets;
mod variation;

use leptos::prelude::AnyView;

use crate::{
    address::{
        Key,
        keys::{EMBED, LESSON, VIEW},
    },
    data::Analysis,
};

/// Every view, in the order of the navigation. The page opens on the first.
static ALL: &[View] = &[
    answer::VIEW,
    scores::VIEW,
    optima::VIEW,
    certainty::VIEW,
    runs::VIEW,
    species::VIEW,
    genera::VIEW,
    regions::VIEW,
    variation::VIEW,
    conspecific::VIEW,
    compare::VIEW,
    alignment::VIEW,
    nast::VIEW,
    otus::VIEW,
    tree::VIEW,
    algorithms::VIEW,
    triplets::VIEW,
    diversity::VIEW,
    data::VIEW,
    downloads::VIEW,
    reads::VIEW,
    mock::VIEW,
    simulator::VIEW,
    genomes::VIEW,
    lessons::VIEW,
    answers::VIEW,
    glossary::VIEW,
    traits::VIEW,
];

/// One page of the app.
pub struct View {
    /// What `?view=` calls it. The ids of its figures start with this and a hyphen.
    pub name: &'static str,
    pub group: Group,
    /// A word or two, for its link.
    pub label: &'static str,
    /// Its heading: the question that it answers.
    pub question: &'static str,
    /// Whether it follows the threshold, and so shows the slider.
    pub slider: bool,
    /// The keys of the address that it brings in.
    pub keys: &'static [Key],
    pub body: Body,
}

/// How a view is built. That happens once; the closures in it follow the state.
#[derive(Clone, Copy)]
pub enum Body {
    /// From the current analysis, and anew for the next.
    Analysis(fn(&Analysis) -> AnyView),
    /// Whether or not there is an analysis.
    Plain(fn() -> AnyView),
}

/// A tab of the navigation. One without views is not shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Answer,
    Threshold,
    Species,
    Pairs,
    Otus,
    Data,
    Learn,
}

impl Group {
    /// Every group, in the order of the tabs.
    pub const ALL: [Self; 7] = [
        Self::Answer,
        Self::Threshold,
        Self::Species,
        Self::Pairs,
        Self::Otus,
        Self::Data,
        Self::Learn,
    ];

    /// The text of its tab.
    pub fn label(self) -> &'static str {
        [
            "Answer",
            "Threshold",
            "Species",
            "Pairs",
            "OTUs",
            "Data",
            "Learn",
        ][self as usize]
    }
}

impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// Every view.
pub fn all() -> impl Iterator<Item = &'static View> {
    ALL.iter()
}

/// The view of this name.
pub fn find(name: &str) -> Option<&'static View> {
    all().find(|view| view.name.eq_ignore_ascii_case(name))
}

/// The view that the address names, or that has the embedded figure. Reactive.
pub fn current() -> &'static View {
    let of_figure = || find(EMBED.text()?.rsplit_once('-')?.0);
    VIEW.text()
        .and_then(|name| find(&name))
        .or_else(of_figure)
        .unwrap_or(&ALL[0])
}

/// The tab that is open. Reactive.
pub fn open_group() -> Group {
    if LESSON.is_set() {
        Group::Learn
    } else {
        current().group
    }
}
