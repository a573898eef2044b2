//! What each protocol provides to [`Page`](crate::Page).

use std::{path::Path, time::Duration};

use serde_json::Value;

use crate::{Error, Result, input::Input, server::Relay};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RealmKind {
    Main,
    Frame,
    Worker,
}

/// One JavaScript global of a page. A navigation ends it and starts another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Realm {
    pub kind: RealmKind,
    pub(crate) id: String,
}

/// The page's size in CSS pixels, and its device pixel ratio.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
    pub scale: f64,
}

impl Viewport {
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, scale: 1.0 }
    }
}

impl Default for Viewport {
    fn default() -> Self {
        Self::new(1280, 720)
    }
}

/// A page that logs an error every frame must not fill our memory.
const ERRORS_KEPT: usize = 200;

pub fn keep_error(errors: &mut Vec<String>, error: String) {
    if errors.len() < ERRORS_KEPT {
        errors.push(error);
    }
}

pub trait Browser: Send + Sync {
    fn new_tab(&self) -> Result<Box<dyn Tab>>;
    /// Each one's id and address.
    fn tabs(&self) -> Result<Vec<(String, String)>>;
    fn adopt_tab(&self, id: String) -> Result<Box<dyn Tab>>;
    /// Asks it to save its profile and end.
    fn quit(&self) {}
}

/// Closes when dropped.
pub trait Tab: Send + Sync {
    /// Returns once the new document has replaced the old.
    fn navigate(&self, url: &str, limit: Duration) -> Result<()>;
    fn preload(&self, script: &str) -> Result<()>;
    fn realms(&self) -> Result<Vec<Realm>>;
    /// Awaits a promise, and returns the result as JSON. No realm means the current main one.
    fn evaluate(&self, realm: Option<&Realm>, code: &str, limit: Duration) -> Result<Value>;
    fn set_viewport(&self, viewport: Viewport) -> Result<()>;
    /// A PNG in base64.
    fn screenshot(&self) -> Result<String>;
    fn input(&self, input: &Input) -> Result<()>;
    /// `element` is an expression for an `<input type="file">`.
    fn set_files(&self, element: &str, files: &[&Path]) -> Result<()>;
    fn errors(&self) -> Vec<String>;
    fn webgl_warnings(&self) -> Vec<String> {
        Vec::new()
    }
    fn watch_requests(&self) -> Result<()>;
    fn has_open_requests(&self) -> bool;

    fn devtools(&self, _method: &str, _params: Value) -> Result<Value> {
        Err(Error::ChromiumOnly("the DevTools protocol"))
    }

    fn bypass_content_security_policy(&self) -> Result<()>;

    fn relay(&self, _relay: Relay) -> Result<()> {
        Err(Error::ChromiumOnly("attaching"))
    }

    /// Makes a drop let go of the page, and not close it.
    fn leave_open(&self) {}
}
