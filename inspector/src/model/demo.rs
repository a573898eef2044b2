//! The demo that runs in an iframe, and capturing it.

use futures::future::{Either, select};
use gloo::timers::future::TimeoutFuture;
use js_sys::{Object, Promise, Reflect};
use leptos::{html::Iframe, prelude::*};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, Blob};

use super::App;
use crate::browser::{reason, remembered};

const POLL_MS: u32 = 30;
/// How many polls a demo may take to start, or to draw its next frame.
const PATIENCE: u32 = 30_000 / POLL_MS;

#[wasm_bindgen]
extern "C" {
    type DemoWindow;
    #[wasm_bindgen(method, getter)]
    fn demo(this: &DemoWindow) -> Option<Controls>;
    #[wasm_bindgen(method, getter)]
    fn afterimage(this: &DemoWindow) -> Option<Recorder>;

    pub type Controls;
    #[wasm_bindgen(method)]
    pub fn pause(this: &Controls);
    #[wasm_bindgen(method)]
    pub fn resume(this: &Controls);
    #[wasm_bindgen(method)]
    pub fn step(this: &Controls);
    #[wasm_bindgen(method, getter)]
    pub fn frames(this: &Controls) -> u32;

    type Recorder;
    #[wasm_bindgen(method, catch)]
    fn capture(this: &Recorder, canvas: JsValue, options: &Object) -> Result<Promise, JsValue>;

    type Recording;
    #[wasm_bindgen(method, catch)]
    async fn blob(this: &Recording) -> Result<JsValue, JsValue>;
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Demo {
    pub id: String,
    pub title: String,
    pub summary: String,
}

#[derive(Clone, Copy)]
pub struct Demos {
    pub catalog: StoredValue<Vec<Demo>>,
    pub chosen: RwSignal<String>,
    pub frame: NodeRef<Iframe>,
    pub is_paused: RwSignal<bool>,
    pub is_capturing: RwSignal<bool>,
    pub frames_wanted: RwSignal<u32>,
}

impl Demos {
    pub fn new() -> Self {
        let catalog = serde_json::from_str(include_str!("../../../demos/web/catalog.json")).unwrap_or_default();
        Self {
            catalog: StoredValue::new(catalog),
            chosen: remembered("demo", "lighting".to_string()),
            frame: NodeRef::new(),
            is_paused: RwSignal::new(false),
            is_capturing: RwSignal::new(false),
            frames_wanted: RwSignal::new(1),
        }
    }

    pub fn current(self) -> Option<Demo> {
        let catalog = self.catalog.read_value();
        catalog.iter().find(|demo| demo.id == *self.chosen.read()).or(catalog.first()).cloned()
    }

    fn window(self) -> Option<DemoWindow> {
        Some(self.frame.get_untracked()?.content_window()?.unchecked_into())
    }

    /// `None` until the demo runs.
    pub fn controls(self) -> Option<Controls> {
        self.window()?.demo()
    }

    async fn started(self) -> Result<(Controls, Recorder), JsValue> {
        for _ in 0..PATIENCE {
            TimeoutFuture::new(POLL_MS).await;
            if let Some(controls) = self.controls().filter(|controls| controls.frames() > 0) {
                let recorder = self.window().and_then(|window| window.afterimage());
                return Ok((controls, recorder.ok_or("the page script did not load. Reload this page")?));
            }
        }
        Err("the demo does not run. See what the WebGL support page says".into())
    }

    async fn record(self) -> Result<Blob, JsValue> {
        let ((controls, recorder), options, abort) = (self.started().await?, Object::new(), AbortController::new()?);
        Reflect::set(&options, &"frames".into(), &self.frames_wanted.get_untracked().into())?;
        Reflect::set(&options, &"signal".into(), &abort.signal())?;
        let mut recording = JsFuture::from(recorder.capture(JsValue::UNDEFINED, &options)?);
        let (mut drawn, mut idle) = (None, 0);
        while idle < PATIENCE {
            // A paused demo draws one frame for each step.
            let has_drawn = drawn.replace(controls.frames()) != Some(controls.frames());
            if has_drawn {
                controls.step();
            }
            idle = if has_drawn { 0 } else { idle + 1 };
            if let Either::Left((recorded, _)) = select(&mut recording, TimeoutFuture::new(POLL_MS)).await {
                return Ok(recorded?.unchecked_into::<Recording>().blob().await?.unchecked_into());
            }
        }
        abort.abort();
        Err("the demo draws no more frames. Choose it again".into())
    }
}

impl App {
    pub fn choose_demo(self, id: String) {
        self.demos.chosen.set(id);
        self.demos.is_paused.set(false);
        self.show_home();
    }

    pub fn toggle_demo(self) {
        self.demos.is_paused.update(|paused| *paused = !*paused);
        self.show_home();
    }

    pub fn step_demo(self) {
        self.demos.is_paused.set(true);
        self.demos.controls().inspect(|controls| controls.pause()).inspect(|controls| controls.step());
        self.show_home();
    }

    pub fn capture_demo(self) {
        let (demos, Some(demo)) = (self.demos, untrack(|| self.demos.current())) else { return };
        if demos.is_capturing.get_untracked() {
            return;
        }
        demos.is_capturing.set(true);
        self.attempt("capture", async move {
            let recorded = demos.record().await;
            demos.is_capturing.set(false);
            let now = js_sys::Date::new_0();
            let time = format!("{:02}{:02}{:02}", now.get_hours(), now.get_minutes(), now.get_seconds());
            self.open(format!("{}-{time}.json", demo.id), recorded.map_err(reason)?);
            Ok(())
        });
    }
}
