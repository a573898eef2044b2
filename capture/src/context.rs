//! One of the page's contexts: always tracked, and recorded during a capture.

use afterimage_format::{Op, api::Effect};
use afterimage_gl::{Gl, Result, js};
use wasm_bindgen::JsValue;

use crate::{
    host,
    live::{Key, Live, UNKNOWN},
    record::{Options, Recording},
    track::Tracker,
};

/// All that is known about a context, by query or by tracking.
pub struct Context {
    pub gl: Gl,
    pub tracker: Tracker,
    /// The page made it before our script ran.
    pub late: bool,
}

pub struct Watched {
    pub context: Context,
    /// Set while the context is a candidate for a capture. Its recording begins with its next call.
    pub armed: Option<Options>,
    pub recording: Option<Recording>,
    /// Whether the call in progress is checked for errors.
    checking: bool,
}

impl Watched {
    pub fn new(stand_in: &JsValue, late: bool) -> Self {
        let context = Context { gl: Gl::new(stand_in), tracker: Tracker::default(), late };
        Self { context, armed: None, recording: None, checking: false }
    }

    pub fn gl(&self) -> &Gl {
        &self.context.gl
    }

    pub fn forget(&mut self, object: Key) {
        self.context.tracker.forget(object);
    }

    pub fn begin_recording(&mut self) {
        if let Some(options) = self.armed.filter(|_| self.recording.is_none() && !self.context.gl.is_context_lost()) {
            self.recording = Some(Recording::new(&self.context, options));
            self.record(Recording::snapshot_start);
        }
    }

    /// Works on the recording, if one is running. A fault ends the recording, and goes no further.
    pub fn record<T: Default>(&mut self, work: impl FnOnce(&mut Recording, &Context) -> Result<T>) -> T {
        let Some(recording) = self.recording.as_mut().filter(|recording| recording.is_running()) else {
            return T::default();
        };
        work(recording, &self.context).unwrap_or_else(|fault| {
            recording.fail(fault);
            T::default()
        })
    }

    pub fn lose(&mut self) {
        self.record(Recording::end_at_loss);
    }

    /// Returns whether the call's stack is wanted.
    pub fn before(&mut self, call: &Live) -> bool {
        if call.op == Op::loseContext {
            self.lose();
            return false;
        }
        self.begin_recording();
        let wants_stack = self.recording.as_mut().is_some_and(|recording| recording.count(call.op));
        self.checking = self.record(|recording, cx| recording.before(cx, call));
        self.checking |= self.context.tracker.before(&self.context.gl, call);
        if self.checking {
            self.context.gl.keep_errors();
        }
        wants_stack || call.op.effect() == Effect::Create
    }

    pub fn after(&mut self, call: &Live, result: JsValue, stack: JsValue) -> JsValue {
        let Context { gl, tracker, .. } = &mut self.context;
        let error = if std::mem::take(&mut self.checking) { gl.keep_errors() } else { None };
        let result = as_without_us(gl, call, result);
        if error.is_none() {
            tracker.after(gl, call, &result, &stack);
        }
        if self.recording.is_none() && call.op.effect() == Effect::Uniform && call.words[0] as Key > UNKNOWN {
            tracker.settle_location(call);
        }
        self.record(|recording, cx| recording.after(cx, call, &result, error, stack));
        result
    }
}

/// Corrects the results that our own use of the context has changed.
fn as_without_us(gl: &Gl, call: &Live, result: JsValue) -> JsValue {
    match call.op.family() {
        Op::getError => gl.hand_back_error(js::uint(&result)).into(),
        Op::getQuery => gl.owners_query(result),
        Op::getQueryParameter => gl.whole_query_parameter(&host::argument(0), call.constant("pname"), result),
        _ => result,
    }
}
