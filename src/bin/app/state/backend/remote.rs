//! Downloads the files that a link names. The request carries no cookie and no referrer.

use gloo::net::http::Request;
use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReferrerPolicy, RequestCredentials, Url};

use super::{
    Failure,
    files::{Files, check_size},
};

/// Separates the addresses of several files.
pub const SEPARATOR: &str = "|";

#[wasm_bindgen]
extern "C" {
    type Reader;
    #[wasm_bindgen(method)]
    fn read(this: &Reader) -> Promise;
    #[wasm_bindgen(method)]
    fn cancel(this: &Reader) -> Promise;

    type Chunk;
    #[wasm_bindgen(method, getter)]
    fn value(this: &Chunk) -> Option<Uint8Array>;
}

/// Stops the download when it is dropped.
struct Download(Reader);

impl Drop for Download {
    fn drop(&mut self) {
        let ended = JsFuture::from(self.0.cancel());
        wasm_bindgen_futures::spawn_local(async { _ = ended.await });
    }
}

/// The address and the name of each file in a link, or why the link is not valid.
pub fn locate(link: &str) -> Result<Vec<(String, String)>, String> {
    let page = gloo::utils::window().location().href().unwrap_or_default();
    let file = |address: &str| {
        let url = Url::new_with_base(address, &page).ok();
        let url = url
            .filter(|url| !address.is_empty() && ["https:", "http:"].contains(&&*url.protocol()))?;
        let path = url.pathname();
        let name = js_sys::decode_uri_component(path.rsplit('/').next()?).map(String::from);
        Some((
            github_file(&url).unwrap_or(url.href()),
            name.ok()
                .filter(|name| !name.is_empty())
                .unwrap_or(url.host()),
        ))
    };
    let files: Option<_> = link.split(SEPARATOR).map(str::trim).map(file).collect();
    files.ok_or_else(|| "Use the web address of a file, starting with https://".to_owned())
}

/// Turns the address of a GitHub page, or of its Raw button, into that of the file. GitHub lets other sites
/// read only the file.
fn github_file(url: &Url) -> Option<String> {
    let is_github = url.host().trim_start_matches("www.") == "github.com";
    match url.pathname().splitn(5, '/').collect::<Vec<_>>()[..] {
        ["", owner, repository, "blob" | "raw", file] if is_github => Some(format!(
            "https://raw.githubusercontent.com/{owner}/{repository}/{file}"
        )),
        _ => None,
    }
}

/// Downloads the files of a link, and stops as soon as they exceed the limit.
pub async fn fetch(link: &str, limit: u64) -> Result<Files, Failure> {
    let (mut files, mut size) = (Files::new(), 0.0);
    for (address, name) in locate(link).unwrap_or_default() {
        let failure = |cause: &str| Failure::Link(address.clone(), cause.to_owned());
        // Asks the host whether the file has changed, so that a corrected file shows on reload.
        let request = Request::get(&address)
            .cache(web_sys::RequestCache::NoCache)
            .credentials(RequestCredentials::Omit)
            .referrer_policy(ReferrerPolicy::NoReferrer);
        let response = request.send().await.map_err(|_| {
            failure("Either there is no connection, or the file’s server does not let other sites read it (CORS).")
        })?;
        let kind = response.headers().get("content-type").unwrap_or_default();
        if !response.ok() {
            return Err(failure(&format!(
                "The server answered with error {}.",
                response.status()
            )));
        } else if kind.starts_with("text/html") {
            return Err(failure(
                "The link leads to a web page, not to the file itself.",
            ));
        }
        let chunks = Array::new();
        if let Some(body) = response.body() {
            let download = Download(body.get_reader().unchecked_into());
            let broken = |_| failure("The connection was interrupted.");
            let next = async || JsFuture::from(download.0.read()).await.map_err(broken);
            while let Some(bytes) = next().await?.unchecked_into::<Chunk>().value() {
                size += f64::from(bytes.length());
                check_size(size, limit)?;
                chunks.push(&bytes);
            }
        }
        let blob = Blob::new_with_buffer_source_sequence(&chunks);
        files.push((name, blob.map_err(|_| Failure::OutOfMemory)?));
    }
    Ok(files)
}
