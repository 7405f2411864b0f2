//! Sends the worker one request at a time, and replaces a worker that is lost.
//!
//! A request names its data in full, so a new worker can answer any request. It only takes longer.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::{Rc, Weak},
};

use futures::channel::oneshot;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use otulab::{
    engine::{Notice, Reply},
    input::{FilesId, examples},
};

use super::{
    Failure, Status,
    busy::Wait,
    files::{FileStore, Files, Origin},
    timing::{self, Interval},
    worker::{self, Connection, Token},
};

/// How long a cancelled request may take to stop before its worker is replaced, in milliseconds.
const GRACE: u32 = 3000;

const STARTING: &str = "Starting the analysis";

/// An encoded answer.
pub struct EncodedAnswer {
    pub bytes: Vec<u8>,
    /// When the worker was finding identities for it.
    pub aligned: Option<Interval>,
}

/// A request that waits or runs.
struct Pending {
    request: Vec<u8>,
    long: bool,
    /// Whether its progress is shown.
    visible: bool,
    /// Becomes `None` once the result has been sent to the caller.
    asker: Option<oneshot::Sender<Result<EncodedAnswer, Failure>>>,
}

impl Pending {
    fn is_wanted(&self) -> bool {
        self.asker
            .as_ref()
            .is_some_and(|asker| !asker.is_canceled())
    }

    fn settle(&mut self, result: Result<EncodedAnswer, Failure>) {
        if let Some(asker) = self.asker.take() {
            asker.send(result).ok();
        }
    }
}

enum Execution {
    Going(Token),
    /// The request's token has been revoked. If the worker does not stop in time, the timer replaces it.
    Stopping {
        _timer: Timeout,
    },
}

#[derive(Default)]
struct Slots {
    connection: Option<Connection>,
    waiting: VecDeque<Pending>,
    running: Option<(Pending, Execution)>,
    /// The token of a request that finished normally. It is reused, because making one takes the browser
    /// milliseconds.
    spare: Option<Token>,
}

/// The requests that are waiting or running.
pub struct Queue {
    pub status: ArcRwSignal<Option<Status>>,
    /// The worker's number of threads. Until the worker has loaded, this is the number that will be requested.
    pub threads: ArcRwSignal<usize>,
    store: Rc<FileStore>,
    state: RefCell<Slots>,
    /// Whether the present worker has loaded.
    ready: Cell<bool>,
    this: Weak<Self>,
}

/// Advances the queue when the future of a request is dropped, answered or not.
struct Asking<'a>(&'a Queue);

impl Drop for Asking<'_> {
    fn drop(&mut self) {
        self.0.advance();
    }
}

impl Queue {
    /// An empty queue. The worker starts with the first request, or with [`connect`](Self::connect).
    pub fn new(store: Rc<FileStore>) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            status: ArcRwSignal::new(None),
            threads: ArcRwSignal::new(worker::threads()),
            store,
            state: RefCell::default(),
            ready: Cell::new(false),
            this: this.clone(),
        })
    }

    /// Starts the worker, unless there is one.
    pub fn connect(&self) {
        if !self.is_connected() {
            self.state.borrow_mut().connection = self.open().ok();
        }
    }

    /// Whether there is a worker, loaded or not.
    pub fn is_connected(&self) -> bool {
        self.state.borrow().connection.is_some()
    }

    /// Queues a request, and downloads any example that it turns out to need. Quick requests go
    /// before long ones.
    pub async fn ask(&self, request: Vec<u8>, long: bool) -> Result<EncodedAnswer, Failure> {
        let _wait = Wait::begin();
        loop {
            match self.ask_once(request.clone(), long, true).await {
                Err(Failure::Download(name)) => {
                    self.store
                        .load(Origin::Example(examples::find(&name)?))
                        .await?
                }
                outcome => return outcome,
            };
        }
    }

    /// Queues a request. Unless it is `visible`, it shows no progress of its own.
    pub async fn ask_once(
        &self,
        request: Vec<u8>,
        long: bool,
        visible: bool,
    ) -> Result<EncodedAnswer, Failure> {
        // Declared before the channel, so that it is dropped after it.
        let _asking = Asking(self);
        let (asker, answer) = oneshot::channel();
        self.state.borrow_mut().waiting.push_back(Pending {
            request,
            long,
            visible,
            asker: Some(asker),
        });
        self.advance();
        answer.await.unwrap_or(Err(Failure::CANCELLED))
    }

    /// Cancels the running request, and any long requests that are waiting.
    pub fn cancel(&self) {
        let state = &mut *self.state.borrow_mut();
        state.waiting.retain(|entry| !entry.long);
        if let Some((entry, execution)) = &mut state.running {
            entry.settle(Err(Failure::CANCELLED));
            self.stop(execution);
        }
    }

    fn open(&self) -> Result<Connection, Failure> {
        self.ready.set(false);
        let this = self.this.clone();
        Connection::open(Rc::new(move |heard| {
            this.upgrade().inspect(|this| this.hear(heard));
        }))
    }

    /// Drops the requests that nobody wants, and starts the next if the worker is free.
    fn advance(&self) {
        let state = &mut *self.state.borrow_mut();
        state.waiting.retain(Pending::is_wanted);
        if let Some((entry, execution)) = &mut state.running
            && entry.long
            && !entry.is_wanted()
        {
            self.stop(execution);
        }
        while state.running.is_none() {
            let quick = state.waiting.iter().position(|entry| !entry.long);
            let Some(mut entry) = state.waiting.remove(quick.unwrap_or(0)) else {
                break;
            };
            match state.connection.take().map_or_else(|| self.open(), Ok) {
                Ok(connection) => {
                    let token = state.spare.take().unwrap_or_else(Token::new);
                    state
                        .connection
                        .insert(connection)
                        .send(&entry.request, &token, None);
                    self.show((entry.long && entry.visible).then(|| Status::of(STARTING)));
                    state.running = Some((entry, Execution::Going(token)));
                }
                Err(failure) => entry.settle(Err(failure)),
            }
        }
        // Even a quick request is slow while the worker is still downloading.
        let mut requests = state
            .waiting
            .iter()
            .chain(state.running.iter().map(|running| &running.0));
        if !self.ready.get() && requests.any(|entry| entry.visible && entry.is_wanted()) {
            self.show(Some(Status::of(STARTING)));
        }
    }

    fn stop(&self, execution: &mut Execution) {
        if let Execution::Going(_) = execution {
            let this = self.this.clone();
            let _timer = Timeout::new(GRACE, move || {
                // A worker that is still loading has not had its chance to stop.
                if let Some(this) = this.upgrade().filter(|this| this.ready.get()) {
                    this.hear(Err(Failure::CANCELLED));
                }
            });
            *execution = Execution::Stopping { _timer };
            self.show(None);
        }
    }

    fn hear(&self, heard: Result<Notice, Failure>) {
        match heard {
            Ok(Notice::Ready { threads }) => {
                self.ready.set(true);
                self.threads.set(threads);
            }
            Ok(Notice::Working(stage_progress)) => {
                let state = self.state.borrow();
                // If a request is waiting behind an invisible one, show the invisible one's progress.
                if let Some((entry, Execution::Going(_))) = &state.running
                    && (entry.visible || !state.waiting.is_empty())
                {
                    self.show(Some(Status {
                        label: stage_progress.stage.label(),
                        fraction: stage_progress.fraction(),
                        seconds_left: stage_progress.seconds_left(),
                    }));
                }
            }
            Ok(Notice::Done { reply, aligned }) => match reply {
                Reply::Answer(bytes) => {
                    let now = timing::now();
                    let aligned = aligned.map(|(began, ended)| (now - began, now - ended));
                    self.finish(Ok(EncodedAnswer { bytes, aligned }));
                }
                Reply::Failed(error) => self.finish(Err(error.into())),
                Reply::Missing(id) => match self.store.get(id) {
                    Ok(files) => {
                        if !self.resend(id, files) {
                            self.finish(Err(Failure::CANCELLED));
                        }
                    }
                    // `ask` downloads the example, and asks again.
                    Err(example) => self.finish(Err(Failure::Download(example.to_owned()))),
                },
            },
            Ok(Notice::Crashed { panic }) => {
                self.hear(Err(panic.map_or(Failure::OutOfMemory, Failure::Crashed)));
            }
            Err(failure) => {
                self.state.borrow_mut().connection = None;
                self.finish(Err(failure));
            }
        }
    }

    /// Sends the running request again with its files, unless it is being stopped.
    fn resend(&self, id: FilesId, files: Files) -> bool {
        let state = self.state.borrow();
        let (Some(connection), Some((entry, Execution::Going(token)))) =
            (&state.connection, &state.running)
        else {
            return false;
        };
        connection.send(&entry.request, token, Some((id, files)));
        true
    }

    fn finish(&self, result: Result<EncodedAnswer, Failure>) {
        let running = self.state.borrow_mut().running.take();
        if let Some((mut entry, execution)) = running {
            if let Execution::Going(token) = execution {
                self.state.borrow_mut().spare = Some(token);
            }
            entry.settle(result);
        }
        self.show(None);
        self.advance();
    }

    fn show(&self, status: Option<Status>) {
        self.status
            .maybe_update(|shown| std::mem::replace(shown, status) != status);
    }
}
