//! The page. It draws what the worker answers, and analyses nothing.
//!
//! Each folder imports only those before it: [`state`] turns the address into an analysis, [`ui`]
//! has the parts that pages are made of, [`lessons`] puts a text beside a view, [`views`] shows the
//! results, and [`frame`] surrounds them.

mod frame;
mod lessons;
mod state;
mod ui;
mod views;

fn main() {
    leptos::mount::mount_to_body(frame::app);
}
