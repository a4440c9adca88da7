//! The metadata of SPIR: versions, what the module uses, and the description of each kernel.
//!
//! The `khronos` dialect lists the kernels in `opencl.kernels`, each with named lists. The `clang` dialect attaches the
//! same lists to the function. A GPU target has those too, and of the rest only the language's version.

use super::ModuleBuilder;
use crate::ir::{self, Argument, Metadata, MetadataId, Role};
use crate::options::Flags;
use crate::target::{AMDGCN, Abi};

impl ModuleBuilder<'_> {
    fn text(&mut self, text: &str) -> MetadataId {
        self.module.metadata.intern(Metadata::String(text.into()))
    }

    fn wrap(&mut self, constant: ir::Constant) -> MetadataId {
        self.module.metadata.intern(Metadata::Constant(constant))
    }

    fn numbers(&mut self, numbers: impl IntoIterator<Item = u32>) -> Vec<MetadataId> {
        let mut number = |number: u32| {
            let constant = self.int(ir::Type::I32, number.into());
            self.wrap(constant)
        };
        numbers.into_iter().map(&mut number).collect()
    }

    fn node(&mut self, operands: impl IntoIterator<Item = MetadataId>) -> MetadataId {
        self.module.metadata.intern(Metadata::Node(operands.into_iter().collect()))
    }

    fn text_node<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) -> MetadataId {
        let texts: Vec<_> = texts.into_iter().map(|text| self.text(text)).collect();
        self.node(texts)
    }

    /// A distinct `llvm.loop` node.
    pub fn loop_metadata(&mut self, unroll: ir::Unroll) -> MetadataId {
        let (name, count) = match unroll {
            ir::Unroll::Enable => ("llvm.loop.unroll.enable", None),
            ir::Unroll::Disable => ("llvm.loop.unroll.disable", None),
            ir::Unroll::Times(count) => ("llvm.loop.unroll.count", Some(count)),
        };
        let (name, count) = (self.text(name), self.numbers(count));
        let hint = self.node([name].into_iter().chain(count));
        self.node([self.module.metadata.next_id(), hint])
    }

    pub fn add_metadata(&mut self) {
        let mut kernels = Vec::new();
        for id in self.module.functions.ids() {
            let Role::Kernel(kernel) = &self.module.functions[id].role else { continue };
            let lists = self.kernel_lists(&kernel.clone());
            if self.is_khronos() {
                let mut operands = vec![self.wrap(self.module.functions[id].address)];
                for (name, list) in lists {
                    let name = self.text(name);
                    operands.push(self.node([name].into_iter().chain(list)));
                }
                kernels.push(self.node(operands));
            } else {
                self.module.functions[id].metadata =
                    lists.into_iter().map(|(name, list)| (name, self.node(list))).collect();
            }
        }
        self.module.named_metadata =
            if self.options.target.abi == Abi::Spir { self.spir_metadata(kernels) } else { self.gpu_metadata() };
        self.module.files = std::mem::take(&mut self.files).into_iter().collect();
    }

    fn version_entry(&mut self, name: &'static str, version: u32) -> (&'static str, Vec<MetadataId>) {
        let version = self.numbers([version / 100, version / 10 % 10]);
        (name, vec![self.node(version)])
    }

    fn gpu_metadata(&mut self) -> Vec<(&'static str, Vec<MetadataId>)> {
        const MUST_AGREE: u32 = 1;
        let mut named = vec![self.version_entry("opencl.ocl.version", self.module.language_version)];
        if *self.options.target == AMDGCN {
            let mut flag = self.numbers([MUST_AGREE, self.options.code_object_version * 100]);
            flag.insert(1, self.text("amdhsa_code_object_version"));
            named.push(("llvm.module.flags", vec![self.node(flag)]));
        }
        named
    }

    fn spir_metadata(&mut self, kernels: Vec<MetadataId>) -> Vec<(&'static str, Vec<MetadataId>)> {
        let mut named = Vec::new();
        named.extend(self.is_khronos().then_some(("opencl.kernels", kernels)));
        named.extend(self.module.allows_contraction.then_some(("opencl.enable.FP_CONTRACT", Vec::new())));
        let language = self.module.language_version;
        named.push(self.version_entry("opencl.spir.version", language.clamp(120, 200)));
        named.push(self.version_entry("opencl.ocl.version", language));
        if self.type_cache.has_half && self.computes_with_half() {
            self.used.insert("cl_khr_fp16");
        }
        let (extensions, features): (Vec<_>, Vec<_>) = self.used.iter().partition(|name| name.starts_with("cl_khr_"));
        named.push(("opencl.used.extensions", vec![self.text_node(extensions)]));
        named.push(("opencl.used.optional.core.features", vec![self.text_node(features)]));
        named.push(("opencl.compiler.options", vec![self.text_node(self.options.compile_options.split_whitespace())]));
        named
    }

    /// Pointers to `half` need no extension.
    fn computes_with_half(&self) -> bool {
        let is_half = |ty| self.module.types.components(ty).0 == ir::Type::HALF;
        self.module.functions.values().iter().any(|function| {
            let mut insts = function.body.iter().flat_map(|body| body.insts.values());
            function.parameters.iter().any(|parameter| is_half(parameter.ty)) || insts.any(|inst| is_half(inst.ty))
        })
    }

    fn kernel_lists(&mut self, kernel: &ir::Kernel) -> Vec<(&'static str, Vec<MetadataId>)> {
        type Column = (&'static str, fn(&Argument) -> String);
        let columns: [Column; 5] = [
            ("kernel_arg_access_qual", |argument| argument.access.map_or("none".into(), |access| access.to_string())),
            ("kernel_arg_type", |argument| argument.type_name.clone()),
            ("kernel_arg_type_qual", |argument| argument.qualifiers.to_string()),
            ("kernel_arg_base_type", |argument| argument.base_type_name.clone()),
            ("kernel_arg_name", |argument| argument.name.clone()),
        ];
        let spaces = self.numbers(kernel.arguments.iter().map(|argument| argument.space.into()));
        let mut lists = vec![("kernel_arg_addr_space", spaces)];
        let count = if self.options.flags.contains(Flags::KERNEL_ARG_INFO) { 5 } else { 4 };
        for (name, column) in columns.into_iter().take(count) {
            lists.push((name, kernel.arguments.iter().map(|argument| self.text(&column(argument))).collect()));
        }
        lists.extend(kernel.required_size.map(|size| ("reqd_work_group_size", self.numbers(size))));
        lists.extend(kernel.size_hint.map(|size| ("work_group_size_hint", self.numbers(size))));
        if let Some((ty, is_signed)) = kernel.vector_type {
            let example = self.undef(ty);
            lists.push(("vec_type_hint", [vec![self.wrap(example)], self.numbers([is_signed.into()])].concat()));
        }
        lists.extend(kernel.sub_group_size.map(|size| ("intel_reqd_sub_group_size", self.numbers([size]))));
        lists
    }
}
