//! Small things that the browser does for us.

use gloo::{events::EventListener, timers::callback::Timeout};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlAnchorElement, HtmlElement, Url};

/// Time for the browser to start a download before its data is let go.
const DOWNLOAD_START_MS: u32 = 60_000;

/// What JavaScript threw, as text.
pub fn reason(thrown: JsValue) -> String {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| thrown.as_string()).unwrap_or_else(|| format!("{thrown:?}"))
}

pub fn download(name: &str, contents: &Blob) -> Result<(), String> {
    let url = Url::create_object_url_with_blob(contents).map_err(reason)?;
    let link: HtmlAnchorElement = document().create_element("a").map_err(reason)?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Timeout::new(DOWNLOAD_START_MS, move || drop(Url::revoke_object_url(&url))).forget();
    Ok(())
}

pub async fn copy(text: &str) -> Result<(), String> {
    let clipboard = window().navigator().clipboard();
    if clipboard.is_undefined() {
        return Err("the browser allows it only on HTTPS and localhost".into());
    }
    wasm_bindgen_futures::JsFuture::from(clipboard.write_text(text)).await.map(drop).map_err(reason)
}

fn element(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

pub fn focus(id: &str) {
    element(id).and_then(|element| element.focus().ok());
}

pub fn click(id: &str) {
    element(id).inspect(|element| element.click());
}

/// Listens on the window for as long as the view that calls this lives.
pub fn on_window<E: JsCast>(name: &'static str, handle: impl Fn(&E) + 'static) {
    let options = gloo::events::EventListenerOptions::enable_prevent_default();
    let listener =
        EventListener::new_with_options(&window(), name, options, move |event| handle(event.unchecked_ref()));
    StoredValue::new_local(listener);
}

/// A signal that keeps its value between visits, where the browser allows that.
pub fn remembered<T>(name: &'static str, default: T) -> RwSignal<T>
where
    T: Clone + PartialEq + Send + Sync + ToString + std::str::FromStr + 'static,
{
    let (storage, key) = (window().local_storage().ok().flatten(), format!("afterimage.{name}"));
    let stored = storage.as_ref().and_then(|storage| storage.get_item(&key).ok()??.parse().ok());
    let signal = RwSignal::new(stored.unwrap_or(default));
    let store = move |value: &T| storage.as_ref().and_then(|storage| storage.set_item(&key, &value.to_string()).ok());
    Effect::watch(move || signal.get(), move |value, _, _| store(value), false);
    signal
}
