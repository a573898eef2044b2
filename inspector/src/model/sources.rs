//! The ways in which a capture arrives: a file, a URL, the page that opened us, or storage.

use afterimage_analysis::{protocol::Question, text::counted};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, FileList, RequestInit, RequestMode, Response, Url, UrlSearchParams};

use super::{App, Notice, Recent};
use crate::browser::reason;

/// The id of a capture that comes from a URL is this and the URL.
const FROM_URL: &str = "file:";

fn query() -> Option<UrlSearchParams> {
    UrlSearchParams::new_with_str(&location().search().ok()?).ok()
}

async fn fetch(url: &str) -> Result<(String, Blob), JsValue> {
    let address = Url::new_with_base(url, &location().href()?)?;
    if address.origin() != location().origin()? {
        return Err(format!("{url} is on another site. Download it, and drop it here").into());
    }
    let options = RequestInit::new();
    options.set_mode(RequestMode::SameOrigin);
    let response: Response = JsFuture::from(window().fetch_with_str_and_init(url, &options)).await?.unchecked_into();
    if !response.ok() {
        return Err(format!("the server answered HTTP {} for {url}", response.status()).into());
    }
    let path = address.pathname();
    let name = js_sys::decode_uri_component(path.rsplit('/').next().unwrap_or_default())?;
    Ok((name.into(), JsFuture::from(response.blob()?).await?.unchecked_into()))
}

async fn load(id: &str) -> Result<(String, Blob), String> {
    if let Some(url) = id.strip_prefix(FROM_URL) {
        return fetch(url).await.map_err(reason);
    }
    let stored = Recent::load(id).await.map_err(|error| error.to_string())?;
    let (recent, file) =
        stored.ok_or("this browser does not hold the capture that the address names. Open its file")?;
    Ok((recent.name, file))
}

impl App {
    pub(super) fn watch_sources(self) {
        let wanted = self.router.param::<String>("capture");
        let files = query().into_iter().flat_map(|query| query.get_all("file"));
        let listed: Vec<_> = files.filter_map(|url| Some(format!("{FROM_URL}{}", url.as_string()?))).collect();
        if let (None, Some(first)) = (wanted.get_untracked(), listed.first()) {
            self.router.adjust(|route| route.with("capture", first));
        }
        let listed_ids = listed.clone();
        spawn_local(async move {
            for id in listed_ids {
                self.restore(id).await;
            }
        });
        Effect::new(move |earlier: Option<()>| {
            let is_under_way = |id: &String| earlier.is_none() && listed.contains(id);
            if let Some(id) = wanted.get().filter(|id| self.find(id).is_none() && !is_under_way(id)) {
                spawn_local(self.restore(id));
            }
        });
        let sender = match query().and_then(|query| query.get("from")).as_deref() {
            Some("opener") => window().opener().ok().filter(JsValue::is_truthy).map(JsCast::unchecked_into),
            Some("self") => Some(window()),
            _ => None,
        };
        if let Some(sender) = sender {
            self.listen_to(sender);
        }
    }

    async fn restore(self, id: String) {
        match load(&id).await {
            Ok((name, file)) => drop(self.add(id, name, file)),
            Err(cause) if self.router.route.get_untracked().get("capture") == Some(id.clone()) => {
                self.unavailable.set(Some((id, cause)));
            }
            Err(cause) => self.notice.set(Some(Notice::Failed(format!("Cannot open a capture: {cause}")))),
        }
    }

    /// Opens captures, and gives source maps to the capture that shows.
    pub fn open_files(self, files: Option<FileList>) {
        for file in files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.get(index))) {
            if file.name().ends_with(".map") {
                self.attempt("use the source map", self.add_source_map(file));
            } else {
                self.open(file.name(), file.into());
            }
        }
    }

    async fn add_source_map(self, file: File) -> Result<(), String> {
        let document = self.active.get_untracked().ok_or("open the capture that it belongs to first")?;
        let question = Question::AddSourceMap { name: file.name() };
        let places = document.engine().ask_about::<usize>(&question, Some(&file)).await?.value;
        document.revision.notify();
        self.notice.set(Some(Notice::Done(format!("{} resolves {}", file.name(), counted(places, "call site")))));
        Ok(())
    }
}
