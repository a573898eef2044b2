//! The context's own state at the start, and the order of the setup.

use afterimage_format::{
    ObjectId, ObjectKind, Op,
    api::{Owner, state::BUFFER_BINDINGS},
    call::{Calls, Outcome, object_word},
    constants::*,
};
use afterimage_gl::{Gl, Result, Step, js, step};
use wasm_bindgen::JsValue;

use super::{Recording, encode::name};
use crate::{context::Context, host, live::NULL};

/// The setup's parts, in order. Each call that goes into `objects` binds what it needs, and leaves no vertex array,
/// framebuffer or feedback object bound, so more can be added at any time.
#[derive(Default)]
pub struct Setup {
    pub objects: Calls,
    /// The default vertex array, framebuffer and feedback object.
    defaults: Calls,
    /// Objects that were deleted before the capture, and may live on in others.
    pub deleted: Vec<ObjectId>,
    /// Begins the transform feedback that was active.
    pub feedback: Calls,
    state: Calls,
}

impl Setup {
    pub fn create(&mut self, id: ObjectId, args: &[f64]) {
        if let Some(op) = Op::creating(id.kind) {
            let position = self.objects.push(op, args);
            self.objects.set_result(position, Outcome::Object(id));
        }
    }

    fn delete(&mut self, id: ObjectId) {
        if let Some(op) = Op::deleting(id.kind) {
            self.objects.push(op, &[object_word(Some(id))]);
        }
    }
}

impl Recording {
    pub fn snapshot_start(&mut self, cx: &Context) -> Result<()> {
        let gl = &cx.gl;
        if cx.late {
            self.note(
                None,
                "the context was made before the Afterimage script ran, so extensions enabled before then are missing"
                    .into(),
            );
        }
        if gl.can(Op::beginPixelLocalStorageWEBGL) {
            self.note(None, "pixel local storage that was set up before the capture is missing".into());
        }
        let borrow = gl.borrow();
        borrow.shield_errors();
        // Contents are tightly packed. The page's own alignment is set at the end.
        self.setup.objects.push(Op::pixelStorei, &[UNPACK_ALIGNMENT.into(), 1.0]);
        self.snapshot_drawing_buffer(gl);
        let defaults = default_containers(gl)?;
        self.setup.defaults = self.encode_steps(cx, defaults)?;
        self.snapshot_active_feedback(cx, NULL, &JsValue::NULL)?;

        let mut steps = gl.borrow().settings()?;
        steps.extend(separate_blending(cx));
        steps.extend(gl.constant_attributes());
        steps.extend(borrow.texture_unit_steps()?);
        self.include_failed_program(cx)?;
        steps.push(self.current_program(cx));
        steps.extend(bindings(cx));
        self.setup.state = self.encode_steps(cx, steps.iter().cloned())?;
        for texture in steps.iter().filter(|step| step.op == Op::bindTexture).filter_map(|step| step.args.last()) {
            self.expose(host::key_of(texture));
        }
        Ok(())
    }

    /// A page whose one `useProgram` failed long ago never names that program again, and yet it is why nothing draws.
    fn include_failed_program(&mut self, cx: &Context) -> Result<()> {
        let is_linked = |program: &JsValue| cx.gl.ask(&step!(getProgramParameter(program, LINK_STATUS))).is_truthy();
        let current = cx.gl.parameter(CURRENT_PROGRAM);
        if current.is_object() && is_linked(&current) {
            return Ok(());
        }
        let linked = cx.tracker.programs.iter().filter(|(_, program)| program.link.is_some()).map(|(&key, _)| key);
        let has_failed = |key: &_| {
            let program = cx.tracker.objects.get(key).filter(|it| !it.deleted).map(|it| it.get());
            program.is_some_and(|program| program.is_object() && !is_linked(&program))
        };
        linked.filter(has_failed).max().map_or(Ok(()), |key| self.touch(cx, key, ObjectKind::Program).map(drop))
    }

    /// A program stays current when relinking it fails, but cannot be made current like that.
    fn current_program(&mut self, cx: &Context) -> Step {
        let current = cx.gl.parameter(CURRENT_PROGRAM);
        if current.is_object() && cx.gl.ask(&step!(getProgramParameter(&current, LINK_STATUS))).is_falsy() {
            let message =
                "it was current although its last link had failed, so the replay starts with no current program";
            self.note(name(cx, host::key_of(&current), ObjectKind::Program), message.into());
            return step!(useProgram(JsValue::NULL));
        }
        step!(useProgram(current))
    }

    fn snapshot_drawing_buffer(&mut self, gl: &Gl) {
        let images = [COLOR, DEPTH, STENCIL].map(|aspect| Some((aspect, gl.drawing_buffer(aspect)?)));
        self.expect_drawing_buffer(images.iter().flatten());
        if let [Some((_, color)), ..] = &images
            && !matches!(color.format.internal, RGBA8 | RGB8)
        {
            self.setup
                .objects
                .push(Op::drawingBufferStorage, &[color.format.internal, color.size[0], color.size[1]].map(f64::from));
        }
    }

    pub(super) fn finish_setup(&mut self, cx: &Context) {
        self.finish_shaders();
        let setup = &mut self.setup;
        setup.objects.append(&setup.defaults);
        let (programs, others): (Vec<_>, Vec<_>) = setup.deleted.iter().partition(|id| id.kind == ObjectKind::Program);
        // Deleting a buffer takes it out of the bound vertex array, so the default one must not be bound.
        let aside = ObjectId::new(ObjectKind::VertexArray, u32::MAX);
        let sets_aside =
            cx.gl.can(Op::bindVertexArray) && others.iter().any(|id: &ObjectId| id.kind == ObjectKind::Buffer);
        if sets_aside {
            setup.create(aside, &[]);
            setup.objects.push(Op::bindVertexArray, &[object_word(Some(aside))]);
        }
        others.into_iter().chain(sets_aside.then_some(aside)).for_each(|id| setup.delete(id));
        setup.objects.append(&setup.feedback);
        setup.objects.append(&setup.state);
        // A deleted program lives only while it is current.
        programs.into_iter().for_each(|id| setup.delete(id));
        if !cx.gl.is_webgl2() {
            setup.objects.respell(|op| webgl1_spelling(op).unwrap_or(op));
        }
    }
}

/// The extension function that does in WebGL 1 what a WebGL 2 function does.
fn webgl1_spelling(op: Op) -> Option<Op> {
    let is_spelling = |other: &Op| other.family() == op && matches!(other.function().owner, Owner::Extension(_));
    (op.function().owner == Owner::WebGl2).then(|| Op::ALL.iter().copied().find(is_spelling))?
}

fn default_containers(gl: &Gl) -> Result<Vec<Step>> {
    let borrow = gl.borrow();
    borrow.set(step!(bindFramebuffer(FRAMEBUFFER, JsValue::NULL)))?;
    let mut steps = gl.buffer_choice_steps();
    if gl.can(Op::bindVertexArray) {
        borrow.set(step!(bindVertexArray(JsValue::NULL)))?;
    }
    steps.extend(gl.vertex_array_steps(gl.uint(MAX_VERTEX_ATTRIBS)));
    if gl.is_webgl2() {
        borrow.pause_feedback()?;
        borrow.set(step!(bindTransformFeedback(TRANSFORM_FEEDBACK, JsValue::NULL)))?;
        steps.extend(gl.indexed_buffer_steps(TRANSFORM_FEEDBACK_BUFFER));
    }
    Ok(steps)
}

fn separate_blending(cx: &Context) -> Vec<Step> {
    let Some(blending) = cx.tracker.blending else { return Vec::new() };
    let switch = |index: u32| {
        Step::new(
            if blending >> index & 1 == 1 { Op::enableiOES } else { Op::disableiOES },
            &[BLEND.into(), index.into()],
        )
    };
    (1..cx.gl.uint(MAX_DRAW_BUFFERS)).map(switch).collect()
}

fn bindings(cx: &Context) -> Vec<Step> {
    let gl = &cx.gl;
    let mut steps = vec![step!(bindRenderbuffer(RENDERBUFFER, gl.parameter(RENDERBUFFER_BINDING)))];
    if gl.can(Op::bindVertexArray) {
        steps.push(step!(bindVertexArray(gl.bound_vertex_array())));
    }
    if gl.is_webgl2() {
        steps.push(step!(bindTransformFeedback(TRANSFORM_FEEDBACK, gl.parameter(TRANSFORM_FEEDBACK_BINDING))));
        steps.extend(gl.indexed_buffer_steps(UNIFORM_BUFFER));
        steps.push(step!(bindFramebuffer(READ_FRAMEBUFFER, gl.bound_framebuffer(READ_FRAMEBUFFER))));
    }
    steps.push(step!(bindFramebuffer(gl.framebuffer_target(DRAW_FRAMEBUFFER), gl.bound_framebuffer(DRAW_FRAMEBUFFER))));
    // The index buffer belongs to the vertex array.
    let buffers =
        BUFFER_BINDINGS.iter().filter(|binding| binding.target != ELEMENT_ARRAY_BUFFER && gl.has(binding.owner));
    steps.extend(buffers.map(|binding| step!(bindBuffer(binding.target, gl.parameter(binding.pname)))));
    steps.extend(open_queries(gl));
    if gl.is_webgl2()
        && gl.parameter(TRANSFORM_FEEDBACK_ACTIVE).is_truthy()
        && gl.parameter(TRANSFORM_FEEDBACK_PAUSED).is_falsy()
    {
        steps.push(step!(resumeTransformFeedback()));
    }
    steps
}

fn open_queries(gl: &Gl) -> Vec<Step> {
    let counters = [ANY_SAMPLES_PASSED, ANY_SAMPLES_PASSED_CONSERVATIVE, TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN];
    let has_timer = gl.can(Op::queryCounterEXT);
    let targets = counters.into_iter().filter(|_| gl.is_webgl2()).chain(has_timer.then_some(TIME_ELAPSED_EXT));
    let open = |target| {
        js::object::<JsValue>(gl.owners_query(gl.get_query(target, CURRENT_QUERY)))
            .map(|query| step!(beginQuery(target, query)))
    };
    targets.filter_map(open).collect()
}
