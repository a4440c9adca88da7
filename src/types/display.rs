//! Types as users write them.

use super::{Kind, Qualifiers, SignatureId, Space, Type, Types};
use crate::base::{Interner, Symbol};

impl Types {
    /// `ty` in OpenCL C, with typedefs kept and the implicit `private` of a variable left out.
    pub fn display(&self, ty: Type, names: &Interner) -> String {
        self.declaration(ty, "", names)
    }

    /// A declaration of `name` with the type `ty`.
    pub fn declaration(&self, ty: Type, name: &str, names: &Interner) -> String {
        let is_private = ty.space() == Some(Space::Private);
        self.wrap_declarator(if is_private { ty.without_space() } else { ty }, name.to_owned(), names)
    }

    /// Wraps `declarator` in the syntax of `ty`, from the inside out.
    fn wrap_declarator(&self, ty: Type, declarator: String, names: &Interner) -> String {
        let with_base = |base: String, implied: Type| {
            let gap = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
            format!("{}{base}{gap}{declarator}", self.qualifier_prefix(ty, implied))
        };
        if let Some(typedef) = self.typedef_of(ty) {
            return with_base(names[typedef.name].to_owned(), typedef.target);
        }
        let tagged = |keyword: &str, name: Option<Symbol>, has_tag: bool| match name {
            Some(name) if has_tag => format!("{keyword} {}", &names[name]),
            Some(name) => names[name].to_owned(),
            None => format!("{keyword} {{...}}"),
        };
        let base = match self.kind(ty) {
            Kind::Pointer(pointee) => {
                let inner = format!("*{}{declarator}", self.qualifier_prefix(ty, Type::VOID)).trim_end().to_owned();
                let binds_tighter = matches!(self.kind(pointee), Kind::Array(..) | Kind::Function(_));
                let needs_parentheses = binds_tighter && self.typedef_of(pointee).is_none();
                return self.wrap_declarator(
                    pointee,
                    if needs_parentheses { format!("({inner})") } else { inner },
                    names,
                );
            }
            Kind::Array(element, length) => {
                let length = length.map(|length| length.to_string()).unwrap_or_default();
                return self.wrap_declarator(element.qualified_as(ty), format!("{declarator}[{length}]"), names);
            }
            Kind::Function(signature) => return self.wrap_function_declarator(signature, &declarator, names),
            Kind::Block(signature) => {
                return self.wrap_function_declarator(signature, &format!("(^{declarator})"), names);
            }
            Kind::Error => "<error>".to_owned(),
            Kind::Void => "void".to_owned(),
            Kind::Scalar(scalar) => scalar.to_string(),
            Kind::Vector(scalar, count) => format!("{scalar}{count}"),
            Kind::Record(id) => {
                let record = &self.records[id];
                tagged(if record.is_union { "union" } else { "struct" }, record.name, record.has_tag)
            }
            Kind::Enum(id) => tagged("enum", self.enums[id].name, self.enums[id].has_tag),
            Kind::Atomic(value) => format!("atomic_{}", self.display(value, names)),
            Kind::Image(image, access) => format!("{access} {image}"),
            Kind::Pipe(packet, access) => format!("{access} pipe {}", self.display(packet, names)),
            Kind::Opaque(opaque) => opaque.to_string(),
        };
        with_base(base, Type::VOID)
    }

    fn wrap_function_declarator(&self, id: SignatureId, declarator: &str, names: &Interner) -> String {
        let signature = self.signature(id);
        let mut parameters: Vec<_> = signature.parameters.iter().map(|&ty| self.display(ty, names)).collect();
        parameters.extend(signature.is_variadic.then(|| "...".to_owned()));
        let list = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
        self.wrap_declarator(signature.result, format!("{declarator}({list})"), names)
    }

    /// The qualifiers that `ty` has and `implied` lacks, each followed by a space. The default space is left out.
    fn qualifier_prefix(&self, ty: Type, implied: Type) -> String {
        let space = ty.space().filter(|&space| space != self.default_space && Some(space) != implied.space());
        let added: Qualifiers = ty.qualifiers() - implied.qualifiers();
        let qualifiers = added.iter_names().map(|(name, _)| name.to_lowercase());
        space.map(|space| space.to_string()).into_iter().chain(qualifiers).map(|word| word + " ").collect()
    }
}
