//! A list of any length, of which only the rows in sight exist. Each row is `--row` high.

use std::ops::Range;

use leptos::{html::Div, prelude::*};
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::ResizeObserver;

/// `--row`, in rem.
const ROW_REM: f64 = 1.375;
/// Browsers cap an element's height, so a longer list scrolls faster than its scroll bar moves.
const MOST_PIXELS: f64 = 8_000_000.0;
const OVERSCAN: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Geometry {
    rows: usize,
    row: f64,
    window: f64,
    scroll: f64,
}

impl Geometry {
    fn height(&self) -> f64 {
        (self.rows as f64 * self.row).min(MOST_PIXELS)
    }

    /// Pixels of the list for each pixel of scrolling.
    fn speed(&self) -> f64 {
        ((self.rows as f64 * self.row - self.window) / (self.height() - self.window)).max(1.0)
    }

    fn offset(&self) -> f64 {
        self.scroll.min(self.height() - self.window).max(0.0) * self.speed()
    }

    fn range(&self) -> Range<usize> {
        let [first, last] = [0.0, self.window].map(|edge| ((self.offset() + edge) / self.row) as usize);
        first.saturating_sub(OVERSCAN).min(self.rows)..last.saturating_add(OVERSCAN).min(self.rows)
    }

    fn shift(&self) -> f64 {
        self.range().start as f64 * self.row - self.offset() * (1.0 - self.speed().recip())
    }

    /// The scroll position that shows a row. One that is far out of sight comes to the middle.
    fn revealing(&self, index: usize) -> f64 {
        let top = index as f64 * self.row;
        let nearest = self.offset().max(top + self.row - self.window).min(top);
        let is_near = (nearest - self.offset()).abs() <= 2.0 * self.row;
        (if is_near { nearest } else { top - self.window / 2.0 }).max(0.0) / self.speed()
    }
}

#[derive(Clone, Copy)]
pub struct VirtualList {
    node: NodeRef<Div>,
    geometry: Memo<Geometry>,
    /// The row height, the window's height and the scroll position.
    measured: RwSignal<[f64; 3]>,
    /// The rows to render.
    pub range: Memo<Range<usize>>,
}

struct Observer(ResizeObserver, #[expect(dead_code, reason = "the observer calls it")] Closure<dyn Fn()>);

impl Drop for Observer {
    fn drop(&mut self) {
        self.0.disconnect();
    }
}

/// Calls `act` once the element has a size, and whenever that changes.
pub(super) fn on_resize(node: NodeRef<Div>, act: impl Fn() + Copy + 'static) {
    let observer = StoredValue::new_local(None);
    Effect::new(move |_| {
        let (node, callback) = (node.get()?, Closure::<dyn Fn()>::new(act));
        let observing = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observing.observe(&node);
        observer.set_value(Some(Observer(observing, callback)));
        Some(())
    });
}

fn row_pixels() -> Option<f64> {
    let style = window().get_computed_style(&document().document_element()?).ok()??;
    Some(style.get_property_value("font-size").ok()?.trim_end_matches("px").parse::<f64>().ok()? * ROW_REM)
}

impl VirtualList {
    pub fn new(rows: impl Fn() -> usize + Send + Sync + 'static) -> Self {
        let measured = RwSignal::new([16.0 * ROW_REM, 0.0, 0.0]);
        let geometry = Memo::new(move |_| {
            let [row, window, scroll] = measured.get();
            Geometry { rows: rows(), row, window, scroll }
        });
        let list = Self { node: NodeRef::new(), geometry, measured, range: Memo::new(move |_| geometry.get().range()) };
        on_resize(list.node, move || list.measure());
        list
    }

    fn measure(self) {
        if let (Some(Some(node)), Some(row)) = (self.node.try_get_untracked(), row_pixels()) {
            self.measured.set([row, node.client_height().into(), node.scroll_top().into()]);
        }
    }

    /// How many rows fit in the window.
    pub fn page(self) -> usize {
        let geometry = self.geometry.get_untracked();
        ((geometry.window / geometry.row) as usize).max(1)
    }

    /// Scrolls so that a row shows, once the list has its new height.
    pub fn reveal(self, index: usize) {
        request_animation_frame(move || {
            self.measure();
            if let Some(Some(node)) = self.node.try_get_untracked() {
                node.set_scroll_top(self.geometry.get_untracked().revealing(index).round() as i32);
                self.measure();
            }
        });
    }

    /// The scrolling element, around `rows`, which must be those of [`Self::range`].
    pub fn view(self, role: &'static str, label: &'static str, rows: AnyView) -> impl IntoView {
        view! {
            <div class="virtual" role=role aria-label=label tabindex="0" node_ref=self.node on:scroll=move |_| self.measure()>
                <div class="virtual-space" style:height=move || format!("{}px", self.geometry.get().height())>
                    <div style:translate=move || format!("0 {}px", self.geometry.get().shift())>{rows}</div>
                </div>
            </div>
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Geometry;

    #[test]
    fn every_row_can_be_brought_into_the_window() {
        for (rows, index) in [(3, 2), (100, 99), (250_000, 123_456), (20_000_000, 19_999_999), (20_000_000, 7_000_000)]
        {
            let mut geometry = Geometry { rows, row: 22.0, window: 600.0, scroll: 0.0 };
            geometry.scroll = geometry.revealing(index).round().min(geometry.height() - 600.0).max(0.0);
            let top = geometry.shift() + (index - geometry.range().start) as f64 * 22.0 - geometry.scroll;
            assert!(geometry.range().contains(&index) && geometry.range().len() < 60);
            assert!((-0.5..=578.5).contains(&top), "row {index} of {rows} lies at {top}");
        }
    }
}
