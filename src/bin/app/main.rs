//! The page. It draws what the worker answers, and analyses nothing.
//!
//! [`address`] holds the state, [`data`] turns it into an analysis by way of [`backend`], and
//! [`frame`] shows one of the [`views`], which are made of the parts in [`ui`]. Any of them may
//! raise [`alerts`].

mod address;
mod alerts;
mod backend;
mod data;
mod frame;
mod lessons;
mod ui;
mod views;

fn main() {
    leptos::mount::mount_to_body(frame::app);
}
