//! `__attribute__((...))` (OpenCL C 6.9.2 and 6.13) and `_Alignas` (C11 6.7.5).

use super::Declared;
use crate::base::{List, Symbol, counted, nearest};
use crate::hir::{FunctionFlags, KernelAttributes, LocalFlags, Unroll};
use crate::preprocess::extensions::without_underscores;
use crate::sema::reporter::suggest_spelling;
use crate::sema::{Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Ident, Modifier, Specifier, SpecifierKind, TypeOrExpr};
use crate::target::{Requirement, Version};
use crate::types::{Scalar, Type};

/// What `aligned` means without an argument.
const DEFAULT_ALIGNMENT: u32 = 16;
const MAX_ALIGNMENT: i128 = 1 << 28;
const MAX_COMPONENTS: u32 = 16;

/// The attributes that take no argument, and only set flags of a function.
const FUNCTION_FLAGS: [(&str, FunctionFlags); 10] = [
    ("overloadable", FunctionFlags::OVERLOADABLE),
    ("always_inline", FunctionFlags::ALWAYS_INLINE),
    ("noinline", FunctionFlags::NO_INLINE),
    ("noreturn", FunctionFlags::NO_RETURN),
    ("const", FunctionFlags::CONST),
    ("pure", FunctionFlags::PURE),
    ("convergent", FunctionFlags::CONVERGENT),
    ("noduplicate", FunctionFlags::CONVERGENT),
    ("weak", FunctionFlags::WEAK),
    ("used", FunctionFlags::KEEP.union(FunctionFlags::USED)),
];

/// The other attributes that have an effect, with their number of arguments.
const ARITIES: [(&str, usize); 11] = [
    ("aligned", 1),
    ("packed", 0),
    ("unused", 0),
    ("nosvm", 0),
    ("ext_vector_type", 1),
    ("vector_size", 1),
    ("opencl_unroll_hint", 1),
    ("reqd_work_group_size", 3),
    ("work_group_size_hint", 3),
    ("intel_reqd_sub_group_size", 1),
    ("vec_type_hint", 1),
];

/// Known attributes that are ignored, since no correct program depends on them.
const IGNORED: &str = "endian deprecated fallthrough nothrow nonnull returns_nonnull warn_unused_result visibility \
    section cold hot flatten optnone minsize nodebug artificial leaf malloc may_alias format annotate gnu_inline \
    noescape align_value assume_aligned internal_linkage target amdgpu_flat_work_group_size amdgpu_waves_per_eu \
    amdgpu_num_sgpr amdgpu_num_vgpr amdgpu_max_num_work_groups qcom_reqd_sub_group_size";

/// Attributes that would change the meaning of a program, and are not implemented.
const UNSUPPORTED: &str =
    "address_space blocks mode cleanup alias transparent_union matrix_type enable_if constructor destructor";

#[derive(Clone, Copy, Default)]
pub struct Attributes {
    pub aligned: Option<u32>,
    pub is_packed: bool,
    pub flags: FunctionFlags,
    pub local_flags: LocalFlags,
    pub kernel: KernelAttributes,
    /// The last attribute that only a kernel may have.
    pub kernel_only: Option<Ident>,
    pub vector: Option<(VectorSize, Span)>,
    pub unroll: Option<(Unroll, Span)>,
    pub asm_label: Option<Symbol>,
}

impl Attributes {
    fn align_to(&mut self, alignment: Option<u32>) {
        self.aligned = self.aligned.max(alignment);
    }

    /// The alignment of a variable or member whose type has the alignment `natural`.
    pub fn alignment_over(&self, natural: u32) -> u32 {
        natural.max(self.aligned.unwrap_or(1))
    }
}

#[derive(Clone, Copy)]
pub enum VectorSize {
    Components(u32),
    Bytes(u32),
}

/// The address space qualifier that an attribute stands for.
pub(super) fn address_space_qualifier(attribute: &str) -> Option<Modifier> {
    match without_underscores(attribute) {
        "opencl_global" => Some(Modifier::Global),
        "opencl_local" => Some(Modifier::Local),
        "opencl_constant" => Some(Modifier::Constant),
        "opencl_private" => Some(Modifier::Private),
        "opencl_generic" => Some(Modifier::Generic),
        _ => None,
    }
}

impl Sema<'_> {
    /// Adds the attributes among `list` to `into`.
    pub(super) fn attributes(&mut self, list: List<Specifier>, into: &mut Attributes) {
        for &specifier in &self.ast.specifiers[list] {
            self.attribute(specifier, into);
        }
    }

    pub(super) fn attribute(&mut self, Specifier { kind, span }: Specifier, into: &mut Attributes) {
        match kind {
            SpecifierKind::Attribute { name, arguments } => {
                let before = into.kernel;
                let spelling = without_underscores(&self.names[name]).to_owned();
                self.named_attribute(&spelling, &self.ast.expr_lists[arguments], span, into);
                if into.kernel != before {
                    into.kernel_only = Some(Ident { symbol: name, span });
                }
            }
            SpecifierKind::AlignAs(TypeOrExpr::Expr(value)) => into.align_to(self.alignment(value, true)),
            SpecifierKind::AlignAs(TypeOrExpr::Type(name)) => {
                let ty = self.type_name(name);
                into.align_to(Some(self.types().align(ty)));
            }
            _ => {}
        }
    }

    fn named_attribute(&mut self, name: &str, arguments: &[ast::ExprId], span: Span, into: &mut Attributes) {
        match (name, arguments) {
            ("aligned", []) => into.align_to(Some(DEFAULT_ALIGNMENT)),
            ("aligned", &[value]) => into.align_to(self.alignment(value, false)),
            ("packed", []) => into.is_packed = true,
            ("unused", []) => {
                into.flags |= FunctionFlags::USED;
                into.local_flags |= LocalFlags::MAY_BE_UNUSED;
            }
            ("nosvm", []) => into.local_flags |= LocalFlags::NO_SVM,
            // The parser passes an `asm("name")` label on as an attribute.
            ("asm", &[label]) => {
                let label = self.string_text(label);
                if label.is_empty() {
                    self.report(&rules::INVALID_ATTRIBUTE, span, "an `asm` label cannot be empty");
                }
                into.asm_label = Some(self.names.intern(&label));
            }
            ("ext_vector_type", &[count]) => {
                into.vector = self.positive_argument(count, name).map(|count| (VectorSize::Components(count), span));
            }
            ("vector_size", &[bytes]) => {
                into.vector = self.positive_argument(bytes, name).map(|bytes| (VectorSize::Bytes(bytes), span));
            }
            ("opencl_unroll_hint", []) => into.unroll = Some((Unroll::Enable, span)),
            ("opencl_unroll_hint", &[factor]) => {
                into.unroll = self.positive_argument(factor, name).map(|factor| (Unroll::times(factor), span));
            }
            ("reqd_work_group_size", &[x, y, z]) => into.kernel.required_size = self.work_group_size([x, y, z], name),
            ("work_group_size_hint", &[x, y, z]) => into.kernel.size_hint = self.work_group_size([x, y, z], name),
            ("intel_reqd_sub_group_size", &[size]) => into.kernel.sub_group_size = self.positive_argument(size, name),
            ("vec_type_hint", &[argument]) => into.kernel.vector_type = self.vector_type_hint(argument),
            (_, []) if let Some(&(_, flags)) = FUNCTION_FLAGS.iter().find(|(known, _)| *known == name) => {
                into.flags |= flags;
            }
            _ => self.ineffective_attribute(name, arguments.len(), span),
        }
    }

    /// An attribute that is misused, unsupported, ignored or unknown.
    fn ineffective_attribute(&mut self, name: &str, argument_count: usize, span: Span) {
        let is_in = |list: &str| list.split(' ').any(|known| known == name);
        let effective = ARITIES.into_iter().chain(FUNCTION_FLAGS.map(|(name, _)| (name, 0)));
        if let Some((_, arity)) = effective.clone().find(|&(known, _)| known == name) {
            let expected = counted(arity, "argument");
            let message = format!("the attribute `{name}` takes {expected}, not {argument_count}");
            self.report(&rules::INVALID_ATTRIBUTE, span, message);
        } else if is_in(UNSUPPORTED) {
            self.report(&rules::NOT_SUPPORTED, span, format!("the attribute `{name}` is not supported"));
        } else if !is_in(IGNORED) && address_space_qualifier(name).is_none() {
            let known = effective.map(|(name, _)| name).chain(IGNORED.split(' '));
            let spelling = nearest(name, known).map(str::to_owned);
            let message = format!("unknown attribute `{name}` is ignored");
            let warning = self.report(&warnings::UNKNOWN_ATTRIBUTE, span, message);
            suggest_spelling(warning, span.start.spanning(name.len()), spelling);
        }
    }

    /// `_Alignas(0)` has no effect, while `aligned(0)` is an error.
    fn alignment(&mut self, argument: ast::ExprId, allows_zero: bool) -> Option<u32> {
        let value = self.integer_constant(argument, "an alignment").filter(|&value| !(allows_zero && value == 0))?;
        if !(1..=MAX_ALIGNMENT).contains(&value) || value.count_ones() != 1 {
            let message = format!("an alignment must be a power of two up to {MAX_ALIGNMENT}, not {value}");
            self.report(&rules::INVALID_ATTRIBUTE, self.ast.exprs[argument].span, message);
            return None;
        }
        Some(value as u32)
    }

    fn positive_argument(&mut self, argument: ast::ExprId, attribute: &str) -> Option<u32> {
        let value = self.integer_constant(argument, &format!("the argument of `{attribute}`"))?;
        let positive = u32::try_from(value).ok().filter(|&value| value > 0);
        if positive.is_none() {
            let message = format!("the argument of `{attribute}` must be from 1 to {}, not {value}", u32::MAX);
            self.report(&rules::INVALID_ATTRIBUTE, self.ast.exprs[argument].span, message);
        }
        positive
    }

    fn work_group_size(&mut self, [x, y, z]: [ast::ExprId; 3], attribute: &str) -> Option<[u32; 3]> {
        let mut size = |argument| self.positive_argument(argument, attribute);
        Some([size(x)?, size(y)?, size(z)?])
    }

    fn vector_type_hint(&mut self, argument: ast::ExprId) -> Option<Type> {
        let ast::Expr { kind, span } = self.ast.exprs[argument];
        // The parser passes a type argument on as the operand of a `sizeof`.
        let ty = match kind {
            ExprKind::TypeTrait(_, TypeOrExpr::Type(name)) => self.type_name(name),
            _ => Type::VOID,
        };
        if !ty.is_error() && self.types().components(ty).is_none_or(|(scalar, _)| scalar == Scalar::Bool) {
            let message = "the argument of `vec_type_hint` must be a scalar or vector type other than `bool`";
            self.report(&rules::INVALID_ATTRIBUTE, span, message);
            return None;
        }
        Some(ty.unqualified())
    }

    /// Checks `nosvm`, and applies `ext_vector_type` and `vector_size` to the declared type.
    pub(super) fn apply_type_attributes(&mut self, declared: &mut Declared) {
        if declared.attributes.local_flags.contains(LocalFlags::NO_SVM)
            && let (Some(name), Some(_)) = (declared.name, self.types().pointee(declared.ty))
        {
            self.require(Requirement::since(Version::V2_0), name.span, |_| "the attribute `nosvm`".to_owned());
        }
        if let Some((size, span)) = declared.attributes.vector.filter(|_| !declared.ty.is_error()) {
            declared.ty = self.vector_of(declared.ty, size, span);
        }
    }

    fn vector_of(&mut self, element: Type, size: VectorSize, span: Span) -> Type {
        let Some(scalar) = self.types().scalar(element).filter(|&scalar| scalar != Scalar::Bool) else {
            let message = format!("{} cannot be the element type of a vector", self.show(element));
            return self.reject_type(&rules::INVALID_ATTRIBUTE, span, message);
        };
        let count = match size {
            VectorSize::Components(count) => Some(count),
            VectorSize::Bytes(bytes) => (bytes % scalar.size() == 0).then(|| bytes / scalar.size()),
        };
        match count {
            Some(count @ 2..=MAX_COMPONENTS) => self.unit.types.numeric(scalar, count as u8).qualified_as(element),
            _ => {
                let message = format!("unsupported vector size: it must be 2 to {MAX_COMPONENTS} whole components");
                self.reject_type(&rules::NOT_SUPPORTED, span, message)
            }
        }
    }

    pub(super) fn forbid_kernel_attributes(&mut self, attributes: &Attributes) {
        if let Some(name) = attributes.kernel_only {
            let message = format!("the attribute {} is allowed only on kernels", self.quote(name.symbol));
            self.report(&rules::INVALID_ATTRIBUTE, name.span, message);
        }
    }

    /// Checks the attributes of a statement, and returns the unroll hint among them (OpenCL C 6.13.5).
    pub fn statement_attributes(&mut self, list: List<Specifier>) -> Option<(Unroll, Span)> {
        let mut attributes = Attributes::default();
        self.attributes(list, &mut attributes);
        self.forbid_kernel_attributes(&attributes);
        attributes.unroll
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::preprocess::extensions::ATTRIBUTES;

    #[test]
    fn has_attribute_lists_those_with_an_effect() {
        let listed =
            ATTRIBUTES.split(' ').filter(|&name| name != "deprecated" && address_space_qualifier(name).is_none());
        let effective = ARITIES.map(|(name, _)| name).into_iter().chain(FUNCTION_FLAGS.map(|(name, _)| name));
        assert_eq!(BTreeSet::from_iter(listed), BTreeSet::from_iter(effective));
    }
}
