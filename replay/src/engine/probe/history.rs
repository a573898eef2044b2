//! Pixel history: stops the lab at each call that may touch a pixel, and looks at the pixel before and after.

use afterimage_analysis::{
    probe::{
        Fragment, Need, Real, Test, Touch, Touches,
        history::{Channel, Color, Depth, Event, History, Kind, StencilTest, StencilValues, is_unmasked},
        needless,
    },
    state::State,
    texels::{Chosen, ImagePick, Texels},
    text::counted,
};
use afterimage_format::{
    api::{GlEnum, glsl::Scalar},
    constants::*,
};
use afterimage_gl::{Fault, Rect, Result};

use super::{
    Bench, Session, fault,
    fragments::{Covering, MOST_FRAGMENTS},
    from_bottom, glsl, lab, prepare,
    programs::Variant,
    sweep,
};
use crate::player::Player;

/// A draw of more primitives is taken to show a scene, whatever it samples.
const MOST_PRIMITIVES_OF_A_FILTER: u64 = 2;

/// What the pixel holds.
#[derive(Clone, Copy, Default)]
struct Stored {
    color: Option<Color>,
    depth: Option<f32>,
    stencil: Option<u8>,
}

struct Historian {
    image: Chosen,
    /// From the bottom left.
    pixel: [u32; 2],
    /// When it was last looked at.
    stored: Stored,
    events: Vec<Event>,
    notes: Vec<String>,
}

pub fn history(session: &mut Session, at: Option<usize>, pick: &ImagePick, pixel: [u32; 2]) -> Result<History> {
    prepare(session);
    let end = at.map_or(Ok(session.capture().calls.len()), |at| session.position_after(at))?;
    let image = pick.resolve(session.tracker.seek(end)).map_err(Fault)?;
    let place = from_bottom([image.image.size[0], image.image.size[1]], pixel)?;
    let mut touches = Touches::find(&mut session.tracker, &image, place, end);
    let mut historian = Historian { image, pixel: place, stored: Stored::default(), events: vec![], notes: vec![] };

    let draws: Vec<_> = touches.all.iter().filter(|it| it.kind == Kind::Draw).map(|it| it.position).collect();
    let misses = sweep::misses(session, &draws, place)?;
    touches.all.retain(|touch| !misses.contains(&touch.position));
    let skipped = needless(&mut session.tracker, |position| {
        match touches.all.binary_search_by_key(&position, |it| it.position) {
            Ok(_) => Some(Need::Inputs),
            Err(_) => misses.contains(&position).then_some(Need::Misses),
        }
    });
    lab::start(session, skipped.clone())?;
    let mut coverings = Vec::new();
    for touch in &touches.all {
        let noted = match touch.kind {
            Kind::Draw => historian.draw(session, touch),
            _ => historian.other(session, touch).map(|()| None),
        };
        coverings.push(noted.map_err(|cause| fault(format!("command {} cannot be probed: {cause}", touch.command)))?);
    }
    let is_partial = |fragment: &Fragment| fragment.passed.fract() > 0.0;
    if historian.image.surface.object.is_none()
        && coverings.iter().flatten().flat_map(|it| &it.fragments).any(is_partial)
    {
        lab::start(session, skipped)?;
        historian.recolor(session, &touches.all, &coverings)?;
    }
    let color = match historian.events.last() {
        Some(last) => last.after,
        None => session.replay(at).and_then(|(player, state)| historian.color(player, state))?,
    };

    let Historian { image, events, mut notes, .. } = historian;
    if let Some(first) = touches.rejected.first() {
        notes.push(format!(
            "WebGL rejected {} aimed at this image, first #{first}.",
            counted(touches.rejected.len(), "call")
        ));
    }
    let visible = events.iter().rfind(|event| event.writes).map(|event| event.command);
    Ok(History { image, at, pixel, color, events, visible, notes })
}

impl Historian {
    fn color(&self, player: &Player, state: &State) -> Result<Option<Color>> {
        if self.image.aspect != COLOR {
            return Ok(None);
        }
        let image = player.image(state, self.image.surface, COLOR)?;
        let bytes = player.gl().read_color(&image, Rect { origin: self.pixel, size: [1; 2] }, &image.format)?.to_vec();
        let texel = Texels::new(&bytes, [1; 2], image.format, COLOR).ok_or("its format cannot be read")?;
        let mut values = [0.0, 0.0, 0.0, 1.0];
        for (index, &channel) in texel.channels.iter().enumerate() {
            values[channel] = texel.plane(index).next().unwrap_or_default();
        }
        Ok(Some(
            values.map(
                |it| if texel.is_integer() { Channel::Integer(it as i64) } else { Channel::Float(Real(it as f32)) },
            ),
        ))
    }

    fn color_on(&self, bench: &Bench) -> Result<Option<Color>> {
        bench.return_to_page()?;
        self.color(&bench.lab.player, bench.state)
    }

    /// `likely` is a depth that the pixel may have taken.
    fn look(&mut self, bench: &Bench, likely: Option<f32>) -> Result<Stored> {
        let depths: Vec<_> = likely.into_iter().chain(self.stored.depth).chain([bench.raster.clear_depth]).collect();
        let has_targets = bench.call.op.writes_targets();
        self.stored = Stored {
            color: self.color_on(bench)?,
            depth: has_targets.then(|| bench.depth_at(self.pixel, &depths)).transpose()?.flatten(),
            stencil: has_targets
                .then(|| bench.stencil_at(self.pixel, self.stored.stencil.unwrap_or(0)))
                .transpose()?
                .flatten(),
        };
        bench.check().map(|()| self.stored)
    }

    fn event(&self, bench: &Bench, touch: &Touch, before: Stored) -> Event {
        let after = self.stored;
        Event {
            command: touch.command,
            name: bench.call.op.name().into(),
            kind: touch.kind,
            passed: true,
            writes: touch.is_aimed,
            before: before.color,
            after: after.color,
            depth: before.depth.zip(after.depth).map(|(before, after)| Depth {
                before,
                after,
                fragment: None,
                function: None,
            }),
            stencil: before.stencil.zip(after.stencil).map(|(before, after)| StencilValues {
                before,
                after,
                test: None,
            }),
            ..Event::default()
        }
    }

    /// A clear, a blit, a copy or an upload.
    fn other(&mut self, session: &mut Session, touch: &Touch) -> Result<()> {
        let bench = Bench::before(session, touch.position)?;
        bench.gl.take_errors();
        let before = if touch.allocates { Stored::default() } else { self.look(&bench, None)? };
        drop(bench);
        lab::approach(session, touch.position)?.player.step()?;
        let bench = Bench::after(session, touch.position)?;
        self.look(&bench, None)?;

        let (raster, location) = (&bench.raster, bench.targets.location_of(self.image.surface));
        let is_masked = touch.kind == Kind::Clear
            && touch.is_aimed
            && match self.image.aspect {
                DEPTH => !raster.writes_depth,
                STENCIL => raster.stencil[0].write_mask & 0xff == 0,
                _ => !is_unmasked(raster, COLOR, location),
            };
        self.events.push(Event {
            passed: !is_masked,
            reason: is_masked.then_some(Test::Mask),
            writes: touch.is_aimed && !is_masked,
            is_post_processing: !touch.sources.is_empty(),
            sources: touch.sources.clone(),
            ..self.event(&bench, touch, before)
        });
        Ok(())
    }

    /// Returns the draw's fragments, if it has any on the pixel.
    fn draw(&mut self, session: &mut Session, touch: &Touch) -> Result<Option<Covering>> {
        let bench = Bench::before(session, touch.position)?;
        let mut covering = Covering::find(&bench, self.pixel)?;
        if covering.fragments.is_empty() {
            return Ok(None);
        }
        self.look(&bench, None)?;
        for nth in 0..covering.fragments.len() {
            covering.test(&bench, nth)?;
            let event = self.fragment(&bench, touch, &covering, nth)?;
            self.events.push(event);
        }
        covering.commit_rest(&bench)?;
        if covering.is_cut {
            let before = self.stored;
            self.look(&bench, None)?;
            self.events.push(Event { blended: true, ..self.event(&bench, touch, before) });
            self.notes.push(format!(
                "Only the first {MOST_FRAGMENTS} primitives of #{} here are listed apart.",
                touch.command
            ));
        }
        let blind = bench.raster.blind();
        drop(bench);
        lab::run_under(session, touch.position, blind).map(|()| Some(covering))
    }

    /// Commits the `nth` fragment.
    fn fragment(&mut self, bench: &Bench, touch: &Touch, covering: &Covering, nth: usize) -> Result<Event> {
        let (fragment, raster, before) = (&covering.fragments[nth], &bench.raster, self.stored);
        let location = bench.targets.location_of(self.image.surface).filter(|_| self.image.aspect == COLOR);
        let mut shaded = Event::default();
        let mut depth = None;
        if fragment.failed.is_none_or(|test| test > Test::Discard) {
            match self.shade(bench, touch, fragment, location, &mut shaded) {
                Ok(value) => depth = value,
                Err(cause) => self.notes.push(format!("The output of #{} is not known: {cause}.", touch.command)),
            }
        }
        if covering.commit(bench, nth)? {
            if raster.tests_depth && raster.writes_depth || raster.tests_stencil {
                self.look(bench, depth.filter(|_| fragment.failed.is_none()))?;
            } else {
                self.stored.color = self.color_on(bench)?;
            }
        }
        let reason = fragment.failed.or((!is_unmasked(raster, self.image.aspect, location)).then_some(Test::Mask));
        let (face, mut event) = (raster.stencil[usize::from(!fragment.is_front)], self.event(bench, touch, before));
        if let Some(values) = &mut event.depth {
            values.fragment = depth.map(|depth| Real(bench.as_stored(depth)));
            values.function = raster.tests_depth.then_some(GlEnum(raster.depth_function));
        }
        if let Some(values) = event.stencil.as_mut().filter(|_| raster.tests_stencil) {
            values.test =
                Some(StencilTest { function: GlEnum(face.function), reference: face.reference, mask: face.mask as u8 });
        }
        Ok(Event {
            passed: reason.is_none(),
            reason,
            writes: reason.is_none(),
            output: shaded.output,
            primitive: Some(fragment.primitive.index),
            instance: Some(fragment.primitive.instance),
            draw: Some(fragment.primitive.part),
            vertices: fragment.vertices.clone(),
            front_facing: Some(fragment.is_front),
            samples: Some([fragment.covered, fragment.passed]),
            blended: location.is_some_and(|location| raster.outputs[location].blends),
            is_post_processing: !shaded.sources.is_empty() && bench.draw.primitives() <= MOST_PRIMITIVES_OF_A_FILTER,
            sources: shaded.sources,
            ..event
        })
    }

    /// Runs the fragment's shader, fills in its output and sources, and returns its depth.
    fn shade(
        &self,
        bench: &Bench,
        touch: &Touch,
        fragment: &Fragment,
        location: Option<usize>,
        event: &mut Event,
    ) -> Result<Option<f32>> {
        let followed: Vec<_> = touch.sources.iter().filter_map(|source| source.sampler.clone()).collect();
        let lookups = if followed.is_empty() { 0 } else { followed.len() as u32 + 1 };
        let asks = [location.unwrap_or(0) as u32, glsl::ASK_DEPTH]
            .into_iter()
            .chain((glsl::ASK_LOOKUP..).take(lookups as usize));
        let program = bench.program(Variant::Shaded(None, followed))?;
        let [x, y] = [0, 1].map(|axis| (self.pixel[axis] as f32 + 0.5) / bench.targets.size[axis] as f32);
        program.set(&bench.gl, glsl::EXPECTED, &[x, y, 0.0, 0.0]);
        let values =
            bench.fragment_values(&bench.only(&program, fragment.primitive), self.pixel, &asks.collect::<Vec<_>>())?;
        bench.check()?;
        let Some([color, depth, lookups @ ..]) = values.as_deref() else { return Ok(None) };

        let shader = bench.fragment_shader()?;
        event.output = shader.outputs.iter().find(|output| Some(output.location) == location).map(|output| {
            color.map(|word| match output.glsl.scalar {
                Scalar::Float => Channel::Float(Real(f32::from_bits(word))),
                Scalar::Int => Channel::Integer(word.cast_signed().into()),
                _ => Channel::Integer(word.into()),
            })
        });
        let lookups: Vec<_> = lookups.iter().map(|words| words.map(f32::from_bits)).collect();
        let sampled = bench.state.sampled();
        for (source, own) in touch.sources.iter().zip(&lookups) {
            let mut source = source.clone();
            let seen = [Some(own), lookups.last()].into_iter().flatten().find(|lookup| lookup[3] > 0.0);
            if let Some((&lookup, sampled)) =
                seen.zip(sampled.iter().find(|it| Some(&it.name) == source.sampler.as_ref()))
            {
                source.follow(lookup, bench.state, sampled);
            }
            event.sources.push(source);
        }
        Ok(Some(f32::from_bits(depth[0])))
    }

    /// Marks on an antialiased canvas flatten the samples under them. So on an edge, the colours come from a replay with none.
    fn recolor(&mut self, session: &mut Session, touches: &[Touch], coverings: &[Option<Covering>]) -> Result<()> {
        let mut colors = Vec::new();
        for (touch, covering) in touches.iter().zip(coverings) {
            if let Some(covering) = covering {
                let bench = Bench::before(session, touch.position)?;
                for nth in 0..covering.fragments.len() {
                    colors.push(covering.commit(&bench, nth).and_then(|_| self.color_on(&bench))?);
                }
                covering.commit_rest(&bench)?;
                colors.extend(covering.is_cut.then(|| self.color_on(&bench)).transpose()?);
                let blind = bench.raster.blind();
                drop(bench);
                lab::run_under(session, touch.position, blind)?;
            } else if touch.kind != Kind::Draw {
                lab::approach(session, touch.position)?.player.step()?;
                colors.push(self.color_on(&Bench::after(session, touch.position)?)?);
            }
        }
        let mut before = self.events.first().and_then(|first| first.before);
        for (event, after) in self.events.iter_mut().zip(colors) {
            (event.before, event.after, before) = (before, after, after);
        }
        Ok(())
    }
}
