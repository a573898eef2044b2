//! Counts the statements that each fragment runs, and the texture reads that it makes.

use super::{DISCARDED, Harness, Plan};
use crate::glsl::{
    Shader, builtins,
    tree::{ExprKind, Kind},
};

/// The shader that gives out both counts. They are those of the fragment's trace, up to any `discard`.
pub fn source(shader: &Shader) -> String {
    let (mut plan, one) = (Plan::default(), "afterimage_cost.x++; ");
    for block in shader.reached().into_iter().flat_map(|definition| definition.body.all()) {
        for (index, statement) in block.statements.iter().enumerate().filter(|(_, statement)| statement.acts()) {
            match statement.kind {
                Kind::Loop => plan.at_gap(&statement.blocks[0], 0, one),
                _ => plan.at_gap(block, index, one),
            }
            for expr in statement.all_exprs() {
                if matches!(&expr.kind, ExprKind::Builtin(name) if builtins::reads_texture(name)) {
                    plan.wrap(expr, "(afterimage_cost.y++, ");
                }
            }
        }
    }
    let discard = format!("afterimage_total = {DISCARDED} ? afterimage_total : afterimage_cost;");
    let declarations = "highp vec2 afterimage_cost = vec2(0), afterimage_total = vec2(0);".into();
    let end = format!("{discard} afterimage_emit(vec4(afterimage_total, 0, 0));");
    Harness { declarations, start: String::new(), discard, end }.around(shader, &plan)
}
