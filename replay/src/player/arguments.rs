//! Turns a call's arguments into JavaScript values.

use std::{cell::RefCell, rc::Rc};

use afterimage_format::{
    Arg, Capture, ObjectId, ObjectKind, Op,
    api::{Kind, glsl::GlslType},
    blob::Hash,
    call::Data,
    constants::*,
    object::Location,
};
use afterimage_gl::{Fault, Result, Step, js, step};
use js_sys::{Array, Float64Array, Uint8Array};
use rustc_hash::FxHashMap;
use wasm_bindgen::{JsCast, JsValue};

use super::{Player, canvas::Canvas};

/// How much unpacked data is kept, so that going back in a frame need not inflate it again.
const CACHE_BYTES: u64 = 256 << 20;

/// A capture, with what has been unpacked of it.
pub struct Source {
    pub capture: Rc<Capture>,
    cache: Rc<RefCell<(FxHashMap<Hash, Uint8Array>, u64)>>,
}

impl Source {
    pub fn new(capture: Rc<Capture>) -> Rc<Self> {
        Rc::new(Self { capture, cache: Rc::default() })
    }

    /// For another capture with the same blobs.
    pub fn revised(&self, capture: Capture) -> Rc<Self> {
        Rc::new(Self { capture: Rc::new(capture), cache: self.cache.clone() })
    }

    /// A blob's bytes, which must not be changed.
    pub fn bytes(&self, hash: Hash) -> Result<Uint8Array> {
        let (cache, cached_bytes) = &mut *self.cache.borrow_mut();
        if let Some(bytes) = cache.get(&hash) {
            return Ok(bytes.clone());
        }
        let corrupt = |error: afterimage_format::blob::BlobError| Fault(error.to_string());
        let size = self.capture.blob(hash).map_err(corrupt)?.size;
        let bytes = js::allocate(size)?;
        let copy =
            |offset: usize, chunk: &[u8]| bytes.subarray(offset as u32, (offset + chunk.len()) as u32).copy_from(chunk);
        self.capture.unpack_chunks(hash, copy).map_err(corrupt)?;
        if *cached_bytes + size <= CACHE_BYTES {
            *cached_bytes += size;
            cache.insert(hash, bytes.clone());
        }
        Ok(bytes)
    }
}

/// The call that gives a uniform these values.
pub fn setting(glsl: &GlslType, location: &JsValue, words: &[f64]) -> Step {
    let transpose = (glsl.columns > 1).then_some(JsValue::FALSE);
    let values = words.iter().copied().map(JsValue::from).collect::<Array>();
    Step { op: glsl.setter, args: [location.clone()].into_iter().chain(transpose).chain([values.into()]).collect() }
}

impl Player {
    pub(super) fn value(&mut self, arg: Arg) -> Result<JsValue> {
        Ok(match arg {
            Arg::Null | Arg::Data(Data::Image(_)) => JsValue::NULL,
            Arg::Bool(value) => value.into(),
            Arg::Int(value) => (value as f64).into(),
            Arg::Float(value) => value.into(),
            Arg::Enum(value, _) => value.into(),
            Arg::Text(text) => text.into(),
            Arg::Texts(texts) => texts.into_iter().map(JsValue::from).collect::<Array>().into(),
            Arg::Object(id) => self.object_or_stranger(id)?,
            Arg::Location(location) => self.location(location)?,
            Arg::List(Kind::Floats, words) => {
                js_sys::Float32Array::from(&words.iter().map(|&word| word as f32).collect::<Vec<_>>()[..]).into()
            }
            Arg::List(_, words) => Float64Array::from(words).into(),
            Arg::Data(&Data::View { view, blob }) => js::view_as(view, &self.source.bytes(blob)?)?.into(),
        })
    }

    fn object_or_stranger(&mut self, id: ObjectId) -> Result<JsValue> {
        if let Some(object) = self.objects.get(&id) {
            return Ok(object.clone());
        }
        let args = match id.kind {
            ObjectKind::Shader => Array::of1(&VERTEX_SHADER.into()),
            _ => Array::of2(&SYNC_GPU_COMMANDS_COMPLETE.into(), &0.into()),
        };
        let create = Op::creating(id.kind).ok_or("no function makes such an object")?;
        let object = self.stranger()?.gl.call(create, &args).unwrap_or(JsValue::NULL);
        self.objects.insert(id, object.clone());
        Ok(object)
    }

    fn stranger(&mut self) -> Result<&Canvas> {
        let canvas = match self.stranger.take() {
            Some(canvas) => canvas,
            None => Canvas::sized(&self.capture().context, [1, 1])?,
        };
        self.canvas.gl.extensions().iter().for_each(|name| canvas.enable(name));
        Ok(self.stranger.insert(canvas))
    }

    /// Locations are looked up by name, because their numbers vary from GPU to GPU.
    pub(super) fn location(&mut self, Location { program, name }: &Location) -> Result<JsValue> {
        let known = self.programs.entry(*program).or_default();
        if let Some(location) = known.locations.get(name) {
            return Ok(location.clone());
        }
        let location = match self.objects.get(program).filter(|_| !program.is_foreign()) {
            Some(object) => self.canvas.gl.ask(&step!(getUniformLocation(object, name))),
            None => self.foreign_location()?,
        };
        self.programs.entry(*program).or_default().locations.insert(name.clone(), location.clone());
        Ok(location)
    }

    fn foreign_location(&mut self) -> Result<JsValue> {
        let borrow = self.stranger()?.gl.borrow();
        let program = borrow.start_drawing("uniform highp vec4 any; void main() { gl_FragColor = any; }", [1, 1])?;
        Ok(borrow.get_uniform_location(program.unchecked_ref(), "any").into())
    }
}
