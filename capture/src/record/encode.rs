//! Turns arguments, the page's or our own, into a capture's words.

use afterimage_format::{
    ObjectId, ObjectKind, Op,
    api::{Effect, GlEnum, Kind, transfer::ViewType},
    call::{self, Calls, Data, Texels, object_word},
    constants::*,
    object::Location,
};
use afterimage_gl::{Fault, Image, Rect, Result, Step, Surface, js, step};
use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};

use super::Recording;
use crate::{
    context::Context,
    host,
    live::{Key, Live, NULL, Range, UNKNOWN},
    track::{Definition, written_image},
};

const TOO_LATE: &str = "the Afterimage script came too late: the page had already made WebGL objects, and their contents cannot \
    be recovered. Put <script src=\"afterimage.js\"></script> before the page's own scripts, or use `afterimage capture URL`";

impl Recording {
    /// Leaves the call's words in `self.words`, having saved the state of the objects that it names.
    pub(super) fn encode(&mut self, cx: &Context, call: &Live) -> Result<()> {
        let mut words = std::mem::take(&mut self.words);
        words.clear();
        let mut out_of_bounds = false;
        for (index, (param, slot)) in call.slots().enumerate() {
            let word = match param.kind {
                Kind::Object(kind) if call.op.effect() == Effect::Query => object_word(name(cx, slot[0] as Key, kind)),
                Kind::Object(kind) => object_word(self.touch(cx, slot[0] as Key, kind)?),
                Kind::Location => self.location_word(cx, slot[0] as Key, call.op)?,
                Kind::Text => self.text_word(&host::argument(index)),
                Kind::Texts => {
                    words.extend(self.list_words(Kind::Texts, host::argument(index)));
                    continue;
                }
                Kind::Floats | Kind::Ints | Kind::Uints | Kind::Enums => {
                    words.push(slot.len() as f64);
                    words.extend_from_slice(slot);
                    continue;
                }
                Kind::View | Kind::ViewOrNull | Kind::Bytes => match call.range(&cx.gl) {
                    Range::Null => 0.0,
                    Range::Bytes(view, bytes) => self.data_word(view, &bytes)?,
                    Range::OutOfBounds(view) => {
                        out_of_bounds = true;
                        self.data_word(view, &Uint8Array::new_with_length(0))?
                    }
                },
                Kind::Skip => out_of_bounds.into(),
                Kind::OptionalSkip | Kind::OptionalLength => break,
                _ => slot[0],
            };
            words.push(word);
        }
        self.words = words;
        Ok(())
    }

    /// Encodes calls that describe state. The objects that they name get into the setup first.
    pub(super) fn encode_steps(&mut self, cx: &Context, steps: impl IntoIterator<Item = Step>) -> Result<Calls> {
        let mut calls = Calls::default();
        for Step { op, args } in steps {
            let mut words = Vec::new();
            for (param, arg) in op.params().iter().zip(args) {
                match param.kind {
                    Kind::Object(kind) => words.push(object_word(self.touch(cx, host::key_of(&arg), kind)?)),
                    kind if kind.is_list() => words.extend(self.list_words(kind, arg)),
                    // Browsers differ on whether a mask with every bit set is negative.
                    Kind::Uint => words.push((js::number(&arg) as i64 as u32).into()),
                    Kind::Int => words.push((js::number(&arg) as i64 as i32).into()),
                    _ => words.push(js::number(&arg)),
                }
            }
            if words.len() < op.stored_params().len() {
                return Err(Fault(format!("the browser did not report the state that {} sets", op.name())));
            }
            calls.push(op, &words);
        }
        Ok(calls)
    }

    pub(super) fn list_words(&mut self, kind: Kind, list: JsValue) -> Vec<f64> {
        let elements = js::spread(list);
        let words = elements
            .iter()
            .map(|element| if kind == Kind::Texts { self.text_word(element) } else { js::number(element) });
        [elements.len() as f64].into_iter().chain(words).collect()
    }

    pub(super) fn text_word(&mut self, text: &JsValue) -> f64 {
        self.operands.add_text(text.as_string().unwrap_or_default())
    }

    pub(super) fn data_word(&mut self, view: ViewType, bytes: &Uint8Array) -> Result<f64> {
        Ok(self.operands.add_data(self.store.add_view(view, bytes)?))
    }

    fn location_word(&mut self, cx: &Context, key: Key, op: Op) -> Result<f64> {
        if key == NULL {
            return Ok(0.0);
        }
        let tracked = cx.tracker.locations.get(&key);
        if let Some(&word) = self.location_words.get(&key).filter(|_| tracked.is_some()) {
            return Ok(word);
        }
        if key == UNKNOWN && cx.late {
            return Err(TOO_LATE.into());
        }
        let word = self.operands.add_location(location(cx, key));
        if let Some(tracked) = tracked.filter(|_| op.effect() != Effect::Query) {
            self.touch(cx, tracked.program, ObjectKind::Program)?;
            self.location_words.insert(key, word);
        }
        Ok(word)
    }

    /// Names an object that the capture uses, and puts it into the setup if this is its first use.
    pub(super) fn touch(&mut self, cx: &Context, key: Key, kind: ObjectKind) -> Result<Option<ObjectId>> {
        if let Some((id, _)) = self.touched.get(&key) {
            return Ok(Some(*id));
        }
        if let Some(object) = cx.tracker.objects.get(&key) {
            self.touched.insert(key, (object.id, object.get()));
            self.snapshot(cx, key, object)?;
        } else if key == UNKNOWN && cx.late {
            return Err(TOO_LATE.into());
        } else if key == UNKNOWN {
            let message = "was not made through this context's WebGL (an XR layer's objects are not), so calls that use it fail in the replay";
            self.note(Some(ObjectId::foreign(kind)), message.into());
        }
        Ok(name(cx, key, kind))
    }

    /// Completes the words of an upload from an image, a canvas or a video, once it has been made.
    pub(super) fn encode_image(&mut self, cx: &Context, call: &Live, error: Option<u32>) -> Result<()> {
        let size = call.extent().unwrap_or_default();
        let mut image =
            call::Image { source: host::class_of(&call.value("data")), size, texels: None, error: error.map(GlEnum) };
        if error.is_none() && !size.contains(&0) {
            match arrived_texels(cx, call, size) {
                Ok((format, data_type, bytes)) => {
                    image.texels = Some(Texels {
                        format: GlEnum(format),
                        data_type: GlEnum(data_type),
                        blob: self.store.add(&bytes)?,
                    });
                }
                Err(fault) => {
                    let texture = name(cx, written_image(&cx.gl, call), ObjectKind::Texture);
                    self.note(texture, format!("what was uploaded from an {} is missing: {fault}", image.source));
                }
            }
        }
        self.words.pop();
        self.words.push(self.operands.add_data(Data::Image(image.into())));
        Ok(())
    }
}

pub fn name(cx: &Context, key: Key, kind: ObjectKind) -> Option<ObjectId> {
    (key != NULL).then(|| cx.tracker.objects.get(&key).map_or(ObjectId::foreign(kind), |object| object.id))
}

pub fn location(cx: &Context, key: Key) -> Location {
    let tracked = cx.tracker.locations.get(&key);
    let program = tracked.and_then(|location| name(cx, location.program, ObjectKind::Program));
    let name = tracked.map_or("outdated", |location| &location.name).into();
    Location { program: program.unwrap_or(ObjectId::foreign(ObjectKind::Program)), name }
}

/// The region that an upload wrote, with its transfer format and type.
fn arrived_texels(cx: &Context, call: &Live, size: [u32; 3]) -> Result<(u32, u32, Uint8Array)> {
    let (gl, mut at) = (&cx.gl, (call.constant("target"), call.constant("level")));
    let images = cx.tracker.images.get(&written_image(gl, call)).ok_or("the texture has no storage")?;
    let definition = *images.definitions.get(&at).ok_or("the texture has no such level")?;
    let format = definition.texel_format().ok_or("the texture's format is unknown")?;
    let borrow = gl.borrow();
    let mut texture = gl.bound_texture(at.0);
    if !images.is_readable(gl, at) {
        (texture, at) = (upload_again(&borrow, call, definition)?, (TEXTURE_2D, 0));
    }
    let ([x, y, z], [width, height, _]) = (call.origin(), definition.size);
    let rect = Rect { origin: [x, y], size: [size[0], size[1]] };
    let layer_bytes = rect.area() * u64::from(format.texel_bytes());
    let bytes = js::allocate(layer_bytes * u64::from(size[2]))?;
    for layer in 0..size[2] {
        let surface =
            Surface::Texture { texture: texture.clone().unchecked_into(), target: at.0, level: at.1, layer: z + layer };
        let image = Image { surface, format, size: [width, height], multisampled: false };
        bytes.set(&gl.read_color(&image, rect, &format)?.into(), layer * layer_bytes as u32);
    }
    Ok((format.format, format.data_type, bytes))
}

/// A face of an unfinished cube map cannot be read, so the same upload is made into a 2D texture of our own.
fn upload_again(borrow: &afterimage_gl::Borrow, call: &Live, definition: Definition) -> Result<JsValue> {
    let Definition { internal, format, data_type, size: [width, height, _], .. } = definition;
    borrow.shield_errors();
    let texture = borrow.scratch::<JsValue>(ObjectKind::Texture)?;
    borrow.set(step!(bindTexture(TEXTURE_2D, &texture)))?;
    {
        let allocating = borrow.borrow();
        allocating.plain_transfers()?;
        allocating.run(&step!(texImage2D(
            TEXTURE_2D,
            0,
            internal,
            width,
            height,
            0,
            format,
            data_type,
            JsValue::NULL
        )))?;
    }
    let own_args = (2..call.op.params().len()).map(host::argument);
    borrow.run(&Step { op: call.op, args: [TEXTURE_2D.into(), 0.into()].into_iter().chain(own_args).collect() })?;
    borrow.check().map(|()| texture)
}
