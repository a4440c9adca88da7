//! Generates `docs/clspir.schema.json` from the types that read the config. `BLESS=1 cargo test --lib schema` writes it.

use std::borrow::Cow;
use std::{env, fs};

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::document::{Document, Strings, Table, VariantOrAxis};
use super::spanned::Spanned;

impl<T: JsonSchema> JsonSchema for Spanned<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}

impl JsonSchema for Strings {
    fn schema_name() -> Cow<'static, str> {
        "Strings".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "array"], "items": { "type": "string" } })
    }
}

impl JsonSchema for VariantOrAxis {
    fn schema_name() -> Cow<'static, str> {
        "VariantOrAxis".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [Strings::json_schema(generator), Table::<Strings>::json_schema(generator)] })
    }
}

#[test]
fn the_schema_is_current() {
    let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = generator.into_root_schema_for::<Document>();
    schema.insert("title".into(), "clspir.toml".into());
    let (path, text) = ("docs/clspir.schema.json", format!("{:#}\n", schema.as_value()));
    if env::var_os("BLESS").is_some() {
        fs::write(path, &text).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == text, "`BLESS=1 cargo test --lib schema` updates {path}");
}
