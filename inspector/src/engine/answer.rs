//! Answers as signals.

use std::sync::Arc;

use afterimage_analysis::protocol::Question;
use futures::future::{AbortHandle, abortable};
use leptos::{prelude::*, task::spawn_local};
use serde::de::DeserializeOwned;

use super::Reply;
use crate::model::Document;

/// Work that stops when this is dropped.
pub struct Task(AbortHandle);

impl Task {
    pub fn spawn(work: impl Future<Output = ()> + 'static) -> Self {
        let (work, handle) = abortable(work);
        spawn_local(async {
            work.await.ok();
        });
        Self(handle)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

type Outcome<T> = Result<Arc<Reply<T>>, String>;

/// The latest answer to a question that changes. The previous answer stays until the next is there.
pub struct Answer<T> {
    outcome: RwSignal<Option<Outcome<T>>>,
    pending: RwSignal<bool>,
}

impl<T> Clone for Answer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Answer<T> {}

impl<T: Send + Sync + 'static> Answer<T> {
    /// `None` before the first answer, and while there is no question.
    pub fn outcome(&self) -> Option<Outcome<T>> {
        self.outcome.get()
    }

    pub fn get(&self) -> Option<Arc<Reply<T>>> {
        self.outcome()?.ok()
    }

    pub fn is_pending(&self) -> bool {
        self.pending.get()
    }
}

/// Asks again whenever the question changes or the capture is edited, and withdraws the question that has gone stale.
pub fn use_answer<T>(document: Document, question: impl Fn() -> Option<Question> + Send + Sync + 'static) -> Answer<T>
where
    T: DeserializeOwned + Send + Sync + 'static,
{
    let answer = Answer { outcome: RwSignal::new(None), pending: RwSignal::new(true) };
    let (question, task) = (Memo::new(move |_| question()), StoredValue::new_local(None));
    Effect::new(move || {
        document.revision.track();
        let (question, engine) = (question.get(), document.engine());
        answer.pending.set(question.is_some());
        task.set_value(Some(Task::spawn(async move {
            let outcome = match question {
                Some(question) => Some(engine.ask(&question).await.map(Arc::new)),
                None => None,
            };
            answer.outcome.set(outcome);
            answer.pending.set(false);
        })));
    });
    answer
}
