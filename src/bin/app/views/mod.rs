//! The views, a file each, in a folder for each tab of the navigation.

pub mod data;
mod first_screen;
pub mod learn;
mod otus;
mod pairs;
mod shared;
pub mod species;
mod threshold;

use leptos::prelude::{AnyView, Get, Read};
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

/// The views that compare the paper's five algorithms, and so have no place for others.
const OF_FIVE_METHODS: [&str; 5] = ["algorithms", "certainty", "diversity", "optima", "runs"];

/// The views that hide the choice of data.
const WITHOUT_DATA: [&str; 6] = [
    "alignment",
    "answers",
    "glossary",
    "lessons",
    "simulator",
    "traits",
];

/// A tab of the navigation.
#[derive(PartialEq)]
pub struct Group {
    pub label: &'static str,
    pub views: &'static [View],
}

impl Group {
    /// The views that the data in hand can answer, and the open one. Reactive.
    pub fn offered(&self, data: Data) -> Vec<&'static View> {
        let is_offered = |view: &&View| *view == current() || view.suits(data);
        self.views.iter().filter(is_offered).collect()
    }

    /// The view that its tab opens. Data with known species has more to show than their names. Reactive.
    pub fn opening(&self, data: Data) -> &'static View {
        let is_unlabelled = |it: &Analysis| it.results().triplets.species == 0;
        let skips = !data.last.read().as_ref().is_some_and(is_unlabelled);
        let fits = |it: &&View| it.suits(data) && !(skips && **it == species::names::VIEW);
        self.views.iter().find(fits).unwrap_or(&self.views[0])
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
    /// Whether it has something to say of the data in hand. Reactive.
    fn suits(&self, data: Data) -> bool {
        let Some(analysis) = data.last.get() else {
            return !["genomes", "mock", "reads"].contains(&self.name);
        };
        let it = analysis.results();
        match self.name {
            "traces" => it.sanger[0] > 0 || data.refused.get().is_some_and(|it| it.has_traces),
            "reads" => it.has_reads,
            "genomes" => it.has_genomes,
            // The OTUs of another program can be checked too.
            "mock" => {
                it.has_reads
                    || (!matches!(analysis.source, Source::Example(_))
                        && it.isolates.is_none()
                        && it.triplets.species == 0)
            }
            "species" | "regions" => it.triplets.species > 0,
            "gap" | "genera" => it.optima.is_some(),
            "certainty" => it.optima.is_some() || it.is_estimated(),
            _ => true,
        }
    }

    /// Its question, at the chosen rank. Reactive.
    pub fn heading(&self, data: Data) -> String {
        let rank: Rank = RANK.get().unwrap_or_default();
        let is_first = *self == first_screen::VIEW && data.is_current();
        let own = data
            .last
            .get()
            .filter(|_| is_first)
            .and_then(|it| first_screen::Kind::of(&it).question());
        let question = own
            .unwrap_or(self.question)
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
        takes_data: !WITHOUT_DATA.contains(&view.name),
        has_every_method: !OF_FIVE_METHODS.contains(&view.name),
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
