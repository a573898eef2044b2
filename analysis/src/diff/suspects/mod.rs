//! The inputs that differ at a stride, each with the calls that put it back.

mod blocks;
mod calls;
mod geometry;
mod inquiry;
mod settings;
mod shaders;
mod targets;
mod textures;

use afterimage_format::{Arg, Call, Capture, ObjectId, stack::Site};

pub(super) use inquiry::Inquiry;
pub(super) use settings::setting_applies;

use super::{Both, Cause, Kind, Place, Plane, Replays, Side, plan::Pair, remedy::Remedy, short_place, writes::Write};
use crate::{
    state::{BufferRange, Contents, Origin, State},
    text::Line,
    usage::{Flows, Resource, Role},
};

pub struct Suspect {
    pub cause: Cause,
    pub remedy: Option<Remedy>,
    /// It takes in other suspects.
    pub is_broad: bool,
    pub pair: Pair,
}

/// One capture's write, with the state before it.
struct View<'a> {
    side: Side,
    capture: &'a Capture,
    flows: &'a Flows,
    write: &'a Write,
    call: Call<'a>,
    state: State,
}

/// A pair of writes under examination.
struct Scene<'a> {
    views: Both<View<'a>>,
    replays: &'a mut dyn Replays,
}

impl Scene<'_> {
    fn read(&mut self, side: Side, place: Place) -> Option<Plane> {
        self.replays.read(side, self.views[side].write.position, place)
    }

    /// A whole buffer. Only what the GPU wrote needs the replay.
    fn buffer(&mut self, side: Side, buffer: Option<ObjectId>) -> Option<Contents> {
        let View { state, capture, .. } = &self.views[side];
        let mut contents = state.buffers.get(buffer?)?.contents(capture, 0..u64::MAX).ok()?;
        if contents.writes.iter().any(|&(.., by_gpu)| by_gpu) {
            contents.bytes = self.read(side, Place::Bytes(BufferRange { buffer, ..BufferRange::default() }))?.bytes;
        }
        Some(contents)
    }
}

impl View<'_> {
    fn remedy(&self) -> Remedy {
        Remedy::new(self.side, self.write.position)
    }

    /// With its label, if it has one.
    fn name(&self, resource: Resource) -> String {
        let Some(id) = resource else { return "the canvas".into() };
        let label = self.capture.object(id).and_then(|object| object.label.as_ref());
        label.map_or(id.to_string(), |label| format!("{id} `{label}`"))
    }

    fn stack(&self, stack: Option<usize>) -> Vec<Site> {
        stack.into_iter().flat_map(|stack| self.capture.stack(stack)).cloned().collect()
    }

    fn stack_of(&self, command: usize) -> Vec<Site> {
        self.stack(self.capture.position(command).and_then(|position| self.capture.calls.stack(position)))
    }

    fn last_write(&self, resource: Resource) -> (Origin, &'static str) {
        let Some((position, role)) = self.flows.last_write(resource, self.write.position) else {
            return (Origin::Setup, "filled");
        };
        let verb = if role == Role::Uploaded { "uploaded" } else { role.describe() };
        (Origin::Command(self.capture.commands_before(position) as u32), verb)
    }
}

fn command_of(origin: Origin) -> Option<usize> {
    if let Origin::Command(command) = origin { Some(command as usize) } else { None }
}

/// `1`, or `(1, 0.5)`.
fn value_text(values: &[Arg]) -> String {
    let text = Line::new().values(values).to_string();
    if values.len() == 1 { text } else { format!("({text})") }
}

fn numbers_text(numbers: impl IntoIterator<Item = f64>) -> String {
    let as_arg =
        |it: f64| if it.fract() == 0.0 && it.abs() < 1e10 { Arg::Int(it as i64) } else { Arg::Float(it as f32) };
    value_text(&numbers.into_iter().map(as_arg).collect::<Vec<_>>())
}

impl Suspect {
    /// `subject` starts the sentence.
    fn new(kind: Kind, name: impl ToString, subject: &str, Both { a, b }: Both<String>) -> Self {
        let message = format!("{subject} was {a} and is now {b}");
        let cause = Cause { kind, name: name.to_string(), a, b, message, ..Cause::default() };
        Self { cause, remedy: None, is_broad: false, pair: Pair::default() }
    }

    /// Of long values, such as matrices, the sentence gives only the components that differ.
    fn of_values(kind: Kind, name: &str, noun: &str, values: Both<&[Arg]>) -> Self {
        let suspect = Self::new(kind, name, &format!("{noun} `{name}`"), values.each(|values| value_text(values)));
        let texts =
            values.each(|values| values.iter().map(|it| value_text(std::slice::from_ref(it))).collect::<Vec<_>>());
        let differing: Vec<_> =
            (0..texts.a.len().min(texts.b.len())).filter(|&it| texts.a[it] != texts.b[it]).collect();
        if texts.a.len() <= 4 || differing.len() > 4 {
            return suspect;
        }
        let parts = differing.iter().map(|&it| format!("[{it}] was {} and is now {}", texts.a[it], texts.b[it]));
        suspect.saying(format!("{noun} `{name}`: {}", parts.collect::<Vec<_>>().join(", ")))
    }

    fn saying(mut self, message: String) -> Self {
        self.cause.message = message;
        self
    }

    fn adding(mut self, words: impl AsRef<str>) -> Self {
        self.cause.message += words.as_ref();
        self
    }

    fn curable(self, remedy: impl Into<Option<Remedy>>) -> Self {
        Self { remedy: remedy.into(), ..self }
    }

    fn set_by(self, views: &Both<View>, origins: Both<Origin>) -> Self {
        self.traced(views, origins, "set", None)
    }

    /// Says where B's value came from. For one from before the capture, that is where its object was created.
    fn traced(mut self, views: &Both<View>, origins: Both<Origin>, verb: &str, object: Option<ObjectId>) -> Self {
        let view = &views.b;
        self.cause.set_by = origins.each(|&origin| command_of(origin));
        let call = self.cause.set_by.b.and_then(|command| Some((command, view.capture.command(command)?)));
        self.cause.stack = match call {
            Some((command, _)) => view.stack_of(command),
            None => view.stack(object.and_then(|id| view.capture.object(id)?.stack)),
        };
        let place = |words: &str| short_place(&self.cause.stack).map(|it| format!("{words} {it}")).unwrap_or_default();
        let words = match (call, origins.b) {
            (Some((command, call)), _) => format!(", {verb} by {} (#{command}){}", call.op.name(), place(" at")),
            (None, Origin::Default) => ", never set".into(),
            (None, _) => format!(", {verb} before the capture{}", place("; created at")),
        };
        self.adding(words)
    }

    /// Says what last wrote each resource.
    fn written_by(self, views: &Both<View>, resources: Both<Resource>) -> Self {
        let writes = Both::from_fn(|side| views[side].last_write(resources[side]));
        self.traced(views, writes.each(|write| write.0), writes.b.1, resources.b)
    }
}
