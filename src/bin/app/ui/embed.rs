//! Builds the HTML that embeds a figure in a course page, or explains why a figure cannot be embedded.

use leptos::prelude::*;
use otulab::plot::{Figure, Markup};

use crate::state::*;

/// The limits, in pixels, of three ranges of width: a phone, a narrow column and a page. Each gets its own height.
const WIDTHS: [u32; 4] = [300, 460, 680, 900];
/// The space beside an embedded figure, including a scroll bar, and the space below it for buttons and a link.
const BESIDE_PX: u32 = 40;
const BELOW_PX: u32 = 150;
/// For estimating the height of a title or caption: a character's width, a line's height, and the longest line.
const LETTER_PX: u32 = 8;
const LINE_PX: u32 = 22;
const MEASURE_PX: u32 = 600;

thread_local! {
    static SHOWS_PRIVATE_DATA: ArcRwSignal<bool> = ArcRwSignal::default();
}

/// Disables embedding while the calling view shows data that exists only in this tab.
pub fn withhold_embeds(is_own: impl Fn() -> bool + 'static) {
    Effect::new(move || SHOWS_PRIVATE_DATA.with(|flag| flag.set(is_own())));
    on_cleanup(|| SHOWS_PRIVATE_DATA.with(|flag| flag.set(false)));
}

/// Why the figures on screen cannot be embedded, if they cannot. Reactive.
pub fn why_unavailable() -> Option<&'static str> {
    if LESSON.is_set() {
        Some(
            "A lesson hides parts of its figures, but an embedded figure would show everything. Link to this step \
             instead, or [leave the lesson](?lesson=) and embed the whole figure.",
        )
    } else if OWN.is_set() || SHOWS_PRIVATE_DATA.with(Get::get) {
        Some(
            "This figure shows your own sequences, which stay in this tab, so another page cannot show it. Download the \
             figure as SVG or PNG instead.",
        )
    } else if uses_own_reference() {
        Some(
            "This figure uses your own [reference database](?view=names), which stays in this tab, so another page cannot \
             show it. Download the figure as SVG or PNG instead.",
        )
    } else {
        None
    }
}

/// An `<iframe>` of a figure as it is now. A figure grows taller as it gets narrower, and course pages allow no
/// scripts, so CSS picks the height. If the course system strips the CSS, the tallest height applies.
pub fn code(id: &str, figure: &Figure, caption: &str) -> Option<String> {
    address::track();
    let select = EMBED.select(id).with(VIEW.name, route::of(&Current).name);
    let source = location().origin().ok()? + &address::href(&select.to_string());
    let [phone, column, page] = [0, 1, 2].map(|band| {
        let widths = (WIDTHS[band]..=WIDTHS[band + 1]).step_by(20);
        widths.fold(0, |most, width| most.max(height(figure, caption, width)))
    });
    let under = |width, height| format!("min({height}px,({width}px - 100cqw)*9999)");
    let (narrow, middle) = (under(WIDTHS[1], phone), under(WIDTHS[2], column));
    let holder = format!("container-type:inline-size;max-width:{}px", WIDTHS[3]);
    let mut markup = Markup::default();
    markup.open("div", &[("style", &holder)]);
    markup.element(
        "iframe",
        &[
            ("src", &source),
            ("title", &figure.title),
            ("width", &"100%"),
            ("height", &phone.max(column).max(page)),
            (
                "style",
                &format!("border:0;height:max({page}px,{middle},{narrow})"),
            ),
        ],
        "",
    );
    markup.close("div");
    Some(markup.finish())
}

/// The height that a frame of this width needs.
fn height(figure: &Figure, caption: &str, width: u32) -> u32 {
    let width = width - BESIDE_PX;
    let lines = |text: &str| (text.len() as u32 * LETTER_PX).div_ceil(width.min(MEASURE_PX));
    let drawing = figure.height(width.into()).ceil() as u32;
    drawing + (lines(&figure.title) + lines(caption)) * LINE_PX + BELOW_PX
}
