//! `__attribute__((...))` and `_Alignas`.

use super::Declared;
use crate::base::{List, Symbol, nearest};
use crate::hir::{FunctionFlags, KernelAttributes, LocalFlags, Unroll};
use crate::sema::report::{count, suggest_spelling};
use crate::sema::{Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Modifier, Specifier, SpecifierKind, TypeOrExpr};
use crate::target::{Requirement, Version};
use crate::types::{Scalar, Type};

/// What `aligned` means without an argument.
const DEFAULT_ALIGNMENT: u32 = 16;
const MAX_ALIGNMENT: i128 = 1 << 28;
/// A swizzle holds 16 lanes.
const MAX_LANES: i128 = 16;

/// The attributes that only set flags.
const FLAGS: [(&str, FunctionFlags); 10] = [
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

/// The attributes that `attribute` handles by name.
const HANDLED: &str = "aligned packed unused ext_vector_type vector_size reqd_work_group_size work_group_size_hint \
    vec_type_hint intel_reqd_sub_group_size nosvm opencl_unroll_hint";

/// Attributes that are known, and that a correct program does not depend on.
const HINTS: &str = "endian deprecated fallthrough nothrow nonnull returns_nonnull warn_unused_result visibility \
    section cold hot flatten optnone minsize nodebug artificial leaf malloc may_alias format annotate gnu_inline \
    noescape align_value assume_aligned internal_linkage target amdgpu_flat_work_group_size amdgpu_waves_per_eu \
    amdgpu_num_sgpr amdgpu_num_vgpr amdgpu_max_num_work_groups qcom_reqd_sub_group_size";

/// Attributes that change what a program means, and that are not supported.
const REFUSED: &str =
    "address_space blocks mode cleanup alias transparent_union matrix_type enable_if constructor destructor";

#[derive(Clone, Copy, Default)]
pub struct Attributes {
    pub aligned: Option<u32>,
    pub is_packed: bool,
    pub flags: FunctionFlags,
    pub local_flags: LocalFlags,
    pub kernel_attributes: KernelAttributes,
    /// The last attribute that only a kernel may have.
    pub kernel_only: Option<(Symbol, Span)>,
    pub vector: Option<(VectorSize, Span)>,
    pub unroll: Option<(Unroll, Span)>,
    pub label: Option<Symbol>,
}

#[derive(Clone, Copy)]
pub enum VectorSize {
    Components(u32),
    Bytes(u32),
}

/// Every attribute may be written with two underscores on each side.
fn plain(name: &str) -> &str {
    name.strip_prefix("__").map_or(name, |name| name.strip_suffix("__").unwrap_or(name))
}

/// The address space keyword that an attribute stands for.
pub(super) fn space_of(attribute: &str) -> Option<Modifier> {
    match plain(attribute) {
        "opencl_global" => Some(Modifier::Global),
        "opencl_local" => Some(Modifier::Local),
        "opencl_constant" => Some(Modifier::Constant),
        "opencl_private" => Some(Modifier::Private),
        "opencl_generic" => Some(Modifier::Generic),
        _ => None,
    }
}

impl Sema<'_> {
    /// Adds the attributes among `list` to `found`.
    pub fn attributes(&mut self, list: List<Specifier>, found: &mut Attributes) {
        for &specifier in &self.ast.specifiers[list] {
            self.attribute(specifier, found);
        }
    }

    pub(super) fn attribute(&mut self, Specifier { kind, span }: Specifier, found: &mut Attributes) {
        let (symbol, arguments) = match kind {
            SpecifierKind::Attribute { name, arguments } => (name, &self.ast.expr_lists[arguments]),
            SpecifierKind::AlignAs(TypeOrExpr::Expr(value)) => {
                return found.aligned = found.aligned.max(self.alignment(value, true));
            }
            SpecifierKind::AlignAs(TypeOrExpr::Type(name)) => {
                let ty = self.type_name(name);
                return found.aligned = found.aligned.max(Some(self.types().align(ty)));
            }
            _ => return,
        };
        let name = plain(&self.cx.names[symbol]).to_owned();
        let kernel_attributes = found.kernel_attributes;
        match (name.as_str(), arguments) {
            ("aligned", []) => found.aligned = found.aligned.max(Some(DEFAULT_ALIGNMENT)),
            ("aligned", &[value]) => found.aligned = found.aligned.max(self.alignment(value, false)),
            ("packed", []) => found.is_packed = true,
            ("unused", []) => {
                found.flags |= FunctionFlags::USED;
                found.local_flags |= LocalFlags::MAY_BE_UNUSED;
            }
            ("nosvm", []) => found.local_flags |= LocalFlags::NO_SVM,
            ("asm", &[label]) => {
                let label = self.string_text(label);
                if label.is_empty() {
                    self.report(&rules::INVALID_ATTRIBUTE, span, "an `asm` label cannot be empty");
                }
                found.label = Some(self.cx.names.intern(&label));
            }
            ("ext_vector_type", &[lanes]) => {
                found.vector = self.positive(lanes, &name).map(|n| (VectorSize::Components(n), span))
            }
            ("vector_size", &[bytes]) => {
                found.vector = self.positive(bytes, &name).map(|n| (VectorSize::Bytes(n), span))
            }
            ("opencl_unroll_hint", []) => found.unroll = Some((Unroll::Enable, span)),
            ("opencl_unroll_hint", &[times]) => {
                found.unroll = self.positive(times, &name).map(|n| (Unroll::times(n), span))
            }
            ("reqd_work_group_size", &[x, y, z]) => {
                found.kernel_attributes.required_size = self.extent([x, y, z], &name)
            }
            ("work_group_size_hint", &[x, y, z]) => found.kernel_attributes.size_hint = self.extent([x, y, z], &name),
            ("intel_reqd_sub_group_size", &[size]) => {
                found.kernel_attributes.sub_group_size = self.positive(size, &name)
            }
            ("vec_type_hint", &[argument]) => found.kernel_attributes.vector_type = self.vector_hint(argument),
            _ => self.other_attribute(&name, span, arguments.len(), found),
        }
        if found.kernel_attributes != kernel_attributes {
            found.kernel_only = Some((symbol, span));
        }
    }

    fn other_attribute(&mut self, name: &str, span: Span, arguments: usize, found: &mut Attributes) {
        let is_in = |list: &str| list.split(' ').any(|known| known == name);
        let flags = FLAGS.iter().find(|(known, _)| *known == name);
        if let Some(&(_, flags)) = flags.filter(|_| arguments == 0) {
            found.flags |= flags;
        } else if flags.is_some() || is_in(HANDLED) {
            let wanted = match name {
                _ if flags.is_some() => 0,
                "reqd_work_group_size" | "work_group_size_hint" => 3,
                "packed" | "unused" | "nosvm" => 0,
                _ => 1,
            };
            self.report(
                &rules::INVALID_ATTRIBUTE,
                span,
                format!("`{name}` takes {}, not {arguments}", count(wanted, "argument")),
            );
        } else if is_in(REFUSED) {
            self.report(&rules::NOT_SUPPORTED, span, format!("clspir does not support the attribute `{name}`"));
        } else if !is_in(HINTS) && space_of(name).is_none() {
            let known = HANDLED.split(' ').chain(HINTS.split(' ')).chain(FLAGS.map(|(name, _)| name));
            let spelling = nearest(name, known).map(str::to_owned);
            let warning =
                self.report(&warnings::UNKNOWN_ATTRIBUTE, span, format!("unknown attribute `{name}` is ignored"));
            suggest_spelling(warning, span.start.spanning(name.len()), spelling);
        }
    }

    /// To `_Alignas`, which `takes_zero`, zero means no alignment.
    fn alignment(&mut self, argument: ast::ExprId, takes_zero: bool) -> Option<u32> {
        let value = self.integer_constant(argument, "an alignment").filter(|&value| !(takes_zero && value == 0))?;
        if !(1..=MAX_ALIGNMENT).contains(&value) || value.count_ones() != 1 {
            let message = format!("an alignment must be a power of two up to {MAX_ALIGNMENT}, not {value}");
            self.report(&rules::INVALID_ATTRIBUTE, self.ast.exprs[argument].span, message);
            return None;
        }
        Some(value as u32)
    }

    pub fn positive(&mut self, argument: ast::ExprId, attribute: &str) -> Option<u32> {
        let value = self.integer_constant(argument, &format!("the argument of `{attribute}`"))?;
        let fitting = u32::try_from(value).ok().filter(|&value| value > 0);
        if fitting.is_none() {
            let message = format!("`{attribute}` takes a number from 1 to {}, not {value}", u32::MAX);
            self.report(&rules::INVALID_ATTRIBUTE, self.ast.exprs[argument].span, message);
        }
        fitting
    }

    fn extent(&mut self, [x, y, z]: [ast::ExprId; 3], attribute: &str) -> Option<[u32; 3]> {
        Some([self.positive(x, attribute)?, self.positive(y, attribute)?, self.positive(z, attribute)?])
    }

    fn vector_hint(&mut self, argument: ast::ExprId) -> Option<Type> {
        let ast::Expr { kind, span } = self.ast.exprs[argument];
        let ty =
            if let ExprKind::TypeTrait(_, TypeOrExpr::Type(name)) = kind { self.type_name(name) } else { Type::VOID };
        if !ty.is_error() && self.types().components(ty).is_none_or(|(scalar, _)| scalar == Scalar::Bool) {
            self.report(&rules::INVALID_ATTRIBUTE, span, "`vec_type_hint` takes a scalar or vector type");
            return None;
        }
        Some(ty.unqualified())
    }

    /// Checks `nosvm`, and makes the declared type a vector if an attribute asks for it.
    pub(super) fn apply_type_attributes(&mut self, declared: &mut Declared) {
        let is_pointer = self.types().pointee(declared.ty).is_some();
        if let Some(name) =
            declared.name.filter(|_| is_pointer && declared.attributes.local_flags.contains(LocalFlags::NO_SVM))
        {
            self.require(Requirement::since(Version::V2_0), name.span, |_| "`nosvm`".to_owned());
        }
        let Some((size, span)) = declared.attributes.vector.filter(|_| !declared.ty.is_error()) else { return };
        let Some(scalar) = self.types().scalar(declared.ty).filter(|&scalar| scalar != Scalar::Bool) else {
            let message = format!("there are no vectors of {}", self.show(declared.ty));
            return declared.ty = self.reject_type(&rules::INVALID_ATTRIBUTE, span, message);
        };
        let lanes = match size {
            VectorSize::Components(lanes) => lanes,
            VectorSize::Bytes(bytes) if bytes % scalar.size() == 0 => bytes / scalar.size(),
            VectorSize::Bytes(_) => 0,
        };
        declared.ty = if (2..=MAX_LANES).contains(&lanes.into()) {
            self.unit.types.numeric(scalar, lanes as u8).qualified_as(declared.ty)
        } else {
            self.reject_type(&rules::NOT_SUPPORTED, span, format!("a vector must have 2 to {MAX_LANES} whole lanes"))
        };
    }

    pub(super) fn refuse_kernel_attributes(&mut self, attributes: &Attributes) {
        if let Some((name, span)) = attributes.kernel_only {
            self.report(&rules::INVALID_ATTRIBUTE, span, format!("{} applies only to kernels", self.quote(name)));
        }
    }

    /// The unroll hint among the attributes of a statement.
    pub fn statement_attributes(&mut self, list: List<Specifier>) -> Option<(Unroll, Span)> {
        let mut found = Attributes::default();
        self.attributes(list, &mut found);
        self.refuse_kernel_attributes(&found);
        found.unroll
    }
}
