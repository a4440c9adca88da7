//! Inline assembly, from GCC's notation to LLVM's.
//!
//! The outputs become the result of a call, as a struct if there are several. An operand that is both read and written
//! gets a second constraint after the inputs, which ties it to its output.

use std::fmt::Write;

use super::BodyBuilder;
use crate::diagnostic::Diagnostic;
use crate::hir::{self, AsmOperand};
use crate::ir::{self, Op, TypeKind, Value};
use crate::lower::rules;
use crate::source::Span;
use crate::target::Abi;

/// The location and message of an error.
type AsmError = (Span, String);

impl BodyBuilder<'_, '_> {
    #[cold]
    pub fn asm(&mut self, asm: &hir::Asm, span: Span) {
        let target = self.parent.options.target;
        if target.abi == Abi::Spir {
            let message = format!("inline assembly is not supported on the target `{}`", target.name);
            let error = self.parent.errors.push_mut(Diagnostic::new(&rules::INLINE_ASM, span, message));
            error.help("name the GPU that it is for with `--target` or `-mcpu`, or leave it out under `#if`");
        } else if let Err((span, message)) = self.call_asm(asm, span) {
            self.parent.errors.push(Diagnostic::new(&rules::ASM_OPERAND, span, message));
        }
    }

    fn call_asm(&mut self, asm: &hir::Asm, span: Span) -> Result<(), AsmError> {
        let template = self.template(asm).map_err(|message| (span, message))?;
        let (mut constraints, mut lvalues, mut results, mut tied) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (number, output) in asm.outputs.iter().enumerate() {
            let class = output.constraint.trim_start_matches(['=', '+', '&']);
            let early = if output.constraint.contains('&') { "&" } else { "" };
            constraints.push(format!("={early}{}", self.constraint(output, class, false)?));
            results.push(self.parent.value_type(self.ty(output.value)));
            let lvalue = lvalues.push_mut(self.lvalue(output.value));
            if output.constraint.starts_with('+') {
                tied.push((number, self.read(lvalue)));
            }
        }
        let mut arguments = Vec::new();
        for input in &asm.inputs {
            let class = input.constraint.trim_start_matches('%');
            let Some(number) = self.operand_number(&asm.outputs, class) else {
                self.require_scalar(input)?;
                let value = *arguments.push_mut(self.value(input.value));
                constraints.push(self.constraint(input, class, value.constant().is_some())?);
                continue;
            };
            let is_taken = asm.outputs[number].constraint.starts_with('+') || constraints.contains(&number.to_string());
            arguments.push(self.tied_value(input, &asm.outputs[number], is_taken)?);
            constraints.push(number.to_string());
        }
        constraints.extend(tied.iter().map(|(number, _)| number.to_string()));
        arguments.extend(tied.iter().map(|&(_, value)| value));
        for clobber in &asm.clobbers {
            if clobber.is_empty() || !is_register_name(clobber) {
                return Err((
                    span,
                    format!("invalid clobber `{}`; expected a register or `memory`", clobber.escape_debug()),
                ));
            }
            constraints.push(format!("~{{{clobber}}}"));
        }

        let parameters = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let module = &mut self.parent.module;
        let result = match results[..] {
            [] => ir::Type::VOID,
            [only] => only,
            _ => module.types.intern(TypeKind::Struct(ir::Fields { types: results[..].into(), is_packed: false })),
        };
        let ty = module.types.intern(TypeKind::Function(ir::Signature { result, parameters, is_variadic: false }));
        let has_side_effects = asm.is_volatile || results.is_empty();
        let id = module.asms.push(ir::Asm { ty, template, constraints: constraints.join(","), has_side_effects });
        module.functions[self.function].attributes |= ir::Asm::ATTRIBUTES;
        let arguments = self.ssa.operands.add(arguments);
        let all = self.ssa.push(Op::Asm(id, arguments), result);
        for ((lvalue, &ty), field) in lvalues.iter().zip(&results).zip(0..) {
            let value = if results.len() == 1 { all } else { self.ssa.push(Op::ExtractValue(all, field), ty) };
            self.write(lvalue, value);
        }
        Ok(())
    }

    fn error_at(&self, operand: &AsmOperand, message: impl Into<String>) -> AsmError {
        (self.body.exprs[operand.value].span, message.into())
    }

    fn require_scalar(&self, operand: &AsmOperand) -> Result<(), AsmError> {
        match self.types.is_aggregate(self.ty(operand.value)) {
            true => Err(self.error_at(operand, "an `asm` operand cannot be a struct, a union or an array")),
            false => Ok(()),
        }
    }

    /// LLVM's spelling of `class`, which is a constraint without its modifiers.
    fn constraint(&self, operand: &AsmOperand, class: &str, is_constant: bool) -> Result<String, AsmError> {
        self.require_scalar(operand)?;
        let target = self.parent.options.target;
        let [registers, constants] = target.asm_constraints;
        let named = class.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        if target.abi == Abi::Amd && named.is_some_and(|name| !name.is_empty() && is_register_name(name)) {
            return Ok(class.to_owned());
        }
        let (mut rest, mut translated, mut is_met) = (class, String::new(), false);
        while let Some(known) = registers.iter().chain(constants).find(|&known| rest.starts_with(known)) {
            translated.extend([if known.len() > 1 { "^" } else { "" }, known]);
            is_met |= is_constant || registers.contains(known);
            rest = &rest[known.len()..];
        }
        let shown = class.escape_debug();
        if !rest.is_empty() || class.is_empty() {
            let choices = [registers, constants].concat().join("`, `");
            Err(self.error_at(
                operand,
                format!("invalid constraint `{shown}` for `{}`; expected one of `{choices}`", target.name),
            ))
        } else if is_met {
            Ok(translated)
        } else {
            Err(self.error_at(operand, format!("the constraint `{shown}` takes only a constant input")))
        }
    }

    /// The value of an input that shares the register of `output`, converted to the output's type.
    fn tied_value(&mut self, input: &AsmOperand, output: &AsmOperand, is_taken: bool) -> Result<Value, AsmError> {
        self.require_scalar(input)?;
        let (value, from, to) = (self.value(input.value), self.ty(input.value), self.ty(output.value));
        if is_taken {
            Err(self.error_at(input, "more than one input is tied to the same output"))
        } else if self.types.is_integer(from) && self.types.is_integer(to) {
            Ok(self.convert_number(value, self.numeric(from).0, self.numeric(to)))
        } else if self.type_of(value) == self.parent.value_type(to) {
            Ok(value)
        } else {
            Err(self.error_at(input, "this input is tied to an output of another type"))
        }
    }

    /// The position of the operand that `reference` names, which is a number or `[name]`.
    fn operand_number<'o>(&self, operands: impl IntoIterator<Item = &'o AsmOperand>, reference: &str) -> Option<usize> {
        let (number, name) = (reference.parse().ok(), reference.strip_prefix('[').and_then(|it| it.strip_suffix(']')));
        operands.into_iter().enumerate().position(|(position, operand)| {
            number == Some(position) || operand.name.is_some_and(|own| name == Some(&self.parent.cx.names[own]))
        })
    }

    fn template(&self, asm: &hir::Asm) -> Result<String, String> {
        let escaped = asm.template.replace('$', "$$");
        // In GCC's basic form, which has no operands, `%` is an ordinary character.
        if asm.outputs.is_empty() && asm.inputs.is_empty() {
            return Ok(escaped.replace("%%", "%").replace("%=", "${:uid}"));
        }
        let (mut rest, mut template) = (escaped.as_str(), String::new());
        while let Some((before, after)) = rest.split_once('%') {
            template.push_str(before);
            if after.starts_with(['%', '{', '|', '}', '=']) {
                template.push_str(if after.starts_with('=') { "${:uid}" } else { &after[..1] });
                rest = &after[1..];
                continue;
            }
            let (modifier, after) = after.split_at(after.starts_with(|first: char| first.is_ascii_alphabetic()).into());
            let length = match after.starts_with('[') {
                true => after.find(']').map_or(0, |end| end + 1),
                false => after.bytes().take_while(u8::is_ascii_digit).count(),
            };
            let reference = &after[..length];
            let Some(number) = self.operand_number(asm.outputs.iter().chain(&asm.inputs), reference) else {
                let word = after.split(|next: char| !next.is_ascii_alphanumeric()).next().unwrap_or_default();
                let shown = if reference.is_empty() { word } else { reference }.escape_debug();
                return Err(format!("invalid operand reference `%{modifier}{shown}`; write `%%` for a percent sign"));
            };
            _ = write!(template, "${{{number}{}{modifier}}}", if modifier.is_empty() { "" } else { ":" });
            rest = &after[length..];
        }
        Ok(template + rest)
    }
}

fn is_register_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_%[:]".contains(&byte))
}
