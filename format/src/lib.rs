//! The WebGL API table, the model of a capture, and its JSON file.

pub mod api;
pub mod blob;
pub mod call;
pub mod file;
pub mod limits;
pub mod model;
pub mod object;
pub mod stack;

pub use api::{Op, constants};
pub use call::{Arg, Call};
pub use model::Capture;
pub use object::{ObjectId, ObjectKind};

/// Gives a type with `Display` and `FromStr` the JSON form of a string.
macro_rules! json_as_text {
    ($type:ty, $description:literal) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                text.parse().map_err(|_| serde::de::Error::invalid_value(serde::de::Unexpected::Str(&text), &$description))
            }
        }

        #[cfg(feature = "schema")]
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "description": $description })
            }
        }
    };
}
pub(crate) use json_as_text;
