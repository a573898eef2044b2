//! Answers a page's requests to a server of ours through the debugging socket, for a browser on another machine.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::{connection::text, server::Relay};

pub fn enabling(relay: &Relay) -> Value {
    json!({ "patterns": [{ "urlPattern": format!("{}*", relay.root()) }] })
}

/// The call that answers a paused request.
pub fn answer(relay: &Relay, paused: &Value) -> (&'static str, Value) {
    let (id, request) = (&paused["requestId"], &paused["request"]);
    let headers =
        request["headers"].as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), text(value)));
    let Some((parts, body)) = relay.fetch(text(&request["method"]), text(&request["url"]), headers) else {
        return ("Fetch.failRequest", json!({ "requestId": id, "errorReason": "Failed" }));
    };
    let headers =
        parts.headers.iter().map(|(name, value)| json!({ "name": name.as_str(), "value": value.to_str().ok() }));
    let response = json!({
        "requestId": id,
        "responseCode": parts.status.as_u16(),
        "responseHeaders": headers.collect::<Vec<_>>(),
        "body": BASE64_STANDARD.encode(body),
    });
    ("Fetch.fulfillRequest", response)
}
