//! Makes a capture from the calls of another.

use afterimage_format::{
    Capture, Op,
    api::Owner,
    call::{Calls, Operands, Outcome},
    file::encode_call,
    model::Frame,
};
use serde_json::Value;

pub struct Rewriter<'a> {
    original: &'a Capture,
    calls: Calls,
    operands: Operands,
    frames: Vec<Frame>,
}

impl<'a> Rewriter<'a> {
    pub fn new(original: &'a Capture) -> Self {
        Self { original, calls: Calls::default(), operands: original.operands.clone(), frames: Vec::new() }
    }

    pub fn calls(&mut self) -> &mut Calls {
        &mut self.calls
    }

    pub fn keep(&mut self, position: usize) {
        copy_call(&self.original.calls, position, &self.original.operands, &mut self.calls);
    }

    /// Adds a call, with its arguments as a file writes them. WebGL 1 gets an extension's spelling where it needs one.
    pub fn add(&mut self, op: Op, args: &[Value], result: Option<Outcome>) -> Result<(), String> {
        let webgl = self.original.context.webgl;
        let is_spelling = |it: &Op| it.family() == op && matches!(it.function().owner, Owner::Extension(_));
        let spelling = Op::ALL.iter().copied().find(is_spelling).filter(|_| webgl == 1).unwrap_or(op);
        let (op, words) = encode_call(webgl, spelling.name(), args, &mut self.operands)?;
        let position = self.calls.push(op, &words);
        result.into_iter().for_each(|result| self.calls.set_result(position, result));
        Ok(())
    }

    /// Says that all for the original's call at `position` has been added, which may end a frame.
    pub fn pass(&mut self, position: usize) {
        if self.original.frames.binary_search_by_key(&(position + 1), |frame| frame.calls.end).is_ok() {
            self.end_frame();
        }
    }

    fn end_frame(&mut self) {
        let calls = self.frames.last().map_or(0, |last| last.calls.end)..self.calls.len();
        self.frames.extend((!calls.is_empty()).then_some(Frame { calls, picture: None }));
    }

    /// Its frames have no pictures, and its draws no states.
    pub fn finish(mut self, setup: Calls) -> Capture {
        self.end_frame();
        let Capture { context, notes, objects, links, sites, stacks, blobs, .. } = self.original;
        let mut capture = Capture::new(context.clone(), setup, self.calls, self.operands, self.frames);
        (capture.notes, capture.objects, capture.links) = (notes.clone(), objects.clone(), links.clone());
        (capture.sites, capture.stacks, capture.blobs) = (sites.clone(), stacks.clone(), blobs.clone());
        capture
    }
}

/// With its result and its stack.
pub fn copy_call(from: &Calls, position: usize, operands: &Operands, to: &mut Calls) {
    let Some(call) = from.get(position, operands) else { return };
    let copy = to.push(call.op, call.words);
    from.result(position).into_iter().for_each(|result| to.set_result(copy, result.clone()));
    from.stack(position).into_iter().for_each(|stack| to.set_stack(copy, stack));
}
