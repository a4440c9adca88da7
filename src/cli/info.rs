//! `clspir info`

use std::path::PathBuf;

use serde_json::json;

use super::disk::{Disk, STDIN, read_source};
use super::{Failure, Status, console, output};
use crate::driver::{self, Kernel};
use crate::project::{Unit, Workspace};
use crate::report::printable;

#[derive(clap::Args)]
pub struct Arguments {
    /// The source; `-` is standard input
    file: PathBuf,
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

/// `options` are the compiler options, as they were written. The file's project adds its own, as for `check`.
#[cold]
pub fn run(arguments: &Arguments, options: &[String]) -> Result<Status, Failure> {
    let stdin = (arguments.file == *"-").then(|| read_source(&arguments.file)).transpose()?;
    let path = if stdin.is_some() { STDIN.as_ref() } else { arguments.file.as_path() };
    let (mut status, mut programs) = (Status::Success, Vec::new());
    for unit in Workspace::new(options).units(path, &Disk)? {
        let sources = stdin.clone().map_or_else(|| unit.read(&Disk), |source| Ok(vec![source]))?;
        let mut outcome = driver::check(&unit.settings, &sources, &Disk)?;
        // Warnings are `check`'s business.
        outcome.log.diagnostics.retain(|found| found.severity == crate::Severity::Error);
        status = status.max(console::Style::default().show(&outcome.log));
        programs.push((unit, driver::on_deep_stack(|| outcome.kernels())?));
    }
    let text = match arguments.format {
        Format::Table => programs.iter().map(|(unit, kernels)| tables(unit, kernels)).collect::<Vec<_>>().join("\n"),
        Format::Json => {
            let entries = programs.iter().map(|(unit, kernels)| {
                let files: Vec<_> = unit.files.iter().map(|path| path.to_string_lossy()).collect();
                json!({ "files": files, "variant": unit.variant.as_deref(), "device": unit.device.as_deref(), "kernels": kernels })
            });
            format!("{:#}\n", json!({ "version": 1, "programs": entries.collect::<Vec<_>>() }))
        }
    };
    output::print(text).map(|()| status)
}

fn tables(unit: &Unit, kernels: &[Kernel]) -> String {
    let files: Vec<_> = unit.files.iter().map(|path| path.to_string_lossy()).collect();
    let choices = [("variant", &unit.variant), ("device", &unit.device)];
    let choices = choices.into_iter().filter_map(|(kind, name)| Some(format!(", {kind} {}", name.as_ref()?)));
    let title = printable(&(files.join(" + ") + &choices.collect::<String>()));
    let tables: String = kernels.iter().map(|kernel| table(kernel, unit)).collect();
    format!("{title}\n{tables}")
}

fn table(kernel: &Kernel, unit: &Unit) -> String {
    let limits = unit.settings.options.device.as_ref().map(|device| device.limits);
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
        ("features", Some(if kernel.features.is_empty() { "none".into() } else { kernel.features.join(", ") })),
    ];
    rows.extend(facts.into_iter().filter_map(|(name, fact)| Some((name.to_owned(), fact?))));
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or_default();
    let rows = rows.iter().map(|(name, fact)| printable(&format!("  {name:width$}  {fact}")) + "\n");
    format!("\nkernel {}\n{}", printable(&kernel.name), rows.collect::<String>())
}
