//! An open capture under one set of edits, with its state tracker and its replay.

use std::rc::Rc;

use afterimage_analysis::{
    debugger::revision::Revision,
    edit::{Change, Edit, Patches},
    protocol::Verdict,
    source_maps::SourceMaps,
    state::{Rejections, State, Tracker, snapshots},
};
use afterimage_format::Capture;
use afterimage_gl::{Fault, Result};

use super::{inspect::Kept, no_command, probe::Probes};
use crate::player::{self, Player, Source, Survey};

pub(super) struct Session {
    /// As the page made it, and with `shaders`.
    recorded: Rc<Source>,
    source: Rc<Source>,
    shaders: Revision,
    edits: Vec<Edit>,
    pub tracker: Tracker,
    /// Made when a question first needs WebGL.
    player: Option<Player>,
    /// What a replay of the whole capture found, under `edits`.
    surveyed: Option<(Verdict, Rc<Rejections>)>,
    /// Whether the asker tells us the rejected calls, so that a picture need not wait for a survey.
    is_revised: bool,
    pub source_maps: SourceMaps,
    pub kept: Kept,
    pub probes: Probes,
}

impl Session {
    pub fn new(capture: Capture) -> Self {
        Self::of(Source::new(Rc::new(capture)))
    }

    fn of(source: Rc<Source>) -> Self {
        let tracker = Tracker::new(source.capture.clone(), Rc::default(), Rc::default());
        let (recorded, (shaders, source_maps, kept, probes)) = (source.clone(), Default::default());
        Self {
            recorded,
            source,
            shaders,
            edits: Vec::new(),
            tracker,
            player: None,
            surveyed: None,
            is_revised: false,
            source_maps,
            kept,
            probes,
        }
    }

    pub fn source(&self) -> &Rc<Source> {
        &self.source
    }

    pub fn capture(&self) -> &Rc<Capture> {
        &self.source.capture
    }

    /// The capture without any shader edits.
    pub fn recorded(&self) -> &Rc<Capture> {
        &self.recorded.capture
    }

    pub fn recorded_source(&self) -> &Rc<Source> {
        &self.recorded
    }

    pub fn shaders(&self) -> &Revision {
        &self.shaders
    }

    pub fn position_after(&self, command: usize) -> Result<usize> {
        Ok(self.capture().position(command).ok_or_else(|| no_command(self.capture(), command))? + 1)
    }

    /// The state after a command. It needs no WebGL.
    pub fn state(&mut self, at: usize) -> Result<&State> {
        let position = self.position_after(at)?;
        Ok(self.tracker.seek(position))
    }

    /// The replay and its state after a command, or at the end of the capture.
    pub fn replay(&mut self, at: impl Into<Option<usize>>) -> Result<(&mut Player, &State)> {
        let position = at.into().map_or(Ok(self.capture().calls.len()), |command| self.position_after(command))?;
        let player = match self.player.take() {
            Some(player) => player,
            None => Player::new(self.source.clone(), self.tracker.patches().clone())?,
        };
        let player = self.player.insert(player);
        player.seek(position)?;
        Ok((player, self.tracker.seek(position)))
    }

    pub fn has_lost_context(&mut self) -> bool {
        self.player.take_if(|player| player.gl().is_context_lost()).is_some()
    }

    fn edit(&mut self, edits: &[Edit], shaders: &Revision) -> Result<()> {
        if self.edits != edits || self.shaders != *shaders {
            let source = match shaders.is_empty() {
                true => self.recorded.clone(),
                false => self.recorded.revised(shaders.apply(self.recorded())),
            };
            let patches = Patches::with_presets(&source.capture, edits, &shaders.presets).map_err(Fault)?;
            self.tracker = Tracker::new(source.capture.clone(), Rc::default(), Rc::new(patches));
            (self.source, self.shaders) = (source, shaders.clone());
            (self.edits, self.player, self.surveyed) = (edits.to_vec(), None, None);
        }
        Ok(())
    }

    fn assume(&mut self, rejections: Rc<Rejections>) {
        if *self.tracker.rejections() != rejections {
            self.tracker = Tracker::new(self.capture().clone(), rejections, self.tracker.patches().clone());
        }
    }

    pub fn revise(&mut self, edits: &[Edit], shaders: &Revision, rejections: &[(usize, u32)]) -> Result<()> {
        self.edit(edits, shaders)?;
        self.assume(Rc::new(rejections.iter().copied().collect()));
        self.is_revised = true;
        Ok(())
    }

    /// Replays everything, once for each set of edits. The tracker then knows which calls were rejected.
    fn survey(&mut self) -> Result<Verdict> {
        let (verdict, rejections) = match self.surveyed.take() {
            Some(known) => known,
            None => {
                let Survey { verdict, rejections, player } = player::survey(&self.source, self.tracker.patches())?;
                self.player = Some(player);
                (verdict, Rc::new(rejections))
            }
        };
        self.assume(rejections.clone());
        self.surveyed = Some((verdict.clone(), rejections));
        Ok(verdict)
    }

    /// Has the tracker know which calls were rejected, by the quickest way.
    fn rehearse(&mut self) -> Result<()> {
        if self.surveyed.is_some() {
            return self.survey().map(drop);
        }
        if !self.probes.has_rehearsed(&self.tracker) {
            let (rejections, player) = player::rehearse(&self.source, self.tracker.patches())?;
            self.assume(Rc::new(rejections));
            self.probes = Probes::after_rehearsal(&self.tracker, player);
        }
        Ok(())
    }

    pub fn rejections(&mut self) -> Result<Vec<(usize, u32)>> {
        self.survey()?;
        Ok(self.tracker.rejections().iter().map(|(&position, &error)| (position, error)).collect())
    }

    /// Switches commands off in place of any edits, unless there are none and `Revise` has said what applies.
    pub fn skipping(&mut self, commands: &[usize]) -> Result<&mut Self> {
        if !(self.is_revised && commands.is_empty()) {
            let edits: Vec<_> = commands.iter().map(|&command| Edit { command, change: Change::Skip }).collect();
            self.edit(&edits, &self.shaders.clone())?;
            self.rehearse()?;
        }
        Ok(self)
    }

    /// Works on the capture as it was recorded, with its rejected calls known.
    pub fn unedited<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let is_edited = !(self.edits.is_empty() && self.shaders.is_empty());
        let session = if is_edited { &mut Self::of(self.recorded.clone()) } else { self };
        session.survey()?;
        work(session)
    }

    pub fn verify(&mut self) -> Result<Verdict> {
        self.unedited(|session| {
            let (states, differing_states) = (session.capture().states.len(), snapshots::compare(&mut session.tracker));
            Ok(Verdict { states, differing_states, ..session.survey()? })
        })
    }

    pub fn with_states(&mut self) -> Result<Capture> {
        let mut capture = Capture::clone(self.recorded());
        capture.states = self.unedited(|session| Ok(snapshots::record(&mut session.tracker)))?;
        Ok(capture)
    }
}
