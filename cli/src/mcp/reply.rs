//! An answer, cut to a size that an agent can read.

use std::io::Cursor;

use anyhow::{Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use image::ImageFormat;
use rmcp::model::ContentBlock;

const PAGE_LINES: usize = 150;
const PAGE_BYTES: usize = 12_000;
/// A longer line, as in a minified shader, counts as several.
const LINE_BYTES: usize = 2000;
const PICTURE_SIDE: u32 = 1568;

#[derive(Default)]
pub struct Reply {
    /// On every page: what makes the answer less than exact.
    notes: Vec<String>,
    text: String,
    pictures: Vec<Vec<u8>>,
}

impl Reply {
    pub fn text(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    pub fn lines(lines: impl IntoIterator<Item = String>) -> Self {
        Self::text(lines.into_iter().collect::<Vec<_>>().join("\n"))
    }

    pub fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    pub fn with_picture(mut self, mut png: Vec<u8>) -> Result<Self> {
        let picture = image::load_from_memory_with_format(&png, ImageFormat::Png)?;
        if picture.width().max(picture.height()) > PICTURE_SIDE {
            let small = picture.thumbnail(PICTURE_SIDE, PICTURE_SIDE);
            self.notes.push(format!("The picture is scaled down to {}×{}.", small.width(), small.height()));
            png.clear();
            small.write_to(&mut Cursor::new(&mut png), ImageFormat::Png)?;
        }
        self.pictures.push(png);
        Ok(self)
    }

    pub fn page(self, offset: usize) -> Result<Vec<ContentBlock>> {
        let text =
            self.notes.iter().map(|note| format!("Note: {note}\n")).collect::<String>() + &page(&self.text, offset)?;
        let pictures = self.pictures.iter().filter(|_| offset == 0);
        let pictures = pictures.map(|png| ContentBlock::image(BASE64_STANDARD.encode(png), "image/png"));
        Ok([ContentBlock::text(text)].into_iter().chain(pictures).collect())
    }
}

fn page(text: &str, offset: usize) -> Result<String> {
    let lines: Vec<_> = text.lines().flat_map(pieces).collect();
    ensure!(offset < lines.len().max(1), "the answer has only {} lines: give a smaller `offset`", lines.len());
    let mut bytes = 0;
    let fits = |line: &&&str| {
        bytes += line.len();
        bytes <= PAGE_BYTES
    };
    let end = offset + lines[offset..].iter().take(PAGE_LINES).take_while(fits).count();
    let more = format!("… {} more lines: ask again with offset {end}", lines.len() - end);
    Ok([&lines[offset..end], (end < lines.len()).then_some(&*more).as_slice()].concat().join("\n"))
}

fn pieces(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let (piece, tail) = rest.map(|rest| rest.split_at(rest.floor_char_boundary(LINE_BYTES)))?;
        rest = Some(tail).filter(|tail| !tail.is_empty());
        Some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_are_short_and_leave_nothing_out() -> Result<()> {
        let text = (0..400).map(|line| "é".repeat(line * line % 2500) + "\n").collect::<String>();
        let (mut offset, mut seen) = (0, String::new());
        loop {
            let page = page(&text, offset)?;
            assert!(page.len() < PAGE_BYTES + 300);
            seen.extend(page.matches('é'));
            match page.rsplit_once("offset ") {
                Some((_, next)) => offset = next.parse()?,
                None => break,
            }
        }
        assert_eq!(seen, text.replace('\n', ""));
        assert!(page(&text, 100_000).is_err());
        Ok(())
    }
}
