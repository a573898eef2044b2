//! A static file server for loopback, which other sites cannot read from.

use std::{
    collections::HashMap,
    io,
    net::{Ipv4Addr, TcpListener},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use axum::{
    Router,
    body::{Body, to_bytes},
    extract::Request,
    http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header, response::Parts},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tokio::runtime::{self, Handle, Runtime};
use tower_http::services::ServeFile;

use crate::lock;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// What to serve. Paths are relative to the server's root, without a leading slash.
#[derive(Default)]
pub struct Site {
    memory: Mutex<HashMap<String, Bytes>>,
    files: Mutex<HashMap<String, PathBuf>>,
    folders: Vec<(String, PathBuf)>,
    headers: Vec<(&'static str, &'static str)>,
}

impl Site {
    pub fn bytes(self, path: &str, bytes: impl Into<Bytes>) -> Self {
        lock(&self.memory).insert(path.into(), bytes.into());
        self
    }

    /// [`bytes`](Self::bytes) for each entry.
    pub fn all(self, entries: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Bytes>)>) -> Self {
        entries.into_iter().fold(self, |site, (path, bytes)| site.bytes(path.as_ref(), bytes))
    }

    pub fn file(self, path: &str, file: impl Into<PathBuf>) -> Self {
        lock(&self.files).insert(path.into(), file.into());
        self
    }

    /// Serves all but hidden files. `prefix` is empty or ends with a slash.
    pub fn folder(mut self, prefix: &str, folder: impl Into<PathBuf>) -> Self {
        self.folders.push((prefix.into(), folder.into()));
        self
    }

    /// Adds a header, with its name in lower case, to every answer.
    pub fn header(mut self, name: &'static str, value: &'static str) -> Self {
        self.headers.push((name, value));
        self
    }

    /// Listens on a free port until the server is dropped.
    pub fn serve(self) -> io::Result<Server> {
        self.serve_on(0)
    }

    pub fn serve_on(self, port: u16) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let site = Arc::new(self);
        let shared = Arc::clone(&site);
        let router = Router::new().fallback(async move |request: Request| shared.answer(request, port).await);
        runtime.spawn(axum::serve(listener, router).into_future());
        Ok(Server { port, site, runtime })
    }

    async fn answer(&self, request: Request, port: u16) -> Response {
        if !is_own_request(request.headers(), port) {
            return (StatusCode::FORBIDDEN, "This server answers only its own pages.").into_response();
        }
        if ![Method::GET, Method::HEAD].contains(request.method()) {
            return StatusCode::METHOD_NOT_ALLOWED.into_response();
        }
        let mut response = self.content(request).await;
        // Other sites may not embed our files either, which sends no Origin.
        let always = [("cross-origin-resource-policy", "same-origin"), ("cache-control", "no-store")];
        for (name, value) in always.iter().chain(&self.headers) {
            response.headers_mut().insert(HeaderName::from_static(name), HeaderValue::from_static(value));
        }
        response
    }

    async fn content(&self, request: Request) -> Response {
        let mut path = percent_decode_str(request.uri().path()).decode_utf8_lossy().into_owned();
        if path.ends_with('/') {
            path += "index.html";
        }
        let path = path.trim_start_matches('/');
        let in_memory = lock(&self.memory).get(path).cloned();
        if let Some(bytes) = in_memory {
            let mime = mime_guess::from_path(path).first_or_octet_stream();
            return ([(header::CONTENT_TYPE, mime.to_string())], bytes).into_response();
        }
        match self.locate(path) {
            Some(file) => match ServeFile::new(file).try_call(request).await {
                Ok(response) => response.into_response(),
                Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
            },
            None => (StatusCode::NOT_FOUND, "Not found.").into_response(),
        }
    }

    fn locate(&self, path: &str) -> Option<PathBuf> {
        let in_folders = self.folders.iter().filter_map(|(prefix, folder)| inside(folder, path.strip_prefix(prefix)?));
        let named = lock(&self.files).get(path).cloned();
        named.into_iter().chain(in_folders).find(|file| file.is_file())
    }
}

/// The file at `path` in `folder`, unless the path leaves the folder or names something hidden.
fn inside(folder: &Path, path: &str) -> Option<PathBuf> {
    let is_plain = |name: &str| !name.is_empty() && !name.starts_with('.') && !name.contains(['\\', ':']);
    path.split('/').all(is_plain).then(|| folder.join(path))
}

/// A foreign `Host` is DNS rebinding; a foreign `Origin` is another site's script.
fn is_own_request(headers: &HeaderMap, port: u16) -> bool {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{port}"))
        && headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"))
}

pub struct Server {
    port: u16,
    site: Arc<Site>,
    runtime: Runtime,
}

impl Server {
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The address of `path`, which is already escaped and may end in a query.
    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    pub fn add_file(&self, path: &str, file: impl Into<PathBuf>) {
        lock(&self.site.files).insert(path.into(), file.into());
    }

    pub(crate) fn relay(&self) -> Relay {
        Relay { port: self.port, site: Arc::clone(&self.site), runtime: self.runtime.handle().clone() }
    }

    /// Serves `bytes` at `path` only while `work` runs.
    pub fn lend<T>(&self, path: &str, bytes: Bytes, work: impl FnOnce() -> T) -> T {
        lock(&self.site.memory).insert(path.into(), bytes);
        let result = work();
        lock(&self.site.memory).remove(path);
        result
    }

    /// Escapes a file's path for [`url`](Self::url).
    pub fn escape(path: &str) -> String {
        utf8_percent_encode(path, ESCAPED_IN_PATH).to_string()
    }
}

/// Asks a server without the network.
pub struct Relay {
    port: u16,
    site: Arc<Site>,
    runtime: Handle,
}

impl Relay {
    pub fn root(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    pub fn fetch<'a>(
        &self,
        method: &str,
        url: &str,
        headers: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Option<(Parts, Bytes)> {
        let request = Request::builder().method(method).uri(format!("/{}", url.strip_prefix(&self.root())?));
        let request = request.header(header::HOST, format!("127.0.0.1:{}", self.port));
        let request =
            headers.fold(request, |request, (name, value)| request.header(name, value)).body(Body::empty()).ok()?;
        self.runtime.block_on(async {
            let (parts, body) = self.site.answer(request, self.port).await.into_parts();
            Some((parts, to_bytes(body, usize::MAX).await.ok()?))
        })
    }
}
