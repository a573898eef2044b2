//! What WebGL is: its functions, constants, state, texel formats and GLSL types, each described once.

pub mod constants;
pub mod enums;
mod functions;
pub mod glsl;
pub mod state;
pub mod texel;
pub mod transfer;

pub use enums::{GlEnum, Group};
pub use functions::Op;

use crate::ObjectKind;

/// One overload of one function.
#[derive(Debug)]
pub struct Function {
    /// The row's name: the function's, then `_` and a word where it has overloads.
    row: &'static str,
    /// The row that this one is an overload or an extension's spelling of, or else itself.
    pub family: Op,
    pub owner: Owner,
    pub effect: Effect,
    pub params: &'static [Param],
    pub returns: Returns,
}

/// Where a function, or a piece of state, exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// Both versions of WebGL.
    WebGl1,
    WebGl2,
    Extension(&'static str),
    /// A pseudo-call: something that matters to a replay and is no WebGL call. It has no command number.
    Afterimage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Changes nothing, so a replay leaves it out.
    Query,
    /// Sets state of the context or of an object.
    State,
    /// Sets which object a binding point holds.
    Bind,
    Uniform,
    Create,
    Delete,
    /// A step in building a program.
    Build,
    /// Draws primitives.
    Draw,
    Clear,
    /// Allocates a resource or fills it from the page's data.
    Upload,
    /// Writes a resource from another, or discards its contents.
    Copy,
    /// Hands contents to the page, or to a pixel pack buffer.
    Read,
    /// Orders work or measures it.
    Sync,
    /// Names a part of the frame.
    Marker,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    Void,
    Object(ObjectKind),
    /// Any value, kept for people to read.
    Value,
    /// The function returns nothing; the capture keeps a hash of the bytes that it wrote.
    Readback,
    /// The function returns nothing; the capture keeps the link's reflection.
    Link,
}

#[derive(Debug)]
pub struct Param {
    pub name: &'static str,
    pub kind: Kind,
}

/// An argument's WebIDL type, refined by what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Enum(Group),
    Int,
    Uint,
    /// 64 bits: a byte offset, a size or a time.
    Long,
    Float,
    Bool,
    /// A number or an enum, as the argument before it decides.
    IntSetting,
    FloatSetting,
    Text,
    Object(ObjectKind),
    Location,
    Floats,
    Ints,
    Uints,
    Enums,
    Texts,
    View,
    ViewOrNull,
    /// A view, an `ArrayBuffer` or null.
    Bytes,
    /// An image, a canvas or a video.
    Image,
    /// How many elements of a list or view to pass over. Only the range that is read gets stored, so this is stored
    /// as 0, or as 1 beside an empty view if the range was out of bounds.
    Skip,
    /// A `Skip` that WebGL 2 adds and lets callers omit. It is not stored.
    OptionalSkip,
    /// How many elements to read, or 0 for all the rest. It is optional like `OptionalSkip`.
    OptionalLength,
}

impl Kind {
    pub fn is_optional(self) -> bool {
        matches!(self, Self::OptionalSkip | Self::OptionalLength)
    }

    pub fn is_skip(self) -> bool {
        matches!(self, Self::Skip | Self::OptionalSkip)
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::Floats | Self::Ints | Self::Uints | Self::Enums | Self::Texts)
    }

    pub fn is_data(self) -> bool {
        matches!(self, Self::View | Self::ViewOrNull | Self::Bytes | Self::Image)
    }
}

/// When the recorder must see a call while no capture runs: only for what cannot be queried later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Watch {
    Never,
    /// Until a call has succeeded with the object in this argument: the first bind fixes an object's type, and the first
    /// write tells a set uniform from a forgotten one.
    FirstUse(usize),
    /// Only on WebGL 1, whose buffers cannot be read back.
    InWebGl1,
    /// Once draw buffers have been switched to blend separately, which cannot be queried.
    WithIndexedBlending,
    Always,
}

impl Op {
    pub fn function(self) -> &'static Function {
        &functions::TABLE[self as usize]
    }

    /// The function's own name; a pseudo-call's starts with `@`.
    pub fn name(self) -> &'static str {
        let row = self.function().row;
        row.split_once('_').map_or(row, |(name, _overload)| name)
    }

    /// One value for all overloads and extension spellings of a function, to match on.
    pub fn family(self) -> Self {
        self.function().family
    }

    pub fn effect(self) -> Effect {
        self.function().effect
    }

    pub fn params(self) -> &'static [Param] {
        self.function().params
    }

    /// The parameters that a file holds and a replay passes.
    pub fn stored_params(self) -> &'static [Param] {
        let params = self.params();
        &params[..params.partition_point(|param| !param.kind.is_optional())]
    }

    pub fn is_pseudo(self) -> bool {
        self.function().owner == Owner::Afterimage
    }

    pub fn is_draw(self) -> bool {
        self.effect() == Effect::Draw
    }

    /// Whether the call writes the draw framebuffer's attachments.
    pub fn writes_targets(self) -> bool {
        matches!(self.effect(), Effect::Draw | Effect::Clear) || self == Self::blitFramebuffer
    }

    pub fn creating(kind: ObjectKind) -> Option<Self> {
        Self::ALL.iter().copied().find(|op| op.function().returns == Returns::Object(kind))
    }

    pub fn deleting(kind: ObjectKind) -> Option<Self> {
        let takes_kind = |op: &Self| op.params().first().is_some_and(|param| param.kind == Kind::Object(kind));
        Self::ALL.iter().copied().find(|op| op.effect() == Effect::Delete && takes_kind(op))
    }

    /// Whether a recording needs only the call's arguments, once it has seen its objects. Switches and framebuffers decide
    /// which targets a draw changes, so they are not routine.
    pub fn is_routine(self) -> bool {
        let is_plain = |param: &Param| match param.kind {
            Kind::Object(ObjectKind::Framebuffer) | Kind::Text | Kind::Texts | Kind::Skip => false,
            kind => !kind.is_data() && (!kind.is_list() || self.effect() == Effect::Uniform),
        };
        matches!(self.effect(), Effect::State | Effect::Bind | Effect::Uniform | Effect::Draw)
            && matches!(self.watch(), Watch::Never | Watch::FirstUse(_))
            && !self.name().starts_with("framebuffer")
            && self.params().iter().all(is_plain)
    }

    pub fn watch(self) -> Watch {
        match (self.effect(), self.family()) {
            (Effect::Uniform, _) => Watch::FirstUse(0),
            (_, Self::bindVertexArray) => Watch::FirstUse(0),
            (_, Self::bindBuffer | Self::bindTexture | Self::bindRenderbuffer) => Watch::FirstUse(1),
            (_, Self::bindFramebuffer | Self::bindTransformFeedback) => Watch::FirstUse(1),
            (_, Self::bindBufferBase | Self::bindBufferRange) => Watch::FirstUse(2),
            (_, Self::enable | Self::disable) => Watch::WithIndexedBlending,
            (_, Self::bufferSubData) => Watch::InWebGl1,
            (_, Self::texSubImage2D | Self::texSubImage3D | Self::shaderSource | Self::validateProgram) => Watch::Never,
            (_, Self::attachShader | Self::detachShader) => Watch::Never,
            (Effect::Create | Effect::Delete | Effect::Build | Effect::Upload, _) => Watch::Always,
            (
                _,
                Self::getError
                | Self::getExtension
                | Self::getUniformLocation
                | Self::getAttribLocation
                | Self::getUniformBlockIndex
                | Self::copyTexImage2D
                | Self::generateMipmap
                | Self::beginTransformFeedback
                | Self::endTransformFeedback
                | Self::enableiOES
                | Self::disableiOES
                | Self::beginQuery
                | Self::getQuery
                | Self::getQueryParameter
                | Self::loseContext,
            ) => Watch::Always,
            _ => Watch::Never,
        }
    }
}
