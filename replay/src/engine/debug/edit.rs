//! Builds edited shaders, and saves a capture with its edits.

use afterimage_analysis::debugger::{
    bake,
    revision::{self, Recipe, Revision, ShaderEdit},
};
use afterimage_format::{
    Arg, Capture, Op,
    constants::*,
    model::{Link, LinkedShader},
};
use afterimage_gl::{Fault, Gl, Result};
use js_sys::Array;
use wasm_bindgen::JsValue;

use crate::{
    engine::Session,
    player::{Canvas, Player},
};

/// On a context of its own, so that a source with errors costs no replay.
pub fn build(session: &mut Session, edits: &[ShaderEdit]) -> Result<Revision> {
    let capture = session.recorded().clone();
    let canvas = Canvas::sized(&capture.context, [1, 1])?;
    session.tracker.seek(usize::MAX).context.extensions.iter().for_each(|name| canvas.enable(name));
    let recipes = revision::recipes(&capture, edits);
    let links = recipes.iter().map(|recipe| Ok(recipe.made(link(&canvas.gl, recipe)?))).collect::<Result<_>>()?;
    Ok(Revision { edits: edits.to_vec(), links, ..Revision::default() })
}

fn link(gl: &Gl, recipe: &Recipe) -> Result<Link> {
    let program = gl.create_program().ok_or("the context was lost")?;
    let mut shaders = Vec::new();
    for (old, source) in recipe.old.shaders.iter().zip(&recipe.sources) {
        let shader = gl.create_shader(old.stage.0).ok_or("the context was lost")?;
        gl.shader_source(&shader, source);
        gl.compile_shader(&shader);
        gl.attach_shader(&program, &shader);
        let compiled = gl.get_shader_parameter(&shader, COMPILE_STATUS).is_truthy();
        shaders.push(LinkedShader { compiled, log: gl.get_shader_info_log(&shader).unwrap_or_default(), ..*old });
    }
    for call in &recipe.preparations {
        match (call.op, &call.args().map(|(_, argument)| argument).collect::<Vec<_>>()[..]) {
            (Op::bindAttribLocation, &[_, Arg::Int(index), Arg::Text(name)]) => {
                gl.bind_attrib_location(&program, index as u32, name);
            }
            (_, [_, Arg::Texts(names), Arg::Enum(mode, _)]) if gl.is_webgl2() => {
                let names: Array = names.iter().copied().map(JsValue::from).collect();
                gl.transform_feedback_varyings(&program, &names, *mode);
            }
            _ => {}
        }
    }
    // The page's vertex arrays count on these.
    for attribute in recipe.old.attributes.iter().filter(|attribute| attribute.location >= 0) {
        gl.bind_attrib_location(&program, attribute.location as u32, &attribute.variable.name);
    }
    gl.link_program(&program);
    Ok(Link { shaders, ..gl.reflect(recipe.old.program, &program) })
}

pub fn edited_capture(session: &Session) -> Result<Capture> {
    let (capture, patches) = (session.capture(), session.tracker.patches());
    let mut player = Player::new(session.source().clone(), patches.clone())?;
    let pictures = capture.frames.iter().map(|frame| player.seek(frame.calls.end).and_then(|()| player.picture()));
    bake(capture, patches, &pictures.collect::<Result<Vec<_>>>()?).map_err(Fault)
}
