//! Textures, renderbuffers and samplers.

use std::collections::BTreeMap;

use afterimage_format::{
    Arg, Call, ObjectKind, Op,
    api::{
        Group,
        constants::*,
        state::{TEXTURE_PARAMETERS, image_targets},
        texel::{self, Format},
    },
};
use serde::{Deserialize, Serialize};

use super::{Origin, Set, State, settings::single};

/// One level of one face of a texture, or a renderbuffer's storage.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub internal: u32,
    /// That of the upload that defined it. It matters only where `internal` has no size.
    pub data_type: u32,
    pub size: [u32; 3],
    pub samples: u32,
}

impl Image {
    /// `None` for compressed images.
    pub fn format(&self) -> Option<Format> {
        Format::of(self.internal, self.data_type)
    }

    fn defined_by(call: Call) -> Option<Self> {
        let internal = call.uint("internalformat")?;
        let allocated = || Format::allocated(internal).map_or(UNSIGNED_BYTE, |format| format.data_type);
        let (data_type, samples) = (call.uint("type").unwrap_or_else(allocated), call.uint("samples").unwrap_or(0));
        Some(Self { internal, data_type, size: call.size()?, samples })
    }
}

/// Of a texture or a sampler.
#[derive(Clone, Debug, Default)]
pub struct Parameters(BTreeMap<u32, Set<f64>>);

impl Parameters {
    pub fn get(&self, pname: u32) -> Set<f64> {
        let default = || TEXTURE_PARAMETERS.iter().find(|known| known.pname == pname).map_or(0.0, |it| it.default);
        self.0.get(&pname).copied().unwrap_or_else(|| Set::initial(default()))
    }

    /// The value as `getTexParameter` gives it.
    pub fn typed(&self, pname: u32) -> Set<Arg<'static>> {
        let Set { value, origin } = self.get(pname);
        let value = match Group::of_setting(pname) {
            Some(group) => Arg::Enum(value as u32, group),
            None if is_float(pname) => Arg::Float(value as f32),
            None => Arg::Int(value as i64),
        };
        Set { value, origin }
    }

    fn set(&mut self, call: Call, origin: Origin) -> Option<bool> {
        let (pname, given) = (call.uint("pname")?, call.number("param")?);
        let value = if is_float(pname) { single(given) } else { given.round() };
        let before = self.get(pname).value;
        self.0.insert(pname, Set { value, origin });
        Some(before != value)
    }
}

fn is_float(pname: u32) -> bool {
    TEXTURE_PARAMETERS.iter().any(|known| known.pname == pname && known.is_float)
}

#[derive(Clone, Debug, Default)]
pub struct Texture {
    /// What it was first bound to.
    pub target: u32,
    /// By image target, which tells a cube map's faces apart, and level.
    pub images: BTreeMap<(u32, u32), Set<Image>>,
    /// The number of levels, if `texStorage` made them.
    pub immutable_levels: Option<u32>,
    pub parameters: Parameters,
}

impl Texture {
    pub fn base_level(&self) -> u32 {
        let level = self.parameters.get(TEXTURE_BASE_LEVEL).value as u32;
        self.immutable_levels.map_or(level, |levels| level.min(levels.saturating_sub(1)))
    }

    /// The image at the base level; of a cube map, the first face's.
    pub fn base_image(&self) -> Option<Set<Image>> {
        self.images.get(&(*image_targets(self.target).start(), self.base_level())).copied()
    }

    /// Defines `levels` on every face, scaled down from `image` at `base`.
    fn define_chain(&mut self, image: Image, base: u32, levels: std::ops::Range<u32>, origin: Origin) {
        let end = levels.end.min(base.saturating_add(texel::mip_count(self.target, image.size)));
        for face in image_targets(self.target) {
            for level in levels.start..end {
                let value = Image { size: texel::mip_size(self.target, image.size, level - base), ..image };
                self.images.insert((face, level), Set { value, origin });
            }
        }
    }
}

impl State {
    pub(super) fn bind_texture(&mut self, call: Call, origin: Origin) -> Option<bool> {
        let (target, texture) = (call.uint("target")?, call.object(ObjectKind::Texture));
        if let Some(id) = texture.filter(|&id| self.textures.get(id).is_none()) {
            self.textures.edit(id).target = target;
        }
        Some(self.texture_bindings.bind((self.active_unit.value, target), texture, origin))
    }

    fn edit_texture(&mut self, call: Call) -> Option<&mut Texture> {
        Some(self.textures.edit(self.bound_texture(call.uint("target")?).value?))
    }

    pub(super) fn set_texture_parameter(&mut self, call: Call, origin: Origin) -> Option<bool> {
        match call.object(ObjectKind::Sampler) {
            Some(sampler) => self.samplers.edit(sampler).set(call, origin),
            None => self.edit_texture(call)?.parameters.set(call, origin),
        }
    }

    pub(super) fn define_texture(&mut self, call: Call, origin: Origin) -> Option<()> {
        let texture = self.edit_texture(call)?;
        match call.op.family() {
            Op::texStorage2D | Op::texStorage3D => {
                let (image, levels) = (Image::defined_by(call)?, call.uint("levels")?);
                texture.images.clear();
                texture.immutable_levels = Some(levels);
                texture.define_chain(image, 0, 0..levels, origin);
            }
            Op::generateMipmap if texture.immutable_levels.is_none() => {
                let (base, last) = (texture.base_level(), texture.parameters.get(TEXTURE_MAX_LEVEL).value as u32);
                let levels = base.saturating_add(1)..last.saturating_add(1);
                texture.define_chain(texture.base_image()?.value, base, levels, origin);
            }
            _ => {
                let image = Set { value: Image::defined_by(call)?, origin };
                texture.images.insert((call.uint("target")?, call.uint("level")?), image);
            }
        }
        Some(())
    }

    pub(super) fn define_renderbuffer(&mut self, call: Call, origin: Origin) -> Option<()> {
        let image = Set { value: Image::defined_by(call)?, origin };
        *self.renderbuffers.edit(self.renderbuffer_binding.value?) = Some(image);
        Some(())
    }
}
