//! One worker, and the questions that it has yet to answer.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::Rc,
};

use afterimage_analysis::protocol::Question;
use futures::channel::oneshot;
use gloo::events::EventListener;
use js_sys::{Array, Object};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, ErrorEvent, MessageEvent, Worker, WorkerOptions, WorkerType};

use crate::browser::reason;

#[wasm_bindgen]
extern "C" {
    type Message;
    #[wasm_bindgen(method, getter)]
    fn id(this: &Message) -> u32;
    #[wasm_bindgen(method, getter)]
    fn answer(this: &Message) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Message) -> Option<Blob>;
    #[wasm_bindgen(method, getter)]
    fn error(this: &Message) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn fatal(this: &Message) -> Option<bool>;
}

pub struct Raw {
    pub answer: String,
    pub bytes: Option<Blob>,
}

/// Any other question fails if the first does, which reads the file.
const FIRST: u32 = 1;

#[derive(Default)]
struct Waiting {
    senders: HashMap<u32, oneshot::Sender<Result<Raw, String>>>,
    is_dead: bool,
}

impl Waiting {
    fn receive(&mut self, message: &Message) {
        match message.error() {
            Some(error) if message.id() == FIRST || message.fatal() == Some(true) => self.die(&error),
            error => {
                let raw = || Ok(Raw { answer: message.answer().unwrap_or_default(), bytes: message.bytes() });
                self.senders.remove(&message.id()).map(|sender| sender.send(error.map_or_else(raw, Err)));
            }
        }
    }

    fn die(&mut self, cause: &str) {
        self.is_dead = true;
        self.senders.drain().for_each(|(_, sender)| drop(sender.send(Err(cause.into()))));
    }
}

pub struct Connection {
    worker: Worker,
    waiting: Rc<RefCell<Waiting>>,
    last_id: Cell<u32>,
    revision: RefCell<Option<Rc<Question>>>,
    _listeners: [EventListener; 2],
}

impl Connection {
    pub fn start(file: Option<&Blob>) -> Result<Self, String> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options("engine-worker.js", &options).map_err(reason)?;
        let waiting = Rc::new(RefCell::new(Waiting::default()));
        let [answered, failed] = [waiting.clone(), waiting.clone()];
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                answered.borrow_mut().receive(&event.unchecked_ref::<MessageEvent>().data().unchecked_into());
            }),
            EventListener::new(&worker, "error", move |event| {
                let cause = event.dyn_ref().map_or("its worker did not load".into(), ErrorEvent::message);
                failed.borrow_mut().die(&format!("the engine stopped: {cause}. Reload this page"));
            }),
        ];
        let connection = Self { worker, waiting, last_id: 0.into(), revision: None.into(), _listeners: listeners };
        if file.is_some() {
            connection.send(&Question::Read, file)?;
        }
        Ok(connection)
    }

    pub fn is_alive(&self) -> bool {
        !self.waiting.borrow().is_dead
    }

    pub fn revise(&self, revision: &Rc<Question>) -> Result<(), String> {
        if !self.revision.replace(Some(revision.clone())).is_some_and(|sent| Rc::ptr_eq(&sent, revision)) {
            self.send(revision, None)?;
        }
        Ok(())
    }

    fn post(&self, fields: &[(&str, JsValue)]) -> Result<(), String> {
        let entries: Array = fields.iter().map(|(name, value)| Array::of2(&(*name).into(), value)).collect();
        Object::from_entries(&entries).and_then(|message| self.worker.post_message(&message)).map_err(reason)
    }

    fn send(&self, question: &Question, file: Option<&Blob>) -> Result<u32, String> {
        self.last_id.update(|id| id + 1);
        let (id, text) = (self.last_id.get(), serde_json::to_string(question).map_err(|error| error.to_string())?);
        self.post(&[("id", id.into()), ("question", text.into()), ("file", file.cloned().into())])?;
        Ok(id)
    }

    pub async fn ask(self: Rc<Self>, question: &Question, file: Option<&Blob>) -> Result<Raw, String> {
        let (id, (sender, receiver)) = (self.send(question, file)?, oneshot::channel());
        self.waiting.borrow_mut().senders.insert(id, sender);
        let _withdrawal = Withdrawal { connection: &self, id };
        receiver.await.map_err(|_| "the capture was closed")?
    }
}

/// Cancels a question that is still unanswered when its future is dropped.
struct Withdrawal<'a> {
    connection: &'a Connection,
    id: u32,
}

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        if self.connection.waiting.borrow_mut().senders.remove(&self.id).is_some() {
            self.connection.post(&[("cancel", self.id.into())]).ok();
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
