//! The one interpreter, for the setup and the frames alike.

mod again;
mod arguments;
mod canvas;
mod execute;
mod survey;

use std::rc::Rc;

use afterimage_analysis::{edit::Patches, picture::Pixels, state};
use afterimage_format::{Call, Capture, ObjectId, ObjectKind, Op, constants::*};
use afterimage_gl::{Gl, Image, Result, Surface};
use rustc_hash::FxHashMap;
use wasm_bindgen::{JsCast, JsValue};

pub use self::{
    arguments::{Source, setting},
    canvas::{Canvas, shortfalls},
    survey::{Survey, rehearse, survey},
};

/// A context on which a capture has been replayed up to some position.
pub struct Player {
    source: Rc<Source>,
    patches: Rc<Patches>,
    canvas: Canvas,
    /// The next call to run.
    position: usize,
    objects: FxHashMap<ObjectId, JsValue>,
    programs: FxHashMap<ObjectId, execute::Program>,
    /// Makes the objects that this context must refuse.
    stranger: Option<Canvas>,
    /// The error of a call that failed before it reached WebGL.
    own_error: Option<u32>,
    /// The position of each readback so far, and whether it gave the bytes that the page got.
    readbacks: Vec<(usize, bool)>,
    /// Whether draws are cut short, so that WebGL checks them and draws nothing.
    is_rehearsing: bool,
}

impl Player {
    /// Runs the setup on a fresh context.
    pub fn new(source: Rc<Source>, patches: Rc<Patches>) -> Result<Self> {
        Self::set_up(source, patches, |_| true, |_, _| ())
    }

    /// Runs the calls of the setup that `is_wanted` picks.
    pub fn set_up(
        source: Rc<Source>,
        patches: Rc<Patches>,
        is_wanted: fn(Op) -> bool,
        after_each: impl FnMut(&mut Self, Call),
    ) -> Result<Self> {
        let capture = source.capture.clone();
        let mut player = Self {
            canvas: Canvas::like(&capture.context)?,
            source,
            patches,
            position: 0,
            objects: FxHashMap::default(),
            programs: FxHashMap::default(),
            stranger: None,
            own_error: None,
            readbacks: Vec::new(),
            is_rehearsing: false,
        };
        player.run_setup(is_wanted, after_each).map(|()| player)
    }

    fn run_setup(&mut self, is_wanted: impl Fn(Op) -> bool, mut after_each: impl FnMut(&mut Self, Call)) -> Result<()> {
        let capture = self.capture().clone();
        for position in 0..capture.setup.len() {
            if let Some(call) = capture.setup.get(position, &capture.operands).filter(|call| is_wanted(call.op)) {
                self.execute(call, capture.setup.result(position))?;
                after_each(self, call);
            }
        }
        self.readbacks.clear();
        Ok(())
    }

    pub fn capture(&self) -> &Rc<Capture> {
        &self.source.capture
    }

    pub fn patches(&self) -> &Rc<Patches> {
        &self.patches
    }

    pub fn gl(&self) -> &Gl {
        &self.canvas.gl
    }

    /// Only a replay that is not the exact one may have more extensions than the page.
    pub fn enable(&self, extension: &str) {
        self.canvas.enable(extension);
    }

    /// How many calls have run.
    pub fn position(&self) -> usize {
        self.position
    }

    pub fn object(&self, id: ObjectId) -> Option<&JsValue> {
        self.objects.get(&id)
    }

    /// Runs the calls before position `end`. Going back, or finding the context lost or spoiled, starts again on a fresh one.
    pub fn seek(&mut self, end: usize) -> Result<()> {
        if end < self.position || self.gl().is_context_lost() || self.gl().is_spoiled() {
            *self = Self::new(self.source.clone(), self.patches.clone())?;
        }
        self.advance(end)
    }

    /// Goes back to the first call and keeps the context as it is, so what follows is fit only for timing.
    pub fn repeat(&mut self) {
        self.position = 0;
    }

    /// Goes on to the call at `position`, and sets what edits override for it.
    pub fn approach(&mut self, position: usize) -> Result<()> {
        self.advance(position)?;
        self.patches.clone().before(position).try_for_each(|(call, _)| self.execute(call, None))
    }

    /// Runs the call that has been approached.
    pub fn step(&mut self) -> Result<()> {
        self.run_next(&self.capture().clone(), &self.patches.clone())?;
        self.position += 1;
        Ok(())
    }

    /// Leaves out the call that has been approached.
    pub fn pass_over(&mut self) {
        self.position += 1;
    }

    fn run_next(&mut self, capture: &Capture, patches: &Patches) -> Result<()> {
        let call = patches.call(capture, self.position).filter(|_| !patches.skipped.contains(&self.position));
        call.map_or(Ok(()), |call| self.execute(call, capture.calls.result(self.position)))
    }

    fn advance(&mut self, end: usize) -> Result<()> {
        let (capture, patches) = (self.capture().clone(), self.patches.clone());
        while self.position < end.min(capture.calls.len()) {
            patches.before(self.position).try_for_each(|(call, _)| self.execute(call, None))?;
            self.run_next(&capture, &patches)?;
            self.position += 1;
        }
        Ok(())
    }

    /// Clears the error flags, and returns the first that the replayed calls have set.
    pub fn take_error(&mut self) -> Option<u32> {
        let gl = &self.canvas.gl;
        let errors = std::iter::repeat_with(|| gl.hand_back_error(gl.get_error()))
            .take(8)
            .take_while(|&error| error != NO_ERROR);
        self.own_error.take().into_iter().chain(errors).reduce(|first, _| first)
    }

    /// The drawing buffer as it is now.
    pub fn picture(&self) -> Result<Pixels> {
        self.pixels(&self.gl().drawing_buffer(COLOR).ok_or("the replay's context was lost")?)
    }

    /// A colour image as RGBA bytes.
    pub fn pixels(&self, image: &Image) -> Result<Pixels> {
        let [width, height] = image.size;
        Ok(Pixels { width, height, rgba: self.gl().read_picture(image, image.whole())?.to_vec() })
    }

    /// The way to read a surface with `Gl::read`. `state` must be that of this position.
    pub fn image(&self, state: &state::State, surface: state::Surface, aspect: u32) -> Result<Image> {
        let Some(id) = surface.object else {
            return Ok(self.gl().drawing_buffer(aspect).ok_or("the drawing buffer has no such part")?);
        };
        let (object, storage) = self.object(id).zip(state.image(surface)).ok_or("it has no storage")?;
        let is_deleted = || match id.kind {
            ObjectKind::Renderbuffer => !self.gl().is_renderbuffer(Some(object.unchecked_ref())),
            _ => !self.gl().is_texture(Some(object.unchecked_ref())),
        };
        let state::Surface { target, level, layer, .. } = surface;
        let surface = match id.kind {
            _ if is_deleted() => {
                self.through_framebuffer(state, surface).ok_or("it is deleted, and no bound framebuffer holds it")?
            }
            ObjectKind::Renderbuffer => Surface::Renderbuffer(object.clone().unchecked_into()),
            _ => Surface::Texture { texture: object.clone().unchecked_into(), target, level, layer },
        };
        let format = storage.format().ok_or("it is compressed")?;
        Ok(Image { surface, format, size: [storage.size[0], storage.size[1]], multisampled: storage.samples > 0 })
    }

    fn through_framebuffer(&self, state: &state::State, surface: state::Surface) -> Option<Surface> {
        [state.draw_framebuffer.value, state.read_framebuffer.value].into_iter().find_map(|framebuffer| {
            let target = state.attachments(framebuffer).into_iter().find(|target| target.surface == surface)?;
            Some(Surface::Attached {
                framebuffer: self.object(framebuffer?)?.clone().unchecked_into(),
                point: target.point,
            })
        })
    }
}
