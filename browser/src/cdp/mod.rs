//! Chromium over the DevTools protocol.

mod policy;
mod relay;
mod targets;

use std::{
    collections::HashSet,
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    Error, Realm, Result, Viewport,
    connection::{CALL_LIMIT, Connection, text},
    driver::{Browser, Tab},
    input::{Input, SHIFT},
    lock,
    server::Relay,
};
use targets::{Targets, describe_exception};

/// How Chromium words the end of the realm that a call was for.
const REALM_GONE: [&str; 5] = [
    "context was destroyed",
    "Cannot find context",
    "uniqueContextId not found",
    "navigated or closed",
    "Session with given id not found",
];

const PARTING_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Chromium {
    connection: Arc<Connection>,
    targets: Arc<Mutex<Targets>>,
    _line: Arc<Line>,
}

/// Hangs up when the browser and its last tab have gone, since a browser that we attached to never does.
struct Line(Arc<Connection>);

impl Drop for Line {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Chromium {
    pub fn connect(address: &str, downloads: Option<&Path>, has_user: bool) -> Result<Self> {
        let targets = Arc::new(Mutex::new(Targets::new(has_user)));
        let shared = Arc::clone(&targets);
        let connection = Connection::open(address, move |connection, event| lock(&shared).handle(connection, event))?;
        let browser = Self { _line: Arc::new(Line(connection.clone())), connection, targets };
        if let Some(downloads) = downloads {
            browser.call("Browser.setDownloadBehavior", json!({ "behavior": "allow", "downloadPath": downloads }))?;
        }
        Ok(browser)
    }

    fn call(&self, method: &str, params: Value) -> Result<Value> {
        self.connection.call(None, method, params, CALL_LIMIT)
    }
}

impl Browser for Chromium {
    fn new_tab(&self) -> Result<Box<dyn Tab>> {
        let create =
            |in_window| self.call("Target.createTarget", json!({ "url": "about:blank", "newWindow": in_window }));
        // A phone has no windows.
        let created = create(true).or_else(|_| create(false))?;
        self.adopt_tab(text(&created["targetId"]).into())
    }

    fn tabs(&self) -> Result<Vec<(String, String)>> {
        let found = self.call("Target.getTargets", json!({ "filter": [{ "type": "page" }] }))?;
        let targets = found["targetInfos"].as_array().into_iter().flatten();
        Ok(targets.map(|target| (text(&target["targetId"]).into(), text(&target["url"]).into())).collect())
    }

    fn quit(&self) {
        self.connection.send(None, "Browser.close", json!({}));
    }

    fn adopt_tab(&self, target: String) -> Result<Box<dyn Tab>> {
        let attached = self.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))?;
        let session = text(&attached["sessionId"]).to_owned();
        lock(&self.targets).add_page(&self.connection, &session, &target);
        Ok(Box::new(ChromiumTab { browser: self.clone(), session, target }))
    }
}

struct ChromiumTab {
    browser: Chromium,
    session: String,
    target: String,
}

impl ChromiumTab {
    fn call_in(&self, session: &str, method: &str, params: Value, limit: Duration) -> Result<Value> {
        if self.state(|page| page.crashed) {
            return Err(Error::Crashed);
        }
        self.browser.connection.call(Some(session), method, params, limit).map_err(|error| match error {
            Error::Protocol { message, .. } if REALM_GONE.iter().any(|gone| message.contains(gone)) => Error::RealmGone,
            Error::Protocol { message, .. } if message.contains("Target crashed") => Error::Crashed,
            other => other,
        })
    }

    fn call(&self, method: &str, params: Value) -> Result<Value> {
        self.call_in(&self.session, method, params, CALL_LIMIT)
    }

    fn state<T>(&self, read: impl FnOnce(&mut targets::PageState) -> T) -> T {
        read(lock(&self.browser.targets).page(&self.session))
    }
}

impl Tab for ChromiumTab {
    fn navigate(&self, url: &str, limit: Duration) -> Result<()> {
        let answer = self.call_in(&self.session, "Page.navigate", json!({ "url": url }), limit)?;
        match text(&answer["errorText"]) {
            // The caller names the status.
            "" | "net::ERR_HTTP_RESPONSE_CODE_FAILURE" => Ok(()),
            cause => Err(Error::Navigation { url: url.into(), cause: cause.into() }),
        }
    }

    fn preload(&self, script: &str) -> Result<()> {
        self.state(|page| page.preloads.push(script.into()));
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script })).map(drop)
    }

    fn bypass_content_security_policy(&self) -> Result<()> {
        self.state(|page| page.bypass_policy = true);
        policy::bypass_calls().into_iter().try_for_each(|(method, params)| self.call(method, params).map(drop))
    }

    fn realms(&self) -> Result<Vec<Realm>> {
        if self.state(|page| page.crashed) {
            return Err(Error::Crashed);
        }
        Ok(self.state(|page| page.realms()))
    }

    fn evaluate(&self, realm: Option<&Realm>, code: &str, limit: Duration) -> Result<Value> {
        let mut params = json!({
            "expression": code,
            "awaitPromise": true,
            "returnByValue": true,
            // Otherwise our code could do what the page's policy forbids to the page, and hide that it does.
            "allowUnsafeEvalBlockedByCSP": false,
        });
        let mut session = self.session.clone();
        if let Some(realm) = realm {
            session = self.state(|page| page.session_of(realm)).ok_or(Error::RealmGone)?;
            params["uniqueContextId"] = realm.id.as_str().into();
        }
        let mut answer = self.call_in(&session, "Runtime.evaluate", params, limit)?;
        match answer.get("exceptionDetails") {
            Some(details) => Err(Error::Script(describe_exception(details))),
            None => Ok(answer["result"]["value"].take()),
        }
    }

    fn set_viewport(&self, Viewport { width, height, scale }: Viewport) -> Result<()> {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": scale, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", metrics).map(drop)
    }

    fn screenshot(&self) -> Result<String> {
        Ok(text(&self.call("Page.captureScreenshot", json!({}))?["data"]).into())
    }

    fn input(&self, input: &Input) -> Result<()> {
        let (method, params) = input_event(input);
        self.call(method, params).map(drop)
    }

    fn set_files(&self, element: &str, files: &[&Path]) -> Result<()> {
        let found = self.call("Runtime.evaluate", json!({ "expression": element }))?;
        self.call("DOM.setFileInputFiles", json!({ "objectId": found["result"]["objectId"], "files": files })).map(drop)
    }

    fn webgl_warnings(&self) -> Vec<String> {
        self.state(|page| page.webgl_warnings.clone())
    }

    fn errors(&self) -> Vec<String> {
        self.state(|page| page.errors.clone())
    }

    fn watch_requests(&self) -> Result<()> {
        self.state(|page| page.requests = Some(HashSet::new()));
        self.call("Network.enable", targets::without_bodies()).map(drop)
    }

    fn has_open_requests(&self) -> bool {
        self.state(|page| page.requests.as_ref().is_some_and(|requests| !requests.is_empty()))
    }

    fn relay(&self, relay: Relay) -> Result<()> {
        let params = relay::enabling(&relay);
        self.state(|page| page.relay = Some(relay));
        self.call("Fetch.enable", params).map(drop)
    }

    fn leave_open(&self) {
        self.state(|page| page.stays_open = true);
    }

    fn devtools(&self, method: &str, params: Value) -> Result<Value> {
        self.call(method, params)
    }
}

impl Drop for ChromiumTab {
    fn drop(&mut self) {
        let (method, params) = match self.state(|page| page.stays_open) {
            true => ("Target.detachFromTarget", json!({ "sessionId": self.session })),
            false => ("Target.closeTarget", json!({ "targetId": self.target })),
        };
        lock(&self.browser.targets).remove_page(&self.session);
        // We may hang up next, and a browser drops what it has not read by then.
        let _ = self.browser.connection.call(None, method, params, PARTING_LIMIT);
    }
}

fn input_event(input: &Input) -> (&'static str, Value) {
    let mouse = |kind: &str, (x, y): (f64, f64), mut params: Value| {
        (params["type"], params["x"], params["y"]) = (kind.into(), x.into(), y.into());
        ("Input.dispatchMouseEvent", params)
    };
    match *input {
        Input::Move { at, held } => {
            mouse("mouseMoved", at, json!({ "button": if held { "left" } else { "none" }, "buttons": u8::from(held) }))
        }
        Input::Button { at, down, clicks } => mouse(
            if down { "mousePressed" } else { "mouseReleased" },
            at,
            json!({ "button": "left", "buttons": u8::from(down), "clickCount": clicks }),
        ),
        Input::Wheel { at, delta } => mouse("mouseWheel", at, json!({ "deltaX": delta.0, "deltaY": delta.1 })),
        Input::Key { ref key, down, modifiers } => {
            let event = json!({
                "type": if down { "keyDown" } else { "keyUp" },
                "key": key.name,
                "code": key.code,
                "windowsVirtualKeyCode": key.key_code,
                "modifiers": modifiers,
                "text": if down && modifiers & !SHIFT == 0 { key.text() } else { "" },
            });
            ("Input.dispatchKeyEvent", event)
        }
    }
}
