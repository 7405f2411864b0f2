//! What the page shows. The navigation has tabs, a tab has places, and a place has one or more views as
//! its sections. [`TABS`] lists them all, so start there. Each view has a file, in a folder for its subject.

pub mod data;
mod first_screen;
pub mod learn;
mod otus;
mod pairs;
mod paper;
mod shared;
pub mod species;
mod threshold;

use leptos::prelude::{AnyView, Get};
use otulab::Rank;

use crate::state::{route::Route, *};

/// Every tab, in order. The page opens on the first view of the first place.
pub static TABS: &[Tab] = &[
    Tab::new(
        "Answer",
        &[Place::new(
            "Answer",
            &[first_screen::VIEW, threshold::certainty::VIEW],
        )],
    ),
    Tab::new(
        "The paper",
        &[
            Place::new("Claims", &[paper::VIEW]),
            Place::new(
                "Table 1",
                &[threshold::optima::VIEW, threshold::scores::VIEW],
            ),
            Place::new("Probability", &[pairs::conspecific::VIEW]),
            Place::new(
                "Algorithms",
                &[otus::algorithms::VIEW, otus::triplets::VIEW],
            ),
            Place::new("Alignment", &[learn::alignment::VIEW, learn::nast::VIEW]),
        ],
    ),
    Tab::new(
        "Explore",
        &[
            Place::new(
                "Species",
                &[
                    species::fates::VIEW,
                    species::gap::VIEW,
                    species::genera::VIEW,
                ],
            ),
            Place::new("OTUs", &[otus::list::VIEW, otus::tree::VIEW]),
            Place::new(
                "Regions and primers",
                &[species::regions::VIEW, species::variation::VIEW],
            ),
            Place::new(
                "Compare two",
                &[pairs::compare::VIEW, threshold::runs::VIEW],
            ),
        ],
    ),
    Tab::new(
        "Your data",
        &[
            Place::new(
                "Files",
                &[
                    data::summary::VIEW,
                    data::traces::VIEW,
                    data::reads::VIEW,
                    data::mock::VIEW,
                    data::genomes::VIEW,
                ],
            ),
            Place::new("Names", &[species::names::VIEW]),
            Place::new("Samples", &[otus::diversity::VIEW]),
            Place::new("Export", &[data::downloads::VIEW]),
        ],
    ),
    Tab::new(
        "Learn",
        &[
            Place::new(
                "Lessons",
                &[
                    learn::lesson_list::VIEW,
                    learn::answer_sheet::VIEW,
                    learn::glossary::VIEW,
                    learn::traits::VIEW,
                    learn::simulator::VIEW,
                ],
            ),
            Place::new("Your class", &[learn::class::VIEW]),
        ],
    ),
];

/// The views that compare the paper's five algorithms, and so cannot show any other algorithm.
const OF_FIVE_METHODS: [&str; 5] = ["algorithms", "certainty", "diversity", "optima", "runs"];

/// The views that hide the choice of data.
const WITHOUT_DATA: [&str; 7] = [
    "alignment",
    "answers",
    "class",
    "glossary",
    "lessons",
    "simulator",
    "traits",
];

/// A tab of the navigation, which stands for one job that users come with.
#[derive(PartialEq)]
pub struct Tab {
    pub label: &'static str,
    places: &'static [Place],
}

/// One page. Its views are sections, of which one is open at a time.
#[derive(PartialEq)]
pub struct Place {
    pub label: &'static str,
    views: &'static [View],
}

impl Tab {
    const fn new(label: &'static str, places: &'static [Place]) -> Self {
        Self { label, places }
    }

    /// The places that apply to the open data, plus the place that is open. Reactive.
    pub fn offered(&self, data: Data) -> Vec<&'static Place> {
        self.places
            .iter()
            .filter(|place| !place.offered(data).is_empty())
            .collect()
    }

    /// The view that the tab's link opens. Reactive.
    pub fn opening(&self, data: Data) -> &'static View {
        let mut views = self.places.iter().flat_map(|place| place.views);
        views
            .find(|view| view.suits(data))
            .unwrap_or(&self.places[0].views[0])
    }
}

impl Place {
    const fn new(label: &'static str, views: &'static [View]) -> Self {
        Self { label, views }
    }

    /// The sections that apply to the open data, plus the section that is open. Reactive.
    pub fn offered(&self, data: Data) -> Vec<&'static View> {
        self.views
            .iter()
            .filter(|view| *view == current() || view.suits(data))
            .collect()
    }
}

/// A section of a place, which answers one question.
pub struct View {
    /// The name in `?view=`. The ids of the view's figures start with this name and a hyphen.
    pub name: &'static str,
    /// The heading. `{taxon}` and `{taxa}` stand for the rank that OTUs should match, and `{16S }` is omitted for
    /// other markers.
    pub question: &'static str,
    /// Whether the view depends on the threshold, and so shows the slider.
    pub slider: bool,
    /// The address keys that only this view uses.
    pub keys: &'static [Key],
    pub body: Body,
}

/// How a view is built. It is built once, and the closures inside it then follow the page's state.
#[derive(Clone, Copy)]
pub enum Body {
    /// From the current analysis, and again for each new analysis.
    Analysis(fn(&Analysis) -> AnyView),
    /// Whether or not there is an analysis.
    Plain(fn() -> AnyView),
}

impl View {
    /// Whether the view applies to the open data. Reactive.
    pub fn suits(&self, data: Data) -> bool {
        if self.name == "traces" && data.refused.get().is_some_and(|refused| refused.has_traces) {
            return true;
        }
        let Some(analysis) = data.last.get() else {
            return !["genomes", "mock", "reads", "traces"].contains(&self.name);
        };
        let results = analysis.results();
        match self.name {
            "traces" => results.sanger[0] > 0,
            "reads" => results.has_reads,
            "genomes" => results.has_genomes,
            // The OTUs of another program can be checked too.
            "mock" => {
                results.has_reads
                    || (!matches!(analysis.source, Source::Example(_))
                        && results.isolates.is_none()
                        && results.triplets.species == 0)
            }
            "species" => results.triplets.species > 0,
            "gap" | "genera" => results.optima.is_some(),
            "certainty" => results.optima.is_some() || results.is_estimated(),
            _ => true,
        }
    }

    /// Whether the view shows the open data, and so offers the Data menu. Reactive.
    pub fn shows_data(&self) -> bool {
        !WITHOUT_DATA.contains(&self.name) && (*self != paper::VIEW || paper::MINE.is_set())
    }

    /// The view's question, worded for the chosen rank. Reactive.
    pub fn heading(&self, data: Data) -> String {
        let rank: Rank = RANK.get().unwrap_or_default();
        let is_first = *self == first_screen::VIEW && data.is_current();
        let own = data
            .last
            .get()
            .filter(|_| is_first)
            .and_then(|analysis| first_screen::Kind::of(&analysis).question());
        let question = own
            .unwrap_or(self.question)
            .replace("{16S }", if data.is_other_marker() { "" } else { "16S " });
        question
            .replace("{taxon}", &rank.to_string())
            .replace("{taxa}", rank.plural())
    }
}

impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

fn all() -> impl Iterator<Item = &'static View> {
    TABS.iter()
        .flat_map(|tab| tab.places)
        .flat_map(|place| place.views)
}

/// What the address must know of each view.
pub fn routes() -> Vec<Route> {
    let route = |view: &View| Route {
        name: view.name,
        keys: view.keys,
        takes_data: || current().shows_data(),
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

/// The tab and the place that are open. A lesson belongs to the last tab, whichever view it shows. Reactive.
pub fn open_place() -> (&'static Tab, &'static Place) {
    let mut places = TABS
        .iter()
        .flat_map(|tab| tab.places.iter().map(move |place| (tab, place)));
    let last = &TABS[TABS.len() - 1];
    places
        .find(|(_, place)| !LESSON.is_set() && place.views.contains(current()))
        .unwrap_or((last, &last.places[0]))
}
