//! The tables of built-in types, constants and functions, for `src/builtins/table.rs`.
//!
//! Every form is expanded into its overloads here, so that the library only has to turn numbers into types.
//! Functions with the same forms share them.

use std::collections::HashMap;

use super::forms::{self, Expansion};
use super::output::{self, Named, Needs, Numbered, camel_case};
use super::table::Definition;

const SCALARS: [&str; 12] =
    ["Bool", "Char", "UChar", "Short", "UShort", "Int", "UInt", "Long", "ULong", "Half", "Float", "Double"];

#[derive(Default)]
struct Tables {
    entries: Named<Entry>,
    /// Each type as a `Shape`, with what it needs.
    shapes: Numbered<(String, Needs)>,
    /// The numbers of the types that have been parsed so far.
    spellings: HashMap<String, usize>,
    fields: Vec<String>,
    forms: Numbered<Form>,
    requirements: Numbered<Needs>,
    texts: Numbered<String>,
}

struct Entry {
    summary: usize,
    meaning: Meaning,
}

enum Meaning {
    Function {
        operation: String,
        attributes: Vec<String>,
        forms: Vec<usize>,
    },
    /// Any other `Meaning` of the library.
    Other(String),
}

#[derive(Default, PartialEq, Eq, Hash)]
struct Form {
    text: usize,
    arity: usize,
    /// For each overload: its requirement, its result and its parameters.
    always: Vec<usize>,
    without_generic: Vec<usize>,
}

pub fn generate(definitions: impl IntoIterator<Item = Definition>) -> String {
    let mut tables = Tables::default();
    definitions.into_iter().for_each(|definition| tables.define(&definition));
    tables.write()
}

impl Tables {
    fn define(&mut self, definition: &Definition) {
        let Definition { name, body, scope, .. } = definition;
        let (keyword, rest) = body.split_once(' ').unwrap_or((body, ""));
        let meaning = match keyword {
            "reinterpret" => format!("Reinterpret({})", self.ty(name.trim_start_matches("as_"))),
            "constant" => {
                format!("Constant {{ value: {rest}, requirement: {} }}", self.requirements.number(scope.needs()))
            }
            "primitive" | "typedef" | "atomic" | "enum" | "struct" => {
                format!("Type({})", self.define_type(name, keyword, rest, scope.needs()))
            }
            _ => return self.add_form(definition),
        };
        let entry = Entry { summary: self.texts.number(definition.summary.clone()), meaning: Meaning::Other(meaning) };
        assert!(self.entries.insert(name.clone(), entry).is_none(), "`{name}` is defined twice");
    }

    fn define_type(&mut self, name: &str, keyword: &str, rest: &str, mut needs: Needs) -> usize {
        let text = self.texts.number(name.to_owned());
        let shape = match (keyword, name) {
            ("typedef" | "atomic", _) => {
                let target = self.ty(rest);
                needs.extend(self.needs_of(target));
                format!("{} {{ name: {text}, target: {target} }}", if keyword == "atomic" { "Atomic" } else { "Alias" })
            }
            ("enum", _) => format!("Enum {{ name: {text} }}"),
            ("struct", _) => format!("Struct {{ name: {text}, fields: {} }}", self.define_fields(rest)),
            (_, "size_t") => "Size".to_owned(),
            (_, "ptrdiff_t") => "Ptrdiff".to_owned(),
            _ if name.starts_with("image") => format!("Image {{ name: {text}, access: Access::ReadOnly }}"),
            _ if name.ends_with("_t") => format!("Opaque {{ name: {text} }}"),
            _ => return self.ty(name),
        };
        let number = self.shapes.number((shape, needs));
        self.spellings.insert(name.to_owned(), number);
        number
    }

    fn define_fields(&mut self, list: &str) -> String {
        let start = self.fields.len();
        for field in list.trim_matches(['(', ')']).split(", ") {
            let (field, length) = field.trim_end_matches(']').split_once('[').unwrap_or((field, "0"));
            let (ty, name) = field.split_once(' ').expect("a field has a type and a name");
            let (ty, name) = (self.ty(ty), self.texts.number(name.to_owned()));
            self.fields.push(format!("FieldRow {{ name: {name}, ty: {ty}, length: {length} }}"));
        }
        format!("IndexRange({start}, {})", self.fields.len())
    }

    /// The number of a type such as `float4`, `write_only image2d_t` or `const global int *`.
    fn ty(&mut self, spelling: &str) -> usize {
        if let Some(&known) = self.spellings.get(spelling) {
            return known;
        }
        let shape = match *spelling.split(' ').collect::<Vec<_>>() {
            [ref qualifiers @ .., space, pointee, "*"] => self.pointer(qualifiers, space, pointee),
            [access, image] => self.image(access, image),
            ["void"] => ("Void".to_owned(), Needs::new()),
            _ => numeric(spelling),
        };
        let number = self.shapes.number(shape);
        self.spellings.insert(spelling.to_owned(), number);
        number
    }

    fn pointer(&mut self, qualifiers: &[&str], space: &str, pointee: &str) -> (String, Needs) {
        let target = self.ty(pointee);
        // `half` is a storage format on every device.
        let mut needs = if pointee == "half" { Needs::new() } else { self.needs_of(target) };
        needs.extend((space == "generic").then(|| "__opencl_c_generic_address_space".to_owned()));
        let qualifier = qualifiers.first().map_or("empty()".to_owned(), |word| word.to_uppercase());
        let space = camel_case(space);
        (format!("Pointer {{ target: {target}, space: Space::{space}, qualifiers: Qualifiers::{qualifier} }}"), needs)
    }

    fn image(&mut self, access: &str, image: &str) -> (String, Needs) {
        let mut needs = self.needs_of(self.spellings[image]);
        needs.extend((access == "read_write").then(|| "__opencl_c_read_write_images".to_owned()));
        needs.extend((access == "write_only" && image == "image3d_t").then(|| "cl_khr_3d_image_writes".to_owned()));
        let name = self.texts.number(image.to_owned());
        (format!("Image {{ name: {name}, access: Access::{} }}", camel_case(access)), needs)
    }

    fn needs_of(&self, ty: usize) -> Needs {
        self.shapes.0[ty].1.clone()
    }

    fn add_form(&mut self, Definition { name, operation, summary, body, scope }: &Definition) {
        let mut form = Form { text: self.texts.number(body.clone()), ..Form::default() };
        for Expansion { types, element, has_named_spaces } in forms::expand(body, scope) {
            let types: Vec<_> = types.iter().map(|spelling| self.ty(spelling)).collect();
            let element = element.map(|spelling| self.ty(&spelling));
            let mut needs = scope.needs();
            needs.extend(types.iter().chain(&element).flat_map(|&ty| self.needs_of(ty)));
            form.arity = types.len() - 1;
            let codes = match scope.values("spaces_since").concat() {
                _ if !has_named_spaces => &mut form.always,
                version if version == "-" => &mut form.without_generic,
                version => {
                    needs.insert(version);
                    &mut form.always
                }
            };
            codes.push(self.requirements.number(needs));
            codes.extend(types);
        }
        let entry = self.entries.entry(name.clone()).or_insert_with(|| {
            assert!(!summary.is_empty(), "`{name}` has no summary");
            let operation = operation.as_deref().unwrap_or("Vendor").to_owned();
            let meaning = Meaning::Function { operation, attributes: scope.attributes.clone(), forms: Vec::new() };
            Entry { summary: self.texts.number(summary.clone()), meaning }
        });
        match &mut entry.meaning {
            Meaning::Function { attributes, forms, .. } if *attributes == scope.attributes => {
                forms.push(self.forms.number(form));
            }
            _ => panic!("`{name}` is defined in two ways"),
        }
    }

    fn write(mut self) -> String {
        let (mut codes, mut forms) = (Vec::new(), Vec::new());
        for Form { text, arity, always, without_generic } in &self.forms.0 {
            let (always, without_generic) = (append(&mut codes, always), append(&mut codes, without_generic));
            forms.push(format!(
                "FormRow {{ text: {text}, arity: {arity}, always: {always}, without_generic: {without_generic} }}"
            ));
        }
        let mut form_lists = Vec::new();
        let entry = |Entry { summary, meaning }: &Entry| {
            let meaning = match meaning {
                Meaning::Other(meaning) => meaning.clone(),
                Meaning::Function { operation, attributes, forms } => {
                    let unions = attributes.iter().map(|word| format!(".union(Attributes::{})", word.to_uppercase()));
                    let (unions, forms) = (unions.collect::<String>(), append(&mut form_lists, forms));
                    let attributes = format!("Attributes::empty(){unions}");
                    format!(
                        "Function {{ operation: Operation::{operation}, attributes: {attributes}, forms: {forms} }}"
                    )
                }
            };
            format!("EntryRow {{ summary: {summary}, meaning: Meaning::{meaning} }}")
        };
        let shape = |(shape, needs): &(String, Needs)| {
            format!("TypeRow {{ shape: Shape::{shape}, requirement: {} }}", self.requirements.number(needs.clone()))
        };
        [
            output::names("NAMES", self.entries.keys()),
            output::array("ENTRIES", "EntryRow", self.entries.values().map(entry)),
            output::array("TYPES", "TypeRow", self.shapes.0.iter().map(shape)),
            output::array("FIELDS", "FieldRow", &self.fields),
            output::array("FORM_LISTS", "u16", form_lists),
            output::array("FORMS", "FormRow", forms),
            output::array("OVERLOADS", "u16", codes),
            output::texts("TEXTS", &self.texts),
            output::requirements(&self.requirements),
        ]
        .concat()
    }
}

/// Adds `items` to `all`, and gives the `IndexRange` that they take up.
fn append(all: &mut Vec<usize>, items: &[usize]) -> String {
    all.extend(items);
    format!("IndexRange({}, {})", all.len() - items.len(), all.len())
}

fn numeric(spelling: &str) -> (String, Needs) {
    let name = spelling.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let scalar = SCALARS.iter().find(|scalar| scalar.eq_ignore_ascii_case(name));
    let scalar = scalar.unwrap_or_else(|| panic!("`{spelling}` is not a type"));
    let needs = match name {
        "half" => Some("cl_khr_fp16"),
        "double" => Some("cl_khr_fp64"),
        "long" | "ulong" => Some("__opencl_c_int64"),
        _ => None,
    };
    let components = spelling[name.len()..].parse().unwrap_or(1);
    (format!("Numeric(Scalar::{scalar}, {components})"), needs.into_iter().map(str::to_owned).collect())
}
