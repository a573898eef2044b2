//! Runs one call.

use afterimage_analysis::mesh::{Draw, Part};
use afterimage_format::{
    Call, ObjectKind, Op,
    api::{Effect, Returns, texel::Format, transfer::ViewType},
    blob::Hash,
    call::{self, Data, Outcome},
    constants::*,
};
use afterimage_gl::{Image, Result, Step, Surface, js, step};
use js_sys::{Array, Uint8Array};
use rustc_hash::FxHashMap;
use wasm_bindgen::{JsCast, JsValue};

use super::{Player, canvas::was_granted};

/// What holds from one link of a program to the next.
#[derive(Default)]
pub struct Program {
    pub locations: FxHashMap<String, JsValue>,
    /// The names of the uniform blocks, by the capturing GPU's indices.
    blocks: Vec<String>,
}

impl Player {
    /// Fails only if the file is corrupt or the browser cannot go on. A call that WebGL refuses just sets an error.
    pub(super) fn execute(&mut self, call: Call, result: Option<&Outcome>) -> Result<()> {
        match (call.op.effect(), call.op) {
            (Effect::Query | Effect::Marker, _) | (_, Op::loseContext | Op::restoreContext | Op::makeXRCompatible) => {}
            (_, Op::getExtension) => {
                call.text("name").filter(|_| was_granted(result)).into_iter().for_each(|name| self.canvas.enable(name))
            }
            (_, Op::resize) => {
                self.canvas.element.set_width(call.uint("width").unwrap_or(0));
                self.canvas.element.set_height(call.uint("height").unwrap_or(0));
            }
            (_, Op::present) => self.attempt(self.gl().clear_drawing_buffer()),
            (_, Op::restoreTexture | Op::restoreRenderbuffer | Op::restoreDrawingBuffer | Op::restoreBuffer) => {
                self.restore(call)?
            }
            (_, Op::linkProgram) => self.link(call, result)?,
            (Effect::Upload, _) if let Some(Data::Image(image)) = call.data() => self.upload_image(call, image)?,
            _ => self.call(call, result)?,
        }
        Ok(())
    }

    /// A missing function or a thrown exception counts as the nearest GL error.
    fn attempt<T>(&mut self, outcome: Result<T>) {
        if outcome.is_err() {
            self.own_error.get_or_insert(INVALID_OPERATION);
        }
    }

    fn call(&mut self, call: Call, result: Option<&Outcome>) -> Result<()> {
        let args: Array = call.args().map(|(_, arg)| self.value(arg)).collect::<Result<_>>()?;
        if call.op == Op::uniformBlockBinding {
            self.translate_block(call, &args);
        }
        if self.is_rehearsing {
            cut_short(call, &args);
        }
        let destination = self.own_destination(call, &args)?;
        let returned = self.gl().call(call.op, &args);
        match (result, &returned, destination) {
            (Some(&Outcome::Object(id)), Ok(object), _) => drop(self.objects.insert(id, object.clone())),
            (Some(&Outcome::Readback(hash)), _, Some(bytes)) => {
                self.readbacks.push((self.position, Hash::of(&bytes.to_vec()) == hash))
            }
            _ => {}
        }
        self.attempt(returned);
        Ok(())
    }

    /// Gives a readback a copy of its view to write into.
    fn own_destination(&self, call: Call, args: &Array) -> Result<Option<Uint8Array>> {
        let Returns::Readback = call.op.function().returns else { return Ok(None) };
        let (Some(&Data::View { view, blob }), Some(index)) =
            (call.data(), call.op.params().iter().position(|param| param.kind.is_data()))
        else {
            return Ok(None);
        };
        let copy = Uint8Array::new(&self.source.bytes(blob)?.into());
        args.set(index as u32, js::view_as(view, &copy)?.into());
        Ok(Some(copy))
    }

    /// Attributes get the locations that they had on the page, whatever this GPU would choose.
    fn link(&mut self, call: Call, result: Option<&Outcome>) -> Result<()> {
        let capture = self.capture().clone();
        if let Some((id, link)) = call.object(ObjectKind::Program).zip(capture.link(result))
            && let Some(program) = self.objects.get(&id)
        {
            for attribute in link.attributes.iter().filter(|attribute| attribute.location >= 0) {
                self.gl().ask(&step!(bindAttribLocation(program, attribute.location, &attribute.variable.name)));
            }
            self.programs.insert(
                id,
                Program { blocks: link.blocks.iter().map(|block| block.name.clone()).collect(), ..Program::default() },
            );
        }
        self.call(call, result)
    }

    fn translate_block(&self, call: Call, args: &Array) {
        let name = || self.programs.get(&call.object(ObjectKind::Program)?)?.blocks.get(call.uint("block")? as usize);
        if let Some(name) = name() {
            args.set(1, self.gl().ask(&step!(getUniformBlockIndex(args.get(0), name))));
        }
    }

    /// Uploads the texels that arrived on the page, so no flip or conversion may apply again.
    fn upload_image(&mut self, call: Call, image: &call::Image) -> Result<()> {
        if let Some(error) = image.error {
            self.own_error.get_or_insert(error.0);
            return Ok(());
        }
        let is_volume = matches!(call.op.family(), Op::texImage3D | Op::texSubImage3D);
        let axes = |all: [u32; 3]| all.into_iter().take(if is_volume { 3 } else { 2 });
        let named = |names: &'static [&str]| names.iter().map(|name| call.uint(name).unwrap_or(0));
        let upload = |op, numbers: Vec<u32>, data| Step {
            op,
            args: numbers.into_iter().map(JsValue::from).chain([data]).collect(),
        };
        let mut steps = Vec::new();
        if call.number("internalformat").is_some() {
            let numbers = named(&["target", "level", "internalformat"])
                .chain(axes(image.size))
                .chain(named(&["border", "format", "type"]));
            steps.push(upload(call.op.family(), numbers.collect(), JsValue::NULL));
        }
        if let Some(texels) = &image.texels {
            let view = js::view_as(
                ViewType::for_pixels(texels.data_type.0).unwrap_or(ViewType::Uint8Array),
                &self.source.bytes(texels.blob)?,
            )?;
            let numbers = named(&["target", "level"])
                .chain(axes(call.origin()))
                .chain(axes(image.size))
                .chain([texels.format.0, texels.data_type.0]);
            steps.push(upload(
                if is_volume { Op::texSubImage3D } else { Op::texSubImage2D },
                numbers.collect(),
                view.into(),
            ));
        }
        let borrow = self.canvas.gl.borrow();
        let uploaded =
            borrow.plain_transfers().and_then(|()| steps.iter().try_for_each(|step| borrow.run(step).map(drop)));
        drop(borrow);
        self.attempt(uploaded);
        Ok(())
    }

    fn restore(&mut self, call: Call) -> Result<()> {
        let Some(texels) = call.data().and_then(Data::blob).map(|blob| self.source.bytes(blob)).transpose()? else {
            return Ok(());
        };
        if let Some(buffer) = call.object(ObjectKind::Buffer).and_then(|id| self.objects.get(&id)) {
            self.attempt(self.gl().restore_buffer(buffer.unchecked_ref(), &texels));
            return Ok(());
        }
        let image = self.restored_image(call).ok_or("the image does not exist".into());
        self.attempt(image.and_then(|image| self.gl().restore(&image, call.uint("aspect").unwrap_or(COLOR), &texels)));
        Ok(())
    }

    fn restored_image(&self, call: Call) -> Option<Image> {
        let object = || self.objects.get(&call.objects().next()?).cloned();
        let surface = match call.op {
            Op::restoreDrawingBuffer => Surface::DrawingBuffer,
            Op::restoreRenderbuffer => Surface::Renderbuffer(js::object(object()?)?),
            _ => Surface::Texture {
                texture: object()?.unchecked_into(),
                target: call.uint("target")?,
                level: call.uint("level")?,
                layer: call.uint("layer")?,
            },
        };
        let [width, height, _] = call.size()?;
        Some(Image {
            surface,
            format: Format::allocated(call.uint("internalformat")?)?,
            size: [width, height],
            multisampled: false,
        })
    }
}

/// Leaves a draw of lines or triangles its last vertex alone. That makes no primitive, and reaches as far into the buffers.
fn cut_short(call: Call, args: &Array) {
    let Some(Draw { mode, index, parts }) = Draw::of(call) else { return };
    let place = |name| call.op.params().iter().position(|param| param.name == name).map(|place| place as u32);
    let start = if index.is_some() { "offset" } else { "first" };
    let (&[Part { count: count @ 1.., .. }], Some(first), Some((start_at, count_at))) =
        (&parts[..], call.uint(start), place(start).zip(place("count")))
    else {
        return;
    };
    let last = u64::from(first) + u64::from(count - 1) * index.map_or(1, |index| index.bytes() as u64);
    if mode != POINTS && last < i32::MAX as u64 {
        args.set(start_at, (last as f64).into());
        args.set(count_at, 1.into());
    }
}
