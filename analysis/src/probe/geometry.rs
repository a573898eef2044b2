//! Follows a draw's primitives from their clip-space corners to the rasteriser.

use afterimage_format::constants::*;

use super::{Area, Loss, Raster, Real, Side, Targets};

type Position = [f64; 4];

/// A triangle that is lower than this, in clip space divided by `w`, is flat but for rounding.
const FLAT: f64 = 2e-6;

/// How far a primitive gets.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Stage {
    Absent,
    Nan,
    OnePoint,
    Clipped,
    Flat,
    Culled,
    OffTarget,
    Scissored,
    Rasterised,
}

/// Takes the primitives of one draw, one by one.
pub struct Geometry {
    raster: Raster,
    target: Area,
    /// Of one primitive.
    corners: usize,
    furthest: Stage,
    /// The first corner of the first primitive that got furthest.
    example: [f32; 4],
    is_one_point: bool,
    bounds: [[f32; 4]; 2],
    /// The sides that every vertex so far lies beyond.
    beyond: Vec<Side>,
    /// How many triangles were culled, and whether the first of them was clockwise.
    culled: (usize, bool),
    covered: Area,
}

const PLANES: [Side; 6] = [Side::Near, Side::Far, Side::Left, Side::Right, Side::Below, Side::Above];

impl Geometry {
    pub fn new(raster: &Raster, targets: &Targets, corners: usize) -> Self {
        let planes = PLANES.into_iter().skip(if raster.clamps_depth { 2 } else { 0 });
        Self {
            raster: *raster,
            target: targets.whole(),
            corners,
            furthest: Stage::Absent,
            example: [0.0; 4],
            is_one_point: true,
            bounds: [[f32::INFINITY; 4], [f32::NEG_INFINITY; 4]],
            beyond: std::iter::once(Side::Behind).chain(planes).collect(),
            culled: (0, false),
            covered: Area::default(),
        }
    }

    /// Points and lines repeat their last corner.
    pub fn add(&mut self, corners: [[f32; 4]; 3]) {
        let stage = self.follow(corners);
        if stage > self.furthest {
            (self.furthest, self.example) = (stage, corners[0]);
        }
        self.is_one_point &= corners.iter().all(|corner| *corner == self.example);
    }

    fn follow(&mut self, corners: [[f32; 4]; 3]) -> Stage {
        if corners.as_flattened().iter().any(|number| number.is_nan()) {
            return Stage::Nan;
        }
        let positions = corners.map(|corner| corner.map(|number| f64::from(number.clamp(f32::MIN, f32::MAX))));
        let raster = self.raster;
        for (corner, position) in corners.iter().zip(positions) {
            for (axis, &number) in corner.iter().enumerate() {
                self.bounds[0][axis] = self.bounds[0][axis].min(number);
                self.bounds[1][axis] = self.bounds[1][axis].max(number);
            }
            self.beyond.retain(|&side| distance(&raster, side, position) < 0.0);
        }
        if self.corners > 1 && corners.iter().all(|corner| *corner == corners[0]) {
            return Stage::OnePoint;
        }
        let polygon = self.clip(positions);
        if polygon.is_empty() {
            return Stage::Clipped;
        }
        let (twice_area, longest) = measure(&polygon);
        if self.corners == 3 && twice_area.abs() <= FLAT * longest {
            // It may only touch the edge of the view.
            return if self.touches_only(positions) { Stage::Clipped } else { Stage::Flat };
        }
        if self.corners == 2 && longest == 0.0 {
            return Stage::Flat;
        }
        let face = if (twice_area > 0.0) == (raster.front_face == CCW) { FRONT } else { BACK };
        if self.corners == 3 && raster.culls && [face, FRONT_AND_BACK].contains(&raster.cull_mode) {
            self.culled = (self.culled.0 + 1, if self.culled.0 == 0 { twice_area < 0.0 } else { self.culled.1 });
            return Stage::Culled;
        }
        let area = self.window_area(&polygon).intersection(self.target);
        self.covered = self.covered.union(area);
        match () {
            () if area.is_empty() => Stage::OffTarget,
            () if raster.scissored(area).is_empty() => Stage::Scissored,
            () => Stage::Rasterised,
        }
    }

    fn touches_only(&self, positions: [Position; 3]) -> bool {
        let distances = |side| positions.map(|position| distance(&self.raster, side, position));
        let is_outside = |all: [f64; 3]| all.iter().all(|&it| it <= 0.0) && all.iter().any(|&it| it < 0.0);
        PLANES.into_iter().any(|side| is_outside(distances(side)))
    }

    /// What is left of a primitive inside the clip volume, divided by `w`.
    fn clip(&self, positions: [Position; 3]) -> Vec<[f64; 2]> {
        let mut polygon = positions.to_vec();
        for side in PLANES.into_iter().skip(if self.raster.clamps_depth { 2 } else { 0 }) {
            let distance = |position: &Position| distance(&self.raster, side, *position);
            if polygon.iter().all(|position| distance(position) >= 0.0) {
                continue;
            }
            let mut kept = Vec::new();
            for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                let (near, far) = (distance(from), distance(to));
                kept.extend((near >= 0.0).then_some(*from));
                if (near >= 0.0) != (far >= 0.0) {
                    kept.push(std::array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * near / (near - far)));
                }
            }
            polygon = kept;
        }
        polygon.into_iter().filter(|&[.., w]| w > 0.0).map(|[x, y, _, w]| [x / w, y / w]).collect()
    }

    fn window_area(&self, polygon: &[[f64; 2]]) -> Area {
        let [x, y, width, height] = self.raster.viewport.0.map(f64::from);
        let up = if self.raster.clip_control[0] == UPPER_LEFT_EXT { -1.0 } else { 1.0 };
        // Points and lines reach beyond their corners.
        let margin = if self.corners < 3 && !self.raster.viewport.is_empty() { 0.5 } else { 0.0 };
        let mut edges = [i32::MAX, i32::MAX, i32::MIN, i32::MIN];
        for point in polygon {
            let window = [x + (point[0] + 1.0) / 2.0 * width, y + (up * point[1] + 1.0) / 2.0 * height];
            for (axis, place) in window.into_iter().enumerate() {
                edges[axis] = edges[axis].min((place - margin).floor() as i32);
                edges[axis + 2] = edges[axis + 2].max((place + margin).ceil() as i32);
            }
        }
        Area::between(edges)
    }

    /// Holds every triangle that is in view and is not culled.
    pub fn covered(&self) -> Area {
        self.covered
    }

    /// `None` if some primitive reaches the rasteriser inside the scissor box.
    pub fn loss(&self) -> Option<Loss> {
        let [least, greatest] = self.bounds.map(|bound| bound.map(Real));
        let [.., width, height] = self.target.0;
        Some(match self.furthest {
            Stage::Absent => Loss::NoPrimitive,
            Stage::Nan => Loss::NanVertices,
            Stage::OnePoint | Stage::Flat => {
                Loss::Degenerate { is_one_point: self.is_one_point, example: self.example.map(Real) }
            }
            Stage::Clipped => Loss::Clipped { side: self.beyond.first().copied(), least, greatest },
            Stage::Culled => Loss::Culled { triangles: self.culled.0, is_clockwise: self.culled.1 },
            Stage::OffTarget => {
                Loss::OffTarget { viewport: self.raster.viewport.0, size: [width as u32, height as u32] }
            }
            Stage::Scissored => Loss::Scissored { scissor: self.raster.scissor.0, covered: self.covered.0 },
            Stage::Rasterised => return None,
        })
    }
}

/// Negative beyond the side.
fn distance(raster: &Raster, side: Side, [x, y, z, w]: Position) -> f64 {
    match side {
        Side::Behind => w - f64::MIN_POSITIVE,
        Side::Left => w + x,
        Side::Right => w - x,
        Side::Below => w + y,
        Side::Above => w - y,
        Side::Near if raster.clip_control[1] == ZERO_TO_ONE_EXT => z,
        Side::Near => w + z,
        Side::Far => w - z,
    }
}

/// Twice the area, positive if it winds counter-clockwise, and the longest edge.
fn measure(polygon: &[[f64; 2]]) -> (f64, f64) {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    edges.fold((0.0, 0.0), |(area, longest), ([x0, y0], [x1, y1])| {
        (area + x0 * y1 - x1 * y0, f64::max(longest, (x1 - x0).hypot(y1 - y0)))
    })
}
