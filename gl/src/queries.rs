//! Keeps our draws out of the owner's occlusion queries.
//!
//! A query cannot be paused. So we end it, draw, and begin a query of our own in its place. From then on, questions about
//! the owner's query are answered from both.

use afterimage_format::constants::*;
use wasm_bindgen::JsValue;
use web_sys::WebGlQuery;

use crate::{Borrow, Gl, Result, js, step};

const OCCLUSION_TARGETS: [u32; 2] = [ANY_SAMPLES_PASSED, ANY_SAMPLES_PASSED_CONSERVATIVE];

pub(crate) struct Continuation {
    owners: JsValue,
    ours: WebGlQuery,
}

impl Borrow<'_> {
    pub(crate) fn suspend_occlusion_queries(&self) -> Result<()> {
        for target in OCCLUSION_TARGETS {
            let current = self.get_query(target, CURRENT_QUERY);
            if current.is_object() {
                let ours = self.create_query().ok_or("the context was lost")?;
                self.end_query(target);
                self.later(&step!(beginQuery(target, &ours)))?;
                let owners = self.owners_query(current);
                self.continuations.borrow_mut().push(Continuation { owners, ours });
            }
        }
        Ok(())
    }
}

impl Gl {
    /// Corrects the result of `getQuery`.
    pub fn owners_query(&self, current: JsValue) -> JsValue {
        let continuations = self.continuations.borrow();
        continuations.iter().find(|part| **part.ours == current).map_or(current, |part| part.owners.clone())
    }

    /// Corrects the result of `getQueryParameter`.
    pub fn whole_query_parameter(&self, query: &JsValue, pname: u32, first_part: JsValue) -> JsValue {
        let continuations = self.continuations.borrow();
        let rest = || continuations.iter().filter(|part| part.owners == *query).map(|part| &part.ours);
        let Some(last) = rest().next_back().filter(|_| !first_part.is_null()) else { return first_part };
        // While the last part is active this raises the error, and gives the null, that the owner expects.
        let available = self.get_query_parameter(last, QUERY_RESULT_AVAILABLE);
        if available.is_null() || pname == QUERY_RESULT_AVAILABLE {
            return available;
        }
        let results = rest().map(|ours| js::uint(&self.get_query_parameter(ours, QUERY_RESULT)));
        if available.is_truthy() { results.fold(js::uint(&first_part), u32::max) } else { 0 }.into()
    }

    /// Call this after the owner's `beginQuery`, whether or not it worked.
    pub fn restart_query(&self, query: &JsValue) {
        let is_current = |target| self.get_query(target, CURRENT_QUERY) == *query;
        if !self.continuations.borrow().is_empty() && OCCLUSION_TARGETS.into_iter().any(is_current) {
            self.forget_query(query);
        }
    }

    /// Call this when the owner deletes a query.
    pub fn forget_query(&self, query: &JsValue) {
        for part in self.continuations.borrow_mut().extract_if(.., |part| part.owners == *query) {
            self.delete_query(Some(&part.ours));
        }
    }
}
