//! The views, a file each, in a folder for each tab of the navigation.

pub mod data;
mod first_screen;
pub mod learn;
mod otus;
mod pairs;
mod shared;
pub mod species;
mod threshold;

use leptos::prelude::{AnyView, Read};
use otulab::Rank;

use crate::state::{route::Route, *};

/// Every tab, in order. The page opens on the first view of the first.
pub static GROUPS: &[Group] = &[
    Group {
        label: "Answer",
        views: &[first_screen::VIEW],
    },
    threshold::GROUP,
    species::GROUP,
    pairs::GROUP,
    otus::GROUP,
    data::GROUP,
    learn::GROUP,
];

/// The views that compare the paper's five algorithms, and so have no place for `dgc`.
const WITHOUT_DGC: [&str; 5] = ["algorithms", "certainty", "diversity", "optima", "runs"];

/// A tab of the navigation.
#[derive(PartialEq)]
pub struct Group {
    pub label: &'static str,
    pub views: &'static [View],
}

impl Group {
    /// The view that its tab opens. Data with known species has more to show than their names. Reactive.
    pub fn opening(&self, data: Data) -> &'static View {
        let is_unlabelled = |it: &Analysis| it.results().triplets.species == 0;
        let skips = self.views[0] == species::names::VIEW
            && !data.last.read().as_ref().is_some_and(is_unlabelled);
        &self.views[usize::from(skips)]
    }
}

/// One page of the app.
pub struct View {
    /// What `?view=` calls it. The ids of its figures start with this and a hyphen.
    pub name: &'static str,
    /// A word or two, for its link.
    pub label: &'static str,
    /// Its heading: the question that it answers. `{taxon}` and `{taxa}` stand for the rank that
    /// OTUs should match, and `{16S }` is left out for another marker.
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

impl View {
    /// Its question, at the chosen rank. Reactive.
    pub fn heading(&self, data: Data) -> String {
        let rank: Rank = RANK.get().unwrap_or_default();
        let question = self
            .question
            .replace("{16S }", if data.is_other_marker() { "" } else { "16S " });
        (question.replace("{taxon}", &rank.to_string())).replace("{taxa}", rank.plural())
    }
}

impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

fn all() -> impl Iterator<Item = &'static View> {
    GROUPS.iter().flat_map(|group| group.views)
}

/// What the address must know of each view.
pub fn routes() -> Vec<Route> {
    let route = |view: &View| Route {
        name: view.name,
        keys: view.keys,
        takes_data: !learn::GROUP.views.contains(view),
        has_dgc: !WITHOUT_DGC.contains(&view.name),
        aligns: *view != species::regions::VIEW,
    };
    all().map(route).collect()
}

/// The view that is open. Reactive.
pub fn current() -> &'static View {
    let name = route::of(&Current).name;
    all()
        .find(|view| view.name == name)
        .expect("each route is of a view")
}

/// The tab that is open. Reactive.
pub fn open_group() -> &'static Group {
    let is_open = |group: &&Group| !LESSON.is_set() && group.views.contains(current());
    GROUPS.iter().find(is_open).unwrap_or(&learn::GROUP)
}
