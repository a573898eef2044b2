//! A small rasteriser for the mesh view. It works in homogeneous pixels, so nothing behind the eye needs cutting away.

/// `x / w` and `y / w` count pixels from the top left, and a smaller `z / w` is nearer.
pub type Point = [f64; 4];
pub type Colour = [u8; 3];

pub struct Raster {
    size: [usize; 2],
    /// With straight alpha, top row first.
    pub pixels: Vec<[u8; 4]>,
    depths: Vec<f64>,
}

/// The line through two points, as `a x + b y + c`.
fn edge(from: Point, to: Point) -> [f64; 3] {
    [from[1] * to[3] - from[3] * to[1], from[3] * to[0] - from[0] * to[3], from[0] * to[1] - from[1] * to[0]]
}

pub fn pixel_of([x, y, _, w]: Point) -> Option<[f64; 2]> {
    Some([x / w, y / w]).filter(|pixel| w > 0.0 && pixel.iter().all(|it| it.is_finite()))
}

/// A triangle's edges, scaled so that all three are positive exactly where it shows.
pub struct Triangle {
    corners: [Point; 3],
    edges: [[f64; 3]; 3],
}

impl Triangle {
    pub fn new(corners @ [a, b, c]: [Point; 3]) -> Option<Self> {
        let edges = [edge(b, c), edge(c, a), edge(a, b)];
        let area = edges[0][0] * a[0] + edges[0][1] * a[1] + edges[0][2] * a[3];
        let shows = area.is_normal() && corners.iter().any(|corner| corner[3] > 0.0);
        shows.then(|| Self { corners, edges: edges.map(|edge| edge.map(|term| term / area)) })
    }

    /// The depth at a place inside it, and the value of each edge there.
    pub fn at(&self, [x, y]: [f64; 2]) -> Option<(f64, [f64; 3])> {
        let ([first, second, third], [a, b, c]) = (&self.edges, &self.corners);
        let value = |edge: &[f64; 3]| edge[0] * x + edge[1] * y + edge[2];
        let weights @ [u, v, w] = [value(first), value(second), value(third)];
        (u >= 0.0 && v >= 0.0 && w >= 0.0).then(|| (u * a[2] + v * b[2] + w * c[2], weights))
    }

    /// The pixels along one axis that it may cover.
    fn span(&self, axis: usize, size: usize) -> std::ops::Range<usize> {
        let [a, b, c] = self.corners;
        let (Some(a), Some(b), Some(c)) = (pixel_of(a), pixel_of(b), pixel_of(c)) else { return 0..size };
        let (least, greatest) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
        (least + 0.5) as usize..((greatest + 0.5) as usize).min(size)
    }
}

impl Raster {
    pub fn new(size: [usize; 2]) -> Self {
        Self { size, pixels: vec![[0; 4]; size[0] * size[1]], depths: vec![f64::INFINITY; size[0] * size[1]] }
    }

    /// Fills it under the depth test. `outline` darkens its edges.
    pub fn fill(&mut self, triangle: &Triangle, colour: Colour, outline: bool) {
        let pixels_per_unit = triangle.edges.map(|[a, b, _]| (a * a + b * b).sqrt().recip());
        let columns = triangle.span(0, self.size[0]);
        for y in triangle.span(1, self.size[1]) {
            for x in columns.clone() {
                let index = y * self.size[0] + x;
                let Some((depth, [u, v, w])) = triangle.at([x as f64 + 0.5, y as f64 + 0.5]) else { continue };
                if depth <= self.depths[index] {
                    let distance = (u * pixels_per_unit[0]).min(v * pixels_per_unit[1]).min(w * pixels_per_unit[2]);
                    let light = if outline { 0.45 + 0.55 * distance.min(1.0) } else { 1.0 };
                    let shade = |channel: usize| (f64::from(colour[channel]) * light) as u8;
                    (self.pixels[index], self.depths[index]) = ([shade(0), shade(1), shade(2), u8::MAX], depth);
                }
            }
        }
    }

    /// A smooth line over whatever is there.
    pub fn line(&mut self, ends: [Point; 2], colour: Colour) {
        let Some([from, to]) = self.clipped(ends) else { return };
        let (across, down) = (to[0] - from[0], to[1] - from[1]);
        let (steps, minor) = (across.abs().max(down.abs()).ceil().max(1.0), usize::from(across.abs() > down.abs()));
        for step in 0..=steps as usize {
            let mut place = [from[0] + across * step as f64 / steps, from[1] + down * step as f64 / steps];
            place[minor] -= 0.5;
            let share = place[minor] - place[minor].floor();
            self.blend(place, colour, 1.0 - share);
            place[minor] += 1.0;
            self.blend(place, colour, share);
        }
    }

    fn clipped(&self, [from, to]: [Point; 2]) -> Option<[[f64; 2]; 2]> {
        let [width, height] = self.size.map(|extent| extent as f64);
        let margins = |[x, y, _, w]: Point| [x, y, width * w - x, height * w - y];
        let [mut enters, mut leaves] = [0.0_f64, 1.0];
        for (start, end) in margins(from).into_iter().zip(margins(to)) {
            match (start >= 0.0, end >= 0.0) {
                (false, false) => return None,
                (false, true) => enters = enters.max(start / (start - end)),
                (true, false) => leaves = leaves.min(start / (start - end)),
                (true, true) => {}
            }
        }
        let at = |share: f64| {
            let [x, y] = pixel_of(std::array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * share))?;
            Some([x.clamp(0.0, width), y.clamp(0.0, height)])
        };
        (enters <= leaves).then_some([at(enters)?, at(leaves)?])
    }

    pub fn dot(&mut self, point: Point, radius: f64, colour: Colour) {
        let (Some([x, y]), reach) = (pixel_of(point), radius.ceil() as i32) else { return };
        for (across, down) in (-reach..=reach).flat_map(|across| (-reach..=reach).map(move |down| (across, down))) {
            let cover = radius + 0.5 - f64::from(across * across + down * down).sqrt();
            self.blend([x + f64::from(across), y + f64::from(down)], colour, cover.min(1.0));
        }
    }

    fn blend(&mut self, [x, y]: [f64; 2], colour: Colour, cover: f64) {
        if cover > 0.0 && x >= 0.0 && y >= 0.0 && (x as usize) < self.size[0] && (y as usize) < self.size[1] {
            let pixel = &mut self.pixels[y as usize * self.size[0] + x as usize];
            let under = f64::from(pixel[3]) / 255.0 * (1.0 - cover);
            let mix =
                |at: usize| ((f64::from(colour[at]) * cover + f64::from(pixel[at]) * under) / (cover + under)) as u8;
            *pixel = [mix(0), mix(1), mix(2), ((cover + under) * 255.0).round() as u8];
        }
    }
}
