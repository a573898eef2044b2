//! Calls, kept in flat arrays.
//!
//! Every argument is one `f64` word, and a list is its length followed by its elements. Text, locations and data are
//! indices into [`Operands`], counted from 1 so that 0 is null.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{
    ObjectId, ObjectKind, Op,
    api::{GlEnum, Group, Kind, Param, transfer::ViewType},
    blob::Hash,
    object::Location,
};

/// The arguments that are not numbers.
#[derive(Clone, Debug, Default)]
pub struct Operands {
    texts: Vec<String>,
    locations: Vec<Location>,
    data: Vec<Data>,
}

fn push_word<T>(table: &mut Vec<T>, value: T) -> f64 {
    table.push(value);
    table.len() as f64
}

fn look_up<T>(table: &[T], word: f64) -> Option<&T> {
    table.get((word as usize).checked_sub(1)?)
}

impl Operands {
    pub fn add_text(&mut self, text: String) -> f64 {
        push_word(&mut self.texts, text)
    }

    pub fn add_location(&mut self, location: Location) -> f64 {
        push_word(&mut self.locations, location)
    }

    pub fn add_data(&mut self, data: Data) -> f64 {
        push_word(&mut self.data, data)
    }

    pub fn data(&self) -> &[Data] {
        &self.data
    }

    fn text(&self, word: f64) -> &str {
        look_up(&self.texts, word).map_or("", String::as_str)
    }
}

/// The word for an object argument. Its kind is the parameter's.
pub fn object_word(object: Option<ObjectId>) -> f64 {
    object.map_or(0.0, |object| f64::from(object.number) + 1.0)
}

/// Bulk data that a call read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a view, {\"view\", \"blob\"}, or an image, {\"source\", \"size\", …}")]
pub enum Data {
    /// The range of a view that the call read. For a readback, what the range held before.
    View {
        view: ViewType,
        blob: Hash,
    },
    Image(Box<Image>),
}

/// An upload from an image, a canvas or a video.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Image {
    /// The source's class, such as `HTMLVideoElement`.
    pub source: String,
    /// Width, height and depth of what was uploaded.
    pub size: [u32; 3],
    /// What arrived in the texture, after any flip, premultiplication and colour conversion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub texels: Option<Texels>,
    /// The error with which WebGL rejected the upload.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<GlEnum>,
}

/// Tightly packed texels, first row first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Texels {
    pub format: GlEnum,
    #[serde(rename = "type")]
    pub data_type: GlEnum,
    pub blob: Hash,
}

impl Data {
    pub fn blob(&self) -> Option<Hash> {
        match self {
            Self::View { blob, .. } => Some(*blob),
            Self::Image(image) => image.texels.as_ref().map(|texels| texels.blob),
        }
    }
}

/// What a call gave back; see [`Returns`](crate::api::Returns).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Outcome {
    Object(ObjectId),
    Readback(Hash),
    /// An index into the capture's `links`.
    Link(usize),
    Value(serde_json::Value),
}

/// A list of calls. A call's place in it is its *position*; pseudo-calls have positions too, but no command number.
#[derive(Clone, Debug, Default)]
pub struct Calls {
    ops: Vec<Op>,
    ends: Vec<u32>,
    words: Vec<f64>,
    /// These two are sorted by position.
    results: Vec<(usize, Outcome)>,
    stacks: Vec<(usize, usize)>,
}

impl Calls {
    pub fn len(&self) -> usize {
        self.ops.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ops.is_empty()
    }

    pub fn ops(&self) -> &[Op] {
        &self.ops
    }

    /// Makes room for one more call, so that running out of memory is an error and not an abort.
    pub fn try_reserve(&mut self, words: usize) -> Result<(), std::collections::TryReserveError> {
        self.ops.try_reserve(1)?;
        self.ends.try_reserve(1)?;
        self.words.try_reserve(words)
    }

    /// Adds a call and returns its position. Words for optional parameters may be left off.
    pub fn push(&mut self, op: Op, words: &[f64]) -> usize {
        self.ops.push(op);
        self.words.extend_from_slice(words);
        self.ends.push(self.words.len() as u32);
        self.ops.len() - 1
    }

    pub fn append(&mut self, other: &Self) {
        let base = self.len();
        for (position, &op) in other.ops.iter().enumerate() {
            self.push(op, other.words_at(position));
        }
        self.results.extend(other.results.iter().map(|(position, result)| (base + position, result.clone())));
        self.stacks.extend(other.stacks.iter().map(|&(position, stack)| (base + position, stack)));
    }

    /// Replaces functions with others that take the same arguments.
    pub fn respell(&mut self, spelling: impl Fn(Op) -> Op) {
        self.ops.iter_mut().for_each(|op| *op = spelling(*op));
    }

    /// Results must be set in the order of their positions, and so must stacks.
    pub fn set_result(&mut self, position: usize, result: Outcome) {
        self.results.push((position, result));
    }

    pub fn set_stack(&mut self, position: usize, stack: usize) {
        self.stacks.push((position, stack));
    }

    pub fn result(&self, position: usize) -> Option<&Outcome> {
        at_position(&self.results, position)
    }

    /// An index into the capture's `stacks`.
    pub fn stack(&self, position: usize) -> Option<usize> {
        at_position(&self.stacks, position).copied()
    }

    pub fn get<'a>(&'a self, position: usize, operands: &'a Operands) -> Option<Call<'a>> {
        Some(Call::new(*self.ops.get(position)?, self.words_at(position), operands))
    }

    fn words_at(&self, position: usize) -> &[f64] {
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.words[start as usize..self.ends[position] as usize]
    }
}

fn at_position<T>(sorted: &[(usize, T)], position: usize) -> Option<&T> {
    sorted.binary_search_by_key(&position, |&(known, _)| known).ok().map(|index| &sorted[index].1)
}

/// A view of one call's arguments.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub op: Op,
    pub words: &'a [f64],
    operands: &'a Operands,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Arg<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f32),
    Enum(u32, Group),
    Text(&'a str),
    Object(ObjectId),
    Location(&'a Location),
    /// The kind is `Floats`, `Ints`, `Uints` or `Enums`.
    List(Kind, &'a [f64]),
    Texts(Vec<&'a str>),
    Data(&'a Data),
}

impl<'a> Call<'a> {
    pub fn new(op: Op, words: &'a [f64], operands: &'a Operands) -> Self {
        Self { op, words, operands }
    }

    /// Each parameter with its words. A list's words are its elements.
    pub fn slots(&self) -> impl Iterator<Item = (&'static Param, &'a [f64])> + use<'a> {
        let mut rest = self.words;
        self.op.params().iter().map_while(move |param| {
            let (&first, after) = rest.split_first()?;
            let slot;
            (slot, rest) =
                if param.kind.is_list() { after.split_at_checked(first as usize)? } else { rest.split_at(1) };
            Some((param, slot))
        })
    }

    /// The arguments that a file holds and a replay passes.
    pub fn args(&self) -> impl Iterator<Item = (&'static Param, Arg<'a>)> + use<'a> {
        let (operands, mut previous) = (self.operands, 0.0);
        self.slots().take_while(|(param, _)| !param.kind.is_optional()).map(move |(param, words)| {
            let arg = decode(param.kind, words, previous as u32, operands);
            previous = words.first().copied().unwrap_or_default();
            (param, arg)
        })
    }

    pub fn arg(&self, name: &str) -> Option<Arg<'a>> {
        self.args().find(|(param, _)| param.name == name).map(|(_, arg)| arg)
    }

    /// The elements of a list argument, or the one word of any other.
    pub fn list(&self, name: &str) -> Option<&'a [f64]> {
        self.slots().find(|(param, _)| param.name == name).map(|(_, words)| words)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.list(name)?.first().copied()
    }

    /// A count, an index or an enum; `None` if the call lacks it or it is negative.
    pub fn uint(&self, name: &str) -> Option<u32> {
        self.number(name).filter(|&number| number >= 0.0).map(|number| number as u32)
    }

    /// The call's first object argument of this kind, unless it is null.
    pub fn object(&self, kind: ObjectKind) -> Option<ObjectId> {
        self.objects().find(|object| object.kind == kind)
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + use<'a> {
        self.args().filter_map(|(_, arg)| if let Arg::Object(object) = arg { Some(object) } else { None })
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        if let Arg::Text(text) = self.arg(name)? { Some(text) } else { None }
    }

    pub fn location(&self) -> Option<&'a Location> {
        if let Arg::Location(location) = self.arg("location")? { Some(location) } else { None }
    }

    pub fn data(&self) -> Option<&'a Data> {
        if let Arg::Data(data) = self.arg("data")? { Some(data) } else { None }
    }

    /// Width, height and depth of the image that the call allocates, writes or reads.
    pub fn size(&self) -> Option<[u32; 3]> {
        if let Some(Data::Image(image)) = self.data() {
            return Some(image.size);
        }
        let depth = if self.number("depth").is_some() { self.uint("depth")? } else { 1 };
        Some([self.uint("width")?, self.uint("height")?, depth])
    }

    /// Where in its texture the call writes.
    pub fn origin(&self) -> [u32; 3] {
        ["xoffset", "yoffset", "zoffset"].map(|name| self.uint(name).unwrap_or(0))
    }
}

fn decode<'a>(kind: Kind, words: &'a [f64], pname: u32, operands: &'a Operands) -> Arg<'a> {
    let word = words.first().copied().unwrap_or_default();
    match kind {
        Kind::Enum(group) => Arg::Enum(word as u32, group),
        Kind::IntSetting | Kind::FloatSetting => match Group::of_setting(pname) {
            Some(group) if f64::from(word as u16) == word => Arg::Enum(word as u32, group),
            _ if kind == Kind::IntSetting => Arg::Int(word as i64),
            _ => Arg::Float(word as f32),
        },
        Kind::Int | Kind::Uint | Kind::Long => Arg::Int(word as i64),
        Kind::Skip | Kind::OptionalSkip | Kind::OptionalLength => Arg::Int(word as i64),
        Kind::Float => Arg::Float(word as f32),
        Kind::Bool => Arg::Bool(word != 0.0),
        Kind::Text => Arg::Text(operands.text(word)),
        Kind::Object(_) if word == 0.0 => Arg::Null,
        Kind::Object(kind) => Arg::Object(ObjectId::new(kind, (word - 1.0) as u32)),
        Kind::Location => look_up(&operands.locations, word).map_or(Arg::Null, Arg::Location),
        Kind::Floats | Kind::Ints | Kind::Uints | Kind::Enums => Arg::List(kind, words),
        Kind::Texts => Arg::Texts(words.iter().map(|&word| operands.text(word)).collect()),
        Kind::View | Kind::ViewOrNull | Kind::Bytes | Kind::Image => {
            look_up(&operands.data, word).map_or(Arg::Null, Arg::Data)
        }
    }
}

/// The name of a float that JSON cannot hold, or that JSON tools would change.
pub fn special_float_name(value: f64) -> Option<&'static str> {
    let is_same = |special: f64| {
        special.is_sign_negative() == value.is_sign_negative()
            && (special == value || special.is_nan() && value.is_nan())
    };
    SPECIAL_FLOATS.iter().find(|&&(_, special)| is_same(special)).map(|&(name, _)| name)
}

/// A shader can see the sign of a NaN.
pub(crate) const SPECIAL_FLOATS: [(&str, f64); 5] = [
    ("NaN", f64::NAN),
    ("-NaN", -f64::NAN),
    ("Infinity", f64::INFINITY),
    ("-Infinity", f64::NEG_INFINITY),
    ("-0", -0.0),
];

/// An argument serialises as the file writes it.
impl Serialize for Arg<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Int(value) => serializer.serialize_i64(*value),
            Self::Float(value) => match special_float_name((*value).into()) {
                Some(name) => serializer.serialize_str(name),
                None => serializer.serialize_f32(*value),
            },
            Self::Enum(value, group) => match group.name(*value) {
                Some(name) => Cow::serialize(&name, serializer),
                None => serializer.serialize_u32(*value),
            },
            Self::Text(text) => serializer.serialize_str(text),
            Self::Object(object) => object.serialize(serializer),
            Self::Location(location) => serializer.collect_str(location),
            Self::List(kind, words) => serializer.collect_seq(words.iter().map(|&word| match kind {
                Kind::Floats => Arg::Float(word as f32),
                Kind::Enums => Arg::Enum(word as u32, Group::Any),
                _ => Arg::Int(word as i64),
            })),
            Self::Texts(texts) => texts.serialize(serializer),
            Self::Data(data) => data.serialize(serializer),
        }
    }
}
