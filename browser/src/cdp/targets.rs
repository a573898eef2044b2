//! Follows each page's frames and workers as they come and go, and gets the preload scripts into them.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::{policy, relay};
use crate::{
    Error, Realm, RealmKind,
    connection::{Connection, text},
    driver::keep_error,
    server::Relay,
};

pub struct Targets {
    has_user: bool,
    /// By the page's own session.
    pages: HashMap<String, PageState>,
}

#[derive(Default)]
pub struct PageState {
    pub preloads: Vec<String>,
    pub bypass_policy: bool,
    pub relay: Option<Relay>,
    pub stays_open: bool,
    pub errors: Vec<String>,
    pub webgl_warnings: Vec<String>,
    pub crashed: bool,
    /// The open requests, if they are watched.
    pub requests: Option<HashSet<String>>,
    /// A person answers the page's dialogs, and decides whether it has the focus.
    has_user: bool,
    main_frame: String,
    /// The page's session, and those of its workers and of its frames in other processes.
    sessions: HashMap<String, RealmKind>,
    /// Each with its session, oldest first.
    realms: Vec<(Realm, String)>,
}

impl Targets {
    pub fn new(has_user: bool) -> Self {
        Self { has_user, pages: HashMap::new() }
    }

    pub fn add_page(&mut self, connection: &Connection, session: &str, target: &str) {
        let page = self.page(session);
        page.main_frame = target.into();
        page.adopt(connection, session, RealmKind::Main);
    }

    pub fn remove_page(&mut self, session: &str) {
        self.pages.remove(session);
    }

    pub fn page(&mut self, session: &str) -> &mut PageState {
        self.pages
            .entry(session.into())
            .or_insert_with(|| PageState { has_user: self.has_user, ..PageState::default() })
    }

    pub fn handle(&mut self, connection: &Connection, event: &Value) {
        let session = text(&event["sessionId"]);
        if let Some(page) = self.pages.values_mut().find(|page| page.sessions.contains_key(session)) {
            page.handle(connection, session, text(&event["method"]), &event["params"]);
        }
    }
}

impl PageState {
    pub fn realms(&self) -> Vec<Realm> {
        let mut realms: Vec<_> = self.realms.iter().map(|(realm, _)| realm.clone()).collect();
        realms.sort_by_key(|realm| realm.kind != RealmKind::Main);
        realms
    }

    pub fn session_of(&self, wanted: &Realm) -> Option<String> {
        self.realms.iter().find(|(realm, _)| realm == wanted).map(|(_, session)| session.clone())
    }

    fn handle(&mut self, connection: &Connection, session: &str, method: &str, params: &Value) {
        match method {
            "Target.attachedToTarget" => self.attached(connection, params),
            "Target.detachedFromTarget" => self.ended(connection, text(&params["sessionId"])),
            "Inspector.targetCrashed" => self.crashed(connection, session),
            "Debugger.paused" => self.preload_paused_worker(connection, session),
            "Runtime.executionContextCreated" => self.add_realm(session, &params["context"]),
            "Runtime.executionContextDestroyed" => {
                self.realms.retain(|(realm, _)| realm.id != text(&params["executionContextUniqueId"]));
            }
            "Runtime.executionContextsCleared" => self.realms.retain(|(_, owner)| owner != session),
            "Fetch.requestPaused" => {
                let (method, params) =
                    self.relay.as_ref().map_or_else(|| policy::release(params), |it| relay::answer(it, params));
                connection.send(Some(session), method, params);
            }
            "Page.javascriptDialogOpening" if !self.has_user => {
                connection.send(Some(session), "Page.handleJavaScriptDialog", json!({ "accept": true }));
            }
            _ if method.starts_with("Network.") => self.note_request(method, params),
            "Log.entryAdded" if params["entry"]["source"] == "rendering" && params["entry"]["level"] == "warning" => {
                keep_error(&mut self.webgl_warnings, text(&params["entry"]["text"]).into());
            }
            _ => {
                if let Some(error) = reported_error(method, params) {
                    keep_error(&mut self.errors, error);
                }
            }
        }
    }

    /// New targets wait for us, so that nothing of theirs runs before the preload scripts.
    fn attached(&mut self, connection: &Connection, params: &Value) {
        let session = text(&params["sessionId"]);
        match text(&params["targetInfo"]["type"]) {
            "iframe" => self.adopt(connection, session, RealmKind::Frame),
            "worker" => self.adopt(connection, session, RealmKind::Worker),
            _ => {}
        }
        connection.send(Some(session), "Runtime.runIfWaitingForDebugger", json!({}));
    }

    fn adopt(&mut self, connection: &Connection, session: &str, kind: RealmKind) {
        self.sessions.insert(session.into(), kind);
        let send = |method, params| connection.send(Some(session), method, params);
        send("Runtime.enable", json!({}));
        // With the inspector listening, every `new Error` would collect a second, long stack.
        send("Runtime.setMaxCallStackSizeToCapture", json!({ "size": 0 }));
        send("Log.enable", json!({}));
        send("Target.setAutoAttach", json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true }));
        if self.requests.is_some() {
            send("Network.enable", without_bodies());
        }
        if kind != RealmKind::Worker {
            send("Page.enable", json!({}));
            if self.bypass_policy {
                policy::bypass_calls().into_iter().for_each(|(method, params)| send(method, params));
            }
            send("Emulation.setFocusEmulationEnabled", json!({ "enabled": !self.has_user }));
            for script in &self.preloads {
                send("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script, "runImmediately": true }));
            }
        } else if !self.preloads.is_empty() {
            // A worker that waits at start-up cannot compile wasm yet, so stop it again just before its script.
            send("Debugger.enable", json!({}));
            send("Debugger.setInstrumentationBreakpoint", json!({ "instrumentation": "beforeScriptExecution" }));
        }
    }

    fn preload_paused_worker(&mut self, connection: &Connection, session: &str) {
        if self.sessions.get(session) != Some(&RealmKind::Worker) {
            return;
        }
        for script in &self.preloads {
            let params = json!({ "expression": script, "disableBreaks": true, "allowUnsafeEvalBlockedByCSP": false });
            connection.send(Some(session), "Runtime.evaluate", params);
        }
        connection.send(Some(session), "Debugger.disable", json!({}));
    }

    fn add_realm(&mut self, session: &str, context: &Value) {
        let details = &context["auxData"];
        let kind = match self.sessions.get(session) {
            Some(RealmKind::Worker) => RealmKind::Worker,
            // An extension's isolated world.
            _ if details["isDefault"] != true => return,
            _ if details["frameId"] == self.main_frame => RealmKind::Main,
            _ => RealmKind::Frame,
        };
        self.realms.push((Realm { kind, id: text(&context["uniqueId"]).into() }, session.into()));
    }

    fn note_request(&mut self, method: &str, params: &Value) {
        let Some(requests) = &mut self.requests else { return };
        let id = text(&params["requestId"]);
        // Streams never finish, and a document's own progress shows in its `readyState`.
        let finishes = !["EventSource", "Media", "Document"].contains(&text(&params["type"]));
        match method {
            "Network.requestWillBeSent" if finishes => requests.insert(id.into()),
            "Network.loadingFinished" | "Network.loadingFailed" => requests.remove(id),
            _ => false,
        };
    }

    fn ended(&mut self, connection: &Connection, session: &str) {
        self.sessions.remove(session);
        self.realms.retain(|(_, owner)| owner != session);
        connection.fail_session(session, || Error::RealmGone);
    }

    fn crashed(&mut self, connection: &Connection, session: &str) {
        if self.sessions.get(session) != Some(&RealmKind::Main) {
            return self.ended(connection, session);
        }
        self.crashed = true;
        for session in self.sessions.keys() {
            connection.fail_session(session, || Error::Crashed);
        }
    }
}

/// Parameters for `Network.enable` that keep no copy of what the page loads.
pub fn without_bodies() -> Value {
    json!({ "maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1 })
}

fn reported_error(method: &str, params: &Value) -> Option<String> {
    match method {
        "Runtime.exceptionThrown" => Some(describe_exception(&params["exceptionDetails"])),
        "Runtime.consoleAPICalled" if params["type"] == "error" => {
            Some(params["args"].as_array()?.iter().map(describe_value).collect::<Vec<_>>().join(" "))
        }
        "Log.entryAdded" => {
            let entry = &params["entry"];
            let url = text(&entry["url"]);
            // The browser asks for the icon by itself, and workers report to us directly.
            let wanted = entry["level"] == "error" && entry["source"] != "worker" && !url.ends_with("/favicon.ico");
            wanted.then(|| format!("{} {url}", text(&entry["text"])).trim_end().to_owned())
        }
        _ => None,
    }
}

pub fn describe_exception(details: &Value) -> String {
    details.get("exception").map_or_else(|| text(&details["text"]).to_owned(), describe_value)
}

fn describe_value(remote: &Value) -> String {
    match remote.get("description").unwrap_or(&remote["value"]) {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
