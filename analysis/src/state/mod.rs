//! The state of a context and its objects at any command.
//!
//! Calls are applied as WebGL would apply valid ones. Which calls WebGL rejects is the replay's to find out.

mod apply;
mod buffer;
mod draw;
mod flat;
mod framebuffer;
mod program;
mod settings;
pub mod snapshots;
mod texture;
mod tracker;
mod vertex;

use std::{collections::BTreeMap, rc::Rc};

use afterimage_format::{
    ObjectId,
    api::{Owner, constants::*},
    model::Context,
};
use serde::{Deserialize, Serialize};

pub use buffer::{Buffer, BufferRange, Contents, Feedback};
pub use draw::{BoundBlock, Sampled, Target, VertexInput};
pub use flat::{Fact, Facts};
pub use framebuffer::{Framebuffer, Surface};
pub use program::{Executable, MOST_ELEMENTS, Program, Shader, Stage, UniformSlot, typed};
pub use settings::{Numbers, Settings};
pub use texture::{Image, Parameters, Texture};
pub use tracker::{Rejections, Step, Tracker};
pub use vertex::{Attribute, Constant, Pointer, VertexArray};

/// What gave a piece of state its value. Later is greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    #[default]
    Default,
    /// Some call before the capture began.
    Setup,
    Command(u32),
}

impl Origin {
    pub fn command(self) -> Option<usize> {
        if let Self::Command(command) = self { Some(command as usize) } else { None }
    }
}

/// A value, and the last call that set it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Set<T> {
    pub value: T,
    pub origin: Origin,
}

impl<T> Set<T> {
    fn initial(value: T) -> Self {
        Self { value, origin: Origin::Default }
    }
}

impl<T: PartialEq> Set<T> {
    /// Returns whether the value changed.
    fn assign(&mut self, value: T, origin: Origin) -> bool {
        let changed = self.value != value;
        *self = Self { value, origin };
        changed
    }
}

pub type Binding = Set<Option<ObjectId>>;

/// The objects of one kind. Copies share each object until one of them changes it, which makes checkpoints cheap.
/// Deleted objects stay, since they live on wherever they are still attached.
#[derive(Clone, Debug, Default)]
pub struct Objects<T>(BTreeMap<Option<ObjectId>, Rc<T>>);

impl<T: Clone + Default> Objects<T> {
    /// `None` names the context's own vertex array, framebuffer or transform feedback.
    pub fn get(&self, id: impl Into<Option<ObjectId>>) -> Option<&T> {
        self.0.get(&id.into()).map(Rc::as_ref)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &T)> {
        self.0.iter().filter_map(|(id, object)| Some(((*id)?, object.as_ref())))
    }

    fn edit(&mut self, id: impl Into<Option<ObjectId>>) -> &mut T {
        Rc::make_mut(self.0.entry(id.into()).or_default())
    }
}

/// Binding points by key. One that was never bound holds nothing.
#[derive(Clone, Debug, Default)]
pub struct Bindings<K>(BTreeMap<K, Binding>);

impl<K: Ord + Copy> Bindings<K> {
    pub fn get(&self, key: K) -> Binding {
        self.0.get(&key).copied().unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, Binding)> {
        self.0.iter().map(|(&key, &binding)| (key, binding))
    }

    fn bind(&mut self, key: K, object: Option<ObjectId>, origin: Origin) -> bool {
        self.0.entry(key).or_default().assign(object, origin)
    }

    fn release(&mut self, object: ObjectId, origin: Origin) {
        self.0.values_mut().for_each(|binding| binding.release(object, origin));
    }
}

impl Binding {
    fn release(&mut self, object: ObjectId, origin: Origin) {
        if self.value == Some(object) {
            self.assign(None, origin);
        }
    }
}

#[derive(Clone, Debug)]
pub struct State {
    /// The context's description, with its present size and extensions.
    pub context: Rc<Context>,
    pub settings: Settings,

    /// Counted from 0, not from `TEXTURE0`.
    pub active_unit: Set<u32>,
    /// By unit and target.
    pub texture_bindings: Bindings<(u32, u32)>,
    pub sampler_bindings: Bindings<u32>,
    /// By target, except `ELEMENT_ARRAY_BUFFER`, which is the vertex array's.
    buffer_bindings: Bindings<u32>,
    pub uniform_buffers: BTreeMap<u32, Set<BufferRange>>,
    pub query_bindings: Bindings<u32>,
    /// The values of attributes whose arrays are disabled.
    constants: BTreeMap<u32, Set<Constant>>,
    pub current_program: Binding,
    pub vertex_array_binding: Binding,
    pub draw_framebuffer: Binding,
    pub read_framebuffer: Binding,
    pub renderbuffer_binding: Binding,
    pub feedback_binding: Binding,

    pub buffers: Objects<Buffer>,
    pub textures: Objects<Texture>,
    pub samplers: Objects<Parameters>,
    pub renderbuffers: Objects<Option<Set<Image>>>,
    pub framebuffers: Objects<Framebuffer>,
    pub shaders: Objects<Shader>,
    pub programs: Objects<Program>,
    pub vertex_arrays: Objects<VertexArray>,
    pub feedbacks: Objects<Feedback>,
}

impl State {
    pub(crate) fn new(context: &Context) -> Self {
        let mut framebuffers = Objects::default();
        *framebuffers.edit(None) = Framebuffer::drawing_buffer();
        Self {
            context: Rc::new(context.clone()),
            settings: Settings::default(),
            active_unit: Set::default(),
            texture_bindings: Bindings::default(),
            sampler_bindings: Bindings::default(),
            buffer_bindings: Bindings::default(),
            uniform_buffers: BTreeMap::new(),
            query_bindings: Bindings::default(),
            constants: BTreeMap::new(),
            current_program: Set::default(),
            vertex_array_binding: Set::default(),
            draw_framebuffer: Set::default(),
            read_framebuffer: Set::default(),
            renderbuffer_binding: Set::default(),
            feedback_binding: Set::default(),
            buffers: Objects::default(),
            textures: Objects::default(),
            samplers: Objects::default(),
            renderbuffers: Objects::default(),
            framebuffers,
            shaders: Objects::default(),
            programs: Objects::default(),
            vertex_arrays: Objects::default(),
            feedbacks: Objects::default(),
        }
    }

    pub fn has(&self, owner: Owner) -> bool {
        self.context.has(owner)
    }

    fn has_any_extension(&self, names: &[&'static str]) -> bool {
        self.context.webgl == 2 || names.iter().any(|&name| self.has(Owner::Extension(name)))
    }

    pub fn bound_buffer(&self, target: u32) -> Binding {
        match target {
            ELEMENT_ARRAY_BUFFER => self.vertex_array().map(|array| array.elements).unwrap_or_default(),
            _ => self.buffer_bindings.get(target),
        }
    }

    /// The texture that a call on `target`, which may be a cube face, acts on.
    pub fn bound_texture(&self, target: u32) -> Binding {
        self.texture_bindings.get((self.active_unit.value, afterimage_format::api::state::texture_target(target)))
    }

    pub fn bound_framebuffer(&self, target: u32) -> Binding {
        if target == READ_FRAMEBUFFER { self.read_framebuffer } else { self.draw_framebuffer }
    }

    pub fn vertex_array(&self) -> Option<&VertexArray> {
        self.vertex_arrays.get(self.vertex_array_binding.value)
    }

    pub fn feedback(&self) -> Option<&Feedback> {
        self.feedbacks.get(self.feedback_binding.value)
    }

    pub fn program(&self) -> Option<&Program> {
        self.programs.get(self.current_program.value?)
    }

    pub fn constant(&self, location: u32) -> Set<Constant> {
        self.constants.get(&location).copied().unwrap_or_default()
    }
}
