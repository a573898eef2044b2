//! What happened to one pixel.

use afterimage_format::{api::GlEnum, constants::*};
use serde::{Deserialize, Serialize};

use super::{Real, Test};
use crate::{
    texels::Chosen,
    text::{Line, Span, rounded},
};

/// A stored channel, or one that a shader gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Channel {
    Integer(i64),
    Float(Real),
}

/// Red, green, blue and alpha. Channels that a format lacks are 0, and alpha 1.
pub type Color = [Channel; 4];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct History {
    pub image: Chosen,
    /// The last command that it covers, or `None` for the whole capture.
    pub at: Option<usize>,
    /// From the top left.
    pub pixel: [u32; 2],
    /// What the pixel holds at the end. `None` for a depth or stencil image.
    pub color: Option<Color>,
    pub events: Vec<Event>,
    /// The last command that wrote the pixel.
    pub visible: Option<usize>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    #[default]
    Draw,
    Clear,
    Blit,
    /// From a framebuffer or a larger level into a texture.
    Copy,
    Upload,
}

/// One clear, blit, copy or upload, or one primitive of a draw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub command: usize,
    pub name: String,
    pub kind: Kind,
    pub passed: bool,
    pub reason: Option<Test>,
    pub before: Option<Color>,
    pub after: Option<Color>,
    /// What the fragment shader gave, before blending.
    pub output: Option<Color>,
    /// `None` in a draw's last event if it stands for all the primitives that are too many to list.
    pub primitive: Option<u32>,
    pub instance: Option<u32>,
    /// Which draw of a multi-draw.
    pub draw: Option<u32>,
    /// The `gl_VertexID` of each corner.
    pub vertices: Vec<u32>,
    pub front_facing: Option<bool>,
    /// The share of the pixel's samples that the primitive covers, and the share that passed.
    pub samples: Option<[f32; 2]>,
    pub blended: bool,
    /// Whether it replaced or added to what the image holds. A clear of depth alone does not.
    pub writes: bool,
    pub depth: Option<Depth>,
    pub stencil: Option<StencilValues>,
    /// The pixels of earlier targets that it read.
    pub sources: Vec<Source>,
    /// Whether it only copies or filters its sources, as a blit or a quad over the target does.
    pub is_post_processing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Depth {
    pub before: f32,
    pub after: f32,
    pub fragment: Option<Real>,
    /// `None` if the test is off.
    pub function: Option<GlEnum>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StencilValues {
    pub before: u8,
    pub after: u8,
    pub test: Option<StencilTest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StencilTest {
    pub function: GlEnum,
    pub reference: u8,
    pub mask: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    /// The sampler, if a shader read it.
    pub sampler: Option<String>,
    pub image: Chosen,
    /// From the top left.
    pub pixel: [u32; 2],
    /// False if no lookup was seen, so that the pixel is only the one at the same place in the image.
    pub is_exact: bool,
}

impl Source {
    pub fn describe(&self) -> Line {
        let ([x, y], about) = (self.pixel, if self.is_exact { "" } else { "about " });
        let sampler = self.sampler.iter().fold(Line::new(), |line, name| line.plain(format!("{name}: ")));
        sampler.then(self.image.describe()).plain(format!(" at {about}{x}, {y}"))
    }
}

impl History {
    /// Where the pixel was before post-processing, and the command that took it from there. Layers that are blended on
    /// top, such as bloom, are passed over, and of several sources the largest counts.
    pub fn origin(&self) -> Option<(usize, &Source)> {
        let writers: Vec<_> = self.events.iter().filter(|event| event.writes).collect();
        let base = writers.iter().rposition(|event| !event.blended).unwrap_or(0);
        let event =
            writers[base..].iter().find(|event| event.kind != Kind::Clear).filter(|it| it.is_post_processing)?;
        let rank =
            |source: &&Source| (source.image.aspect == self.image.aspect, source.is_exact, source.image.image.size);
        Some((event.command, event.sources.iter().rev().max_by_key(rank)?))
    }

    pub fn lines(&self) -> Vec<String> {
        let color = self.color.map(|color| format!(": {}", color_line(&color))).unwrap_or_default();
        let mut lines = vec![format!("{}{color}", self.describe())];
        for event in &self.events {
            let subject =
                Some(event.subject()).filter(|it| !it.is_empty()).map(|it| format!(", {it}")).unwrap_or_default();
            lines.push(format!("#{} {}{subject}: {}", event.command, event.name, event.verdict()));
            lines.extend(event.values().iter().map(|(name, value)| format!("    {name:8}{value}")));
            lines.extend(event.sources.iter().map(|source| format!("    {:8}{}", "reads", source.describe())));
        }
        lines.extend(self.events.is_empty().then(|| "No clear, blit or draw touched it.".into()));
        lines.extend(self.notes.iter().cloned());
        lines
    }

    pub fn describe(&self) -> Line {
        let [x, y] = self.pixel;
        let line = Line::new().plain(format!("Pixel {x}, {y} of ")).then(self.image.describe());
        self.at.into_iter().fold(line, |line, at| line.dim(" after ").with(Span::Command(at)))
    }
}

/// A swatch, then the channels to five digits.
pub fn color_line(color: &Color) -> Line {
    let level =
        |channel| if let Channel::Float(Real(value)) = channel { Some((value * 255.0).round() as u8) } else { None };
    let swatch = level(color[0]).zip(level(color[1])).zip(level(color[2]));
    let line =
        swatch.into_iter().fold(Line::new(), |line, ((red, green), blue)| line.with(Span::Swatch([red, green, blue])));
    (0..).zip(color).fold(line, |line, (nth, channel)| {
        let line = if nth > 0 { line.dim(", ") } else { line };
        match channel {
            Channel::Integer(value) => line.number(value),
            Channel::Float(value) if value.0.is_finite() => line.number(rounded(&value.to_string())),
            Channel::Float(value) => line.warning(value),
        }
    })
}

impl Event {
    /// Which primitive it is, or nothing if it is no draw.
    pub fn subject(&self) -> String {
        let Some(primitive) = self.primitive else {
            return if self.kind == Kind::Draw { "all later primitives".into() } else { String::new() };
        };
        let noun = ["point", "line", "triangle"][self.vertices.len().clamp(1, 3) - 1];
        let numbers = [("instance", self.instance), ("draw", self.draw)].into_iter();
        let numbers = numbers.filter_map(|(name, number)| Some(format!(", {name} {}", number.filter(|&it| it > 0)?)));
        let side = if self.front_facing == Some(false) { ", back face" } else { "" };
        format!("{noun} {primitive}{}{side}", numbers.collect::<String>())
    }

    /// How it fared, with the values that a failed test compared.
    pub fn verdict(&self) -> Line {
        let line = Line::new();
        let compared = |line: Line, ours: String, function: GlEnum, stored: String| {
            line.plain(": ").number(ours).plain(" ").constant(function.0).plain(" ").number(stored).plain(" is false")
        };
        match (self.reason, self.depth, self.stencil) {
            (None, ..) => match self.samples.filter(|&[_, passed]| passed < 1.0) {
                Some([_, passed]) => line.plain(format!("passed on {}% of the samples", passed * 100.0)),
                None if self.kind == Kind::Draw || self.writes => line.plain("passed"),
                None => line.plain("passed").dim(", leaving this image alone"),
            },
            (Some(Test::Depth), Some(Depth { before, fragment: Some(ours), function: Some(function), .. }), _) => {
                compared(line.warning("failed the depth test"), ours.to_string(), function, Real(before).to_string())
            }
            (Some(Test::Stencil), _, Some(StencilValues { before, test: Some(test), .. })) => {
                let line = line.warning("failed the stencil test");
                let line = compared(line, test.reference.to_string(), test.function, before.to_string());
                if test.mask == u8::MAX {
                    line
                } else {
                    line.plain(" under the mask ").number(format!("{:#04x}", test.mask))
                }
            }
            (Some(test), ..) => line.warning(match test {
                Test::Cull => "culled",
                Test::Scissor => "outside the scissor box",
                Test::Discard => "discarded by the shader",
                Test::Coverage => "left no sample by the coverage mask",
                Test::Stencil => "failed the stencil test",
                Test::Depth => "failed the depth test",
                Test::Mask => "passed, but writing is masked off",
            }),
        }
    }

    /// Each value with its name, as text. One that did not change shows once.
    pub fn values(&self) -> Vec<(&'static str, Line)> {
        fn change<T: PartialEq>(before: Option<T>, after: T, show: impl Fn(&T) -> Line) -> Line {
            before.filter(|before| *before != after).map_or(Line::new(), |it| show(&it).dim(" → ")).then(show(&after))
        }
        let number = |text: String| Line::new().number(text);
        let depth = self.depth.map(|it| {
            let line = change(Some(it.before), it.after, |&depth| number(Real(depth).to_string()));
            it.fragment.into_iter().fold(line, |line, depth| line.dim("  fragment ").number(depth))
        });
        let values = [
            ("output", self.output.as_ref().map(color_line)),
            ("colour", self.after.map(|after| change(self.before, after, color_line))),
            ("depth", depth),
            ("stencil", self.stencil.map(|it| change(Some(it.before), it.after, |value| number(value.to_string())))),
        ];
        values.into_iter().filter_map(|(name, line)| Some((name, line?))).collect()
    }
}

/// Whether a draw under this state writes an aspect of its target. `location` is that of the colour.
pub fn is_unmasked(raster: &super::Raster, aspect: u32, location: Option<usize>) -> bool {
    match aspect {
        DEPTH => raster.tests_depth && raster.writes_depth,
        STENCIL => raster.changes_stencil(2),
        _ => location.is_some_and(|location| raster.outputs[location].mask.contains(&true)),
    }
}
