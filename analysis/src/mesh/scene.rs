//! A mesh placed for viewing, with a camera that orbits it.

use super::{
    Mesh,
    draw::corners,
    raster::{Colour, Point, Raster, Triangle, pixel_of},
};

type Vector = [f64; 3];

/// These read on light and dark backgrounds alike.
const SURFACE: Colour = [150, 184, 232];
const WIRE: Colour = [72, 130, 220];
const GUIDE: Colour = [140, 146, 160];
const SELECTION: Colour = [255, 120, 20];
const AXES: [Colour; 3] = [[225, 80, 80], [60, 170, 90], [70, 130, 235]];

/// The tangent of half the field of view that the frustum is drawn with. Clip space does not tell the real one.
const FRUSTUM_SLOPE: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    /// An input, as it lies in its buffer.
    Model,
    /// `gl_Position`, seen from outside with the frustum.
    Frustum,
    /// `gl_Position`, as the draw's camera sees it.
    Screen,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub solid: bool,
    pub wireframe: bool,
    /// A row of the mesh.
    pub selected: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub yaw: f64,
    pub pitch: f64,
    pub zoom: f64,
    /// In half heights of the view, rightwards and downwards.
    pub pan: [f64; 2],
}

impl Camera {
    fn turned(&self) -> impl Fn(Vector) -> Vector + use<> {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        move |[x, y, z]| {
            let (x, z) = (x * cos_yaw + z * sin_yaw, z * cos_yaw - x * sin_yaw);
            [x, y * cos_pitch - z * sin_pitch, z * cos_pitch + y * sin_pitch]
        }
    }
}

pub struct Scene {
    pub space: Space,
    /// Each row's place, then those of the guides' ends.
    places: Vec<Vector>,
    /// The same in clip space, for [`Space::Screen`].
    clip: Vec<Point>,
    rows: usize,
    primitives: Vec<[u32; 3]>,
    corners: usize,
    /// The centre and half extents of the places.
    bounds: [Vector; 2],
    aspect: f64,
}

impl Scene {
    /// `position` names the input to show in [`Space::Model`]. `None` if the mesh lacks what the space needs.
    pub fn new(mesh: &Mesh, bytes: &[u8], space: Space, position: Option<&str>) -> Option<Self> {
        let field = if space == Space::Model { mesh.position_field(position)? } else { mesh.outputs.first()? };
        let mut clip: Vec<Point> = (0..mesh.rows).map(|row| field.vector(bytes, row).map(f64::from)).collect();
        let aspect = Some(mesh.viewport[0] / mesh.viewport[1]).filter(|aspect| aspect.is_normal()).unwrap_or(1.0);
        let depths = Depths::of(&clip);
        match space {
            Space::Model => {}
            Space::Frustum => clip.extend(box_edges(depths.ends(), 12)),
            Space::Screen => clip.extend(box_edges([[0.0, 1.0]; 2], 4)),
        }
        let place = |&[x, y, z, w]: &Point| match (space, depths) {
            (Space::Model, _) => [x, y, z],
            (_, Depths::Parallel) => [x / w * aspect, y / w, -z / w],
            _ => [x * aspect * FRUSTUM_SLOPE, y * FRUSTUM_SLOPE, -w],
        };
        let places: Vec<_> = clip.iter().map(place).collect();
        let (rows, primitives, corners) = (mesh.rows, mesh.primitives().collect(), corners(mesh.mode));
        Some(Self { space, bounds: bounds(&places), places, clip, rows, primitives, corners, aspect })
    }

    /// Shows all of it: face on if it is flat, and otherwise from above one corner.
    pub fn first_camera(&self) -> Camera {
        let (yaw, pitch) = match self.space {
            Space::Frustum => (-1.0, 0.45),
            Space::Model if self.bounds[1][2] > 0.0 => (-0.6, 0.45),
            _ => (0.0, 0.0),
        };
        Camera { yaw, pitch, zoom: 1.0, pan: [0.0; 2] }
    }

    fn project(&self, camera: &Camera, size: [usize; 2]) -> Vec<Point> {
        let ([width, height], turned, [centre, extents]) =
            (size.map(|it| it as f64 / 2.0), camera.turned(), self.bounds);
        let [left, top] = [width + camera.pan[0] * height, height + camera.pan[1] * height];
        let to_pixels = |[x, y, z, w]: Point, scale: f64| [left * w + x * scale, top * w - y * scale, z, w];
        if self.space == Space::Screen {
            let scale = 0.9 * camera.zoom * height.min(width / self.aspect);
            return self.clip.iter().map(|&[x, y, z, w]| to_pixels([x * self.aspect, y, z, w], scale)).collect();
        }
        // The box fits the view as the first camera sees it, and keeps that scale while it turns.
        let first = self.first_camera().turned();
        let reach = |axis: usize| (0..3).map(|side| first(unit(side))[axis].abs() * extents[side]).sum::<f64>();
        let fitting = Some((width / reach(0)).min(height / reach(1))).filter(|scale| scale.is_finite());
        let scale = 0.92 * camera.zoom * fitting.unwrap_or(1.0);
        let seen = self.places.iter().map(|&place| turned(minus(place, centre)));
        seen.map(|[x, y, z]| to_pixels([x, y, -z, 1.0], scale)).collect()
    }

    /// RGBA bytes, top row first, clear where nothing is.
    pub fn paint(&self, camera: &Camera, look: &Look, size: [usize; 2]) -> Vec<u8> {
        let (points, turned, mut raster) = (self.project(camera, size), camera.turned(), Raster::new(size));
        let corners_of = |primitive: &[u32; 3]| primitive.map(|row| points[row as usize]);
        for primitive in &self.primitives {
            if self.corners < 3 || !look.solid {
                self.outline(&mut raster, corners_of(primitive), WIRE);
            } else if let Some(triangle) = Triangle::new(corners_of(primitive)) {
                let normal = normal(primitive.map(|row| self.places[row as usize]));
                raster.fill(&triangle, lit(turned(normal)), look.wireframe);
            }
        }
        points[self.rows..].as_chunks().0.iter().for_each(|&ends| raster.line(ends, GUIDE));
        if self.space == Space::Model {
            let origin = [24.0, size[1] as f64 - 24.0, 0.0, 1.0];
            for (axis, colour) in AXES.into_iter().enumerate() {
                let [x, y, _] = turned(unit(axis));
                raster.line([origin, [origin[0] + 18.0 * x, origin[1] - 18.0 * y, 0.0, 1.0]], colour);
            }
        }
        if let Some(row) = look.selected.filter(|&row| row < self.rows) {
            let holder = self.primitives.iter().find(|primitive| primitive.contains(&(row as u32)));
            holder.inspect(|primitive| self.outline(&mut raster, corners_of(primitive), SELECTION));
            raster.dot(points[row], 3.5, SELECTION);
        }
        raster.pixels.into_flattened()
    }

    fn outline(&self, raster: &mut Raster, [a, b, c]: [Point; 3], colour: Colour) {
        match self.corners {
            1 => raster.dot(a, 1.2, colour),
            2 => raster.line([a, b], colour),
            _ => [[a, b], [b, c], [c, a]].into_iter().for_each(|ends| raster.line(ends, colour)),
        }
    }

    /// The row nearest to a pixel: among the corners of the foremost triangle there, or else among all.
    pub fn pick(&self, camera: &Camera, size: [usize; 2], pixel: [f64; 2]) -> Option<usize> {
        let points = self.project(camera, size);
        let hits = self.primitives.iter().filter_map(|primitive| {
            Some((Triangle::new(primitive.map(|row| points[row as usize]))?.at(pixel)?.0, primitive))
        });
        let rows: Vec<_> = match hits.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, primitive)) => primitive.map(|row| row as usize).into(),
            None => (0..self.rows).collect(),
        };
        let distance = |row: usize| pixel_of(points[row]).map(|[x, y]| ((x - pixel[0]).hypot(y - pixel[1]), row));
        rows.into_iter().filter_map(distance).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row)| row)
    }
}

/// How clip space's `w` varies over a mesh.
#[derive(Clone, Copy)]
enum Depths {
    Parallel,
    /// The distances between which to draw the frustum.
    Perspective([f64; 2]),
}

impl Depths {
    /// A perspective projection has `z = slope × w + offset`, which tells where the near and far planes are.
    fn of(clip: &[Point]) -> Self {
        let finite = || clip.iter().filter(|point| point.iter().all(|it| it.is_finite()));
        let by_w = |a: &&Point, b: &&Point| a[3].total_cmp(&b[3]);
        let Some((nearest, farthest)) = finite().min_by(by_w).zip(finite().max_by(by_w)) else { return Self::Parallel };
        if nearest[3] == 1.0 && farthest[3] == 1.0 {
            return Self::Parallel;
        }
        let slope = (farthest[2] - nearest[2]) / (farthest[3] - nearest[3]);
        let offset = nearest[2] - slope * nearest[3];
        let positive = |distance: f64| Some(distance).filter(|&it| it.is_finite() && it > 0.0);
        let near = positive(-offset / (1.0 + slope)).unwrap_or(0.0);
        // A far plane a thousand times farther than the mesh would leave the mesh a dot.
        let reach = 1.2 * farthest[3].abs().max(nearest[3].abs()).max(near);
        Self::Perspective([near, positive(offset / (1.0 - slope)).map_or(reach, |far| far.min(reach))])
    }

    /// `z` and `w` of the frustum's two ends.
    fn ends(self) -> [[f64; 2]; 2] {
        match self {
            Self::Parallel => [[-1.0, 1.0], [1.0, 1.0]],
            Self::Perspective([near, far]) => [[-near, near], [far, far]],
        }
    }
}

/// The ends of the first `count` edges of the clip volume between two depths, those of its near face first.
fn box_edges(ends: [[f64; 2]; 2], count: usize) -> impl Iterator<Item = Point> {
    let corner = move |end: usize, nth: usize| {
        let ([x, y], [z, w]) = ([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]][nth % 4], ends[end]);
        [x * w, y * w, z, w]
    };
    (0..count).flat_map(move |edge| match edge / 4 {
        2 => [corner(0, edge), corner(1, edge)],
        face => [corner(face, edge), corner(face, edge + 1)],
    })
}

fn bounds(places: &[Vector]) -> [Vector; 2] {
    let along = |axis: usize| places.iter().map(move |place| place[axis]).filter(|value| value.is_finite());
    let ends = [0, 1, 2].map(|axis| [f64::min, f64::max].map(|pick| along(axis).reduce(pick).unwrap_or(0.0)));
    [ends.map(|[least, greatest]| (least + greatest) / 2.0), ends.map(|[least, greatest]| (greatest - least) / 2.0)]
}

fn unit(axis: usize) -> Vector {
    std::array::from_fn(|other| f64::from(other == axis))
}

fn minus(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn normal([a, b, c]: [Vector; 3]) -> Vector {
    let (u, v) = (minus(b, a), minus(c, a));
    [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
}

/// Both sides are lit, from above the viewer's left shoulder.
fn lit([x, y, z]: Vector) -> Colour {
    let facing = (-0.3 * x + 0.5 * y + 0.81 * z).abs() / (x * x + y * y + z * z).sqrt();
    SURFACE.map(|channel| (f64::from(channel) * (0.45 + 0.55 * facing.max(0.0))) as u8)
}
