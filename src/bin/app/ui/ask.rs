//! Questions that a view asks of the worker.

use std::{marker::PhantomData, sync::Arc};

use leptos::prelude::*;
use otulab::{
    figure::prose::literal,
    service::{Listed, Query},
};

use super::{live, notice};
use crate::state::backend::{Answered, Question, Watch};
use crate::state::data::backend;

/// Keeps asking the worker whatever `query` gives, for as long as the view lives. `None` asks nothing.
pub fn ask<Q>(query: impl Fn() -> Option<Q> + Send + Sync + 'static) -> Asked<Q>
where
    Q: Listed<Answer: Send + Sync> + Clone + Send + Sync + 'static,
{
    Asked {
        watch: backend().watch(Box::new(move || query().map(Question::new))),
        query: PhantomData,
    }
}

/// A question that follows the state.
pub struct Asked<Q: Query + Send + Sync + 'static> {
    watch: Watch,
    query: PhantomData<fn() -> Q>,
}

impl<Q: Query + Send + Sync> Clone for Asked<Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q: Query + Send + Sync> Copy for Asked<Q> {}

impl<Q> Asked<Q>
where
    Q: Listed<Answer: Send + Sync> + Clone + Send + Sync + 'static,
{
    /// The answer to the question as it stands now, and never to an earlier one. Reactive.
    pub fn get(self) -> Option<Arc<Answered<Q>>> {
        self.watch.answer()?.downcast().ok()
    }

    /// Whether there is a question, and neither its answer nor its failure yet. Reactive.
    pub fn is_pending(self) -> bool {
        self.watch.is_pending()
    }

    /// Whether the question as it stands has failed.
    pub fn has_failed(self) -> Signal<bool> {
        has_failed(self.watch)
    }

    /// What `tell` says of the answer; an empty text after a failure; `None` while the answer is
    /// awaited. It suits [`steady`](crate::ui::steady). Reactive.
    pub fn settled(self, tell: impl FnOnce(&Q::Answer) -> String) -> Option<String> {
        match self.get() {
            Some(answered) => Some(tell(&answered.answer)),
            None => self.watch.failure().map(|_| String::new()),
        }
    }

    /// A block that `build` makes anew of each answer.
    pub fn block(self, build: impl Fn(&Q::Answer) -> AnyView + Send + Sync + 'static) -> AnyView {
        live(move || self.get().map(|it| untrack(|| build(&it.answer))))
    }

    /// A notice that says why there is no answer, while that is so.
    pub fn failure(self) -> AnyView {
        failure(self.watch)
    }
}

fn has_failed(watch: Watch) -> Signal<bool> {
    Signal::derive(move || watch.failure().is_some())
}

fn failure(watch: Watch) -> AnyView {
    notice(move || {
        watch
            .failure()
            .map(|failure| literal(&failure.to_string()))
            .unwrap_or_default()
    })
}
