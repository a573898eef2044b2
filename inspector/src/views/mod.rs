//! The views in the middle of the workbench. Each follows the selected command.

mod buffer;
mod capture;
mod command;
mod debug;
mod diff;
mod mesh;
mod pipeline;
pub mod pixel;
mod resources;
mod shaders;
mod state;
mod statistics;
mod texture;

use afterimage_analysis::{state::Surface, texels::ImagePick};
use afterimage_format::{ObjectId, ObjectKind};
use leptos::prelude::*;

use crate::model::{Bench, Route};

pub struct View {
    /// Its name in the URL.
    pub id: &'static str,
    pub title: &'static str,
    /// A link to an object leads to the first view that lists its kind, which finds it in [`Bench::object`].
    pub kinds: &'static [ObjectKind],
    pub render: fn(Bench) -> AnyView,
}

/// In the order of their tabs. The first is the default.
pub static VIEWS: &[View] = &[
    View { id: "pipeline", title: "Pipeline", kinds: &[], render: pipeline::view },
    View { id: "command", title: "Call", kinds: &[], render: command::view },
    View { id: "shaders", title: "Shaders", kinds: &[ObjectKind::Program, ObjectKind::Shader], render: shaders::view },
    View {
        id: "textures",
        title: "Textures",
        kinds: &[ObjectKind::Texture, ObjectKind::Renderbuffer],
        render: texture::view,
    },
    View { id: "pixel", title: "Pixel", kinds: &[], render: pixel::view },
    View { id: "buffers", title: "Buffers", kinds: &[ObjectKind::Buffer], render: buffer::view },
    View { id: "mesh", title: "Mesh", kinds: &[], render: mesh::view },
    View { id: "debug", title: "Debug", kinds: &[], render: debug::view },
    View { id: "resources", title: "Resources", kinds: &ObjectKind::ALL, render: resources::view },
    View { id: "statistics", title: "Statistics", kinds: &[], render: statistics::view },
    View { id: "diff", title: "Diff", kinds: &[], render: diff::view },
    View { id: "state", title: "State", kinds: &[], render: state::view },
    View { id: "capture", title: "File", kinds: &[], render: capture::view },
];

/// The index of the view that a route shows.
pub fn index_in(route: &Route) -> usize {
    let id = route.get::<String>("view");
    VIEWS.iter().position(|view| Some(view.id) == id.as_deref()).unwrap_or(0)
}

/// The route that shows an object.
pub fn opening(route: Route, object: ObjectId) -> Route {
    let view = VIEWS.iter().find(|view| view.kinds.contains(&object.kind)).unwrap_or(&VIEWS[0]);
    Bench::showing(route, view.id).with("object", object)
}

/// The route that shows the selected command's target at full size.
pub fn opening_target(route: Route) -> Route {
    Bench::showing(route, "textures")
}

/// The route that shows one aspect of a surface at full size.
fn opening_surface(route: Route, surface: Surface, aspect: u32) -> Route {
    naming_image(opening_target(route), surface, aspect)
}

fn naming_image(route: Route, surface: Surface, aspect: u32) -> Route {
    let object = surface.object.map_or("canvas".into(), |object| object.to_string());
    let route = route.with("object", object).with("aspect", aspect).with("level", surface.level);
    let route = route.with("layer", surface.layer);
    ImagePick::naming(surface, aspect).face.into_iter().fold(route, |route, face| route.with("face", face))
}

/// The usual shape of a view: a row of controls over content that scrolls.
pub fn with_toolbar(toolbar: impl IntoView + 'static, content: AnyView) -> AnyView {
    let toolbar = toolbar.into_any();
    view! {
        <div class="toolbar">{toolbar}</div>
        <div class="scroll" tabindex="0">{content}</div>
    }
    .into_any()
}
