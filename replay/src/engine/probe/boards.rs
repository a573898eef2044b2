//! Framebuffers of our own, with RGBA bytes for colour: every context can draw to those and read them.

use std::{cell::RefCell, rc::Rc};

use afterimage_analysis::state::Surface;
use afterimage_format::{ObjectKind, constants::*};
use afterimage_gl::{Borrow, Gl, Result, step};
use wasm_bindgen::JsValue;
use web_sys::{WebGlFramebuffer, WebGlRenderbuffer, WebGlTexture};

use super::Bench;

/// With more, those that are not in use are deleted.
const MOST_BOARDS: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Plain,
    /// It has a depth buffer of its own.
    Sorted,
    /// It has the page's depth and stencil, by attachment point.
    Sharing(Vec<(u32, Surface)>),
    /// It is kept apart from others of its size.
    Named(&'static str),
}

pub struct Board {
    pub size: [u32; 2],
    pub samples: u32,
    role: Role,
    pub framebuffer: WebGlFramebuffer,
    /// Its colour, unless it is multisampled.
    pub texture: Option<WebGlTexture>,
    renderbuffers: Vec<WebGlRenderbuffer>,
}

#[derive(Default)]
pub struct Boards(RefCell<Vec<Rc<Board>>>);

impl Boards {
    pub fn delete(self, gl: &Gl) {
        self.0.into_inner().iter().for_each(|board| board.delete(gl));
    }
}

impl Board {
    fn delete(&self, gl: &Gl) {
        gl.delete_framebuffer(Some(&self.framebuffer));
        gl.delete_texture(self.texture.as_ref());
        self.renderbuffers.iter().for_each(|renderbuffer| gl.delete_renderbuffer(Some(renderbuffer)));
    }

    fn add_renderbuffer(&mut self, gl: &Borrow, point: u32, format: u32) -> Result<()> {
        let (renderbuffer, [width, height]) = (gl.create_renderbuffer().ok_or("the context was lost")?, self.size);
        gl.set(step!(bindRenderbuffer(RENDERBUFFER, &renderbuffer)))?;
        gl.run(&match self.samples {
            0 => step!(renderbufferStorage(RENDERBUFFER, format, width, height)),
            samples => step!(renderbufferStorageMultisample(RENDERBUFFER, samples, format, width, height)),
        })?;
        gl.framebuffer_renderbuffer(FRAMEBUFFER, point, RENDERBUFFER, Some(&renderbuffer));
        self.renderbuffers.push(renderbuffer);
        Ok(())
    }

    fn add_texture(&mut self, gl: &Borrow) -> Result<()> {
        let (texture, [width, height]) = (gl.create_texture().ok_or("the context was lost")?, self.size);
        gl.plain_transfers()?;
        gl.set(step!(bindTexture(TEXTURE_2D, &texture)))?;
        gl.run(&step!(texImage2D(TEXTURE_2D, 0, RGBA, width, height, 0, RGBA, UNSIGNED_BYTE, JsValue::NULL)))?;
        gl.framebuffer_texture_2d(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, Some(&texture), 0);
        self.texture = Some(texture);
        Ok(())
    }
}

impl Bench<'_> {
    /// It holds what was last drawn to it.
    pub fn board(&self, role: Role, size: [u32; 2], samples: u32) -> Result<Rc<Board>> {
        let mut boards = self.lab.boards.0.borrow_mut();
        if let Some(known) = boards.iter().find(|it| (&it.role, it.size, it.samples) == (&role, size, samples)) {
            return Ok(known.clone());
        }
        if boards.len() >= MOST_BOARDS {
            boards.extract_if(.., |board| Rc::strong_count(board) == 1).for_each(|board| board.delete(&self.gl));
        }
        let (gl, framebuffer) = (self.gl.borrow(), self.gl.create_framebuffer().ok_or("the context was lost")?);
        gl.set(step!(bindFramebuffer(FRAMEBUFFER, &framebuffer)))?;
        let mut board = Board { size, samples, role, framebuffer, texture: None, renderbuffers: Vec::new() };
        match samples {
            0 => board.add_texture(&gl)?,
            _ => board.add_renderbuffer(&gl, COLOR_ATTACHMENT0, RGBA8)?,
        }
        match &board.role {
            Role::Sorted if gl.is_webgl2() => board.add_renderbuffer(&gl, DEPTH_ATTACHMENT, DEPTH_COMPONENT32F)?,
            Role::Sorted => board.add_renderbuffer(&gl, DEPTH_STENCIL_ATTACHMENT, DEPTH_STENCIL)?,
            Role::Sharing(shared) => shared.iter().for_each(|&(point, surface)| self.attach(point, surface)),
            Role::Plain | Role::Named(_) => {}
        }
        if !gl.is_complete(FRAMEBUFFER) {
            board.delete(&gl);
            return Err("this browser gives no framebuffer in which to probe the target".into());
        }
        let board = Rc::new(board);
        boards.push(board.clone());
        Ok(board)
    }

    fn attach(&self, point: u32, Surface { object, target, level, layer }: Surface) {
        let (gl, level) = (&self.gl, level as i32);
        match target {
            _ if object.is_some_and(|id| id.kind == ObjectKind::Renderbuffer) => {
                gl.framebuffer_renderbuffer(FRAMEBUFFER, point, RENDERBUFFER, self.object(object))
            }
            TEXTURE_3D | TEXTURE_2D_ARRAY => {
                gl.framebuffer_texture_layer(FRAMEBUFFER, point, self.object(object), level, layer as i32)
            }
            _ => gl.framebuffer_texture_2d(FRAMEBUFFER, point, target, self.object(object), level),
        }
    }
}
