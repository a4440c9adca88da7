//! The built-in functions as the specification presents them.

use strum::VariantNames;

use super::{NameKind, SemanticModel, Signature};
use crate::base::Interner;
use crate::builtins::{self, Entry, Form, Function, Library, Overload};
use crate::hir::{BuiltinId, Intrinsic};
use crate::options::Options;
use crate::sema::intrinsic_requirement;
use crate::target::{Requirement, Version};
use crate::types::{Type, Types};

/// The built-ins under one set of options, with types of their own.
pub struct Catalog<'a> {
    options: &'a Options,
    library: Library,
    pub types: Types,
    names: Interner,
}

impl<'a> Catalog<'a> {
    pub fn new(options: &'a Options) -> Self {
        let mut names = Interner::default();
        Self { options, library: Library::default(), types: Types::new(options.target.address_bits, &mut names), names }
    }

    /// Includes the overloads that the options make unavailable.
    pub fn overloads(&mut self, form: Form) -> Vec<Overload> {
        self.library.expand(form, self.options, &mut self.types, &mut self.names).collect()
    }

    fn is_available(&mut self, form: Form) -> bool {
        let mut overloads = self.library.expand(form, self.options, &mut self.types, &mut self.names);
        overloads.any(|overload| self.options.meets(overload.requirement))
    }

    /// The available forms, or all forms if none is available.
    pub fn forms(&mut self, function: Function) -> Vec<Form> {
        let forms: Vec<_> = function.forms().filter(|&form| self.is_available(form)).collect();
        if forms.is_empty() { function.forms().collect() } else { forms }
    }

    /// The least that any use of the built-in `name` requires.
    pub fn requirement(&mut self, name: &str) -> Option<Requirement> {
        match builtins::find(name) {
            Some(Entry::Type(ty) | Entry::Reinterpret(ty)) => Some(ty.requirement()),
            Some(Entry::Constant(constant)) => Some(constant.requirement()),
            Some(Entry::Function(function)) => {
                let form = function.forms().find(|&form| self.is_available(form)).or(function.forms().next())?;
                let needs = self.overloads(form).into_iter().map(|overload| overload.requirement);
                needs.min_by_key(|&needed| (!self.options.meets(needed), needed.features().iter().count()))
            }
            None => name.parse().ok().map(intrinsic_requirement),
        }
    }

    /// The form of the overload that a call in `model` has chosen, and what that overload requires.
    pub fn chosen_form(&mut self, model: &SemanticModel, id: BuiltinId) -> Option<(Form, Requirement)> {
        let (builtin, types) = (&model.unit.builtins[id], &model.unit.types);
        let Entry::Function(function) = builtins::find(&model.cx.names[builtin.name])? else { return None };
        // The two tables of types share no ids, so types are compared by their spellings.
        let spell = |&ty: &Type| model.declare(types.canonical_unqualified(ty), "");
        let wanted: Vec<_> = types.signature(builtin.signature).parameters.iter().map(spell).collect();
        function.forms().find_map(|form| {
            let overloads = self.overloads(form);
            let spell = |&ty: &Type| self.types.display(self.types.canonical_unqualified(ty), &self.names);
            let is_chosen = |it: &&Overload| it.parameters.iter().map(spell).eq(wanted.iter().map(String::as_str));
            Some((form, overloads.iter().find(is_chosen)?.requirement))
        })
    }

    /// Each way to call the built-in `name`, once.
    pub fn signatures(&mut self, name: &str) -> Vec<Signature> {
        match (builtins::find(name), name.parse()) {
            (Some(Entry::Function(function)), _) => distinct_signatures(name, self.forms(function)),
            (Some(Entry::Reinterpret(_)), _) => {
                vec![Signature::new(&format!("{} {name}", name.trim_start_matches("as_")), ["gentype x"])]
            }
            (None, Ok(intrinsic)) => {
                let (result, lists, _) = describe_intrinsic(intrinsic);
                lists
                    .iter()
                    .map(|list| Signature::new(&format!("{result}{name}"), list.split_terminator(", ")))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

pub fn distinct_signatures(name: &str, forms: impl IntoIterator<Item = Form>) -> Vec<Signature> {
    let mut signatures = Vec::new();
    for form in forms {
        let signature = Signature::new(&format!("{} {name}", form.result()), form.parameters());
        if !signatures.contains(&signature) {
            signatures.push(signature);
        }
    }
    signatures
}

pub fn names() -> impl Iterator<Item = &'static str> {
    builtins::names().chain(Intrinsic::VARIANTS.iter().copied())
}

pub fn kind(name: &str) -> Option<NameKind> {
    match builtins::find(name) {
        Some(Entry::Type(_)) => Some(NameKind::Type),
        Some(Entry::Constant(_)) => Some(NameKind::Enumerator),
        Some(Entry::Function(_) | Entry::Reinterpret(_)) => Some(NameKind::Function),
        None => name.parse::<Intrinsic>().ok().map(|_| NameKind::Function),
    }
}

pub fn summary(name: &str) -> Option<&'static str> {
    builtins::summary(name).or_else(|| Some(describe_intrinsic(name.parse().ok()?).2))
}

/// A sentence on what `requirement` asks for, unless every device has it.
pub fn needs(requirement: Requirement, options: &Options) -> Option<String> {
    if !options.meets(requirement) {
        return Some(format!("Not available here: it requires {}.", options.explain_unmet(requirement).needs));
    }
    let version = Some(requirement.version()).filter(|&version| version > Version::V1_0);
    let mut needs: Vec<_> = version.iter().map(|version| format!("OpenCL C {version}")).collect();
    needs.extend(requirement.features().iter().map(|feature| format!("`{feature}`")));
    needs.extend(requirement.includes(Requirement::SUB_GROUPS).then(|| "sub-groups".to_owned()));
    (!needs.is_empty()).then(|| format!("Requires {}.", needs.join(" and ")))
}

/// The result, the parameter lists and the summary of a built-in that `headers/` cannot describe.
fn describe_intrinsic(intrinsic: Intrinsic) -> (&'static str, &'static [&'static str], &'static str) {
    use Intrinsic::*;
    const PACKET: &[&str] =
        &["pipe gentype p, gentype *ptr", "pipe gentype p, reserve_id_t id, uint index, gentype *ptr"];
    const ENQUEUE: &[&str] = &[
        "queue_t queue, kernel_enqueue_flags_t flags, ndrange_t range, block, ...",
        "queue_t queue, kernel_enqueue_flags_t flags, ndrange_t range, uint count, const clk_event_t *wait_list, \
         clk_event_t *event, block, ...",
    ];
    const RANGE: &[&str] = &["ndrange_t range, block"];
    match intrinsic {
        Printf => ("int ", &["constant char *format, ..."], "Writes formatted text to the host's standard output."),
        ToGlobal => ("global gentype *", &["gentype *ptr"], "The pointer as a `global` one, or null if it is not."),
        ToLocal => ("local gentype *", &["gentype *ptr"], "The pointer as a `local` one, or null if it is not."),
        ToPrivate => ("private gentype *", &["gentype *ptr"], "The pointer as a `private` one, or null if it is not."),
        ReadPipe => ("int ", PACKET, "Reads a packet from a pipe. Returns 0 on success."),
        WritePipe => ("int ", PACKET, "Writes a packet to a pipe. Returns 0 on success."),
        ReserveReadPipe
        | ReserveWritePipe
        | WorkGroupReserveReadPipe
        | WorkGroupReserveWritePipe
        | SubGroupReserveReadPipe
        | SubGroupReserveWritePipe => {
            ("reserve_id_t ", &["pipe gentype p, uint num_packets"], "Reserves consecutive packets of a pipe.")
        }
        CommitReadPipe
        | CommitWritePipe
        | WorkGroupCommitReadPipe
        | WorkGroupCommitWritePipe
        | SubGroupCommitReadPipe
        | SubGroupCommitWritePipe => {
            ("void ", &["pipe gentype p, reserve_id_t id"], "Commits a reservation of packets.")
        }
        GetPipeNumPackets => ("uint ", &["pipe gentype p"], "How many packets a pipe holds at this moment."),
        GetPipeMaxPackets => ("uint ", &["pipe gentype p"], "How many packets a pipe can hold."),
        EnqueueKernel => ("int ", ENQUEUE, "Enqueues a block to run as a kernel over an NDRange."),
        GetKernelWorkGroupSize => ("uint ", &["block"], "The largest work-group that can run a block."),
        GetKernelPreferredWorkGroupSizeMultiple => {
            ("uint ", &["block"], "The preferred multiple of the work-group size for a block.")
        }
        GetKernelSubGroupCountForNdrange => ("uint ", RANGE, "How many sub-groups each work-group would have."),
        GetKernelMaxSubGroupSizeForNdrange => ("uint ", RANGE, "The largest sub-group that a block would run in."),
        Unreachable => ("void ", &[""], "Tells the compiler that this point is never reached."),
        Trap => ("void ", &[""], "Stops the program."),
        Memcpy => ("void *", &["void *to, const void *from, size_t size"], "Copies bytes."),
        Memset => ("void *", &["void *to, uchar value, size_t size"], "Fills bytes with one value."),
    }
}
