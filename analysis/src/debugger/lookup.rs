//! A texture read, and the texel that it lands on.

use afterimage_format::{ObjectId, constants::*};
use serde::{Deserialize, Serialize};

use super::Value;
use crate::{
    state::{Sampled, State, Surface},
    text::Line,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    pub function: String,
    pub line: u32,
    /// The uniform, where the trace can tell.
    pub sampler: Option<String>,
    pub coordinate: Value,
    pub level: Option<Value>,
    pub offset: Vec<f64>,
    pub result: Value,
    pub texel: Option<Texel>,
}

/// The texel that holds the coordinate, in the level that the read names or else in the base level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texel {
    pub texture: ObjectId,
    pub surface: Surface,
    /// From the top left of the image as it shows, with its first row at the bottom.
    pub x: u32,
    pub y: u32,
}

impl Lookup {
    pub fn describe(&self) -> Line {
        let call = Line::new().plain(format!("{}({}, ", self.function, self.sampler.as_deref().unwrap_or("…")));
        let call =
            self.level.iter().fold(call.then(self.coordinate.brief()), |call, it| call.plain(", ").then(it.brief()));
        call.plain(") = ").then(self.result.brief())
    }

    /// `sampled` is that of `state`.
    pub fn locate(&self, state: &State, sampled: &[Sampled]) -> Option<Texel> {
        let sampled = sampled.iter().find(|it| Some(&it.name) == self.sampler.as_ref())?;
        let texture = sampled.texture.value?;
        let (mut surface, _) = state.base_surface(texture)?;
        let mut place: Vec<_> = self.coordinate.numbers().collect();
        if self.function.contains("Proj") {
            let divisor = place.pop()?;
            place.iter_mut().for_each(|coordinate| *coordinate /= divisor);
        }
        if sampled.target == TEXTURE_CUBE_MAP {
            let (face, on_face) = cube_face(*place.first_chunk()?);
            (surface.target, place) = (TEXTURE_CUBE_MAP_POSITIVE_X + face, on_face.into());
        }
        let parameter = |pname| state.parameters_for(sampled, pname).get(pname).value as u32;
        let is_fetch = self.function.starts_with("texelFetch");
        let has_levels = is_fetch || !matches!(parameter(TEXTURE_MIN_FILTER), NEAREST | LINEAR);
        let level = self.level.iter().flat_map(Value::numbers).find(|_| has_levels).map_or(0, |it| it.round() as u32);
        let mut levels =
            (0..=level.min(32)).rev().map(|it| Surface { level: surface.level.saturating_add(it), ..surface });
        let (mut surface, size) = levels.find_map(|surface| Some((surface, state.image(surface)?.size)))?;

        let index = |axis: usize| {
            let (extent, offset) = (f64::from(size[axis]), self.offset.get(axis).copied().unwrap_or(0.0));
            let coordinate = *place.get(axis).filter(|it| it.is_finite() && extent > 0.0)?;
            let is_layer = axis == 2 && sampled.target == TEXTURE_2D_ARRAY;
            let texel = offset + if is_fetch || is_layer { coordinate.round() } else { (coordinate * extent).floor() };
            let wrapped = match parameter([TEXTURE_WRAP_S, TEXTURE_WRAP_T, TEXTURE_WRAP_R][axis]) {
                _ if is_fetch => Some(texel).filter(|texel| (0.0..extent).contains(texel))?,
                _ if is_layer || sampled.target == TEXTURE_CUBE_MAP => texel,
                REPEAT => texel.rem_euclid(extent),
                MIRRORED_REPEAT => extent - 0.5 - (texel.rem_euclid(2.0 * extent) + 0.5 - extent).abs(),
                _ => texel,
            };
            Some(wrapped.clamp(0.0, extent - 1.0) as u32)
        };
        if matches!(sampled.target, TEXTURE_3D | TEXTURE_2D_ARRAY) {
            surface.layer = index(2)?;
        }
        let (x, row) = (index(0)?, index(1)?);
        Some(Texel { texture, surface, x, y: size[1] - 1 - row })
    }
}

/// The face that a direction points at, counted from +X, and the place on it.
fn cube_face([x, y, z]: [f64; 3]) -> (u32, [f64; 2]) {
    let (axis, major, place) = match () {
        () if x.abs() >= y.abs().max(z.abs()) => (0, x, [-z * x.signum(), -y]),
        () if y.abs() >= z.abs() => (1, y, [x, z * y.signum()]),
        () => (2, z, [x * z.signum(), -y]),
    };
    (2 * axis + u32::from(major < 0.0), place.map(|it| (it / major.abs() + 1.0) / 2.0))
}
