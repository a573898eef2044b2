//! Naming one image among a command's targets and all textures and renderbuffers.

use afterimage_format::{
    ObjectId, ObjectKind,
    api::{GlEnum, constants::*, state::image_targets},
};
use serde::{Deserialize, Serialize};

use crate::{
    state::{Image, State, Surface, Target},
    text::{self, Line},
};

/// A cube map's faces, in WebGL's order.
pub const FACES: [&str; 6] = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];

pub fn aspect_name(aspect: u32) -> &'static str {
    match aspect {
        DEPTH => "depth",
        STENCIL => "stencil",
        _ => "colour",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ImageSource {
    /// Whatever the draw framebuffer has at this attachment point, or else the first attachment that is drawn to.
    Target(u32),
    Canvas,
    Object(ObjectId),
}

/// What is left out is the source's own: the attached image, or a texture's base level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImagePick {
    pub source: ImageSource,
    pub level: Option<u32>,
    /// An index into [`FACES`].
    pub face: Option<u32>,
    pub layer: Option<u32>,
    pub aspect: Option<u32>,
}

/// The image that a pick names, and what else could be picked of its object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chosen {
    pub surface: Surface,
    pub aspect: u32,
    pub image: Image,
    pub aspects: Vec<u32>,
    /// Each level of this face, with its size.
    pub levels: Vec<(u32, [u32; 3])>,
}

impl Chosen {
    /// `None` if the surface has no such aspect.
    pub fn of(state: &State, surface: Surface, aspect: u32) -> Option<Self> {
        ImagePick::naming(surface, aspect).resolve(state).ok()
    }

    pub fn pick(&self) -> ImagePick {
        ImagePick::naming(self.surface, self.aspect)
    }

    /// An index into [`FACES`], for a cube map.
    pub fn face(&self) -> Option<u32> {
        self.pick().face
    }

    pub fn describe(&self) -> Line {
        let Self { surface, image, .. } = self;
        let line = surface.object.map_or(Line::new().plain("canvas"), |object| Line::new().object(Some(object)));
        let line = line.dim(format!(" {} ", text::extent(image.size)));
        // The browser does not say which format its drawing buffer's depth and stencil have.
        let is_known = surface.object.is_some() || self.aspect == COLOR;
        let line = if is_known { line.constant(image.internal) } else { line.dim(aspect_name(self.aspect)) };
        let is_unsized = image.format().is_some_and(|format| format.format == format.internal);
        if is_unsized && image.data_type != UNSIGNED_BYTE { line.dim(" ").constant(image.data_type) } else { line }
    }
}

impl ImagePick {
    pub fn of(source: ImageSource) -> Self {
        Self { source, level: None, face: None, layer: None, aspect: None }
    }

    pub fn naming(Surface { object, target, level, layer }: Surface, aspect: u32) -> Self {
        let face = image_targets(TEXTURE_CUBE_MAP).position(|face| face == target).map(|face| face as u32);
        let source = object.map_or(ImageSource::Canvas, ImageSource::Object);
        Self { source, level: Some(level), face, layer: Some(layer), aspect: Some(aspect) }
    }

    /// The error says what the object has instead.
    pub fn resolve(&self, state: &State) -> Result<Chosen, String> {
        let (own, own_aspect) = self.own_surface(state)?;
        let name = own.object.map_or("the canvas".into(), |object| object.to_string());
        let texture = own.object.and_then(|object| state.textures.get(object));
        let target = match self.face {
            None => own.target,
            Some(face @ 0..6) if texture.is_some_and(|it| it.target == TEXTURE_CUBE_MAP) => {
                TEXTURE_CUBE_MAP_POSITIVE_X + face
            }
            Some(_) => return Err(format!("{name} has no such face: it is not a cube map")),
        };
        let of_face = texture.into_iter().flat_map(|it| it.images.range((target, 0)..=(target, u32::MAX)));
        let levels: Vec<_> = of_face.map(|(&(_, level), image)| (level, image.value.size)).collect();
        let (level, layer) = (self.level.unwrap_or(own.level), self.layer.unwrap_or(own.layer));
        let surface = Surface { target, level, layer, ..own };
        let image = state.image(surface).filter(|image| !image.size.contains(&0) && (texture.is_some() || level == 0));
        let image = image.ok_or_else(|| format!("{name} has no image at level {level} at this command"))?;
        if layer >= image.size[2] {
            return Err(format!("{name} has no layer {layer}: it has {}, numbered from 0", image.size[2]));
        }
        let aspects: Vec<_> = match surface.object {
            Some(_) => image.format().map_or(&[COLOR][..], |format| format.aspects()).into(),
            None => state.attachments(None).iter().map(Target::aspect).collect(),
        };
        let aspect = self.aspect.or(own_aspect).unwrap_or(aspects[0]);
        if !aspects.contains(&aspect) {
            return Err(format!("{name} holds no {}", aspect_name(aspect)));
        }
        Ok(Chosen { surface, aspect, image, aspects, levels })
    }

    fn own_surface(&self, state: &State) -> Result<(Surface, Option<u32>), String> {
        match self.source {
            ImageSource::Canvas => Ok((Surface::default(), None)),
            ImageSource::Target(point) => {
                let attached = state.attachments(state.draw_framebuffer.value);
                let is_combined = matches!(point, DEPTH_ATTACHMENT | STENCIL_ATTACHMENT);
                let is_there = |it: &&Target| it.point == point || is_combined && it.point == DEPTH_STENCIL_ATTACHMENT;
                let drawn = state.draw_targets();
                let target = attached.iter().find(is_there).or(drawn.first()).or(attached.first());
                let target = target.ok_or("the framebuffer that is bound at this command has nothing attached")?;
                Ok((target.surface, Some(target.aspect())))
            }
            ImageSource::Object(id) => Ok((first_surface(state, id).ok_or_else(|| absent(id))?, None)),
        }
    }
}

fn absent(id: ObjectId) -> String {
    format!("{id} has no image at this command: it is defined later, or the capture does not use it")
}

fn first_surface(state: &State, id: ObjectId) -> Option<Surface> {
    let whole = Surface { object: Some(id), ..Surface::default() };
    if id.kind == ObjectKind::Renderbuffer {
        return state.image(whole).map(|_| whole);
    }
    let first = state.textures.get(id)?.images.keys().next().map(|&(target, level)| Surface { target, level, ..whole });
    state.base_surface(id).map(|(surface, _)| surface).or(first)
}

/// An image that a command writes or samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    /// The attachment point, or the sampler uniform.
    pub name: String,
    pub source: ImageSource,
    pub surface: Surface,
    pub aspect: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImageList {
    /// The targets, then the textures that the program samples.
    pub slots: Vec<Slot>,
    /// Every texture and renderbuffer that has an image, with its size and format.
    pub all: Vec<(ObjectId, String)>,
}

impl ImageList {
    pub fn new(state: &State) -> Self {
        let targets = state.attachments(state.draw_framebuffer.value).into_iter().map(|target| {
            let (surface, aspect) = (target.surface, target.aspect());
            let name = match target.point.checked_sub(COLOR_ATTACHMENT0).filter(|_| aspect == COLOR) {
                Some(index) => format!("colour {index}"),
                None => aspect_name(aspect).into(),
            };
            Slot { name, source: ImageSource::Target(target.point), surface, aspect }
        });
        let sampled = state.sampled().into_iter().filter_map(|sampled| {
            let source = ImageSource::Object(sampled.texture.value?);
            let Chosen { surface, aspect, .. } = ImagePick::of(source).resolve(state).ok()?;
            Some(Slot { name: sampled.name, source, surface, aspect })
        });
        let ids = state.textures.iter().map(|(id, _)| id).chain(state.renderbuffers.iter().map(|(id, _)| id));
        let all = ids.filter_map(|id| {
            let image = state.image(first_surface(state, id)?)?;
            Some((id, format!("{} {}", text::extent(image.size), GlEnum(image.internal))))
        });
        Self { slots: targets.chain(sampled).collect(), all: all.collect() }
    }
}
