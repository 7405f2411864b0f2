//! Sentences, written as [prose](otulab::plot::prose), and the blocks that hold them.

use leptos::prelude::*;
use otulab::plot::Markup;
use wasm_bindgen::JsCast;

/// Prose that is fixed or that follows the page's state: a `&str`, a `String` or a closure.
pub type Text = TextProp;

/// The verb or phrase that agrees with a count: `singular` for exactly 1, and otherwise `plural`.
pub fn agreeing<'a>(count: impl TryInto<u64>, singular: &'a str, plural: &'a str) -> &'a str {
    match count.try_into() {
        Ok(1) => singular,
        _ => plural,
    }
}

/// `text` if the condition holds, and otherwise the empty text, which takes no space on the page.
pub fn only_if(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

/// The HTML of a piece of prose.
pub fn html(text: &str) -> String {
    let mut markup = Markup::default();
    markup.prose(text);
    markup.finish()
}

/// A paragraph with a CSS class. An empty paragraph takes no space.
pub fn styled(class: &'static str, text: Text) -> AnyView {
    view! { <p class=class inner_html=move || html(&text.get()) /> }.into_any()
}

/// A paragraph.
pub fn paragraph(text: impl Into<Text>) -> AnyView {
    styled("prose", text.into())
}

/// The large sentence that answers a view's question.
pub fn finding(text: impl Into<Text>) -> AnyView {
    styled("finding", text.into())
}

/// A [`finding`] that waits for the worker. While `text` returns `None`, the previous text is invisible but
/// keeps its height.
pub fn awaited_finding(text: impl Fn() -> Option<String> + Send + Sync + 'static) -> AnyView {
    fn erased(text: Box<dyn Fn() -> Option<String> + Send + Sync>) -> AnyView {
        let latest = Memo::new(move |_| text());
        let shown = steady(move || latest.get());
        view! { <p class="finding" aria-busy=move || latest.read().is_none().to_string() inner_html=move || html(&shown.get()) /> }
            .into_any()
    }
    erased(Box::new(text))
}

/// A paragraph in small print.
pub fn aside(text: impl Into<Text>) -> AnyView {
    styled("aside", text.into())
}

/// A highlighted paragraph, for something that the reader must know. An empty notice takes no space.
pub fn notice(text: impl Into<Text>) -> AnyView {
    styled("notice", text.into())
}

/// Blocks in a `<div>` with a CSS class.
pub fn group(class: &'static str, blocks: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{blocks}</div> }.into_any()
}

/// Blocks, one under another.
pub fn stack(blocks: Vec<AnyView>) -> AnyView {
    group("stack", blocks)
}

/// Blocks in two columns, if the window is wide enough.
pub fn columns(blocks: Vec<AnyView>) -> AnyView {
    group("columns", blocks)
}

/// A part of a view, under its heading.
pub fn section(heading: &'static str, blocks: Vec<AnyView>) -> AnyView {
    view! { <section class="stack"><h2>{heading}</h2>{blocks}</section> }.into_any()
}

/// Blocks that are folded away until asked for.
pub fn folded(summary: impl Into<String>, blocks: Vec<AnyView>) -> AnyView {
    let summary = summary.into();
    view! { <details class="folded"><summary>{summary}</summary>{stack(blocks)}</details> }
        .into_any()
}

/// A block that is rebuilt whenever anything that it reads changes.
pub fn live(block: impl Fn() -> Option<AnyView> + Send + Sync + 'static) -> AnyView {
    let block: Box<dyn Fn() -> Option<AnyView> + Send + Sync> = Box::new(block);
    block.into_any()
}

/// A block that is hidden while `is_empty` holds.
pub fn unless(is_empty: Signal<bool>, block: AnyView) -> AnyView {
    view! { <div hidden=move || is_empty.get()>{block}</div> }.into_any()
}

/// Keeps the previous text while `text` returns `None`, so that the page does not jump.
pub fn steady(text: impl Fn() -> Option<String> + Send + Sync + 'static) -> Text {
    let text: Box<dyn Fn() -> Option<String> + Send + Sync> = Box::new(text);
    let last = Memo::new(move |last: Option<&String>| text().or(last.cloned()).unwrap_or_default());
    (move || last.get()).into()
}

/// A paragraph that screen readers announce whenever it changes.
pub fn announced(class: &'static str, text: Text) -> AnyView {
    view! { <div role="status">{styled(class, text)}</div> }.into_any()
}

/// A block of finished [`Markup`].
pub fn raw(class: &'static str, markup: Text) -> AnyView {
    view! { <div class=class inner_html=move || markup.get().to_string() /> }.into_any()
}

/// Moves the focus to the first element that matches `selector`, even if that element is not a control.
pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        let element: web_sys::HtmlElement = element.unchecked_into();
        element.set_tab_index(element.tab_index());
        _ = element.focus();
    }
}
