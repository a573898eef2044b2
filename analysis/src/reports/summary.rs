//! What a capture is of.

use afterimage_format::Capture;

use super::{Entry, Report, Section};
use crate::text::{self, Line};

pub fn summary(capture: &Capture) -> Report {
    let (context, has) = (&capture.context, capture.context.attributes);
    let recording = [
        Entry::text("Page", &context.url),
        Entry::text("Renderer", &context.renderer),
        Entry::text("Browser", &context.user_agent),
        Entry::text("Frames", capture.frames.len()),
        Entry::text("Commands", capture.command_count()),
        Entry::text("Draws", capture.draw_count()),
        Entry::text("Stored states", capture.states.len()),
        Entry::text("Data, unpacked", text::bytes(capture.blobs.values().map(|blob| blob.size).sum())),
    ];
    let attributes = [
        Entry::text("WebGL", context.webgl),
        Entry::text("Drawing buffer", text::extent([context.width, context.height, 1])),
        Entry::text("Colour space", &context.color_space),
        Entry::text("alpha", has.alpha),
        Entry::text("depth", has.depth),
        Entry::text("stencil", has.stencil),
        Entry::text("antialias", has.antialias),
        Entry::text("premultipliedAlpha", has.premultiplied_alpha),
        Entry::text("preserveDrawingBuffer", has.preserve_drawing_buffer),
    ];
    let mut sections = vec![
        Section::new("Recording", recording),
        Section::new("Context", attributes),
        Section::new("Enabled extensions", context.extensions.iter().map(|name| Entry::new(name, Line::new()))),
        Section::new("Limits", context.limits.iter().map(|(name, value)| Entry::new(name, Line::new().number(value)))),
    ];
    sections.retain(|section| !section.entries.is_empty());
    Report(sections)
}
