//! Transform feedback that is active when a capture begins.
//!
//! Its buffers cannot be read, and how far it has written cannot be asked. Nothing else can use those buffers until it
//! ends, though. So the replay lets it write from the start, and the buffers are put right when it ends.

use afterimage_format::{ObjectKind, Op, api::transfer::ViewType, call::object_word, constants::*};
use afterimage_gl::{Result, step};
use wasm_bindgen::{JsCast, JsValue};

use super::Recording;
use crate::{context::Context, host, live::Key, track::Object};

impl Recording {
    pub(super) fn snapshot_active_feedback(&mut self, cx: &Context, key: Key, handle: &JsValue) -> Result<()> {
        let Some(feedback) = cx.tracker.feedback.get(&key) else { return Ok(()) };
        let program = cx.tracker.objects.get(&feedback.program).map_or(JsValue::NULL, Object::get);
        let steps = [
            step!(bindTransformFeedback(TRANSFORM_FEEDBACK, handle)),
            step!(useProgram(program)),
            step!(beginTransformFeedback(feedback.mode)),
            step!(pauseTransformFeedback()),
        ];
        let calls = self.encode_steps(cx, steps)?;
        self.setup.feedback.append(&calls);
        self.feedback_from_before.push(key);
        Ok(())
    }

    pub(super) fn after_feedback_ends(&mut self, cx: &Context) -> Result<()> {
        let ended = host::key_of(&cx.gl.parameter(TRANSFORM_FEEDBACK_BINDING));
        if self.feedback_from_before.extract_if(.., |key| *key == ended).count() == 0 {
            return Ok(());
        }
        for binding in cx.gl.indexed_buffer_steps(TRANSFORM_FEEDBACK_BUFFER) {
            let (buffer, key) = (&binding.args[2], host::key_of(&binding.args[2]));
            let (id, size) = (
                self.touch(cx, key, ObjectKind::Buffer)?,
                cx.tracker.buffers.get(&key).map_or(0, |buffer| buffer.size),
            );
            self.unsaved.remove(&key);
            match cx.gl.read_buffer_bytes(buffer.unchecked_ref(), 0, size) {
                Ok(bytes) => {
                    let data = self.data_word(ViewType::Uint8Array, &bytes)?;
                    self.calls.push(Op::restoreBuffer, &[object_word(id), data]);
                }
                Err(fault) => {
                    self.note(id, format!("what transform feedback wrote before the capture is missing: {fault}"))
                }
            }
        }
        Ok(())
    }
}
