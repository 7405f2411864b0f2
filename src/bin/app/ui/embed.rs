//! The HTML that puts a figure into a course page, and the reasons for having none.

use leptos::prelude::*;
use otulab::plot::{Figure, Markup};

use crate::state::*;

/// The bands of widths, in pixels, that each get a height: a phone, a narrow column and a page.
const WIDTHS: [u32; 4] = [300, 460, 680, 900];
/// The room beside an embedded figure, with a scroll bar's, and that for its tools and the link to the app.
const BESIDE_PX: u32 = 40;
const BELOW_PX: u32 = 150;
/// A letter and a line of a title or a caption, in a wide font, and the longest such line.
const LETTER_PX: u32 = 8;
const LINE_PX: u32 = 22;
const MEASURE_PX: u32 = 600;

thread_local! {
    static RESTS_ON_OWN: ArcRwSignal<bool> = ArcRwSignal::default();
}

/// Withholds the embeds of the calling view while it shows something that only this tab has.
pub fn withhold_embeds(is_own: impl Fn() -> bool + 'static) {
    Effect::new(move || RESTS_ON_OWN.with(|it| it.set(is_own())));
    on_cleanup(|| RESTS_ON_OWN.with(|it| it.set(false)));
}

/// Why another page could not show the figures as they are here. Reactive.
pub fn why_unavailable() -> Option<&'static str> {
    if LESSON.is_set() {
        Some(
            "A lesson leaves parts of its figures out, and an embed would not. Link to this step instead, or \
             [leave the lesson](?lesson=) and embed the whole figure.",
        )
    } else if OWN.is_set() || RESTS_ON_OWN.with(Get::get) {
        Some(
            "This figure shows sequences that you opened, pasted or typed. They stay in this tab, so no other \
             page could show it. Download it as SVG or PNG instead.",
        )
    } else if rests_on_own_reference() {
        Some(
            "This figure rests on your own [reference](?view=names), which stays in this tab, so no other page could \
             show it. Download it as SVG or PNG instead.",
        )
    } else {
        None
    }
}

/// An `<iframe>` of a figure as it is now. A figure grows taller as it gets narrower, and course
/// pages allow no scripts, so a style picks the height. Where that is stripped, the tallest holds.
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
