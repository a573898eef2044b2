//! The bundles that build.rs put inside the program.

use afterimage_browser::Site;

static SITE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/site.rs"));

pub static PAGE_SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/site/afterimage.js"));

pub fn site() -> Site {
    Site::default().all(SITE.iter().copied())
}
