//! Questions that a view asks of the worker.

use std::{marker::PhantomData, sync::Arc};

use leptos::prelude::*;
use otulab::{
    engine::Registered,
    results::{Query, Run},
};

use super::{live, remedied};
use crate::state::{
    Analysis,
    backend::{Answered, Question, Watch},
    data::backend,
    keys::SPECIES,
};

/// Keeps asking the worker whatever `query` gives of an analysis, for as long as the view lives.
/// `None` asks nothing.
pub fn ask<Q>(
    analysis: &Analysis,
    query: impl Fn(&Analysis) -> Option<Q> + Send + Sync + 'static,
) -> Asked<Q>
where
    Q: Registered<Answer: Send + Sync> + Clone + Send + Sync + 'static,
{
    ask_of(analysis.with(move |it| Some((it.run.clone(), query(it)?))))
}

/// The same of its [named run](Analysis::named_run). A selected name may be a predicted one, so with
/// one it waits for the reference.
pub fn ask_named<Q>(
    analysis: &Analysis,
    query: impl Fn(&Analysis) -> Option<Q> + Send + Sync + 'static,
) -> Asked<Q>
where
    Q: Registered<Answer: Send + Sync> + Clone + Send + Sync + 'static,
{
    let (run, is_awaited) = analysis.named_run();
    ask_of(analysis.with(move |it| {
        let query = query(it).filter(|_| !(is_awaited.get() && SPECIES.is_set()))?;
        Some((run.get(), query))
    }))
}

/// The same of any run. A query that needs no data takes the default one.
pub fn ask_of<Q>(query: impl Fn() -> Option<(Run, Q)> + Send + Sync + 'static) -> Asked<Q>
where
    Q: Registered<Answer: Send + Sync> + Clone + Send + Sync + 'static,
{
    let question = move || query().map(|(run, query)| Question::new(&run, query));
    Asked {
        watch: backend().watch(Box::new(question)),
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
    Q: Registered<Answer: Send + Sync> + Clone + Send + Sync + 'static,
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
    live(move || (watch.failure()).map(|it| remedied(&it.to_string(), it.remedies())))
}
