//! `--header`: a C and C++ header with a binary, and with what a host needs to load it and call its kernels.

use std::fmt::{self, Write};
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::cli::interface::Interface;
use crate::cli::output::HEADER_SIGNATURE;
use crate::driver::{Element, Kernel, Member, StructLayout};
use crate::types::Scalar;

/// OpenCL C allows these as the name of a member, but C++, C23 or the headers that this one includes do not.
const RESERVED: &str = "alignas alignof and and_eq asm bitand bitor catch char8_t char16_t char32_t class co_await co_return \
    co_yield compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast errno explicit export \
    friend linux mutable namespace new noexcept not not_eq nullptr operator or or_eq protected public reinterpret_cast \
    requires static_assert static_cast template this thread_local throw try typeid typename typeof typeof_unqual unix using \
    virtual wchar_t xor xor_eq";

const INCLUDES: &str = "\
#include <stddef.h>
#ifndef __cplusplus
#include <assert.h>
#include <stdalign.h>
#endif
#ifdef __APPLE__
#include <OpenCL/cl_platform.h>
#else
#include <CL/cl_platform.h>
#endif
";

/// Every host aligns a scalar to its size, up to this many bytes. Some align a vector only as its components.
const PORTABLE_ALIGNMENT: u32 = 4;

/// The text of the header at `path`, whose stem starts each name in it.
pub fn text(path: &Path, interface: &Interface, load_options: &str, binary: &[u8]) -> String {
    let stem = identifier(&path.file_stem().filter(|_| path != "-").unwrap_or_default().to_string_lossy());
    let prefix = if stem.starts_with(char::is_alphabetic) { stem } else { format!("program{stem}") };
    let mut writer = Writer { text: String::new(), prefix, names: Names::default(), structs: Vec::new() };
    writer.header(interface, load_options, binary).expect("a string takes any text");
    writer.text
}

struct Writer {
    text: String,
    prefix: String,
    names: Names,
    structs: Vec<HostType>,
}

/// The host's type for a member, or for the elements of an array.
#[derive(Clone)]
struct HostType {
    name: String,
    /// The least and the greatest alignment that hosts give it.
    alignments: (u32, u32),
}

/// The identifiers of one scope.
#[derive(Default)]
struct Names(FxHashSet<String>);

impl Names {
    /// `wanted`, or that with a number if it is taken.
    fn add(&mut self, wanted: &str) -> String {
        let mut name = identifier(wanted);
        name.extend(RESERVED.split(' ').any(|word| word == name).then_some('_'));
        while !self.0.insert(name.clone()) {
            name = format!("{name}_{}", self.0.len());
        }
        name
    }
}

impl Writer {
    fn name(&mut self, suffix: &str) -> String {
        self.names.add(&format!("{}_{suffix}", self.prefix))
    }

    fn header(&mut self, interface: &Interface, load_options: &str, binary: &[u8]) -> fmt::Result {
        let [guard, options, bytes] = ["CLSPIR_H", "load_options", "binary"].map(|suffix| self.name(suffix));
        write!(self.text, "{HEADER_SIGNATURE}\n#ifndef {guard}\n#define {guard}\n\n{INCLUDES}")?;
        writeln!(self.text, "\n// The options for clBuildProgram.")?;
        writeln!(self.text, "static const char {options}[] = {};", string_literal(load_options))?;
        interface.structs.iter().try_for_each(|layout| self.record(layout))?;
        interface.kernels.iter().try_for_each(|kernel| self.kernel(kernel))?;
        write!(self.text, "\nalignas(8) static const unsigned char {bytes}[] = {{")?;
        for line in binary.chunks(20) {
            self.text.push_str("\n   ");
            line.iter().try_for_each(|byte| write!(self.text, " {byte},"))?;
        }
        writeln!(self.text, "\n}};\n\n#endif")
    }

    fn kernel(&mut self, kernel: &Kernel) -> fmt::Result {
        let name = self.name(&format!("{}_name", kernel.name));
        writeln!(self.text, "\nstatic const char {name}[] = {};\nenum {{", string_literal(&kernel.name))?;
        for (index, argument) in kernel.arguments.iter().enumerate() {
            let own = if argument.name.is_empty() { &index.to_string() } else { &argument.name };
            let name = self.name(&format!("{}_arg_{own}", kernel.name));
            writeln!(self.text, "    {name} = {index}, // {}", argument.type_name)?;
        }
        let count = self.name(&format!("{}_num_args", kernel.name));
        writeln!(self.text, "    {count} = {}\n}};", kernel.arguments.len())
    }

    fn record(&mut self, layout: &StructLayout) -> fmt::Result {
        let name = self.name(if layout.name.is_empty() { "anonymous" } else { &layout.name });
        // C has no members and no structs of size zero.
        let members: Vec<_> =
            layout.members.iter().filter(|it| it.size > 0).map(|it| (it, self.host_type(it))).collect();
        let is_packed = members.iter().any(|(member, ty)| member.alignment < ty.alignments.1);
        let alignment = if is_packed { 1 } else { layout.alignment };
        self.structs.push(HostType { name: name.clone(), alignments: (alignment, alignment) });
        if layout.size == 0 {
            return Ok(());
        }

        let (mut scope, mut assertions, mut end) = (Names::default(), String::new(), 0);
        let types: FxHashSet<_> = members.iter().map(|(_, ty)| ty.name.as_str()).chain(["cl_uchar", &name]).collect();
        let own_name = |(member, _): &(&Member, _)| match member.name.as_str() {
            "" => scope.add("anonymous"),
            // In C++ a member would hide a type of its name. OpenCL's headers have the macros.
            own if types.contains(own) || own.starts_with("CL_") => scope.add(&format!("{own}_")),
            own => scope.add(own),
        };
        let own_names: Vec<_> = members.iter().map(own_name).collect();
        let mut pad = |text: &mut String, size| writeln!(text, "    cl_uchar {}[{size}];", scope.add("padding"));
        self.text.push_str(if is_packed { "\n#pragma pack(push, 1)\n" } else { "\n" });
        writeln!(self.text, "typedef {} {name} {{", if layout.is_union { "union" } else { "struct" })?;
        for (index, ((member, ty), own)) in members.iter().zip(own_names).enumerate() {
            let needed = if is_packed || index == 0 { alignment } else { member.alignment };
            if u64::next_multiple_of(end, needed.into()) < member.offset {
                pad(&mut self.text, member.offset - end)?;
            }
            let specifier = if needed > ty.alignments.0 { format!("alignas({needed}) ") } else { String::new() };
            writeln!(self.text, "    {specifier}{} {own}{}; // {}", ty.name, dimensions(member), member.type_name)?;
            writeln!(assertions, "static_assert(offsetof({name}, {own}) == {}, \"offset of {own}\");", member.offset)?;
            end = end.max(member.offset + member.size);
        }
        if end.next_multiple_of(alignment.into()) < layout.size {
            pad(&mut self.text, if layout.is_union { layout.size } else { layout.size - end })?;
        }
        writeln!(self.text, "}} {name};{}", if is_packed { "\n#pragma pack(pop)" } else { "" })?;
        write!(self.text, "static_assert(sizeof({name}) == {}, \"size of {name}\");\n{assertions}", layout.size)
    }

    fn host_type(&self, member: &Member) -> HostType {
        let (scalar, count) = match member.element {
            Element::Struct(index) => return self.structs[index].clone(),
            Element::Numeric(scalar, count) => (scalar, if has_host_vector(count) { count } else { 1 }),
        };
        let scalar = if scalar == Scalar::Bool { Scalar::UChar } else { scalar };
        let name = if count == 1 { format!("cl_{scalar}") } else { format!("cl_{scalar}{count}") };
        let size = scalar.size() * u32::from(count).next_power_of_two();
        HostType { name, alignments: (scalar.size().min(PORTABLE_ALIGNMENT), size) }
    }
}

fn has_host_vector(count: u8) -> bool {
    matches!(count, 1..=4 | 8 | 16)
}

/// The array declarator of a member. A vector that the host has no type for is one more dimension.
fn dimensions(member: &Member) -> String {
    let vector = match member.element {
        Element::Numeric(_, count) if !has_host_vector(count) => Some(u32::from(count).next_power_of_two()),
        _ => None,
    };
    member.lengths.iter().copied().chain(vector).map(|length| format!("[{length}]")).collect()
}

fn identifier(text: &str) -> String {
    text.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

fn string_literal(text: &str) -> String {
    // `?` could start a trigraph.
    let is_plain = |byte: u8| (byte.is_ascii_graphic() || byte == b' ') && !b"\"\\?".contains(&byte);
    let escape = |byte: u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}
