//! The symbols of built-ins and `overloadable` functions, after the Itanium C++ ABI.
//!
//! A type that is not built into C is written once, and afterwards replaced by a substitution (section 5.1.10). The
//! dialects differ in the order of qualifiers, in the names of images, and in which types are substitution candidates.

use std::fmt::Write;

use super::ModuleBuilder;
use super::types::{image_of, space_of};
use crate::base::{Id, OrderedSet};
use crate::ir;
use crate::types::{Kind, Opaque, Qualifiers, Scalar, SignatureId, Space, Type};

impl ModuleBuilder<'_> {
    pub fn mangle(&self, name: &str, signature: SignatureId, is_static: bool) -> String {
        let symbol = String::from(if is_static { "_ZL" } else { "_Z" });
        let mut mangler = Mangler { builder: self, symbol, candidates: OrderedSet::default() };
        mangler.name(name);
        mangler.parameters(signature);
        mangler.symbol
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Candidate {
    Type(Type),
    Function(SignatureId),
}

struct Mangler<'a> {
    builder: &'a ModuleBuilder<'a>,
    symbol: String,
    candidates: OrderedSet<Candidate>,
}

fn code(scalar: Scalar) -> &'static str {
    ["b", "c", "h", "s", "t", "i", "j", "l", "m", "Dh", "f", "d"][scalar as usize]
}

impl Mangler<'_> {
    fn name(&mut self, name: &str) {
        _ = write!(self.symbol, "{}{name}", name.len());
    }

    fn parameters(&mut self, signature: SignatureId) {
        let signature = self.builder.types.signature(signature);
        signature.parameters.iter().for_each(|&ty| self.plain(ty));
        if signature.is_variadic || signature.parameters.is_empty() {
            self.symbol.push(if signature.is_variadic { 'z' } else { 'v' });
        }
    }

    /// Writes the substitution for `key`, or else writes it in full and makes it a candidate.
    fn substitute(&mut self, key: Candidate, write: impl FnOnce(&mut Self)) {
        let Some(index) = self.candidates.get_index_of(&key) else {
            write(self);
            self.candidates.insert(key);
            return;
        };
        // The first is `S_`, and the others count from `S0_` in base 36.
        let quotients = std::iter::successors(index.checked_sub(1), |&rest| (rest >= 36).then_some(rest / 36));
        let digits: Vec<_> = quotients.filter_map(|rest| char::from_digit(rest as u32 % 36, 36)).collect();
        self.symbol.extend(['S'].iter().chain(digits.iter().rev()).chain(&['_']).map(char::to_ascii_uppercase));
    }

    /// A pointee, with its qualifiers and address space.
    fn qualified(&mut self, ty: Type) {
        let builder = self.builder;
        if let Kind::Array(..) = builder.types.kind(ty) {
            return self.substitute(Candidate::Type(ty), |this| this.array(ty, Self::qualified));
        }
        let space = builder.space_number(space_of(ty));
        if builder.is_khronos() && space == 0 && ty.qualifiers().is_empty() {
            return self.plain(ty);
        }
        self.substitute(Candidate::Type(ty.in_space(space_of(ty))), |this| {
            let letters = [(Qualifiers::RESTRICT, 'r'), (Qualifiers::VOLATILE, 'V'), (Qualifiers::CONST, 'K')];
            let held = letters.into_iter().filter(|&(qualifier, _)| ty.qualifiers().contains(qualifier));
            let letters: String = held.map(|(_, letter)| letter).collect();
            // Space 0 is written only where it is not the private one, as in AMD's device libraries.
            let is_implied = space == 0 && builder.space_number(Space::Private) == 0;
            let space = if is_implied { String::new() } else { format!("U3AS{space}") };
            this.symbol.extend(if builder.is_khronos() { [letters, space] } else { [space, letters] });
            this.plain(ty);
        });
    }

    fn array(&mut self, ty: Type, write_element: fn(&mut Self, Type)) {
        if let Kind::Array(element, length) = self.builder.types.kind(ty) {
            _ = write!(self.symbol, "A{}_", length.map(|length| length.to_string()).unwrap_or_default());
            write_element(self, element.qualified_as(ty));
        }
    }

    /// A type without its top-level qualifiers.
    fn plain(&mut self, ty: Type) {
        let (builder, ty) = (self.builder, self.builder.types.canonical_unqualified(ty));
        match builder.types.kind(ty) {
            Kind::Void | Kind::Error => self.symbol.push('v'),
            Kind::Scalar(scalar) => self.symbol.push_str(code(scalar)),
            Kind::Image(..) | Kind::Opaque(_) if builder.is_khronos() => self.compound(ty),
            _ => self.substitute(Candidate::Type(ty), |this| this.compound(ty)),
        }
    }

    fn compound(&mut self, ty: Type) {
        let (builder, types) = (self.builder, self.builder.types);
        let tag =
            |name: Option<_>, number: usize| name.map_or(format!("$_{number}"), |name| builder.cx.names[name].into());
        match types.kind(ty) {
            Kind::Void | Kind::Error | Kind::Scalar(_) => self.plain(ty),
            Kind::Vector(scalar, components) => _ = write!(self.symbol, "Dv{components}_{}", code(scalar)),
            Kind::Pointer(pointee) => {
                self.symbol.push('P');
                self.qualified(pointee);
            }
            Kind::Array(..) => self.array(ty, Self::plain),
            Kind::Record(id) => self.name(&tag(types.records[id].name, 2 * id.index())),
            Kind::Enum(id) => self.name(&tag(types.enums[id].name, 2 * id.index() + 1)),
            Kind::Function(signature) | Kind::Block(signature) => {
                self.symbol.push_str("U13block_pointer");
                self.substitute(Candidate::Function(signature), |this| {
                    this.symbol.push('F');
                    this.plain(types.signature(signature).result);
                    this.parameters(signature);
                    this.symbol.push('E');
                });
            }
            Kind::Atomic(value) => {
                self.symbol.push_str("U7_Atomic");
                self.plain(value);
            }
            Kind::Image(image, access) => {
                let name = image_of(image).to_string();
                let name = if builder.is_khronos() { name.replace('_', "") } else { name };
                self.name(&format!("ocl_{name}{}", ir::Access::suffix(builder.access_in_dialect(access))));
            }
            Kind::Pipe(..) => self.name("ocl_pipe"),
            Kind::Opaque(Opaque::Sampler) => self.name("ocl_sampler"),
            Kind::Opaque(Opaque::Event) => self.name("ocl_event"),
            Kind::Opaque(Opaque::DeviceEvent) => self.name("ocl_clkevent"),
            Kind::Opaque(Opaque::Queue) => self.name("ocl_queue"),
            Kind::Opaque(Opaque::ReserveId) => self.name("ocl_reserveid"),
            Kind::Opaque(vendors) => self.name(&format!("ocl_{vendors}")),
        }
    }
}
