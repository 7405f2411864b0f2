//! Lets a view send a query to the worker, and keeps the answer up to date.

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

/// Sends the worker the query that `query` builds, and sends it again whenever that query changes. Nothing is
/// sent while `query` returns `None`.
pub fn ask<Q>(
    analysis: &Analysis,
    query: impl Fn(&Analysis) -> Option<Q> + Send + Sync + 'static,
) -> Asked<Q>
where
    Q: Registered<Answer: Send + Sync> + Clone + Send + Sync + 'static,
{
    ask_of(analysis.with(move |analysis| Some((analysis.run.clone(), query(analysis)?))))
}

/// Like [`ask`], but with [predicted names](Analysis::named_run). A selected species may be a predicted one, so
/// the query waits for the reference while a species is selected.
pub fn ask_named<Q>(
    analysis: &Analysis,
    query: impl Fn(&Analysis) -> Option<Q> + Send + Sync + 'static,
) -> Asked<Q>
where
    Q: Registered<Answer: Send + Sync> + Clone + Send + Sync + 'static,
{
    let (run, is_awaited) = analysis.named_run();
    ask_of(analysis.with(move |analysis| {
        let query = query(analysis).filter(|_| !(is_awaited.get() && SPECIES.is_set()))?;
        Some((run.get(), query))
    }))
}

/// Like [`ask`], but for any run. A query that needs no data uses `Run::default()`.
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

/// A query that follows the page's state, with its answer or its failure.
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
    /// The answer to the current query, and never to an earlier one. Reactive.
    pub fn get(self) -> Option<Arc<Answered<Q>>> {
        self.watch.answer()?.downcast().ok()
    }

    /// Whether a query has been sent and has neither been answered nor failed. Reactive.
    pub fn is_pending(self) -> bool {
        self.watch.is_pending()
    }

    /// Whether the current query has failed.
    pub fn has_failed(self) -> Signal<bool> {
        has_failed(self.watch)
    }

    /// The text that `describe` makes of the answer. It is empty after a failure, and `None` while the answer is
    /// awaited, which is what [`steady`](crate::ui::steady) expects. Reactive.
    pub fn settled(self, describe: impl FnOnce(&Q::Answer) -> String) -> Option<String> {
        match self.get() {
            Some(answered) => Some(describe(&answered.answer)),
            None => self.watch.failure().map(|_| String::new()),
        }
    }

    /// A part of the most recent answer. The value stays while the next query runs, and if that query fails.
    pub fn most_recent<T: Clone + PartialEq + Send + Sync + 'static>(
        self,
        pick: impl Fn(&Q::Answer) -> T + Send + Sync + 'static,
    ) -> Memo<Option<T>> {
        Memo::new(move |last: Option<&Option<T>>| match self.get() {
            Some(reply) => Some(pick(&reply.answer)),
            None => last.cloned().flatten(),
        })
    }

    /// A block that `build` makes again for each answer.
    pub fn block(self, build: impl Fn(&Q::Answer) -> AnyView + Send + Sync + 'static) -> AnyView {
        live(move || self.get().map(|reply| untrack(|| build(&reply.answer))))
    }

    /// A notice that explains why the query failed. It is empty otherwise.
    pub fn failure(self) -> AnyView {
        failure(self.watch)
    }
}

fn has_failed(watch: Watch) -> Signal<bool> {
    Signal::derive(move || watch.failure().is_some())
}

fn failure(watch: Watch) -> AnyView {
    live(move || {
        let failure = watch.failure()?;
        Some(remedied(&failure.to_string(), failure.remedies()))
    })
}
