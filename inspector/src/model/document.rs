//! One open capture.

use std::{rc::Rc, sync::Arc};

use afterimage_analysis::{
    edit::{Change, Edit},
    outline::Outline,
    protocol::{Lane, Opened, Question, Verdict},
};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use web_sys::Blob;

use super::{Route, sender::Sender, shader_edits::ShaderEdits};
use crate::engine::{Answer, Engine, Task, use_answer};

/// Time for the views to ask their first questions, which the slow surveys of the whole capture must not delay.
const HEAD_START_MS: u32 = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Loading,
    Ready,
    Failed(String),
}

/// `None` until it is known.
type Finding<T> = RwSignal<Option<Result<T, String>>>;

#[derive(Clone, Copy)]
pub struct Document {
    id: StoredValue<String>,
    name: StoredValue<String>,
    engine: StoredValue<Rc<Engine>, LocalStorage>,
    owner: StoredValue<Owner>,
    pub status: RwSignal<Status>,
    pub outline: RwSignal<Arc<Outline>>,
    pub opened: Finding<Opened>,
    pub verdict: Finding<Verdict>,
    /// The position and error of each call that the replay rejects.
    pub rejections: Finding<Vec<(usize, u32)>>,
    pub edits: RwSignal<Vec<Edit>>,
    pub shaders: ShaderEdits,
    /// Notifies when answers may have changed.
    pub revision: Trigger,
    /// Where the user was when another capture's tab was chosen.
    pub last_route: StoredValue<Route>,
    pub(super) sender: StoredValue<Option<Sender>, LocalStorage>,
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.status == other.status
    }
}

impl Document {
    /// It lives until [`Self::close`].
    pub fn open(id: String, name: String, file: Blob) -> Self {
        let owner = Owner::new();
        owner.with(|| {
            let document = Self {
                last_route: StoredValue::new(Route::default().with("capture", &id)),
                id: StoredValue::new(id),
                sender: StoredValue::new_local(None),
                name: StoredValue::new(name),
                engine: StoredValue::new_local(Engine::new(Some(file))),
                owner: StoredValue::new(owner.clone()),
                status: RwSignal::new(Status::Loading),
                outline: RwSignal::default(),
                opened: RwSignal::new(None),
                verdict: RwSignal::new(None),
                rejections: RwSignal::new(None),
                edits: RwSignal::default(),
                shaders: ShaderEdits::default(),
                revision: Trigger::new(),
            };
            document.follow_outline();
            document.survey();
            document.build_drafts();
            document
        })
    }

    pub fn close(self) {
        self.owner.get_value().cleanup();
    }

    /// Runs `make` so that what it makes lives as long as the document.
    pub fn own<T>(self, make: impl FnOnce() -> T) -> T {
        self.owner.get_value().with(make)
    }

    pub fn id(self) -> String {
        self.id.get_value()
    }

    pub fn name(self) -> String {
        self.name.get_value()
    }

    /// The name without `.json` or `.json.gz`, to name saved files after.
    pub fn stem(self) -> String {
        self.name().trim_end_matches(".gz").trim_end_matches(".json").into()
    }

    pub fn engine(self) -> Rc<Engine> {
        self.engine.get_value()
    }

    fn follow_outline(self) {
        self.engine().warm_up(Lane::Reader);
        self.engine().warm_up(Lane::Replay);
        let outline: Answer<Outline> = use_answer(self, || Some(Question::Outline));
        Effect::new(move || match outline.outcome() {
            Some(Ok(reply)) => {
                self.outline.set(Arc::new(reply.value.clone()));
                self.status.maybe_update(|status| std::mem::replace(status, Status::Ready) != Status::Ready);
            }
            Some(Err(error)) => self.status.set(Status::Failed(error)),
            None => {}
        });
    }

    fn survey(self) {
        let [verifying, checking] = [(); 2].map(|()| StoredValue::new_local(None));
        Effect::new(move || {
            let work = async move {
                TimeoutFuture::new(HEAD_START_MS).await;
                self.opened.set(Some(self.find(&Question::Describe).await));
                self.verdict.set(Some(self.find(&Question::Verify).await));
            };
            verifying.set_value((self.status.get() == Status::Ready).then(|| Task::spawn(work)));
        });
        Effect::new(move || {
            self.track_edits();
            let work = async move {
                let (found, before) = (self.find(&Question::Rejections).await, self.known_rejections());
                self.rejections.set(Some(found));
                if self.known_rejections() != before {
                    self.revise();
                }
            };
            checking.set_value(self.verdict.read().is_some().then(|| Task::spawn(work)));
        });
    }

    async fn find<T: serde::de::DeserializeOwned>(self, question: &Question) -> Result<T, String> {
        Ok(self.engine().ask(question).await?.value)
    }

    fn known_rejections(self) -> Vec<(usize, u32)> {
        self.rejections.get_untracked().and_then(Result::ok).unwrap_or_default()
    }

    pub(super) fn revise(self) {
        let (edits, shaders) = (self.edits.get_untracked(), self.shaders.applied.get_untracked());
        self.engine().revise(Question::Revise { edits, shaders, rejections: self.known_rejections() });
        self.revision.notify();
    }

    /// Adds an edit in place of any that it supersedes. The error says why it cannot be made.
    pub async fn edit(self, edit: Edit) -> Result<(), String> {
        let add = |edits: &mut Vec<Edit>| {
            edits.retain(|earlier| !earlier.is_superseded_by(&edit));
            edits.push(edit.clone());
        };
        let mut edits = self.edits.get_untracked();
        add(&mut edits);
        self.find::<()>(&Question::CheckEdits { edits }).await?;
        if self.edits.try_update(add).is_some() {
            self.revise();
        }
        Ok(())
    }

    /// Takes back the edits that `is_undone` picks.
    pub fn undo(self, is_undone: impl Fn(&Edit) -> bool) {
        self.edits.write().retain(|edit| !is_undone(edit));
        self.revise();
    }

    pub fn undo_all(self) {
        self.shaders.drafts.set(Vec::new());
        self.undo(|_| true);
    }

    pub fn track_edits(self) {
        self.edits.track();
        self.shaders.applied.track();
    }

    pub fn is_edited(self) -> bool {
        !(self.edits.read().is_empty() && self.shaders.applied.read().is_empty())
    }

    pub fn is_off(self, command: usize) -> bool {
        self.edits.read().contains(&Edit { command, change: Change::Skip })
    }
}
