//! Sets fixed-function state.

use afterimage_analysis::probe::{Area, Output, Raster};
use afterimage_format::constants::*;
use afterimage_gl::{Gl, Result, state::switch, step};

/// Makes only the calls that are needed, so one that takes an extension is made only where the page made it too.
pub fn change(gl: &Gl, from: &Raster, to: &Raster) -> Result<()> {
    let switches = |raster: &Raster| {
        let distances = raster.clip_distances;
        [
            (DEPTH_CLAMP_EXT, raster.clamps_depth),
            (RASTERIZER_DISCARD, raster.discards_all),
            (CULL_FACE, raster.culls),
            (SCISSOR_TEST, raster.scissors),
            (SAMPLE_ALPHA_TO_COVERAGE, raster.alpha_to_coverage),
            (SAMPLE_COVERAGE, raster.sample_coverage),
            (STENCIL_TEST, raster.tests_stencil),
            (DEPTH_TEST, raster.tests_depth),
            (DITHER, raster.dithers),
        ]
        .into_iter()
        .chain((0..8).map(move |nth| (CLIP_DISTANCE0_WEBGL + nth, distances >> nth & 1 == 1)))
    };
    for (_, (capability, on)) in switches(from).zip(switches(to)).filter(|(old, new)| old != new) {
        gl.run(&switch(capability, on))?;
    }
    macro_rules! set {
        ($field:ident, $value:pat => $call:expr) => {
            if from.$field != to.$field {
                let $value = to.$field;
                $call;
            }
        };
    }
    set!(viewport, Area([x, y, width, height]) => gl.viewport(x, y, width, height));
    set!(scissor, Area([x, y, width, height]) => gl.scissor(x, y, width, height));
    set!(depth_range, [near, far] => gl.depth_range(near, far));
    set!(clip_control, [origin, depth] => gl.run(&step!(clipControlEXT(origin, depth)))?);
    set!(cull_mode, mode => gl.cull_face(mode));
    set!(depth_function, function => gl.depth_func(function));
    set!(writes_depth, on => gl.depth_mask(on));
    set!(clear_color, [red, green, blue, alpha] => gl.clear_color(red, green, blue, alpha));
    set!(clear_depth, depth => gl.clear_depth(depth));
    set!(stencil, faces => for (face, stencil) in [FRONT, BACK].into_iter().zip(faces) {
        gl.stencil_func_separate(face, stencil.function, stencil.reference.into(), stencil.mask);
        gl.stencil_mask_separate(face, stencil.write_mask);
    });
    set!(outputs, outputs => set_outputs(gl, &outputs)?);
    Ok(())
}

fn set_outputs(gl: &Gl, outputs: &[Output]) -> Result<()> {
    let Some(first) = outputs.first() else { return Ok(()) };
    let Output { mask: [red, green, blue, alpha], blends, equations, factors: [a, b, c, d] } = *first;
    gl.color_mask(red, green, blue, alpha);
    gl.run(&switch(BLEND, blends))?;
    gl.blend_equation_separate(equations[0], equations[1]);
    gl.blend_func_separate(a, b, c, d);
    let apart = (0_u32..).zip(outputs).filter(|&(index, output)| output != first && index < gl.uint(MAX_DRAW_BUFFERS));
    for (index, &Output { mask: [red, green, blue, alpha], blends, equations, factors: [a, b, c, d] }) in apart {
        gl.run(&step!(colorMaskiOES(index, red, green, blue, alpha)))?;
        gl.run(&if blends { step!(enableiOES(BLEND, index)) } else { step!(disableiOES(BLEND, index)) })?;
        gl.run(&step!(blendEquationSeparateiOES(index, equations[0], equations[1])))?;
        gl.run(&step!(blendFuncSeparateiOES(index, a, b, c, d)))?;
    }
    Ok(())
}
