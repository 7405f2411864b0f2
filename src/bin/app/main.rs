//! The web page. It draws the worker's answers, and does no analysis itself.
//!
//! Each folder imports only those before it: [`state`] turns the address into an analysis, [`ui`]
//! has the parts that pages are made of, [`lessons`] puts a text beside a view, [`views`] shows the
//! results, and [`frame`] surrounds them.
//!
//! A function whose comment says “Reactive” reads Leptos signals. A closure in a view that calls such a function
//! runs again whenever those signals change.

mod frame;
mod lessons;
mod state;
mod ui;
mod views;

fn main() {
    leptos::mount::mount_to_body(frame::app);
}
