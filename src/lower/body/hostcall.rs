//! `printf` under HIP, which sends a message to the host through AMD's device library.
//!
//! A message holds the format and then the arguments: each string with its bytes, and anything else in 64 bits. The
//! host formats as C does and knows no vectors, so the format is rewritten to print their components one by one.

use super::BodyBuilder;
use super::memory::Address;
use crate::hir::format::Specification;
use crate::hir::{self, Base, BinaryOp, Evaluator, ExprId};
use crate::ir::{self, Align, CastOp, Op, Value};
use crate::lower::builtins::Callee;
use crate::lower::types::space_of;
use crate::types::{Scalar, Space, Type};

/// How many numbers one call appends at most.
const NUMBERS_PER_CALL: usize = 7;

enum Part {
    /// A generic pointer, and the number of bytes with the final zero.
    String(Value, Value),
    Numbers(Vec<Value>),
}

/// The format in C's terms, and for each argument that it takes whether that is a string.
fn rewrite(format: &[u8]) -> (Vec<u8>, Vec<bool>) {
    // One character for each byte keeps any encoding as it is.
    let text: String = format.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
    let (mut rest, mut plain, mut are_strings) = (text.as_str(), String::new(), Vec::new());
    while let Some(start) = rest.find('%') {
        let specification = Specification::parse(&rest[start..]);
        let Specification { text, layout, length, letter, .. } = specification;
        plain.push_str(&rest[..start]);
        rest = &rest[start + text.len()..];
        match (specification.component_count(), letter) {
            (Some(components @ 2..), Some(letter)) => {
                let length = if specification.is_float() || length == "hl" { "" } else { length };
                plain.push_str(&vec![format!("{layout}{length}{letter}"); components.into()].join(","));
            }
            _ => plain.push_str(text),
        }
        are_strings.extend(layout.matches('*').map(|_| false));
        are_strings.extend((letter != Some('%')).then_some(letter == Some('s')));
    }
    (plain.chars().chain(rest.chars()).map(|character| character as u8).collect(), are_strings)
}

impl<'a> BodyBuilder<'a, '_> {
    pub fn hostcall_printf(&mut self, format: ExprId, arguments: &[ExprId]) -> Value {
        let Some(text) = self.known_string(format) else {
            let span = self.body.exprs[format].span;
            self.parent.report_unsupported(span, "a `printf` format that is not a string literal");
            return self.void_value();
        };
        let (text, are_strings) = rewrite(text);
        let (address, size) = (self.parent.text_address(&text), self.parent.size_constant(text.len() as u64 + 1));
        let bytes = self.parent.generic_bytes_type();
        let mut parts = vec![Part::String(self.cast_pointer(address.into(), bytes), size.into())];
        for (position, &argument) in arguments.iter().enumerate() {
            let ty = self.ty(argument);
            if self.types.is_aggregate(ty) {
                self.report_variadic_record(self.body.exprs[argument].span);
            } else if let Some(pointee) = self.types.pointee(ty).filter(|_| are_strings.get(position) == Some(&true)) {
                let pointer = self.value(argument);
                let size = match self.known_string(argument) {
                    Some(text) => self.parent.size_constant(text.len() as u64 + 1).into(),
                    None => self.string_size(pointer, space_of(pointee)),
                };
                parts.push(Part::String(self.cast_pointer(pointer, bytes), size));
            } else {
                for number in self.widened(argument) {
                    match parts.last_mut() {
                        Some(Part::Numbers(numbers)) if numbers.len() < NUMBERS_PER_CALL => numbers.push(number),
                        _ => parts.push(Part::Numbers(vec![number])),
                    }
                }
            }
        }

        let zero = self.parent.int(ir::Type::I64, 0).into();
        let mut message = self.call_library("__ockl_printf_begin", &[zero]);
        for (position, part) in parts.iter().enumerate() {
            let is_last = self.int32((position + 1 == parts.len()).into());
            message = match part {
                &Part::String(pointer, size) => {
                    self.call_library("__ockl_printf_append_string_n", &[message, pointer, size, is_last])
                }
                Part::Numbers(numbers) => {
                    let mut values = vec![message, self.int32(numbers.len() as u32)];
                    values.extend(
                        numbers.iter().chain(&[zero; NUMBERS_PER_CALL]).take(NUMBERS_PER_CALL).chain([&is_last]),
                    );
                    self.call_library("__ockl_printf_append_args", &values)
                }
            };
        }
        self.convert_number(message, Scalar::ULong, (Scalar::Int, 1))
    }

    fn call_library(&mut self, name: &str, arguments: &[Value]) -> Value {
        self.call_runtime(name, Callee::DeviceLibrary, ir::Type::I64, arguments)
    }

    /// The bytes of the literal that `pointer` is known to point into, up to the first zero.
    fn known_string(&self, pointer: ExprId) -> Option<&'a [u8]> {
        let unit = self.parent.unit;
        let hir::Value::Address(address) = (Evaluator { unit, body: self.body }).value(pointer)? else {
            return None;
        };
        let Base::String(string) = address.base else { return None };
        unit.strings[string].get(usize::try_from(address.offset).ok()?..)?.split(|&byte| byte == 0).next()
    }

    /// The number of bytes in a string with its final zero, and 0 for a null pointer.
    fn string_size(&mut self, pointer: Value, space: Space) -> Value {
        const SIZE: (Scalar, u8) = (Scalar::ULong, 1);
        let start = self.retyped(Address { pointer, space, align: Align::new(1) }, Type::CHAR);
        let (size, [again, end]) = (self.ssa.variable(ir::Type::I64), [(); 2].map(|()| self.ssa.block()));
        let [zero, one] = [0, 1].map(|number| self.parent.size_constant(number).into());
        self.ssa.write(size, zero);
        let (exists, body) = (self.is_nonzero(start.pointer, SIZE), self.ssa.block());
        self.branch(exists, body, end);
        self.ssa.resume(body);
        self.ssa.enter(again);
        let index = self.ssa.read(size);
        let pointer = self.offset_pointer(start.pointer, index);
        let byte = self.load(Address { pointer, ..start }, Type::CHAR);
        let next = self.arithmetic(BinaryOp::Add, SIZE, index, one);
        self.ssa.write(size, next);
        let continues = self.is_nonzero(byte, (Scalar::Char, 1));
        self.branch(continues, again, end);
        self.ssa.resume(end);
        self.ssa.read(size)
    }

    /// Each component of an argument as an `i64`. A floating one has the bits of a `double`.
    fn widened(&mut self, argument: ExprId) -> Vec<Value> {
        let value = self.value(argument);
        let Some((scalar, components)) = self.parent.components(self.ty(argument)) else {
            return vec![self.pointer_to_int(value, Scalar::ULong)];
        };
        let widen = |component| {
            let component = if components == 1 { value } else { self.extract_components(value, &[component]) };
            if !scalar.is_float() {
                return self.convert_number(component, scalar, (Scalar::Long, 1));
            }
            let double = self.convert_number(component, scalar, (Scalar::Double, 1));
            self.ssa.push(Op::Cast(CastOp::BitCast, double), ir::Type::I64)
        };
        (0..components).map(widen).collect()
    }
}
