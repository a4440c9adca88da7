//! Calls. `table` gives each built-in's operation a [`Mapping`], and the other files write the families of mappings.
//! A function without one, such as a vendor's built-in, is imported under its symbol.

mod atomics;
mod groups;
mod images;
mod numeric;
mod runtime;
mod table;

pub use images::addressing_mode;
pub use table::Mapping;

use spirv::{Op, OpenclStd100Op};

use super::body::{Values, memory_access};
use super::section::{Each, Operand};
use super::types::{Class, Ty};
use super::writer::{Value, Writer};
use crate::base::Id as _;
use crate::ir::{self, Align, Function, FunctionId, Intrinsic, Role, Sign};

/// A call of a built-in.
struct Call<'m> {
    callee: &'m Function,
    /// The arguments, as the IR has them and as they were written.
    operands: &'m [ir::Value],
    arguments: Values,
    signs: &'m [Sign],
    result: Ty,
    result_sign: Sign,
}

impl Call<'_> {
    fn rest(&self, first: usize) -> Each<impl Iterator<Item = Value>> {
        Each(self.arguments[first..].iter().copied())
    }

    /// The one of `choices` that suits the first argument.
    fn pick<T: Copy>(&self, [signed, unsigned, float]: [T; 3]) -> T {
        match self.signs.first() {
            Some(Sign::Signed) => signed,
            Some(Sign::Unsigned) => unsigned,
            _ => float,
        }
    }
}

impl<'m> Writer<'m> {
    fn mapping(&mut self, id: FunctionId) -> Mapping {
        *self.symbols.mappings[id.index()].get_or_insert_with(|| match &self.module.functions[id].role {
            Role::Builtin(builtin) => table::find(builtin.operation, builtin.parameters.len()),
            Role::Intrinsic(Intrinsic::Fmuladd) => Mapping::Standard([OpenclStd100Op::mad; 3]),
            Role::Intrinsic(intrinsic) => Mapping::Intrinsic(*intrinsic),
            Role::Plain | Role::Kernel(_) => Mapping::Call,
        })
    }

    /// Whether the call may become several blocks.
    pub fn call_may_branch(&mut self, callee: FunctionId, operands: &[ir::Value]) -> bool {
        match self.mapping(callee) {
            Mapping::CompareExchange => true,
            Mapping::Group(group) => group.cluster_size(operands).is_some_and(|size| self.known(size).is_none()),
            _ => false,
        }
    }

    /// Writes a call, and gives its value if it has one.
    pub fn call(&mut self, id: FunctionId, operands: &'m [ir::Value], result: Ty) -> Option<Value> {
        let callee = &self.module.functions[id];
        let (signs, result_sign) = match &callee.role {
            Role::Builtin(builtin) => {
                self.feature = &builtin.name;
                (&builtin.parameters[..], builtin.result)
            }
            _ => (&[][..], Sign::None),
        };
        let call = &Call { callee, operands, arguments: self.operands(operands), signs, result, result_sign };
        Some(match self.mapping(id) {
            Mapping::Call => {
                let callee = self.function(id);
                self.value(Op::FunctionCall, result, (callee, call.rest(0)))
            }
            Mapping::Intrinsic(intrinsic) => {
                self.intrinsic(call, intrinsic);
                return None;
            }
            Mapping::Core(op, capability) => {
                self.require(capability);
                return self.core(op, call, call.rest(0));
            }
            Mapping::Standard(ops) => self.component_wise(call, call.pick(ops)),
            Mapping::Memory(op, components, rounding) => {
                self.standard(op, result, (call.rest(0), components, rounding))
            }
            Mapping::Test(op) => self.test(op, call, call.rest(0)),
            Mapping::SignBits(op) => self.sign_bits(call, op),
            Mapping::Convert { saturates, rounding } => self.conversion(call, saturates, rounding),
            Mapping::Dot { accumulates, packed } => self.dot(call, accumulates, packed),
            Mapping::Input(builtin, capability) => {
                self.require(capability);
                self.input(builtin, result)
            }
            Mapping::Dimension(builtin, beyond) => self.dimension(call, builtin, beyond),
            Mapping::Clock(scope) => self.clock(call, scope),
            Mapping::Barrier(scope) => return self.barrier(call, scope),
            Mapping::Fence(order) => return self.fence(call, order),
            Mapping::FenceOf => self.fence_of(call),
            Mapping::ToSpace(storage) => self.value(Op::GenericCastToPtrExplicit, result, (call.rest(0), storage)),
            Mapping::LegacyAtomic(ops) => self.legacy_atomic(call, ops),
            Mapping::Atomic(ops) => return self.atomic(call, ops),
            Mapping::CompareExchange => self.compare_exchange(call),
            Mapping::Group(group) => return self.group(call, group),
            Mapping::AsyncCopy => self.async_copy(call),
            Mapping::Sampler => self.sampler(call),
            Mapping::ReadImage => self.read_image(call),
            Mapping::WriteImage => return self.write_image(call),
            Mapping::ImageSize(extent) => self.image_size(call, extent),
            Mapping::ImageEnum(op, first) => self.image_enum(call, op, first),
            Mapping::Range(dimensions) => return self.range(call, dimensions),
            Mapping::Block(op) => self.block_call(call, op),
        })
    }

    fn intrinsic(&mut self, call: &Call<'_>, intrinsic: Intrinsic) {
        match intrinsic {
            Intrinsic::Memcpy => {
                let [size, align, is_volatile] = [2, 3, 4].map(|position| self.known(call.operands[position]));
                // A constant size must not be zero.
                if size != Some(0) {
                    let access = memory_access(Align::new(align.unwrap_or(1) as u32), is_volatile != Some(0));
                    self.code.op(Op::CopyMemorySized, (Each(call.arguments[..3].iter().copied()), access));
                }
            }
            Intrinsic::Trap => self.unsupported("`__builtin_trap`"),
            Intrinsic::Memset | Intrinsic::Fmuladd => unreachable!("{intrinsic:?} is never written as such"),
        }
    }

    /// An instruction with the call's result, if it has one.
    fn core(&mut self, op: Op, call: &Call<'_>, operands: impl Operand) -> Option<Value> {
        if call.callee.result.ty == ir::Type::VOID {
            self.code.op(op, operands);
            return None;
        }
        Some(self.value(op, call.result, operands))
    }

    /// An instruction that gives `bool`s, where OpenCL C has 1 for a true scalar and -1 for a true component.
    fn test(&mut self, op: Op, call: &Call<'_>, operands: impl Operand) -> Value {
        let ty = self.bool(call.result.components);
        let holds = self.value(op, ty, operands);
        self.widen_bool(holds, call.result, call.result.components > 1)
    }

    /// One component of a vector, or a scalar as it is.
    fn component(&mut self, value: Value, component: u32) -> Value {
        let ty = self.with_components(value.ty, 1);
        if value.ty == ty { value } else { self.value(Op::CompositeExtract, ty, (value, component)) }
    }

    /// The same value in each of `components`, if it is a number.
    fn splat(&mut self, value: Value, components: u8) -> Value {
        if value.ty.components >= components || !matches!(value.ty.class, Class::Int | Class::Float) {
            return value;
        }
        let ty = self.with_components(value.ty, components);
        let first = self.construct(ty, &[value]);
        self.value(Op::VectorShuffle, ty, (first, first, Each(std::iter::repeat_n(0, components.into()))))
    }
}
