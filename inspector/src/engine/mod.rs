//! Asking the engine about one capture.

mod answer;
mod connection;

use std::{cell::RefCell, rc::Rc};

use afterimage_analysis::protocol::{Lane, Question};
use gloo::timers::callback::Timeout;
use serde::de::DeserializeOwned;
use web_sys::Blob;

pub use answer::{Answer, Task, use_answer};
use connection::{Connection, Raw};

/// The background worker holds a copy of the capture, so it goes when it has had no work for this long.
const BACKGROUND_IDLE_MS: u32 = 5000;

/// An answer, with the bytes that came with it. It dereferences to the answer.
#[derive(Debug)]
pub struct Reply<T> {
    pub value: T,
    pub bytes: Vec<u8>,
}

impl<T> std::ops::Deref for Reply<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Starts a worker for each [`Lane`] when it is first needed, and again if it crashes.
///
/// Dropping the future of a question withdraws the question.
pub struct Engine {
    file: Option<Blob>,
    lanes: [RefCell<Option<Rc<Connection>>>; 3],
    /// The `Revise` that every worker must have had before its next question.
    revision: RefCell<Rc<Question>>,
    /// Ends the background worker, unless a later answer replaces it.
    release: RefCell<Option<Timeout>>,
}

impl Engine {
    /// Without a file, it answers only `Support`.
    pub fn new(file: Option<Blob>) -> Rc<Self> {
        let unrevised = Question::Revise { edits: Vec::new(), shaders: Default::default(), rejections: Vec::new() };
        Rc::new(Self {
            file,
            lanes: Default::default(),
            revision: Rc::new(unrevised).into(),
            release: RefCell::default(),
        })
    }

    pub fn file(&self) -> Option<Blob> {
        self.file.clone()
    }

    pub fn revise(&self, revision: Question) {
        self.revision.replace(Rc::new(revision));
    }

    /// Has a lane read the capture now, ahead of its first question.
    pub fn warm_up(&self, lane: Lane) {
        self.connection(lane).ok();
    }

    fn connection(&self, lane: Lane) -> Result<Rc<Connection>, String> {
        let mut slot = self.lanes[lane as usize].borrow_mut();
        let connection = match slot.take().filter(|connection| connection.is_alive()) {
            Some(connection) => connection,
            None => Rc::new(Connection::start(self.file.as_ref())?),
        };
        if self.file.is_some() {
            connection.revise(&self.revision.borrow())?;
        }
        Ok(slot.insert(connection).clone())
    }

    async fn exchange(self: &Rc<Self>, question: &Question, file: Option<&Blob>) -> Result<Raw, String> {
        let raw = self.connection(question.lane())?.ask(question, file).await;
        if question.lane() == Lane::Background {
            let engine = Rc::downgrade(self);
            let release = move || {
                let Some(engine) = engine.upgrade() else { return };
                engine.lanes[Lane::Background as usize].borrow_mut().take_if(|it| Rc::strong_count(it) == 1);
            };
            self.release.replace(Some(Timeout::new(BACKGROUND_IDLE_MS, release)));
        }
        raw
    }

    pub async fn ask<T: DeserializeOwned>(self: &Rc<Self>, question: &Question) -> Result<Reply<T>, String> {
        self.ask_about(question, None).await
    }

    /// For a question that takes a file.
    pub async fn ask_about<T: DeserializeOwned>(
        self: &Rc<Self>,
        question: &Question,
        file: Option<&Blob>,
    ) -> Result<Reply<T>, String> {
        let Raw { answer, bytes } = self.exchange(question, file).await?;
        let value =
            serde_json::from_str(&answer).map_err(|error| format!("the engine's answer is garbled: {error}"))?;
        let bytes = match bytes {
            Some(blob) => gloo::file::futures::read_as_bytes(&blob.into()).await.map_err(|error| error.to_string())?,
            None => Vec::new(),
        };
        Ok(Reply { value, bytes })
    }

    /// Only the bytes of the answer, which stay outside this page's memory.
    pub async fn ask_for_file(self: &Rc<Self>, question: &Question) -> Result<Blob, String> {
        self.exchange(question, None).await?.bytes.ok_or_else(|| "the engine sent no data".into())
    }
}
