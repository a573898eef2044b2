//! What each call gave back.

use afterimage_format::{
    Op,
    api::{Group, Returns},
    call::{Outcome, special_float_name},
};
use afterimage_gl::js;
use js_sys::{Array, ArrayBuffer};
use serde_json::Value;
use wasm_bindgen::{JsCast, JsValue};

use super::{Recording, encode, store};
use crate::{
    context::Context,
    host,
    live::{Live, Range},
};

impl Recording {
    pub(super) fn outcome(
        &mut self,
        cx: &Context,
        call: &Live,
        result: &JsValue,
        error: Option<u32>,
    ) -> Option<Outcome> {
        Some(match call.op.function().returns {
            Returns::Void => return None,
            Returns::Object(_) => {
                let key = host::key_of(result);
                let Some(object) = cx.tracker.objects.get(&key) else { return Some(Outcome::Value(Value::Null)) };
                self.touched.insert(key, (object.id, result.clone()));
                Outcome::Object(object.id)
            }
            Returns::Readback => match call.range(&cx.gl) {
                Range::Bytes(_, bytes) => Outcome::Readback(store::hash(&bytes)),
                _ => return None,
            },
            Returns::Link if error.is_some() => return None,
            Returns::Link => Outcome::Link(self.open_link(cx, call.key("program"))?),
            Returns::Value if call.op == Op::getExtension => Outcome::Value(result.is_object().into()),
            Returns::Value => Outcome::Value(to_json(cx, result, result_group(call))),
        })
    }
}

fn result_group(call: &Live) -> Option<Group> {
    match call.op {
        Op::getError => Some(Group::Error),
        Op::checkFramebufferStatus | Op::clientWaitSync => Some(Group::Any),
        _ => Group::of_setting(call.uint("pname")?),
    }
}

fn to_json(cx: &Context, value: &JsValue, group: Option<Group>) -> Value {
    if let Some(number) = value.as_f64() {
        return match (special_float_name(number), group.and_then(|group| group.name(number as u32))) {
            (Some(name), _) => name.into(),
            (_, Some(name)) => name.into(),
            _ if number.fract() == 0.0 && number.abs() < 2_f64.powi(53) => (number as i64).into(),
            _ => number.into(),
        };
    }
    if !value.is_object() {
        return value.as_bool().map(Value::from).or_else(|| value.as_string().map(Value::from)).unwrap_or_default();
    }
    if Array::is_array(value) || ArrayBuffer::is_view(value) {
        return js::spread(value.clone()).iter().map(|element| to_json(cx, element, group)).collect();
    }
    let key = host::key_of(value);
    if let Some(object) = cx.tracker.objects.get(&key) {
        return object.id.to_string().into();
    }
    if cx.tracker.locations.contains_key(&key) {
        return encode::location(cx, key).to_string().into();
    }
    let field = |pair: JsValue| {
        let pair: Array = pair.unchecked_into();
        let name = pair.get(0).as_string().unwrap_or_default();
        let value = to_json(cx, &pair.get(1), (name == "type").then_some(Group::Any));
        (name, value)
    };
    let mut fields = serde_json::Map::new();
    fields.extend(host::fields(value).iter().map(field));
    fields.into()
}
