//! Starts a replay again in the context that it has, and keeps its programs.
//!
//! A software renderer compiles each program when it first draws, which can take most of a frame's time. The extensions
//! stay enabled, so this is not for the exact replay.

use std::rc::Rc;

use afterimage_analysis::{edit::Patches, state::MOST_ELEMENTS};
use afterimage_format::{
    ObjectKind, Op,
    api::{Effect, glsl::GlslType, state::SETTERS},
    constants::*,
    object::Location,
};
use afterimage_gl::{Result, Step, step};
use wasm_bindgen::JsValue;

use super::{Player, setting};

fn is_about_programs(op: Op) -> bool {
    op.effect() == Effect::Build
        || matches!(op, Op::createProgram | Op::createShader | Op::deleteProgram | Op::deleteShader)
}

impl Player {
    pub(super) fn records_feedback(&self) -> bool {
        [&self.capture().setup, &self.capture().calls]
            .iter()
            .any(|calls| calls.ops().contains(&Op::beginTransformFeedback))
    }

    /// Whether the programs are still as the setup made them.
    pub fn can_start_again(&self) -> bool {
        let (setup, calls) = (self.capture().setup.ops(), self.capture().calls.ops());
        let has_changed = calls.iter().any(|&op| is_about_programs(op) || op == Op::drawingBufferStorage);
        !(has_changed || setup.contains(&Op::deleteProgram) || self.gl().is_context_lost() || self.gl().is_spoiled())
    }

    /// Runs the calls of the setup that `is_wanted` picks, on new objects.
    pub fn start_again(&mut self, patches: Rc<Patches>, is_wanted: fn(Op) -> bool) -> Result<()> {
        self.reset_bindings();
        for (id, object) in
            self.objects.extract_if(|id, _| !matches!(id.kind, ObjectKind::Program | ObjectKind::Shader))
        {
            if let Some(delete) = Op::deleting(id.kind) {
                self.canvas.gl.ask(&Step::new(delete, &[object]));
            }
        }
        self.reset_programs()?;
        let context = &self.source.capture.context;
        self.canvas.element.set_width(context.width);
        self.canvas.element.set_height(context.height);
        self.gl().clear_drawing_buffer()?;
        (self.patches, self.position, self.is_rehearsing) = (patches, 0, false);
        self.run_setup(|op| is_wanted(op) && !is_about_programs(op), |_, _| ())
    }

    /// Resets what deleting the objects does not. Calls that this context lacks, or has no need of, fail to no effect.
    fn reset_bindings(&self) {
        let (gl, null) = (self.gl(), JsValue::NULL);
        let containers = [
            step!(endTransformFeedback()),
            step!(bindTransformFeedback(TRANSFORM_FEEDBACK, &null)),
            step!(endTransformFeedback()),
            step!(bindVertexArray(&null)),
            step!(activeTexture(TEXTURE0)),
        ];
        let attributes = (0..gl.uint(MAX_VERTEX_ATTRIBS)).flat_map(|index| {
            [
                step!(disableVertexAttribArray(index)),
                step!(vertexAttribDivisor(index, 0)),
                step!(vertexAttrib4f(index, 0, 0, 0, 1)),
            ]
        });
        let transfers = SETTERS.iter().filter(|setter| setter.op == Op::pixelStorei && gl.has_setting(setter));
        let transfers = transfers.map(|setter| setter.pnames[0]).map(|pname| {
            step!(pixelStorei(pname, if matches!(pname, PACK_ALIGNMENT | UNPACK_ALIGNMENT) { 4 } else { 0 }))
        });
        let is_recording = self.records_feedback();
        let containers = containers.into_iter().filter(|step| is_recording || step.op != Op::endTransformFeedback);
        containers.chain(attributes).chain(transfers).for_each(|step| drop(gl.ask(&step)));
    }

    /// The setup leaves out uniforms that are zero.
    fn reset_programs(&mut self) -> Result<()> {
        let capture = self.capture().clone();
        for link in capture.links.iter().filter(|link| link.linked) {
            let Some(program) = self.objects.get(&link.program).cloned() else { continue };
            self.gl().ask(&step!(useProgram(&program)));
            for block in 0..link.blocks.len() as u32 {
                self.gl().ask(&step!(uniformBlockBinding(&program, block, 0)));
            }
            for uniform in link.uniforms.iter().filter(|uniform| uniform.layout.is_none()).map(|it| &it.variable) {
                let Some(glsl) = GlslType::of(uniform.glsl_type.0) else { continue };
                let location = self.location(&Location { program: link.program, name: uniform.name.clone() })?;
                let elements = uniform.size.min(MOST_ELEMENTS) as usize;
                self.gl().ask(&setting(glsl, &location, &vec![0.0; glsl.components() * elements]));
            }
        }
        self.gl().use_program(None);
        Ok(())
    }
}
