//! What the address needs to know about the views. The frame registers them, so that `state` need not import `views`.

use std::sync::OnceLock;

use super::{
    Key, Keys,
    keys::{EMBED, VIEW},
};

static ROUTES: OnceLock<Vec<Route>> = OnceLock::new();

/// The facts about a view that do not concern how it is drawn.
pub struct Route {
    /// What `?view=` calls it.
    pub name: &'static str,
    /// The keys that it adds to the address.
    pub keys: &'static [Key],
    /// Whether the open view offers the Data menu, and so can show the user's files. Reactive.
    pub takes_data: fn() -> bool,
    /// Whether it shows the algorithms that are not among the paper's five.
    pub has_every_method: bool,
    /// Whether it needs the identities of all pairs.
    pub aligns: bool,
}

/// Makes the views known, before the address is first read. The page opens on the first.
pub fn register(routes: Vec<Route>) {
    _ = ROUTES.set(routes);
}

pub(super) fn all() -> &'static [Route] {
    ROUTES.get().expect("the frame registers the views")
}

pub(super) fn find(name: &str) -> Option<&'static Route> {
    all()
        .iter()
        .find(|route| route.name.eq_ignore_ascii_case(name))
}

/// The view that an address names, or else the view that owns the address's embedded figure.
pub fn of(address: &impl Keys) -> &'static Route {
    let of_figure = || find(address.text(EMBED)?.rsplit_once('-')?.0);
    let named = address.text(VIEW).and_then(|name| find(&name));
    named.or_else(of_figure).unwrap_or(&all()[0])
}
