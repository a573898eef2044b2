//! Why a call on a framebuffer or a renderbuffer was refused.

use afterimage_format::{
    ObjectKind, Op,
    api::{
        GlEnum,
        constants::*,
        texel::{Format, Numeric},
    },
};

use super::{At, Why, because, textures, wrong};
use crate::{
    findings::{
        framebuffers::rendering_needs,
        wording::{framebuffer_name, since, storage},
    },
    state::{Image, State, Target},
    text::extent,
};

pub fn explain(at @ At { call, state, .. }: &At) -> Why {
    match call.op.family() {
        Op::framebufferTexture2D | Op::framebufferTextureLayer | Op::framebufferRenderbuffer => attaching(at),
        Op::renderbufferStorage => allocating(at),
        Op::drawBuffers => match state.draw_framebuffer.value {
            None => because(
                "the canvas is bound, and takes only [BACK] or [NONE]",
                "Bind the framebuffer first.",
                state.draw_framebuffer.origin,
            ),
            Some(_) => wrong(
                "entry n of the list must be COLOR_ATTACHMENTn or NONE",
                "Keep the order, and fill gaps with NONE.",
            ),
        },
        Op::clear => {
            let image =
                state.draw_targets().iter().filter_map(|it| state.image(it.surface)).find(|&it| is_integer(it))?;
            wrong(
                format!("a draw buffer is {}, an integer format", storage(image)),
                "Use clearBufferuiv or clearBufferiv.",
            )
        }
        Op::clearBufferfv | Op::clearBufferiv | Op::clearBufferuiv if call.uint("buffer")? == COLOR => {
            let point = COLOR_ATTACHMENT0.saturating_add(call.uint("drawbuffer")?);
            let image =
                state.image(state.draw_targets().iter().find(|it| it.point == point || it.point == BACK)?.surface)?;
            let suited = match image.format()?.numeric {
                Numeric::Int => Op::clearBufferiv,
                Numeric::Uint => Op::clearBufferuiv,
                _ => Op::clearBufferfv,
            };
            match suited == call.op {
                true => wrong("it got fewer than four values", "Pass red, green, blue and alpha."),
                false => wrong(format!("the draw buffer is {}", storage(image)), format!("Use {}.", suited.name())),
            }
        }
        Op::readPixels => unreadable(state).or_else(|| textures::pixels(at)).or_else(|| read_format(at)),
        Op::copyTexImage2D | Op::copyTexSubImage2D | Op::copyTexSubImage3D => unreadable(state).or_else(|| {
            let clause = format!(
                "the texture's format has other channels or sizes than the source, {}",
                storage(read_image(state)?.1)
            );
            because(clause, "Give the texture the source's format.", state.read_framebuffer.origin)
        }),
        Op::blitFramebuffer => blit(at),
        _ => None,
    }
}

pub fn is_integer(image: Image) -> bool {
    image.format().is_some_and(|format| matches!(format.numeric, Numeric::Int | Numeric::Uint))
}

fn attaching(At { call, state, .. }: &At) -> Why {
    let bound = state.bound_framebuffer(call.uint("target")?);
    if bound.value.is_none() {
        return because(
            format!("no framebuffer is bound {}", since(bound.origin)),
            "Call bindFramebuffer first.",
            bound.origin,
        );
    }
    if state.context.webgl == 1 && call.uint("level").is_some_and(|level| level > 0) {
        return wrong("WebGL 1 can attach only level 0", "Enable OES_fbo_render_mipmap.");
    }
    let id = call.objects().next()?;
    match state.textures.get(id) {
        Some(texture) => wrong(
            format!("{id} is a {}, which this call cannot attach as given", GlEnum(texture.target)),
            "Name a face for a cube map, and use framebufferTextureLayer for 3D and array textures.",
        ),
        None if id.kind == ObjectKind::Texture => {
            wrong(format!("{id} has never been bound"), "Bind and allocate it first.")
        }
        None => wrong(format!("{id} has never been bound"), "Call bindRenderbuffer and renderbufferStorage first."),
    }
}

fn allocating(at @ At { call, state, .. }: &At) -> Why {
    let (bound, size, internal) = (state.renderbuffer_binding, call.size()?, call.uint("internalformat")?);
    if bound.value.is_none() {
        return because(
            format!("no renderbuffer is bound {}", since(bound.origin)),
            "Call bindRenderbuffer first.",
            bound.origin,
        );
    }
    if let Some(most) = at.limit(MAX_RENDERBUFFER_SIZE).filter(|&most| u64::from(size[0].max(size[1])) > most) {
        return wrong(format!("{} is over MAX_RENDERBUFFER_SIZE, which is {most}", extent(size)), "Make it smaller.");
    }
    let format = Format::allocated(internal)?;
    if format.format == internal && internal != DEPTH_STENCIL {
        return wrong(
            format!("{} has no size", GlEnum(internal)),
            "Use a sized format, such as RGBA4 or DEPTH_COMPONENT16.",
        );
    }
    if let Some(fix) = rendering_needs(state, format) {
        return wrong(format!("{} cannot be drawn to", GlEnum(internal)), fix);
    }
    let samples = call.uint("samples").filter(|&samples| samples > 0)?;
    let fix = "Use a count from getInternalformatParameter(RENDERBUFFER, format, SAMPLES).";
    wrong(format!("{} cannot have {samples} samples here", GlEnum(internal)), fix)
}

fn read_image(state: &State) -> Option<(Target, Image)> {
    let framebuffer = state.read_framebuffer.value;
    let point = state.framebuffers.get(framebuffer)?.read_buffer.value;
    let target = state.attachments(framebuffer).into_iter().find(|target| target.point == point)?;
    Some((target, state.image(target.surface)?))
}

fn unreadable(state: &State) -> Why {
    let (name, origin) = (framebuffer_name(state.read_framebuffer.value), state.read_framebuffer.origin);
    match read_image(state) {
        None => because(
            format!("the read buffer of {name} has no colour image"),
            "Pick an attached one with readBuffer.",
            origin,
        ),
        Some((_, image)) if image.samples > 0 => because(
            format!("{name} is multisampled"),
            "Resolve it into another with blitFramebuffer, and read that.",
            origin,
        ),
        Some(_) => None,
    }
}

fn read_format(At { call, state, .. }: &At) -> Why {
    let (image, given) = (read_image(state)?.1, [call.uint("format")?, call.uint("type")?]);
    let always = match image.format()?.numeric {
        Numeric::Float => [RGBA, FLOAT],
        Numeric::Int => [RGBA_INTEGER, INT],
        Numeric::Uint => [RGBA_INTEGER, UNSIGNED_INT],
        _ => [RGBA, UNSIGNED_BYTE],
    };
    let pair = |[format, data_type]: [u32; 2]| format!("format {} and type {}", GlEnum(format), GlEnum(data_type));
    let clause = format!("{} cannot be read with {}", storage(image), pair(given));
    (given != always).then(|| wrong(clause, format!("Use {}.", pair(always))))?
}

fn blit(At { call, state, .. }: &At) -> Why {
    let (mask, is_linear) = (call.uint("mask")?, call.uint("filter")? == LINEAR);
    let (read, drawn) = (state.read_framebuffer, state.draw_framebuffer);
    let cause = read.origin.max(drawn.origin);
    if is_linear && mask != COLOR_BUFFER_BIT {
        return wrong("depth and stencil cannot be filtered", "Use NEAREST.");
    }
    if read.value == drawn.value {
        let clause = format!("{} is both its source and its destination", framebuffer_name(read.value));
        return because(clause, "Bind READ_FRAMEBUFFER and DRAW_FRAMEBUFFER apart; FRAMEBUFFER sets both.", cause);
    }
    let images = |framebuffer, aspect| {
        let targets = state.attachments(framebuffer).into_iter().filter(move |target| target.aspect() == aspect);
        targets.filter_map(|target| state.image(target.surface)).next()
    };
    if drawn.value.is_none() && state.context.attributes.antialias {
        return because(
            "its destination is an antialiased canvas",
            "Create the context with antialias: false, or draw a quad.",
            cause,
        );
    }
    if images(drawn.value, COLOR).or(images(drawn.value, DEPTH)).is_some_and(|image| image.samples > 0) {
        return because(
            format!("its destination, {}, is multisampled", framebuffer_name(drawn.value)),
            "Draw a quad instead.",
            cause,
        );
    }
    if let Some((from, to)) =
        read_image(state).map(|it| it.1).zip(images(drawn.value, COLOR)).filter(|_| mask & COLOR_BUFFER_BIT != 0)
    {
        let formats = format!("the source is {} and the destination {}", storage(from), storage(to));
        let layout = |image: Image| image.format().map(|it| (it.format, it.data_type, it.numeric));
        if from.samples > 0 && call.words.get(..4) != call.words.get(4..8) {
            return wrong(
                "a multisampled source needs the same rectangle on both sides",
                "Resolve at full size, then scale.",
            );
        } else if from.samples > 0 && layout(from) != layout(to) {
            return because(format!("{formats}, and a resolve needs one format"), "Give both the same format.", cause);
        } else if is_integer(from) != is_integer(to) || is_integer(from) && is_linear {
            return because(
                format!("{formats}, and integers are neither converted nor filtered"),
                "Use NEAREST and one format.",
                cause,
            );
        }
    }
    (mask != COLOR_BUFFER_BIT)
        .then(|| because("the two depth or stencil formats differ", "Give both the same format.", cause))?
}
