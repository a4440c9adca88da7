//! Variables, functions and kernels, with their linkage and attributes.

use std::mem::replace;

use rustc_hash::FxHashMap;
use spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, FunctionParameterAttribute, LinkageType, Op,
    StorageClass,
};

use super::builtins::Mapping;
use super::section::{Each, Id, Mask, Named, Section};
use super::types::{Ty, storage};
use super::writer::{Value, Writer};
use super::{MAX_PARAMETERS, Problem};
use crate::base::{Id as _, OrderedMap, OrderedSet};
use crate::ir::{
    self, ArgumentQualifiers, Attributes, Constant, ConstantKind, Function, FunctionId, GlobalId, Kernel, Linkage,
    Module, Parameter, ParameterAttributes, Role, Type,
};

pub struct Symbols {
    globals: Vec<Progress>,
    functions: Vec<Option<Id>>,
    /// How each built-in is written, once it has been called.
    pub mappings: Vec<Option<Mapping>>,
    inputs: OrderedMap<BuiltIn, Value>,
    /// The function or variable being written.
    user: Option<Id>,
    /// What each function or variable mentions, built-in variables aside.
    uses: FxHashMap<Id, Vec<Use>>,
}

#[derive(Clone, Copy)]
enum Progress {
    Unseen,
    Initializing,
    Declared(Value),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use {
    Function(Id),
    Variable(Id),
}

impl Symbols {
    pub fn new(module: &Module) -> Self {
        Self {
            globals: vec![Progress::Unseen; module.globals.len()],
            functions: vec![None; module.functions.len()],
            mappings: vec![None; module.functions.len()],
            inputs: OrderedMap::default(),
            user: None,
            uses: FxHashMap::default(),
        }
    }

    fn note(&mut self, used: Use) {
        self.user.into_iter().for_each(|user| self.uses.entry(user).or_default().push(used));
    }

    fn variables_reached(&self, kernel: Id) -> impl Iterator<Item = Id> {
        let mut reached = OrderedSet::from_iter([Use::Function(kernel)]);
        let mut next = 0;
        while let Some(&(Use::Function(user) | Use::Variable(user))) = reached.get_index(next) {
            reached.extend(self.uses.get(&user).into_iter().flatten().copied());
            next += 1;
        }
        reached.into_iter().filter_map(|used| if let Use::Variable(id) = used { Some(id) } else { None })
    }
}

impl<'m> Writer<'m> {
    pub fn define_symbols(&mut self) {
        for (id, global) in self.module.globals.iter() {
            if global.initializer.is_some() && is_exported(global.linkage) {
                self.variable(id);
            }
        }
        for (id, function) in self.module.functions.iter() {
            let Some(body) = &function.body else { continue };
            self.symbols.user = None;
            let id = self.function(id);
            (self.symbol, self.symbols.user) = ((function.name.as_str(), function.span), Some(id));
            let kernel = if let Role::Kernel(kernel) = &function.role { Some(kernel) } else { None };
            let is_wrapped = kernel.is_some_and(|kernel| kernel.is_exported);
            let definition = if is_wrapped { self.id() } else { id };
            let (mut head, parameters) = self.function_head(definition, function);
            match kernel {
                Some(kernel) if !is_wrapped => self.kernel(id, function, kernel, &parameters),
                _ if is_exported(function.linkage) => self.link(definition, &function.name, LinkageType::Export),
                _ => {}
            }
            self.definitions.append(&mut head);
            self.body(function, body, parameters);
            self.definitions.op(Op::FunctionEnd, ());
            if let Some(kernel) = kernel.filter(|_| is_wrapped) {
                self.entry_point_wrapper(id, definition, function, kernel);
            }
            self.check_length(self.definitions.has_overflowed);
        }
    }

    /// An entry point can be neither exported nor called, so a kernel is an exported function and an entry point that
    /// calls it. Consumers know this form from the Khronos LLVM translator, and expect the function to come first.
    fn entry_point_wrapper(&mut self, id: Id, callee: Id, function: &Function, kernel: &Kernel) {
        let (mut wrapper, parameters) = self.function_head(id, function);
        self.kernel(id, function, kernel, &parameters);
        let void = self.ty(Type::VOID);
        wrapper.instruction(Op::Label, None, Some(self.id()), ());
        wrapper.instruction(Op::FunctionCall, Some(void.id), Some(self.id()), (callee, Each(parameters)));
        wrapper.op(Op::Return, ());
        wrapper.op(Op::FunctionEnd, ());
        self.definitions.append(&mut wrapper);
    }

    /// A pointer to a global, of the type that the IR gives it.
    pub fn address(&mut self, id: GlobalId) -> Value {
        let global = &self.module.globals[id];
        let (variable, ty) = (self.variable(id), self.ty(self.module.constants.type_of(global.address)));
        self.symbols.note(Use::Variable(variable.id));
        self.convert(Op::Bitcast, variable, ty)
    }

    fn variable(&mut self, id: GlobalId) -> Value {
        let global = &self.module.globals[id];
        let mut ty = self.ty(global.ty);
        match self.symbols.globals[id.index()] {
            Progress::Declared(variable) => return variable,
            Progress::Initializing => {
                return self.unsupported_value("an initializer that refers to its own variable", ty);
            }
            Progress::Unseen => self.symbols.globals[id.index()] = Progress::Initializing,
        }
        let (result, storage) = (self.id(), storage(global.space));
        let outer = (replace(&mut self.symbol, (&global.name, global.span)), self.symbols.user.replace(result));
        let was_in_initializer = replace(&mut self.constants.in_initializer, true);
        let initializer = global.initializer.filter(|&constant| self.module.constants[constant] != ConstantKind::Undef);
        let initializer = initializer.map(|constant| self.initializer(constant)).inspect(|value| ty = value.ty);
        self.check_length(self.globals.has_overflowed);
        ((self.symbol, self.symbols.user), self.constants.in_initializer) = (outer, was_in_initializer);

        let variable = self.declare_variable(result, storage, ty, initializer);
        self.name(result, &global.name);
        self.decorate(result, Decoration::Alignment, global.align.bytes());
        if global.is_constant {
            self.decorate(result, Decoration::Constant, ());
        }
        match global.initializer {
            None => self.link(result, &global.name, LinkageType::Import),
            Some(_) if is_exported(global.linkage) => self.link(result, &global.name, LinkageType::Export),
            Some(_) => {}
        }
        self.symbols.globals[id.index()] = Progress::Declared(variable);
        variable
    }

    fn declare_variable(&mut self, id: Id, storage: StorageClass, ty: Ty, initializer: Option<Value>) -> Value {
        let ty = self.pointer(storage, ty);
        self.globals.instruction(Op::Variable, Some(ty.id), Some(id), (storage, initializer));
        Value { id, ty }
    }

    /// The value of a built-in variable.
    pub fn input(&mut self, builtin: BuiltIn, ty: Ty) -> Value {
        let variable = self.symbols.inputs.get(&builtin).copied().unwrap_or_else(|| {
            let id = self.id();
            self.decorate(id, Decoration::BuiltIn, builtin);
            self.decorate(id, Decoration::Constant, ());
            self.declare_variable(id, StorageClass::Input, ty, None)
        });
        self.symbols.inputs.insert(builtin, variable);
        self.value(Op::Load, ty, variable)
    }

    /// The id of a function. One without a body is imported.
    pub fn function(&mut self, id: FunctionId) -> Id {
        let result = self.symbols.functions[id.index()].unwrap_or_else(|| {
            let (result, function) = (self.id(), &self.module.functions[id]);
            if function.body.is_none() {
                let (mut head, _) = self.function_head(result, function);
                head.op(Op::FunctionEnd, ());
                self.imports.append(&mut head);
                self.link(result, &function.name, LinkageType::Import);
            }
            result
        });
        self.symbols.functions[id.index()] = Some(result);
        self.symbols.note(Use::Function(result));
        result
    }

    /// The function that a constant points to, however it was cast.
    pub fn function_behind(&self, constant: Constant) -> Option<FunctionId> {
        match self.module.constants[constant] {
            ConstantKind::Function(function) => Some(function),
            ConstantKind::Cast(_, operand) => self.function_behind(operand),
            _ => None,
        }
    }

    fn function_head(&mut self, id: Id, function: &Function) -> (Section, Vec<Value>) {
        if self.module.types.signature(function.ty).is_some_and(|signature| signature.is_variadic) {
            self.unsupported("a variadic function");
        }
        if function.parameters.len() > MAX_PARAMETERS && !self.consumer.takes_more_parameters {
            self.report(Problem::TooManyParameters);
        }
        let has = |attribute| function.attributes.contains(attribute);
        let control = Mask([
            has(Attributes::ALWAYSINLINE).then_some(Named(1, "Inline")),
            has(Attributes::NOINLINE).then_some(Named(2, "DontInline")),
        ]);
        let mut head = Section::new(self.code.is_text);
        let result = self.parameter(id, function.result);
        head.instruction(Op::Function, Some(result.ty.id), Some(id), (control, self.ty(function.ty)));
        self.name(id, &function.name);
        let parameters = function.parameters.iter().map(|&parameter| {
            let id = self.id();
            let value = self.parameter(id, parameter);
            head.instruction(Op::FunctionParameter, Some(value.ty.id), Some(id), ());
            value
        });
        let parameters = parameters.collect();
        (head, parameters)
    }

    fn parameter(&mut self, id: Id, parameter: Parameter) -> Value {
        const ATTRIBUTES: [(ParameterAttributes, FunctionParameterAttribute); 5] = [
            (ParameterAttributes::ZEROEXT, FunctionParameterAttribute::Zext),
            (ParameterAttributes::SIGNEXT, FunctionParameterAttribute::Sext),
            (ParameterAttributes::NOALIAS, FunctionParameterAttribute::NoAlias),
            (ParameterAttributes::BYVAL, FunctionParameterAttribute::ByVal),
            (ParameterAttributes::SRET, FunctionParameterAttribute::Sret),
        ];
        for (_, attribute) in ATTRIBUTES.into_iter().filter(|&(flag, _)| parameter.attributes.contains(flag)) {
            self.decorate(id, Decoration::FuncParamAttr, attribute);
        }
        parameter.align.into_iter().for_each(|align| self.decorate(id, Decoration::Alignment, align.bytes()));
        let ty = self.ty(parameter.ty);
        self.typed(id, ty)
    }

    fn link(&mut self, id: Id, name: &str, kind: LinkageType) {
        self.require(Capability::Linkage);
        self.decorate(id, Decoration::LinkageAttributes, (name, kind));
    }

    fn kernel(&mut self, id: Id, function: &Function, kernel: &Kernel, parameters: &[Value]) {
        const HINTS: [Type; 7] = [Type::I8, Type::I16, Type::I32, Type::I64, Type::HALF, Type::FLOAT, Type::DOUBLE];
        let mut mode = |mode, values: Option<&[u32]>| {
            values.into_iter().for_each(|values| self.modes.op(Op::ExecutionMode, (id, mode, Each(values.to_vec()))));
        };
        let vector_type = kernel.vector_type.and_then(|(ty, _)| {
            let (component, components) = self.module.types.components(ty);
            let count = if components > 1 { u32::from(components) << 16 } else { 0 };
            Some(count | HINTS.iter().position(|&hint| hint == component)? as u32)
        });
        mode(ExecutionMode::LocalSize, kernel.required_size.as_ref().map(|size| &size[..]));
        mode(ExecutionMode::LocalSizeHint, kernel.size_hint.as_ref().map(|size| &size[..]));
        mode(ExecutionMode::VecTypeHint, vector_type.as_ref().map(std::slice::from_ref));
        mode(ExecutionMode::SubgroupSize, kernel.sub_group_size.as_ref().map(std::slice::from_ref));
        mode(ExecutionMode::ContractionOff, (!self.module.allows_contraction).then_some(&[]));
        if kernel.sub_group_size.is_some() {
            self.feature = "intel_reqd_sub_group_size";
            self.require(Capability::SubgroupDispatch);
        }
        self.argument_info(&function.name, &kernel.arguments, parameters);
    }

    /// SPIR-V has no place for the names and qualifiers of types, so runtimes look for them in these strings.
    fn argument_info(&mut self, kernel: &str, arguments: &[ir::Argument], parameters: &[Value]) {
        if arguments.is_empty() {
            return;
        }
        let (mut types, mut qualifiers) =
            (format!("kernel_arg_type.{kernel}."), format!("kernel_arg_type_qual.{kernel}."));
        for (argument, &parameter) in arguments.iter().zip(parameters) {
            self.name(parameter.id, &argument.name);
            if argument.qualifiers.contains(ArgumentQualifiers::VOLATILE) {
                self.decorate(parameter.id, Decoration::Volatile, ());
            }
            types.extend([&argument.type_name, ","]);
            qualifiers.extend([&argument.qualifiers.to_string(), ","]);
        }
        self.string(&types);
        self.string(&qualifiers);
    }

    /// Each lists the module's few built-in variables, and from version 1.4 on the other variables that it reaches.
    pub fn entry_points(&mut self) -> Section {
        let mut section = Section::new(self.code.is_text);
        for (function, id) in self.module.functions.values().iter().zip(&self.symbols.functions) {
            let (Role::Kernel(_), Some(_), &Some(id)) = (&function.role, &function.body, id) else { continue };
            let inputs = Each(self.symbols.inputs.values().copied());
            let others = self.allows(4).then(|| Each(self.symbols.variables_reached(id)));
            section.op(Op::EntryPoint, (ExecutionModel::Kernel, id, function.name.as_str(), inputs, others));
        }
        section
    }
}

/// SPIR-V has no weak symbols.
fn is_exported(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::External | Linkage::Weak)
}
