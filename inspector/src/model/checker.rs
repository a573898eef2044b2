//! A capture's findings, kept up to date with its edits and the user's grades.

use afterimage_analysis::{
    findings::{Findings, Grade, Grades, Request},
    probe::Fates,
    protocol::Question,
};
use leptos::prelude::*;

use super::Document;
use crate::engine::{Answer, use_answer};

#[derive(Clone, Copy)]
pub struct Checker {
    pub findings: Answer<Findings>,
    pub grades: RwSignal<Grades>,
    fates: Answer<Fates>,
}

impl Checker {
    /// The state's findings come first, since the probes may take seconds.
    pub fn new(document: Document, grades: RwSignal<Grades>) -> Self {
        let has_first = RwSignal::new(false);
        let fates = use_answer::<Fates>(document, move || has_first.get().then_some(Question::Fates));
        let findings = use_answer(document, move || {
            document.rejections.read().as_ref()?;
            // Those from before an edit would speak of another frame.
            let fates = fates.get().filter(|_| !fates.is_pending()).map(|it| it.value.clone()).unwrap_or_default();
            Some(Question::Check(Box::new(Request { grades: grades.get().0, fates, ..Request::default() })))
        });
        Effect::new(move || {
            if findings.outcome().is_some() && !has_first.get_untracked() {
                has_first.set(true);
            }
        });
        Self { findings, grades, fates }
    }

    pub fn is_done(self) -> bool {
        self.fates.outcome().is_some() && !self.fates.is_pending() && !self.findings.is_pending()
    }

    /// Why the findings are missing, or are those of the state alone.
    pub fn failure(self) -> Option<String> {
        let probes = || Some(format!("The draws could not be probed: {}", self.fates.outcome()?.err()?));
        self.findings.outcome()?.err().map(|cause| format!("The capture could not be checked: {cause}")).or_else(probes)
    }

    pub fn grade(self, grade: Grade) {
        self.grades.write().set(grade);
    }

    pub fn ungrade(self, grade: &Grade) {
        self.grades.write().0.retain(|other| other != grade);
    }
}
