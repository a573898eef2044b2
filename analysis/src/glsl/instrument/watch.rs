//! Evaluates an expression each time that a line finishes.

use std::collections::BTreeSet;

use super::{
    DISCARDED, Harness, MOST_ADDED, Plan, Target,
    finish::{self, Place},
    slots::{Reader, Slot, Use, Writer, record_size},
};
use crate::{
    debugger::{Value, Watch},
    glsl::{
        Fault, Shader, lexer,
        preprocessor::{expand_at, line_statuses},
        tree::{Expr, ExprKind, Statement, Storage},
        types::{Leaf, Type},
    },
};

const MOST_COMPONENTS: usize = 4096;
const MOST_PLACES: usize = 2000;

pub struct Watcher<'a> {
    shader: &'a Shader,
    /// With its macros expanded, in parentheses.
    text: String,
    places: Vec<Place<'a>>,
    pub ty: Type,
    pub leaves: Vec<Leaf>,
    /// The uniforms and inputs that the expression names.
    pub reads: BTreeSet<usize>,
}

impl<'a> Watcher<'a> {
    pub fn new(shader: &'a Shader, watch: &Watch) -> Result<Self, Fault> {
        let fault = |reason: String| Fault::new(watch.line, reason);
        let readings = readings(shader, watch).map_err(fault)?;
        let words = expand_at(&shader.source, &shader.extensions, watch.line, &watch.expression)?;
        let (mut first_fault, mut tried) = (None, 0);
        for places in readings {
            let mut found = Vec::new();
            tried += places.len();
            if tried > MOST_PLACES {
                return Err(fault("this line can finish in too many ways. Give a column too".into()));
            }
            for place in places {
                match shader.parse_expression(&words, place.scope()) {
                    Ok(expr) => found.push((place, expr)),
                    Err(error) => first_fault = first_fault.or(Some(error.reason)),
                }
            }
            let Some((_, expr)) = found.last() else { continue };
            check(shader, expr).map_err(fault)?;
            let variables = expr.all().into_iter().filter_map(Expr::variable);
            let is_given =
                |&it: &usize| matches!(shader.symbols.variables[it].storage, Storage::Uniform | Storage::Input);
            let text = format!("({})", words.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" "));
            let leaves = expr.ty.leaves(MOST_COMPONENTS);
            if record_size(&text, &leaves).saturating_mul(found.len()) > MOST_ADDED {
                return Err(fault("the expression is too large to watch. Watch a part of it".into()));
            }
            return Ok(Self {
                shader,
                text,
                places: found.iter().filter(|(_, other)| other.ty.matches(&expr.ty)).map(|&(place, _)| place).collect(),
                ty: expr.ty.clone(),
                leaves,
                reads: variables.filter(is_given).collect(),
            });
        }
        Err(fault(first_fault.unwrap_or_else(|| "nothing runs here. Pick a line with a statement".into())))
    }

    /// `code` gets an expression for each leaf.
    fn plan(&self, code: impl Fn(Vec<String>) -> String) -> Plan {
        let code = match self.ty.basic() {
            Some(basic) => {
                let name = "afterimage_watched";
                format!("{{ {} {name} = {}; {} }} ", basic.declared(), self.text, code(vec![name.into()]))
            }
            None => code(self.leaves.iter().map(|leaf| format!("{}{}", self.text, leaf.path)).collect()),
        };
        let mut plan = Plan::default();
        for place in &self.places {
            match *place {
                Place::Gap(block, gap) => plan.at_gap(block, gap, &code),
                Place::Jump(statement) => plan.when_decided(statement, &code),
            }
        }
        plan
    }

    /// The shader that records the value each time.
    pub fn source(&self, usage: Use) -> String {
        let writer = Writer { is_version_3: self.shader.is_version_3 };
        let plan = self.plan(|values| writer.record(0, values.into_iter().zip(self.leaves.iter().map(|it| it.basic))));
        writer.harness(self.shader, String::new(), usage).around(self.shader, &plan)
    }

    /// The leaves of each value in the stream.
    pub fn read(&self, slots: &[Slot]) -> Vec<Vec<Value>> {
        let mut reader = Reader::new(slots, self.shader.is_version_3);
        std::iter::from_fn(|| {
            reader.site()?;
            self.leaves.iter().map(|leaf| reader.value(leaf.basic)).collect()
        })
        .collect()
    }

    /// The shader that gives out the first four components of the last value, and discards where there is none.
    pub fn picture_source(&self) -> String {
        let plan = self.plan(|values| {
            let all = values.iter().zip(&self.leaves).flat_map(|(value, leaf)| leaf.basic.components_of(value));
            let four: Vec<_> = all.chain(std::iter::repeat("0".into())).take(4).collect();
            format!("if (!{DISCARDED}) {{ afterimage_kept = vec4({}); afterimage_seen = true; }} ", four.join(", "))
        });
        let declarations = "highp vec4 afterimage_kept = vec4(0); bool afterimage_seen = false;".into();
        let end = "if (!afterimage_seen) discard; afterimage_emit(afterimage_kept);".into();
        Harness { declarations, end, ..Harness::default() }.around(self.shader, &plan)
    }
}

fn readings<'a>(shader: &'a Shader, watch: &Watch) -> Result<Vec<Vec<Place<'a>>>, String> {
    let (index, statuses) = ((watch.line as usize).wrapping_sub(1), line_statuses(&shader.source, &shader.extensions));
    let Some((text, status)) = lexer::lines(&shader.source).nth(index).zip(statuses.get(index)) else {
        return Err(format!("the {} shader has lines 1 to {}", shader.stage.name(), statuses.len()));
    };
    if !status.active {
        return Err("the preprocessor leaves this line out, so it never runs".into());
    }
    if let Some(column) = watch.column {
        let start = lexer::line_start(&shader.source, watch.line).unwrap_or(0);
        let offset = text.char_indices().nth((column as usize).wrapping_sub(1)).map(|(offset, _)| start + offset);
        let places = offset.and_then(|offset| finish::after_statement(shader, offset));
        return Ok(vec![places.ok_or_else(|| format!("there is no statement at column {column}"))?]);
    }
    let mut readings = finish::readings(shader, watch.line);
    // Declarations outside functions have all finished when `main` starts.
    let is_inside = shader.definitions.iter().any(|definition| definition.body.span.touches(watch.line));
    if !is_inside && shader.words.iter().any(|word| word.span.touches(watch.line)) {
        readings.push(vec![Place::Gap(&shader.definitions[shader.main].body, 0)]);
    }
    Ok(readings)
}

/// The error says why the expression cannot be watched.
fn check(shader: &Shader, expr: &Expr) -> Result<(), String> {
    let all = expr.all();
    let unknown = all.iter().find_map(|it| match (&it.kind, &it.ty) {
        (ExprKind::Builtin(name), Type::Unknown) => Some(name),
        _ => None,
    });
    if let Some(name) = unknown {
        return Err(format!("no function `{name}` takes these arguments"));
    }
    let called = all.iter().filter_map(|it| it.callee()).flat_map(|function| shader.reached_from(function));
    let inside: Vec<_> = called.flat_map(|it| it.body.all_statements()).flat_map(|it: &Statement| &it.exprs).collect();
    let is_shared = |target: &Target| shader.symbols.variables[target.variable].storage != Storage::Local;
    let outside =
        inside.into_iter().flat_map(|expr| Target::all(shader, std::slice::from_ref(expr), &[])).filter(is_shared);
    if let Some(target) = Target::all(shader, std::slice::from_ref(expr), &[]).into_iter().chain(outside).next() {
        return Err(format!(
            "the expression changes `{}`, which a watch must not",
            shader.symbols.variables[target.variable].name
        ));
    }
    let components: usize = expr.ty.leaves(MOST_COMPONENTS + 1).iter().map(|leaf| leaf.basic.components()).sum();
    match components {
        0 => Err(format!("the expression is of {}, which has no numbers to show", expr.ty)),
        1..=MOST_COMPONENTS => Ok(()),
        _ => Err(format!("{} has more than {MOST_COMPONENTS} numbers. Watch a part of it", expr.ty)),
    }
}
