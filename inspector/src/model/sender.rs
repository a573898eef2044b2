//! The window that hands us captures of a running page, and takes shader edits back to it: the page that opened us, or the
//! extension's script in our own window.

use afterimage_format::ObjectId;
use js_sys::{JSON, Object, Reflect};
use leptos::prelude::*;
use serde_json::{Value, json};
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, Window};

use super::{App, Document, Notice};
use crate::browser::{on_window, reason};

#[derive(Clone)]
pub struct Sender {
    window: Window,
    origin: String,
}

impl Sender {
    fn post(&self, message: &Value) -> Result<(), String> {
        JSON::parse(&message.to_string()).and_then(|data| self.window.post_message(&data, &self.origin)).map_err(reason)
    }
}

impl App {
    /// It may be any site, so it is told nothing but that we are ready, and the edits that the user sends it.
    pub(super) fn listen_to(self, window: Window) {
        Sender { window: window.clone(), origin: "*".into() }.post(&json!({ "afterimage": "ready" })).ok();
        on_window("message", move |event: &MessageEvent| {
            if event.source().is_some_and(|source| Object::is(&source, &window)) {
                self.receive(event, Sender { window: window.clone(), origin: event.origin() });
            }
        });
    }

    fn receive(self, event: &MessageEvent, sender: Sender) {
        let field = |name: &str| Reflect::get(&event.data(), &name.into()).unwrap_or_default();
        let text = |name| field(name).as_string();
        let notice = match text("afterimage").as_deref() {
            Some("capture") => {
                let Ok(file) = field("file").dyn_into() else { return };
                self.open(text("name").unwrap_or_else(|| "capture.json".into()), file).sender.set_value(Some(sender));
                None
            }
            Some("progress") => text("text").map(Notice::Busy),
            Some("failed") => text("text").map(Notice::Failed),
            Some("replaced") => Some(match text("error") {
                Some(cause) => Notice::Failed(format!("Cannot change the page's shader: {cause}")),
                None => Notice::Done("The page's shader is changed".into()),
            }),
            _ => return,
        };
        self.notice.set(notice);
    }
}

impl Document {
    /// Whether it came straight from a running page.
    pub fn is_live(self) -> bool {
        self.sender.read_value().is_some()
    }

    /// `stage` is `vertex` or `fragment`. With no source, the page goes back to its own.
    pub fn push_shader(self, program: ObjectId, stage: &str, source: Option<&str>) -> Result<(), String> {
        let sender = self.sender.get_value().filter(|sender| sender.window.closed() == Ok(false));
        let message = json!({ "afterimage": "shader", "program": program, "stage": stage, "source": source });
        sender.ok_or("the page is closed")?.post(&message)
    }
}
