//! `viewport-mismatch`, `point-size`, `line-width` and `canvas-read`: valid calls that do not do what they seem to.

use afterimage_format::{
    Capture, Op,
    api::{Effect, constants::*},
};

use crate::{
    findings::{
        At, Drawing, Rule, Severity,
        census::Census,
        collector::{Collector, Detail},
        shaders::Shaders,
        wording::{extent2, framebuffer_name, name, number, rectangle, setting, since},
    },
    probe::Area,
    state::Origin,
};

pub const CANVAS_READ_FIX: &str =
    "Read it in the same task as the draws, or create the context with preserveDrawingBuffer: true.";

/// An atlas or a split screen moves its viewport about, or scissors to it. A forgotten one stays at the origin.
pub fn viewport(it: &Drawing, census: &Census, out: &mut Collector) {
    let (Area(viewport @ [x, y, width, height]), whole) = (it.raster.viewport, it.targets.whole());
    // A fractional device pixel ratio rounds either way.
    let is_close = width.abs_diff(whole.0[2]) <= 1 && height.abs_diff(whole.0[3]) <= 1;
    let overflows = width > whole.0[2] || height > whole.0[3];
    // A pool of targets rounds each size up to a power of two.
    let is_pooled = it.targets.framebuffer.is_some()
        && [width, height].map(|side| (side.max(0) as u32).next_power_of_two()) == it.targets.size;
    let is_meant = it.raster.scissors || is_pooled || !overflows && !census.has_one_viewport(it);
    if [x, y] != [0, 0] || is_close || is_meant || it.raster.discards_all {
        return;
    }
    out.add(it.fault(Rule::ViewportMismatch, Severity::Hint).grouped_by(it.targets.framebuffer), || {
        let (origin, target) = (setting(it.state, VIEWPORT, 0).1, framebuffer_name(it.targets.framebuffer));
        let effect =
            if overflows { "the picture is stretched and cut off" } else { "the picture fills only its bottom left" };
        let message = format!(
            "The viewport is {} {}, but {target} is {}, so {effect}.",
            rectangle(viewport),
            since(origin),
            extent2(it.targets.size)
        );
        let fix = format!(
            "Call viewport(0, 0, {}, {}). The viewport follows neither bindFramebuffer nor a resize.",
            whole.0[2], whole.0[3]
        );
        Detail::new(message, fix).caused_by(origin)
    });
}

pub fn points_and_lines(it: &Drawing, shaders: &Shaders, out: &mut Collector) {
    let lacks_size = || shaders.of(it).vertex.as_ref().is_some_and(|source| !source.uses("gl_PointSize"));
    let width = it.state.settings.number(LINE_WIDTH).unwrap_or(1.0);
    match it.draw.mode {
        _ if it.raster.discards_all => {}
        POINTS if lacks_size() => out.add(it.fault(Rule::PointSize, Severity::Hint).grouped_by(it.program()), || {
            let message = format!(
                "The draw is of POINTS, but {} never writes gl_PointSize. GPUs then draw any size, or nothing.",
                name(it.program())
            );
            Detail::new(message, "Set gl_PointSize in the vertex shader, even to 1.0.")
                .caused_by(it.state.current_program.origin)
        }),
        LINES | LINE_LOOP | LINE_STRIP if width >= 1.5 => out.add(it.fault(Rule::LineWidth, Severity::Hint), || {
            let origin = setting(it.state, LINE_WIDTH, 1).1;
            let message = format!(
                "lineWidth is {} {}, but most browsers draw every line 1 pixel wide.",
                number(width),
                since(origin)
            );
            Detail::new(message, "Draw wide lines as triangles.").caused_by(origin)
        }),
        _ => {}
    }
}

pub struct Canvas {
    /// Whether nothing has been drawn since the browser last cleared it.
    is_blank: bool,
}

impl Canvas {
    /// The setup restores only a drawing buffer that held something.
    pub fn new(capture: &Capture) -> Self {
        Self { is_blank: !capture.setup.ops().contains(&Op::restoreDrawingBuffer) }
    }

    pub fn see(&mut self, at @ At { call, state, .. }: &At, out: &mut Collector) {
        let reads = call.op == Op::blitFramebuffer
            || call.op.family() == Op::readPixels
            || call.op.effect() == Effect::Copy && call.number("level").is_some();
        if reads
            && self.is_blank
            && state.read_framebuffer.value.is_none()
            && !state.context.attributes.preserve_drawing_buffer
        {
            out.add(at.fault(Rule::CanvasRead, Severity::Hint).grouped_by(call.op.family()), || {
                let message = format!(
                    "{} reads the canvas, on which nothing has been drawn since the browser presented and cleared it.",
                    call.op.name()
                );
                Detail::new(message, CANVAS_READ_FIX).caused_by(Origin::Default)
            });
        }
        if call.op == Op::present {
            self.is_blank = true;
        } else if call.op.writes_targets() && state.draw_framebuffer.value.is_none() {
            self.is_blank = false;
        }
    }
}
