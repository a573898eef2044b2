//! The open captures, and what is on top of them.

use afterimage_analysis::{findings::Grades, protocol::Question};
use leptos::{prelude::*, task::spawn_local};
use web_sys::Blob;

use super::{Demos, Document, Recent, Route, Router, Status};
use crate::browser::{self, remembered};

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// It shows only if the work takes a while.
    Busy(String),
    Done(String),
    Failed(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Palette,
    Shortcuts,
}

#[derive(Clone, Copy)]
pub struct App {
    pub router: Router,
    pub demos: Demos,
    pub documents: RwSignal<Vec<Document>>,
    /// The open capture that the URL names.
    pub active: Memo<Option<Document>>,
    /// Why the capture that the URL names cannot be opened, by its id.
    pub unavailable: RwSignal<Option<(String, String)>>,
    pub recent: RwSignal<Vec<Recent>>,
    pub notice: RwSignal<Option<Notice>>,
    pub dialog: RwSignal<Option<Dialog>>,
    /// Whether files are being dragged over the window.
    pub is_dragging: RwSignal<bool>,
    pub is_dark: RwSignal<bool>,
    pub export_states: RwSignal<bool>,
    pub grades: RwSignal<Grades>,
    owner: StoredValue<Owner>,
}

impl App {
    pub fn new() -> Self {
        let (router, documents) = (Router::new(), RwSignal::new(Vec::<Document>::new()));
        let wanted = router.param::<String>("capture");
        let prefers_dark = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
        let app = Self {
            router,
            demos: Demos::new(),
            documents,
            active: Memo::new(move |_| documents.get().into_iter().find(|it| Some(it.id()) == wanted.get())),
            unavailable: RwSignal::new(None),
            recent: RwSignal::default(),
            notice: RwSignal::new(None),
            dialog: RwSignal::new(None),
            is_dragging: RwSignal::new(false),
            is_dark: remembered("dark", prefers_dark.is_some_and(|query| query.matches())),
            export_states: remembered("export-states", false),
            grades: remembered("grades", Grades::default()),
            owner: StoredValue::new(Owner::current().unwrap_or_default()),
        };
        provide_context(app);
        Effect::new(move || {
            let route = router.route.get();
            app.active.get().inspect(|document| document.last_route.set_value(route));
        });
        app.watch_sources();
        spawn_local(app.refresh_recent());
        app
    }

    /// The app, from within any view.
    pub fn get() -> Self {
        expect_context()
    }

    /// Does work in the background. If it fails, the user reads "Cannot `what`" and the cause.
    pub fn attempt(self, what: &'static str, work: impl Future<Output = Result<(), String>> + 'static) {
        spawn_local(async move {
            if let Err(cause) = work.await {
                self.notice.set(Some(Notice::Failed(format!("Cannot {what}: {cause}"))));
            }
        });
    }

    pub fn copy(self, text: String) {
        self.attempt("copy", async move {
            browser::copy(&text).await.map(|()| self.notice.set(Some(Notice::Done("Copied".into()))))
        });
    }

    /// Saves the bytes of an answer as a file.
    pub fn save(self, document: Document, name: String, question: Question) {
        let engine = document.engine();
        let busy = Some(Notice::Busy(format!("Preparing {name}…")));
        self.notice.set(busy.clone());
        self.attempt("save the file", async move {
            let file = engine.ask_for_file(&question).await?;
            self.notice.update(|notice| *notice = notice.take().filter(|shown| Some(shown) != busy.as_ref()));
            browser::download(&name, &file)
        });
    }

    pub fn export(self) {
        if let Some(document) = self.active.get_untracked() {
            let question =
                if self.export_states.get_untracked() { Question::ExportWithStates } else { Question::Export };
            self.save(document, format!("{}.json", document.stem()), question);
        }
    }

    pub(super) fn find(self, id: &str) -> Option<Document> {
        self.documents.get_untracked().into_iter().find(|document| document.id() == id)
    }

    pub(super) fn add(self, id: String, name: String, file: Blob) -> Document {
        self.find(&id).unwrap_or_else(|| {
            let document = self.owner.get_value().with(|| Document::open(id, name, file));
            self.documents.write().push(document);
            document
        })
    }

    /// Opens a capture in a new tab, and keeps it among the recent ones if it is valid.
    pub fn open(self, name: String, file: Blob) -> Document {
        let is_free = |id: &String| self.find(id).is_none();
        let id = (js_sys::Date::now() as u64..).map(|time| time.to_string()).find(is_free).unwrap_or_default();
        let document = self.add(id, name, file.clone());
        self.show(document);
        document.own(|| {
            Effect::new(move || {
                if document.status.get() == Status::Ready {
                    let (id, name, file) = (document.id(), document.name(), file.clone());
                    self.attempt("keep this capture for the next visit, so export it", async move {
                        let is_saved = Recent::save(&id, &name, &file).await.map_err(|error| error.to_string())?;
                        self.refresh_recent().await;
                        is_saved.then_some(()).ok_or_else(|| "the browser's storage is full".into())
                    });
                }
            })
        });
        document
    }

    pub fn show(self, document: Document) {
        self.router.go(|_| document.last_route.get_value());
    }

    pub fn show_capture(self, id: &str) {
        let route = self.find(id).map(|document| document.last_route.get_value());
        self.router.go(|_| route.unwrap_or_else(|| Route::default().with("capture", id)));
    }

    pub fn show_home(self) {
        self.router.go(|_| Route::default());
    }

    pub fn show_support(self) {
        self.router.go(|_| Route::default().with("page", "support"));
    }

    pub fn close(self, document: Document) {
        if self.active.get_untracked() == Some(document) {
            let others = self.documents.get_untracked().into_iter().rfind(|&other| other != document);
            others.map_or_else(|| self.show_home(), |other| self.show(other));
        }
        self.documents.write().retain(|&other| other != document);
        // Its views read its signals until they are gone.
        request_animation_frame(move || document.close());
    }

    pub fn forget(self, id: String) {
        self.attempt("forget the capture", async move {
            Recent::forget(&id).await.map_err(|error| error.to_string())?;
            self.refresh_recent().await;
            Ok(())
        });
    }

    /// A browser that refuses storage has no recent captures.
    async fn refresh_recent(self) {
        self.recent.set(Recent::list().await.unwrap_or_default());
    }
}
