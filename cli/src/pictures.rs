//! Pictures for the pages that we write.

use afterimage_analysis::picture::Pixels;
use afterimage_format::Capture;
use anyhow::Result;

/// Top row first, with straight alpha.
pub struct Image {
    pub rgba: Vec<u8>,
    pub size: [u32; 2],
}

impl Image {
    pub fn of(capture: &Capture, pixels: &Pixels) -> Self {
        Self {
            rgba: pixels.to_image(capture.context.attributes.premultiplied_alpha),
            size: [pixels.width, pixels.height],
        }
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header()?.write_image_data(&self.rgba)?;
        Ok(file)
    }
}
