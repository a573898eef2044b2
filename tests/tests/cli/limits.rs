//! Files that ask for too much, under a cap on memory and processor time.

use std::{fs, io::Write};

use afterimage_tests::{Result, Run, path, program, run_in};
use flate2::{Compression, write::GzEncoder};

use super::{Desk, assert_says};

/// Runs the program after some `ulimit` commands.
fn limited(desk: &Desk, limits: &str, args: &str) -> Result<Run> {
    run_in(&desk.folder, "sh", &["-c", &format!("{limits}; exec \"$0\" {args}"), &program()?.to_string_lossy()])
}

#[test]
fn oversized_files_are_refused_with_the_cause() -> Result<()> {
    let (desk, original) = (Desk::new()?, fs::read_to_string(path("tests/captures/triangle.json"))?);
    let mut spaces = GzEncoder::new(Vec::new(), Compression::best());
    spaces.write_all(&vec![b' '; 1 << 24])?;
    let nested = "[".repeat(1_000_000) + &"]".repeat(1_000_000);
    let cases = [
        (spaces.finish()?.repeat(200), "past a limit"),
        (original.replacen("\"args\":[", &format!("\"result\":{nested},\"args\":["), 1).into(), "corrupt"),
        (original.replacen("\"args\":[\"", &format!("\"args\":[{nested},\""), 1).into(), "corrupt"),
        (original.replacen("\"size\": ", "\"size\": 99999999", 1).into(), "past a limit"),
        (original.replacen("\"width\":", "\"width\":9999", 1).into(), "past a limit"),
    ];
    let refusal =
        |file| Ok::<_, anyhow::Error>(limited(&desk, "ulimit -v 500000; ulimit -t 30", file)?.exited(2)?.stderr);
    for (bytes, cause) in cases {
        fs::write(desk.path("out.json"), bytes)?;
        assert_says(&refusal("info out.json")?, &[cause]);
    }
    fs::File::create(desk.path("sparse.json"))?.set_len(3_000_000_000)?;
    assert_says(&refusal("info sparse.json")?, &["past a limit"]);
    Ok(())
}

#[test]
fn a_full_disk_leaves_the_old_file() -> Result<()> {
    let desk = Desk::new()?;
    fs::copy(path("tests/captures/triangle.json"), desk.path("out.json"))?;
    fs::write(desk.path("old.vert"), "old")?;
    let run = limited(&desk, "trap '' XFSZ; ulimit -f 0", "export out.json shader1 -o old.vert")?.exited(2)?;
    assert_says(&run.stderr, &["cannot write"]);
    assert_eq!((fs::read_to_string(desk.path("old.vert"))?, desk.names()?.len()), ("old".into(), 2));
    Ok(())
}

#[test]
fn a_frame_that_hangs_the_gpu_times_out() -> Result<()> {
    let (desk, original) = (Desk::new()?, fs::read_to_string(path("tests/captures/triangle.json"))?);
    let endless = "float x = 0.0; while (vertexColor.r < 2.0) x = sin(x + 1.0); fragColor = vec4(x);";
    fs::write(desk.path("out.json"), original.replace("fragColor = vec4(vertexColor, 1.0);", endless))?;
    assert_says(&desk.run(&["test", "out.json", "--timeout", "10"])?.exited(2)?.stderr, &["may hang the GPU"]);
    Ok(())
}
