//! The user's changes to a capture's shaders. They are built as they are typed, and the last that built is replayed.

use afterimage_analysis::{
    debugger::{
        Debugging,
        revision::{Revision, ShaderEdit},
    },
    edit::Preset,
    protocol::Question,
};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;

use super::Document;
use crate::engine::Task;

/// How long typing must pause before a build.
const PAUSE_MS: u32 = 200;

#[derive(Clone, Copy, Default)]
pub struct ShaderEdits {
    /// What the editors hold.
    pub drafts: RwSignal<Vec<ShaderEdit>>,
    /// The latest build, good or bad.
    pub built: RwSignal<Revision>,
    pub applied: RwSignal<Revision>,
    /// Every value that the user has given, since a uniform can come and go while they type.
    values: StoredValue<Vec<Preset>>,
}

impl Document {
    pub(super) fn build_drafts(self) {
        let (ShaderEdits { drafts, built, .. }, task) = (self.shaders, StoredValue::new_local(None));
        let build = move |edits: Vec<ShaderEdit>| async move {
            let mut revision = Revision::default();
            if !edits.is_empty() {
                TimeoutFuture::new(PAUSE_MS).await;
                let answer = self.engine().ask(&Question::Debug(Debugging::Build { edits: edits.clone() })).await;
                revision = answer.map_or_else(|cause| Revision::unbuilt(edits, cause), |reply| reply.value);
            }
            if revision.failure().is_none() {
                self.apply(revision.clone());
            }
            built.set(revision);
        };
        let start = move |edits: &Vec<_>, _: Option<&_>, _| task.set_value(Some(Task::spawn(build(edits.clone()))));
        Effect::watch(move || drafts.get(), start, false);
    }

    fn apply(self, revision: Revision) {
        let revision = revision.with_values(&self.shaders.values.read_value());
        if *self.shaders.applied.read_untracked() != revision {
            self.shaders.applied.set(revision);
            self.revise();
        }
    }

    /// A source that is the page's own again is no edit.
    pub fn draft(self, edit: ShaderEdit) {
        let mut drafts = self.shaders.drafts.write();
        drafts.retain(|other| (other.shader, &other.original) != (edit.shader, &edit.original));
        drafts.extend(edit.is_change().then_some(edit));
    }

    pub fn set_preset(self, preset: Preset) {
        self.shaders.values.update_value(|values| {
            values.retain(|other| (other.program, &other.name) != (preset.program, &preset.name));
            values.push(preset);
        });
        self.apply(self.shaders.applied.get_untracked());
    }
}
