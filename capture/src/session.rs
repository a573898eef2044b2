//! The realm's contexts, and which of them a capture takes.

use std::cmp::Reverse;

use afterimage_format::Op;
use js_sys::Array;
use rustc_hash::FxHashMap;
use wasm_bindgen::JsValue;

use crate::{
    context::Watched,
    live::Key,
    record::{Options, Recording},
};

#[derive(Default)]
pub struct Session {
    contexts: FxHashMap<Key, Watched>,
    options: Option<Options>,
}

impl Session {
    pub fn context(&mut self, key: Key) -> Option<&mut Watched> {
        self.contexts.get_mut(&key)
    }

    /// A restored context starts from nothing, but stays in the capture that it was in.
    pub fn watch(&mut self, key: Key, stand_in: &JsValue, late: bool) -> &Watched {
        let mut watched = Watched::new(stand_in, late);
        if let Some(lost) = self.contexts.remove(&key) {
            (watched.armed, watched.recording) = (lost.armed, lost.recording.filter(Recording::has_drawn));
        }
        self.contexts.entry(key).or_insert(watched)
    }

    pub fn forget(&mut self, context: Key, object: Key) {
        if object == context {
            self.contexts.remove(&context);
        } else if let Some(context) = self.context(context) {
            context.forget(object);
        }
    }

    pub fn arm(&mut self, options: Options) {
        self.options = Some(options);
    }

    pub fn enlist(&mut self, key: Key) {
        if let Some(context) = self.contexts.get_mut(&key) {
            context.armed = self.options;
        }
    }

    pub fn mark(&mut self, op: Op, text: Option<&str>) {
        for context in self.contexts.values_mut() {
            context.begin_recording();
            context.record(|recording, _| recording.mark(op, text));
        }
    }

    pub fn checkpoint(&mut self) {
        self.contexts.values_mut().for_each(|context| context.record(|recording, cx| recording.checkpoint(cx, false)));
    }

    pub fn has_drawn(&self) -> bool {
        self.contexts.values().any(|context| context.recording.as_ref().is_some_and(Recording::has_drawn))
    }

    /// Returns whether the capture has all its frames.
    pub fn end_frame(&mut self) -> bool {
        let frames = self.options.map_or(0, |options| options.frames);
        if frames > 0 {
            self.keep_only_busiest();
        }
        self.contexts.values_mut().for_each(|context| context.record(Recording::end_frame));
        let mut recordings = self.contexts.values().filter_map(|context| context.recording.as_ref());
        frames > 0 && recordings.any(|recording| !recording.is_running() || recording.frame_count() >= frames)
    }

    /// If nothing has drawn yet, every candidate starts afresh with its next call.
    fn keep_only_busiest(&mut self) {
        let busiest = self.busiest().filter(|_| self.has_drawn());
        for (_, context) in self.contexts.iter_mut().filter(|&(&key, _)| Some(key) != busiest) {
            context.recording = None;
            context.armed = context.armed.filter(|_| busiest.is_none());
        }
    }

    pub fn finish(&mut self) -> Array {
        if self.contexts.values().all(|context| context.recording.is_none()) {
            // No call was made, which is a capture too.
            self.contexts.values_mut().for_each(Watched::begin_recording);
        }
        self.contexts.values_mut().for_each(|context| context.record(Recording::end));
        let busiest_first = std::iter::from_fn(|| {
            let key = self.busiest()?;
            Some(self.contexts.get_mut(&key)?.recording.take()?.into_file(key))
        });
        let files = busiest_first.map(|file| file.map_or_else(|fault| fault.0.into(), JsValue::from)).collect();
        self.cancel();
        files
    }

    /// Of contexts that are as busy, the oldest.
    fn busiest(&self) -> Option<Key> {
        let recordings = self
            .contexts
            .iter()
            .filter_map(|(&key, context)| Some((context.recording.as_ref()?.busyness(), Reverse(key))));
        recordings.max().map(|(_, Reverse(key))| key)
    }

    pub fn cancel(&mut self) {
        self.options = None;
        for context in self.contexts.values_mut() {
            (context.armed, context.recording) = (None, None);
        }
    }
}
