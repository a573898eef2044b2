//! Contexts like the page's.

use afterimage_format::{Capture, Op, api::GlEnum, call::Outcome, constants::*, model::Context};
use afterimage_gl::{Fault, Gl, Result};
use js_sys::JSON;
use serde_json::Value;
use web_sys::OffscreenCanvas;

pub struct Canvas {
    pub element: OffscreenCanvas,
    pub gl: Gl,
}

impl Canvas {
    /// With the page's extensions and no others: one more can cure the bug being looked for.
    pub fn like(context: &Context) -> Result<Self> {
        let canvas = Self::sized(context, [context.width, context.height])?;
        context.extensions.iter().for_each(|name| canvas.enable(name));
        Ok(canvas)
    }

    pub fn sized(context: &Context, [width, height]: [u32; 2]) -> Result<Self> {
        let attributes =
            JSON::parse(&serde_json::to_string(&context.attributes).map_err(|error| Fault(error.to_string()))?)?;
        let element = OffscreenCanvas::new(width, height)?;
        let made = element
            .get_context_with_context_options(if context.webgl == 2 { "webgl2" } else { "webgl" }, &attributes)?;
        let missing = || {
            Fault(format!(
                "this browser gives no WebGL {} context in a worker. Turn WebGL on, or use another browser",
                context.webgl
            ))
        };
        Ok(Self { gl: Gl::new(&made.ok_or_else(missing)?.into()).expendable(), element })
    }

    pub fn enable(&self, name: &str) {
        if let Ok(Some(extension)) = self.gl.get_extension(name) {
            self.gl.add_extension(name, &extension);
        }
    }
}

/// Browsers keep only about 16 contexts, and collect dropped ones late.
impl Drop for Canvas {
    fn drop(&mut self) {
        self.enable("WEBGL_lose_context");
        let _ = self.gl.call(Op::loseContext, &js_sys::Array::new());
    }
}

pub fn was_granted(result: Option<&Outcome>) -> bool {
    result != Some(&Outcome::Value(Value::Bool(false)))
}

/// The renderer that would replay, and a sentence for each way in which it offers less than the page had.
pub fn shortfalls(capture: &Capture) -> Result<(String, Vec<String>)> {
    let canvas = Canvas::sized(&capture.context, [1, 1])?;
    let requests = (0..)
        .zip(capture.calls.ops())
        .filter(|&(position, &op)| op == Op::getExtension && was_granted(capture.calls.result(position)));
    let mut extensions: Vec<_> = requests.filter_map(|(position, _)| capture.call(position)?.text("name")).collect();
    extensions.extend(capture.context.extensions.iter().map(String::as_str));
    extensions.sort_unstable();
    extensions.dedup();
    extensions.retain(|name| !matches!(canvas.gl.get_extension(name), Ok(Some(_))));
    let mut found: Vec<_> =
        extensions.iter().map(|name| format!("The page enabled {name}, which this browser lacks.")).collect();

    for (name, here) in canvas.gl.limits() {
        let Some(&there) = capture.context.limits.get(&name) else { continue };
        if if name == GlEnum(UNIFORM_BUFFER_OFFSET_ALIGNMENT) { here > there } else { here < there } {
            found.push(format!("{name} is {here} here, and was {there} for the page."));
        }
    }
    let (here, there) = (canvas.gl.attributes(), capture.context.attributes);
    let attributes = [
        ("antialias", here.antialias, there.antialias),
        ("depth", here.depth, there.depth),
        ("stencil", here.stencil, there.stencil),
    ];
    let missing = attributes.into_iter().filter(|&(_, here, there)| there && !here);
    found.extend(missing.map(|(name, ..)| format!("The page's context had {name}, which this browser does not give.")));
    Ok((canvas.gl.renderer(), found))
}
