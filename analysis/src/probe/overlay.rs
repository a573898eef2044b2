//! The overlays: what each one marks, and how its marks are painted over a picture.

use serde::{Deserialize, Serialize};

use super::Area;
use crate::{picture::Pixels, text::grouped};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Overlay {
    Highlight,
    Wireframe,
    Depth,
    Stencil,
    BackFaces,
    Viewport,
    Overdraw,
    Nan,
    Clipping,
}

/// One colour of an overlay, and how many pixels have it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub color: [u8; 3],
    pub meaning: String,
    pub pixels: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overlaid {
    pub width: u32,
    pub height: u32,
    /// The command after which the picture underneath was taken.
    pub at: usize,
    pub draws: usize,
    pub legend: Vec<Key>,
    pub notes: Vec<String>,
}

/// What the draws left, bottom row first. It is empty if there are none.
#[derive(Default)]
pub struct Marks {
    pub fragments: Vec<[u8; 4]>,
    /// For clipping: red before the near plane, and green beyond the far one.
    pub beyond: Vec<[u8; 4]>,
    pub viewports: Vec<Area>,
    pub scissors: Vec<Area>,
}

const RED: [u8; 3] = [240, 50, 50];
const GREEN: [u8; 3] = [40, 200, 90];
const BLUE: [u8; 3] = [60, 130, 255];
const YELLOW: [u8; 3] = [255, 220, 40];
const MAGENTA: [u8; 3] = [255, 60, 220];
const CYAN: [u8; 3] = [40, 220, 230];
const ORANGE: [u8; 3] = [255, 140, 30];
const WHITE: [u8; 3] = [255; 3];

/// The least number of fragments in each band of the heat map.
const HEAT: [u8; 7] = [1, 2, 3, 4, 6, 10, 20];

impl Overlay {
    pub const ALL: [Self; 9] = [
        Self::Highlight,
        Self::Wireframe,
        Self::Depth,
        Self::Stencil,
        Self::BackFaces,
        Self::Viewport,
        Self::Overdraw,
        Self::Nan,
        Self::Clipping,
    ];

    /// On the command line and in URLs.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    pub fn title(self) -> &'static str {
        self.names()[1]
    }

    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Highlight => ["highlight", "Highlight"],
            Self::Wireframe => ["wireframe", "Wireframe"],
            Self::Depth => ["depth", "Depth test"],
            Self::Stencil => ["stencil", "Stencil test"],
            Self::BackFaces => ["back-faces", "Back faces"],
            Self::Viewport => ["viewport", "Viewport and scissor"],
            Self::Overdraw => ["overdraw", "Overdraw"],
            Self::Nan => ["nan", "NaN and infinity"],
            Self::Clipping => ["clipping", "Clipping"],
        }
    }

    fn keys(self) -> &'static [([u8; 3], &'static str)] {
        match self {
            Self::Highlight => &[(MAGENTA, "covered")],
            Self::Wireframe => &[(YELLOW, "edge")],
            Self::Depth | Self::Stencil => &[(RED, "failed"), (GREEN, "passed")],
            Self::BackFaces => &[(RED, "back face"), (GREEN, "front face")],
            Self::Viewport => &[(RED, "scissored"), (GREEN, "drawn"), (BLUE, "viewport"), (YELLOW, "scissor box")],
            Self::Overdraw => &[
                (BLUE, "1 fragment"),
                (CYAN, "2"),
                (GREEN, "3"),
                (YELLOW, "4 to 5"),
                (ORANGE, "6 to 9"),
                (RED, "10 to 19"),
                (WHITE, "20 or more"),
            ],
            Self::Nan => &[(RED, "NaN"), (YELLOW, "infinity")],
            Self::Clipping => &[
                (BLUE, "output below 0"),
                (RED, "output above 1"),
                (MAGENTA, "before the near plane"),
                (CYAN, "beyond the far plane"),
            ],
        }
    }

    /// The index of the key that a pixel's marks stand for.
    fn key(self, [red, green, ..]: [u8; 4], [near, far, ..]: [u8; 4]) -> Option<usize> {
        match self {
            Self::Overdraw => HEAT.iter().rposition(|&least| red >= least),
            // On an antialiased edge, the greater share counts.
            Self::Depth | Self::Stencil => (red > 0 || green > 0).then_some(usize::from(green >= red)),
            _ => [red, green, near, far].iter().position(|&level| level > 0),
        }
    }

    /// Dims the picture, makes it opaque and paints the marks on it. Returns the legend.
    pub fn paint(self, picture: &mut Pixels, marks: &Marks) -> Vec<Key> {
        let at = |all: &[[u8; 4]], nth: usize| all.get(nth).copied().unwrap_or_default();
        let (width, whole) = (picture.width as usize, Area::whole([picture.width, picture.height]));
        let mut keys: Vec<_> =
            (0..whole.pixels()).map(|nth| self.key(at(&marks.fragments, nth), at(&marks.beyond, nth))).collect();
        let thickness = (picture.width.max(picture.height) / 256).max(1) as i32;
        for (key, areas) in [(2, &marks.viewports), (3, &marks.scissors)] {
            for edge in areas.iter().flat_map(|area| area.intersection(whole).border(thickness)) {
                (0..edge.pixels())
                    .map(|nth| edge.nth(nth))
                    .for_each(|[x, y]| keys[y as usize * width + x as usize] = Some(key));
            }
        }
        let key = |&(color, meaning): &(_, &str)| Key { color, meaning: meaning.into(), pixels: 0 };
        let mut legend: Vec<_> = self.keys().iter().map(key).collect();
        for (pixel, key) in picture.rgba.as_chunks_mut::<4>().0.iter_mut().zip(keys) {
            let key = key.and_then(|key| legend.get_mut(key));
            let dimmed = [0, 1, 2].map(|channel| pixel[channel] / 3);
            let [red, green, blue] = key.as_ref().map_or(dimmed, |key| key.color);
            *pixel = [red, green, blue, u8::MAX];
            key.into_iter().for_each(|key| key.pixels += 1);
        }
        legend
    }

    /// A sentence on what the colours leave out.
    pub fn note(self, marks: &Marks) -> Option<String> {
        let counts = || marks.fragments.iter().map(|pixel| u64::from(pixel[0])).filter(|&count| count > 0);
        let most = counts().max().filter(|_| self == Self::Overdraw)?;
        let (all, more) = (counts().sum::<u64>(), if most == 255 { " or more" } else { "" });
        let mean = all as f64 / counts().count() as f64;
        Some(format!("{} fragments: {mean:.2} for each covered pixel, and at most {most}{more}.", grouped(all)))
    }
}

impl std::str::FromStr for Overlay {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|overlay| overlay.name() == name);
        found.ok_or_else(|| format!("the overlays are {}", Self::ALL.map(Self::name).join(", ")))
    }
}
