//! A call that the page is making.

use std::{ops::Deref, sync::LazyLock};

use afterimage_format::{
    Call, Op,
    api::{
        Kind,
        transfer::{self, PixelStore, ViewType},
    },
    call::Operands,
    constants::*,
};
use afterimage_gl::{Gl, js};
use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::JsValue;

use crate::host;

/// Identifies an object, a uniform location or a context across the realm. Keys are never reused.
pub type Key = u64;

pub const NULL: Key = 0;
/// An object whose creation we did not see.
pub const UNKNOWN: Key = 1;

/// Its object arguments are keys. Text and data stay in JavaScript until someone asks for them.
pub struct Live<'a>(Call<'a>);

impl<'a> Deref for Live<'a> {
    type Target = Call<'a>;

    fn deref(&self) -> &Call<'a> {
        &self.0
    }
}

/// The part of a call's `data` that it reads or writes.
pub enum Range {
    Null,
    OutOfBounds(ViewType),
    Bytes(ViewType, Uint8Array),
}

impl<'a> Live<'a> {
    pub fn new(op: Op, words: &'a [f64]) -> Self {
        static NONE: LazyLock<Operands> = LazyLock::new(Operands::default);
        Self(Call::new(op, words, &NONE))
    }

    pub fn key(&self, name: &str) -> Key {
        self.number(name).map_or(NULL, |key| key as Key)
    }

    /// An enum, or 0 if the call has no such argument.
    pub fn constant(&self, name: &str) -> u32 {
        self.uint(name).unwrap_or(0)
    }

    pub fn value(&self, name: &str) -> JsValue {
        self.op.params().iter().position(|param| param.name == name).map_or(JsValue::UNDEFINED, host::argument)
    }

    pub fn string(&self, name: &str) -> String {
        self.value(name).as_string().unwrap_or_default()
    }

    pub fn uploads_image(&self) -> bool {
        self.op.params().last().is_some_and(|param| param.kind == Kind::Image)
    }

    /// Width, height and depth of the image that the call allocates, writes or reads.
    pub fn extent(&self) -> Option<[u32; 3]> {
        if self.uploads_image() && self.number("width").is_none() {
            let size = host::source_size(&self.value("data"));
            return Some([js::uint(&size.get(0)), js::uint(&size.get(1)), 1]);
        }
        self.size()
    }

    /// Never more than the call touches: Emscripten passes its whole heap.
    pub fn range(&self, gl: &Gl) -> Range {
        let data = self.value("data");
        if !data.is_object() {
            return Range::Null;
        }
        let is_view = ArrayBuffer::is_view(&data);
        let view = ViewType::named(&host::class_of(&data)).unwrap_or(if is_view {
            ViewType::DataView
        } else {
            ViewType::Uint8Array
        });
        let property = |name| js::number(&js::get(&data, name)) as u64;
        let elements = |is_kind: fn(Kind) -> bool| {
            let count = self.slots().find(|(param, _)| is_kind(param.kind)).map_or(0.0, |(_, words)| words[0]);
            // A negative number wraps round to a huge one.
            if count < 0.0 { u64::MAX } else { (count as u64).saturating_mul(view.element_bytes().into()) }
        };
        let start = elements(Kind::is_skip);
        let Some(rest) = property("byteLength").checked_sub(start) else { return Range::OutOfBounds(view) };
        let length = match elements(|kind| kind == Kind::OptionalLength) {
            _ if self.number("type").is_some() => {
                self.pixel_span(gl).unwrap_or(0).next_multiple_of(view.element_bytes().into())
            }
            0 => rest,
            length => length,
        };
        if length > rest {
            return Range::OutOfBounds(view);
        }
        let buffer = if is_view { js::get(&data, "buffer") } else { data.clone() };
        // Only a detached buffer fails here, and it has no bytes.
        let bytes = js::bytes_of(&buffer, property("byteOffset") + start, length);
        Range::Bytes(view, bytes.unwrap_or_else(|_| Uint8Array::new_with_length(0)))
    }

    fn pixel_span(&self, gl: &Gl) -> Option<u64> {
        let webgl2 = |pname| if gl.is_webgl2() { gl.uint(pname) } else { 0 };
        let volume = |pname| if self.number("depth").is_some() { gl.uint(pname) } else { 0 };
        let store = if self.op.family() == Op::readPixels {
            let skip = [webgl2(PACK_SKIP_PIXELS), webgl2(PACK_SKIP_ROWS), 0];
            PixelStore {
                alignment: gl.uint(PACK_ALIGNMENT),
                row_length: webgl2(PACK_ROW_LENGTH),
                image_height: 0,
                skip,
            }
        } else {
            PixelStore {
                alignment: gl.uint(UNPACK_ALIGNMENT),
                row_length: webgl2(UNPACK_ROW_LENGTH),
                image_height: volume(UNPACK_IMAGE_HEIGHT),
                skip: [webgl2(UNPACK_SKIP_PIXELS), webgl2(UNPACK_SKIP_ROWS), volume(UNPACK_SKIP_IMAGES)],
            }
        };
        Some(
            store
                .span(self.size()?, transfer::texel_bytes(self.uint("format")?, self.uint("type")?)?)
                .min(u64::MAX / 2),
        )
    }
}
