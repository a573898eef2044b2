//! Why a call on a texture was refused.

use afterimage_format::{
    ObjectId, ObjectKind, Op,
    api::{
        GlEnum,
        constants::*,
        state::texture_target,
        texel::{self, Block, Format, Numeric},
        transfer::{PixelStore, ViewType, texel_bytes},
    },
    call::Data,
};

use super::{At, Why, because, wrong};
use crate::{
    findings::{
        framebuffers::rendering_needs,
        textures::{filtering_needs, unlike_face},
        wording::{setting, since, storage},
    },
    state::Texture,
    text::extent,
};

pub fn explain(at @ At { call, state, .. }: &At) -> Why {
    let target = call.uint("target")?;
    if !matches!(texture_target(target), TEXTURE_2D | TEXTURE_CUBE_MAP | TEXTURE_3D | TEXTURE_2D_ARRAY) {
        return None;
    }
    if call.op == Op::bindTexture {
        let id = call.object(ObjectKind::Texture)?;
        let clause =
            format!("{id} is a {}, and cannot be bound to {}", GlEnum(state.textures.get(id)?.target), GlEnum(target));
        return wrong(clause, "A texture keeps the target of its first bind. Bind it to that, or create another.");
    }
    let bound = state.bound_texture(target);
    let Some((id, texture)) = bound.value.and_then(|id| Some((id, state.textures.get(id)?))) else {
        let (unit, point) = (state.active_unit, GlEnum(texture_target(target)));
        let clause =
            format!("no texture is bound to {point} on the active unit, {} {}", unit.value, since(unit.origin));
        return because(
            clause,
            "Call bindTexture after activeTexture, and before this.",
            unit.origin.max(bound.origin),
        );
    };
    match call.op {
        Op::generateMipmap => mipmaps(at, id, texture),
        _ if call.number("internalformat").is_some() => definition(at, id, texture).or_else(|| pixels(at)),
        _ if call.number("xoffset").is_some() => region(at, id, texture).or_else(|| pixels(at)),
        _ => None,
    }
}

fn mipmaps(At { state, .. }: &At, id: ObjectId, texture: &Texture) -> Why {
    let Some(base) = texture.base_image().filter(|base| !base.value.size.contains(&0)) else {
        return wrong(format!("{id} has no image at its base level"), "Upload the image first, once it has loaded.");
    };
    let (image, described) = (base.value, format!("{id} is {}", storage(base.value)));
    let (clause, fix) = if let Some(reason) = unlike_face(texture, image) {
        (format!("{id} is a cube map, and {reason}"), "Upload all six faces first.".into())
    } else if state.context.webgl == 1 && !image.size.iter().all(|extent| extent.is_power_of_two()) {
        (
            format!("{described}, and WebGL 1 has mipmaps only for powers of two"),
            "Resize it, or use LINEAR and CLAMP_TO_EDGE.".into(),
        )
    } else if let Some(remedy) = filtering_needs(state, image, true) {
        (format!("{described}, which cannot be filtered"), format!("Do without mipmaps{remedy}."))
    } else {
        let format = image.format().filter(|format| format.numeric != Numeric::DepthStencil);
        let fix = format.map_or(Some("Upload each level yourself.".into()), |format| rendering_needs(state, format))?;
        (format!("{described}, which cannot be drawn to as a colour"), fix)
    };
    because(clause, fix, base.origin)
}

fn definition(at @ At { call, state, .. }: &At, id: ObjectId, texture: &Texture) -> Why {
    let (size, internal) = (call.size()?, call.uint("internalformat")?);
    if texture.immutable_levels.is_some() {
        let fix = "Update it with texSubImage2D or texSubImage3D. For another size, create another texture.";
        return because(
            format!("{id} got its storage from texStorage, which is final"),
            fix,
            texture.base_image()?.origin,
        );
    }
    let pname = match texture.target {
        TEXTURE_CUBE_MAP => MAX_CUBE_MAP_TEXTURE_SIZE,
        TEXTURE_3D => MAX_3D_TEXTURE_SIZE,
        _ => MAX_TEXTURE_SIZE,
    };
    if let Some(most) = at.limit(pname).filter(|&most| u64::from(size[0].max(size[1])) > most) {
        return wrong(
            format!("{} is over {}, which is {most}", extent(size), GlEnum(pname)),
            "Make it smaller, or split it.",
        );
    }
    if texture.target == TEXTURE_CUBE_MAP && size[0] != size[1] {
        return wrong(format!("{} is not square", extent(size)), "Make each face of a cube map square.");
    }
    if let Some(levels) = call.uint("levels") {
        let most = texel::mip_count(texture.target, size);
        if !(1..=most).contains(&levels) {
            return wrong(
                format!("{} has room for {most} levels, not {levels}", extent(size)),
                "Use 1 + floor(log2(size)) at most.",
            );
        }
        let is_unsized = Format::allocated(internal).is_some_and(|format| format.format == internal);
        return is_unsized
            .then(|| wrong(format!("{} has no size", GlEnum(internal)), "Use a sized format, such as RGBA8."))?;
    }
    let (format, data_type) = (call.uint("format")?, call.uint("type")?);
    let given = format!(
        "internalformat {} does not go with format {} and type {}",
        GlEnum(internal),
        GlEnum(format),
        GlEnum(data_type)
    );
    if state.context.webgl == 1 {
        return (internal != format).then(|| wrong(given, "In WebGL 1, internalformat must equal format."))?;
    }
    let known = Format::of(internal, data_type)?;
    if known.format == internal {
        let is_sizeless = internal != format || matches!(known.numeric, Numeric::Float | Numeric::DepthStencil);
        return is_sizeless.then(|| {
            wrong(given, "WebGL 2 needs a sized internalformat here, such as RGBA32F or DEPTH_COMPONENT24.")
        })?;
    }
    mismatch(known, format, data_type).and_then(|fix| wrong(given, fix))
}

/// A fix, unless the upload's format and type are among those that the image takes.
fn mismatch(image: Format, format: u32, data_type: u32) -> Option<String> {
    let is_packed = ViewType::for_pixels(data_type).map(ViewType::element_bytes) == texel_bytes(format, data_type)
        && matches!(format, RGB | RGBA);
    let converts =
        image.numeric == Numeric::Float && data_type == FLOAT || is_packed && image.data_type == UNSIGNED_BYTE;
    (image.format != format || image.data_type != data_type && !converts)
        .then(|| format!("Use format {} and type {}.", GlEnum(image.format), GlEnum(image.data_type)))
}

fn region(At { call, .. }: &At, id: ObjectId, texture: &Texture) -> Why {
    let level = call.uint("level")?;
    let Some(image) = texture.images.get(&(call.uint("target")?, level)) else {
        return wrong(
            format!("level {level} of {id} has no storage yet"),
            "Allocate it first, with texImage2D or texStorage2D.",
        );
    };
    let (origin, size, held) = (call.origin(), call.size()?, storage(image.value));
    if (0..3).any(|axis| origin[axis].saturating_add(size[axis]) > image.value.size[axis]) {
        let clause = format!(
            "{} at ({}, {}) does not fit in level {level} of {id}, which is {held}",
            extent(size),
            origin[0],
            origin[1]
        );
        return because(clause, "Allocate a larger image first, or write a smaller region.", image.origin);
    }
    let (format, data_type) = (call.uint("format")?, call.uint("type")?);
    let clause =
        format!("{id} is {held}, which does not take format {} and type {}", GlEnum(format), GlEnum(data_type));
    because(clause, mismatch(image.value.format()?, format, data_type)?, image.origin)
}

/// The data of an upload or a `readPixels`.
pub fn pixels(At { call, state, capture, .. }: &At) -> Why {
    let is_read = call.op.family() == Op::readPixels;
    let point = if is_read { PIXEL_PACK_BUFFER } else { PIXEL_UNPACK_BUFFER };
    let bound = state.bound_buffer(point);
    if let Some(buffer) = bound.value.filter(|_| call.number("offset").is_none()) {
        return because(
            format!("{buffer} is still bound to {}", GlEnum(point)),
            "Bind null there first.",
            bound.origin,
        );
    }
    let (&Data::View { view, blob }, size) = (call.data()?, call.size()?) else { return None };
    let given = capture.blob(blob).ok()?.size;
    if let Some(block) = call.uint("internalformat").or(call.uint("format")).and_then(Block::of) {
        let clause =
            format!("{} in this format takes {} bytes, and it got {given}", extent(size), block.image_bytes(size));
        return (given != block.image_bytes(size)).then(|| wrong(clause, "Pass exactly one level's blocks."))?;
    }
    let data_type = call.uint("type")?;
    let wanted = ViewType::for_pixels(data_type)?;
    if view != wanted && (view, wanted) != (ViewType::Uint8ClampedArray, ViewType::Uint8Array) {
        let clause = format!("type {} needs a {}, and it got a {}", GlEnum(data_type), wanted.class(), view.class());
        return wrong(clause, format!("Pass a {}, or change the type.", wanted.class()));
    }
    let converting =
        [UNPACK_FLIP_Y_WEBGL, UNPACK_PREMULTIPLY_ALPHA_WEBGL].into_iter().find(|&it| setting(state, it, 0).0 != 0);
    if let Some(pname) = converting.filter(|_| call.number("depth").is_some()) {
        let clause = format!("{} is on, which a 3D upload from an array does not allow", GlEnum(pname));
        return because(clause, "Switch it off for this upload.", setting(state, pname, 0).1);
    }
    let [aligned, row, skip_x, skip_y] = match is_read {
        true => [PACK_ALIGNMENT, PACK_ROW_LENGTH, PACK_SKIP_PIXELS, PACK_SKIP_ROWS],
        false => [UNPACK_ALIGNMENT, UNPACK_ROW_LENGTH, UNPACK_SKIP_PIXELS, UNPACK_SKIP_ROWS],
    };
    let ((alignment, origin), number) = (setting(state, aligned, 4), |pname| setting(state, pname, 0).0);
    let store =
        PixelStore { alignment, row_length: number(row), image_height: 0, skip: [number(skip_x), number(skip_y), 0] };
    let texel = texel_bytes(call.uint("format")?, data_type)?;
    let (needed, tight) = (store.span(size, texel), PixelStore { alignment: 1, ..store }.span(size, texel));
    let clause = format!("{} at {texel} bytes a pixel needs {needed} bytes, and the array is shorter", extent(size));
    // The capture keeps nothing of an array that is too short, so its length is not known.
    match given {
        _ if given >= needed => None,
        _ if needed > tight => because(
            format!("{clause}. {} {alignment} pads each row; without that it needs {tight}", GlEnum(aligned)),
            format!("Call pixelStorei({}, 1) first, and pass an array of the full size.", GlEnum(aligned)),
            origin,
        ),
        _ => wrong(clause, "Pass an array of the full size, or correct the size or the format."),
    }
}
