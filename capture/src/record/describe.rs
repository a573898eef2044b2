//! What a capture says for people: the context, every live object, and call stacks.

use afterimage_format::{
    ObjectKind,
    api::GlEnum,
    call::Calls,
    constants::*,
    model::{self, ObjectInfo},
    stack::{Site, clean_url},
};
use afterimage_gl::{Gl, js};
use rustc_hash::FxHashMap;
use wasm_bindgen::JsValue;

use super::Recording;
use crate::{
    context::Context,
    host,
    live::Key,
    names,
    track::{Object, Tracker},
};

pub fn context(gl: &Gl) -> model::Context {
    let text = |object: &JsValue, name| js::get(object, name).as_string().unwrap_or_default();
    let global = |name| js::get(&js_sys::global(), name);
    let [width, height] = gl.drawing_buffer_size();
    model::Context {
        webgl: if gl.is_webgl2() { 2 } else { 1 },
        width,
        height,
        attributes: gl.attributes(),
        color_space: text(gl.context(), "drawingBufferColorSpace"),
        extensions: gl.extensions(),
        limits: gl.limits(),
        renderer: renderer(gl),
        user_agent: text(&global("navigator"), "userAgent"),
        url: clean_url(&text(&global("location"), "href")),
    }
}

/// Enabling the extension that names the GPU would be visible to the page.
fn renderer(gl: &Gl) -> String {
    let named = if gl.has_extension("WEBGL_debug_renderer_info") {
        gl.parameter(UNMASKED_RENDERER_WEBGL).as_string()
    } else {
        host::renderer()
    };
    named.or_else(|| gl.parameter(RENDERER).as_string()).unwrap_or_default()
}

#[derive(Default)]
pub struct Stacks {
    /// Unformatted until the frame is over, with their calls' positions.
    pub of_calls: Vec<(usize, JsValue)>,
    pub sites: Vec<Site>,
    pub stacks: Vec<Vec<usize>>,
    /// Most stacks repeat, and JavaScript can see that without copying their text.
    by_text: js_sys::Map,
    by_site: FxHashMap<Site, usize>,
}

impl Stacks {
    fn index(&mut self, text: &JsValue) -> Option<usize> {
        if let Some(known) = self.by_text.get(text).as_f64() {
            return Some(known as usize);
        }
        let index_site = |site: Site| {
            *self.by_site.entry(site).or_insert_with_key(|site| {
                self.sites.push(site.clone());
                self.sites.len() - 1
            })
        };
        let stack: Vec<_> = text.as_string()?.lines().filter_map(Site::parse).map(index_site).collect();
        self.by_text.set(text, &self.stacks.len().into());
        self.stacks.push(stack);
        Some(self.stacks.len() - 1)
    }

    pub fn attach(&mut self, calls: &mut Calls) {
        for (position, stack) in std::mem::take(&mut self.of_calls) {
            if let Some(index) = self.index(&host::stack_text(&stack)) {
                calls.set_stack(position, index);
            }
        }
    }
}

impl Recording {
    pub(super) fn describe_objects(&mut self, cx: &Context) {
        let listed =
            cx.tracker.objects.iter().filter(|(key, object)| !object.deleted || self.touched.contains_key(key));
        let mut listed: Vec<_> = listed.collect();
        listed.sort_unstable_by_key(|(_, object)| object.id);
        for (&key, object) in listed {
            self.objects
                .push(ObjectInfo { stack: self.stacks.index(&object.stack), ..describe(&cx.tracker, key, object) });
        }
    }
}

fn describe(tracker: &Tracker, key: Key, object: &Object) -> ObjectInfo {
    let definitions = tracker.images.get(&key).into_iter().flat_map(|images| &images.definitions);
    let first = definitions.clone().next().map(|(_, definition)| definition);
    let has_target = matches!(object.id.kind, ObjectKind::Buffer | ObjectKind::Texture | ObjectKind::Shader);
    ObjectInfo {
        id: object.id,
        label: host::label_of(&object.get()).or_else(|| name_in_source(tracker, key)),
        stack: None,
        deleted: object.deleted,
        target: object.target.filter(|_| has_target).map(GlEnum),
        format: first.map(|first| GlEnum(first.internal)),
        size: first.map(|first| first.size),
        levels: definitions.clone().map(|(&(_, level), _)| level + 1).max().unwrap_or(0),
        samples: first.map_or(0, |first| first.samples),
        bytes: definitions
            .map(|(_, definition)| definition.bytes())
            .chain(tracker.buffers.get(&key).map(|buffer| buffer.size))
            .sum(),
    }
}

fn name_in_source(tracker: &Tracker, key: Key) -> Option<String> {
    let name = |source: &JsValue| names::shader_name(&source.as_string()?);
    let Some(program) = tracker.programs.get(&key) else { return name(tracker.compiled.get(&key)?) };
    let shaders = &program.link.as_ref()?.shaders;
    let of_stage =
        |stage| shaders.iter().filter(|linked| linked.stage == stage).find_map(|linked| name(linked.source.as_ref()?));
    of_stage(FRAGMENT_SHADER).or_else(|| of_stage(VERTEX_SHADER)).map(|name| names::program_name(&name).into())
}
