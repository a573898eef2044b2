//! Writes a mesh as one glTF 2.0 file, with its data inside.

use std::collections::{BTreeMap, HashMap};

use afterimage_format::api::constants::*;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{INSTANCE, Mesh, PART, VERTEX, draw::corners};
use crate::buffers::Field;

#[derive(Default)]
struct Accessors {
    data: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Accessors {
    fn add(&mut self, words: impl Iterator<Item = [u8; 4]>, target: u32, mut accessor: Value) -> usize {
        let start = self.data.len();
        self.data.extend(words.flatten());
        accessor["bufferView"] = self.views.len().into();
        self.views
            .push(json!({ "buffer": 0, "byteOffset": start, "byteLength": self.data.len() - start, "target": target }));
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// glTF allows no NaN or infinity, so they become 0.
    fn add_vectors(&mut self, vectors: &[[f32; 4]], components: usize) -> usize {
        let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..components).map(|axis| vectors.iter().map(|vector| finite(vector[axis])).reduce(pick)).collect()
        };
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][components - 1];
        let accessor = json!({
            "componentType": FLOAT, "type": kind, "count": vectors.len(), "min": bound(f32::min), "max": bound(f32::max),
        });
        let words = vectors.iter().flat_map(|vector| &vector[..components]).map(|&value| finite(value).to_le_bytes());
        self.add(words, ARRAY_BUFFER, accessor)
    }
}

/// glTF's name for a field, where its own name and its values fit one.
fn semantic(field: &Field, vectors: &[[f32; 4]]) -> Option<&'static str> {
    let has = |words: &[&str]| words.iter().any(|word| field.name.to_lowercase().contains(word));
    let is_unit = |[x, y, z, _]: &[f32; 4]| ((x * x + y * y + z * z).sqrt() - 1.0).abs() < 0.0005;
    match field.components {
        2 if has(&["uv", "texcoord"]) => Some("TEXCOORD_0"),
        3 if has(&["normal"]) && vectors.iter().all(is_unit) => Some("NORMAL"),
        3 | 4 if has(&["color", "colour"]) && vectors.iter().flatten().all(|it| (0.0..=1.0).contains(it)) => {
            Some("COLOR_0")
        }
        _ => None,
    }
}

impl Mesh {
    /// Of its outputs if it has them, placed in normalised device coordinates; otherwise of its inputs.
    pub fn gltf(&self, bytes: &[u8], position: Option<&str>) -> Result<Vec<u8>, String> {
        let (fields, placing) = match self.outputs.first() {
            Some(clip) => (&self.outputs, clip),
            None => {
                (&self.inputs, self.position_field(position).ok_or("the draw has no attributes: save its outputs")?)
            }
        };
        let (rows, indices) = self.distinct_vertices(bytes);
        if indices.is_empty() {
            return Err("the draw has no primitives".into());
        }
        let vectors = |field: &Field| rows.iter().map(|&row| field.vector(bytes, row)).collect::<Vec<_>>();
        let mut places = vectors(placing);
        if !self.outputs.is_empty() {
            // glTF looks down -z, and clip space down +z.
            places.iter_mut().for_each(|place| *place = [place[0], place[1], -place[2], 1.0].map(|it| it / place[3]));
        }
        let mut out = Accessors::default();
        let mut attributes = BTreeMap::from([("POSITION".to_owned(), out.add_vectors(&places, 3))]);
        for field in fields.iter().filter(|field| field.name != placing.name) {
            let values = vectors(field);
            let known = semantic(field, &values).filter(|&name| !attributes.contains_key(name));
            let name = known.map_or_else(|| format!("_{}", field.name), String::from);
            attributes.insert(name, out.add_vectors(&values, field.components));
        }
        let accessor = json!({ "componentType": UNSIGNED_INT, "type": "SCALAR", "count": indices.len() });
        let indices = out.add(indices.into_iter().map(u32::to_le_bytes), ELEMENT_ARRAY_BUFFER, accessor);
        let mode = [POINTS, LINES, TRIANGLES][corners(self.mode) - 1];
        let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&out.data));
        let document = json!({
            "asset": { "version": "2.0", "generator": "Afterimage" },
            "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "mode": mode, "attributes": attributes, "indices": indices }] }],
            "accessors": out.accessors, "bufferViews": out.views,
            "buffers": [{ "byteLength": out.data.len(), "uri": uri }],
        });
        Ok(document.to_string().into())
    }

    /// One row for each vertex that a primitive uses, and each primitive's corners as indices into those.
    fn distinct_vertices(&self, bytes: &[u8]) -> (Vec<usize>, Vec<u32>) {
        let (mut rows, mut seen, ids) = (Vec::new(), HashMap::new(), Self::ids());
        let used = self.primitives().flat_map(|primitive| primitive.into_iter().take(corners(self.mode)));
        let indices = used.map(|row| {
            let key = [VERTEX, INSTANCE, PART].map(|id| ids.value(bytes, row as usize, id).map(|id| id as u32));
            *seen.entry(key).or_insert_with(|| {
                rows.push(row as usize);
                rows.len() as u32 - 1
            })
        });
        let indices = indices.collect();
        (rows, indices)
    }
}
