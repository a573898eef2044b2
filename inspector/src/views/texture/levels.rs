//! How values turn into colours: channels, range and histogram.

use std::sync::Arc;

use afterimage_analysis::{
    texels::{CHANNEL_NAMES, Display, HISTOGRAM_BINS, Painting, TexelInfo},
    text,
};
use afterimage_format::constants::{COLOR, DEPTH};
use leptos::prelude::*;

use crate::{
    engine::Answer,
    widgets::{line, number_field, switch, toggle},
};

#[derive(Clone, Copy, PartialEq)]
enum Range {
    Usual,
    /// To each image anew, as the selection moves.
    Fitted,
    Fixed([f64; 2]),
}

#[derive(Clone, Copy)]
pub struct Levels {
    image: Answer<TexelInfo>,
    channels: RwSignal<[bool; 4]>,
    range: RwSignal<Range>,
    is_linear: RwSignal<bool>,
    planes: RwSignal<[f64; 2]>,
    gamma: RwSignal<bool>,
    flipped: RwSignal<bool>,
    highlights: RwSignal<bool>,
    pub display: Memo<Display>,
    pub painting: Memo<Option<Arc<Painting>>>,
}

impl Levels {
    pub fn new(image: Answer<TexelInfo>) -> Self {
        // Targets often hold no meaningful alpha, and would look empty with it.
        let (channels, range) = (RwSignal::new([true, true, true, false]), RwSignal::new(Range::Usual));
        let [is_linear, gamma, flipped, highlights] = [false, false, false, true].map(RwSignal::new);
        let planes = RwSignal::new([0.1, 1000.0]);
        let display = Memo::new(move |_| {
            let image = image.get();
            let Some((info, texels)) = image.as_ref().and_then(|it| Some((&it.value, it.texels(&it.bytes)?))) else {
                return Display::default();
            };
            let display = Display {
                channels: if texels.channels.len() == 1 { [true; 4] } else { channels.get() },
                planes: (texels.aspect == DEPTH && is_linear.get()).then(|| planes.get()),
                gamma: gamma.get(),
                flipped: flipped.get(),
                highlights: highlights.get(),
                ..Display::default()
            };
            let range = match range.get() {
                Range::Usual => display.usual_range(&texels, &info.survey),
                Range::Fitted => display.fitted(&texels, &info.survey),
                Range::Fixed(range) => range,
            };
            Display { range, ..display }
        });
        let paint =
            move |_: Option<&_>| image.get().and_then(|it| Some(Arc::new(it.texels(&it.bytes)?.paint(&display.get()))));
        let painting = Memo::new_with_compare(paint, |_, _| true);

        // A range that suits one kind of value means nothing for another.
        let kind = Memo::new(move |_| (image.get().map(|it| (it.carrier, it.chosen.aspect)), is_linear.get()));
        Effect::watch(move || kind.get(), move |_, _, _| range.set(Range::Usual), false);
        Self { image, channels, range, is_linear, planes, gamma, flipped, highlights, display, painting }
    }

    pub fn channel_bar(self, zoom: AnyView) -> AnyView {
        let shape =
            Memo::new(move |_| self.image.get().and_then(|it| it.texels(&it.bytes).map(|it| (it.aspect, it.channels))));
        let controls = move || match shape.get() {
            Some((DEPTH, _)) => self.depth_controls(),
            Some((COLOR, channels)) => {
                let buttons =
                    channels.iter().filter(|_| channels.len() > 1).map(|&channel| self.channel_button(channel));
                let gamma = switch("γ", "Encode linear values for the screen", self.gamma);
                view! { <div class="toggles">{buttons.collect_view()} {gamma}</div> }.into_any()
            }
            _ => ().into_any(),
        };
        let oddities = Memo::new(move |_| self.image.get().map(|it| (it.survey.nans, it.survey.infinities)));
        let oddities = move || {
            let (nans, infinities) = oddities.get().filter(|&counts| counts != (0, 0))?;
            let button = switch("Mark", "Show NaN as magenta and infinities as cyan", self.highlights);
            Some(view! { <span class="warning tally">{format!("{nans} NaN, {infinities} infinite")}</span> {button} })
        };
        view! {
            <div class="toolbar wrapping">
                {controls}
                {oddities}
                <span class="grow headline">{move || self.image.get().map(|it| line(&it.chosen.describe()))}</span>
                <div class="toggles">{switch("Flip", "Show row 0 at the top, as uploaded images lie", self.flipped)} {zoom}</div>
            </div>
        }
        .into_any()
    }

    fn channel_button(self, channel: usize) -> AnyView {
        let press = move || self.channels.update(|channels| channels[channel] ^= true);
        toggle(
            CHANNEL_NAMES[channel],
            "Show this channel. One on its own is grey",
            move || self.channels.get()[channel],
            press,
        )
    }

    fn depth_controls(self) -> AnyView {
        let plane = move |label, end: usize| {
            number_field(label, move || self.planes.get()[end], move |value| self.planes.update(|it| it[end] = value))
        };
        view! {
            {switch("Linear", "Show depth as distance, for a perspective projection", self.is_linear)}
            {move || self.is_linear.get().then(|| (plane("Near plane", 0), plane("Far plane", 1)))}
        }
        .into_any()
    }

    pub fn range_bar(self) -> AnyView {
        let end = move |label, end: usize| {
            let set = move |value| {
                let mut range = self.display.get().range;
                range[end] = value;
                self.range.set(Range::Fixed(range));
            };
            number_field(label, move || self.display.get().range[end], set)
        };
        let is_fitted = move || self.range.get() == Range::Fitted;
        let fit = move || self.range.set(if is_fitted() { Range::Usual } else { Range::Fitted });
        let curves = move || self.painting.get().map(|painting| painting.histogram.iter().map(curve).collect_view());
        view! {
            <div class="toolbar range-bar">
                {end("Black point", 0)}
                <svg
                    class="histogram"
                    role="img"
                    aria-label=move || self.extremes()
                    viewBox=format!("0 0 {HISTOGRAM_BINS} 1")
                    preserveAspectRatio="none"
                >
                    {curves}
                </svg>
                {end("White point", 1)}
                {toggle("Auto-fit", "Fit the range to the least and greatest value", is_fitted, fit)}
            </div>
        }
        .into_any()
    }

    fn extremes(self) -> String {
        let extremes = self.image.get().map(|it| it.survey.extremes).unwrap_or_default();
        let ranges = CHANNEL_NAMES.iter().zip(extremes).filter_map(|(name, extremes)| {
            let [least, greatest] = extremes?.map(|value| text::float(value as f32));
            Some(format!("{name} {least} to {greatest}"))
        });
        format!("Histogram: {}", ranges.collect::<Vec<_>>().join(", "))
    }
}

/// Heights are logarithmic, or the background's colour would flatten all others.
fn curve((channel, counts): &(usize, [u32; HISTOGRAM_BINS])) -> AnyView {
    let tallest = f64::from(counts.iter().copied().max().unwrap_or(0).max(1)).ln_1p();
    let steps: String =
        counts.iter().map(|&count| format!("V{:.3}h1", 1.0 - f64::from(count).ln_1p() / tallest)).collect();
    view! { <path data-channel=CHANNEL_NAMES[*channel] d=format!("M0 1{steps}V1z") /> }.into_any()
}
