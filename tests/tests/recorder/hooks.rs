//! The hooks cover all that the browser has, and cannot be told from it by use.

use std::collections::BTreeSet;

use afterimage_tests::{Family, Renderer, Result, Session, launch, pages};

fn check(session: &Session) -> Result<()> {
    let everything =
        |recording: bool| format!("import('./observable.js').then((module) => module.everything({recording}))");
    let plain: Vec<String> = session.open("recorder/blank.html")?.eval(&everything(false))?;
    assert!(plain.iter().any(|seen| seen.starts_with("TypeError")) && plain.iter().any(|seen| seen == "iterated"));
    for recording in [false, true] {
        let hooked: Vec<String> = session.open_recorded("recorder/blank.html")?.eval(&everything(recording))?;
        let first_difference = plain.iter().zip(&hooked).find(|(plain, hooked)| plain != hooked);
        assert_eq!((first_difference, hooked.len()), (None, plain.len()), "recording: {recording}");
    }

    let functions: Vec<(String, bool)> = session.open_recorded("recorder/blank.html")?.eval(
        "import('./observable.js').then((module) => module.prototypes().flatMap(([, prototype]) =>
            Object.entries(Object.getOwnPropertyDescriptors(prototype))
                .filter(([name, { value }]) => typeof value === 'function' && name !== 'constructor')
                .map(([name, { value }]) => [name, String(value).includes('[native code]')])))",
    )?;
    let missing: BTreeSet<_> = functions.iter().filter(|(_, is_native)| *is_native).map(|(name, _)| name).collect();
    assert!(functions.len() > 350 && missing.is_empty(), "the API table lacks {missing:?}");
    Ok(())
}

#[test]
fn in_chromium() -> Result<()> {
    check(&Session::new()?)
}

#[test]
fn in_firefox() -> Result<()> {
    check(&Session::with(launch(Family::Firefox, Renderer::Mesa)?, pages()?)?)
}
