//! A draw's vertices before and after the vertex shader, in 3D and as a table.

mod viewer;

use afterimage_analysis::{
    debugger::Invocation,
    inspection::{File, Inspection},
    mesh::{Look, Mesh, MeshPick, Space},
    protocol::Question,
    text::{self, Line, Span},
};
use leptos::prelude::*;

use crate::{
    engine::{Answer, Reply, use_answer},
    model::Bench,
    widgets::{Table, copy_button, line, link, notes, number_field, once_answered, parts, save_button, select, switch},
};

const PARTS: &[(&str, &str)] = &[
    ("Input", "What the vertex shader gets"),
    ("Output", "What it gives, as the draw's camera sees it"),
    ("Frustum", "What it gives, seen from outside"),
];
const SPACES: [Space; 3] = [Space::Model, Space::Screen, Space::Frustum];

#[derive(Clone, Copy)]
struct Options {
    space: Memo<Space>,
    instance: RwSignal<u32>,
    all_instances: RwSignal<bool>,
    position: RwSignal<Option<String>>,
}

pub fn view(bench: Bench) -> AnyView {
    let (part, part_buttons) = parts(bench, PARTS);
    let space = Memo::new(move |_| SPACES[part.get()]);
    let options = Options {
        space,
        instance: RwSignal::new(0),
        all_instances: RwSignal::new(true),
        position: RwSignal::new(None),
    };
    let draw = Memo::new(move |_| bench.nearest_draw());
    let selected = RwSignal::new(None);
    Effect::watch(move || draw.get(), move |_, _, _| (options.instance.set(0), selected.set(None)), false);
    let pick = move || {
        let with_outputs = space.get() != Space::Model;
        MeshPick {
            instance: (!with_outputs || !options.all_instances.get()).then(|| options.instance.get()),
            with_outputs,
        }
    };
    let mesh = use_answer::<Mesh>(bench.document, move || {
        Some(Question::Inspect(Inspection::Mesh { at: draw.get()?, pick: pick() }))
    });
    let table = Table::new(move || {
        let mesh = mesh.get()?;
        Some(mesh.sheet(if mesh.outputs.is_empty() { &mesh.inputs } else { &mesh.outputs }.clone(), mesh.bytes.clone()))
    });

    let [solid, wireframe] = [true, true].map(RwSignal::new);
    let look = Memo::new(move |_| Look { solid: solid.get(), wireframe: wireframe.get(), selected: selected.get() });
    let named = move |file| Some((draw.get()?, "mesh".into(), file));
    let step_through = move || {
        let (at, invocation) = (draw.get()?, Invocation::of_row(&mesh.get()?.bytes, selected.get()?)?);
        let title = "Step through the vertex shader for this row".into();
        Some(link("", title, "Debug vertex".into_any(), move |route| super::debug::opening(route, at, invocation)))
    };
    let content = view! {
        {notes(move || Some(mesh.get()?.notes.clone()))}
        {viewer::view(mesh, options, look, selected)}
        {table.view("Vertices", move || selected.get(), move |row| selected.set(Some(row)))}
        <div class="toolbar footer readout">
            <span class="grow">{move || Some(line(&summary(&*mesh.get()?, draw.get()?)))}</span>
            {step_through}
            {vertex_controls(mesh, options)}
        </div>
    };
    view! {
        <div class="toolbar wrapping">
            {part_buttons}
            <span class="grow"></span>
            <div class="toggles">
                {switch("Solid", "Fill the triangles", solid)} {switch("Wireframe", "Outline the filled triangles", wireframe)}
            </div>
            {save_button("CSV", "Save the table", move || named(File::MeshCsv { pick: pick() }))}
            {save_button("glTF", "Save the mesh", move || named(File::Gltf { pick: pick(), position: options.position.get() }))}
            {copy_button("Copy the table as text", move || table.text())}
        </div>
        {once_answered(mesh, content.into_any())}
    }
    .into_any()
}

fn summary(mesh: &Reply<Mesh>, draw: usize) -> Line {
    let part =
        |count: usize, least, what| (count >= least).then(|| format!(" · {} {what}", text::grouped(count as u64)));
    let [not_finite, outside] = mesh.strays(&mesh.bytes);
    let line = Line::new().with(Span::Command(draw)).plain(format!(" {}", mesh.describe()));
    let line = part(mesh.instances as usize, 2, "instances").into_iter().fold(line, Line::dim);
    let line = part(outside, 1, "rows out of view").into_iter().fold(line, Line::dim);
    part(not_finite, 1, "NaN or infinite").into_iter().fold(line, Line::warning)
}

fn vertex_controls(mesh: Answer<Mesh>, Options { space, instance, all_instances, position }: Options) -> AnyView {
    let instances = Memo::new(move |_| mesh.get().map_or(0, |mesh| mesh.instances));
    let set_instance = move |number: f64| {
        instance.set((number as u32).min(instances.get().saturating_sub(1)));
        all_instances.set(all_instances.get() && space.get() == Space::Model);
    };
    let instance_controls = move || {
        (instances.get() > 1).then(|| {
            let all = (space.get() != Space::Model).then(|| switch("All", "Show every instance", all_instances));
            view! { <span class="dim">"instance"</span> {number_field("Instance", move || instance.get().into(), set_instance)} {all} }
        })
    };
    let inputs = move || {
        let inputs = mesh.get().filter(|_| space.get() == Space::Model).map(|mesh| mesh.inputs.clone());
        inputs.into_iter().flatten().map(|input| (input.name.clone(), input.name)).collect()
    };
    let placing =
        move || mesh.get().and_then(|mesh| Some(mesh.position_field(position.get().as_deref())?.name.clone()));
    let choose = move |name| position.set(Some(name));
    (instance_controls, select("Attribute to draw", inputs, move || placing().unwrap_or_default(), choose)).into_any()
}
