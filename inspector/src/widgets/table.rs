//! A [`Sheet`] of any length, with a selected row.

use std::{rc::Rc, sync::Arc};

use afterimage_analysis::sheet::{Cell, Heading, Sheet};
use gloo::events::{EventListener, EventListenerOptions};
use leptos::{ev::KeyboardEvent, html::Div, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::{VirtualList, line};

/// The clipboard is no place for a million rows: a file is.
const COPIED_ROWS: usize = 10_000;
/// Characters of space around a cell's text.
const PADDING: usize = 2;

#[derive(Clone, Copy)]
pub struct Table(Memo<Option<Arc<Sheet>>>);

impl Table {
    pub fn new(sheet: impl Fn() -> Option<Sheet> + Send + Sync + 'static) -> Self {
        Self(Memo::new_with_compare(move |_| sheet().map(Arc::new), |_, _| true))
    }

    pub fn text(self) -> Option<String> {
        Some(self.0.get()?.text(COPIED_ROWS))
    }

    pub fn rows(self) -> usize {
        self.0.get().map_or(0, |sheet| sheet.rows)
    }

    /// For a table whose selection only marks the reader's place.
    pub fn plain_view(self, label: &'static str) -> AnyView {
        let selected = RwSignal::new(None);
        self.view(label, move || selected.get(), move |row| selected.set(Some(row)))
    }

    /// The selected row is kept in sight.
    pub fn view(
        self,
        label: &'static str,
        selected: impl Fn() -> Option<usize> + Send + Sync + 'static,
        select: impl Fn(usize) + 'static,
    ) -> AnyView {
        let (list, selected) = (VirtualList::new(move || self.rows()), Memo::new(move |_| selected()));
        let select = StoredValue::new_local(Rc::new(select) as Rc<dyn Fn(usize)>);
        Effect::new(move |_| selected.get().inspect(|&row| list.reveal(row)));
        let rows = move || {
            let sheet = self.0.get()?;
            Some(list.range.get().map(|index| row(&sheet, index, selected, select)).collect::<Vec<_>>())
        };
        let on_key = move |event: KeyboardEvent| {
            let (here, page) = (selected.get(), list.page() as isize);
            let moved = |by: isize| here.map_or(0, |here| here.saturating_add_signed(by));
            let next = match event.key().as_str() {
                "ArrowDown" => moved(1),
                "ArrowUp" => moved(-1),
                "PageDown" => moved(page),
                "PageUp" => moved(-page),
                "Home" => 0,
                "End" => usize::MAX,
                _ => return,
            };
            event.prevent_default();
            self.rows().checked_sub(1).inspect(|&last| select.get_value()(next.min(last)));
        };
        let (frame, head) = (NodeRef::<Div>::new(), NodeRef::<Div>::new());
        follow_sideways(frame, head);
        view! {
            <div
                class="table"
                role="grid"
                aria-label=label
                aria-rowcount=move || self.rows() + 1
                style=move || self.0.get().map(|sheet| columns(&sheet.headings)).unwrap_or_default()
                node_ref=frame
                on:keydown=on_key
            >
                <div class="table-head" role="rowgroup" node_ref=head>
                    {move || self.0.get().map(|sheet| heading_row(&sheet.headings))}
                </div>
                {list.view("rowgroup", label, rows.into_any())}
            </div>
        }
        .into_any()
    }
}

/// The headings lie outside the element that scrolls, whose events do not bubble.
fn follow_sideways(frame: NodeRef<Div>, head: NodeRef<Div>) {
    let listener = StoredValue::new_local(None);
    Effect::new(move |_| {
        let (frame, head) = (frame.get()?, head.get()?);
        let follow = move |event: &web_sys::Event| {
            event.target().inspect(|body| head.set_scroll_left(body.unchecked_ref::<Element>().scroll_left()));
        };
        let options = EventListenerOptions::run_in_capture_phase();
        listener.set_value(Some(EventListener::new_with_options(&frame, "scroll", options, follow)));
        Some(())
    });
}

/// Spare width goes to the columns of text.
fn columns(headings: &[Heading]) -> String {
    let track = |heading: &Heading| match heading.width + PADDING {
        width if heading.is_numeric => format!("{width}ch"),
        width => format!("minmax({width}ch, {width}fr)"),
    };
    let width: usize = headings.iter().map(|heading| heading.width + PADDING).sum();
    format!("--columns: {}; --width: {width}ch", headings.iter().map(track).collect::<Vec<_>>().join(" "))
}

fn heading_row(headings: &[Heading]) -> AnyView {
    let cell = |heading: &Heading| {
        view! { <span role="columnheader" class:numeric=heading.is_numeric>{heading.title.clone()}</span> }
    };
    view! { <div class="table-row" role="row" aria-rowindex="1">{headings.iter().map(cell).collect_view()}</div> }
        .into_any()
}

fn row(
    sheet: &Sheet,
    index: usize,
    selected: Memo<Option<usize>>,
    select: StoredValue<Rc<dyn Fn(usize)>, LocalStorage>,
) -> AnyView {
    let cell = |(cell, heading): (Cell, &Heading)| {
        let bar = cell.share.map(|share| format!("--bar-length: {:.1}%", share * 100.0));
        let title = (!heading.is_numeric).then(|| cell.line.to_string());
        view! { <span role="gridcell" class:numeric=heading.is_numeric style=bar title=title>{line(&cell.line)}</span> }
    };
    let cells: Vec<_> = sheet.row(index).into_iter().zip(&sheet.headings).map(cell).collect();
    view! {
        <div
            class="table-row"
            role="row"
            aria-rowindex=index + 2
            aria-selected=move || (selected.get() == Some(index)).to_string()
            on:click=move |event| {
                // A link in the row has gone its own way.
                if !event.default_prevented() {
                    select.get_value()(index);
                }
            }
        >
            {cells}
        </div>
    }
    .into_any()
}
