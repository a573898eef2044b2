use afterimage_tests::{Result, path, program, run_in};

use super::Desk;

#[test]
fn the_official_client_finds_a_planted_fault() -> Result<()> {
    let desk = Desk::new()?;
    let (script, program) = (path("tests/projects/mcp-client.js"), program()?.to_string_lossy());
    run_in(&desk.folder, "node", &[&script.to_string_lossy(), &program, &desk.server.url("")])?.exited(0)?;
    Ok(())
}
