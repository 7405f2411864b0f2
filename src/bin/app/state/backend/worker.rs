//! One running worker, and the messages of `assets/worker.js`.

use std::rc::Rc;

use gloo::{events::EventListener, file::ObjectUrl};
use js_sys::{Array, Object, Reflect, Uint8Array};
use leptos::prelude::window;
use otulab::{
    engine::{Notice, decode},
    input::FilesId,
};
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent, UrlSearchParams, Worker, WorkerOptions, WorkerType};

use super::{Failure, address_of, files::Files};

/// Each thread costs memory and start-up time, and more than this gain little.
const MAX_THREADS: usize = 16;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = crossOriginIsolated)]
    static ISOLATED: JsValue;
}

/// A `blob:` address that a busy worker polls to learn whether it should go on. Dropping the token revokes the
/// address.
pub struct Token(ObjectUrl);

impl Token {
    /// A live token.
    pub fn new() -> Self {
        Self(gloo::file::Blob::new("live").into())
    }

    fn address(&self) -> JsValue {
        (*self.0).into()
    }
}

/// A worker. Dropping it ends the worker and its threads.
pub struct Connection {
    worker: Worker,
    _control: Token,
    _listeners: [EventListener; 2],
}

impl Connection {
    /// Starts a worker. `hear` receives the worker's notices, or the reason why the worker was lost.
    pub fn open(hear: Rc<dyn Fn(Result<Notice, Failure>)>) -> Result<Self, Failure> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker =
            Worker::new_with_options(&address_of("worker.js"), &options).map_err(|_| {
                Failure::Unavailable("this browser does not allow web workers".to_owned())
            })?;

        let hear_error = hear.clone();
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                let data = event.unchecked_ref::<MessageEvent>().data();
                hear(match data.as_string() {
                    Some(cause) => Err(Failure::Unavailable(cause)),
                    None => Ok(decode(&data.unchecked_into::<Uint8Array>().to_vec())),
                });
            }),
            EventListener::new(&worker, "error", move |event| {
                hear_error(Err(match event.dyn_ref::<ErrorEvent>() {
                    Some(error) => Failure::Crashed(error.message()),
                    None => Failure::Unavailable("its script did not load".to_owned()),
                }));
            }),
        ];
        let control = Token::new();
        let start = [
            ("threads", threads().into()),
            ("control", control.address()),
        ];
        let connection = Self {
            worker,
            _control: control,
            _listeners: listeners,
        };
        connection.post(&start);
        Ok(connection)
    }

    /// Sends a request, with any files that the worker was missing. The request runs until its token is revoked.
    pub fn send(&self, request: &[u8], token: &Token, files: Option<(FilesId, Files)>) {
        let files = files.map(|(id, files)| {
            let names: Array = files.iter().map(|file| JsValue::from(&file.0)).collect();
            let blobs: Array = files.iter().map(|file| &file.1).collect();
            object(&[
                ("id", id.0.into()),
                ("names", names.into()),
                ("blobs", blobs.into()),
            ])
        });
        self.post(&[
            ("bytes", Uint8Array::from(request).into()),
            ("token", token.address()),
            ("files", files.into()),
        ]);
    }

    fn post(&self, fields: &[(&str, JsValue)]) {
        self.worker.post_message(&object(fields)).unwrap_throw();
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// As many threads as `?threads=` asks for, or else as the machine has. Only an isolated page can
/// have more than one.
pub fn threads() -> usize {
    if !ISOLATED.with(JsValue::is_truthy) {
        return 1;
    }
    let asked = || {
        let query = UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?;
        query.get("threads")?.parse().ok()
    };
    let cores = window().navigator().hardware_concurrency() as usize;
    asked().unwrap_or(cores).clamp(1, MAX_THREADS)
}

/// A plain JavaScript object.
pub fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        Reflect::set(&object, &(*name).into(), value).unwrap_throw();
    }
    object.into()
}
