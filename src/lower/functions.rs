//! Declares and defines the program's functions.
//!
//! Unless the target has another way (see [`super::abi`]), a struct or union is passed as a `byval` pointer, and
//! returned through an `sret` pointer before the parameters. A block has the address of its literal before them.

use super::ModuleBuilder;
use super::abi::Passing;
use super::body::BodyBuilder;
use super::ssa::SsaBuilder;
use super::symbols::Owner;
use crate::base::{Groups, Id};
use crate::hir::{self, FunctionFlags};
use crate::ir::{self, Attributes, Convention, Linkage, Parameter, ParameterAttributes, Role, TypeKind};
use crate::options::Flags;
use crate::source::Span;
use crate::target::{Abi, Format};
use crate::types::{Qualifiers, Scalar, SignatureId, Space, Type};

/// How a function is entered. Nothing may call a kernel, so a kernel or block that is both called and launched is
/// lowered twice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    Call,
    Launch,
}

/// A declared function whose body is yet to be lowered.
#[derive(Clone, Copy)]
pub struct PendingBody {
    source: hir::FunctionId,
    function: ir::FunctionId,
}

pub struct Declaration {
    pub name: String,
    pub result: Parameter,
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
    pub linkage: Linkage,
    pub is_kernel: bool,
    /// As [`ModuleBuilder::classify`] gives them.
    pub passings: Vec<Passing>,
    pub attributes: Attributes,
    pub role: Role,
}

pub fn plain(ty: ir::Type) -> Parameter {
    Parameter { ty, attributes: ParameterAttributes::empty(), align: None }
}

impl Declaration {
    pub fn new(name: String, result: Parameter, parameters: Vec<Parameter>) -> Self {
        let (linkage, passings, attributes, role) = (Linkage::External, Vec::new(), Attributes::NOUNWIND, Role::Plain);
        Self { name, result, parameters, is_variadic: false, linkage, is_kernel: false, passings, attributes, role }
    }
}

impl ModuleBuilder<'_> {
    /// The external function with this symbol, type and convention, which is added if it is new.
    pub fn declare(&mut self, declaration: Declaration, span: Span) -> ir::FunctionId {
        let Declaration { name, result, parameters, is_variadic, linkage, is_kernel, passings, attributes, role } =
            declaration;
        let types = parameters.iter().map(|parameter| parameter.ty).collect();
        let signature = ir::Signature { result: result.ty, parameters: types, is_variadic };
        let ty = self.module.types.intern(TypeKind::Function(signature));
        let convention = if matches!(role, Role::Intrinsic(_)) { Convention::C } else { self.convention(is_kernel) };
        if linkage != Linkage::Internal
            && let Some(same) = self.symbols.external_function(&name)
            && (self.module.functions[same].ty, self.module.functions[same].convention) == (ty, convention)
        {
            return same;
        }
        let (id, pointer) = (self.module.functions.next_id(), self.module.types.pointer(ty, 0));
        if passings.iter().any(|&passing| passing != Passing::Default) {
            self.passings.insert(id, passings);
        }
        let function = ir::Function {
            name: self.assign_symbol(name, linkage, Owner::Function(id), span),
            span,
            ty,
            address: self.intern(pointer, ir::ConstantKind::Function(id)),
            result,
            parameters,
            linkage,
            convention,
            attributes,
            properties: Vec::new(),
            metadata: Vec::new(),
            role,
            body: None,
        };
        self.module.functions.push(function)
    }

    pub fn parameter(&mut self, ty: Type) -> Parameter {
        if self.types.is_aggregate(ty) {
            let (pointer, align) = (self.address_type(ty, Space::Private), ir::Align::new(self.types.align(ty)));
            return Parameter { ty: pointer, attributes: ParameterAttributes::BYVAL, align: Some(align) };
        }
        let attributes = match self.types.scalar(ty) {
            Some(Scalar::Char | Scalar::Short) => ParameterAttributes::SIGNEXT,
            Some(Scalar::Bool | Scalar::UChar | Scalar::UShort) => ParameterAttributes::ZEROEXT,
            _ => ParameterAttributes::empty(),
        };
        Parameter { attributes, ..plain(self.value_type(ty)) }
    }

    pub fn declaration(
        &mut self,
        name: String,
        signature: SignatureId,
        flags: FunctionFlags,
        body: Option<&hir::Body>,
        is_kernel: bool,
    ) -> Declaration {
        let (signature, is_block) = (self.types.signature(signature), flags.contains(FunctionFlags::BLOCK));
        let passings = self.classify(signature, is_block, is_kernel);
        let passing = |slot| passings.get(slot).copied().unwrap_or(Passing::Default);
        let (mut result, mut parameters) = (self.parameter(signature.result), Vec::new());
        if let Passing::Coerce(coerced) = passing(0) {
            result = plain(coerced);
        } else if self.types.is_aggregate(signature.result) {
            let attributes = ParameterAttributes::SRET | ParameterAttributes::NOALIAS;
            parameters.extend((passing(0) == Passing::Default).then_some(Parameter { attributes, ..result }));
            result = plain(ir::Type::VOID);
        }
        if is_block {
            parameters.push(plain(self.generic_bytes_type()));
        }
        for (position, &ty) in signature.parameters.iter().enumerate() {
            self.passed_as(ty, passing(position + 1 + usize::from(is_block)), &mut parameters);
            let declared = body.and_then(|body| Some(body.locals[*body.parameters.get(position)?].ty)).unwrap_or(ty);
            let Some(last) = parameters.last_mut().filter(|_| !self.types.is_aggregate(ty)) else { continue };
            if declared.qualifiers().contains(Qualifiers::RESTRICT) && self.types.pointee(ty).is_some() {
                last.attributes |= ParameterAttributes::NOALIAS;
            }
            // NVIDIA's driver aligns a `local` argument only as far as this says.
            if is_kernel && self.options.target.abi != Abi::Spir {
                last.align = self.types.pointee(ty).map(|pointee| ir::Align::new(self.types.align(pointee)));
            }
            // AMD's kernels read their arguments from memory, each at its own size.
            if is_kernel && self.options.target.abi == Abi::Amd {
                last.attributes -= ParameterAttributes::SIGNEXT | ParameterAttributes::ZEROEXT;
            }
        }
        let passes_memory = parameters.iter().any(|parameter| parameter.align.is_some());
        let has = |flag| flags.contains(flag);
        let mut attributes = Attributes::NOUNWIND;
        attributes.set(Attributes::READNONE, has(FunctionFlags::CONST) && !passes_memory);
        attributes.set(Attributes::READONLY, has(FunctionFlags::PURE) && !has(FunctionFlags::CONST) && !passes_memory);
        attributes.set(Attributes::NORETURN, has(FunctionFlags::NO_RETURN));
        attributes.set(Attributes::NOINLINE, has(FunctionFlags::NO_INLINE) && !self.options.quirks.drop_noinline);
        attributes.set(Attributes::ALWAYSINLINE, has(FunctionFlags::ALWAYS_INLINE) && !has(FunctionFlags::NO_INLINE));
        attributes.set(Attributes::INLINEHINT, has(FunctionFlags::INLINE_HINT) && !has(FunctionFlags::NO_INLINE));
        attributes.set(Attributes::CONVERGENT, has(FunctionFlags::CONVERGENT));
        let is_variadic = signature.is_variadic;
        Declaration { is_variadic, is_kernel, passings, attributes, ..Declaration::new(name, result, parameters) }
    }

    pub fn function(&mut self, id: hir::FunctionId, entry: Entry) -> ir::FunctionId {
        if let Some(known) = self.functions[id.index()][entry as usize] {
            return known;
        }
        let source = &self.unit.functions[id];
        let body = source.body.as_deref();
        let is_kernel = entry == Entry::Launch;
        let mut declaration = self.declaration(self.symbol(id, entry), source.signature, source.flags, body, is_kernel);
        match (&source.body, entry) {
            // Another module defines it, so it may do anything.
            (None, _) => declaration.attributes |= Attributes::CONVERGENT,
            (Some(body), Entry::Launch) => declaration.role = Role::Kernel(Box::new(self.kernel(source, body))),
            // A plain `inline` function gets a body too, which is internal so as not to clash with an external one.
            _ if source.is_kernel()
                || !self.is_exported(source.linkage, source.flags.contains(FunctionFlags::KEEP)) =>
            {
                declaration.linkage = Linkage::Internal
            }
            _ if source.flags.contains(FunctionFlags::WEAK) => declaration.linkage = Linkage::Weak,
            _ => {}
        }
        // This is all that SPIR-V can say of `-cl-opt-disable`.
        if self.options.flags.contains(Flags::OPT_DISABLE)
            && self.options.target.format == Format::SpirV
            && !declaration.attributes.contains(Attributes::ALWAYSINLINE)
        {
            declaration.attributes |= Attributes::NOINLINE;
        }
        let function = self.declare(declaration, source.span);
        let has_body = source.body.is_some() && self.selection.is_none_or(|selection| (selection.has_body)(id));
        self.pending_bodies.extend(has_body.then_some(PendingBody { source: id, function }));
        *self.functions[id.index()][entry as usize].insert(function)
    }

    fn symbol(&self, id: hir::FunctionId, entry: Entry) -> String {
        let source = &self.unit.functions[id];
        let name = &self.cx.names[source.label.unwrap_or(source.name)];
        if source.flags.contains(FunctionFlags::BLOCK) {
            format!("__{name}_block_invoke_{}{}", id.index(), if entry == Entry::Launch { "_kernel" } else { "" })
        } else if source.is_kernel() && source.body.is_some() && entry == Entry::Call {
            format!("__{name}_as_function")
        } else if source.is_kernel() && entry == Entry::Call && self.options.target.abi != Abi::Spir {
            // A GPU cannot call a kernel, so clang exports a twin of each.
            format!("__clang_ocl_kern_imp_{name}")
        } else if source.flags.contains(FunctionFlags::OVERLOADABLE) && source.label.is_none() {
            self.mangle(name, source.signature, source.linkage == hir::Linkage::Internal)
        } else {
            name.to_owned()
        }
    }

    pub fn define(&mut self, pending: PendingBody, ssa: &mut SsaBuilder) {
        let (source, function) = (&self.unit.functions[pending.source], &mut self.module.functions[pending.function]);
        let Some(body) = source.body.as_deref() else { return };
        if function.body.is_some() {
            let name = function.name.clone();
            return self.report_clash(&name, source.span);
        }
        // The program may define a function under the symbol of a built-in.
        if matches!(function.role, Role::Builtin(_)) {
            function.role = Role::Plain;
        }
        BodyBuilder::build(self, ssa, source, body, pending.function);
        self.module.functions[pending.function].body = Some(ssa.finish(self));
        self.module.functions[pending.function].properties =
            self.properties(&self.module.functions[pending.function].role);
    }

    /// A function is convergent if one that it calls is.
    pub fn infer_convergence(&mut self) {
        let functions = &mut self.module.functions;
        let callers = Groups::new(functions.len(), &self.calls);
        let is_convergent = |function: &ir::Function| function.attributes.contains(Attributes::CONVERGENT);
        let mut worklist: Vec<_> = functions.ids().filter(|&id| is_convergent(&functions[id])).collect();
        while let Some(callee) = worklist.pop() {
            for &caller in &callers[callee.index() as u32] {
                if !is_convergent(&functions[caller]) {
                    functions[caller].attributes |= Attributes::CONVERGENT;
                    worklist.push(caller);
                }
            }
        }
    }

    /// See [`ir::Module::allows_contraction`]. An imported function may have turned `FP_CONTRACT` off.
    pub fn allows_contraction(&self) -> bool {
        let is_import = |function: &ir::Function| function.body.is_none() && matches!(function.role, Role::Plain);
        self.options.flags.contains(Flags::MAD_ENABLE)
            && self.unit.contracts_everywhere
            && !self.module.functions.values().iter().any(is_import)
    }
}
