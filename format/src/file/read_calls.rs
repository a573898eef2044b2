//! Turns the file's commands into words. Only functions in the API table get through, with arguments of their kinds.

use std::{borrow::Cow, collections::HashMap, fmt, sync::LazyLock};

use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
};
use serde_json::{Value, value::RawValue};

use super::read::{ReadError, within};
use crate::{
    ObjectId, Op,
    api::{GlEnum, Group, Kind, Owner, Returns},
    call::{Calls, Data, Operands, Outcome, SPECIAL_FLOATS, object_word},
    limits,
};

/// Encodes one call, given as the file would write it. This is how an edited command is checked.
pub fn encode_call(webgl: u8, name: &str, args: &[Value], operands: &mut Operands) -> Result<(Op, Vec<f64>), String> {
    let tokens =
        args.iter().map(Token::deserialize).collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
    let mut reader = CallReader { operands: std::mem::take(operands), ..CallReader::new(webgl) };
    let op = reader.encode(name, &tokens);
    *operands = reader.operands;
    Ok((op?, reader.words))
}

pub(super) struct CallReader {
    webgl: u8,
    operands: Operands,
    locations: HashMap<String, f64>,
    /// The words of the call being read.
    words: Vec<f64>,
    /// The number by which an error names the call being read.
    number: usize,
    total: usize,
}

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(borrow)]
    name: Cow<'a, str>,
    args: Vec<Token<'a>>,
    #[serde(default, deserialize_with = "present")]
    result: Option<Value>,
    stack: Option<usize>,
}

/// Tells a result of null from no result.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl CallReader {
    pub fn new(webgl: u8) -> Self {
        Self { webgl, operands: Operands::default(), locations: HashMap::new(), words: Vec::new(), number: 0, total: 0 }
    }

    pub fn restart_numbering(&mut self) {
        self.number = 0;
    }

    pub fn into_operands(self) -> Operands {
        self.operands
    }

    pub fn read(&mut self, list: &RawValue, calls: &mut Calls, noun: &str) -> Result<(), ReadError> {
        let outcome = list.deserialize_seq(EachLine(|line| self.add(line, calls)));
        within("the number of calls", self.total as u64, limits::CALLS as u64)?;
        outcome.map_err(|error| {
            // The parser counts lines from the start of this list, which would mislead.
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            ReadError::Invalid(format!("{noun} {}: {cause}", self.number))
        })
    }

    fn add(&mut self, line: Line, calls: &mut Calls) -> Result<(), String> {
        self.total += 1;
        if self.total > limits::CALLS {
            return Err("too many calls".into());
        }
        let op = self.encode(&line.name, &line.args)?;
        calls.try_reserve(self.words.len()).map_err(|_| "out of memory")?;
        let position = calls.push(op, &self.words);
        if let Some(result) = line.result {
            calls.set_result(position, outcome(op, result).ok_or_else(|| format!("{} has no such result", op.name()))?);
        }
        if let Some(stack) = line.stack {
            calls.set_stack(position, stack);
        }
        self.number += usize::from(!op.is_pseudo());
        Ok(())
    }

    /// Picks the first overload that the arguments fit, and leaves their words in `self.words`.
    fn encode(&mut self, name: &str, args: &[Token]) -> Result<Op, String> {
        static OVERLOADS: LazyLock<HashMap<&str, Vec<Op>>> = LazyLock::new(|| {
            let mut overloads = HashMap::<_, Vec<_>>::new();
            Op::ALL.iter().for_each(|&op| overloads.entry(op.name()).or_default().push(op));
            overloads
        });
        let overloads = OVERLOADS.get(name).ok_or_else(|| format!("{name:?} is not a WebGL function"))?;
        let mut misfit = None;
        let webgl = self.webgl;
        for &op in overloads.iter().filter(|op| op.stored_params().len() == args.len() && exists_in(**op, webgl)) {
            self.words.clear();
            match op.stored_params().iter().zip(args).find(|(param, arg)| self.push(param.kind, arg).is_none()) {
                None => return Ok(op),
                Some((param, _)) => misfit = misfit.or(Some(param)),
            }
        }
        Err(match misfit {
            Some(param) => format!("{name}'s argument `{}` must be {}", param.name, expectation(param.kind)),
            None => format!("WebGL {webgl} has no {name} with {} arguments", args.len()),
        })
    }

    fn push(&mut self, kind: Kind, token: &Token) -> Option<()> {
        let element = match kind {
            Kind::Floats => Kind::Float,
            Kind::Ints => Kind::Int,
            Kind::Uints => Kind::Uint,
            Kind::Enums => Kind::Enum(Group::Any),
            Kind::Texts => Kind::Text,
            _ => {
                let word = self.word(kind, token)?;
                self.words.push(word);
                return Some(());
            }
        };
        let Token::List(tokens) = token else { return None };
        self.words.push(tokens.len() as f64);
        tokens.iter().try_for_each(|token| self.push(element, token))
    }

    fn word(&mut self, kind: Kind, token: &Token) -> Option<f64> {
        let whole = |number: f64, least: f64, most: f64| {
            (number.fract() == 0.0 && (least..=most).contains(&number)).then_some(number)
        };
        let constant = |name: &str| name.parse().ok().map(|GlEnum(value)| f64::from(value));
        let special = |name: &str| SPECIAL_FLOATS.iter().find(|(known, _)| *known == name).map(|&(_, value)| value);
        match (kind, token) {
            (Kind::Enum(_) | Kind::IntSetting, Token::Text(name)) => constant(name),
            (Kind::FloatSetting, Token::Text(name)) => constant(name).or_else(|| special(name)),
            (Kind::Float, Token::Text(name)) => special(name),
            (Kind::Float | Kind::FloatSetting, &Token::Number(number)) => Some((number as f32).into()),
            (Kind::Enum(_) | Kind::Uint, &Token::Number(number)) => whole(number, 0.0, u32::MAX.into()),
            (Kind::Int | Kind::IntSetting, &Token::Number(number)) => whole(number, i32::MIN.into(), i32::MAX.into()),
            (Kind::Long, &Token::Number(number)) => whole(number, i64::MIN as f64, i64::MAX as f64),
            (Kind::Skip, &Token::Number(number)) => whole(number, 0.0, 1.0),
            (Kind::Bool, &Token::Bool(value)) => Some(value.into()),
            (Kind::Text, Token::Text(text)) => Some(self.operands.add_text(text.to_string())),
            (Kind::Object(_) | Kind::Location | Kind::ViewOrNull | Kind::Bytes, Token::Null) => Some(0.0),
            (Kind::Object(kind), Token::Text(name)) => name
                .parse()
                .ok()
                .filter(|object: &ObjectId| object.kind == kind)
                .map(|object| object_word(Some(object))),
            (Kind::Location, Token::Text(name)) => self.location(name),
            (Kind::View | Kind::ViewOrNull | Kind::Bytes, Token::Data(data @ Data::View { .. }))
            | (Kind::Image, Token::Data(data @ Data::Image(_))) => Some(self.operands.add_data(data.clone())),
            _ => None,
        }
    }

    fn location(&mut self, name: &str) -> Option<f64> {
        if let Some(&word) = self.locations.get(name) {
            return Some(word);
        }
        let word = self.operands.add_location(name.parse().ok()?);
        self.locations.insert(name.into(), word);
        Some(word)
    }
}

fn exists_in(op: Op, webgl: u8) -> bool {
    match op {
        // Two extensions, one for each version, define this name.
        Op::queryCounterEXT => webgl == 1,
        _ => webgl == 2 || op.function().owner != Owner::WebGl2,
    }
}

fn outcome(op: Op, result: Value) -> Option<Outcome> {
    match op.function().returns {
        Returns::Void => None,
        Returns::Object(kind) if !result.is_null() => {
            result.as_str()?.parse().ok().filter(|object: &ObjectId| object.kind == kind).map(Outcome::Object)
        }
        Returns::Readback => result.as_str()?.parse().ok().map(Outcome::Readback),
        Returns::Link => usize::try_from(result.as_u64()?).ok().map(Outcome::Link),
        Returns::Object(_) | Returns::Value => Some(Outcome::Value(result)),
    }
}

fn expectation(kind: Kind) -> String {
    let text = match kind {
        Kind::Object(kind) => return format!("null or a name such as \"{}1\"", kind.name()),
        Kind::Enum(_) => "the name of a WebGL constant",
        Kind::Int | Kind::Long => "a whole number in its type's range",
        Kind::Uint => "a whole number from 0 to 4294967295",
        Kind::Float => "a number",
        Kind::Bool => "true or false",
        Kind::IntSetting | Kind::FloatSetting => "a number or the name of a WebGL constant",
        Kind::Text => "a string",
        Kind::Location => "null or a uniform such as \"program1:color\"",
        Kind::Floats => "a list of numbers",
        Kind::Ints | Kind::Uints => "a list of whole numbers in its type's range",
        Kind::Enums => "a list of names of WebGL constants",
        Kind::Texts => "a list of strings",
        Kind::View | Kind::ViewOrNull | Kind::Bytes => "a view, {\"view\", \"blob\"}",
        Kind::Image => "an image, {\"source\", \"size\", \"texels\"}",
        Kind::Skip | Kind::OptionalSkip | Kind::OptionalLength => "0 or 1",
    };
    text.into()
}

/// Streams a list's lines, so that they are never all in memory.
struct EachLine<F>(F);

impl<'de, F: FnMut(Line<'de>) -> Result<(), String>> Visitor<'de> for EachLine<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of commands")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut lines: A) -> Result<(), A::Error> {
        while let Some(line) = lines.next_element()? {
            (self.0)(line).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}

/// An argument before its function is known: keys may come in any order. An untagged enum would be far slower.
enum Token<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    List(Vec<Token<'a>>),
    Data(Data),
}

impl<'de: 'a, 'a> Deserialize<'de> for Token<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TokenVisitor)
    }
}

struct TokenVisitor;

impl<'de> Visitor<'de> for TokenVisitor {
    type Value = Token<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an argument")
    }

    fn visit_unit<E>(self) -> Result<Token<'de>, E> {
        Ok(Token::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Token<'de>, E> {
        Ok(Token::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Token<'de>, E> {
        Ok(Token::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Token<'de>, E> {
        Ok(Token::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Token<'de>, E> {
        Ok(Token::Number(value))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Token<'de>, E> {
        Ok(Token::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Token<'de>, E> {
        Ok(Token::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, elements: A) -> Result<Token<'de>, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(elements)).map(Token::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Token<'de>, A::Error> {
        Data::deserialize(MapAccessDeserializer::new(fields)).map(Token::Data)
    }
}
