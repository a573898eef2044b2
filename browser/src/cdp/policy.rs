//! Bypassing a Content-Security-Policy.
//!
//! Chromium's own switch covers documents. A worker takes its policy from its script's response, so we edit that.

use serde_json::{Value, json};

use crate::connection::text;

pub fn bypass_calls() -> [(&'static str, Value); 2] {
    let worker_scripts = json!({ "patterns": [{ "resourceType": "Other", "requestStage": "Response" }] });
    [("Page.setBypassCSP", json!({ "enabled": true })), ("Fetch.enable", worker_scripts)]
}

/// The call that lets a paused response go on without its policy.
pub fn release(paused: &Value) -> (&'static str, Value) {
    let is_policy = |header: &&Value| text(&header["name"]).eq_ignore_ascii_case("content-security-policy");
    let (policies, others): (Vec<_>, Vec<_>) =
        paused["responseHeaders"].as_array().into_iter().flatten().partition(is_policy);
    let (request, status) = (&paused["requestId"], &paused["responseStatusCode"]);
    if policies.is_empty() {
        return ("Fetch.continueRequest", json!({ "requestId": request }));
    }
    ("Fetch.fulfillRequest", json!({ "requestId": request, "responseCode": status, "responseHeaders": others }))
}
