use std::{io, time::Duration};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    NotFound(String),
    #[error("{program} did not start: {cause}")]
    Launch { program: String, cause: String },
    #[error("cannot attach to a browser at {host}: {cause}")]
    Attach { host: String, cause: String },
    #[error("the browser closed unexpectedly")]
    Closed,
    #[error("the page crashed; it may have run out of memory")]
    Crashed,
    /// The frame or worker navigated away or ended.
    #[error("the page navigated away or closed")]
    RealmGone,
    #[error("gave up after {} s waiting for {what}", after.as_secs_f64())]
    Timeout { what: String, after: Duration },
    #[error("cannot load {url}: {cause}")]
    Navigation { url: String, cause: String },
    /// Evaluated code threw, or its promise was rejected.
    #[error("{0}")]
    Script(String),
    /// The replay engine could not answer.
    #[error("{0}")]
    Engine(String),
    #[error("the browser refused {method}: {message}")]
    Protocol { method: String, message: String },
    #[error("unexpected answer from the page: {0}")]
    Answer(String),
    #[error("{0} needs Chrome, Chromium or Edge")]
    ChromiumOnly(&'static str),
    #[error("unknown key `{0}`")]
    UnknownKey(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Answer(error.to_string())
    }
}

impl From<base64::DecodeError> for Error {
    fn from(error: base64::DecodeError) -> Self {
        Self::Answer(error.to_string())
    }
}
