//! Times each draw, clear and copy over several replays.

use std::rc::Rc;

use afterimage_analysis::{
    edit::Patches,
    outline::Outline,
    statistics::timing::{self, Method, Timing},
};
use afterimage_format::{api::Effect, constants::*};
use afterimage_gl::{Result, js, step};
use wasm_bindgen::{JsValue, prelude::wasm_bindgen};
use web_sys::WebGlQuery;

use super::Session;
use crate::player::{Player, Source};

const REPLAYS: usize = 5;
/// A slow capture gets fewer replays.
const BUDGET_MS: f64 = 10_000.0;
const TIMER_EXTENSIONS: [&str; 2] = ["EXT_disjoint_timer_query", "EXT_disjoint_timer_query_webgl2"];

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

pub(super) struct Stopwatch {
    /// Ours alone, since it gets extensions that the page did not have.
    player: Player,
    source: Rc<Source>,
    fenced: bool,
    spans: Vec<Vec<usize>>,
    /// One for each span, from a replay whose results are yet to come.
    queries: Vec<WebGlQuery>,
    samples: Vec<Vec<f64>>,
    started: f64,
}

impl Stopwatch {
    /// Replays once untimed, since drivers compile a shader at its first draw.
    pub fn new(outline: &Outline, session: &Session, fenced: bool) -> Result<Self> {
        let (capture, mut patches) = (session.capture(), Patches::clone(session.tracker.patches()));
        patches.skipped.extend(timing::own_timers(capture));
        let (source, spans) = (session.source().clone(), timing::spans(capture, outline));
        let mut player = Player::new(source.clone(), Rc::new(patches))?;
        player.seek(capture.calls.len())?;
        Ok(Self { player, source, fenced, spans, queries: Vec::new(), samples: Vec::new(), started: now() })
    }

    pub fn step(&mut self) -> Result<Timing> {
        self.collect();
        let is_late = now() - self.started > BUDGET_MS;
        let is_done = self.samples.len() >= if is_late { 1 } else { REPLAYS };
        if is_late && !is_done && now() - self.started > 3.0 * BUDGET_MS {
            // Some drivers offer timer queries and never give a valid result.
            (self.fenced, self.queries) = (true, Vec::new());
        }
        if !is_done && self.queries.is_empty() {
            self.replay()?;
        }
        if self.player.gl().is_context_lost() {
            return Err("the context was lost while it was being timed".into());
        }
        Ok(Timing {
            method: if self.fenced { Method::Fenced } else { Method::TimerQueries },
            renderer: self.player.gl().renderer(),
            replays: self.samples.len(),
            is_done,
            run_length: self.spans.iter().map(Vec::len).max().unwrap_or(1),
            commands: Timing::medians(&self.spans, &self.samples),
        })
    }

    /// Takes the results of the last replay's queries, if they are in.
    fn collect(&mut self) {
        let gl = self.player.gl();
        if self.queries.is_empty()
            || !self.queries.iter().all(|it| gl.get_query_parameter(it, QUERY_RESULT_AVAILABLE).is_truthy())
        {
            return;
        }
        let times =
            self.queries.iter().map(|query| js::number(&gl.get_query_parameter(query, QUERY_RESULT)) / 1e6).collect();
        self.samples.extend((!gl.parameter(GPU_DISJOINT_EXT).is_truthy()).then_some(times));
        self.queries.drain(..).for_each(|query| gl.delete_query(Some(&query)));
    }

    /// Runs the frames again as a page would run its next, with its shaders warm. That needs the objects that they began with.
    fn rewind(&mut self) -> Result<()> {
        if self.source.capture.calls.ops().iter().any(|op| op.effect() == Effect::Delete) {
            self.player = Player::new(self.source.clone(), self.player.patches().clone())?;
        }
        self.player.repeat();
        let gl = self.player.gl();
        for name in TIMER_EXTENSIONS {
            gl.get_extension(name).ok().flatten().inspect(|extension| gl.add_extension(name, extension));
        }
        self.fenced |= self.spans.is_empty() || !TIMER_EXTENSIONS.iter().any(|name| gl.has_extension(name));
        Ok(())
    }

    fn replay(&mut self) -> Result<()> {
        self.rewind()?;
        let (capture, mut times) = (self.source.capture.clone(), Vec::new());
        let fence = Fence::new(&self.player)?;
        for span in &self.spans {
            let [first, last] = [span.first(), span.last()].map(|command| capture.position(*command?));
            let Some((first, last)) = first.zip(last) else { continue };
            self.player.seek(first)?;
            if self.fenced {
                let start = fence.wait(&self.player)?;
                self.player.seek(last + 1)?;
                let end = fence.wait(&self.player)?;
                // A wait with nothing to wait for tells how much of that time was the wait's own.
                times.push((end - start - (fence.wait(&self.player)? - end)).max(0.0));
            } else {
                let query = self.player.gl().create_query().ok_or("the context was lost")?;
                self.player.gl().begin_query(TIME_ELAPSED_EXT, &query);
                self.player.seek(last + 1)?;
                self.player.gl().end_query(TIME_ELAPSED_EXT);
                self.queries.push(query);
            }
        }
        self.player.seek(capture.calls.len())?;
        self.player.gl().flush();
        self.samples.extend(self.fenced.then_some(times));
        Ok(())
    }
}

/// A framebuffer of one pixel. Browsers return from `finish` at once, but reading a pixel waits for all earlier work.
struct Fence(JsValue);

impl Fence {
    fn new(player: &Player) -> Result<Self> {
        let gl = player.gl().borrow();
        let (framebuffer, storage) = (gl.run(&step!(createFramebuffer()))?, gl.run(&step!(createRenderbuffer()))?);
        gl.set(step!(bindFramebuffer(FRAMEBUFFER, &framebuffer)))?;
        gl.set(step!(bindRenderbuffer(RENDERBUFFER, &storage)))?;
        gl.renderbuffer_storage(RENDERBUFFER, RGBA4, 1, 1);
        gl.run(&step!(framebufferRenderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, &storage)))?;
        Ok(Self(framebuffer))
    }

    /// Returns the time at which the GPU was idle.
    fn wait(&self, player: &Player) -> Result<f64> {
        let gl = player.gl().borrow();
        gl.plain_transfers()?;
        gl.set(step!(bindFramebuffer(FRAMEBUFFER, &self.0)))?;
        gl.run(&step!(readPixels(0, 0, 1, 1, RGBA, UNSIGNED_BYTE, js::allocate(4)?)))?;
        Ok(now())
    }
}
