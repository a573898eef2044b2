//! Changes that a user makes to a capture's commands, and the calls that carry them out.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use afterimage_format::{
    Arg, Call, Capture, ObjectId, Op,
    api::{
        GlEnum,
        state::{CAPABILITIES, SETTERS},
    },
    call::Operands,
    file::encode_call,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::state::{Origin, State, Tracker};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    pub command: usize,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    /// Switches the command off.
    Skip,
    /// Gives it other arguments: a JSON list, as the file would write it.
    Arguments(String),
    /// Runs it, and no other command, with another value for a setting or a uniform. `name` is as in the full state,
    /// and `value` lists numbers or constants.
    Override { name: String, value: String },
}

/// A value for a uniform that the page never sets, because an edited shader added it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preset {
    pub program: ObjectId,
    /// An array's elements have one each.
    pub name: String,
    pub value: Vec<f64>,
}

impl Edit {
    /// Whether a later edit takes this one's place.
    pub fn is_superseded_by(&self, later: &Self) -> bool {
        self.command == later.command
            && match (&self.change, &later.change) {
                (Change::Override { name, .. }, Change::Override { name: other, .. }) => name == other,
                (ours, theirs) => std::mem::discriminant(ours) == std::mem::discriminant(theirs),
            }
    }
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Skip => f.write_str("switched off"),
            Self::Arguments(arguments) => write!(f, "arguments {arguments}"),
            Self::Override { name, value } => write!(f, "{name} = {value}"),
        }
    }
}

type Encoded = (Op, Vec<f64>);

/// Edits as calls, by position.
#[derive(Clone, Debug, Default)]
pub struct Patches {
    pub skipped: BTreeSet<usize>,
    replaced: BTreeMap<usize, Encoded>,
    /// What runs before a position, each with the origin that its value is to have.
    inserted: BTreeMap<usize, Vec<(Encoded, Origin)>>,
    operands: Operands,
}

impl Patches {
    /// The error says which edit cannot be made, and why.
    pub fn new(capture: &Rc<Capture>, edits: &[Edit]) -> Result<Self, String> {
        Self::with_presets(capture, edits, &[])
    }

    pub fn with_presets(capture: &Rc<Capture>, edits: &[Edit], presets: &[Preset]) -> Result<Self, String> {
        let position = |edit: &Edit| {
            capture.position(edit.command).ok_or_else(|| format!("the capture has no command {}", edit.command))
        };
        let mut patches = Self::default();
        let mut overrides = BTreeMap::<_, Vec<_>>::new();
        for edit in edits {
            match &edit.change {
                Change::Skip => drop(patches.skipped.insert(position(edit)?)),
                Change::Arguments(arguments) => patches.replace(capture, position(edit)?, arguments)?,
                Change::Override { name, value } => overrides.entry(position(edit)?).or_default().push((name, value)),
            }
        }
        if !presets.is_empty() {
            patches.preset(capture, presets);
        }
        if !overrides.is_empty() {
            let mut tracker = Tracker::new(capture.clone(), Rc::default(), Rc::new(patches.clone()));
            for (position, values) in overrides {
                let mut state = tracker.seek(position).clone();
                for (name, value) in values {
                    patches.set_around(capture, &mut state, position, name, value)?;
                }
            }
        }
        Ok(patches)
    }

    pub fn is_empty(&self) -> bool {
        self.skipped.is_empty() && self.replaced.is_empty() && self.inserted.is_empty()
    }

    /// The call at a position, with any other arguments that it was given.
    pub fn call<'a>(&'a self, capture: &'a Capture, position: usize) -> Option<Call<'a>> {
        self.replaced.get(&position).map(|encoded| self.decode(encoded)).or_else(|| capture.call(position))
    }

    /// The calls to run before the one at `position`, even if that is skipped.
    pub fn before(&self, position: usize) -> impl Iterator<Item = (Call<'_>, Origin)> {
        self.inserted.get(&position).into_iter().flatten().map(|(encoded, origin)| (self.decode(encoded), *origin))
    }

    fn decode<'a>(&'a self, (op, words): &'a Encoded) -> Call<'a> {
        Call::new(*op, words, &self.operands)
    }

    fn encode(&mut self, capture: &Capture, (op, arguments): (Op, Vec<Value>)) -> Result<Encoded, String> {
        encode_call(capture.context.webgl, op.name(), &arguments, &mut self.operands)
    }

    fn replace(&mut self, capture: &Capture, position: usize, arguments: &str) -> Result<(), String> {
        let arguments = serde_json::from_str(arguments).map_err(|error| format!("that is no JSON list: {error}"))?;
        let encoded = self.encode(capture, (capture.calls.ops()[position], arguments))?;
        self.replaced.insert(position, encoded);
        Ok(())
    }

    /// Sets them before the first draw of each link. One that does not fit the link's uniform is left out.
    fn preset(&mut self, capture: &Rc<Capture>, presets: &[Preset]) {
        let mut done = BTreeSet::new();
        Tracker::new(capture.clone(), Rc::default(), Rc::new(self.clone())).walk(|step| {
            let executable = step.state.program().and_then(|program| program.executable.as_ref());
            if !(step.call.op.is_draw() && executable.is_some_and(|it| done.insert(it.link))) {
                return;
            }
            for Preset { name, value, .. } in
                presets.iter().filter(|it| Some(it.program) == step.state.current_program.value)
            {
                let call =
                    setting_call(step.state, &format!("uniform.{name}"), value.iter().map(|&it| it.into()).collect());
                if let Some(Ok(set)) = call.map(|call| self.encode(capture, call)) {
                    self.inserted.entry(step.position).or_default().push((set, Origin::Command(step.command as u32)));
                }
            }
        });
    }

    /// Sets a value before the call at `position`, and sets the old one again after it.
    fn set_around(
        &mut self,
        capture: &Capture,
        state: &mut State,
        position: usize,
        name: &str,
        value: &str,
    ) -> Result<(), String> {
        let facts = state.facts(capture);
        let old = facts.get(name).ok_or_else(|| format!("{name} does not exist at this command"))?;
        let new = parse_values(value);
        if new.len() != old.value.len() {
            return Err(format!("{name} takes {} values, not {}", old.value.len(), new.len()));
        }
        let cannot = || format!("{name} cannot be edited. Edit the command that set it");
        let set = self.encode(capture, setting_call(state, name, new).ok_or_else(cannot)?)?;
        let restore = self.encode(capture, setting_call(state, name, as_json(&old.value)).ok_or_else(cannot)?)?;

        let origin = Origin::Command(capture.commands_before(position) as u32);
        state.apply(capture, self.decode(&set), None, origin);
        self.inserted.entry(position).or_default().push((set, origin));
        self.inserted.entry(position + 1).or_default().insert(0, (restore, old.origin));
        Ok(())
    }
}

/// Whether [`Change::Override`] takes this name.
pub fn can_override(name: &str) -> bool {
    let is_setting = |GlEnum(pname)| is_capability(pname) || SETTERS.iter().any(|it| it.pnames.contains(&pname));
    name.starts_with("uniform.") || name.parse().is_ok_and(is_setting)
}

fn is_capability(pname: u32) -> bool {
    CAPABILITIES.iter().any(|&(capability, _)| capability == pname)
}

fn parse_values(text: &str) -> Vec<Value> {
    let words = text.split(|c: char| c.is_whitespace() || ",[]()".contains(c)).filter(|word| !word.is_empty());
    let number = |word: &str| word.parse().ok().and_then(serde_json::Number::from_f64).map(Value::Number);
    words.map(|word| number(word).or_else(|| word.parse().ok().map(Value::Bool)).unwrap_or(word.into())).collect()
}

pub(crate) fn as_json(values: &[Arg]) -> Vec<Value> {
    values.iter().map(|value| json!(value)).collect()
}

fn flags_as_numbers(values: Vec<Value>) -> Vec<Value> {
    values.into_iter().map(|value| value.as_bool().map_or(value, |flag| u8::from(flag).into())).collect()
}

/// The call that gives `name` these values and leaves all else as it is.
pub(crate) fn setting_call(state: &State, name: &str, values: Vec<Value>) -> Option<(Op, Vec<Value>)> {
    if let Some(uniform) = name.strip_prefix("uniform.") {
        let executable = state.program()?.executable.as_ref()?;
        let glsl = executable.uniforms[executable.find(uniform)?.0].glsl;
        let location = json!(format!("{}:{uniform}", state.current_program.value?));
        let transpose = (glsl.columns > 1).then_some(json!(false));
        let arguments = [Some(location), transpose, Some(flags_as_numbers(values).into())];
        return Some((glsl.setter, arguments.into_iter().flatten().collect()));
    }
    let GlEnum(pname) = name.parse().ok()?;
    if is_capability(pname) {
        let is_on = flags_as_numbers(values).first()?.as_f64()? != 0.0;
        return Some((if is_on { Op::enable } else { Op::disable }, vec![pname.into()]));
    }
    let setter = SETTERS.iter().find(|setter| setter.pnames.contains(&pname))?;
    let mut arguments: Vec<Value> = setter.selector.map(Value::from).into_iter().collect();
    for &other in setter.pnames {
        let present = || Some(as_json(&state.settings.get(other)?.value.as_setting(other)));
        arguments.extend(if other == pname { values.clone() } else { present()? });
    }
    Some((setter.op, if setter.op == Op::pixelStorei { flags_as_numbers(arguments) } else { arguments }))
}
