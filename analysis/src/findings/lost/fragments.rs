//! Draws whose fragments all fail a test.

use afterimage_format::api::{GlEnum, constants::*};

use super::{Case, Clear, Judge, Odds};
use crate::{
    findings::{
        Drawing, Rule,
        wording::{name, quoted, rectangle, setting, since},
    },
    probe::{Area, DepthExample, Loss, StencilExample},
    state::{Origin, Target},
    text::{counted, float},
};

impl Judge<'_> {
    /// `None` where the draw still changes the stencil, and for losses that other rules report.
    pub(super) fn fragments(&self, it: &Drawing, loss: &Loss) -> Option<Case> {
        Some(match *loss {
            Loss::Scissored { scissor, covered } => scissored(it, scissor, covered),
            Loss::Discarded { pixels } => self.discarded(it, pixels),
            Loss::NoCoverage { pixels } => {
                let capability = if it.raster.alpha_to_coverage { SAMPLE_ALPHA_TO_COVERAGE } else { SAMPLE_COVERAGE };
                let origin = setting(it.state, capability, 0).1;
                let message = format!(
                    "{} is on {}, and leaves no sample in the draw's {}.",
                    GlEnum(capability),
                    since(origin),
                    counted(pixels, "pixel")
                );
                Case::new(
                    Rule::AllDiscarded,
                    Odds::Unusual,
                    message,
                    "Check the alpha or the coverage value, or disable it.",
                    origin,
                )
            }
            Loss::StencilFailed { pixels, example, changes_stencil: false } => self.stencil(it, pixels, example),
            Loss::DepthFailed { pixels, equal_pixels, example, changes_stencil: false } => {
                self.depth(it, pixels, equal_pixels, example)
            }
            _ => return None,
        })
    }

    fn last_clear(&self, image: Option<Target>, aspect: u32) -> Option<Clear> {
        self.clears.get(&(image?.surface, aspect)).copied()
    }

    fn discarded(&self, it: &Drawing, pixels: usize) -> Case {
        let sources = self.shaders.of(it);
        let line = sources.fragment.as_ref().and_then(|source| source.find_word(|word| word == "discard"));
        let line = line.map(|(line, _)| format!(" Its first discard is on line {line}.")).unwrap_or_default();
        let message = format!(
            "The fragment shader of {} discards all of the draw's {}.{line}",
            name(it.program()),
            counted(pixels, "pixel")
        );
        let program = it.state.program();
        let slots = program.into_iter().flat_map(|program| program.uniforms().iter().enumerate());
        let read = slots.filter(|(_, slot)| sources.fragment.as_ref().is_some_and(|source| source.uses(&slot.name)));
        let latest = read.filter_map(|(index, slot)| Some((program?.uniform(index, 0).origin, &slot.name))).max();
        let (origin, fix) = match latest {
            Some((origin, uniform)) => (
                origin,
                format!(
                    "Debug a pixel to see what the condition compares. The latest uniform is {} {}.",
                    quoted(uniform),
                    since(origin)
                ),
            ),
            None => (Origin::Default, "Debug a pixel to see what the condition compares.".into()),
        };
        Case::new(Rule::AllDiscarded, Odds::Unusual, message, fix, origin)
    }

    fn stencil(&self, it: &Drawing, pixels: usize, example: Option<StencilExample>) -> Case {
        let (function, origin) = setting(it.state, STENCIL_FUNC, ALWAYS);
        let values = example.map(|StencilExample { pixel: [x, y], function, reference, mask, stored }| {
            format!(
                " At ({x}, {y}), the reference {reference} is not {} the stored {stored}, under the mask {mask:#04x}.",
                relation(function)
            )
        });
        let what = format!(
            "The stencil test, {} {}, fails in all of the draw's {}.{}",
            GlEnum(function),
            since(origin),
            counted(pixels, "pixel"),
            values.unwrap_or_default()
        );
        let case =
            |odds, more: String, fix, cause| Case::new(Rule::AllStencilFailed, odds, what.clone() + &more, fix, cause);
        match self.last_clear(it.targets.stencil, STENCIL) {
            _ if function == NEVER => {
                case(Odds::Mistake, String::new(), "Change stencilFunc, or disable STENCIL_TEST.", origin)
            }
            Some(Clear { command, masked: Some(mask), .. }) => {
                let more = format!(
                    " The clear at #{command} left the stencil alone, because stencilMask was 0 {}.",
                    since(mask)
                );
                case(Odds::Mistake, more, "Call stencilMask(0xff) before clearing.", mask)
            }
            Some(Clear { command, is_drawn_over: false, .. }) => {
                let fix = "Draw the mask first, with STENCIL_TEST on, a stencilOp that writes and a stencilMask that is not 0.";
                case(
                    Odds::Unusual,
                    format!(" No draw has written the stencil since #{command} cleared it."),
                    fix,
                    origin,
                )
            }
            _ => case(
                Odds::Unusual,
                String::new(),
                "Match the reference to what the mask wrote, or disable STENCIL_TEST for this draw.",
                origin,
            ),
        }
    }

    fn depth(&self, it: &Drawing, pixels: usize, equal_pixels: usize, example: Option<DepthExample>) -> Case {
        let (function, origin) = setting(it.state, DEPTH_FUNC, LESS);
        let values = example.map(|DepthExample { pixel: [x, y], function, fragment, stored }| {
            format!(
                " At ({x}, {y}), its depth {} is not {} the stored {}.",
                float(fragment),
                relation(function),
                float(stored)
            )
        });
        let what = format!(
            "The depth test, {} {}, fails in all of the draw's {}.{}",
            GlEnum(function),
            since(origin),
            counted(pixels, "pixel"),
            values.unwrap_or_default()
        );
        let case =
            |odds, more: String, fix, cause| Case::new(Rule::AllDepthFailed, odds, what.clone() + &more, fix, cause);
        let is_level = equal_pixels > pixels / 2;
        match self.last_clear(it.targets.depth, DEPTH) {
            _ if function == NEVER => {
                case(Odds::Mistake, String::new(), "Change depthFunc, or disable DEPTH_TEST.", origin)
            }
            Some(Clear { command, masked: Some(mask), .. }) => {
                let more = format!(
                    " The clear at #{command} left the depth alone, because depthMask was false {}.",
                    since(mask)
                );
                case(
                    if is_level { Odds::Mistake } else { Odds::Unusual },
                    more,
                    "Call depthMask(true) before clearing.",
                    mask,
                )
            }
            // The browser clears the canvas between frames.
            None if it.targets.framebuffer.is_some() || it.state.context.attributes.preserve_drawing_buffer => {
                let more = " Nothing in the capture has cleared this depth buffer yet.".into();
                case(
                    if is_level { Odds::Mistake } else { Odds::Everyday },
                    more,
                    "Add DEPTH_BUFFER_BIT to this target's clear.",
                    origin,
                )
            }
            _ if is_level => {
                let fix = "To draw over an equal depth, use depthFunc(LEQUAL) or polygonOffset, or disable DEPTH_TEST.";
                case(
                    Odds::Mistake,
                    format!(" In {} the two depths are equal.", counted(equal_pixels, "pixel")),
                    fix,
                    origin,
                )
            }
            Some(Clear { command, is_drawn_over: false, .. }) => {
                let more = format!(" That is still the depth that #{command} cleared to.");
                let fix = "Clear to 1 for LESS and LEQUAL, and to 0 for GREATER and GEQUAL.";
                case(Odds::Mistake, more, fix, origin.max(setting(it.state, DEPTH_CLEAR_VALUE, 0).1))
            }
            _ if function == EQUAL => case(
                Odds::Everyday,
                String::new(),
                "For EQUAL, both passes need the same positions, declared invariant.",
                origin,
            ),
            _ => case(
                Odds::Everyday,
                String::new(),
                "It is behind what was drawn before. The pixel's history names that draw.",
                origin,
            ),
        }
    }
}

fn relation(function: u32) -> &'static str {
    match function {
        LESS => "less than",
        LEQUAL => "less than or equal to",
        GREATER => "greater than",
        GEQUAL => "greater than or equal to",
        EQUAL => "equal to",
        NOTEQUAL => "different from",
        _ => "compared with",
    }
}

fn scissored(it: &Drawing, scissor: [i32; 4], covered: [i32; 4]) -> Case {
    let [origin, enabled] = [SCISSOR_BOX, SCISSOR_TEST].map(|pname| setting(it.state, pname, 0).1);
    let message = format!(
        "The draw covers {}, all outside the scissor box, {} {}. SCISSOR_TEST is on {}.",
        rectangle(covered),
        rectangle(scissor),
        since(origin),
        since(enabled)
    );
    let [x, y, width, height] = scissor;
    let flipped = (it.targets.size[1] as i32).saturating_sub(y).saturating_sub(height);
    let fix = match Area([x, flipped, width, height]).intersection(Area(covered)).is_empty() {
        true => "Set the box for this draw, or disable SCISSOR_TEST after the draws that need it.".into(),
        false => format!("The box counts y from the bottom. If {y} was measured from the top, pass {flipped}."),
    };
    Case::new(
        Rule::AllScissored,
        Odds::Unusual,
        message,
        fix,
        if origin.command().is_some() { origin } else { enabled },
    )
}
