//! An area that is dragged, zoomed and clicked, by pointer or by keys.

use std::rc::Rc;

use leptos::{
    ev::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent},
    html::Div,
    prelude::*,
};

use super::virtual_list::on_resize;

/// A press that moves less than this many pixels is a click.
const CLICK_SLACK: f64 = 4.0;
const KEY_ZOOM: f64 = 1.5;

/// Places count CSS pixels from the stage's top left.
pub enum Gesture {
    /// `is_plain` unless Shift or another button than the first is down.
    Drag {
        by: [f64; 2],
        is_plain: bool,
    },
    Zoom {
        factor: f64,
        at: [f64; 2],
    },
    Hover(Option<[f64; 2]>),
    Click([f64; 2]),
    Arrow([f64; 2]),
    Reset,
}

/// `size` follows the stage's.
pub fn stage(
    label: &'static str,
    size: RwSignal<[f64; 2]>,
    content: AnyView,
    handle: impl Fn(Gesture) + 'static,
) -> AnyView {
    let (node, handle) = (NodeRef::<Div>::new(), StoredValue::new_local(Rc::new(handle) as Rc<dyn Fn(Gesture)>));
    let handle = move |gesture| handle.get_value()(gesture);
    on_resize(node, move || {
        if let Some(Some(node)) = node.try_get_untracked() {
            size.set([node.client_width(), node.client_height()].map(f64::from));
        }
    });
    let place = move |event: &MouseEvent| {
        let corner = node.get().map(|node| node.get_bounding_client_rect()).map_or([0.0; 2], |it| [it.x(), it.y()]);
        [f64::from(event.client_x()) - corner[0], f64::from(event.client_y()) - corner[1]]
    };
    // Where the pointer was last while pressed, and how far it has come.
    let press = StoredValue::new(None::<([f64; 2], f64)>);
    let down = move |event: PointerEvent| {
        node.get().and_then(|node| node.set_pointer_capture(event.pointer_id()).ok());
        press.set_value(Some((place(&event), 0.0)));
    };
    let moved = move |event: PointerEvent| {
        let at = place(&event);
        let Some((last, distance)) = press.get_value() else { return handle(Gesture::Hover(Some(at))) };
        let by = [at[0] - last[0], at[1] - last[1]];
        press.set_value(Some((at, distance + by[0].hypot(by[1]))));
        handle(Gesture::Drag { by, is_plain: event.buttons() == 1 && !event.shift_key() });
    };
    let up = move |event: PointerEvent| {
        let pressed = press.write_value().take();
        if pressed.is_some_and(|(_, distance)| distance < CLICK_SLACK) {
            handle(Gesture::Click(place(&event)));
        }
    };
    let wheel = move |event: WheelEvent| {
        event.prevent_default();
        let pixels = event.delta_y() * if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        handle(Gesture::Zoom { factor: (-pixels / 300.0).exp(), at: place(&event) });
    };
    let key = move |event: KeyboardEvent| {
        if let Some(gesture) = keyed(&event, size.get().map(|extent| extent / 2.0)) {
            event.prevent_default();
            event.stop_propagation();
            handle(gesture);
        }
    };
    view! {
        <div
            class="stage"
            role="application"
            aria-label=label
            tabindex="0"
            node_ref=node
            on:pointerdown=down
            on:pointermove=moved
            on:pointerup=up
            on:pointercancel=move |_| press.set_value(None)
            on:pointerleave=move |_| handle(Gesture::Hover(None))
            on:dblclick=move |_| handle(Gesture::Reset)
            on:contextmenu=|event| event.prevent_default()
            on:wheel=wheel
            on:keydown=key
        >
            {content}
        </div>
    }
    .into_any()
}

fn keyed(event: &KeyboardEvent, middle: [f64; 2]) -> Option<Gesture> {
    Some(match event.key().as_str() {
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return None,
        "ArrowLeft" => Gesture::Arrow([-1.0, 0.0]),
        "ArrowRight" => Gesture::Arrow([1.0, 0.0]),
        "ArrowUp" => Gesture::Arrow([0.0, -1.0]),
        "ArrowDown" => Gesture::Arrow([0.0, 1.0]),
        "+" | "=" => Gesture::Zoom { factor: KEY_ZOOM, at: middle },
        "-" => Gesture::Zoom { factor: KEY_ZOOM.recip(), at: middle },
        "Home" => Gesture::Reset,
        _ => return None,
    })
}
