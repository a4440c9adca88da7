//! `clspir run`
//!
//! The command runs under the layer, which starts `clspir run --serve` for each build.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::{env, fs};

use super::host_process::{HostProcess, note_binaries};
use super::{Disk, Failure, Status, console, output};
use crate::base::counted;
use crate::driver::{self, Encoding, Settings, Source};
use crate::layer::protocol::{BINARY, BUILT, COMPILE_ONLY, COMPILER, INTERMEDIATE, REFUSED, REJECTED, decode, encode};
use crate::layer::{Logs, device, kernel};
use crate::options::{Flags, Request, split_words};
use crate::report;
use crate::source::{EmbeddedHeader, MemoryFiles};
use crate::target::{Format, Version};

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The program to run, and its arguments
    #[arg(required_unless_present = "serve", last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
    /// Answer one request of the layer
    #[arg(long, hide = true)]
    serve: bool,
}

/// `options` are the words of `request`. Returns the command's exit status, unless that is 0 and nothing was built.
pub fn run(arguments: &Arguments, request: &Request, options: &[String]) -> Result<u8, Failure> {
    if arguments.serve {
        return serve(request).map(|()| Status::Success as u8);
    }
    if !request.devices.is_empty() || request.has_offloads() {
        return Err(Failure::new(
            "`run` compiles for the host's devices",
            Some("leave out `--device` and `--offload`".into()),
        ));
    }
    let host = HostProcess::new()?;
    let own_path = env::current_exe().map_err(|error| Failure::io("find", "clspir".as_ref(), &error))?;
    let words = ["run", "--serve"].into_iter().chain(options.iter().map(String::as_str)).map(str::as_bytes);
    let path = host.folder().join(COMPILER);
    let words = encode([own_path.as_os_str().as_encoded_bytes()].into_iter().chain(words));
    fs::write(&path, words).map_err(|error| Failure::io("write", &path, &error))?;
    host.run(&arguments.command, "nothing was built", summarize)
}

/// Returns false if the host built nothing from source.
fn summarize(logs: &Logs) -> Result<bool, Failure> {
    let [built, rejected, refused] = [BUILT, REJECTED, REFUSED].map(|kind| logs.count(kind));
    if built + rejected + refused == 0 {
        return Ok(false);
    }
    console::note_count("clspir rejected", rejected, "program", "; the errors are in the build logs");
    console::note_count("the driver refused to load or link", refused, "program", "; see the build logs");
    note_binaries("did not compile", logs);
    console::line(&format!("built {}", counted(built, "program")));
    Ok(true)
}

/// Reads a request from standard input, and writes the reply to standard output.
fn serve(overrides: &Request) -> Result<(), Failure> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(|error| Failure::io("read", "<stdin>".as_ref(), &error))?;
    let [kind, source, options, headers, ref devices @ ..] = decode(&bytes)[..] else {
        return Err(Failure::new("standard input holds no request of the layer", None));
    };
    let source = Source { path: Path::new("<source>").into(), text: Arc::new(source.into()), origin: None };
    let mut log = String::new();
    let is_compile_only = kind == COMPILE_ONLY;
    let request = host_request(is_compile_only, options, headers, overrides);
    let module = request.and_then(|request| compile(&source, &request, is_compile_only, devices, &mut log));
    let module = module.unwrap_or_else(|failure| {
        log += &format!("error: {}\n", failure.message);
        log.extend(failure.help.map(|help| format!("help: {help}\n")));
        Vec::new()
    });
    output::print(encode([log.into_bytes()].into_iter().chain(module)))
}

fn host_request(
    is_compile_only: bool,
    options: &[u8],
    headers: &[u8],
    overrides: &Request,
) -> Result<Request, Failure> {
    let words = split_words(&String::from_utf8_lossy(options))?;
    let (mut request, is_understood) = Request::from_host(&words);
    if !is_understood {
        Request::parse(&words)?;
    }
    request.suppress_warnings = words.iter().any(|word| word == "-w");
    request.whole_program = Some(!is_compile_only);
    // Drivers search the current folder.
    request.after_folders.push(".".into());
    for &[name, text] in decode(headers).as_chunks().0 {
        let (name, contents) = (String::from_utf8_lossy(name).into_owned(), Some((Arc::new(text.into()), None)));
        request.embedded_headers.push(EmbeddedHeader { path: Path::new(&name).into(), name, contents });
    }
    request.overlay(overrides);
    request.whole_program = request.whole_program.filter(|_| !is_compile_only);
    Ok(request)
}

fn device_settings(request: &Request, is_compile_only: bool, answers: &[u8]) -> Result<Settings, Failure> {
    const REPORT: &str = "device.json";
    let mut files = MemoryFiles::default();
    files.insert(REPORT, device::clinfo([device::decode(answers)].iter()));
    let request = Request { devices: vec![REPORT.into()], ..request.clone() };
    let settings = Settings::with_files(&request, &files)?;
    // SPIR cannot call another module's kernel, so what will be linked gets SPIR-V if the device loads that.
    match settings
        .options
        .device
        .as_ref()
        .filter(|_| is_compile_only && request.target.is_none() && request.dialect.is_none())
    {
        Some(device) => {
            Ok(Settings::with_files(&Request { target: Some(device.target(Version::LATEST)), ..request }, &files)?)
        }
        None => Ok(settings),
    }
}

/// The items of the reply that follow the build log, or nothing if the source has errors.
fn compile(
    source: &Source,
    request: &Request,
    is_compile_only: bool,
    devices: &[&[u8]],
    log: &mut String,
) -> Result<Vec<Vec<u8>>, Failure> {
    let (mut outputs, mut kernels) = (Vec::new(), Vec::new());
    for answers in devices {
        let settings = device_settings(request, is_compile_only, answers)?;
        let (options, target) = (&settings.options, settings.options.target);
        options.check_loadable()?;
        if target.format != Format::SpirV && !target.is_spir() {
            return Err(Failure::new("the device loads neither SPIR nor SPIR-V", None));
        }
        let built = driver::build(Encoding::Binary, &settings, std::slice::from_ref(source), &Disk)?;
        let findings: String = report::findings(&built.checked.log).iter().map(ToString::to_string).collect();
        log.extend(Some(findings).filter(|findings| !log.contains(findings)));
        let Some(output) = built.output else { return Ok(Vec::new()) };
        kernels = kernel::answers(&output.module, options.flags.contains(Flags::KERNEL_ARG_INFO));
        outputs.push((target.format == Format::SpirV, options.load_options(), output.bytes));
    }
    let Some((is_spirv, load_options, first)) = outputs.first().cloned() else { return Ok(Vec::new()) };
    // One program object has one set of options, and one module of SPIR-V.
    if outputs.iter().any(|other| other.0 != is_spirv || other.1 != load_options || is_spirv && other.2 != first) {
        let help = "give the host one kind of device, or choose a common `--target` and `--spirv-version`";
        return Err(Failure::new("the program's devices need different modules", Some(help.into())));
    }
    let format = if is_spirv { INTERMEDIATE } else { BINARY };
    Ok([format.into(), load_options.into(), kernels]
        .into_iter()
        .chain(outputs.into_iter().map(|(.., bytes)| bytes))
        .collect())
}
