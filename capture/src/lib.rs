//! The recorder. The trampolines in `js/` convert each call's arguments to numbers and hand them to these exports.

mod context;
mod host;
mod live;
mod names;
mod record;
mod relink;
mod session;
mod track;

use std::cell::RefCell;

use afterimage_format::Op;
use js_sys::Array;
use wasm_bindgen::prelude::*;

use crate::{
    context::Watched,
    live::{Key, Live},
    session::Session,
};

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
    /// The words of the call in progress.
    static WORDS: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

fn with_context<T: Default>(key: f64, work: impl FnOnce(&mut Watched) -> T) -> T {
    SESSION.with_borrow_mut(|session| session.context(key as Key).map(work).unwrap_or_default())
}

fn with_call<T: Default>(key: f64, op: usize, length: usize, work: impl FnOnce(&mut Watched, &Live) -> T) -> T {
    WORDS.with_borrow(|words| match (Op::ALL.get(op), words.get(..length)) {
        (Some(&op), Some(words)) => with_context(key, |context| work(context, &Live::new(op, words))),
        _ => T::default(),
    })
}

/// The address at which to write a call of up to `length` words.
#[wasm_bindgen]
pub fn reserve_words(length: usize) -> *mut f64 {
    WORDS.with_borrow_mut(|words| {
        words.resize(length.max(words.len()), 0.0);
        words.as_mut_ptr()
    })
}

/// Returns whether the call's stack is wanted.
#[wasm_bindgen]
pub fn before_call(context: f64, op: usize, length: usize) -> bool {
    with_call(context, op, length, Watched::before)
}

/// Returns what the page must see. It is not called if the browser threw.
#[wasm_bindgen]
pub fn after_call(context: f64, op: usize, length: usize, result: JsValue, stack: JsValue) -> JsValue {
    with_call(context, op, length, |context, call| context.after(call, result, stack))
}

/// Takes routine calls that have been made.
#[wasm_bindgen]
pub fn repeat_calls(context: f64, length: usize) {
    WORDS.with_borrow(|words| {
        let listed = words.get(..length).unwrap_or_default();
        with_context(context, |context| context.record(|recording, _| recording.repeat(listed)));
    });
}

/// Starts watching a context, or starts again after it was restored. Returns its lifeline.
#[wasm_bindgen]
pub fn watch_context(context: f64, stand_in: &JsValue, late: bool) -> Array {
    SESSION
        .with_borrow_mut(|session| session.watch(context as Key, stand_in, late).gl().lifeline().into_iter().collect())
}

/// Moves the context's errors into its lifeline, from which the page's `getError` gets them.
#[wasm_bindgen]
pub fn keep_errors(context: f64) {
    with_context(context, |watched| watched.gl().keep_errors());
}

#[wasm_bindgen]
pub fn context_lost(context: f64) {
    with_context(context, Watched::lose);
}

/// Call before something other than WebGL may clear the drawing buffer: a resize or a transfer.
#[wasm_bindgen]
pub fn before_canvas_change(context: f64, transfer: bool) {
    with_context(context, |context| context.record(|recording, cx| recording.checkpoint(cx, transfer)));
}

#[wasm_bindgen]
pub fn after_resize(context: f64) {
    with_context(context, |context| context.record(record::Recording::observe_canvas));
}

/// An object or a context was garbage-collected.
#[wasm_bindgen]
pub fn forget(context: f64, object: f64) {
    SESSION.with_borrow_mut(|session| session.forget(context as Key, object as Key));
}

#[wasm_bindgen]
pub fn live_objects(context: f64) -> usize {
    with_context(context, |watched| watched.context.tracker.objects.values().filter(|object| !object.deleted).count())
}

/// Gives the uniform locations that moved, or an error message.
#[wasm_bindgen]
pub fn replace_shader(context: f64, program: u32, stage: u32, source: JsValue) -> JsValue {
    let source = Some(source).filter(JsValue::is_string);
    let replace = |watched: &mut Watched| watched.context.replace_shader(program, stage, source);
    with_context(context, |watched| replace(watched).map_or_else(|fault| fault.0.into(), JsValue::from))
}

/// Begins a capture of `frames` frames that draw, or with 0, of everything until `finish`.
#[wasm_bindgen]
pub fn arm(frames: usize, all_stacks: bool) {
    SESSION.with_borrow_mut(|session| session.arm(record::Options { frames, all_stacks }));
}

/// Makes a context a candidate for the armed capture.
#[wasm_bindgen]
pub fn enlist(context: f64) {
    SESSION.with_borrow_mut(|session| session.enlist(context as Key));
}

#[wasm_bindgen]
pub fn push_group(name: &str) {
    SESSION.with_borrow_mut(|session| session.mark(Op::pushGroup, Some(name)));
}

#[wasm_bindgen]
pub fn pop_group() {
    SESSION.with_borrow_mut(|session| session.mark(Op::popGroup, None));
}

#[wasm_bindgen]
pub fn log(message: &str) {
    SESSION.with_borrow_mut(|session| session.mark(Op::log, Some(message)));
}

/// The page has stopped calling for now, and the browser may present what it drew.
#[wasm_bindgen]
pub fn checkpoint() {
    SESSION.with_borrow_mut(Session::checkpoint);
}

/// Returns whether the capture has all its frames.
#[wasm_bindgen]
pub fn end_frame() -> bool {
    SESSION.with_borrow_mut(Session::end_frame)
}

#[wasm_bindgen]
pub fn has_drawn() -> bool {
    SESSION.with_borrow(Session::has_drawn)
}

/// Ends the capture. Gives each context's `[file, draws, commands, frames, key]` or error message, the busiest first.
#[wasm_bindgen]
pub fn finish() -> Array {
    SESSION.with_borrow_mut(Session::finish)
}

#[wasm_bindgen]
pub fn cancel() {
    SESSION.with_borrow_mut(Session::cancel);
}
