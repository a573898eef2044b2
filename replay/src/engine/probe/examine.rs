//! Looks closely at one draw: the stage that lost it, and where its NaN is.

use std::ops::Range;

use afterimage_analysis::{
    buffers::Field,
    mesh::corners,
    probe::{
        Area, DepthExample, Fate, Loss, NanOutput, NanVertex, Piece, Raster, Real, Screened, StencilExample, Test,
        Vertex, geometry::Geometry,
    },
};
use afterimage_format::constants::*;
use afterimage_gl::Result;

use super::{
    Bench,
    fragments::INKS,
    glsl,
    programs::Variant,
    sheet::Rgba,
    values::{GRID_VALUES, Source},
};

pub const NAN_IN_GREEN: [[f32; 4]; 4] = [INKS[1], [0.0; 4], [0.0; 4], [0.0; 4]];

/// How often the grid is filled for one draw, and how many primitives are followed through it.
const MOST_GRIDS: u32 = 16;
const MOST_PRIMITIVES: u64 = 4_000_000;

/// A draw's vertices, after their shader.
struct Shape {
    geometry: Geometry,
    nan: Option<NanVertex>,
    /// False if the draw is too large to follow in full.
    is_whole: bool,
}

fn count(marks: &[Rgba], channel: usize) -> usize {
    marks.iter().filter(|pixel| pixel[channel] > 0).count()
}

/// The middle one of the pixels that are marked most fully.
fn typical(area: Area, marks: &[Rgba], channel: usize) -> Option<[u32; 2]> {
    let fullest = marks.iter().map(|pixel| pixel[channel]).max().filter(|&level| level > 0)?;
    let full = || (0..).zip(marks).filter(|(_, pixel)| pixel[channel] == fullest);
    full().nth(full().count() / 2).map(|(nth, _)| area.nth(nth))
}

impl Bench<'_> {
    /// Holds every pixel that the draw can reach.
    pub fn reach(&self) -> Area {
        // Points and lines reach beyond the viewport.
        let viewport = if corners(self.draw.mode) == 3 { self.raster.viewport } else { self.targets.whole() };
        self.raster.scissored(self.targets.whole().intersection(viewport))
    }

    pub fn examine(&self, screened: &Screened, with_example: bool, fate: &mut Fate) -> Result<()> {
        self.gl.take_errors();
        let mut found = fate.clone();
        if screened.is_lost || screened.has_nan_vertex {
            let shape = self.shape()?;
            found.lost = if screened.is_lost { Some(self.loss(&shape, with_example)?) } else { found.lost };
            found.nan_vertex = shape.nan;
        }
        if screened.has_nan_output {
            found.nan_output = self.nan_output()?;
        }
        self.check().map(|()| *fate = found)
    }

    fn shape(&self) -> Result<Shape> {
        let program = self.program(Variant::Vertices(None))?;
        let geometry = Geometry::new(&self.raster, &self.targets, corners(self.draw.mode));
        let (mut shape, mut grids, mut primitives) = (Shape { geometry, nan: None, is_whole: true }, 0, 0);
        let (mut nans, mut total, mut first) = (0, 0, None);
        let batches = |all: Range<u32>, size: u32| {
            all.clone().step_by(size as usize).map(move |start| start..all.end.min(start.saturating_add(size)))
        };
        'draw: for (part, sent) in (0..).zip(&self.draw.parts) {
            let topology = self.topology(part)?;
            let span = topology.span();
            let length = span.len() as u32;
            for instances in
                batches(0..if length > 0 { sent.instances } else { 0 }, (GRID_VALUES / length.max(1)).max(1))
            {
                grids += length.div_ceil(GRID_VALUES);
                if grids > MOST_GRIDS || primitives > MOST_PRIMITIVES {
                    shape.is_whole = false;
                    break 'draw;
                }
                let mut values = Vec::new();
                for vertices in batches(span.clone(), GRID_VALUES) {
                    values.extend(self.vertex_values(&program, part, [vertices, instances.clone()], 0..1)?);
                }
                for (instance, positions) in instances.zip(values.chunks(span.len())) {
                    let mut is_seen = vec![false; positions.len()];
                    primitives += u64::from(topology.primitives);
                    for nth in 0..topology.primitives {
                        shape.geometry.add(topology.corners(nth).map(|index| {
                            let place = index.wrapping_sub(span.start) as usize;
                            let position = positions.get(place).copied().unwrap_or_default().map(f32::from_bits);
                            if is_seen.get_mut(place).is_some_and(|seen| !std::mem::replace(seen, true)) {
                                let is_nan = position.iter().any(|number| number.is_nan());
                                (total, nans) = (total + 1, nans + usize::from(is_nan));
                                first = first.or(is_nan.then_some((Vertex { part, instance, index }, position)));
                            }
                            position
                        }));
                    }
                }
            }
        }
        shape.nan = first.map(|(first, position)| NanVertex {
            count: nans,
            total,
            first,
            position: position.map(Real),
            attribute: self.nan_attribute(first),
        });
        Ok(shape)
    }

    fn nan_attribute(&self, vertex: Vertex) -> Option<(String, Vec<Real>)> {
        let base = self.part(vertex.part).ok()?.base_instance;
        self.state.vertex_inputs(self.capture).into_iter().find_map(|input| {
            let (attribute, pointer) = (input.attribute, input.attribute.pointer.value);
            let values = match Field::of_pointer(&input.name, &pointer).filter(|_| attribute.enabled.value) {
                None => input.constant.value.values.to_vec(),
                Some(field) => {
                    let nth = vertex.instance.checked_div(attribute.divisor.value).map(|nth| nth.saturating_add(base));
                    let (bytes, row) = (self.contents(pointer.buffer).ok()?, nth.unwrap_or(vertex.index) as usize);
                    (0..field.components).map(|it| field.value(&bytes, row, it)).collect::<Option<_>>()?
                }
            };
            let values: Vec<_> = values.into_iter().take(input.glsl.rows.into()).map(|it| Real(it as f32)).collect();
            values.iter().any(|value| value.0.is_nan()).then_some((input.name, values))
        })
    }

    /// The marks of the whole draw under up to three states.
    fn marks(&self, area: Area, rasters: &[(bool, Raster)]) -> Result<Vec<Rgba>> {
        let sheet = self.sheet(self.backing_for_tests(), area)?;
        sheet.clear()?;
        for (&(is_shaded, raster), ink) in rasters.iter().zip(INKS) {
            let program = if is_shaded { self.faithful_marker()? } else { self.program(Variant::Solid)? };
            self.mark(&program, ink, &Piece::Whole, raster.within(area))?;
        }
        sheet.read()
    }

    fn loss(&self, Shape { geometry, is_whole, .. }: &Shape, with_example: bool) -> Result<Loss> {
        if let Some(loss) = geometry.loss().filter(|_| *is_whole) {
            return Ok(loss);
        }
        let is_bounded = *is_whole && corners(self.draw.mode) == 3;
        let area = if is_bounded { self.reach().intersection(geometry.covered()) } else { self.reach() };
        let [shaded, covered, stencilled] = [Test::Discard, Test::Coverage, Test::Stencil].map(|it| self.through(it));
        let marks = self.marks(area, &[(false, shaded), (true, covered), (true, stencilled)])?;
        let (raster, pixels) = (&self.raster, [0, 1, 2].map(|channel| count(&marks, channel)));
        Ok(match pixels {
            [0, ..] => geometry.loss().unwrap_or(Loss::BetweenSamples),
            [pixels, 0, _] if count(&self.marks(area, &[(true, shaded)])?, 0) == 0 => Loss::Discarded { pixels },
            [pixels, 0, _] => Loss::NoCoverage { pixels },
            [_, pixels, 0] => {
                let pixel = typical(area, &marks, 1).filter(|_| with_example);
                let example = pixel.map(|pixel| self.stencil_example(pixel)).transpose()?.flatten();
                Loss::StencilFailed { pixels, example, changes_stencil: raster.changes_stencil(0) }
            }
            [.., pixels] => {
                let equal =
                    self.marks(area, &[(true, Raster { depth_function: EQUAL, ..self.through(Test::Depth) })])?;
                let level = typical(area, &equal, 0);
                let pixel = level.or(typical(area, &marks, 2)).filter(|_| with_example || level.is_some());
                let example = pixel.map(|pixel| self.depth_example(pixel, level.is_some())).transpose()?.flatten();
                let (equal_pixels, changes_stencil) = (count(&equal, 0), raster.changes_stencil(1));
                Loss::DepthFailed { pixels, equal_pixels, example, changes_stencil }
            }
        })
    }

    fn stencil_example(&self, pixel: [u32; 2]) -> Result<Option<StencilExample>> {
        let fronts = Raster { culls: true, cull_mode: BACK, ..self.through(Test::Coverage) };
        let hides_fronts = self.raster.culls && self.raster.cull_mode == FRONT && corners(self.draw.mode) == 3;
        let is_back = hides_fronts || count(&self.marks(Area::pixel(pixel), &[(false, fronts)])?, 0) == 0;
        let face = self.raster.stencil[usize::from(is_back)];
        Ok(self.stencil_at(pixel, 0)?.map(|stored| StencilExample {
            pixel: self.targets.flip(pixel),
            function: face.function,
            reference: face.reference,
            mask: face.mask as u8,
            stored,
        }))
    }

    fn depth_example(&self, pixel: [u32; 2], is_equal: bool) -> Result<Option<DepthExample>> {
        let writes_depth = self.fragment_shader()?.depth.is_some();
        let program = self.program(if writes_depth { Variant::Shaded(None, Vec::new()) } else { Variant::Depths })?;
        let source =
            Source { program: &program, piece: Piece::Whole, raster: self.raster.untested(), needs_nan: false };
        let Some(values) = self.fragment_values(&source, pixel, &[glsl::ASK_DEPTH])? else { return Ok(None) };
        let (depth, function) = (f32::from_bits(values[0][0]), self.raster.depth_function);
        Ok(self.depth_at(pixel, &[depth])?.filter(|_| depth.is_finite()).map(|stored| DepthExample {
            pixel: self.targets.flip(pixel),
            function,
            fragment: if is_equal { stored } else { depth },
            stored,
        }))
    }

    fn nan_output(&self) -> Result<Option<NanOutput>> {
        let (sheet, program) = (self.sheet(self.backing_for_tests(), self.reach())?, self.shaded_marker(NAN_IN_GREEN)?);
        sheet.clear()?;
        self.mark(&program, [0.0; 4], &Piece::Whole, self.through(Test::Depth))?;
        let marks = sheet.read()?;
        let Some(pixel) = typical(sheet.area, &marks, 1) else { return Ok(None) };
        let used = self.targets.channels_in_use(self.state, &self.raster);
        let locations: Vec<_> =
            (0..).zip(used).filter(|(_, channels)| channels.contains(&true)).map(|it| it.0).collect();
        let source = Source { program: &program, piece: Piece::Whole, raster: self.raster.untested(), needs_nan: true };
        let values = self.fragment_values(&source, pixel, &locations)?.into_iter().flatten();
        let mut values = locations.iter().zip(values.map(|words| words.map(|word| Real(f32::from_bits(word)))));
        let found = values.find(|(_, value)| value.iter().any(|channel| channel.0.is_nan()));
        let (location, value) = (found.map_or(0, |it| *it.0), found.map(|it| it.1));
        Ok(Some(NanOutput { pixels: count(&marks, 1), pixel: self.targets.flip(pixel), value, location }))
    }
}
