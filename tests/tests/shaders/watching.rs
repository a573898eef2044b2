//! Watches, traces and costs, against values that follow from the shaders' text.

use std::fs;

use afterimage_analysis::{
    debugger::{Debugging, Invocation, Move, StepKind, Subject, Trace, Traced, Value, Watch, Watched, heat::Heat},
    protocol::Question,
};
use afterimage_tests::{Engine, Result, Session, path};

use super::{drawing, draws, record};

const PIXEL: [u32; 2] = [2, 1];

fn pixel() -> Invocation {
    Subject::Pixel(PIXEL, None).into()
}

/// An engine that is open on a frame with these shaders, and the draw of each.
fn open(session: &Session, webgl: u8, files: &[&str]) -> Result<(Engine, Vec<usize>)> {
    let ((bytes, capture), engine) = (record(session, &drawing(webgl, files))?, session.engine()?);
    engine.open(bytes)?;
    Ok((engine, draws(&capture)))
}

fn on(line: u32, expression: &str) -> Watch {
    Watch { line, column: None, expression: expression.into() }
}

fn watch(engine: &Engine, at: usize, invocation: Invocation, watch: Watch) -> Result<Watched> {
    Ok(engine.ask(&Question::Debug(Debugging::Watch { at, invocation, watch }))?)
}

fn traced(engine: &Engine, at: usize, invocation: Invocation) -> Result<Traced> {
    Ok(engine.ask(&Question::Debug(Debugging::Trace { at, invocation }))?)
}

fn heat(engine: &Engine, at: usize, watch: Option<Watch>, pixel: [u32; 2]) -> Result<Option<Vec<f32>>> {
    let mut bytes = Vec::new();
    let heat: Heat = engine.ask_for_bytes(&Question::Debug(Debugging::Heat { at, watch }), &mut bytes)?;
    Ok(heat.value(&bytes, pixel))
}

/// As the shaders' comments write them.
fn written(watched: &Watched) -> String {
    let one = |leaves: &Vec<Value>| {
        leaves.iter().flat_map(Value::numbers).map(|it| it.to_string()).collect::<Vec<_>>().join(" ")
    };
    watched.values.iter().map(one).collect::<Vec<_>>().join(" | ").replace("inf", "Infinity")
}

#[test]
fn every_watch_finds_the_values_in_its_comment() -> Result<()> {
    let first = ["macros.frag", "minified.frag", "targets1.frag", "plain.vert"];
    let second = ["flow.frag", "values.frag", "macros.frag", "targets.frag", "instanced.vert", "long.frag"];
    let (session, mut wrong, mut count) = (Session::new()?, Vec::new(), 0);
    for (webgl, files) in [(1, &first[..]), (2, &second[..])] {
        let (engine, draws) = open(&session, webgl, files)?;
        for (name, at) in files.iter().zip(draws) {
            let vertex = Invocation { instance: Some(u32::from(webgl) - 1), ..Subject::Vertex(2).into() };
            let invocation = if name.ends_with("vert") { vertex } else { pixel() };
            for (line, text) in (1..).zip(fs::read_to_string(path("tests/pages/shaders").join(name))?.lines()) {
                let Some((expression, expected)) = text.split_once("//?").and_then(|it| it.1.split_once("=>")) else {
                    continue;
                };
                let found = watch(&engine, at, invocation, on(line, expression))
                    .map_or_else(|it| it.to_string(), |it| written(&it));
                wrong.extend((found != expected.trim()).then(|| format!("WebGL {webgl}, {name}:{line}: {found}")));
                count += 1;
            }
            let trace = traced(&engine, at, invocation)?.trace;
            assert_eq!(trace.is_cut(), *name == "long.frag", "{name}");
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(count > 60, "{count}");
    Ok(())
}

#[test]
fn primitives_and_columns_are_chosen_and_mistakes_are_explained() -> Result<()> {
    let session = Session::new()?;
    let (engine, draws) = open(&session, 2, &["values.frag", "minified.frag", "macros.frag", "long.frag"])?;
    let depth = |primitive| watch(&engine, draws[0], Subject::Pixel(PIXEL, primitive).into(), on(16, "gl_FragCoord.z"));
    let visible = depth(None)?;
    let listed: Vec<_> = visible.candidates.iter().map(|it| (it.to_string(), it.chosen)).collect();
    assert_eq!(
        listed,
        [("primitive 0".into(), false), ("primitive 1".into(), true), ("primitive 2 (depth test)".into(), false)]
    );
    assert_eq!([visible, depth(Some(0))?, depth(Some(2))?].map(|it| written(&it)), ["0.25", "0.75", "0.5"]);
    assert!(depth(Some(3)).unwrap_err().to_string().contains("primitive 0; primitive 1"));

    let column = fs::read_to_string(path("tests/pages/shaders/minified.frag"))?.find("a=f(a)").unwrap() as u32 + 1;
    assert_eq!(written(&watch(&engine, draws[1], pixel(), Watch { column: Some(column), ..on(1, "a") })?), "2 | 4 | 8");

    for (at, line, expression, cause) in [
        (draws[0], 16, "slope", "line 16: `slope` is not in scope"),
        (draws[0], 17, "slope = 1.0", "changes `slope`"),
        (draws[0], 17, "slope +", "expected a value"),
        (draws[0], 17, "slope + 1", "line 17: '+' : wrong operand types"),
        (draws[0], 17, "image", "has no numbers"),
        (draws[0], 999, "1", "has lines 1 to"),
        (draws[2], 15, "a", "the preprocessor leaves this line out"),
        (draws[0] - 1, 16, "1", "is useProgram, which runs no shader"),
    ] {
        let error = watch(&engine, at, pixel(), on(line, expression)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }

    let (long, sums) = (traced(&engine, draws[3], pixel())?, watch(&engine, draws[3], pixel(), on(8, "sum"))?);
    assert!(long.notes[0].contains("it is cut after") && long.notes[0].contains(" in main"), "{:?}", long.notes);
    assert!(sums.is_cut && sums.text(4999) == "5000" && sums.notes[0].contains("only the first"), "{:?}", sums.notes);
    Ok(())
}

fn variable(trace: &Trace, step: usize, name: &str) -> Vec<String> {
    let variables = trace.variables_at(step, trace.steps[step].scope);
    let leaves = variables.iter().filter(|(variable, _)| variable.name == name).flat_map(|(_, leaves)| leaves);
    leaves.map(|leaf| format!("{}{}", leaf.path, leaf.value)).collect()
}

#[test]
fn a_trace_has_the_steps_variables_texels_costs_and_first_nan() -> Result<()> {
    let session = Session::new()?;
    let (engine, draws) = open(&session, 2, &["flow.frag", "values.frag"])?;

    let flow = traced(&engine, draws[0], pixel())?.trace;
    let lines = |from: usize, how, forward, count| -> Vec<_> {
        let steps = std::iter::successors(Some(from), |&step| Some(flow.moved(step, how, forward)));
        steps.skip(1).take(count).map(|step| flow.steps[step].span.line).collect()
    };
    assert_eq!(lines(0, Move::In, true, 9), [32, 8, 9, 10, 8, 9, 10, 32, 33]);
    assert_eq!(lines(0, Move::Over, true, 6), [32, 33, 34, 35, 34, 35]);
    assert_eq!(lines(3, Move::Out, true, 1), [32]);
    assert_eq!(lines(4, Move::In, false, 3), [9, 8, 32]);
    let inside = flow.moved(0, Move::Until(&[17].into()), true);
    assert_eq!(flow.stack(inside).map(|step| flow.steps[step].span.line).collect::<Vec<_>>(), [17, 35]);
    assert_eq!([variable(&flow, inside, "n"), variable(&flow, inside, "total")], [["1"], ["-1"]]);
    assert_eq!(flow.steps.last().unwrap().kind, StepKind::Discard);
    assert_eq!([9, 15, 35].map(|line| flow.costs()[&line].statements), [2, 4, 3]);
    let statements: usize = flow.costs().values().map(|cost| cost.statements).sum();
    assert_eq!(heat(&engine, draws[0], None, PIXEL)?, Some(vec![statements as f32, 0.0]));
    assert_eq!(flow.first_nan(), None);
    assert_eq!(heat(&engine, draws[0], Some(on(69, "gl_FragCoord.xy")), [5, 0])?, Some(vec![5.5, 7.5]));
    assert_eq!(heat(&engine, draws[0], Some(on(69, "gl_FragCoord.xy")), PIXEL)?, None);

    let values = traced(&engine, draws[1], pixel())?.trace;
    let last = values.steps.len() - 1;
    assert_eq!(variable(&values, last, "lights"), ["[1].place(1, 2)", "[1].power[0]3", "[1].power[1]8", "[1].ontrue"]);
    assert_eq!(variable(&values, last, "whole"), ["2"]);
    assert_eq!(variable(&values, last, "shear"), ["((2, 4, 6), (8, 10, 12))"]);
    assert_eq!(variable(&values, last, "palette"), [".tint(0.25, 0.5, 0.75, 1)"]);
    let lookup = values.steps.iter().flat_map(|step| &step.lookups).next().unwrap();
    assert_eq!(lookup.describe().to_string(), "texture(image, (0.3125, 0.8125)) = (0, 0, 1, 1)");
    assert_eq!(lookup.texel.map(|texel| [texel.x, texel.y]), Some([0, 0]));
    assert_eq!((values.costs()[&12].texture_reads, heat(&engine, draws[1], None, PIXEL)?.unwrap()[1]), (1, 1.0));
    assert_eq!(values.describe_nan(values.first_nan()), "Line 29 gives endless = -Infinity.");
    Ok(())
}
