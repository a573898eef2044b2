//! Draws that are lost before they make a fragment.

use afterimage_format::api::{GlEnum, constants::*, glsl::Scalar};

use super::{Case, Judge, Odds};
use crate::{
    findings::{
        Drawing, Rule,
        wording::{extent2, framebuffer_name, primitive_name, quoted, reals, rectangle, setting, since, vector},
    },
    probe::{Area, Loss, Real, Side},
    state::{Origin, Set, UniformSlot},
    text::counted,
};

/// Beyond so many widths of the view, positions are more likely in pixels than in clip space.
const FAR_OUT: f32 = 8.0;

/// A uniform that the vertex shader reads.
type Placing<'a> = (&'a UniformSlot, Set<Vec<f64>>);

impl Judge<'_> {
    pub(super) fn primitives(&self, it: &Drawing, loss: &Loss) -> Option<Case> {
        Some(match *loss {
            Loss::NoPrimitive => too_few(it),
            Loss::Degenerate { is_one_point, example } => self.degenerate(it, is_one_point, example),
            Loss::Clipped { side, least, greatest } => self.clipped(it, side, least, greatest),
            Loss::Culled { triangles, is_clockwise } => self.culled(it, triangles, is_clockwise),
            Loss::OffTarget { viewport, size } => {
                let (origin, target) = (setting(it.state, VIEWPORT, 0).1, framebuffer_name(it.targets.framebuffer));
                let is_hopeless = Area(viewport).intersection(Area::whole(size)).is_empty();
                let message = format!(
                    "The viewport, {} {}, puts the draw outside {target}, which is {}.",
                    rectangle(viewport),
                    since(origin),
                    extent2(size)
                );
                let odds = if is_hopeless { Odds::Mistake } else { Odds::Unusual };
                Case::new(
                    Rule::AllClipped,
                    odds,
                    message,
                    "Set the viewport after binding each target, and after each resize.",
                    origin,
                )
            }
            Loss::BetweenSamples => {
                let message = "What is in view is too small or too thin to cover the centre of any pixel.".into();
                let fix =
                    if it.draw.mode == POINTS { "Check gl_PointSize." } else { "Check its scale and its distance." };
                Case::new(Rule::AllDegenerate, Odds::Everyday, message, fix, latest(&self.placing(it)).1)
            }
            _ => return None,
        })
    }

    fn placing<'a>(&self, it: &Drawing<'a>) -> Vec<Placing<'a>> {
        let (Some(program), sources) = (it.at.state.program(), self.shaders.of(it)) else { return Vec::new() };
        let slots = program.uniforms().iter().enumerate().filter(|(_, slot)| slot.glsl.scalar == Scalar::Float);
        let read = slots.filter(|(_, slot)| sources.vertex.as_ref().is_none_or(|source| source.uses(&slot.name)));
        read.map(|(index, slot)| (slot, program.uniform(index, 0))).collect()
    }

    /// A sentence on an input that is plainly empty, and what made it so.
    fn empty_input(&self, it: &Drawing) -> Option<(String, Origin)> {
        let is_zero =
            |(slot, set): &Placing| slot.glsl.columns > 1 && !slot.is_array && set.value.iter().all(|&it| it == 0.0);
        // A flattened model has a normal matrix of zeros, so only a matrix that zeroes the position counts.
        let collapses = |(slot, _): &Placing| {
            self.shaders.of(it).harm_of_zero(&slot.name) == Some(crate::findings::shaders::Harm::Collapsed)
        };
        let matrix = self.placing(it).into_iter().filter(is_zero).find(collapses);
        let matrix = matrix.map(|(slot, set)| {
            (format!("The matrix {} is all zeros {}.", quoted(&slot.name), since(set.origin)), set.origin)
        });
        matrix.or_else(|| {
            let first = it.inputs.first().filter(|_| it.arrays().next().is_none())?;
            Some((
                format!("No attribute has its array enabled, not even {}.", quoted(&first.name)),
                first.attribute.enabled.origin,
            ))
        })
    }

    fn degenerate(&self, it: &Drawing, is_one_point: bool, example: [Real; 4]) -> Case {
        let what = match is_one_point {
            true => format!("Every vertex lands on one point: gl_Position is {}.", reals(&example)),
            false => {
                format!("No primitive has any area or length. The first corner's gl_Position is {}.", reals(&example))
            }
        };
        let fix = "Check for a scale of 0, a buffer that was never filled, repeated indices, and the pointer's size, stride and offset.";
        match self.empty_input(it) {
            Some((cause, origin)) => {
                Case::new(Rule::AllDegenerate, Odds::Mistake, format!("{what} {cause}"), "Correct that input.", origin)
            }
            None => {
                let (cause, origin) = latest(&self.placing(it));
                let pointer = it.arrays().next().map(|input| input.attribute.pointer.origin).unwrap_or_default();
                Case::new(Rule::AllDegenerate, Odds::Unusual, format!("{what}{cause}"), fix, origin.max(pointer))
            }
        }
    }

    fn clipped(&self, it: &Drawing, side: Option<Side>, least: [Real; 4], greatest: [Real; 4]) -> Case {
        let span = |axis: usize| {
            let [from, to] = [least, greatest].map(|bound| reals(&bound[axis..=axis]));
            format!("{} is {}", ["x", "y", "z", "w"][axis], if from == to { from } else { format!("{from} to {to}") })
        };
        let is_flat = least[3].0 == 1.0 && greatest[3].0 == 1.0;
        let is_far_out = is_flat && least[..2].iter().chain(&greatest[..2]).any(|bound| bound.0.abs() > FAR_OUT);
        let aside = if is_far_out {
            "Clip space runs from -1 to 1: turn pixels into that with a projection."
        } else {
            "If it should be in view, check its position and the camera's."
        };
        let beyond =
            |place: &str, axis| format!("Every vertex is {place}: in gl_Position, {} where {}.", span(axis), span(3));
        let (odds, what, fix) = match side {
            Some(Side::Behind) if greatest[3].0 == 0.0 && least[3].0 == 0.0 => (
                Odds::Mistake,
                "gl_Position.w is 0 at every vertex.".into(),
                "Extend a position with w = 1, as in vec4(position, 1.0).",
            ),
            Some(Side::Behind) => (
                Odds::Unusual,
                format!("Every vertex is behind the camera: in gl_Position, {}.", span(3)),
                "The camera looks down its negative z axis. Check the sign of z, and that the view matrix is the camera's inverse.",
            ),
            Some(Side::Near) => (
                Odds::Unusual,
                beyond("nearer than the near plane", 2),
                "Bring the near plane closer, or move the object away.",
            ),
            Some(Side::Far) => (
                Odds::Unusual,
                beyond("beyond the far plane", 2),
                "Move the far plane out, or bring the object closer.",
            ),
            Some(Side::Left) => (Odds::Everyday, beyond("left of the view", 0), aside),
            Some(Side::Right) => (Odds::Everyday, beyond("right of the view", 0), aside),
            Some(Side::Below) => (Odds::Everyday, beyond("below the view", 1), aside),
            Some(Side::Above) => (Odds::Everyday, beyond("above the view", 1), aside),
            None => (
                Odds::Everyday,
                format!("No primitive is in view: in gl_Position, {}.", [0, 1, 2, 3].map(span).join(", ")),
                aside,
            ),
        };
        match self.empty_input(it) {
            Some((cause, origin)) => {
                Case::new(Rule::AllClipped, Odds::Mistake, format!("{what} {cause}"), "Correct that input.", origin)
            }
            None => {
                let (cause, origin) = latest(&self.placing(it));
                Case::new(Rule::AllClipped, odds, format!("{what}{cause}"), fix, origin)
            }
        }
    }

    fn culled(&self, it: &Drawing, triangles: usize, is_clockwise: bool) -> Case {
        let [enabled, mode, front] = [CULL_FACE, CULL_FACE_MODE, FRONT_FACE].map(|pname| setting(it.state, pname, 0).1);
        if it.raster.cull_mode == FRONT_AND_BACK {
            let message = format!("cullFace is FRONT_AND_BACK {}, which culls every triangle.", since(mode));
            return Case::new(
                Rule::AllCulled,
                Odds::Mistake,
                message,
                "To draw both sides, call disable(CULL_FACE).",
                mode,
            );
        }
        let what = format!(
            "Culling takes all that is in view: {}, wound {} on the target. CULL_FACE is on {}, frontFace is {} and cullFace is {}.",
            counted(triangles, "triangle"),
            if is_clockwise { "clockwise" } else { "anticlockwise" },
            since(enabled),
            GlEnum(it.raster.front_face),
            GlEnum(it.raster.cull_mode),
        );
        let odds = if self.census.shows_its_other_side(it) { Odds::Meant } else { Odds::Unusual };
        let unusual = [(it.raster.cull_mode != BACK, mode), (it.raster.front_face != CCW, front)];
        let indices = it.draw.index.map(|_| it.state.bound_buffer(ELEMENT_ARRAY_BUFFER).origin).unwrap_or_default();
        let vertices = it.state.vertex_array_binding.origin.max(indices);
        let cause = unusual.into_iter().filter_map(|(is_unusual, origin)| is_unusual.then_some(origin)).max();
        let fix = "Reverse the order of each triangle's vertices, or change frontFace, or disable CULL_FACE. A negative scale reverses the winding too.";
        Case::new(Rule::AllCulled, odds, what, fix, cause.unwrap_or(enabled.max(vertices)))
    }
}

/// A sentence, if there is one, on the uniform that was set last, which is most likely the object's own.
fn latest(placing: &[Placing]) -> (String, Origin) {
    let moving = placing.iter().filter(|(slot, _)| !slot.name.to_lowercase().contains("normal"));
    let Some((slot, set)) = moving.max_by_key(|(_, set)| set.origin) else { return Default::default() };
    let value = if slot.glsl.columns > 1 { String::new() } else { format!(", at {}", vector(&set.value)) };
    (format!(" The vertex shader's latest uniform is {}{value} {}.", quoted(&slot.name), since(set.origin)), set.origin)
}

fn too_few(it: &Drawing) -> Case {
    let (count, mode) = (it.draw.parts.iter().map(|part| part.count).max().unwrap_or(0), primitive_name(it.draw.mode));
    let (odds, message) = match count {
        0 => (Odds::Everyday, "The draw's count is 0, which is also what undefined and NaN turn into.".into()),
        _ if it.draw.instances() == 0 => {
            (Odds::Everyday, "The draw has 0 instances, which is also what undefined and NaN turn into.".into())
        }
        _ => (Odds::Unusual, format!("A count of {count} makes no primitive of {mode}.")),
    };
    Case::new(
        Rule::AllDegenerate,
        odds,
        message,
        "Pass the number of vertices or indices, or skip a draw that is empty.",
        Origin::Default,
    )
}
