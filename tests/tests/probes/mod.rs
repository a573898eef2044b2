//! Pixel history, overlays and the fates of draws, on frames whose values are worked out by hand.

mod faces;
mod fates;
mod history;
mod overlays;

use afterimage_analysis::{
    probe::{
        Real,
        history::{Channel, Color, History},
    },
    protocol::{Encoding, PictureInfo, Question},
    texels::{ImagePick, ImageSource},
};
use afterimage_tests::{Engine, Image, Result, Session};

/// Both versions, with and without antialiasing.
const CONTEXTS: [&str; 4] = ["", "&antialias", "&webgl1", "&webgl1&antialias"];

/// A browser, and an engine that holds one frame.
struct Rig {
    engine: Engine,
    session: Session,
}

impl Rig {
    fn new() -> Result<Self> {
        let session = Session::new()?;
        Ok(Self { engine: session.engine()?, session })
    }

    fn case(&self, name: &str, context: &str) -> Result<Vec<usize>> {
        self.open(&format!("probes/cases.html?case={name}{context}&"))
    }

    /// Records a frame of a page, whose address ends where a parameter may start. Returns the draws' numbers.
    fn open(&self, address: &str) -> Result<Vec<usize>> {
        let page = self.session.open_recorded(&format!("{address}manual&still"))?;
        page.wait_for("window.scene")?;
        let frame = "(async () => { afterimage.start(scene.source); scene.frame(); return (await afterimage.stop()).blob(); })()";
        let bytes = page.blob_bytes(frame)?;
        let capture = afterimage_format::file::read(bytes.clone())?;
        self.engine.open(bytes)?;
        Ok((0..capture.command_count()).filter(|&at| capture.command(at).is_some_and(|it| it.op.is_draw())).collect())
    }

    fn history_of(&self, pick: ImagePick, at: Option<usize>, pixel: [u32; 2]) -> Result<History> {
        Ok(self.engine.ask(&Question::Pixel { at, pick, pixel })?)
    }

    fn history(&self, pixel: [u32; 2]) -> Result<History> {
        self.history_of(ImagePick::of(ImageSource::Canvas), None, pixel)
    }

    /// From the exact replay, which no probe touches.
    fn picture(&self) -> Result<Image> {
        let mut png = Vec::new();
        let question = Question::Picture { at: None, skip: Vec::new(), encoding: Encoding::Png };
        self.engine.ask_for_bytes::<PictureInfo>(&question, &mut png)?;
        Image::from_png(&png)
    }
}

fn numbers(color: Option<Color>) -> [f64; 4] {
    color.expect("a colour").map(|channel| match channel {
        Channel::Integer(value) => value as f64,
        Channel::Float(Real(value)) => value.into(),
    })
}

fn bytes(color: Option<Color>) -> [u8; 4] {
    numbers(color).map(|value| (value * 255.0).round() as u8)
}
