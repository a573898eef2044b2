//! Where a draw lands.

use afterimage_format::{
    ObjectId,
    api::{texel::Numeric, transfer},
    constants::*,
};

use super::{DRAW_BUFFERS, Loss, Raster};
use crate::state::{State, Surface, Target};

/// x, y, width and height, from the bottom left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area(pub [i32; 4]);

impl Area {
    pub fn whole([width, height]: [u32; 2]) -> Self {
        Self([0, 0, width as i32, height as i32])
    }

    pub fn pixel([x, y]: [u32; 2]) -> Self {
        Self([x as i32, y as i32, 1, 1])
    }

    pub fn between([left, bottom, right, top]: [i32; 4]) -> Self {
        Self([left, bottom, right.saturating_sub(left).max(0), top.saturating_sub(bottom).max(0)])
    }

    /// Left, bottom, right and top.
    pub fn edges(self) -> [i32; 4] {
        let [x, y, width, height] = self.0;
        [x, y, x.saturating_add(width), y.saturating_add(height)]
    }

    pub fn pixels(self) -> usize {
        (self.0[2].max(0) as usize).saturating_mul(self.0[3].max(0) as usize)
    }

    pub fn is_empty(self) -> bool {
        self.pixels() == 0
    }

    pub fn contains(self, pixel: [u32; 2]) -> bool {
        !self.intersection(Self::pixel(pixel)).is_empty()
    }

    pub fn intersection(self, other: Self) -> Self {
        let (a, b) = (self.edges(), other.edges());
        Self::between([a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])])
    }

    /// The least area that holds both.
    pub fn union(self, other: Self) -> Self {
        let (a, b) = (self.edges(), other.edges());
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::between([a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]),
        }
    }

    /// The `nth` pixel, row by row. The area must not be empty.
    pub fn nth(self, nth: usize) -> [u32; 2] {
        let [x, y, width, _] = self.0.map(|number| number as u32);
        [x + nth as u32 % width, y + nth as u32 / width]
    }

    /// The four strips along the inside of its edges.
    pub fn border(self, thickness: i32) -> [Self; 4] {
        let [left, bottom, right, top] = self.edges();
        let strips = [
            [left, bottom, right, bottom + thickness],
            [left, top - thickness, right, top],
            [left, bottom, left + thickness, top],
            [right - thickness, bottom, right, top],
        ];
        strips.map(|edges| Self::between(edges).intersection(self))
    }

    /// Four areas that together hold all of it but one pixel.
    pub fn around(self, pixel: [u32; 2]) -> [Self; 4] {
        let ([left, bottom, right, top], [x, y, ..]) = (self.edges(), Self::pixel(pixel).0);
        [[left, bottom, right, y], [left, y + 1, right, top], [left, y, x, y + 1], [x + 1, y, right, y + 1]]
            .map(Self::between)
    }
}

/// The draw framebuffer.
#[derive(Clone, Debug, PartialEq)]
pub struct Targets {
    /// `None` for the canvas.
    pub framebuffer: Option<ObjectId>,
    pub size: [u32; 2],
    pub is_multisampled: bool,
    /// Those that `drawBuffers` picks, each with its output location.
    pub colors: Vec<(usize, Surface)>,
    pub has_color: bool,
    pub depth: Option<Target>,
    pub stencil: Option<Target>,
}

impl Targets {
    pub fn of(state: &State) -> Self {
        let framebuffer = state.draw_framebuffer.value;
        let attached = state.attachments(framebuffer);
        let image = attached.first().and_then(|target| state.image(target.surface));
        let at = |point| attached.iter().copied().find(|it| it.point == point || it.point == DEPTH_STENCIL_ATTACHMENT);
        let drawn = state.framebuffers.get(framebuffer).into_iter().flat_map(|known| &known.draw_buffers.value);
        let colors = drawn.take(DRAW_BUFFERS).enumerate().filter_map(|(location, &point)| {
            Some((location, attached.iter().find(|target| target.point == point)?.surface))
        });
        Self {
            framebuffer,
            size: image.map_or([0; 2], |image| [image.size[0], image.size[1]]),
            is_multisampled: match framebuffer {
                None => state.context.attributes.antialias,
                Some(_) => image.is_some_and(|image| image.samples > 0),
            },
            colors: colors.collect(),
            has_color: attached.iter().any(|target| target.aspect() == COLOR),
            depth: at(DEPTH_ATTACHMENT),
            stencil: at(STENCIL_ATTACHMENT),
        }
    }

    pub fn whole(&self) -> Area {
        Area::whole(self.size)
    }

    /// Turns a pixel counted from the top left into one counted from the bottom left, or back.
    pub fn flip(&self, [x, y]: [u32; 2]) -> [u32; 2] {
        [x, self.size[1].saturating_sub(y.saturating_add(1))]
    }

    pub fn location_of(&self, surface: Surface) -> Option<usize> {
        self.colors.iter().find(|&&(_, color)| color == surface).map(|&(location, _)| location)
    }

    /// Whether a draw can reach this aspect of a surface.
    pub fn holds(&self, surface: Surface, aspect: u32) -> bool {
        match aspect {
            DEPTH => self.depth.is_some_and(|target| target.surface == surface),
            STENCIL => self.stencil.is_some_and(|target| target.surface == surface),
            _ => self.location_of(surface).is_some(),
        }
    }

    /// What becomes of a draw whose fragments pass, if it may write none of the colours.
    pub fn masked(&self, raster: &Raster) -> Option<Loss> {
        let writes_color = self.colors.iter().any(|&(location, _)| raster.outputs[location].mask.contains(&true));
        (self.has_color && !writes_color).then(|| Loss::ColorMasked {
            writes_depth: self.depth.is_some() && raster.tests_depth && raster.writes_depth,
            writes_stencil: self.stencil.is_some() && (0..3).any(|operation| raster.changes_stencil(operation)),
        })
    }

    /// By location, the channels of the shader's output that become stored colours. Integers are left out.
    pub fn channels_in_use(&self, state: &State, raster: &Raster) -> [[bool; 4]; DRAW_BUFFERS] {
        let mut in_use = [[false; 4]; DRAW_BUFFERS];
        for &(location, surface) in self.colors.iter().filter(|&&(_, surface)| !is_integer(state, surface)) {
            let (output, format) = (raster.outputs[location], state.image(surface).and_then(|image| image.format()));
            for &channel in format.and_then(|format| transfer::channels(format.format)).unwrap_or_default() {
                in_use[location][channel] = output.mask[channel];
            }
            let reads_alpha = output.factors[..2].iter().any(|&it| matches!(it, SRC_ALPHA | ONE_MINUS_SRC_ALPHA));
            in_use[location][3] |= output.blends && reads_alpha && in_use[location].contains(&true);
        }
        in_use
    }
}

fn is_integer(state: &State, surface: Surface) -> bool {
    let format = state.image(surface).and_then(|image| image.format());
    format.is_some_and(|format| matches!(format.numeric, Numeric::Int | Numeric::Uint))
}
