//! Sends the worker one request at a time, and replaces a worker that is lost.
//!
//! A request names its data in full, so a new worker can answer it just as well, only later.
//! A visit may begin with the starter, a small worker that gets one request and is then let go.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    rc::{Rc, Weak},
};

use futures::channel::oneshot;
use gloo::timers::{callback::Timeout, future::TimeoutFuture};
use leptos::prelude::*;
use otulab::{
    genomes::KNOWN_GENES,
    input::examples,
    service::{FilesId, Notice, Reply},
};

use super::{
    Failure, Status,
    busy::Wait,
    files::{Files, Library, Origin},
    link::{self, Link, Token},
    timing::{self, Interval},
};

/// How long a cancelled job may take to stop before its worker is replaced, in milliseconds.
const GRACE: u32 = 3000;

/// How long the first result has the network to itself, in milliseconds.
const LULL: u32 = 500;

const STARTING: &str = "Starting the analysis";

/// An encoded answer.
pub struct Answer {
    pub bytes: Vec<u8>,
    /// When the worker was finding identities for it.
    pub aligned: Option<Interval>,
}

struct Job {
    request: Vec<u8>,
    long: bool,
    /// Whether its progress is shown.
    seen: bool,
    /// Taken once the asker has been told.
    asker: Option<oneshot::Sender<Result<Answer, Failure>>>,
}

impl Job {
    fn is_wanted(&self) -> bool {
        self.asker
            .as_ref()
            .is_some_and(|asker| !asker.is_canceled())
    }

    fn settle(&mut self, result: Result<Answer, Failure>) {
        if let Some(asker) = self.asker.take() {
            asker.send(result).ok();
        }
    }
}

enum Course {
    Going(Token),
    /// Its token is revoked, and the timer replaces a worker that does not heed that.
    Stopping {
        _timer: Timeout,
    },
}

#[derive(Default)]
struct State {
    link: Option<Link>,
    waiting: VecDeque<Job>,
    running: Option<(Job, Course)>,
    /// The token of a job that ended by itself. Making one takes the browser milliseconds.
    spare: Option<Token>,
}

/// The requests that are waiting or running.
pub struct Queue {
    pub status: ArcRwSignal<Option<Status>>,
    /// The threads of the whole worker. Until it is up, those that it will be asked for.
    pub threads: ArcRwSignal<usize>,
    library: Rc<Library>,
    state: RefCell<State>,
    /// Whether the present worker has loaded.
    ready: Cell<bool>,
    /// Whether the present worker is the starter.
    starter: Cell<bool>,
    this: Weak<Self>,
}

/// Looks over the queue when an asker goes, which may be before its answer.
struct Asking<'a>(&'a Queue);

impl Drop for Asking<'_> {
    fn drop(&mut self) {
        self.0.advance();
    }
}

impl Queue {
    /// Starts a worker at once, so that it loads while the first files do.
    pub fn start(library: Rc<Library>, starter: bool) -> Rc<Self> {
        let queue = Rc::new_cyclic(|this| Self {
            status: ArcRwSignal::new(None),
            threads: ArcRwSignal::new(link::threads()),
            library,
            state: RefCell::default(),
            ready: Cell::new(false),
            starter: Cell::new(starter),
            this: this.clone(),
        });
        queue.state.borrow_mut().link = queue.open().ok();
        queue
    }

    /// Queues a request. Quick ones go before long ones.
    pub async fn ask(&self, request: Vec<u8>, long: bool) -> Result<Answer, Failure> {
        let _wait = Wait::begin();
        match self.ask_once(request.clone(), long, true).await {
            Err(Failure::Download(name)) if name == KNOWN_GENES => {
                let example = examples::find(KNOWN_GENES)?;
                self.library.load(Origin::Example(example)).await?;
                self.ask_once(request, long, true).await
            }
            outcome => outcome,
        }
    }

    async fn ask_once(&self, request: Vec<u8>, long: bool, seen: bool) -> Result<Answer, Failure> {
        // Declared before the channel, so that it is dropped after it.
        let _asking = Asking(self);
        let (asker, answer) = oneshot::channel();
        self.state.borrow_mut().waiting.push_back(Job {
            request,
            long,
            seen,
            asker: Some(asker),
        });
        self.advance();
        answer.await.unwrap_or(Err(Failure::CANCELLED))
    }

    /// Ends the running job and the long ones that wait.
    pub fn cancel(&self) {
        let state = &mut *self.state.borrow_mut();
        state.waiting.retain(|job| !job.long);
        if let Some((job, course)) = &mut state.running {
            job.settle(Err(Failure::CANCELLED));
            self.stop(course);
        }
    }

    fn open(&self) -> Result<Link, Failure> {
        self.ready.set(false);
        let this = self.this.clone();
        Link::open(
            self.starter.get(),
            Rc::new(move |heard| {
                this.upgrade().inspect(|this| this.hear(heard));
            }),
        )
    }

    /// Drops the jobs that nobody wants, and starts the next if the worker is free.
    fn advance(&self) {
        let state = &mut *self.state.borrow_mut();
        state.waiting.retain(Job::is_wanted);
        if let Some((job, course)) = &mut state.running
            && job.long
            && !job.is_wanted()
        {
            self.stop(course);
        }
        while state.running.is_none() {
            let quick = state.waiting.iter().position(|job| !job.long);
            let Some(mut job) = state.waiting.remove(quick.unwrap_or(0)) else {
                break;
            };
            match state.link.take().map_or_else(|| self.open(), Ok) {
                Ok(link) => {
                    let token = state.spare.take().unwrap_or_else(Token::new);
                    state.link.insert(link).send(&job.request, &token, None);
                    self.show((job.long).then(|| Status::of(STARTING)));
                    state.running = Some((job, Course::Going(token)));
                }
                Err(failure) => job.settle(Err(failure)),
            }
        }
        // Even a quick job is slow while the worker is on its way over the network.
        let mut jobs = (state.waiting.iter()).chain(state.running.iter().map(|it| &it.0));
        if !self.ready.get() && jobs.any(|job| job.seen && job.is_wanted()) {
            self.show(Some(Status::of(STARTING)));
        }
    }

    fn stop(&self, course: &mut Course) {
        if let Course::Going(_) = course {
            let this = self.this.clone();
            let _timer = Timeout::new(GRACE, move || {
                // A worker that is still loading has not had its chance to stop.
                if let Some(this) = this.upgrade().filter(|this| this.ready.get()) {
                    this.hear(Err(Failure::CANCELLED));
                }
            });
            *course = Course::Stopping { _timer };
            self.show(None);
        }
    }

    fn hear(&self, heard: Result<Notice, Failure>) {
        match heard {
            Ok(Notice::Ready { threads }) => {
                self.ready.set(true);
                if !self.starter.get() {
                    self.threads.set(threads);
                }
            }
            Ok(Notice::Working(headway)) => {
                if let Some((Job { seen: true, .. }, Course::Going(_))) =
                    self.state.borrow().running
                {
                    self.show(Some(Status {
                        label: headway.stage.label(),
                        fraction: headway.fraction(),
                        seconds_left: headway.seconds_left(),
                    }));
                }
            }
            Ok(Notice::Done { reply, aligned }) => match reply {
                Reply::Answer(bytes) => {
                    let now = timing::now();
                    let aligned = aligned.map(|(began, ended)| (now - began, now - ended));
                    self.finish(Ok(Answer { bytes, aligned }));
                }
                Reply::Failed(error) => self.finish(Err(error.into())),
                Reply::Missing(id) => match self.library.get(id) {
                    Some(files) => {
                        if !self.resend(id, files) {
                            self.finish(Err(Failure::CANCELLED));
                        }
                    }
                    // Only genomes need the known genes, so `ask` downloads them at this point.
                    None => self.finish(Err(Failure::Download(KNOWN_GENES.to_owned()))),
                },
            },
            Ok(Notice::Crashed { panic }) => {
                self.hear(Err(panic.map_or(Failure::OutOfMemory, Failure::Crashed)));
            }
            Err(failure) => {
                self.state.borrow_mut().link = None;
                self.finish(Err(failure));
            }
        }
    }

    /// Sends the running request again with its files, unless it is being stopped.
    fn resend(&self, id: FilesId, files: Files) -> bool {
        let state = self.state.borrow();
        let (Some(link), Some((job, Course::Going(token)))) = (&state.link, &state.running) else {
            return false;
        };
        link.send(&job.request, token, Some((id, files)));
        true
    }

    fn finish(&self, result: Result<Answer, Failure>) {
        let was_starter = self.starter.replace(false);
        if was_starter {
            self.state.borrow_mut().link = None;
        }
        let running = self.state.borrow_mut().running.take();
        if let Some((mut job, course)) = running {
            if let Course::Going(token) = course {
                self.state.borrow_mut().spare = Some(token);
            }
            if was_starter && result.is_err() {
                self.state.borrow_mut().waiting.push_front(job);
            } else {
                job.settle(result);
                if was_starter {
                    self.hand_over(job.request);
                }
            }
        }
        self.show(None);
        self.advance();
    }

    /// Has the whole worker repeat what the starter answered, unless it is already at work. It then
    /// has the data that the next click needs, and the browser has optimised its hottest code.
    fn hand_over(&self, request: Vec<u8>) {
        let this = self.this.clone();
        leptos::task::spawn_local(async move {
            TimeoutFuture::new(LULL).await;
            let is_idle = |this: &Rc<Self>| this.state.borrow().link.is_none();
            if let Some(this) = this.upgrade().filter(is_idle) {
                _ = this.ask_once(request, false, false).await;
            }
        });
    }

    fn show(&self, status: Option<Status>) {
        self.status
            .maybe_update(|shown| std::mem::replace(shown, status) != status);
    }
}
