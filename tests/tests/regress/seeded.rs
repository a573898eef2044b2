//! One input of an engine's capture, changed at random, is found as the first cause.

use afterimage_tests::{Result, Session};
use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::{compare, record, scenes};
use crate::recorder::check_each;

const SEED: u64 = 7;
/// How many changes must show in each capture's picture, and how many may be tried for that.
const WANTED: usize = 2;
const TRIES: usize = 16;

/// Changes a call, and returns the name that the cause must have.
fn change(call: &mut Value) -> Option<String> {
    let (name, args) = (call["name"].as_str()?.to_owned(), call["args"].as_array_mut()?);
    if name.starts_with("uniform") && name.contains('f') && !name.starts_with("uniformBlock") {
        let uniform = args[0].as_str()?.split_once(':')?.1.split('[').next()?.to_owned();
        let last = args.last_mut()?;
        let value = if last.is_array() { &mut last[0] } else { last };
        *value = json!(value.as_f64()? * 0.5 + 0.25);
        return Some(uniform);
    }
    let count = ["drawElements", "drawArrays"].iter().position(|it| name.starts_with(it))? + 1;
    args[count] = json!(args[count].as_u64()? / 6 * 3);
    Some("count".into())
}

#[test]
fn one_changed_input_of_each_engine_is_the_first_cause() -> Result<()> {
    let session = Session::new()?;
    let engine = session.engine()?;
    check_each(scenes("engines")?, |scene| {
        let original = record(&session, scene)?;
        let again = compare(&engine, &original, &record(&session, scene)?)?;
        ensure!(again.same, "two captures of one frame differ: {:#?}", again.details());

        let file: Value = serde_json::from_slice(&original)?;
        let calls = file["frames"][0]["commands"].as_array().context("no commands")?;
        let changeable: Vec<_> = (0..calls.len()).filter(|&it| change(&mut calls[it].clone()).is_some()).collect();
        let mut shown = 0;
        let random = std::iter::successors(Some(SEED), |it| Some(it.wrapping_mul(6364136223846793005).wrapping_add(1)));
        for position in random.skip(1).take(TRIES).map(|it| changeable[(it >> 33) as usize % changeable.len()]) {
            let mut changed = file.clone();
            let name = change(&mut changed["frames"][0]["commands"][position]).unwrap();
            let diff = compare(&engine, &original, changed.to_string().as_bytes())?;
            ensure!(diff.first.is_some() || diff.pixels == 0, "call {position} changed pixels, and no draw");
            if let Some(cause) = diff.first.as_ref().map(|first| first.causes.first()) {
                let command =
                    calls[..position].iter().filter(|call| !call["name"].as_str().unwrap().starts_with('@')).count();
                let is_it = cause.is_some_and(|it| it.name.starts_with(&name) && it.set_by.b == Some(command));
                ensure!(is_it, "`{name}` was changed in command {command}: {:#?}", diff.details());
            }
            shown += usize::from(diff.pixels > 0);
            if shown == WANTED {
                break;
            }
        }
        ensure!(shown == WANTED, "only {shown} of {TRIES} changes showed");
        Ok(())
    });
    Ok(())
}
