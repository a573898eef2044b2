//! The frame loop: keeps the drawing buffer the size of the canvas, outlives a lost context, and offers `window.demo`.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use glam::{Vec2, vec2};
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::prelude::*;
use web_sys::WebGlContextAttributes;

use super::{Demo, Frame, Gl, Input, Page, Result, input};

/// Where every demo's clock starts, and where `&still` keeps it.
const START_TIME: f32 = 2.0;
const STEP_SECONDS: f32 = 1.0 / 60.0;
/// A hidden tab gets no frames, and should not leap ahead when it returns.
const LONGEST_FRAME_SECONDS: f32 = 0.25;

#[derive(Default)]
struct Playback {
    paused: Cell<bool>,
    steps_owed: Cell<u32>,
    frames: Cell<u32>,
}

impl Playback {
    /// How many seconds the coming frame covers, or `None` if it is not to be drawn.
    fn advance(&self, real_seconds: f32) -> Option<f32> {
        if !self.paused.get() {
            return Some(real_seconds.min(LONGEST_FRAME_SECONDS));
        }
        self.steps_owed.set(self.steps_owed.get().checked_sub(1)?);
        Some(STEP_SECONDS)
    }
}

/// `window.demo`, which exists once the first frame is drawn.
#[wasm_bindgen]
#[derive(Default)]
pub struct Controls(Rc<Playback>);

#[wasm_bindgen]
impl Controls {
    pub fn pause(&self) {
        self.0.paused.set(true);
    }

    pub fn resume(&self) {
        self.0.paused.set(false);
        self.0.steps_owed.set(0);
    }

    /// While paused, draws one frame on the next animation frame.
    pub fn step(&self) {
        if self.0.paused.get() {
            self.0.steps_owed.update(|steps| steps + 1);
        }
    }

    /// How many frames have been drawn.
    #[wasm_bindgen(getter)]
    pub fn frames(&self) -> u32 {
        self.0.frames.get()
    }
}

pub fn start<D: Demo>(page: &Page) -> Result<()> {
    let gl = context::<D>(page)?;
    page.hint.set_text_content(Some(D::HINT));
    let runner = Runner::<D> {
        state: D::state(page)?,
        demo: None,
        context_was_lost: watch_for_loss(page),
        input: input::listen(page),
        playback: Rc::default(),
        still: page.query.has("still"),
        time: START_TIME,
        previous_timestamp: None,
        page: page.clone(),
        gl,
    };
    runner.request_frame()
}

fn context<D: Demo>(page: &Page) -> Result<Gl> {
    let attributes = WebGlContextAttributes::new();
    D::configure(&attributes);
    let version = D::WEBGL_VERSION;
    let context =
        page.canvas.get_context_with_context_options(if version == 1 { "webgl" } else { "webgl2" }, &attributes)?;
    let advice = "Turn on graphics acceleration in the browser's settings, or update the browser and the graphics \
                  driver. chrome://gpu (Chrome, Edge) or about:support (Firefox) says why it is off.";
    Ok(context
        .ok_or(format!("This demo needs WebGL {version}, which is not available here.\n\n{advice}"))?
        .unchecked_into())
}

fn watch_for_loss(page: &Page) -> Rc<Cell<bool>> {
    let was_lost = Rc::new(Cell::new(false));
    let (flag, covered) = (Rc::clone(&was_lost), page.clone());
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&page.canvas, "webglcontextlost", options, move |event| {
        // Without this, the browser never restores the context.
        event.prevent_default();
        flag.set(true);
        covered.show_message("The WebGL context was lost. The demo goes on when it is restored; if not, reload.");
    })
    .forget();
    was_lost
}

struct Runner<D: Demo> {
    page: Page,
    gl: Gl,
    state: D::State,
    demo: Option<D>,
    context_was_lost: Rc<Cell<bool>>,
    input: Rc<RefCell<Input>>,
    playback: Rc<Playback>,
    still: bool,
    time: f32,
    previous_timestamp: Option<f64>,
}

impl<D: Demo> Runner<D> {
    fn request_frame(mut self) -> Result<()> {
        let window = self.page.window.clone();
        let callback = Closure::once_into_js(move |timestamp: f64| match self.tick(timestamp) {
            // Anything may fail on a lost context, and is tried again once it is restored.
            Err(error) if !self.gl.is_context_lost() => {
                self.page.show_error(&error);
                Err(error)
            }
            _ => self.request_frame(),
        });
        window.request_animation_frame(callback.unchecked_ref()).map(drop)
    }

    fn tick(&mut self, timestamp: f64) -> Result<()> {
        let previous = self.previous_timestamp.replace(timestamp).unwrap_or(timestamp);
        if self.gl.is_context_lost() {
            return Ok(());
        }
        if self.context_was_lost.take() {
            self.demo = None;
            self.page.show_message("");
        }
        match self.playback.advance((timestamp - previous) as f32 / 1000.0) {
            Some(elapsed) => self.draw(elapsed),
            // A restored context is blank, so even a paused demo draws its picture again.
            None if self.demo.is_none() => self.draw(0.0),
            None => Ok(()),
        }
    }

    fn draw(&mut self, elapsed: f32) -> Result<()> {
        if !self.still {
            self.time += elapsed;
        }
        let pixel_ratio = self.page.window.device_pixel_ratio() as f32;
        let resized = self.fit_canvas(pixel_ratio) || self.demo.is_none();
        // The browser may grant a smaller buffer than the canvas asks for.
        let size = vec2(self.gl.drawing_buffer_width() as f32, self.gl.drawing_buffer_height() as f32);
        let input = self.input.borrow_mut().take();
        let frame = Frame { size, pixel_ratio, resized, time: self.time, elapsed, input };
        let demo = match &mut self.demo {
            Some(demo) => demo,
            None => self.demo.insert(D::new(&self.gl)?),
        };
        demo.draw(&self.gl, &mut self.state, &frame)?;

        self.playback.frames.update(|frames| frames + 1);
        if self.playback.frames.get() == 1 {
            js_sys::Reflect::set(&self.page.window, &"demo".into(), &Controls(Rc::clone(&self.playback)).into())?;
        }
        Ok(())
    }

    /// Gives the canvas one pixel for each device pixel that it covers. Returns whether its size changed.
    fn fit_canvas(&self, pixel_ratio: f32) -> bool {
        let canvas = &self.page.canvas;
        let shown = vec2(canvas.client_width() as f32, canvas.client_height() as f32);
        let [width, height] = (shown * pixel_ratio).round().max(Vec2::ONE).to_array().map(|side| side as u32);
        let changed = (canvas.width(), canvas.height()) != (width, height);
        if changed {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paused_demo_draws_one_frame_for_each_step() {
        let controls = Controls::default();
        controls.step();
        controls.pause();
        assert_eq!(controls.0.advance(0.1), None);
        controls.step();
        controls.step();
        assert_eq!([0.1; 3].map(|seconds| controls.0.advance(seconds)), [Some(STEP_SECONDS), Some(STEP_SECONDS), None]);
        controls.resume();
        assert_eq!(controls.0.advance(0.1), Some(0.1));
        assert_eq!(controls.0.advance(60.0), Some(LONGEST_FRAME_SECONDS));
    }
}
