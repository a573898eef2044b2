//! `afterimage open`

use std::{
    path::{Path, PathBuf},
    thread,
};

use afterimage_browser::{Server, Site};
use anyhow::{Context, Result, anyhow, ensure};
use url::Url;

use crate::{
    capture::{attended, is_page},
    embedded,
    files::CaptureFile,
    options::BrowserOptions,
    terminal::{print_lines, report},
};

#[derive(clap::Args)]
pub struct Args {
    /// The captures; with none, the inspector opens on its demos. Or one page: an http(s) address or an .html file
    #[arg(value_name = "FILE|URL")]
    files: Vec<PathBuf>,
    /// Only print the inspector's address
    #[arg(long)]
    no_browser: bool,
    /// The inspector's loopback port [default: any free one]
    #[arg(long)]
    port: Option<u16>,
    /// The folder to serve an .html file from [default: the file's own]
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub fn run(args: &Args) -> Result<()> {
    let Some(page) = args.files.iter().find_map(|file| file.to_str().filter(|it| is_page(it))) else {
        return serve_files(args);
    };
    ensure!(args.files.len() == 1, "{page} is a page: open it alone");
    ensure!(!args.no_browser, "a page needs a browser to show it: leave out --no-browser, or use `afterimage capture`");
    let server = serve(embedded::site(), args)?;
    attended::run(page, args.root.as_deref(), &args.browser, |file| {
        let path = secret_path(file)?;
        server.add_file(&path, file);
        address(&server, &[path])
    })
}

fn serve_files(args: &Args) -> Result<()> {
    let (mut site, mut paths) = (embedded::site(), Vec::new());
    for file in &args.files {
        let path = secret_path(file)?;
        site = site.bytes(&path, CaptureFile::read(file)?.bytes);
        paths.push(path);
    }
    let server = serve(site, args)?;
    let url = address(&server, &paths)?;
    print_lines([&url])?;
    report("note", "serving the inspector until Ctrl-C");
    if !args.no_browser && webbrowser::open(&url).is_err() {
        report("note", "no browser could be started; open the address yourself");
    }
    loop {
        thread::park();
    }
}

fn serve(site: Site, args: &Args) -> Result<Server> {
    site.serve_on(args.port.unwrap_or(0)).context("cannot listen on loopback. Try another --port")
}

/// Loopback is open to the machine's other users too, so a file's address must not be guessable.
fn secret_path(file: &Path) -> Result<String> {
    let secret = getrandom::u64().map_err(|error| anyhow!("the system gave no random number: {error}"))?;
    Ok(format!("files/{secret:x}/{}", file.file_name().unwrap_or_default().to_string_lossy()))
}

/// Opens the inspector on the files at these paths.
fn address(server: &Server, paths: &[String]) -> Result<String> {
    let mut url = Url::parse(&server.url(""))?;
    for path in paths {
        url.query_pairs_mut().append_pair("file", &Server::escape(path));
    }
    Ok(url.into())
}
