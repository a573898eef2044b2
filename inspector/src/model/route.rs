//! The selection and the view, kept in the URL's fragment as `#capture=…&at=12&view=pipeline`.

use std::{collections::BTreeMap, str::FromStr};

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::browser::on_window;

/// Browsers refuse history changes that come as fast as a scrubber's.
const REPLACE_DELAY_MS: u32 = 150;

/// Any view may keep parameters of its own here.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route(BTreeMap<String, String>);

impl Route {
    fn current() -> Self {
        let fragment = location().hash().unwrap_or_default();
        Self(serde_urlencoded::from_str(fragment.trim_start_matches('#')).unwrap_or_default())
    }

    pub fn get<T: FromStr>(&self, name: &str) -> Option<T> {
        self.0.get(name)?.parse().ok()
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.0.insert(name.into(), value.to_string());
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.0.remove(name);
        self
    }

    /// Drops every parameter but these.
    pub fn only(mut self, names: &[&str]) -> Self {
        self.0.retain(|name, _| names.contains(&name.as_str()));
        self
    }

    pub fn href(&self) -> String {
        format!("#{}", serde_urlencoded::to_string(&self.0).unwrap_or_default())
    }
}

#[derive(Clone, Copy)]
pub struct Router {
    pub route: RwSignal<Route>,
    /// The replacement that the address bar has yet to get.
    delayed: StoredValue<Option<Timeout>, LocalStorage>,
}

fn write_history(route: &Route, is_new_entry: bool) {
    let write =
        if is_new_entry { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
    window().history().and_then(|history| write(&history, &JsValue::NULL, "", Some(&route.href()))).ok();
}

impl Router {
    pub fn new() -> Self {
        let router = Self { route: RwSignal::new(Route::current()), delayed: StoredValue::new_local(None) };
        on_window("popstate", move |_: &web_sys::Event| {
            router.delayed.set_value(None);
            router.route.set(Route::current());
        });
        router
    }

    pub fn param<T: FromStr + PartialEq + Send + Sync + 'static>(self, name: &'static str) -> Memo<Option<T>> {
        Memo::new(move |_| self.route.read().get(name))
    }

    /// Goes somewhere that Back returns from.
    pub fn go(self, change: impl FnOnce(Route) -> Route) {
        let before = self.route.get_untracked();
        let route = change(before.clone());
        if route != before {
            if self.delayed.write_value().take().is_some() {
                write_history(&before, false);
            }
            write_history(&route, true);
            self.route.set(route);
        }
    }

    /// Makes a small move, such as one step, that needs no entry in the history.
    pub fn adjust(self, change: impl FnOnce(Route) -> Route) {
        let route = change(self.route.get_untracked());
        self.route.set(route.clone());
        self.delayed.set_value(Some(Timeout::new(REPLACE_DELAY_MS, move || write_history(&route, false))));
    }
}
