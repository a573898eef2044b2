//! One context's part in a capture.
//!
//! Nothing is saved until the frame needs it. An object's state goes into the setup when a call first names it, and its
//! contents just before they are first changed, or else at the end.

mod canvas;
mod contents;
mod describe;
mod encode;
mod feedback;
mod objects;
mod programs;
mod repeats;
mod results;
mod save_buffers;
mod save_image;
mod start;
mod store;
mod targets;

use std::collections::BTreeMap;

use afterimage_format::{
    Capture, ObjectId, Op,
    api::Effect,
    call::{Calls, Operands},
    model::{self, Frame, Link, Note, ObjectInfo},
};
use afterimage_gl::{Fault, Result};
use js_sys::Array;
use rustc_hash::FxHashMap;
use wasm_bindgen::JsValue;

use crate::{
    context::Context,
    host,
    live::{Key, Live},
};

/// How many draws, uploads and uniform writes carry a stack, unless all are asked for.
const STACKS: usize = 2000;

#[derive(Clone, Copy)]
pub struct Options {
    /// 0 records until told to stop.
    pub frames: usize,
    pub all_stacks: bool,
}

enum Status {
    Running,
    Ended,
    Failed(Fault),
}

pub struct Recording {
    options: Options,
    status: Status,
    context: model::Context,
    setup: start::Setup,
    calls: Calls,
    operands: Operands,
    store: store::Store,
    frames: Vec<Frame>,
    links: Vec<Link>,
    notes: Vec<Note>,
    objects: Vec<ObjectInfo>,
    stacks: describe::Stacks,

    /// The objects that the setup or the frame has made. Holding them keeps them from being collected.
    touched: FxHashMap<Key, (ObjectId, JsValue)>,
    location_words: FxHashMap<Key, f64>,
    programs: programs::Programs,
    unsaved: BTreeMap<Key, contents::Unsaved>,
    /// What the call in progress replaces whole, if WebGL accepts it.
    overwriting: Vec<(Key, contents::Part)>,
    /// The unsaved parts of the bound draw framebuffer; `None` until looked for.
    targets: Option<targets::Bound>,
    canvas: canvas::Canvas,
    /// The feedback objects that were active at the start, and still are.
    feedback_from_before: Vec<Key>,
    /// The words of the call in progress.
    words: Vec<f64>,

    /// Counts the calls so far that may have read a texture or a buffer.
    reads: u64,
    draws: usize,
    clears: usize,
    /// Draws and clears before the frame in progress.
    drawn_before_frame: usize,
    awaiting_quiet: bool,
}

impl Recording {
    pub fn new(cx: &Context, options: Options) -> Self {
        host::forget_words();
        Self {
            options,
            status: Status::Running,
            context: describe::context(&cx.gl),
            setup: start::Setup::default(),
            calls: Calls::default(),
            operands: Operands::default(),
            store: store::Store::default(),
            frames: Vec::new(),
            links: Vec::new(),
            notes: Vec::new(),
            objects: Vec::new(),
            stacks: describe::Stacks::default(),
            touched: FxHashMap::default(),
            location_words: FxHashMap::default(),
            programs: programs::Programs::default(),
            unsaved: BTreeMap::new(),
            overwriting: Vec::new(),
            targets: None,
            canvas: canvas::Canvas::new(&cx.gl),
            feedback_from_before: Vec::new(),
            words: Vec::new(),
            reads: 0,
            draws: 0,
            clears: 0,
            drawn_before_frame: 0,
            awaiting_quiet: false,
        }
    }

    pub fn is_running(&self) -> bool {
        matches!(self.status, Status::Running)
    }

    pub fn fail(&mut self, fault: Fault) {
        self.status = Status::Failed(fault);
        (self.calls, self.store) = Default::default();
    }

    pub fn has_drawn(&self) -> bool {
        self.draws + self.clears > 0
    }

    /// Decides which context a capture with no target takes.
    pub fn busyness(&self) -> impl Ord + use<> {
        (self.draws, self.clears, u64::from(self.context.width) * u64::from(self.context.height))
    }

    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    /// Counts a call, also after a failure: only the busiest context's failure matters. Returns whether its stack is wanted.
    pub fn count(&mut self, op: Op) -> bool {
        self.await_quiet();
        self.draws += usize::from(op.is_draw());
        self.clears += usize::from(op.writes_targets() && !op.is_draw());
        let has_stack = matches!(
            op.effect(),
            Effect::Draw | Effect::Clear | Effect::Upload | Effect::Copy | Effect::Uniform | Effect::Read
        );
        has_stack && self.wants_stacks()
    }

    fn wants_stacks(&self) -> bool {
        self.options.all_stacks || self.stacks.of_calls.len() < STACKS
    }

    fn await_quiet(&mut self) {
        // After a failure no checkpoint comes to us, and each call has to ask.
        if !(self.awaiting_quiet && self.is_running()) {
            self.awaiting_quiet = true;
            host::await_quiet();
        }
    }

    /// Returns whether the call must be checked for errors.
    pub fn before(&mut self, cx: &Context, call: &Live) -> Result<bool> {
        self.overwriting.clear();
        self.encode(cx, call)?;
        self.protect_contents(cx, call)?;
        if call.op == Op::linkProgram {
            self.close_link(cx, call.key("program"));
        }
        Ok(!self.overwriting.is_empty()
            || call.uploads_image()
            || matches!(call.op, Op::linkProgram | Op::drawingBufferStorage))
    }

    pub fn after(
        &mut self,
        cx: &Context,
        call: &Live,
        result: &JsValue,
        error: Option<u32>,
        stack: JsValue,
    ) -> Result<()> {
        if error.is_none() {
            self.forget_overwritten();
        }
        if call.uploads_image() {
            self.encode_image(cx, call, error)?;
        }
        if call.op == Op::drawingBufferStorage && error.is_none() {
            self.start_blank_canvas(cx);
        }
        self.make_room(self.words.len())?;
        let position = self.calls.push(call.op, &self.words);
        if let Some(outcome) = self.outcome(cx, call, result, error) {
            self.calls.set_result(position, outcome);
        }
        if stack.is_object() {
            self.stacks.of_calls.push((position, stack));
        }
        if call.op == Op::endTransformFeedback {
            self.after_feedback_ends(cx)?;
        }
        self.allow_repeats(cx, call);
        Ok(())
    }

    fn make_room(&mut self, words: usize) -> Result<()> {
        Ok(self.calls.try_reserve(words).map_err(|_| "there is no memory for more calls. Capture fewer frames")?)
    }

    pub fn mark(&mut self, op: Op, text: Option<&str>) -> Result<()> {
        self.await_quiet();
        let word = text.map(|text| self.operands.add_text(text.into()));
        self.calls.push(op, word.as_slice());
        Ok(())
    }

    fn note(&mut self, object: Option<ObjectId>, message: String) {
        let note = Note { object, message };
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Calls that drew nothing wait for the next frame.
    pub fn end_frame(&mut self, cx: &Context) -> Result<()> {
        if cx.gl.is_context_lost() {
            return self.end_at_loss(cx);
        }
        if self.draws + self.clears > self.drawn_before_frame { self.close_frame(cx) } else { Ok(()) }
    }

    fn close_frame(&mut self, cx: &Context) -> Result<()> {
        let picture = self.frame_picture(cx)?;
        self.frames
            .push(Frame { calls: self.frames.last().map_or(0, |frame| frame.calls.end)..self.calls.len(), picture });
        self.drawn_before_frame = self.draws + self.clears;
        Ok(())
    }

    /// Call this just before the page loses the context on purpose, or else once it is found lost.
    pub fn end_at_loss(&mut self, cx: &Context) -> Result<()> {
        self.note(None, "the context was lost during the capture, which holds the calls up to then".into());
        self.end(cx)
    }

    pub fn end(&mut self, cx: &Context) -> Result<()> {
        if self.frames.last().is_none_or(|frame| frame.calls.end < self.calls.len()) {
            self.close_frame(cx)?;
        }
        self.save_remaining(cx)?;
        self.close_links(cx);
        self.finish_setup(cx);
        self.describe_objects(cx);
        self.status = Status::Ended;
        Ok(())
    }

    /// `[file, draws, commands, frames, key]`.
    pub fn into_file(mut self, key: Key) -> Result<Array> {
        if let Status::Failed(fault) = self.status {
            return Err(fault);
        }
        self.stacks.attach(&mut self.calls);
        let mut capture = Capture::new(self.context, self.setup.objects, self.calls, self.operands, self.frames);
        (capture.notes, capture.objects, capture.links) = (self.notes, self.objects, self.links);
        (capture.sites, capture.stacks, capture.blobs) = (self.stacks.sites, self.stacks.stacks, self.store.blobs);
        let counts = [capture.draw_count(), capture.command_count(), capture.frames.len()];
        let numbers = counts.map(JsValue::from).into_iter().chain([(key as f64).into()]);
        Ok([store::write_file(&capture)?].into_iter().chain(numbers).collect())
    }
}
