//! Gathers pointer and keyboard events between frames, so that a demo reads them in `draw`.

use std::{cell::RefCell, rc::Rc};

use glam::{Vec2, vec2};
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Event, EventTarget, HtmlCanvasElement, KeyboardEvent, PointerEvent, WheelEvent};

use super::Page;

/// What the user did since the previous frame. Positions are in clip space.
#[derive(Clone, Default)]
pub struct Input {
    /// Where the pointer was last seen.
    pub pointer: Option<Vec2>,
    /// Where the main button went down.
    pub presses: Vec<Vec2>,
    /// Where the pointer last was with the main button down.
    pub held_at: Option<Vec2>,
    /// How far it moved with the main button down.
    pub drag: Vec2,
    /// Wheel travel in CSS pixels, positive towards the user.
    pub wheel: f32,
    dragging: bool,
    keys_down: Vec<String>,
    /// Keeps a tap that began and ended between two frames.
    keys_tapped: Vec<String>,
}

/// Canvas coordinates count pixels down from the top left; clip space runs from -1 to 1, with y up.
pub fn canvas_to_clip(position: Vec2, canvas_size: Vec2) -> Vec2 {
    (position / canvas_size * 2.0 - 1.0) * vec2(1.0, -1.0)
}

impl Input {
    /// -1, 0 or 1, from two keys named by their `KeyboardEvent.code`.
    pub fn axis(&self, negative: &str, positive: &str) -> f32 {
        let down = |code| f32::from(self.keys_down.iter().chain(&self.keys_tapped).any(|key| key == code));
        down(positive) - down(negative)
    }

    /// Hands over this frame's input, and keeps only what is still held.
    pub(super) fn take(&mut self) -> Self {
        let held = Self {
            pointer: self.pointer,
            dragging: self.dragging,
            keys_down: self.keys_down.clone(),
            ..Self::default()
        };
        std::mem::replace(self, held)
    }

    fn press(&mut self, at: Vec2) {
        (self.pointer, self.held_at, self.dragging) = (Some(at), Some(at), true);
        self.presses.push(at);
    }

    fn move_to(&mut self, at: Vec2) {
        if let Some(previous) = self.pointer.replace(at)
            && self.dragging
        {
            self.drag += at - previous;
            self.held_at = Some(at);
        }
    }

    fn set_key(&mut self, code: String, down: bool) {
        self.keys_down.retain(|key| *key != code);
        if down {
            self.keys_tapped.push(code.clone());
            self.keys_down.push(code);
        }
    }
}

pub(super) fn listen(page: &Page) -> Rc<RefCell<Input>> {
    let input = Rc::default();
    let canvas = page.canvas.clone();
    on(&input, &page.canvas, "pointerdown", move |input, event: &PointerEvent| {
        if event.button() == 0 {
            // Capture lets a drag leave the frame. It is refused for synthetic events, which do not need it.
            canvas.set_pointer_capture(event.pointer_id()).ok();
            input.press(position(&canvas, event));
        }
    });
    let canvas = page.canvas.clone();
    on(&input, &page.canvas, "pointermove", move |input, event| input.move_to(position(&canvas, event)));
    for end in ["pointerup", "pointercancel"] {
        on(&input, &page.canvas, end, |input, _: &Event| input.dragging = false);
    }
    on(&input, &page.canvas, "wheel", |input, event: &WheelEvent| {
        event.prevent_default();
        input.wheel += event.delta_y() as f32;
    });
    on(&input, &page.window, "keydown", |input, event: &KeyboardEvent| input.set_key(event.code(), true));
    on(&input, &page.window, "keyup", |input, event: &KeyboardEvent| input.set_key(event.code(), false));
    // A key released after the focus has left sends no `keyup` here.
    on(&input, &page.window, "blur", |input, _: &Event| input.keys_down.clear());
    input
}

fn on<E: JsCast>(
    input: &Rc<RefCell<Input>>,
    target: &EventTarget,
    name: &'static str,
    handle: impl Fn(&mut Input, &E) + 'static,
) {
    let input = Rc::clone(input);
    EventListener::new_with_options(target, name, EventListenerOptions::enable_prevent_default(), move |event| {
        handle(&mut input.borrow_mut(), event.unchecked_ref());
    })
    .forget();
}

/// Events and `clientWidth` are both in CSS pixels, so the device pixel ratio cancels out.
fn position(canvas: &HtmlCanvasElement, event: &PointerEvent) -> Vec2 {
    let size = vec2(canvas.client_width() as f32, canvas.client_height() as f32);
    canvas_to_clip(vec2(event.offset_x() as f32, event.offset_y() as f32), size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn canvas_corners_become_clip_corners() {
        let size = vec2(400.0, 100.0);
        assert_eq!(canvas_to_clip(Vec2::ZERO, size), vec2(-1.0, 1.0));
        assert_eq!(canvas_to_clip(size, size), vec2(1.0, -1.0));
        assert_eq!(canvas_to_clip(vec2(300.0, 50.0), size), vec2(0.5, 0.0));
    }

    #[test]
    fn only_movement_with_the_button_down_drags() {
        let mut input = Input::default();
        input.move_to(Vec2::NEG_ONE);
        input.move_to(Vec2::ZERO);
        input.press(Vec2::ZERO);
        input.move_to(Vec2::X);
        assert_eq!(input.take().drag, Vec2::X);
        input.move_to(Vec2::ONE);
        let next = input.take();
        assert_eq!((next.drag, next.presses), (Vec2::Y, vec![]));
    }

    #[test]
    fn a_tap_counts_for_one_frame_and_a_held_key_for_all() {
        let mut input = Input::default();
        input.set_key("KeyA".into(), true);
        input.set_key("KeyA".into(), false);
        input.set_key("KeyW".into(), true);
        let axes = |input: Input| (input.axis("KeyA", "KeyD"), input.axis("KeyS", "KeyW"));
        assert_eq!(axes(input.take()), (-1.0, 1.0));
        assert_eq!(axes(input.take()), (0.0, 1.0));
    }
}
