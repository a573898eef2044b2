//! Archives that hold no times or owners, so that equal files give equal bytes.

use std::io::{Cursor, Write};

use afterimage_bundle::Files;
use anyhow::Result;
use flate2::{Compression, write::GzEncoder};
use zip::{ZipWriter, write::SimpleFileOptions};

const PROGRAMS: [&str; 3] = ["afterimage", "afterimage.exe", "bin.js"];

pub fn zip(files: &Files) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Gzipped, with everything inside `folder`.
pub fn tar(folder: &str, files: &Files) -> Result<Vec<u8>> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (name, bytes) in files {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        header.set_mode(if PROGRAMS.contains(&name.as_str()) { 0o755 } else { 0o644 });
        tar.append_data(&mut header, format!("{folder}/{name}"), bytes.as_slice())?;
    }
    Ok(tar.into_inner()?.finish()?)
}
