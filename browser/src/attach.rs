//! Finds the socket of a browser that something else started.

use std::time::Duration;

use serde_json::Value;

use crate::{Error, Result, connection::text};

const ANSWER_LIMIT: Duration = Duration::from_secs(15);

/// `address` is a port, a host with a port, or an `http:` or `ws:` address.
pub fn socket_address(address: &str) -> Result<String> {
    let base = match address.split_once("://") {
        Some(("ws", _)) => return Ok(address.into()),
        Some(("http", _)) => address.trim_end_matches('/').into(),
        Some(_) => return Err(failure(address, "only http: and ws: work. For https: or wss:, go through a tunnel")),
        None if address.parse::<u16>().is_ok() => format!("http://127.0.0.1:{address}"),
        None => format!("http://{address}"),
    };
    let request = ureq::get(format!("{base}/json/version")).config().proxy(None).timeout_global(Some(ANSWER_LIMIT));
    let body = request.build().call().and_then(|mut response| response.body_mut().read_to_string());
    let hint = "Start Chrome, Chromium, Edge or Electron with --remote-debugging-port";
    let body = body.map_err(|error| failure(address, format!("{error}. {hint}")))?;
    match text(&serde_json::from_str::<Value>(&body).unwrap_or_default()["webSocketDebuggerUrl"]) {
        "" => Err(failure(address, format!("what answers there is no browser. {hint}"))),
        socket => Ok(socket.into()),
    }
}

/// It names the host alone, since a grid's address may hold a key.
pub fn failure(address: &str, cause: impl ToString) -> Error {
    let host = host(address).rsplit('@').next().unwrap_or_default().into();
    Error::Attach { host, cause: cause.to_string() }
}

pub fn host(address: &str) -> &str {
    address.split_once("://").map_or(address, |(_, rest)| rest).split(['/', '?']).next().unwrap_or_default()
}
