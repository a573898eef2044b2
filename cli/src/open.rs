//! `afterimage open`

use std::{path::PathBuf, thread};

use afterimage_browser::Server;
use anyhow::{Context, Result, anyhow};
use url::Url;

use crate::{
    embedded,
    files::CaptureFile,
    terminal::{print_lines, report},
};

#[derive(clap::Args)]
pub struct Args {
    /// The captures; with none, the inspector opens on its demos
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
    /// The loopback port to listen on [default: any free one]
    #[arg(long)]
    port: Option<u16>,
}

pub fn run(args: &Args) -> Result<()> {
    // Loopback is open to the machine's other users too, so the files' addresses must not be guessable.
    let secret = getrandom::u64().map_err(|error| anyhow!("the system gave no random number: {error}"))?;
    let (mut site, mut served) = (embedded::site(), Vec::new());
    for (index, file) in args.files.iter().enumerate() {
        let path = format!("files/{secret:x}/{index}/{}", file.file_name().unwrap_or_default().to_string_lossy());
        site = site.bytes(&path, CaptureFile::read(file)?.bytes);
        served.push(Server::escape(&path));
    }
    let server = site.serve_on(args.port.unwrap_or(0)).context("cannot listen on loopback. Try another --port")?;
    let mut url = Url::parse(&server.url(""))?;
    for path in served {
        url.query_pairs_mut().append_pair("file", &path);
    }

    print_lines([url.as_str()])?;
    report("note", "serving the inspector until Ctrl-C");
    if !args.no_browser && webbrowser::open(url.as_str()).is_err() {
        report("note", "no browser could be started; open the address yourself");
    }
    loop {
        thread::park();
    }
}
