//! Draws a figure's SVG at the available width, and lets the pointer and the keyboard reach its marks.

use std::sync::Arc;

use leptos::{ev, html::Div, prelude::*};
use otulab::plot::Figure;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{Element, HtmlDivElement, ResizeObserver};

use super::links;

/// An SVG larger than this gets its invisible hover targets only after the slider has stopped moving.
const HEAVY_BYTES: usize = 100_000;
const REST_MS: u32 = 200;

/// Draws `figure`. While it is `None`, the previous figure's height is kept so that the page does not jump.
pub fn drawing(figure: Memo<Option<Arc<Figure>>>) -> AnyView {
    let ruler = NodeRef::<Div>::new();
    let sheet = NodeRef::<Div>::new();
    let tip = NodeRef::<Div>::new();
    let (width, drawn) = (width_of(ruler), Trigger::new());
    let active = RwSignal::new(None::<usize>);

    let (is_heavy, resting) = (StoredValue::new(false), StoredValue::new_local(None));
    Effect::new(move || {
        let (Some(sheet), Some(figure), width @ 1..) = (sheet.get(), figure.get(), width.get())
        else {
            return;
        };
        if is_heavy.get_value() {
            sheet.set_inner_html(&figure.preview_svg(width.into()));
        }
        let draw = move || {
            let svg = figure.inline_svg(width.into());
            is_heavy.set_value(svg.len() > HEAVY_BYTES);
            sheet.set_inner_html(&svg);
            drawn.notify();
        };
        if is_heavy.get_value() {
            resting.set_value(Some(crate::state::backend::after_pause(REST_MS, draw)));
        } else {
            draw();
        }
    });
    Effect::new(move || {
        drawn.track();
        if let (Some(sheet), Some(tip)) = (sheet.get(), tip.get()) {
            let mark_at = |index| marks(&sheet).into_iter().nth(index);
            highlight(&sheet, &tip, active.get().and_then(mark_at));
        }
    });

    let all_marks = move || {
        sheet
            .get_untracked()
            .map(|sheet| marks(&sheet))
            .unwrap_or_default()
    };
    let hover = move |event: ev::PointerEvent| {
        let mark = event_target::<Element>(&event)
            .closest("[data-hint]")
            .ok()
            .flatten();
        active.set(mark.and_then(|mark| all_marks().iter().position(|other| *other == mark)));
    };
    let leave = move |event: ev::PointerEvent| {
        // A touch fires `pointerleave` when the finger lifts, before the value could be read.
        if event.pointer_type() != "touch" {
            active.set(None);
        }
    };
    let press = move |event: ev::KeyboardEvent| {
        let (marks, now) = (all_marks(), active.get_untracked());
        let Some(last) = marks.len().checked_sub(1) else {
            return;
        };
        let step = |by| Some(now.map_or(0, |now| now.saturating_add_signed(by).min(last)));
        match event.key().as_str() {
            "ArrowRight" | "ArrowDown" => active.set(step(1)),
            "ArrowLeft" | "ArrowUp" => active.set(step(-1)),
            "PageDown" => active.set(step(10)),
            "PageUp" => active.set(step(-10)),
            "Home" => active.set(Some(0)),
            "End" => active.set(Some(last)),
            "Enter" | " " => match now.and_then(|now| marks.get(now)?.get_attribute("data-select"))
            {
                Some(select) => links::choose(&select),
                None => return,
            },
            _ => return,
        }
        event.prevent_default();
    };
    let escape = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Escape" {
            active.set(None);
        }
    });
    on_cleanup(move || escape.remove());

    let label = move || {
        let title = figure
            .get()
            .map(|figure| figure.title.clone())
            .unwrap_or_default();
        format!("{title}. Use the arrow keys to read the values, and Enter to select one.")
    };
    view! {
        <div class="drawing">
            <div node_ref=ruler class="ruler" />
            <div
                node_ref=sheet
                class="sheet"
                role="group"
                tabindex="0"
                aria-label=label
                on:pointerover=hover
                on:pointerleave=leave
                on:keydown=press
                on:blur=move |_| active.set(None)
            />
            <div node_ref=tip class="tip" role="status" />
        </div>
    }
    .into_any()
}

/// The width of `ruler` in sixteenths of its font size, so that figures grow with the text.
fn width_of(ruler: NodeRef<Div>) -> Memo<u32> {
    let resized = ArcTrigger::new();
    let notify = resized.clone();
    let callback = Closure::<dyn Fn()>::new(move || notify.notify()).into_js_value();
    let observer = StoredValue::new_local(ResizeObserver::new(callback.unchecked_ref()).ok());
    ruler.on_load(move |ruler| {
        observer.with_value(|observer| {
            if let Some(observer) = observer {
                observer.observe(&ruler);
            }
        })
    });
    on_cleanup(move || {
        observer.with_value(|observer| observer.iter().for_each(ResizeObserver::disconnect))
    });
    Memo::new(move |_| {
        resized.track();
        let width = |element: HtmlDivElement| {
            f64::from(element.client_width()) * 16.0 / font_size(&element).unwrap_or(16.0)
        };
        ruler.get().map_or(0.0, width) as u32
    })
}

fn font_size(element: &Element) -> Option<f64> {
    let style = window().get_computed_style(element).ok()??;
    Some(js_sys::parse_float(
        &style.get_property_value("font-size").ok()?,
    ))
}

fn marks(sheet: &Element) -> Vec<Element> {
    let Ok(marks) = sheet.query_selector_all("[data-hint]") else {
        return Vec::new();
    };
    (0..marks.length())
        .filter_map(|index| Some(marks.get(index)?.unchecked_into()))
        .collect()
}

/// Highlights `mark`, and shows its tooltip beside it. `None` clears the highlight.
fn highlight(sheet: &Element, tip: &HtmlDivElement, mark: Option<Element>) {
    if let Ok(Some(last)) = sheet.query_selector(".active") {
        _ = last.remove_attribute("class");
    }
    let hint = |mark: &Element| mark.get_attribute("data-hint");
    tip.set_text_content(mark.as_ref().and_then(hint).as_deref());
    let Some(mark) = mark else { return };
    _ = mark.set_attribute("class", "active");
    _ = tip.remove_attribute("style");
    let room = sheet.get_bounding_client_rect();
    let place = mark.get_bounding_client_rect();
    let own = tip.get_bounding_client_rect();
    let (before, after) = (place.left() - room.left(), room.right() - place.right());
    let left = if after > before {
        place.right() - room.left() + 10.0
    } else {
        before - 10.0 - own.width()
    };
    let left = left.min(room.width() - own.width()).max(0.0);
    let top = (place.bottom() - room.top() - own.height() - 4.0).max(0.0);
    _ = tip.set_attribute("style", &format!("left:{left:.0}px;top:{top:.0}px"));
}
