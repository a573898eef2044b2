//! A capture's calls as JavaScript. Text from the capture only ever appears inside a string.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Write,
};

use afterimage_format::{
    Arg, Call, Capture, ObjectId, ObjectKind, Op,
    api::{
        Effect, Group, Kind, Owner,
        texel::{Format, Numeric},
        transfer::ViewType,
    },
    blob::{BlobError, Hash},
    call::{Data, Image, Outcome},
    constants::*,
    model::Link,
};

use crate::{buffers::Element, text};

/// Shorter data is written out as numbers.
const MOST_PLAIN_BYTES: u64 = 1024;

pub struct Script<'a> {
    capture: &'a Capture,
    pub body: String,
    pub constants: BTreeMap<String, u32>,
    pub objects: BTreeSet<ObjectId>,
    /// The data that is too long to write out, by its index in the page's list.
    pub packed: Vec<Hash>,
    links: BTreeMap<ObjectId, &'a Link>,
}

/// A template literal, which keeps a shader's lines, and which nothing inside can end, nor the script around it.
pub fn quoted(text: &str) -> String {
    let quote = if text.contains('\n') { '`' } else { '"' };
    let mut out = String::from(quote);
    let mut characters = text.chars().peekable();
    while let Some(it) = characters.next() {
        let opens = matches!((it, characters.peek()), ('<', Some('/' | '!')) | ('$', Some('{')));
        let is_odd = it.is_control() && !matches!(it, '\n' | '\t')
            || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let _ = match it {
            _ if it == quote || it == '\\' => write!(out, "\\{it}"),
            _ if opens || is_odd => write!(out, "\\u{:04x}", u32::from(it)),
            _ => out.write_char(it),
        };
    }
    out.push(quote);
    out
}

impl<'a> Script<'a> {
    pub fn new(capture: &'a Capture) -> Self {
        let (body, constants, objects, packed, links) = Default::default();
        Self { capture, body, constants, objects, packed, links }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.body += line.as_ref();
        self.body.push('\n');
    }

    pub fn call(&mut self, call: Call, result: Option<&Outcome>) -> Result<(), BlobError> {
        let number = |name| call.uint(name).unwrap_or(0);
        let line = match (call.op.effect(), call.op) {
            (Effect::Query, _) | (_, Op::popGroup | Op::loseContext | Op::restoreContext | Op::makeXRCompatible) => {
                return Ok(());
            }
            (_, Op::getExtension) if result == Some(&Outcome::Value(false.into())) => return Ok(()),
            (Effect::Marker, _) => {
                let text = call.text("name").or(call.text("message")).unwrap_or_default();
                format!("\n// {}", quoted(&text.replace('\n', " ")))
            }
            (_, Op::resize) => format!("canvas.width = {}; canvas.height = {};", number("width"), number("height")),
            (_, Op::present) => "present(gl);".into(),
            (_, Op::restoreBuffer) => format!("restoreBuffer(gl, {});", self.arguments(call)?.join(", ")),
            (Effect::Upload, op) if op.is_pseudo() => self.restore(call)?,
            _ if let Some(Data::Image(image)) = call.data() => self.upload_image(call, image)?,
            _ => self.plain(call, result)?,
        };
        self.line(line);
        Ok(())
    }

    fn plain(&mut self, call: Call, result: Option<&Outcome>) -> Result<String, BlobError> {
        let (mut arguments, program) = (self.arguments(call)?, call.object(ObjectKind::Program));
        // Locations and block indices vary from GPU to GPU.
        if let Some((program, link)) = program.zip(self.capture.link(result)) {
            self.links.insert(program, link);
            for it in link.attributes.iter().filter(|attribute| attribute.location >= 0) {
                self.line(format!(
                    "gl.bindAttribLocation({}, {}, {});",
                    arguments[0],
                    it.location,
                    quoted(&it.variable.name)
                ));
            }
        }
        if let Some(block) = program.and_then(|it| self.links.get(&it)?.blocks.get(call.uint("block")? as usize)) {
            arguments[1] = format!("gl.getUniformBlockIndex({}, {})", arguments[0], quoted(&block.name));
        }
        let receiver = match call.op.function().owner {
            Owner::Extension(name) => format!("gl.getExtension({})", quoted(name)),
            _ => "gl".into(),
        };
        let target = if let Some(&Outcome::Object(id)) = result { self.object(id) + " = " } else { String::new() };
        Ok(format!("{target}{receiver}.{}({});", call.op.name(), arguments.join(", ")))
    }

    /// The texels are those that arrived on the page, so no flip or conversion may apply again.
    fn upload_image(&mut self, call: Call, image: &Image) -> Result<String, BlobError> {
        if let Some(error) = image.error {
            return Ok(format!("// WebGL rejected an upload from an image with {error}."));
        }
        let axes = if matches!(call.op.family(), Op::texImage3D | Op::texSubImage3D) { 3 } else { 2 };
        let list = |all: [u32; 3]| all[..axes].iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
        let mut named = |name| self.constant(call.uint(name).unwrap_or(0), Group::Any);
        let (place, mut calls) = (format!("{}, {}", named("target"), call.uint("level").unwrap_or(0)), String::new());
        if call.number("internalformat").is_some() {
            let (internal, format, data_type) = (named("internalformat"), named("format"), named("type"));
            calls += &format!(
                "  gl.texImage{axes}D({place}, {internal}, {}, 0, {format}, {data_type}, null);\n",
                list(image.size)
            );
        }
        if let Some(texels) = &image.texels {
            let data =
                self.data(ViewType::for_pixels(texels.data_type.0).unwrap_or(ViewType::Uint8Array), texels.blob)?;
            let layout = [texels.format.0, texels.data_type.0].map(|it| self.constant(it, Group::Any)).join(", ");
            calls += &format!(
                "  gl.texSubImage{axes}D({place}, {}, {}, {layout}, {data});\n",
                list(call.origin()),
                list(image.size)
            );
        }
        Ok(format!("unpackPlainly(gl, () => {{\n{calls}}});"))
    }

    fn restore(&mut self, call: Call) -> Result<String, BlobError> {
        let (number, aspect) = (|name| call.uint(name).unwrap_or(0), call.uint("aspect").unwrap_or(COLOR));
        let own = Format::allocated(number("internalformat"));
        let carrier = match aspect {
            DEPTH => Format::allocated(R32F),
            STENCIL => Format::allocated(LUMINANCE),
            _ => own,
        };
        let (Some(own), Some(carrier), Some(blob)) = (own, carrier, call.data().and_then(Data::blob)) else {
            return Ok("// An image of an unknown format is left out.".into());
        };
        let point = match own.aspects() {
            [DEPTH] => DEPTH_ATTACHMENT,
            [STENCIL] => STENCIL_ATTACHMENT,
            [COLOR] => COLOR_ATTACHMENT0,
            _ => DEPTH_STENCIL_ATTACHMENT,
        };
        let internal = if self.capture.context.webgl == 1 { carrier.format } else { carrier.internal };
        let layout = [internal, carrier.format, carrier.data_type].map(|it| self.constant(it, Group::Any)).join(", ");
        let kind = match (aspect, own.numeric) {
            (DEPTH, _) => "depth",
            (STENCIL, _) => "stencil",
            (_, Numeric::Int) => "int",
            (_, Numeric::Uint) => "uint",
            _ => "colour",
        };
        Ok(format!(
            "restoreImage(gl, {{ object: {}, point: {}, target: {}, level: {}, layer: {}, kind: \"{kind}\", size: [{}, {}], layout: [{layout}] }}, {});",
            call.objects().next().map_or("null".into(), |id| self.object(id)),
            self.constant(point, Group::Any),
            self.constant(number("target"), Group::Any),
            number("level"),
            number("layer"),
            number("width"),
            number("height"),
            self.data(ViewType::for_pixels(carrier.data_type).unwrap_or(ViewType::Uint8Array), blob)?,
        ))
    }

    fn arguments(&mut self, call: Call) -> Result<Vec<String>, BlobError> {
        call.args().map(|(_, arg)| self.argument(arg)).collect()
    }

    fn argument(&mut self, arg: Arg) -> Result<String, BlobError> {
        let list = |items: Vec<String>| format!("[{}]", items.join(", "));
        Ok(match arg {
            Arg::Null | Arg::Data(Data::Image(_)) => "null".into(),
            Arg::Bool(value) => value.to_string(),
            Arg::Int(value) => value.to_string(),
            Arg::Float(value) => text::float(value),
            Arg::Enum(value, group) => self.constant(value, group),
            Arg::Text(text) => quoted(text),
            Arg::Texts(texts) => list(texts.into_iter().map(quoted).collect()),
            Arg::Object(id) => self.object(id),
            Arg::Location(it) if it.program.is_foreign() => "null /* a location that a later link outdated */".into(),
            Arg::Location(it) => format!("gl.getUniformLocation({}, {})", self.object(it.program), quoted(&it.name)),
            Arg::List(Kind::Enums, words) => {
                list(words.iter().map(|&it| self.constant(it as u32, Group::Any)).collect())
            }
            Arg::List(Kind::Floats, words) => list(words.iter().map(|&it| text::float(it as f32)).collect()),
            Arg::List(_, words) => list(words.iter().map(f64::to_string).collect()),
            Arg::Data(&Data::View { view, blob }) => self.data(view, blob)?,
        })
    }

    fn object(&mut self, id: ObjectId) -> String {
        self.objects.insert(id);
        id.to_string()
    }

    fn constant(&mut self, value: u32, group: Group) -> String {
        let Some(names) = group.name(value) else { return value.to_string() };
        let names: Vec<_> = names.split('|').map(str::trim).collect();
        self.constants.extend(names.first().filter(|_| names.len() == 1).map(|&name| (name.into(), value)));
        names.iter().map(|name| format!("gl.{name}")).collect::<Vec<_>>().join(" | ")
    }

    fn data(&mut self, view: ViewType, blob: Hash) -> Result<String, BlobError> {
        let types = [BYTE, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, INT, UNSIGNED_INT, FLOAT];
        let element = types.into_iter().find(|&it| ViewType::for_pixels(it) == Some(view)).and_then(Element::of);
        if let Some(element) = element.filter(|_| self.capture.blob(blob).is_ok_and(|it| it.size <= MOST_PLAIN_BYTES)) {
            let bytes = self.capture.unpack(blob)?;
            let numbers: Vec<_> = bytes.chunks_exact(element.bytes()).filter_map(|it| element.read(it)).collect();
            // Integers that travel as floats may look like NaNs, whose bits only packing keeps.
            if !numbers.iter().any(|it| it.is_nan()) {
                let word = |&it: &f64| if element.is_float() { text::float(it as f32) } else { it.to_string() };
                return Ok(format!(
                    "new {}([{}])",
                    view.class(),
                    numbers.iter().map(word).collect::<Vec<_>>().join(", ")
                ));
            }
        }
        let index = self.packed.iter().position(|&known| known == blob).unwrap_or(self.packed.len());
        self.packed.extend((index == self.packed.len()).then_some(blob));
        Ok(format!("new {}(data[{index}])", view.class()))
    }
}
