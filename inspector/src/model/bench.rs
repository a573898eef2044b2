//! The capture that shows, and the selection in it.

use std::sync::Arc;

use afterimage_analysis::{
    edit::{Change, Edit},
    outline::{Marks, Outline},
    protocol::{Encoding, Question},
};
use afterimage_format::ObjectId;
use leptos::prelude::*;
use serde::de::DeserializeOwned;

use super::{App, Document, Route};
use crate::engine::{Answer, use_answer};

/// What to move the selection by.
#[derive(Clone, Copy)]
pub enum Step {
    Command,
    Draw,
    Pass,
    Rejected,
}

#[derive(Clone, Copy)]
pub struct Bench {
    pub app: App,
    pub document: Document,
}

impl Bench {
    /// The bench, from within any of its views.
    pub fn get() -> Self {
        expect_context()
    }

    pub fn outline(self) -> Arc<Outline> {
        self.document.outline.get()
    }

    /// The selected command: at first the last draw on the canvas, and `None` only in a capture without commands.
    pub fn at(self) -> Option<usize> {
        let (outline, chosen) = (self.outline(), self.app.router.route.read().get("at"));
        let commands = 0..outline.marks.len();
        chosen.filter(|command| commands.contains(command)).or_else(|| outline.last_on_canvas(commands))
    }

    /// The selected draw, or else the next, since the calls before a draw prepare for it; failing that, the last.
    pub fn nearest_draw(self) -> Option<usize> {
        let (outline, at) = (self.outline(), self.at()?);
        (at..outline.marks.len()).chain((0..at).rev()).find(|&command| outline.has(command, Marks::DRAW))
    }

    /// The object whose link was followed last.
    pub fn object(self) -> Option<ObjectId> {
        self.app.router.route.read().get("object")
    }

    /// The answer to a question about the selected command, kept up to date.
    pub fn answer<T>(self, question: impl Fn(usize) -> Option<Question> + Send + Sync + 'static) -> Answer<T>
    where
        T: DeserializeOwned + Send + Sync + 'static,
    {
        use_answer(self.document, move || question(self.at()?))
    }

    pub fn selecting(route: Route, command: usize) -> Route {
        route.with("at", command).without("node")
    }

    pub fn select(self, command: usize) {
        self.app.router.go(|route| Self::selecting(route, command));
    }

    /// Shows a view, without the parameters of the view before.
    pub fn showing(route: Route, view: &str) -> Route {
        route.only(&["capture", "at", "node"]).with("view", view)
    }

    pub fn step(self, step: Step, forward: bool) {
        let (outline, Some(at)) = (self.outline(), self.at()) else { return };
        let is_stop = |&command: &usize| match step {
            Step::Command => true,
            Step::Draw => outline.has(command, Marks::DRAW),
            Step::Rejected => outline.has(command, Marks::REJECTED),
            Step::Pass => outline.pass_of(command).is_some_and(|pass| outline.passes[pass].last_write == command),
        };
        if let Some(next) = if forward { (at + 1..outline.marks.len()).find(is_stop) } else { (0..at).rfind(is_stop) } {
            self.app.router.adjust(|route| Self::selecting(route, next));
        }
    }

    pub fn toggle(self, command: usize) {
        let skip = Edit { command, change: Change::Skip };
        if untrack(|| self.document.is_off(command)) {
            self.document.undo(|edit| *edit == skip);
        } else {
            self.app.attempt("switch the command off", self.document.edit(skip));
        }
    }

    pub fn save_picture(self) {
        let at = self.at();
        let name = format!("{}{}.png", self.document.stem(), at.map(|at| format!("-{at}")).unwrap_or_default());
        self.app.save(self.document, name, Question::Picture { at, skip: Vec::new(), encoding: Encoding::Png });
    }
}
