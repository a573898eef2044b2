//! Which shader a draw runs, and which of its fragments the user means.

use afterimage_format::{Capture, ObjectId, model::Link};

use super::{Candidate, Invocation, Subject};
use crate::{
    glsl::{Shader, Stage, tree::Storage},
    mesh::Mesh,
    probe::{Fragment, Primitive, Vertex},
    state::State,
};

/// One stage of the program that command `at` draws with. `state` is that after it.
pub fn shader_of(capture: &Capture, state: &State, at: usize, stage: Stage) -> Result<(ObjectId, Shader), String> {
    if let Some(call) = capture.command(at).filter(|call| !call.op.is_draw()) {
        let before = (0..at).rfind(|&it| capture.command(it).is_some_and(|call| call.op.is_draw()));
        let before = before.map(|draw| format!(". The draw before it is command {draw}")).unwrap_or_default();
        return Err(format!("command {at} is {}, which runs no shader{before}", call.op.name()));
    }
    let is_linked = state.link_in_use(capture).is_some_and(|link| link.linked);
    let stages =
        state.program().filter(|_| is_linked).and_then(|program| program.executable.as_ref()).map(|it| &it.stages);
    let found = stages.into_iter().flatten().find(|it| it.shader.stage.0 == stage.gl_enum());
    let found = found.ok_or_else(|| format!("no linked program is in use at command {at}, so no shader runs"))?;
    let (id, parsed) = (found.shader.shader, Shader::parse(stage, &found.source.value, &state.context.extensions));
    Ok((id, parsed.map_err(|fault| format!("{id} cannot be instrumented: {fault}"))?))
}

/// The fragment that `invocation` asks for, and all of them as a list to choose from.
pub fn choose<'a>(
    fragments: &'a [Fragment],
    invocation: &Invocation,
) -> Result<(&'a Fragment, Vec<Candidate>), String> {
    let Subject::Pixel([x, y], index) = invocation.subject else { return Err("a vertex has no fragments".into()) };
    let fits = |&&Fragment { primitive: it, .. }: &&Fragment| {
        let pairs = [(index, it.index), (invocation.instance, it.instance), (invocation.part, it.part)];
        pairs.into_iter().all(|(asked, own)| asked.is_none_or(|asked| asked == own))
    };
    let fitting: Vec<_> = fragments.iter().filter(fits).cloned().collect();
    let chosen = Fragment::visible(&fitting).and_then(|visible| fragments.iter().find(|it| *it == visible));
    let candidate = |fragment: &Fragment| {
        let Primitive { part, instance, index } = fragment.primitive;
        let failed = fragment.failed.map(|test| test.to_string());
        Candidate { primitive: index, instance, part, failed, chosen: chosen == Some(fragment) }
    };
    let candidates: Vec<_> = fragments.iter().map(candidate).collect();
    match chosen {
        Some(chosen) => Ok((chosen, candidates)),
        None if fragments.is_empty() => {
            Err(format!("this draw has no fragment at pixel {x}, {y}. Pixel history lists the draws that do"))
        }
        None => {
            let listed: Vec<_> = candidates.iter().take(20).map(ToString::to_string).collect();
            Err(format!("that primitive is not at pixel {x}, {y}, which has: {}", listed.join("; ")))
        }
    }
}

/// A sentence for each of these variables that the page cannot have given a value.
pub fn unfed(shader: &Shader, link: &Link, variables: impl IntoIterator<Item = usize>) -> Vec<String> {
    let root = |name: &str| name.split(['.', '[']).next().unwrap_or_default().to_string();
    let uniforms = link.uniforms.iter().map(|it| &it.variable.name).chain(link.blocks.iter().map(|it| &it.name));
    let active: Vec<_> =
        uniforms.chain(link.attributes.iter().map(|it| &it.variable.name)).map(|it| root(it)).collect();
    let all = variables.into_iter().map(|variable| &shader.symbols.variables[variable]);
    let given = all
        .filter(|it| it.storage == Storage::Uniform || it.storage == Storage::Input && shader.stage == Stage::Vertex);
    // The instance of a block goes by the block's name.
    let unfed = given.filter(|it| {
        !(it.name.starts_with("gl_") || active.contains(&it.name) || active.contains(&root(&it.ty.to_string())))
    });
    unfed
        .map(|it| format!("The page's program does not use `{}`, so the page could give it no value.", it.name))
        .collect()
}

/// The first vertex that `invocation` fits, in a mesh with these bytes.
pub fn find_vertex(mesh: &Mesh, bytes: &[u8], invocation: &Invocation) -> Result<Vertex, String> {
    let rows = (0..mesh.rows).filter_map(|row| Invocation::of_row(bytes, row));
    let vertices = rows.filter(|row| invocation.part.is_none() || row.part == invocation.part).filter_map(|row| {
        let Subject::Vertex(index) = row.subject else { return None };
        Some(Vertex { part: row.part?, instance: row.instance?, index })
    });
    vertices.clone().find(|it| Subject::Vertex(it.index) == invocation.subject).ok_or_else(|| {
        let indices = vertices.map(|it| it.index);
        match indices.clone().min().zip(indices.max()) {
            Some((least, most)) => {
                format!("the draw does not send that vertex. Those that it sends lie from {least} to {most}")
            }
            None => "the draw sends no such vertices".into(),
        }
    })
}
