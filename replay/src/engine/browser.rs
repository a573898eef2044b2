//! Questions about the browser that replays.

use afterimage_analysis::{
    protocol::Opened,
    reports::{Entry, Report, Section},
    text::Line,
};
use afterimage_format::{Capture, constants::*};
use afterimage_gl::{Gl, Result, js, step};
use web_sys::OffscreenCanvas;

use crate::player::{self, Canvas};

pub(super) fn opened(capture: &Capture) -> Result<Opened> {
    let (renderer, shortfalls) = player::shortfalls(capture)?;
    Ok(Opened { renderer, shortfalls, notes: capture.notes.clone() })
}

pub(super) fn translate(capture: &Capture, stage: u32, source: &str) -> Result<String> {
    let canvas = Canvas::like(&capture.context)?;
    canvas.enable("WEBGL_debug_shaders");
    let shader = canvas.gl.run(&step!(createShader(stage)))?;
    canvas.gl.run(&step!(shaderSource(&shader, source)))?;
    canvas.gl.run(&step!(compileShader(&shader)))?;
    let translated = canvas.gl.run(&step!(getTranslatedShaderSource(&shader)));
    let text = translated.map_err(|_| "this browser does not show its translations: it lacks WEBGL_debug_shaders")?;
    Ok(text
        .as_string()
        .filter(|text| !text.is_empty())
        .ok_or("the browser has no translation, as the shader does not compile here")?)
}

pub(super) fn support() -> Report {
    Report([("WebGL 2", "webgl2"), ("WebGL 1", "webgl")].into_iter().flat_map(|(name, id)| version(name, id)).collect())
}

fn version(name: &str, id: &str) -> Vec<Section> {
    let Ok(Some(context)) = OffscreenCanvas::new(1, 1).and_then(|canvas| canvas.get_context(id)) else {
        let advice = Line::new().warning("no. Turn on graphics acceleration in the browser's settings, or update it");
        return vec![Section::new(name, [Entry::new("Available", advice)])];
    };
    let gl = Gl::new(&context.into());
    let text = |pname| gl.parameter(pname).as_string().unwrap_or_default();
    let about = [
        Entry::text("Available", "yes"),
        Entry::text("Renderer", gl.renderer()),
        Entry::text("Version", text(VERSION)),
        Entry::text("Shading language", text(SHADING_LANGUAGE_VERSION)),
    ];
    let limits = gl.limits().into_iter().map(|(limit, value)| Entry::new(limit, Line::new().number(value)));
    let ranges = [MAX_VIEWPORT_DIMS, ALIASED_POINT_SIZE_RANGE, ALIASED_LINE_WIDTH_RANGE].map(|pname| {
        let ends: Vec<_> = js::spread(gl.parameter(pname)).iter().map(|end| js::number(end).to_string()).collect();
        Entry::new(Line::new().constant(pname), Line::new().number(ends.join(", ")))
    });
    let extensions = gl.get_supported_extensions().into_iter().flatten().filter_map(|name| name.as_string());
    vec![
        Section { starts_column: true, ..Section::new(name, about) },
        Section::new(format!("{name} limits"), limits.chain(ranges)),
        Section::new(format!("{name} extensions"), extensions.map(|name| Entry::new(name, Line::new()))),
    ]
}
