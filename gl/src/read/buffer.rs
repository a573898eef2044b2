//! Reads, copies and refills buffers, which only WebGL 2 can do.

use afterimage_format::{ObjectKind, constants::*};
use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::WebGlBuffer;

use crate::{Borrow, Gl, Result, js, step};

impl Gl {
    pub fn read_buffer_bytes(&self, buffer: &WebGlBuffer, offset: u64, size: u64) -> Result<Uint8Array> {
        self.using_buffers(|borrow| borrow.buffer_bytes(buffer, offset, size))
    }

    /// Reads whole buffers of one type, index or other, into one array, end to end. Each read waits for the GPU, so they
    /// are gathered there first.
    pub fn read_buffers(&self, buffers: &[(&WebGlBuffer, u64)], holds_indices: bool) -> Result<Uint8Array> {
        if let &[(only, size)] = buffers {
            return self.read_buffer_bytes(only, 0, size);
        }
        self.using_buffers(|borrow| {
            let gathered = borrow.scratch(ObjectKind::Buffer)?;
            let size = borrow.gather(buffers, &gathered, holds_indices)?;
            borrow.buffer_bytes(&gathered, 0, size)
        })
    }

    pub fn restore_buffer(&self, buffer: &WebGlBuffer, bytes: &Uint8Array) -> Result<()> {
        self.using_buffers(|borrow| {
            borrow.set(step!(bindBuffer(COPY_WRITE_BUFFER, buffer)))?;
            borrow.run(&step!(bufferSubData(COPY_WRITE_BUFFER, 0, bytes))).map(drop)
        })
    }

    /// A copy that the caller must delete. Nothing waits for the GPU, so no transform feedback may be active: that is the
    /// one thing that would make the copy raise an error.
    pub fn duplicate_buffer(&self, buffer: &WebGlBuffer, size: u64, holds_indices: bool) -> Result<WebGlBuffer> {
        let copy = self.create_buffer().ok_or("the context was lost")?;
        let borrow = self.borrow();
        borrow.set_feedback_aside()?;
        borrow.gather(&[(buffer, size)], &copy, holds_indices).map(|_| copy)
    }

    fn using_buffers<T>(&self, read: impl FnOnce(&Borrow) -> Result<T>) -> Result<T> {
        let borrow = self.borrow();
        borrow.shield_errors();
        borrow.pause_feedback()?;
        borrow.set_feedback_aside()?;
        let result = read(&borrow)?;
        borrow.check()?;
        if self.is_context_lost() { Err("the context was lost".into()) } else { Ok(result) }
    }
}

impl Borrow<'_> {
    /// A buffer in the bound feedback object may be used nowhere else.
    fn set_feedback_aside(&self) -> Result<()> {
        self.set(step!(bindTransformFeedback(
            TRANSFORM_FEEDBACK,
            self.scratch::<JsValue>(ObjectKind::TransformFeedback)?
        )))
    }

    fn buffer_bytes(&self, buffer: &WebGlBuffer, offset: u64, size: u64) -> Result<Uint8Array> {
        let bytes = js::allocate(size)?;
        self.set(step!(bindBuffer(COPY_READ_BUFFER, buffer)))?;
        self.run(&step!(getBufferSubData(COPY_READ_BUFFER, offset as f64, &bytes)))?;
        Ok(bytes)
    }

    fn gather(&self, buffers: &[(&WebGlBuffer, u64)], into: &WebGlBuffer, holds_indices: bool) -> Result<u64> {
        // WebGL copies only between buffers of one type, and the first bind decides the type.
        if holds_indices {
            self.set(step!(bindVertexArray(self.scratch::<JsValue>(ObjectKind::VertexArray)?)))?;
            self.bind_buffer(ELEMENT_ARRAY_BUFFER, Some(into));
        }
        self.set(step!(bindBuffer(COPY_WRITE_BUFFER, into)))?;
        self.buffer_data_with_f64(
            COPY_WRITE_BUFFER,
            buffers.iter().map(|&(_, size)| size).sum::<u64>() as f64,
            STREAM_COPY,
        );
        let mut offset = 0;
        for &(buffer, size) in buffers {
            self.set(step!(bindBuffer(COPY_READ_BUFFER, buffer)))?;
            self.copy_buffer_sub_data_with_f64_and_f64_and_f64(
                COPY_READ_BUFFER,
                COPY_WRITE_BUFFER,
                0.0,
                offset as f64,
                size as f64,
            );
            offset += size;
        }
        Ok(offset)
    }
}
