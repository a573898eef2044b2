//! Decoded PNGs.

use std::{fs, io::Cursor, path::Path};

use anyhow::{Context, Result, bail};
use base64::{Engine, prelude::BASE64_STANDARD};
use png::{ColorType, Decoder, Transformations};

#[derive(Clone, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    /// RGBA, top row first.
    pub pixels: Vec<[u8; 4]>,
}

impl Image {
    pub fn from_png(png: &[u8]) -> Result<Self> {
        let mut decoder = Decoder::new(Cursor::new(png));
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        let mut reader = decoder.read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().context("the PNG is too large")?];
        let info = reader.next_frame(&mut bytes)?;
        if info.color_type != ColorType::Rgba {
            bail!("the PNG is {:?}, not in colour", info.color_type);
        }
        Ok(Self { width: info.width, height: info.height, pixels: bytes.as_chunks().0.to_vec() })
    }

    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_png(&fs::read(path)?)
    }

    /// Reads what `canvas.toDataURL()` gives.
    pub fn from_data_url(url: &str) -> Result<Self> {
        Self::from_png(&BASE64_STANDARD.decode(url.split_once(',').context("not a data URL")?.1)?)
    }

    /// Counted from the top left.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.width + x) as usize]
    }

    /// How many pixels differ. If the sizes differ, all do.
    pub fn differing(&self, other: &Self) -> usize {
        if (self.width, self.height) != (other.width, other.height) {
            return self.pixels.len().max(other.pixels.len());
        }
        self.pixels.iter().zip(&other.pixels).filter(|(ours, theirs)| ours != theirs).count()
    }

    pub fn is_one_color(&self) -> bool {
        self.pixels.windows(2).all(|pair| pair[0] == pair[1])
    }
}
