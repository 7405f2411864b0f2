//! Keeps the answer to a changing query up to date.
//!
//! The page has many types of query. To keep the download small, only [`Question::new`] is generic over them.

use std::{any::Any, sync::Arc};

use leptos::prelude::*;
use otulab::{
    engine::{Registered, decode},
    results::{Query, Run},
};

use super::{Backend, Failure, Latest};

/// An answer, with the query that it belongs to.
pub struct Answered<Q: Query> {
    pub query: Q,
    pub answer: Q::Answer,
}

/// A query, or an [`Answered`], of any type.
type Erased = Arc<dyn Any + Send + Sync>;

/// Decodes an answer's bytes into an [`Answered`].
type Finish = dyn Fn(&[u8]) -> Erased + Send + Sync;

/// A query of any type.
#[derive(Clone)]
pub struct Question {
    request: Arc<[u8]>,
    long: bool,
    finish: Arc<Finish>,
}

impl Question {
    pub fn new<Q: Registered<Answer: Send + Sync> + Clone + Send + Sync + 'static>(
        run: &Run,
        query: Q,
    ) -> Self {
        Self {
            request: query.request(run).into(),
            long: Q::LONG,
            finish: Arc::new(move |bytes| {
                let (query, answer) = (query.clone(), decode(bytes));
                Arc::new(Answered { query, answer })
            }),
        }
    }
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        self.request == other.request
    }
}

/// Follows a question. All its methods are reactive.
#[derive(Clone, Copy)]
pub struct Watch {
    question: Memo<Option<Question>>,
    /// The last answer. It stays while the next is awaited, and if that fails.
    answer: RwSignal<Option<(Question, Erased)>>,
    /// `None` while an answer is awaited.
    outcome: RwSignal<Option<Result<(), Failure>>>,
}

impl Backend {
    /// Sends the query that `question` returns, and sends it again whenever it changes. Only the latest is answered.
    pub fn watch(self, question: Box<dyn Fn() -> Option<Question> + Send + Sync>) -> Watch {
        let question = Memo::new(move |_| question());
        let (answer, outcome) = (RwSignal::new(None), RwSignal::new(Some(Ok(()))));
        let latest = Latest::new();
        Effect::new(move || {
            let question = question.get();
            outcome.set(None);
            latest.spawn(async move {
                let result = match question {
                    Some(question) => {
                        let reply = self
                            .parts()
                            .queue
                            .ask(question.request.to_vec(), question.long)
                            .await;
                        reply.map(|reply| Some((question.clone(), (question.finish)(&reply.bytes))))
                    }
                    None => Ok(None),
                };
                outcome.set(Some(result.map(|answered| answer.set(answered))));
            });
        });
        Watch {
            question,
            answer,
            outcome,
        }
    }
}

impl Watch {
    /// The [`Answered`] for the current question, and never for an earlier one.
    pub fn answer(self) -> Option<Erased> {
        let (question, answer) = self.answer.get()?;
        (*self.question.read() == Some(question)).then_some(answer)
    }

    /// Why the latest question has no answer, if it failed.
    pub fn failure(self) -> Option<Failure> {
        self.outcome.get()?.err()
    }

    /// Whether there is a question that is still to be answered.
    pub fn is_pending(self) -> bool {
        self.question.read().is_some() && self.outcome.read().is_none()
    }
}
