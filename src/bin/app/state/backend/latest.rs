//! Runs only the latest of a series of tasks, so that an old answer is never shown under new settings.

use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use leptos::{prelude::*, task::spawn_local};

struct AbortOnDrop(AbortHandle);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Runs one task at a time. The task is cancelled when the view that created this value is closed.
#[derive(Clone, Copy, Default)]
pub struct Latest(StoredValue<Option<AbortOnDrop>>);

impl Latest {
    /// No task yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a task. The previous task is cancelled, and so are its queries.
    pub fn spawn(self, task: impl Future<Output = ()> + 'static) {
        self.spawn_boxed(Box::pin(task));
    }

    fn spawn_boxed(self, task: LocalBoxFuture<'static, ()>) {
        let (task, abort) = abortable(task);
        self.0.set_value(Some(AbortOnDrop(abort)));
        spawn_local(async {
            task.await.ok();
        });
    }
}
