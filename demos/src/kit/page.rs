//! The elements of `web/index.html`: the canvas and the overlay on top of it.

use glam::Vec2;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Document, Element, HtmlCanvasElement, HtmlElement, HtmlInputElement, UrlSearchParams, Window};

use super::Result;

#[derive(Clone)]
pub struct Page {
    pub window: Window,
    pub canvas: HtmlCanvasElement,
    pub query: UrlSearchParams,
    pub hint: Element,
    document: Document,
    captions: Element,
    controls: Element,
    message: Element,
}

impl Page {
    pub fn find() -> Result<Self> {
        let window = web_sys::window().ok_or("the demos need a window")?;
        let document = window.document().ok_or("the demos need a document")?;
        let element = |id| document.get_element_by_id(id).ok_or_else(|| format!("the page has no #{id}"));
        Ok(Self {
            canvas: element("canvas")?.dyn_into()?,
            query: UrlSearchParams::new_with_str(&window.location().search()?)?,
            hint: element("hint")?,
            captions: element("captions")?,
            controls: element("controls")?,
            message: element("message")?,
            document,
            window,
        })
    }

    /// Covers the demo with `text`. An empty text uncovers it.
    pub fn show_message(&self, text: &str) {
        self.message.set_text_content(Some(text));
    }

    pub fn show_error(&self, error: &JsValue) {
        self.show_message(&error.as_string().unwrap_or_else(|| format!("The demo stopped: {error:?}")));
    }

    pub fn create<T: JsCast>(&self, tag: &str) -> Result<T> {
        Ok(self.document.create_element(tag)?.dyn_into()?)
    }

    pub fn checkbox(&self, text: &str, checked: bool) -> Result<HtmlInputElement> {
        let input: HtmlInputElement = self.create("input")?;
        input.set_type("checkbox");
        input.set_checked(checked);
        let label = self.control("label")?;
        label.append_with_node_1(&input)?;
        label.append_with_str_1(text)?;
        Ok(input)
    }

    /// Adds an empty element to the row of controls.
    pub fn control(&self, tag: &str) -> Result<Element> {
        let element: Element = self.create(tag)?;
        self.controls.append_with_node_1(&element)?;
        Ok(element)
    }

    /// Writes `text` over the canvas, centred on a point in clip space.
    pub fn caption(&self, text: &str, clip: Vec2) -> Result<()> {
        let caption: HtmlElement = self.create("span")?;
        caption.set_text_content(Some(text));
        caption.style().set_css_text(&format!("left: {}%; top: {}%", 50.0 + 50.0 * clip.x, 50.0 - 50.0 * clip.y));
        self.captions.append_with_node_1(&caption)
    }
}
