//! Reads a suite's TOML file into cases.

use std::{
    collections::BTreeMap,
    fs,
    num::NonZeroU32,
    path::{Path, PathBuf},
    time::Duration,
};

use afterimage_analysis::picture::Leeway;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

use super::{
    baseline::{RENDERER, Standard, file_name},
    budget::Budget,
    case::{Case, Live, Task},
};
use crate::{
    capture::{Input, PageOptions, parse_viewport},
    options::parse_seconds,
};

const DEFAULT_LIMIT: Duration = Duration::from_secs(120);
const DEFAULT_STABLE: u32 = 3;
const BACKSLASHES: &str = "In double quotes a backslash starts an escape: write paths with /, or in single quotes";

/// Each field of one struct, or else of the other.
macro_rules! or_else {
    ($own:expr, $defaults:expr; $($field:ident),*) => {
        Self { $($field: $own.$field.or($defaults.$field)),* }
    };
}
pub(super) use or_else;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Suite {
    baselines: Option<String>,
    #[serde(default)]
    defaults: Settings,
    #[serde(default)]
    case: Vec<Settings>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    name: Option<String>,
    page: Option<String>,
    root: Option<String>,
    canvas: Option<String>,
    viewport: Option<String>,
    wait: Option<String>,
    steps: Option<Vec<Input>>,
    fixed_clock: Option<bool>,
    seed: Option<u32>,
    frame: Option<NonZeroU32>,
    frames: Option<NonZeroU32>,
    stable: Option<NonZeroU32>,
    tolerance: Option<u8>,
    max_pixels: Option<u64>,
    masks: Option<Vec<[u32; 4]>>,
    allow_blank: Option<bool>,
    budget: Option<Budget>,
    timeout: Option<f64>,
    retries: Option<u8>,
}

pub fn read(path: &Path) -> Result<Vec<Case>> {
    let bytes = fs::read(path)?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_garbled, "it is not UTF-8 text: save it as that");
    let suite: Suite = toml::from_str(&text).map_err(|error| match error.message().contains("escape") {
        true => anyhow!("{error}{BACKSLASHES}"),
        false => anyhow!("{}", error.to_string().trim_end()),
    })?;
    ensure!(!suite.case.is_empty(), "it has no case: add a [[case]] with a `page`");
    ensure!(suite.defaults.name.is_none(), "[defaults] has a `name`, which each case needs for itself");

    let folder = path.parent().unwrap_or(Path::new(""));
    let baselines = suite.baselines.map_or_else(|| Ok(path.with_extension("baselines")), |it| locate(folder, &it))?;
    let cases = (1..).zip(suite.case).map(|(number, own)| {
        let settings = own.or(suite.defaults.clone());
        let name = settings.name.clone().or(settings.page.clone()).unwrap_or(format!("number {number}"));
        let live = settings.live(folder, baselines.join(RENDERER).join(file_name(&name)));
        let live = live.with_context(|| format!("in the case {name:?}"))?;
        Ok(Case { name, file: path.into(), task: Task::Live(Box::new(live)) })
    });
    cases.collect()
}

/// Two cases with one baseline would overwrite each other's.
pub fn check_baselines(cases: &[Case]) -> Result<()> {
    let mut owners = BTreeMap::new();
    for case in cases {
        if let Task::Live(live) = &case.task
            && let Some(other) = owners.insert(&live.standard.path, &case.name)
        {
            bail!(
                "the cases {other:?} and {:?} would share {}: give one another `name`",
                case.name,
                live.standard.path.display()
            );
        }
    }
    Ok(())
}

/// A path in a suite counts from the suite's folder, and may be written as on Windows.
fn locate(folder: &Path, path: &str) -> Result<PathBuf> {
    ensure!(!path.contains(char::is_control), "the path {path:?} holds a control character. {BACKSLASHES}");
    Ok(folder.join(path.replace('\\', "/")))
}

impl Settings {
    fn or(mut self, mut defaults: Self) -> Self {
        let budget = self.budget.take().unwrap_or_default().or(defaults.budget.take().unwrap_or_default());
        self.budget = Some(budget);
        // These are two ways to pick the frame, so a case's own way replaces the other too.
        if self.frame.or(self.stable).is_some() {
            (defaults.frame, defaults.stable) = (None, None);
        }
        or_else!(self, defaults; name, page, root, canvas, viewport, wait, steps, fixed_clock, seed, frame, frames, stable,
            tolerance, max_pixels, masks, allow_blank, budget, timeout, retries)
    }

    fn live(self, folder: &Path, baseline: PathBuf) -> Result<Live> {
        let page = self.page.context("`page` is missing: give an address or a file")?;
        let is_address = ["http:", "https:", "data:", "file:"].iter().any(|scheme| page.starts_with(scheme));
        let page = if is_address { page } else { locate(folder, &page)?.to_string_lossy().into_owned() };
        ensure!(self.frame.and(self.stable).is_none(), "`frame` and `stable` both pick the frame: leave one out");
        let viewport = self.viewport.map(|text| parse_viewport(&text).map_err(|error| anyhow!("`viewport`: {error}")));
        let limit =
            self.timeout.map(|it| parse_seconds(&it.to_string()).map_err(|error| anyhow!("`timeout`: {error}")));
        let leeway = Leeway { tolerance: self.tolerance.unwrap_or(0), masks: self.masks.unwrap_or_default() };
        let (max_pixels, allow_blank) = (self.max_pixels.unwrap_or(0), self.allow_blank.unwrap_or(false));
        let budget = self.budget.unwrap_or_default();
        budget.grades()?;
        let options = PageOptions {
            frames: self.frames.unwrap_or(NonZeroU32::MIN),
            wait: self.wait,
            first_frame: false,
            frame: self.frame,
            stable: self.stable.or(NonZeroU32::new(DEFAULT_STABLE)).filter(|_| self.frame.is_none()),
            steadiness: (leeway.clone(), max_pixels),
            fixed_clock: self.fixed_clock.unwrap_or(false),
            seed: self.seed,
            canvas: self.canvas,
            all_stacks: false,
            spector_markers: false,
            viewport: viewport.transpose()?.unwrap_or_default(),
            root: self.root.map(|root| locate(folder, &root)).transpose()?,
            open_tab: false,
        };
        Ok(Live {
            page,
            options,
            inputs: self.steps.unwrap_or_default(),
            limit: limit.transpose()?.unwrap_or(DEFAULT_LIMIT),
            retries: self.retries.unwrap_or(0),
            standard: Standard { path: baseline, leeway, max_pixels, allow_blank },
            budget,
        })
    }
}
