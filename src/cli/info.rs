//! `clspir info`

use std::path::PathBuf;

use serde_json::json;

use super::disk::Inputs;
use super::interface::Interface;
use super::{Failure, Status, console, output, pipeline};
use crate::diagnostic::Severity;
use crate::driver::{Kernel, StructLayout};
use crate::options::Request;
use crate::project::{Compiled, Program, Task};
use crate::report::printable;

#[derive(clap::Args)]
pub struct Arguments {
    /// Sources, and folders to search for them; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    project: pipeline::Arguments,
    /// How to print the kernels
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Table,
    Json,
}

pub fn run(Arguments { paths, project, format }: &Arguments, request: Request) -> Result<Status, Failure> {
    let describe =
        |task: &Task| Ok(task.check_and(|checked| Interface::with_verdicts(checked, &task.program.settings.options)));
    let (mut report, mut compiled) =
        pipeline::run("reading", paths, project.overrides(request), &Inputs::new(paths)?, &describe)?;
    // Warnings are for `check` to show.
    report.findings.retain(|finding| finding.severity == Severity::Error);
    let status = pipeline::show(&report, &console::Style::default(), false);
    pipeline::show_kernel_counts(&report);
    let status = status.max(pipeline::drop_partial(&mut compiled, &report, "is not described"));
    let programs = compiled.iter().filter_map(|Compiled { program, product, .. }| Some((program, product.as_ref()?)));
    let text = match format {
        Format::Table => programs.map(|(program, interface)| tables(program, interface)).collect::<Vec<_>>().join("\n"),
        Format::Json => {
            let entries: Vec<_> = programs.map(|(program, interface)| entry(program, interface)).collect();
            format!("{:#}\n", json!({ "version": 1, "programs": entries }))
        }
    };
    output::print(text).map(|()| status)
}

fn paths(program: &Program) -> Vec<String> {
    program.sources.files().map(|path| path.display().to_string()).collect()
}

fn entry(program: &Program, Interface { kernels, structs }: &Interface) -> serde_json::Value {
    json!({
        "name": program.sources.name.as_deref(),
        "files": paths(program),
        "string": program.sources.string.as_deref(),
        "variant": program.variant.as_deref(),
        "device": program.device.as_deref(),
        "target": program.settings.options.as_offload().to_string(),
        "load_options": program.settings.options.load_options(),
        "kernels": kernels,
        "structs": structs,
    })
}

fn tables(program: &Program, Interface { kernels, structs }: &Interface) -> String {
    let mut title = program.sources.name.as_ref().map_or(String::new(), |name| format!("{name}: "));
    title += &paths(program).join(" + ");
    title.extend(program.sources.string.iter().map(|string| format!(", string {string}")));
    title.extend(program.variant.iter().map(|variant| format!(", variant {variant}")));
    title.extend(program.device.iter().map(|device| format!(", device {device}")));
    title.extend(program.offload.iter().map(|target| format!(", target {target}")));
    let tables: String =
        kernels.iter().map(|kernel| table(kernel, program)).chain(structs.iter().map(layout_table)).collect();
    let load_options = Some(program.settings.options.load_options()).filter(|options| !options.is_empty());
    let load_options = load_options.map_or(String::new(), |it| format!("load options: {}\n", printable(&it)));
    format!("{}\n{load_options}{tables}", printable(&title))
}

fn table(kernel: &Kernel, program: &Program) -> String {
    let limits = program.settings.options.device.as_ref().map(|device| device.limits);
    let bytes = |used, limit: Option<u64>| match limit {
        Some(limit) => format!("{used} of {limit} bytes"),
        None => format!("{used} bytes"),
    };
    let mut rows =
        vec![("arguments".to_owned(), bytes(kernel.parameter_size, limits.map(|limits| limits.parameter_size)))];
    rows.extend(kernel.arguments.iter().map(|argument| (format!("  {}", argument.name), argument.type_name.clone())));
    let facts = [
        ("local memory", Some(bytes(kernel.local_memory, limits.map(|limits| limits.local_memory)))),
        ("constant memory", Some(bytes(kernel.constant_memory, limits.map(|limits| limits.constant_memory)))),
        ("samplers", (kernel.samplers > 0).then(|| kernel.samplers.to_string())),
        ("work-group size", kernel.required_work_group_size.map(|[x, y, z]| format!("{x} x {y} x {z}"))),
        ("races", kernel.local_races.as_ref().map(ToString::to_string)),
        ("features", Some(if kernel.features.is_empty() { "none".into() } else { kernel.features.join(", ") })),
    ];
    rows.extend(facts.into_iter().filter_map(|(name, fact)| Some((name.to_owned(), fact?))));
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or_default();
    let rows = rows.iter().map(|(name, fact)| printable(&format!("  {name:width$}  {fact}")) + "\n");
    format!("\nkernel {}\n{}", printable(&kernel.name), rows.collect::<String>())
}

fn layout_table(layout: &StructLayout) -> String {
    let row = |offset: u64, size: u64, what: &str| format!("  {offset:6}  {size:4}  {}\n", printable(what));
    let padding = |start: u64, end: u64| (start < end).then(|| row(start, end - start, "(padding)"));
    let name = |name: &str| if name.is_empty() { "(anonymous)".to_owned() } else { printable(name) };
    let (keyword, StructLayout { size, alignment, .. }) = (if layout.is_union { "union" } else { "struct" }, layout);
    let mut text =
        format!("\n{keyword} {}, {size} bytes, aligned to {alignment}\n  offset  size\n", name(&layout.name));
    let mut end = 0;
    for member in &layout.members {
        text.extend(padding(end, member.offset));
        text += &row(member.offset, member.size, &format!("{}: {}", name(&member.name), member.type_name));
        end = end.max(member.offset + member.size);
    }
    text.extend(padding(end, *size));
    text
}
