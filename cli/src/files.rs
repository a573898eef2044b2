//! Reading captures, and writing files whole or not at all.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Path, PathBuf},
};

use afterimage_analysis::text::counted;
use afterimage_browser::Cleanup;
use afterimage_format::{Capture, file, limits};
use anyhow::{Context, Result, ensure};
use bytes::Bytes;

use crate::terminal::progress;

pub struct CaptureFile {
    pub bytes: Bytes,
    pub capture: Capture,
}

impl CaptureFile {
    pub fn read(path: &Path) -> Result<Self> {
        let _progress = progress(format_args!("Reading {}", path.display()));
        let read = || {
            let mut bytes = file::room_for(path.metadata()?.len())?;
            // A pipe has no size, and one byte past the limit is enough for the reader to refuse it.
            File::open(path)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            Self::parse(bytes.into())
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn parse(bytes: Bytes) -> Result<Self> {
        Ok(Self { capture: file::read(bytes.clone())?, bytes })
    }

    pub fn of(capture: Capture) -> Result<Self> {
        let mut bytes = Vec::new();
        file::write(&capture, &mut bytes)?;
        Ok(Self { bytes: bytes.into(), capture })
    }

    pub fn check_command(&self, command: usize) -> Result<()> {
        let commands = self.capture.command_count();
        ensure!(
            command < commands,
            "there is no command {command}: the capture has {}, numbered from 0",
            counted(commands, "command")
        );
        Ok(())
    }
}

/// A place that we have checked we can write to, before the slow work starts.
pub struct Output {
    path: PathBuf,
}

impl Output {
    pub fn new(path: &Path, input: Option<&Path>) -> Result<Self> {
        // Writing through a link keeps the link.
        let output = Self { path: fs::canonicalize(path).unwrap_or_else(|_| path.into()) };
        let input = input.and_then(|input| fs::canonicalize(input).ok());
        ensure!(input.as_ref() != Some(&output.path), "{} is the input: give the output another name", path.display());
        ensure!(!path.is_dir(), "{} is a folder: give the output a file's name", path.display());
        if !output.is_device() {
            output.draft().with_context(|| output.failure())?;
        }
        Ok(output)
    }

    /// Makes the folders on the way to it, if need be.
    pub fn in_new_folder(path: &Path) -> Result<Self> {
        path.parent().map_or(Ok(()), fs::create_dir_all).with_context(|| format!("cannot write {}", path.display()))?;
        Self::new(path, None)
    }

    pub fn write(&self, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
        let _progress = progress(format_args!("Writing {}", self.path.display()));
        let fill = |file: &File| -> Result<()> {
            let mut out = BufWriter::new(file);
            fill(&mut out)?;
            Ok(out.flush()?)
        };
        let write = || {
            if self.is_device() {
                return fill(&File::create(&self.path)?);
            }
            let ((file, draft), _cleanup) = self.draft()?;
            fill(&file)?;
            file.sync_all()?;
            if let Ok(old) = fs::metadata(&self.path) {
                file.set_permissions(old.permissions())?;
            }
            drop(file);
            Ok(fs::rename(draft, &self.path)?)
        };
        write().with_context(|| self.failure())
    }

    /// A pipe or `/dev/null`, which a rename would destroy.
    fn is_device(&self) -> bool {
        self.path.exists() && !self.path.is_file()
    }

    /// A temporary file beside the output, which goes unless it is renamed.
    fn draft(&self) -> io::Result<((File, PathBuf), Cleanup)> {
        Cleanup::guard(|| {
            let folder = self.path.parent().unwrap_or(Path::new("."));
            let draft =
                tempfile::Builder::new().prefix(".afterimage-").make_in(folder, |path| File::create_new(path))?;
            let (file, path) = draft.into_parts();
            Ok(((file, path.to_path_buf()), move || drop(path)))
        })
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}
