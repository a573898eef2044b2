//! Rewrites a shader so that it reports on its own run.
//!
//! A shader has room for few outputs, so it runs many times. Its records fill a stream of *slots* of four words, and
//! each run gives out the one slot that it is asked for. Slot 0 says how many there are. A `discard` only ends the
//! stream, so that what came before it can be read.

pub mod cost;
mod finish;
mod printer;
pub mod slots;
mod target;
pub mod trace;
pub mod watch;

pub use printer::Plan;
pub use target::{Index, Target};

use super::Shader;

/// The replay declares `afterimage_ask`, `afterimage_emit` and `afterimage_emit_bits`.
const ASK: &str = "afterimage_ask.x";
/// The page's `main`.
const PAGE_MAIN: &str = "afterimage_page";
const DISCARDED: &str = "afterimage_discarded";

/// Bytes of code. No browser would compile more in useful time.
const MOST_ADDED: usize = 8 << 20;

/// The code around an instrumented shader.
#[derive(Default)]
struct Harness {
    declarations: String,
    /// What runs before the page's `main`, in place of each `discard`, and at the end.
    start: String,
    discard: String,
    end: String,
}

impl Harness {
    fn around(&self, shader: &Shader, plan: &Plan) -> String {
        let Self { declarations, start, discard, end } = self;
        let version = if shader.is_version_3 { "#version 300 es\n" } else { "" };
        let directives: String = shader.directives.iter().map(|directive| format!("{directive}\n")).collect();
        // The page's own directives took as many lines, so its code keeps its line numbers.
        let first_line = 1 + u32::from(shader.is_version_3) + shader.directives.len() as u32;
        let (declarations, helpers, code) =
            (declarations.replace('\n', " "), &plan.helpers, plan.print(shader, first_line));
        format!(
            "{version}{directives}bool {DISCARDED} = false; {declarations} \
             void afterimage_discard() {{ {discard} {DISCARDED} = true; }} {helpers}{code}\n\
             void main() {{ {start} {PAGE_MAIN}(); {end} }}\n"
        )
    }
}
