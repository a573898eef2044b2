//! Asks the replay engine questions. It runs in its worker, behind an empty page.

use std::{io::Write, time::Duration};

use afterimage_analysis::protocol::{Opened, Question};
use bytes::Bytes;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;

use crate::{Browser, Error, Page, Result, Server, Site};

const PAGE: &str = r#"<!doctype html><link rel="icon" href="data:,"><script src="engine-client.js"></script>"#;
const CAPTURE_PATH: &str = "capture.json";

pub struct Engine {
    page: Page,
    server: Server,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Reply {
    Failure { error: String },
    Answer { answer: String },
}

impl Engine {
    /// `site` holds the engine's files.
    pub fn start(browser: &Browser, site: Site) -> Result<Self> {
        let server =
            site.bytes("index.html", PAGE).bytes("engine-client.js", include_str!("engine-client.js")).serve()?;
        let page = browser.new_page()?;
        browser.connect_page(&page, &server)?;
        page.goto(&server.url(""))?;
        Ok(Self { page, server })
    }

    /// Each question must be answered within `timeout`.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { page: self.page.with_timeout(timeout), ..self }
    }

    /// Opens the bytes of a capture's file in place of any other.
    pub fn open(&self, file: impl Into<Bytes>) -> Result<Opened> {
        self.ask_about(&Question::Open, file)
    }

    /// For a question that comes with a file.
    pub fn ask_about<Answer: DeserializeOwned>(&self, question: &Question, file: impl Into<Bytes>) -> Result<Answer> {
        self.server.lend(CAPTURE_PATH, file.into(), || self.exchange(question, Some(CAPTURE_PATH)))
    }

    pub fn ask<Answer: DeserializeOwned>(&self, question: &Question) -> Result<Answer> {
        self.exchange(question, None)
    }

    /// Also copies the bytes that come with the answer.
    pub fn ask_for_bytes<Answer: DeserializeOwned>(&self, question: &Question, out: &mut dyn Write) -> Result<Answer> {
        let answer = self.ask(question)?;
        self.page.read_blob("takeBytes()", out)?;
        Ok(answer)
    }

    fn exchange<Answer: DeserializeOwned>(&self, question: &Question, file: Option<&str>) -> Result<Answer> {
        let call = format!("askEngine({}, {})", json!(serde_json::to_string(question)?), json!(file));
        let reply = self.page.eval(&call).map_err(|error| match error {
            Error::Timeout { after, .. } => Error::Timeout { what: "the replay, which may hang the GPU".into(), after },
            other => other,
        })?;
        match reply {
            Reply::Answer { answer } => Ok(serde_json::from_str(&answer)?),
            Reply::Failure { error } => Err(Error::Engine(error)),
        }
    }
}
