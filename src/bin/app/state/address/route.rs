//! What the address must know of the views. The frame registers them, so that state imports none.

use std::sync::OnceLock;

use super::{
    Key, Keys,
    keys::{EMBED, VIEW},
};

static ROUTES: OnceLock<Vec<Route>> = OnceLock::new();

/// A view, without its drawing.
pub struct Route {
    /// What `?view=` calls it.
    pub name: &'static str,
    /// The keys that it adds to the address.
    pub keys: &'static [Key],
    /// Whether the user's files can be chosen in it, while it is open. Reactive.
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
    all().iter().find(|it| it.name.eq_ignore_ascii_case(name))
}

/// The view that an address names, or that has its embedded figure.
pub fn of(address: &impl Keys) -> &'static Route {
    let of_figure = || find(address.text(EMBED)?.rsplit_once('-')?.0);
    let named = address.text(VIEW).and_then(|name| find(&name));
    named.or_else(of_figure).unwrap_or(&all()[0])
}
