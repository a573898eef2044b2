//! Layouts that people write, such as `vec3 position, ubyte4n colour, pad 4`.

use afterimage_format::api::glsl::{GlslType, Scalar};

use super::{Element, Field};

const ELEMENTS: [(&str, Element); 8] = [
    ("byte", Element::I8),
    ("ubyte", Element::U8),
    ("short", Element::I16),
    ("ushort", Element::U16),
    ("int", Element::I32),
    ("uint", Element::U32),
    ("half", Element::F16),
    ("float", Element::F32),
];

/// `pad N` passes over bytes within a row, `offset N` before the first row, and `stride N` sets the row's size.
pub fn parse(text: &str) -> Result<Vec<Field>, String> {
    let (mut fields, mut end, mut start, mut stride) = (Vec::new(), 0, 0, None);
    for item in text.split([',', ';']) {
        let count =
            |word: &str| word.parse::<u32>().map(u64::from).map_err(|_| format!("{word:?} is no number of bytes"));
        match item.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            ["pad", bytes] => end += count(bytes)?,
            ["offset", bytes] => start = count(bytes)?,
            ["stride", bytes] => stride = Some(count(bytes)?).filter(|&bytes| bytes > 0),
            [kind] | [kind, _] => {
                for field in typed(kind, item.split_whitespace().last().unwrap_or(kind)).ok_or_else(|| unknown(kind))? {
                    let offset = end;
                    end += field.bytes();
                    fields.push(Field { offset, ..field });
                }
            }
            _ => return Err(format!("{:?} is more than a type and a name: put commas between fields", item.trim())),
        }
    }
    if fields.is_empty() {
        return Err("the layout has no fields: write some such as `vec3 position, ubyte4n colour`".into());
    }
    let stride = stride.unwrap_or(end);
    Ok(fields.into_iter().map(|field| Field { offset: field.offset + start, stride, ..field }).collect())
}

fn unknown(kind: &str) -> String {
    let names = ELEMENTS.map(|(name, _)| name).join(", ");
    format!(
        "{kind:?} is no type. Use GLSL's, or one of {names}, with a count up to 4 and an n to normalise, as in ubyte4n"
    )
}

fn typed(kind: &str, name: &str) -> Option<Vec<Field>> {
    if let Some(glsl) = GlslType::named(kind) {
        return Some(glsl_fields(name, glsl));
    }
    let counted = kind.strip_suffix('n').unwrap_or(kind);
    let base = counted.strip_suffix(['1', '2', '3', '4']).unwrap_or(counted);
    let &(_, element) = ELEMENTS.iter().find(|(known, _)| *known == base)?;
    let field = Field::new(name, element, counted[base.len()..].parse().unwrap_or(1));
    Some(vec![Field { normalized: counted != kind && !element.is_float(), ..field }])
}

pub fn glsl_element(scalar: Scalar) -> Element {
    match scalar {
        Scalar::Float => Element::F32,
        Scalar::Uint | Scalar::Bool => Element::U32,
        Scalar::Int | Scalar::Sampler(_) => Element::I32,
    }
}

/// One field for each column.
pub fn glsl_fields(name: &str, glsl: &GlslType) -> Vec<Field> {
    let name = |column| if glsl.columns > 1 { format!("{name}[{column}]") } else { name.into() };
    (0..glsl.columns).map(|column| Field::new(name(column), glsl_element(glsl.scalar), glsl.rows.into())).collect()
}

/// Lays fields side by side in rows that start at `start`.
pub fn interleaved(mut fields: Vec<Field>, start: u64) -> Vec<Field> {
    let (stride, mut offset) = (fields.iter().map(Field::bytes).sum(), start);
    for field in &mut fields {
        (field.offset, field.stride) = (offset, stride);
        offset += field.bytes();
    }
    fields
}
