//! Turns the page argument into a URL. A file is served on loopback, because modules and fetch fail from `file:`.

use std::{
    fs,
    path::{self, Path, PathBuf},
};

use afterimage_browser::{Server, Site};
use afterimage_format::stack::clean_url;
use anyhow::{Context, Result, anyhow, bail};
use url::{Position, Url};

pub struct Address {
    pub url: String,
    served: Option<(PathBuf, Server)>,
}

/// Whether an argument that may also be a capture's file names a page.
pub fn is_page(argument: &str) -> bool {
    let name = argument.split(['?', '#']).next().unwrap_or_default().to_lowercase();
    let is_address = ["http://", "https://"].iter().any(|scheme| name.starts_with(scheme));
    is_address || [".html", ".htm"].iter().any(|ending| name.ends_with(ending))
}

impl Address {
    pub fn resolve(page: &str, root: Option<&Path>) -> Result<Self> {
        match Url::parse(page) {
            Ok(url) if ["http", "https", "data"].contains(&url.scheme()) => Ok(Self { url: url.into(), served: None }),
            Ok(url) if url.scheme() == "file" => {
                let file = url.to_file_path().map_err(|()| anyhow!("{page} is not a local file"))?;
                Self::serve(&file, &url[Position::AfterPath..], root)
            }
            _ if Path::new(page).exists() => Self::serve(Path::new(page), "", root),
            _ => {
                let (file, query) = page.split_at(page.find(['?', '#']).unwrap_or(page.len()));
                Self::serve(Path::new(file), query, root)
            }
        }
    }

    /// Part of the address of a tab that is open already.
    pub fn of_tab(part: &str) -> Self {
        Self { url: part.into(), served: None }
    }

    pub fn server(&self) -> Option<&Server> {
        self.served.as_ref().map(|(_, server)| server)
    }

    fn serve(file: &Path, query: &str, root: Option<&Path>) -> Result<Self> {
        let file = if file.is_dir() { file.join("index.html") } else { file.to_owned() };
        if !file.is_file() {
            bail!("no such file: {}. An address starts with http:// or https://", file.display());
        }
        let file = path::absolute(file)?;
        let folder = fs::canonicalize(file.parent().unwrap_or(&file))?;
        let root = match root {
            Some(root) => fs::canonicalize(root).with_context(|| format!("cannot read --root {}", root.display()))?,
            None => folder.clone(),
        };
        let inside = folder.strip_prefix(&root).ok().context("the page must be inside the --root folder")?;
        let path = inside.join(file.file_name().unwrap_or_default());
        let path = path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/");
        let server = Site::default().file(&path, &file).folder("", root).serve()?;
        Ok(Self { url: server.url(&(Server::escape(&path) + query)), served: Some((file, server)) })
    }

    pub fn file(&self) -> Option<&Path> {
        self.served.as_ref().map(|(file, _)| file.as_path())
    }

    /// Our server's port differs on every run, which would make equal recordings differ.
    pub fn remove_own_origin(&self, url: &mut String) {
        if let Some(path) = self.served.as_ref().and_then(|(_, server)| url.strip_prefix(&server.url(""))) {
            *url = format!("/{path}");
        }
    }

    /// A name for messages, which may end up in logs: no credentials or query.
    pub fn name(&self) -> String {
        self.file().map_or_else(|| clean_url(&self.url), |file| file.display().to_string())
    }
}
