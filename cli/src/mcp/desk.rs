//! What stays open between calls: the browser, and the capture that was last asked about.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
    time::SystemTime,
};

use afterimage_browser::{Engine, Error};
use afterimage_format::Capture;
use anyhow::{Context, Result};
use bytes::Bytes;

use crate::{files::CaptureFile, options::BrowserOptions, replayer::Replayer, verdict::Comparison};

pub struct Desk<'a> {
    pub options: &'a BrowserOptions,
    pub replayer: Replayer<'a>,
    open: Option<Open>,
}

struct Open {
    /// Another program may write the file again between two calls.
    version: (PathBuf, u64, SystemTime),
    bytes: Bytes,
    capture: Rc<Capture>,
    /// Once the engine holds the capture: each way in which its replay is not exact.
    caveats: Option<Vec<String>>,
}

impl<'a> Desk<'a> {
    pub fn new(options: &'a BrowserOptions) -> Self {
        Self { options, replayer: Replayer::new(options), open: None }
    }

    /// It needs no browser.
    pub fn capture(&mut self, file: &Path) -> Result<Rc<Capture>> {
        Ok(Open::refresh(&mut self.open, file)?.capture.clone())
    }

    /// The engine with this capture open, and each way in which its replay is not exact.
    pub fn engine(&mut self, file: &Path) -> Result<(&Engine, Vec<String>)> {
        self.load(file, true)
    }

    /// [`engine`](Self::engine) for a call that leaves edits in it, so that the next call opens the capture afresh.
    pub fn engine_to_change(&mut self, file: &Path) -> Result<(&Engine, Vec<String>)> {
        self.load(file, false)
    }

    fn load(&mut self, file: &Path, stays_true: bool) -> Result<(&Engine, Vec<String>)> {
        let open = Open::refresh(&mut self.open, file)?;
        let caveats = match open.caveats.take() {
            Some(caveats) => caveats,
            None => {
                let file = CaptureFile { bytes: open.bytes.clone(), capture: Capture::clone(&open.capture) };
                let (engine, opened) = self.replayer.open(file)?;
                Comparison::make(engine, opened, open.capture.context.renderer.clone())?.details()
            }
        };
        open.caveats = stays_true.then(|| caveats.clone());
        Ok((self.replayer.engine_for(&open.capture)?, caveats))
    }

    /// After a crash or a hang, the next call starts a new browser.
    pub fn recover_from(&mut self, error: &anyhow::Error) {
        if matches!(error.downcast_ref(), Some(Error::Closed | Error::Crashed | Error::Timeout { .. })) {
            self.replayer.restart();
            self.open = None;
        }
    }
}

impl Open {
    fn refresh<'a>(slot: &'a mut Option<Self>, file: &Path) -> Result<&'a mut Self> {
        let facts = file.metadata().and_then(|facts| Ok((file.canonicalize()?, facts.len(), facts.modified()?)));
        let version = facts.with_context(|| format!("cannot read {}; `capture` makes such a file", file.display()))?;
        let open = match slot.take().filter(|open| open.version == version) {
            Some(open) => open,
            None => {
                let CaptureFile { bytes, capture } = CaptureFile::read(file)?;
                Self { version, bytes, capture: capture.into(), caveats: None }
            }
        };
        Ok(slot.insert(open))
    }
}
