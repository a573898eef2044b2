//! `afterimage export`

use std::{io::Write, path::PathBuf, rc::Rc};

use afterimage_analysis::{
    inspection::{File, Inspection, Saved},
    mesh::MeshPick,
    protocol::Question,
    state::Tracker,
    texels::{FACES, ImagePick, ImageSource},
};
use afterimage_format::{Capture, ObjectId, ObjectKind, constants::*};
use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    files::{CaptureFile, Output},
    options::BrowserOptions,
    replayer::Replayer,
    share,
    terminal::{print_json, progress, report},
    verdict::{Comparison, warn_of_caveats},
};

#[derive(clap::Args)]
pub struct Args {
    /// The capture
    file: PathBuf,
    /// An object, by name (texture3) or label; or `canvas`, `target` (what the command draws to) or `mesh`
    #[arg(required_unless_present_any = ["html", "draw"])]
    what: Option<String>,
    /// Where to write. The ending picks the format: png or exr; bin or csv; gltf or csv; any for a shader
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Export it as it is after this command [default: the last; for a mesh, the last draw]
    #[arg(long, value_name = "N")]
    at: Option<usize>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserOptions,
    #[command(flatten)]
    parts: Parts,
    #[command(flatten)]
    share: share::Options,
}

#[derive(clap::Args, Default, Deserialize, JsonSchema)]
#[command(next_help_heading = "Which part")]
#[serde(default, deny_unknown_fields)]
pub struct Parts {
    #[command(flatten)]
    #[serde(flatten)]
    image: ImageParts,
    /// Of a buffer's CSV: hex, vertices, instances, indices, feedback, a block's name, or as in "vec3 position, pad 4"
    #[arg(long)]
    layout: Option<String>,
    /// Of a mesh: a number, or `all` [default: 0]
    #[arg(long, value_name = "N")]
    instance: Option<String>,
    /// Of a mesh: run the vertex shader, and export what it gives
    #[arg(long)]
    outputs: bool,
    /// Of a program
    #[arg(long)]
    stage: Option<Stage>,
}

#[derive(clap::Args, Default, Deserialize, JsonSchema)]
#[command(next_help_heading = "Which part")]
#[serde(default)]
pub struct ImageParts {
    /// Of a texture
    #[arg(long, value_name = "N")]
    level: Option<u32>,
    /// Of a cube map: +X, -X, +Y, -Y, +Z or -Z
    #[arg(long, allow_hyphen_values = true)]
    face: Option<String>,
    /// Of an array or 3D texture
    #[arg(long, value_name = "N")]
    layer: Option<u32>,
    /// Of an image that holds several
    #[arg(long)]
    aspect: Option<Aspect>,
}

#[derive(Clone, Copy, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Aspect {
    #[value(alias = "color")]
    #[serde(alias = "color")]
    Colour = COLOR as isize,
    Depth = DEPTH as isize,
    Stencil = STENCIL as isize,
}

#[derive(Clone, Copy, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Vertex = VERTEX_SHADER as isize,
    Fragment = FRAGMENT_SHADER as isize,
}

#[derive(Clone, Copy)]
pub enum Subject {
    Image(ImageSource),
    Buffer(ObjectId),
    Mesh,
    /// A shader or a program.
    Source(ObjectId),
}

pub fn run(args: &Args) -> Result<()> {
    let file = CaptureFile::read(&args.file)?;
    let output = Output::new(&args.output, Some(&args.file))?;
    let (saved, contents) = match &args.what {
        Some(what) => resource(args, file, what)?,
        None => args.share.export(file, &args.output, &args.browser)?,
    };
    output.write(|out| Ok(out.write_all(&contents)?))?;
    saved.notes.iter().for_each(|note| report("note", note));
    if args.json {
        return print_json(&saved);
    }
    report("wrote", format!("{} ({})", args.output.display(), saved.description));
    Ok(())
}

fn resource(args: &Args, file: CaptureFile, what: &str) -> Result<(Saved, Vec<u8>)> {
    let (subject, at) = locate(&file.capture, what, args.at, &args.parts)?;
    file.check_command(at)?;
    if let Subject::Source(id) = subject {
        return source(file.capture.into(), at, id, &args.parts).map(|(saved, text)| (saved, text.into()));
    }
    let ending = args.output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    replayed(args, file, Inspection::Save { at, file: wanted(&ending, &args.parts, subject)? })
}

/// What to export, and after which command.
pub fn locate(capture: &Capture, what: &str, at: Option<usize>, parts: &Parts) -> Result<(Subject, usize)> {
    let subject = subject(capture, what, &parts.image)?;
    parts.check(subject)?;
    let at = match (at, subject) {
        (Some(at), _) => at,
        (None, Subject::Mesh) => last_draw(capture).context("the capture has no draw")?,
        (None, _) => capture.command_count().saturating_sub(1),
    };
    Ok((subject, at))
}

fn last_draw(capture: &Capture) -> Option<usize> {
    Some(capture.commands_before(capture.calls.ops().iter().rposition(|op| op.is_draw())?))
}

/// The image that `what` names.
pub fn image(capture: &Capture, what: &str, parts: &ImageParts) -> Result<ImagePick> {
    match subject(capture, what, parts)? {
        Subject::Image(source) => parts.pick(source),
        _ => bail!("{what} is no image: name a texture, a renderbuffer, `canvas` or `target`"),
    }
}

fn subject(capture: &Capture, what: &str, parts: &ImageParts) -> Result<Subject> {
    let point = match parts.aspect {
        Some(Aspect::Depth) => DEPTH_ATTACHMENT,
        Some(Aspect::Stencil) => STENCIL_ATTACHMENT,
        _ => COLOR_ATTACHMENT0,
    };
    let id = match what {
        "canvas" => return Ok(Subject::Image(ImageSource::Canvas)),
        "target" => return Ok(Subject::Image(ImageSource::Target(point))),
        "mesh" => return Ok(Subject::Mesh),
        _ => object(capture, what)?,
    };
    Ok(match id.kind {
        ObjectKind::Texture | ObjectKind::Renderbuffer => Subject::Image(ImageSource::Object(id)),
        ObjectKind::Buffer => Subject::Buffer(id),
        ObjectKind::Shader | ObjectKind::Program => Subject::Source(id),
        _ => bail!("{id} has no contents: name a texture, a renderbuffer, a buffer, a shader or a program"),
    })
}

fn object(capture: &Capture, name: &str) -> Result<ObjectId> {
    if let Some(object) = name.parse().ok().and_then(|id| capture.object(id)) {
        return Ok(object.id);
    }
    let labelled: Vec<_> =
        capture.objects.iter().filter(|it| it.label.as_deref() == Some(name)).map(|it| it.id).collect();
    match labelled[..] {
        [only] => Ok(only),
        [] => bail!("the capture has no object {name:?}: `afterimage commands` shows the names in use"),
        _ => {
            let names: Vec<_> = labelled.iter().map(ObjectId::to_string).collect();
            bail!("several objects have the label {name:?}: name one of {}", names.join(", "))
        }
    }
}

impl Parts {
    /// An option that does not apply would otherwise be ignored without a word.
    fn check(&self, subject: Subject) -> Result<()> {
        let ImageParts { level, face, layer, aspect } = &self.image;
        let picks_image = level.or(*layer).is_some() || face.is_some() || aspect.is_some();
        let picks_mesh = self.instance.is_some() || self.outputs;
        ensure!(
            !picks_image || matches!(subject, Subject::Image(_)),
            "--level, --face, --layer and --aspect are for images"
        );
        ensure!(self.layout.is_none() || matches!(subject, Subject::Buffer(_)), "--layout is for buffers");
        ensure!(!picks_mesh || matches!(subject, Subject::Mesh), "--instance and --outputs are for `mesh`");
        ensure!(self.stage.is_none() || matches!(subject, Subject::Source(_)), "--stage is for programs");
        Ok(())
    }

    fn mesh(&self) -> Result<MeshPick> {
        let number = Some(self.instance.as_deref().unwrap_or("0")).filter(|&instance| instance != "all");
        let instance = number.map(str::parse).transpose().context("--instance takes a number or `all`")?;
        Ok(MeshPick { instance, with_outputs: self.outputs })
    }
}

impl ImageParts {
    fn pick(&self, source: ImageSource) -> Result<ImagePick> {
        let face = self.face.as_ref().map(|face| {
            let known = FACES.iter().position(|known| known.eq_ignore_ascii_case(face));
            known.with_context(|| format!("a face is one of {}", FACES.join(", ")))
        });
        let face = face.transpose()?;
        let (face, aspect) = (face.map(|face| face as u32), self.aspect.map(|aspect| aspect as u32));
        Ok(ImagePick { source, level: self.level, face, layer: self.layer, aspect })
    }
}

pub fn wanted(ending: &str, parts: &Parts, subject: Subject) -> Result<File> {
    Ok(match (subject, ending) {
        (Subject::Image(source), "png") => File::Png { pick: parts.image.pick(source)?, display: None },
        (Subject::Image(source), "exr") => File::Exr { pick: parts.image.pick(source)? },
        (Subject::Image(_), _) => bail!("an image is saved as .png or .exr: give -o one of those endings"),
        (Subject::Buffer(buffer), "bin") if parts.layout.is_none() => File::Bytes { buffer },
        (Subject::Buffer(buffer), "csv") => {
            File::BufferCsv { buffer, layout: parts.layout.clone().unwrap_or_default() }
        }
        (Subject::Buffer(_), _) => {
            bail!("a buffer is saved as .bin, or by a layout as .csv: give -o one of those endings")
        }
        (_, "csv") => File::MeshCsv { pick: parts.mesh()? },
        (_, "gltf") => File::Gltf { pick: parts.mesh()?, position: None },
        _ => bail!("a mesh is saved as .gltf or .csv: give -o one of those endings"),
    })
}

fn replayed(args: &Args, file: CaptureFile, question: Inspection) -> Result<(Saved, Vec<u8>)> {
    let captured_on = file.capture.context.renderer.clone();
    let mut replayer = Replayer::new(&args.browser);
    let (engine, opened) = replayer.open(file)?;
    warn_of_caveats(&opened);
    // What is exported is only as true as the whole replay.
    Comparison::make(engine, opened, captured_on)?.warn();
    let (_progress, mut contents) = (progress("Exporting"), Vec::new());
    Ok((engine.ask_for_bytes(&Question::Inspect(question), &mut contents)?, contents))
}

/// It needs no browser. A program's shader is as it was when the program was linked.
pub fn source(capture: Rc<Capture>, at: usize, id: ObjectId, parts: &Parts) -> Result<(Saved, String)> {
    let mut tracker = Tracker::new(capture, Default::default(), Default::default());
    let state = tracker.after(at).context("there is no such command")?;
    let text = match (id.kind, parts.stage) {
        (ObjectKind::Shader, None) => state.shaders.get(id).map(|shader| &shader.source.value),
        (ObjectKind::Shader, Some(_)) => bail!("--stage is for programs, and {id} is a shader"),
        (_, None) => bail!("{id} has two shaders: add --stage vertex or --stage fragment"),
        (_, Some(stage)) => {
            let executable = state.programs.get(id).and_then(|program| program.executable.as_ref());
            let linked = executable.and_then(|it| it.stages.iter().find(|it| it.shader.stage.0 == stage as u32));
            linked.map(|linked| &linked.source.value)
        }
    };
    let text = text.with_context(|| {
        format!("{id} has no source at command {at}: it gets one later, or the capture does not use it")
    })?;
    let description = format!("{id}, {}", afterimage_analysis::text::counted(text.lines().count(), "line"));
    Ok((Saved { description, notes: Vec::new() }, text.to_string()))
}
