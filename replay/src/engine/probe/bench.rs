//! The lab, stopped at one call. When the bench is dropped, the page's state is back.

use std::{
    cell::{Cell, OnceCell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

use afterimage_analysis::{
    mesh::Draw,
    probe::{Raster, Targets, Topology},
    state::State,
};
use afterimage_format::{Call, Capture, ObjectId, constants::*};
use afterimage_gl::{Borrow, Result};
use wasm_bindgen::JsCast;

use super::{
    Session, fault,
    lab::{self, Lab},
    raster,
    sheet::Saved,
};

pub struct Bench<'a> {
    pub lab: &'a Lab,
    pub gl: Borrow<'a>,
    pub capture: &'a Capture,
    pub call: Call<'a>,
    pub state: &'a State,
    pub targets: Targets,
    /// The page's.
    pub raster: Raster,
    /// It has no parts if the call is no draw.
    pub draw: Draw,
    applied: Cell<Raster>,
    indices: OnceCell<Vec<u8>>,
    topologies: RefCell<BTreeMap<u32, Rc<Topology>>>,
    /// The canvas's colours, while marks lie on top of them.
    pub(super) saved: RefCell<Option<Saved>>,
}

impl<'a> Bench<'a> {
    /// With the targets as the call at `position` finds them.
    pub fn before(session: &'a mut Session, position: usize) -> Result<Self> {
        lab::approach(session, position)?;
        Self::after(session, position)
    }

    /// Wherever the lab is, which must be just before or just after the call at `position`.
    pub fn after(session: &'a mut Session, position: usize) -> Result<Self> {
        let lab = session.probes.lab.as_ref().ok_or("the replay has not started")?;
        let (state, capture) = (session.tracker.seek(position + 1), lab.player.capture());
        let call = lab.player.patches().call(capture, position).ok_or("the capture has no such call")?;
        let gl = lab.player.gl().borrow();
        if state.feedback().is_some_and(|feedback| feedback.active.value) {
            gl.pause_feedback()?;
        }
        let draw = Draw::of(call).unwrap_or(Draw { mode: POINTS, index: None, parts: Vec::new() });
        let (raster, (indices, topologies, saved)) = (Raster::of(state), Default::default());
        let (targets, applied) = (Targets::of(state), Cell::new(raster));
        Ok(Self { lab, gl, capture, call, state, targets, raster, draw, applied, indices, topologies, saved })
    }

    pub fn apply(&self, raster: Raster) -> Result<()> {
        raster::change(&self.gl, &self.applied.replace(raster), &raster)
    }

    /// Fails if WebGL refused any call since the last check.
    pub fn check(&self) -> Result<()> {
        self.gl.check().map_err(|cause| fault(format!("the draw could not be run again: {cause}")))
    }

    pub fn object<T: JsCast>(&self, id: Option<ObjectId>) -> Option<&'a T> {
        self.lab.player.object(id?).map(JsCast::unchecked_ref)
    }

    /// A buffer's bytes as the call reads them.
    pub fn contents(&self, id: Option<ObjectId>) -> Result<Vec<u8>> {
        let Some(buffer) = id.and_then(|id| self.state.buffers.get(id)) else { return Ok(Vec::new()) };
        let uploaded = buffer.contents(self.capture, 0..buffer.size.value).map_err(fault)?;
        match self.object(id).filter(|_| uploaded.writes.iter().any(|&(.., by_gpu)| by_gpu)) {
            Some(object) => Ok(self.gl.read_buffer_bytes(object, 0, buffer.size.value)?.to_vec()),
            None => Ok(uploaded.bytes),
        }
    }

    pub fn topology(&self, part: u32) -> Result<Rc<Topology>> {
        if let Some(known) = self.topologies.borrow().get(&part) {
            return Ok(known.clone());
        }
        let indices = match self.indices.get() {
            Some(known) => known,
            None => {
                let read = self.contents(self.draw.index.and(self.state.bound_buffer(ELEMENT_ARRAY_BUFFER).value))?;
                self.indices.get_or_init(|| read)
            }
        };
        let topology = Rc::new(Topology::new(&self.draw, &self.part(part)?, indices, self.gl.is_webgl2()));
        self.topologies.borrow_mut().insert(part, topology.clone());
        Ok(topology)
    }

    /// Binds the page's framebuffers, with the colours that they should have.
    pub fn return_to_page(&self) -> Result<()> {
        self.mend_canvas()?;
        self.gl.bind_framebuffer(FRAMEBUFFER, self.object(self.targets.framebuffer));
        if self.gl.is_webgl2() {
            self.gl.bind_framebuffer(READ_FRAMEBUFFER, self.object(self.state.read_framebuffer.value));
        }
        Ok(())
    }

    pub fn use_pages_program(&self) {
        self.gl.use_program(self.object(self.state.current_program.value));
    }
}

impl Drop for Bench<'_> {
    fn drop(&mut self) {
        // These fail only if the context is lost, which the next probe sees.
        let _ = (self.return_to_page(), self.apply(self.raster));
        self.use_pages_program();
    }
}
