//! Variables with static storage duration or in `local` memory, string literals, and other constants that need an
//! address.

use super::ModuleBuilder;
use super::symbols::Owner;
use super::types::space_of;
use crate::base::Id;
use crate::hir::{self, Value};
use crate::ir::{self, Align, Constant, ConstantKind, Linkage};
use crate::source::Span;
use crate::types::{Space, Type};

impl ModuleBuilder<'_> {
    /// The type under which a variable is stored. A sampler is stored as its bits.
    pub fn stored_type(&self, ty: Type) -> Type {
        if self.types.is_sampler(ty) { Type::INT } else { ty }
    }

    /// The address of a variable, as a pointer to its stored type.
    pub fn global(&mut self, id: hir::GlobalId) -> Constant {
        if let Some(known) = self.globals[id.index()] {
            return known;
        }
        let (source, names) = (&self.unit.globals[id], &self.cx.names);
        // The type of the initializer is needed before the variable exists, yet it may hold the variable's address.
        let is_omitted = self.is_for_analysis() && self.types.size(source.ty) > super::analysis::LARGEST_INITIALIZER;
        let is_deferred = !is_omitted && source.initializer.as_deref().is_some_and(Value::holds_address);
        self.omits_addresses = is_deferred;
        let initializer = if is_omitted { None } else { self.initializer(source) };
        self.omits_addresses = false;

        let is_external = source.linkage == hir::Linkage::External;
        // Runtimes find the `local` variables of a kernel by this prefix.
        let name = match source.owner.filter(|_| !is_external) {
            Some(owner) => format!("{}.{}", &names[self.unit.functions[owner].name], &names[source.name]),
            None => names[source.label.unwrap_or(source.name)].to_owned(),
        };
        let (declared, space) = (self.memory_type(self.stored_type(source.ty)), space_of(source.ty));
        let ty = initializer.map_or(declared, |initializer| self.module.constants.type_of(initializer));
        let linkage = match (self.is_exported(source.linkage, source.is_kept), source.is_defined) {
            // Drivers give a sampler no symbol, so programs define one in a header that several modules include.
            (true, true) if self.types.is_sampler(source.ty) => Linkage::Weak,
            (false, true) => Linkage::Internal,
            _ => Linkage::External,
        };
        let global = self.add_global(name, linkage, ty, space, source.span);
        self.pending_initializers.extend(is_deferred.then_some((id, global)));
        let global = &mut self.module.globals[global];
        global.is_constant = space == Space::Constant || (space == Space::Global && source.ty.is_const());
        (global.initializer, global.align) = (initializer, Align::new(source.align));
        let (address, pointer) = (global.address, self.pointer_type(declared, space));
        let address = self.cast_address(address, pointer);
        *self.globals[id.index()].insert(address)
    }

    pub fn initializer(&mut self, source: &hir::Global) -> Option<Constant> {
        let ty = self.stored_type(source.ty);
        let lowered = self.memory_type(ty);
        source.is_defined.then(|| match &source.initializer {
            Some(value) => self.constant(value, ty),
            None if source.ty.space() == Some(Space::Local) => self.undef(lowered),
            None => self.constant(&Value::Null, ty),
        })
    }

    fn add_global(&mut self, name: String, linkage: Linkage, ty: ir::Type, space: Space, span: Span) -> ir::GlobalId {
        let id = self.module.globals.next_id();
        let pointer = self.pointer_type(ty, space);
        let global = ir::Global {
            name: self.assign_symbol(name, linkage, Owner::Global(id), span),
            span,
            ty,
            space: self.space_number(space),
            address: self.intern(pointer, ConstantKind::Global(id)),
            linkage,
            align: Align::new(1),
            is_constant: true,
            is_mergeable: linkage == Linkage::Private,
            initializer: None,
        };
        self.module.globals.push(global)
    }

    /// The address of a copy of `contents`, which is shared with all that need the same.
    pub fn literal(&mut self, name: &str, contents: Constant, align: Align, space: Space) -> Constant {
        let key = (contents, align, self.space_number(space));
        if let Some(&known) = self.literals.get(&key) {
            return known;
        }
        let ty = self.module.constants.type_of(contents);
        let id = self.add_global(name.to_owned(), Linkage::Private, ty, space, Span::NONE);
        let global = &mut self.module.globals[id];
        (global.initializer, global.align) = (Some(contents), align);
        *self.literals.entry(key).or_insert(global.address)
    }

    /// The address of a string literal, as a pointer to an array.
    pub fn string(&mut self, id: hir::StringId) -> Constant {
        if let Some(known) = self.strings[id.index()] {
            return known;
        }
        let address = self.text_address(&self.unit.strings[id]);
        *self.strings[id.index()].insert(address)
    }

    /// The address of `text` with a final zero, as a pointer to an array.
    pub fn text_address(&mut self, text: &[u8]) -> Constant {
        let bytes: Box<[u8]> = text.iter().copied().chain([0]).collect();
        let ty = self.array_type(ir::Type::I8, bytes.len() as u64);
        let contents = self.intern(ty, ConstantKind::Data(bytes));
        self.literal(".str", contents, Align::new(1), Space::Constant)
    }

    /// The value of every block that captures nothing: the header alone, with its size and alignment.
    pub fn empty_block(&mut self) -> Constant {
        let (pointer, align) = (self.generic_bytes_type(), self.types.address_size);
        let [size, align_field] = [8 + align, align].map(|bytes| self.int(ir::Type::I32, bytes.into()));
        let header = vec![size, align_field, self.zero(pointer)];
        let header = self.literal_struct(header, false);
        let address = self.literal("__block_literal_global", header, Align::new(align), Space::Global);
        self.cast_address(address, pointer)
    }
}
