//! LLVM's assembly language, in today's syntax but with typed pointers.
//!
//! Parameters are named `%p0`, instructions `%v0` and blocks `b0`, each after its index.

use std::fmt::{self, Display, Formatter, from_fn};

use crate::base::Id;
use crate::ir::{
    Asm, Attributes, BlockId, Body, Constant, ConstantKind, Convention, Fields, Function, Global, Inst, Linkage,
    Metadata, MetadataId, Module, Op, Parameter, ParameterAttributes, Type, TypeKind, Value, ValueKind,
};

pub fn write(module: &Module) -> String {
    Printer { module }.to_string()
}

#[derive(Clone, Copy)]
struct Printer<'m> {
    module: &'m Module,
}

impl Display for Printer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let module = self.module;
        writeln!(f, "target datalayout = {}", quoted(module.data_layout.as_bytes()))?;
        writeln!(f, "target triple = {}\n", quoted(module.triple.as_bytes()))?;
        for (ty, kind) in module.types.iter() {
            match (kind, module.types.fields(ty)) {
                (TypeKind::Named(_), Some(fields)) => writeln!(f, "{} = type {}", self.ty(ty), self.fields(fields))?,
                (TypeKind::Named(_) | TypeKind::Opaque(_), _) => writeln!(f, "{} = type opaque", self.ty(ty))?,
                _ => {}
            }
        }
        module.globals.values().iter().try_for_each(|global| self.global(f, global))?;
        module.functions.values().iter().try_for_each(|function| self.function(f, function))?;
        writeln!(f)?;
        for (name, nodes) in &module.named_metadata {
            writeln!(f, "!{name} = {}", self.node(nodes))?;
        }
        for (id, metadata) in module.metadata.iter() {
            if let Metadata::Node(operands) = metadata {
                writeln!(f, "!{} = {}", id.index(), self.node(operands))?;
            }
        }
        Ok(())
    }
}

impl<'m> Printer<'m> {
    fn ty(self, ty: Type) -> impl Display {
        from_fn(move |f| self.write_type(f, ty))
    }

    fn write_type(self, f: &mut Formatter<'_>, ty: Type) -> fmt::Result {
        match &self.module.types[ty] {
            TypeKind::Void => f.write_str("void"),
            TypeKind::Int(bits) => write!(f, "i{bits}"),
            TypeKind::Half => f.write_str("half"),
            TypeKind::Float => f.write_str("float"),
            TypeKind::Double => f.write_str("double"),
            TypeKind::Vector(element, components) => write!(f, "<{components} x {}>", self.ty(*element)),
            TypeKind::Array(element, length) => write!(f, "[{length} x {}]", self.ty(*element)),
            TypeKind::Pointer(pointee, space) => write!(f, "{}{}*", self.ty(*pointee), address_space(" ", *space)),
            TypeKind::Named(id) => write!(f, "%{}", name(&self.module.types.structs[*id].name)),
            TypeKind::Struct(fields) => self.fields(fields).fmt(f),
            TypeKind::Opaque(opaque) => write!(f, "%{opaque}"),
            TypeKind::Function(signature) => {
                let parameters = list(signature.parameters.iter().map(|&ty| self.ty(ty)));
                write!(f, "{} ({parameters}{})", self.ty(signature.result), self.ellipsis(ty))
            }
        }
    }

    fn fields(self, fields: &'m Fields) -> impl Display {
        braces(fields.is_packed, list(fields.types.iter().map(move |&ty| self.ty(ty))))
    }

    /// What ends the parameters of a function type.
    fn ellipsis(self, ty: Type) -> &'static str {
        match self.module.types.signature(ty).filter(|signature| signature.is_variadic) {
            Some(signature) if signature.parameters.is_empty() => "...",
            Some(_) => ", ...",
            None => "",
        }
    }

    fn pointee(self, pointer: Type) -> impl Display {
        self.ty(self.module.types.pointee(pointer).map_or(Type::VOID, |(pointee, _)| pointee))
    }

    fn constant(self, constant: Constant) -> impl Display {
        from_fn(move |f| self.write_constant(f, constant))
    }

    fn typed_constant(self, constant: Constant) -> impl Display {
        from_fn(move |f| write!(f, "{} {}", self.ty(self.module.constants.type_of(constant)), self.constant(constant)))
    }

    fn write_constant(self, f: &mut Formatter<'_>, constant: Constant) -> fmt::Result {
        let Module { types, constants, globals, functions, .. } = self.module;
        let ty = constants.type_of(constant);
        let typed = |parts: &'m [Constant]| list(parts.iter().map(move |&part| self.typed_constant(part)));
        match &constants[constant] {
            ConstantKind::Undef => f.write_str("undef"),
            ConstantKind::Zero => f.write_str(if types.pointee(ty).is_some() { "null" } else { "zeroinitializer" }),
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => self.scalar(ty, *bits).fmt(f),
            ConstantKind::Aggregate(parts) => match types[ty] {
                TypeKind::Vector(..) => write!(f, "<{}>", typed(parts)),
                TypeKind::Array(..) => write!(f, "[{}]", typed(parts)),
                _ => braces(types.fields(ty).is_some_and(|fields| fields.is_packed), typed(parts)).fmt(f),
            },
            ConstantKind::Data(bytes) => match types.elements(ty, bytes) {
                (Type::I8, _) => write!(f, "c{}", quoted(bytes)),
                (ty, elements) => {
                    let element = |bits| from_fn(move |f| write!(f, "{} {}", self.ty(ty), self.scalar(ty, bits)));
                    write!(f, "[{}]", list(elements.map(element)))
                }
            },
            ConstantKind::Global(global) => write!(f, "@{}", name(&globals[*global].name)),
            ConstantKind::Function(function) => write!(f, "@{}", name(&functions[*function].name)),
            ConstantKind::Cast(op, operand) => write!(f, "{op} ({} to {})", self.typed_constant(*operand), self.ty(ty)),
            ConstantKind::Gep(parts) => {
                write!(f, "getelementptr ({}, {})", self.pointee(constants.type_of(parts[0])), typed(parts))
            }
        }
    }

    /// LLVM spells a `float` as the `double` of the same value.
    fn scalar(self, ty: Type, bits: u64) -> impl Display {
        from_fn(move |f| {
            let single = f32::from_bits(bits as u32);
            let double = match ty {
                Type::I1 => return (bits != 0).fmt(f),
                Type::HALF => return write!(f, "0xH{bits:04X}"),
                // A conversion may change the payload of a NaN.
                Type::FLOAT if single.is_nan() => {
                    f64::from_bits(bits >> 31 << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29)
                }
                Type::FLOAT => single.into(),
                Type::DOUBLE => f64::from_bits(bits),
                _ => return self.module.types.signed(ty, bits).fmt(f),
            };
            let is_plain = double == 0.0 || (1e-4..1e15).contains(&double.abs());
            if is_plain { write!(f, "{double:?}") } else { write!(f, "0x{:016X}", double.to_bits()) }
        })
    }

    fn node(self, operands: &'m [MetadataId]) -> impl Display {
        let operand = move |&id: &MetadataId| {
            from_fn(move |f| match &self.module.metadata[id] {
                Metadata::String(text) => write!(f, "!{}", quoted(text.as_bytes())),
                Metadata::Constant(constant) => self.typed_constant(*constant).fmt(f),
                Metadata::Node(_) => write!(f, "!{}", id.index()),
            })
        };
        from_fn(move |f| write!(f, "!{{{}}}", list(operands.iter().map(operand))))
    }

    fn global(self, f: &mut Formatter<'_>, global: &Global) -> fmt::Result {
        write!(f, "@{} =", name(&global.name))?;
        if global.linkage != Linkage::External || global.initializer.is_none() {
            write!(f, " {}", global.linkage)?;
        }
        let (mergeable, space) = (word(global.is_mergeable, " unnamed_addr"), address_space(" ", global.space));
        write!(
            f,
            "{mergeable}{space} {} {}",
            if global.is_constant { "constant" } else { "global" },
            self.ty(global.ty)
        )?;
        global.initializer.iter().try_for_each(|&initializer| write!(f, " {}", self.constant(initializer)))?;
        writeln!(f, ", align {}", global.align.bytes())
    }

    /// The attributes of a parameter or a result, each after a space.
    fn attributes(self, parameter: Parameter) -> impl Display {
        from_fn(move |f| {
            let typed = ParameterAttributes::BYVAL | ParameterAttributes::SRET | ParameterAttributes::BYREF;
            keywords(parameter.attributes - typed).fmt(f)?;
            for attribute in parameter.attributes & typed {
                write!(f, "{}({})", keywords(attribute), self.pointee(parameter.ty))?;
            }
            parameter.align.iter().try_for_each(|align| write!(f, " align {}", align.bytes()))
        })
    }

    /// What a function and its calls both have ahead of the result's type.
    fn head(self, function: &'m Function) -> impl Display {
        from_fn(move |f| {
            if function.convention != Convention::C {
                write!(f, " {}", function.convention)?;
            }
            self.attributes(function.result).fmt(f)
        })
    }

    /// What they both have after the parameters.
    fn tail(self, function: &'m Function) -> impl Display {
        from_fn(move |f| {
            let unknown = if self.module.is_spir() { Attributes::CONVERGENT } else { Attributes::empty() };
            keywords(function.attributes - unknown).fmt(f)?;
            let mut properties = function.properties.iter();
            properties
                .try_for_each(|(key, value)| write!(f, " {}={}", quoted(key.as_bytes()), quoted(value.as_bytes())))
        })
    }

    fn function(self, f: &mut Formatter<'_>, function: &'m Function) -> fmt::Result {
        f.write_str(if function.body.is_some() { "\ndefine" } else { "\ndeclare" })?;
        if function.linkage != Linkage::External {
            write!(f, " {}", function.linkage)?;
        }
        let parameters = list(function.parameters.iter().enumerate().map(|(index, &parameter)| {
            from_fn(move |f| {
                write!(f, "{}{}", self.ty(parameter.ty), self.attributes(parameter))?;
                function.body.iter().try_for_each(|_| write!(f, " %p{index}"))
            })
        }));
        write!(f, "{} {} @{}", self.head(function), self.ty(function.result.ty), name(&function.name))?;
        write!(f, "({parameters}{}){}", self.ellipsis(function.ty), self.tail(function))?;
        let Some(body) = &function.body else { return writeln!(f) };
        function.metadata.iter().try_for_each(|(kind, node)| write!(f, " !{kind} !{}", node.index()))?;
        f.write_str(" {")?;
        let mut loops = body.loops.iter().peekable();
        for (id, block) in body.blocks.iter() {
            write!(f, "\nb{}:", id.index())?;
            for inst in block.insts() {
                match body.insts[inst].ty {
                    Type::VOID => f.write_str("\n  ")?,
                    _ => write!(f, "\n  %v{} = ", inst.index())?,
                }
                self.instruction(f, function, body, body.insts[inst])?;
            }
            if let Some(hinted) = loops.next_if(|hinted| hinted.latch == id) {
                write!(f, ", !llvm.loop !{}", hinted.metadata.index())?;
            }
            writeln!(f)?;
        }
        f.write_str("}\n")
    }

    fn instruction(self, f: &mut Formatter<'_>, function: &Function, body: &Body, inst: Inst) -> fmt::Result {
        let module = self.module;
        let type_of = |value| module.type_of(function, body, value);
        let bare = |value: Value| {
            from_fn(move |f| match value.kind() {
                ValueKind::Inst(inst) => write!(f, "%v{}", inst.index()),
                ValueKind::Constant(constant) => self.write_constant(f, constant),
                ValueKind::Parameter(index) => write!(f, "%p{index}"),
            })
        };
        let typed = |value| from_fn(move |f| write!(f, "{} {}", self.ty(type_of(value)), bare(value)));
        let label = |block: BlockId| from_fn(move |f| write!(f, "label %b{}", block.index()));
        let ty = self.ty(inst.ty);
        match inst.op {
            Op::Alloca(align) => {
                let space = module.types.pointee(inst.ty).map_or(0, |(_, space)| space);
                write!(f, "alloca {}, align {}{}", self.pointee(inst.ty), align.bytes(), address_space(", ", space))
            }
            Op::Load { pointer, align, is_volatile } => {
                write!(f, "load{} {ty}, {}, align {}", word(is_volatile, " volatile"), typed(pointer), align.bytes())
            }
            Op::Store { value, pointer, align, is_volatile } => {
                let operands = list([value, pointer].map(typed));
                write!(f, "store{} {operands}, align {}", word(is_volatile, " volatile"), align.bytes())
            }
            Op::Gep { pointer, indices, is_inbounds } => {
                let operands = list([&pointer].into_iter().chain(&body.operands[indices]).map(|&value| typed(value)));
                write!(
                    f,
                    "getelementptr{} {}, {operands}",
                    word(is_inbounds, " inbounds"),
                    self.pointee(type_of(pointer))
                )
            }
            Op::Binary(op, flags, a, b) => write!(f, "{op}{} {}, {}", keywords(flags), typed(a), bare(b)),
            Op::Compare(predicate, a, b) => {
                write!(f, "{}cmp {predicate} {}, {}", if predicate.is_float() { "f" } else { "i" }, typed(a), bare(b))
            }
            Op::Cast(op, value) => write!(f, "{op} {} to {ty}", typed(value)),
            Op::Select(condition, a, b) => write!(f, "select {}", list([condition, a, b].map(typed))),
            Op::ExtractElement(vector, index) => write!(f, "extractelement {}", list([vector, index].map(typed))),
            Op::InsertElement(vector, component, index) => {
                write!(f, "insertelement {}", list([vector, component, index].map(typed)))
            }
            Op::Shuffle(a, b, mask) => write!(f, "shufflevector {}", list([a, b, mask.into()].map(typed))),
            Op::ExtractValue(aggregate, field) => write!(f, "extractvalue {}, {field}", typed(aggregate)),
            Op::Phi(incoming) => {
                let entry = |&(value, block): &(Value, BlockId)| {
                    from_fn(move |f| write!(f, "[ {}, %b{} ]", bare(value), block.index()))
                };
                write!(f, "phi {ty} {}", list(body.incoming[incoming].iter().map(entry)))
            }
            Op::Call(callee, arguments) => {
                let callee = &module.functions[callee];
                let arguments = list(body.operands[arguments].iter().enumerate().map(|(index, &value)| {
                    from_fn(move |f| match callee.parameters.get(index) {
                        Some(&formal) => write!(f, "{}{} {}", self.ty(formal.ty), self.attributes(formal), bare(value)),
                        None => typed(value).fmt(f),
                    })
                }));
                let ty = self.ty(if self.ellipsis(callee.ty).is_empty() { inst.ty } else { callee.ty });
                write!(f, "call{} {ty} @{}({arguments}){}", self.head(callee), name(&callee.name), self.tail(callee))
            }
            Op::Asm(asm, arguments) => {
                let asm = &module.asms[asm];
                let texts = list([&asm.template, &asm.constraints].map(|text| quoted(text.as_bytes())));
                let arguments = list(body.operands[arguments].iter().map(|&value| typed(value)));
                let effects = word(asm.has_side_effects, " sideeffect");
                write!(f, "call {ty} asm{effects} {texts}({arguments}){}", keywords(Asm::ATTRIBUTES))
            }
            Op::Jump(target) => write!(f, "br {}", label(target)),
            Op::Branch(condition, a, b) => write!(f, "br {}, {}, {}", typed(condition), label(a), label(b)),
            Op::Switch(value, switch) => {
                write!(f, "switch {}, {} [", typed(value), label(body.switches[switch].default))?;
                for &(case, target) in &body.switches[switch].cases {
                    write!(f, "\n    {}, {}", self.typed_constant(case), label(target))?;
                }
                f.write_str("\n  ]")
            }
            Op::Return(Some(value)) => write!(f, "ret {}", typed(value)),
            Op::Return(None) => f.write_str("ret void"),
            Op::Unreachable => f.write_str("unreachable"),
        }
    }
}

/// Items with commas between them. It can be displayed once.
fn list(items: impl IntoIterator<Item: Display>) -> impl Display {
    let items = std::cell::Cell::new(Some(items));
    from_fn(move |f| {
        let mut items = items.take().into_iter().flatten().enumerate();
        items.try_for_each(|(index, item)| write!(f, "{}{item}", word(index > 0, ", ")))
    })
}

fn word(holds: bool, word: &str) -> &str {
    if holds { word } else { "" }
}

/// The names of flags in lower case, each after a space.
fn keywords(flags: impl bitflags::Flags) -> impl Display {
    from_fn(move |f| flags.iter_names().try_for_each(|(name, _)| write!(f, " {}", name.to_ascii_lowercase())))
}

fn braces(is_packed: bool, contents: impl Display) -> impl Display {
    from_fn(move |f| write!(f, "{}{{ {contents} }}{}", word(is_packed, "<"), word(is_packed, ">")))
}

fn address_space(separator: &str, space: u8) -> impl Display {
    from_fn(move |f| if space == 0 { Ok(()) } else { write!(f, "{separator}addrspace({space})") })
}

fn quoted(bytes: &[u8]) -> impl Display {
    from_fn(move |f| {
        f.write_str("\"")?;
        bytes.iter().try_for_each(|&byte| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).fmt(f),
            _ => write!(f, "\\{byte:02X}"),
        })?;
        f.write_str("\"")
    })
}

fn name(name: &str) -> impl Display {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte))
        && !name.starts_with(|first: char| first.is_ascii_digit());
    from_fn(move |f| if is_plain { f.write_str(name) } else { quoted(name.as_bytes()).fmt(f) })
}
