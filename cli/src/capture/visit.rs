//! Loads the page, again if need be, and watches its realms until one has the capture.

use std::{
    thread,
    time::{Duration, Instant},
};

use afterimage_browser::{Browser, Error, Page};
use anyhow::{Context, Result, anyhow};
use serde_json::json;

use super::{
    Errand,
    address::Address,
    agent::{Agent, Order, preload_script, repeatable_script},
    canvases::{self, Listed},
    diagnosis,
    patience::Patience,
    steady,
};
use crate::terminal::{progress, report};

const BLOCKED: &str = "the page's Content-Security-Policy blocks the recorder";

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// For the server to answer, and for `--wait`.
const LOAD_TIMEOUT: Duration = Duration::from_secs(60);
/// For a realm to answer, which it cannot while it draws or packs a frame.
const BUSY_TIMEOUT: Duration = Duration::from_secs(300);
/// One stalled image must not stop the capture of a page that already draws.
const LOAD_EVENT_PATIENCE: Duration = Duration::from_secs(15);

// These are idle times, as `Patience` counts them.
/// For other canvases, or a later frame, to turn up.
const SETTLE: Duration = Duration::from_secs(1);
const RELOAD: Duration = Duration::from_secs(3);
const GIVE_UP: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq)]
enum Frame {
    Next,
    First,
    /// For pages that draw once or on demand.
    Last,
}

/// How to load the page. Each reload changes one field, once.
#[derive(Clone)]
struct Plan {
    frame: Frame,
    bypass_policy: bool,
    /// The canvas that `--canvas N` means, once it has been seen.
    numbered: Option<Listed>,
}

enum Step<T> {
    Done(T),
    Reload(Plan),
    Wait,
    GiveUp,
}

struct Visit<'a> {
    errand: Errand<'a>,
    address: &'a Address,
    plan: Plan,
    page: Page,
    patience: Patience,
}

/// Returns the agent of the realm that holds the capture.
pub fn capture(browser: &Browser, address: &Address, errand: Errand) -> Result<Agent> {
    let (realm, mut agents, visit) = watch(browser, address, errand, Visit::capture_step)?;
    let mut agent = agents.swap_remove(realm);
    if errand.page.stable.is_some() {
        let steadied = steady::wait(&visit.page, &mut agent, errand.page, errand.deadline);
        steadied.map_err(|error| visit.failure(format!("{error:#}")))?;
    }
    if !errand.page.open_tab {
        agent.freeze()?;
    }
    Ok(agent)
}

pub fn list_canvases(browser: &Browser, address: &Address, errand: Errand) -> Result<Vec<Listed>> {
    Ok(watch(browser, address, errand, |visit, agents| Ok(visit.listing_step(agents)))?.0)
}

/// Surveys the page's realms until `step` is done. Returns its result, the last survey and the visit.
fn watch<'a, T>(
    browser: &Browser,
    address: &'a Address,
    errand: Errand<'a>,
    step: impl Fn(&mut Visit<'a>, &[Agent]) -> Result<Step<T>>,
) -> Result<(T, Vec<Agent>, Visit<'a>)> {
    let frame = if errand.page.first_frame || errand.page.frame.is_some() && errand.inputs.is_empty() {
        Frame::First
    } else {
        Frame::Next
    };
    let mut visit = Visit::start(browser, address, errand, Plan { frame, bypass_policy: false, numbered: None })?;
    let _progress = progress("Watching the page");
    loop {
        let agents = Agent::survey(&visit.page).map_err(|error| visit.failure(error.to_string()))?;
        let next = match browser.has_throwaway_profile() && visit.is_blocked(&agents) {
            true => Step::Reload(visit.plan_to_unblock()),
            false => step(&mut visit, &agents)?,
        };
        match next {
            Step::Done(result) => return Ok((result, agents, visit)),
            Step::Reload(plan) => {
                drop((agents, visit));
                visit = Visit::start(browser, address, errand, plan)?;
            }
            Step::Wait if errand.deadline.is_some_and(|deadline| Instant::now() >= deadline) => {
                return Err(visit.failure("the time ran out before it gave a frame".into()));
            }
            Step::Wait => thread::sleep(POLL_INTERVAL),
            Step::GiveUp if !browser.has_throwaway_profile() && visit.is_blocked(&agents) => {
                let remedy = "It is bypassed only in our throwaway profile: leave out --connect and --profile, or allow 'wasm-unsafe-eval'";
                return Err(visit.failure(format!("{BLOCKED}. {remedy}")));
            }
            Step::GiveUp => return Err(visit.failure(diagnosis::no_capture(&agents, errand.page))),
        }
    }
}

impl<'a> Visit<'a> {
    fn start(browser: &Browser, address: &'a Address, errand: Errand<'a>, plan: Plan) -> Result<Self> {
        let _progress = progress(format_args!("Loading {}", address.name()));
        let page = if errand.page.open_tab {
            browser
                .borrow_page(&address.url)?
                .with_context(|| format!("no open tab has {} in its address", address.name()))?
        } else {
            browser.new_page().context("cannot open a tab. In Electron, name an open one with --open-tab")?
        };
        address.server().map_or(Ok(()), |server| browser.connect_page(&page, server))?;
        let page = page.with_timeout(errand.limit(BUSY_TIMEOUT));
        let visit = Self { errand, address, plan, page, patience: Patience::new() };
        visit.prepare()?;
        visit.load().map_err(|error| match error {
            Error::Navigation { cause, .. } => anyhow!("cannot load {}: {cause}", address.name()),
            Error::Timeout { .. } => visit.failure(format!("{error}. --timeout allows longer")),
            other => other.into(),
        })?;
        visit.give_inputs()?;
        Ok(Self { patience: Patience::new(), ..visit })
    }

    fn give_inputs(&self) -> Result<()> {
        // A page that draws on demand does so during the inputs. A numbered frame counts from their end.
        let is_early = !self.errand.inputs.is_empty() && self.errand.page.frame.is_none();
        if let Some(order) = self.order().filter(|_| is_early) {
            Agent::survey(&self.page)?.iter().try_for_each(|agent| agent.arm(&order))?;
        }
        for (number, input) in (1..).zip(self.errand.inputs) {
            let page = self.page.with_timeout(self.errand.limit(LOAD_TIMEOUT));
            input.perform(&page).map_err(|error| self.failure(format!("in step {number}: {error}")))?;
        }
        Ok(())
    }

    fn prepare(&self) -> Result<()> {
        if !self.errand.page.open_tab {
            self.page.set_viewport(self.errand.page.viewport)?;
        }
        self.page.watch_requests()?;
        if self.plan.bypass_policy {
            self.page.bypass_content_security_policy().context(BLOCKED)?;
        }
        let from_start = self.order().filter(|_| self.plan.frame != Frame::Next);
        let extras = [
            ("afterimage.shimSpector();", self.errand.page.spector_markers),
            (include_str!("loading.js"), self.errand.watches_errors),
        ];
        let extras: Vec<_> = extras.into_iter().filter_map(|(script, is_on)| is_on.then_some(script)).collect();
        let script = preload_script(from_start.as_ref(), &extras) + &repeatable_script(self.errand.page);
        Ok(self.page.preload(&script)?)
    }

    fn load(&self) -> afterimage_browser::Result<()> {
        let timeout = self.errand.limit(LOAD_TIMEOUT);
        let page = self.page.with_timeout(timeout);
        if self.errand.page.open_tab { page.reload() } else { page.navigate(&self.address.url) }?;
        let Some(condition) = &self.errand.page.wait else {
            let patience = LOAD_EVENT_PATIENCE.min(timeout / 2).as_millis();
            // An event has the real time, even where the clock is fixed.
            return page
                .wait_for(&format!("document.readyState === 'complete' || new Event('').timeStamp > {patience}"));
        };
        page.wait_for(condition)
    }

    fn canvas_number(&self) -> Option<usize> {
        self.errand.page.canvas.as_ref()?.parse().ok()
    }

    /// `None` while the canvas that was asked for by number has not been seen.
    fn order(&self) -> Option<Order> {
        let target = match self.canvas_number() {
            Some(_) => json!(self.plan.numbered.as_ref()?.number_in_realm),
            None => json!(self.errand.page.canvas),
        };
        let keep_last = self.plan.frame == Frame::Last || self.errand.page.stable.is_some();
        let frame = self.errand.page.frame;
        Some(Order {
            target,
            frames: self.errand.page.frames.get(),
            all_stacks: self.errand.page.all_stacks,
            keep_last,
            frame,
        })
    }

    fn is_blocked(&self, agents: &[Agent]) -> bool {
        !self.plan.bypass_policy && agents.iter().any(|agent| agent.report.status.blocked)
    }

    fn plan_to_unblock(&self) -> Plan {
        report("note", format!("{BLOCKED}, so it is bypassed in our throwaway profile"));
        Plan { bypass_policy: true, ..self.plan.clone() }
    }

    fn listing_step(&mut self, agents: &[Agent]) -> Step<Vec<Listed>> {
        let (canvases, idle) = (canvases::list(agents), self.idle_time(agents));
        match canvases.is_empty() {
            false if idle >= SETTLE => Step::Done(canvases),
            true if idle >= self.give_up_after() => Step::GiveUp,
            _ => Step::Wait,
        }
    }

    /// Arms the realms that need it. When done, gives the position of the one to keep.
    fn capture_step(&mut self, agents: &[Agent]) -> Result<Step<usize>> {
        let idle = self.idle_time(agents);
        let mut realms: Vec<_> = agents.iter().enumerate().collect();
        if let Some(number) = self.canvas_number() {
            let found = canvases::list(agents).into_iter().nth(number);
            // A realm that starts late shifts the numbers, so trust them only once the list has settled.
            if self.plan.numbered.is_none() && found.is_some() && idle >= SETTLE {
                self.plan.numbered.clone_from(&found);
                if self.plan.frame == Frame::First {
                    return Ok(Step::Reload(self.plan.clone()));
                }
            }
            let same = found.filter(|found| self.plan.numbered.as_ref().is_some_and(|seen| seen.is_same(found)));
            realms.retain(|(realm, _)| same.as_ref().is_some_and(|found| found.realm == *realm));
        }
        if let Some(order) = self.order() {
            realms.iter().filter(|(_, agent)| !agent.report.armed).try_for_each(|(_, agent)| agent.arm(&order))?;
        }
        let step = self.decide(&realms, idle);
        if let Step::Done(realm) = step {
            self.explain_choice(agents, realm);
        }
        Ok(step)
    }

    fn decide(&self, realms: &[(usize, &Agent)], idle: Duration) -> Step<usize> {
        let reports = || realms.iter().map(|(_, agent)| &agent.report);
        let undecided = || reports().filter(|report| report.draws.is_none() && report.failure.is_none());
        if undecided().any(|report| report.status.recording) {
            let limit = self.give_up_after().saturating_mul(self.errand.page.frames.get());
            return if idle < limit { Step::Wait } else { Step::GiveUp };
        }
        // On a tie, the earliest realm.
        let finished = realms.iter().rev().filter_map(|(realm, agent)| Some((*realm, agent.report.draws?)));
        let best = finished.max_by_key(|(_, draws)| *draws);
        let settled = idle >= SETTLE || self.plan.frame != Frame::Last && undecided().next().is_none();
        let has_webgl = undecided().any(|report| !report.canvases.is_empty());
        let reload_after = RELOAD.min(self.give_up_after());
        match best {
            Some((realm, _)) if settled => Step::Done(realm),
            Some(_) => Step::Wait,
            None if settled && reports().any(|report| report.failure.is_some()) => Step::GiveUp,
            None if self.plan.frame == Frame::Next
                && self.errand.page.frame.is_none()
                && has_webgl
                && idle >= reload_after =>
            {
                Step::Reload(Plan { frame: Frame::Last, ..self.plan.clone() })
            }
            None if idle >= self.give_up_after() => Step::GiveUp,
            None => Step::Wait,
        }
    }

    /// New canvases and finished captures are progress, up to a point: a page may make either without end.
    fn idle_time(&mut self, agents: &[Agent]) -> Duration {
        const MOST_CANVASES: usize = 16;
        const MOST_CAPTURES: usize = 5;
        let reports = || agents.iter().map(|agent| &agent.report);
        let canvases = reports().map(|report| report.canvases.len()).sum::<usize>().min(MOST_CANVASES);
        let captures = reports().map(|report| report.captures).sum::<usize>().min(MOST_CAPTURES);
        let is_loading = self.page.has_open_requests() || reports().any(|report| report.loading);
        self.patience.poll(canvases + captures + reports().map(|report| report.counted).sum::<usize>(), is_loading)
    }

    fn give_up_after(&self) -> Duration {
        self.errand.timeout.unwrap_or(GIVE_UP)
    }

    fn explain_choice(&self, agents: &[Agent], realm: usize) {
        if self.plan.frame == Frame::Last {
            report("note", "the page drew nothing after loading, so it was reloaded and its last frame was kept");
        }
        for agent in agents {
            if let Some(failure) = &agent.report.failure {
                report("warning", format!("a capture in {} failed: {failure}", agent.place()));
            }
        }
        let canvases = canvases::list(agents).len();
        if self.errand.page.canvas.is_none() && canvases > 1 {
            let place = agents[realm].place();
            let hint = "--list-canvases and --canvas choose another";
            report("note", format!("kept the busiest of {canvases} WebGL canvases, in {place}; {hint}"));
        }
    }

    fn failure(&self, cause: String) -> anyhow::Error {
        let clues = diagnosis::page_errors(&self.page.errors(), self.address);
        anyhow!("cannot capture {}: {cause}{clues}", self.address.name())
    }
}
