//! Calls WebGL from the API table, and reads back or restores any resource without disturbing the context's owner.

mod borrow;
mod context;
mod draw;
pub mod js;
mod queries;
mod read;
mod reflect;
mod restore;
pub mod state;
mod surface;

pub use borrow::Borrow;
pub use context::{Gl, Step};
pub use read::sample::FLOAT_BYTES;
pub use surface::{Image, Rect, Surface};

use wasm_bindgen::{JsCast, JsValue};

/// Why something could not be done, as a phrase for people.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault(pub String);

pub type Result<T, E = Fault> = std::result::Result<T, E>;

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Fault {}

impl From<&str> for Fault {
    fn from(message: &str) -> Self {
        Self(message.into())
    }
}

impl From<JsValue> for Fault {
    fn from(thrown: JsValue) -> Self {
        let message = thrown.dyn_ref::<js_sys::Error>().and_then(|error| error.message().as_string());
        Self(message.or_else(|| thrown.as_string()).unwrap_or_else(|| "the browser threw an exception".into()))
    }
}

/// A [`Step`], written as the call reads: `step!(bindTexture(TEXTURE_2D, &texture))`.
#[macro_export]
macro_rules! step {
    ($op:ident($($arg:expr),*)) => {
        $crate::Step::new(afterimage_format::Op::$op, &[$(wasm_bindgen::JsValue::from($arg)),*])
    };
}
