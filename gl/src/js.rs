//! Reading JavaScript values, and allocating outside wasm memory.

use afterimage_format::api::transfer::ViewType;
use js_sys::{Array, Function, Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::Result;

/// A property, or undefined.
pub fn get(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

/// A number or a boolean as a number; 0 for anything else.
pub fn number(value: &JsValue) -> f64 {
    value.as_f64().unwrap_or_else(|| (value.as_bool() == Some(true)).into())
}

pub fn uint(value: &JsValue) -> u32 {
    number(value) as u32
}

/// The elements of an array or a typed array, or else the value alone.
pub fn spread(value: JsValue) -> Vec<JsValue> {
    if value.is_object() { Array::from(&value).to_vec() } else { vec![value] }
}

/// `None` for null and undefined.
pub fn object<T: JsCast>(value: JsValue) -> Option<T> {
    value.is_object().then(|| value.unchecked_into())
}

/// Bulk data lives outside wasm memory, which is small and never shrinks. Running out is an error, not an exception.
pub fn allocate(bytes: u64) -> Result<Uint8Array> {
    let array = construct("Uint8Array", &Array::of1(&(bytes as f64).into()));
    Ok(array
        .map_err(|_| "the browser has run out of memory. Close other tabs, or try a smaller scene")?
        .unchecked_into())
}

/// The same memory as another class of view. A trailing part of an element is left out.
pub fn view_as(class: ViewType, bytes: &Uint8Array) -> Result<Object> {
    let length = bytes.length() / class.element_bytes();
    construct(class.class(), &Array::of3(&bytes.buffer(), &bytes.byte_offset().into(), &length.into()))
}

/// A range of the memory behind an `ArrayBuffer`.
pub fn bytes_of(buffer: &JsValue, offset: u64, length: u64) -> Result<Uint8Array> {
    Ok(construct("Uint8Array", &Array::of3(buffer, &(offset as f64).into(), &(length as f64).into()))?.unchecked_into())
}

fn construct(class: &str, args: &Array) -> Result<Object> {
    let constructor: Function = get(&js_sys::global(), class).unchecked_into();
    Ok(Reflect::construct(&constructor, args)?.unchecked_into())
}
