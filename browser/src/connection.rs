//! Numbered JSON calls and events over a WebSocket, which is the shape of both CDP and BiDi.

use std::{
    collections::HashMap,
    net::{Shutdown, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
        mpsc::{self, Sender},
    },
    thread,
    time::Duration,
};

use serde_json::{Value, json};
use tungstenite::{
    Message, WebSocket,
    protocol::{Role, WebSocketConfig},
};

use crate::{Error, Result, attach, lock};

/// For calls that run none of the page's code.
pub const CALL_LIMIT: Duration = Duration::from_secs(60);

pub struct Connection {
    writer: Mutex<WebSocket<TcpStream>>,
    /// `None` once the socket has closed.
    waiting: Mutex<Option<HashMap<u64, Waiter>>>,
    next_id: AtomicU64,
}

struct Waiter {
    session: Option<String>,
    reply: Sender<Result<Value>>,
}

impl Connection {
    /// `on_event` runs on the reading thread, so it may [`send`](Self::send) but not [`call`](Self::call).
    pub fn open(address: &str, on_event: impl Fn(&Self, &Value) + Send + 'static) -> Result<Arc<Self>> {
        let host = attach::host(address).rsplit('@').next().unwrap_or_default();
        let has_port = host.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
        let stream = TcpStream::connect(if has_port { host.into() } else { format!("{host}:80") })?;
        stream.set_read_timeout(Some(CALL_LIMIT))?;
        stream.set_nodelay(true)?;
        let config = Some(WebSocketConfig::default().max_message_size(None).max_frame_size(None));
        let (mut reader, _) = tungstenite::client::client_with_config(address, stream.try_clone()?, config)
            .map_err(|error| Error::Protocol { method: "the connection".into(), message: error.to_string() })?;
        reader.get_ref().set_read_timeout(None)?;

        let connection = Arc::new(Self {
            writer: Mutex::new(WebSocket::from_raw_socket(stream, Role::Client, config)),
            waiting: Mutex::new(Some(HashMap::new())),
            next_id: AtomicU64::new(1),
        });
        let shared = Arc::clone(&connection);
        thread::spawn(move || {
            while let Ok(message) = reader.read() {
                let Ok(message) = serde_json::from_slice::<Value>(&message.into_data()) else { continue };
                match message["id"].as_u64() {
                    Some(id) => shared.deliver(id, message),
                    None => on_event(&shared, &message),
                }
            }
            *lock(&shared.waiting) = None;
        });
        Ok(connection)
    }

    /// Ends the reading thread too.
    pub fn close(&self) {
        let _ = lock(&self.writer).get_ref().shutdown(Shutdown::Both);
    }

    /// Sends a call whose answer does not matter.
    pub fn send(&self, session: Option<&str>, method: &str, params: Value) {
        let _ = self.write(self.next_id.fetch_add(1, Ordering::Relaxed), session, method, params);
    }

    pub fn call(&self, session: Option<&str>, method: &str, params: Value, limit: Duration) -> Result<Value> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let (reply, answer) = mpsc::channel();
        let waiter = Waiter { session: session.map(str::to_owned), reply };
        lock(&self.waiting).as_mut().ok_or(Error::Closed)?.insert(id, waiter);
        self.write(id, session, method, params)?;

        let mut answer = answer.recv_timeout(limit).map_err(|error| match error {
            mpsc::RecvTimeoutError::Timeout => Error::Timeout { what: "the page to answer".into(), after: limit },
            mpsc::RecvTimeoutError::Disconnected => Error::Closed,
        })??;
        match refusal(&answer) {
            Some(message) => Err(Error::Protocol { method: method.into(), message }),
            None => Ok(answer["result"].take()),
        }
    }

    /// Ends the calls that `session` will never answer.
    pub fn fail_session(&self, session: &str, error: impl Fn() -> Error) {
        let mut waiting = lock(&self.waiting);
        let Some(waiting) = waiting.as_mut() else { return };
        for (_, waiter) in waiting.extract_if(|_, waiter| waiter.session.as_deref() == Some(session)) {
            let _ = waiter.reply.send(Err(error()));
        }
    }

    fn write(&self, id: u64, session: Option<&str>, method: &str, params: Value) -> Result<()> {
        let mut message = json!({ "id": id, "method": method, "params": params });
        if let Some(session) = session {
            message["sessionId"] = session.into();
        }
        lock(&self.writer).send(Message::text(message.to_string())).map_err(|_| Error::Closed)
    }

    fn deliver(&self, id: u64, answer: Value) {
        if let Some(waiter) = lock(&self.waiting).as_mut().and_then(|waiting| waiting.remove(&id)) {
            let _ = waiter.reply.send(Ok(answer));
        }
    }
}

/// CDP nests the message in `error`; BiDi puts a code there and the message beside it.
fn refusal(answer: &Value) -> Option<String> {
    Some(match answer.get("error")? {
        Value::String(code) => format!("{code}: {}", text(&answer["message"])),
        error => text(&error["message"]).to_owned(),
    })
}

/// A string field of a message; empty when absent.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
