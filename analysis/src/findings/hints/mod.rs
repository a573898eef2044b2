//! Hints: what costs time, and what works only here.

mod cost;
mod passes;
mod phones;
mod surprises;

pub use self::surprises::CANVAS_READ_FIX;
use super::{At, Drawing, census::Census, collector::Collector, shaders::Shaders};
use crate::state::{Step, Tracker};

pub struct Hints {
    costs: cost::Costs,
    phones: phones::Phones,
    canvas: surprises::Canvas,
}

impl Hints {
    pub fn new(tracker: &Tracker) -> Self {
        let (costs, phones) = Default::default();
        Self { costs, phones, canvas: surprises::Canvas::new(tracker.capture()) }
    }

    /// Takes each call that took effect.
    pub fn see(&mut self, at: &At, step: &Step, out: &mut Collector) {
        self.costs.see(at, step, out);
        self.canvas.see(at, out);
    }

    pub fn check(&mut self, it: &Drawing, census: &Census, shaders: &Shaders, out: &mut Collector) {
        surprises::viewport(it, census, out);
        surprises::points_and_lines(it, shaders, out);
        self.phones.check(it, shaders, out);
    }

    pub fn finish(self, tracker: &mut Tracker, out: &mut Collector) {
        self.costs.finish(tracker.capture(), out);
        passes::check(tracker, out);
    }
}
