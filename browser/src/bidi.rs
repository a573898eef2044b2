//! Firefox over WebDriver BiDi.

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    Error, Launch, Realm, RealmKind, Result, Viewport,
    connection::{CALL_LIMIT, Connection, text},
    driver::{Browser, Tab, keep_error},
    input::Input,
    lock,
};

/// How Firefox words the end of the realm that a call was for.
const REALM_GONE: [&str; 4] = ["no such frame", "destroyed", "DiscardedBrowsingContext", "does not exist"];

#[derive(Clone)]
pub struct Firefox {
    connection: Arc<Connection>,
    events: Arc<Mutex<Events>>,
}

#[derive(Default)]
struct Events {
    /// By the browsing context that reported them.
    errors: HashMap<String, Vec<String>>,
    /// The browsing context of each open request.
    requests: HashMap<String, String>,
}

impl Events {
    fn handle(&mut self, method: &str, params: &Value) {
        let request = text(&params["request"]["request"]);
        match method {
            "log.entryAdded" if params["level"] == "error" => {
                let errors = self.errors.entry(text(&params["source"]["context"]).into()).or_default();
                keep_error(errors, text(&params["text"]).into());
            }
            "network.beforeRequestSent" => drop(self.requests.insert(request.into(), text(&params["context"]).into())),
            "network.responseCompleted" | "network.fetchError" => drop(self.requests.remove(request)),
            _ => {}
        }
    }
}

impl Firefox {
    pub fn connect(address: &str, launch: &Launch) -> Result<Self> {
        let events = Arc::new(Mutex::new(Events::default()));
        let shared = Arc::clone(&events);
        let connection = Connection::open(&format!("{address}/session"), move |_, event| {
            lock(&shared).handle(text(&event["method"]), &event["params"]);
        })?;
        let browser = Self { connection, events };
        let prompts = if launch.visible { "ignore" } else { "accept" };
        let capabilities = json!({ "alwaysMatch": { "unhandledPromptBehavior": { "default": prompts } } });
        browser.call("session.new", json!({ "capabilities": capabilities }))?;
        browser.call("session.subscribe", json!({ "events": ["log.entryAdded"] }))?;
        if let Some(folder) = &launch.extension {
            browser.call("webExtension.install", json!({ "extensionData": { "type": "path", "path": folder } }))?;
        }
        Ok(browser)
    }

    fn call(&self, method: &str, params: Value) -> Result<Value> {
        self.connection.call(None, method, params, CALL_LIMIT)
    }
}

impl Browser for Firefox {
    fn new_tab(&self) -> Result<Box<dyn Tab>> {
        let created = self.call("browsingContext.create", json!({ "type": "window" }))?;
        self.adopt_tab(text(&created["context"]).into())
    }

    fn tabs(&self) -> Result<Vec<(String, String)>> {
        let tree = self.call("browsingContext.getTree", json!({ "maxDepth": 0 }))?;
        let tabs = tree["contexts"].as_array().into_iter().flatten();
        Ok(tabs.map(|tab| (text(&tab["context"]).into(), text(&tab["url"]).into())).collect())
    }

    fn adopt_tab(&self, context: String) -> Result<Box<dyn Tab>> {
        Ok(Box::new(FirefoxTab { browser: self.clone(), context }))
    }
}

struct FirefoxTab {
    browser: Firefox,
    context: String,
}

impl FirefoxTab {
    fn call(&self, method: &str, mut params: Value) -> Result<Value> {
        params["context"] = self.context.as_str().into();
        self.browser.call(method, params)
    }

    /// This tab's browsing context and those of its frames, in document order.
    fn contexts(&self) -> Result<Vec<String>> {
        fn collect(nodes: &Value, contexts: &mut Vec<String>) {
            for node in nodes.as_array().into_iter().flatten() {
                contexts.push(text(&node["context"]).into());
                collect(&node["children"], contexts);
            }
        }
        let tree = self.browser.call("browsingContext.getTree", json!({ "root": self.context }))?;
        let mut contexts = Vec::new();
        collect(&tree["contexts"], &mut contexts);
        Ok(contexts)
    }

    /// Runs a `script` call and returns its remote value.
    fn script(&self, method: &str, mut params: Value, limit: Duration) -> Result<Value> {
        params["awaitPromise"] = true.into();
        params["serializationOptions"] = json!({ "maxObjectDepth": 0 });
        let mut answer = self.browser.connection.call(None, method, params, limit).map_err(|error| match error {
            Error::Protocol { message, .. } if REALM_GONE.iter().any(|gone| message.contains(gone)) => Error::RealmGone,
            other => other,
        })?;
        match answer.get("exceptionDetails") {
            Some(details) => Err(Error::Script(text(&details["text"]).into())),
            None => Ok(answer["result"].take()),
        }
    }
}

impl Tab for FirefoxTab {
    fn navigate(&self, url: &str, limit: Duration) -> Result<()> {
        let params = json!({ "context": self.context, "url": url, "wait": "interactive" });
        self.browser.connection.call(None, "browsingContext.navigate", params, limit).map(drop)
    }

    fn preload(&self, script: &str) -> Result<()> {
        let params = json!({ "functionDeclaration": format!("() => {{ {script}\n}}"), "contexts": [self.context] });
        self.browser.call("script.addPreloadScript", params).map(drop)
    }

    fn bypass_content_security_policy(&self) -> Result<()> {
        let params = json!({ "bypass": true, "contexts": [self.context] });
        self.browser.call("browsingContext.setBypassCSP", params).map(drop).map_err(|error| match error {
            Error::Protocol { .. } => Error::ChromiumOnly("bypassing a Content-Security-Policy"),
            other => other,
        })
    }

    fn realms(&self) -> Result<Vec<Realm>> {
        let all = self.browser.call("script.getRealms", json!({ "type": "window" }))?;
        let realm_of = |context: String| {
            let realm = all["realms"].as_array()?.iter().find(|realm| realm["context"] == context)?;
            let kind = if context == self.context { RealmKind::Main } else { RealmKind::Frame };
            Some(Realm { kind, id: text(&realm["realm"]).into() })
        };
        Ok(self.contexts()?.into_iter().filter_map(realm_of).collect())
    }

    fn evaluate(&self, realm: Option<&Realm>, code: &str, limit: Duration) -> Result<Value> {
        let target = realm.map_or_else(|| json!({ "context": self.context }), |realm| json!({ "realm": realm.id }));
        let params = json!({ "expression": code, "target": target, "resultOwnership": "root" });
        let mut remote = self.script("script.evaluate", params, limit)?;
        let Some(handle) = remote.get("handle") else { return Ok(remote["value"].take()) };

        // BiDi's own form of an object leaves out values that occur twice.
        let arguments = [json!({ "handle": handle })];
        let params =
            json!({ "functionDeclaration": "v => JSON.stringify(v)", "arguments": arguments, "target": target });
        let json = self.script("script.callFunction", params, limit);
        self.browser.connection.send(None, "script.disown", json!({ "handles": [handle], "target": target }));
        Ok(serde_json::from_str(json?["value"].as_str().unwrap_or("null"))?)
    }

    fn set_viewport(&self, Viewport { width, height, scale }: Viewport) -> Result<()> {
        let params = json!({ "viewport": { "width": width, "height": height }, "devicePixelRatio": scale });
        self.call("browsingContext.setViewport", params).map(drop)
    }

    fn screenshot(&self) -> Result<String> {
        Ok(text(&self.call("browsingContext.captureScreenshot", json!({}))?["data"]).into())
    }

    fn input(&self, input: &Input) -> Result<()> {
        let (source, action) = input_action(input);
        let actions = [json!({ "type": source, "id": source, "actions": [action] })];
        self.call("input.performActions", json!({ "actions": actions })).map(drop)
    }

    fn set_files(&self, element: &str, files: &[&Path]) -> Result<()> {
        let params = json!({ "expression": element, "target": { "context": self.context } });
        let found = self.script("script.evaluate", params, CALL_LIMIT)?;
        self.call("input.setFiles", json!({ "element": { "sharedId": found["sharedId"] }, "files": files })).map(drop)
    }

    fn errors(&self) -> Vec<String> {
        let contexts = self.contexts().unwrap_or_default();
        let events = lock(&self.browser.events);
        contexts.iter().filter_map(|context| events.errors.get(context)).flatten().cloned().collect()
    }

    fn watch_requests(&self) -> Result<()> {
        let events = ["network.beforeRequestSent", "network.responseCompleted", "network.fetchError"];
        self.browser.call("session.subscribe", json!({ "events": events, "contexts": [self.context] })).map(drop)
    }

    fn has_open_requests(&self) -> bool {
        let contexts = self.contexts().unwrap_or_default();
        lock(&self.browser.events).requests.values().any(|context| contexts.contains(context))
    }
}

impl Drop for FirefoxTab {
    fn drop(&mut self) {
        self.browser.connection.send(None, "browsingContext.close", json!({ "context": self.context }));
    }
}

fn input_action(input: &Input) -> (&'static str, Value) {
    match *input {
        Input::Move { at: (x, y), .. } => ("pointer", json!({ "type": "pointerMove", "x": x, "y": y })),
        Input::Button { down, .. } => {
            ("pointer", json!({ "type": if down { "pointerDown" } else { "pointerUp" }, "button": 0 }))
        }
        Input::Wheel { at, delta } => {
            let [x, y, delta_x, delta_y] = [at.0, at.1, delta.0, delta.1].map(|value| value.round() as i64);
            ("wheel", json!({ "type": "scroll", "x": x, "y": y, "deltaX": delta_x, "deltaY": delta_y }))
        }
        Input::Key { ref key, down, .. } => {
            ("key", json!({ "type": if down { "keyDown" } else { "keyUp" }, "value": key.webdriver }))
        }
    }
}
