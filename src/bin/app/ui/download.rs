//! Saves files to the user's machine.

use gloo::{
    file::{Blob, ObjectUrl},
    timers::callback::Timeout,
};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::CanvasRenderingContext2d;

use crate::state::alerts;

/// The media type of an SVG file.
pub const SVG: &str = "image/svg+xml";
/// How many PNG pixels stand for one SVG pixel. Three give 300 dpi at the width of a printed page.
const SHARPNESS: u32 = 3;
/// The longest side that every browser allows a canvas.
const LONGEST_SIDE: u32 = 4096;
/// How long the browser may take to start a download.
const KEEP_MS: u32 = 60_000;

/// Saves `bytes` as a file.
pub fn save(name: &str, media_type: &str, bytes: &[u8]) {
    save_blob(name, Blob::new_with_options(bytes, Some(media_type)));
}

/// Saves a table as `NAME.tsv`.
pub fn save_table(name: &str, table: &otulab::table::Table) {
    let (name, text) = (format!("{name}.tsv"), otulab::tsv::tsv(table));
    save(&name, "text/tab-separated-values", text.as_bytes());
}

/// Saves an SVG drawing as a PNG file.
pub fn save_png(name: String, svg: String) {
    spawn_local(async move {
        if rasterise(name, &svg).await.is_err() {
            alerts::warn(
                "This browser could not make the PNG file. Download the SVG file instead.",
            );
        }
    });
}

async fn rasterise(name: String, svg: &str) -> Result<(), JsValue> {
    let address = ObjectUrl::from(Blob::new_with_options(svg, Some(SVG)));
    let image = web_sys::HtmlImageElement::new()?;
    image.set_src(&address);
    JsFuture::from(image.decode()).await?;
    let scale = (LONGEST_SIDE / image.height().max(1)).clamp(1, SHARPNESS);
    let canvas: web_sys::HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(scale * image.width());
    canvas.set_height(scale * image.height());
    let context: CanvasRenderingContext2d = canvas
        .get_context("2d")?
        .ok_or(JsValue::NULL)?
        .unchecked_into();
    context.scale(scale.into(), scale.into())?;
    context.draw_image_with_html_image_element(&image, 0.0, 0.0)?;
    let encoded = js_sys::Promise::new(&mut |resolve, reject| {
        if canvas.to_blob(&resolve).is_err() {
            _ = reject.call0(&JsValue::NULL);
        }
    });
    let png: web_sys::Blob = JsFuture::from(encoded).await?.dyn_into()?;
    save_blob(&name, png.into());
    Ok(())
}

/// Saves a blob, which is data that the browser holds outside the page's memory.
pub fn save_blob(name: &str, blob: Blob) {
    let address = ObjectUrl::from(blob);
    if let Ok(link) = document().create_element("a") {
        let link: web_sys::HtmlAnchorElement = link.unchecked_into();
        link.set_href(&address);
        link.set_download(name);
        link.click();
    }
    Timeout::new(KEEP_MS, move || drop(address)).forget();
}

/// The time in ISO 8601, to the second.
pub fn now() -> String {
    let time = String::from(js_sys::Date::new_0().to_iso_string());
    format!("{}Z", time.split('.').next().unwrap_or_default())
}
