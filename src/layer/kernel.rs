//! Answers the queries about a kernel that a driver answers only for a program built from source.

use super::protocol::{KERNEL_ATTRIBUTES, encode, question};
use crate::ir::{self, Access, ArgumentQualifiers, Role};

/// The list of questions and answers in turn, for each kernel of `module`.
pub fn answers(module: &ir::Module, has_argument_info: bool) -> Vec<u8> {
    let mut items = Vec::new();
    for function in module.functions.values() {
        let Role::Kernel(kernel) = &function.role else { continue };
        let name = function.name.as_bytes();
        items.extend([question(name, KERNEL_ATTRIBUTES, None), string(&attributes(kernel, module))]);
        for (argument, index) in kernel.arguments.iter().zip(0..).filter(|_| has_argument_info) {
            for (query, answer) in argument_info(argument) {
                items.extend([question(name, query, Some(index)), answer]);
            }
        }
    }
    encode(items)
}

/// As `CL_KERNEL_ATTRIBUTES` spells them (API specification, 5.9.4).
fn attributes(kernel: &ir::Kernel, module: &ir::Module) -> String {
    let vector_type = |(ty, is_signed): (ir::Type, bool)| {
        let (element, count) = module.types.components(ty);
        let sign = if is_signed { "" } else { "u" };
        let (sign, scalar) = match element {
            ir::Type::I8 => (sign, "char"),
            ir::Type::I16 => (sign, "short"),
            ir::Type::I32 => (sign, "int"),
            ir::Type::I64 => (sign, "long"),
            ir::Type::HALF => ("", "half"),
            ir::Type::DOUBLE => ("", "double"),
            _ => ("", "float"),
        };
        format!("vec_type_hint({sign}{scalar}{})", if count > 1 { count.to_string() } else { String::new() })
    };
    let attributes = [
        kernel.required_size.map(|[x, y, z]| format!("reqd_work_group_size({x},{y},{z})")),
        kernel.size_hint.map(|[x, y, z]| format!("work_group_size_hint({x},{y},{z})")),
        kernel.vector_type.map(vector_type),
        kernel.sub_group_size.map(|size| format!("intel_reqd_sub_group_size({size})")),
    ];
    Vec::from_iter(attributes.into_iter().flatten()).join(" ")
}

/// Each query of `clGetKernelArgInfo`, with its answer. The numbers are those of `CL/cl.h`.
fn argument_info(argument: &ir::Argument) -> [(u32, Vec<u8>); 5] {
    let (global, local, constant, private) = (0x119b_u32, 0x119c, 0x119d, 0x119e);
    let space = [private, global, constant, local].get(argument.space as usize).copied().unwrap_or(private);
    let access: u32 = match argument.access {
        Some(Access::ReadOnly) => 0x11a0,
        Some(Access::WriteOnly) => 0x11a1,
        Some(Access::ReadWrite) => 0x11a2,
        None => 0x11a3,
    };
    let by_bit = [
        ArgumentQualifiers::CONST,
        ArgumentQualifiers::RESTRICT,
        ArgumentQualifiers::VOLATILE,
        ArgumentQualifiers::PIPE,
    ];
    let qualifiers: u64 =
        by_bit.into_iter().zip(0..).map(|(it, bit)| u64::from(argument.qualifiers.contains(it)) << bit).sum();
    [
        (0x1196, space.to_ne_bytes().into()),
        (0x1197, access.to_ne_bytes().into()),
        (0x1198, string(&argument.type_name)),
        (0x1199, qualifiers.to_ne_bytes().into()),
        (0x119a, string(&argument.name)),
    ]
}

fn string(text: &str) -> Vec<u8> {
    [text.as_bytes(), b"\0"].concat()
}
