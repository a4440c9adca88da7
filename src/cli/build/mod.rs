//! `clspir build`
//!
//! Every program is compiled before anything is written, so a program that fails keeps its earlier outputs.

mod depfile;
mod header;
mod names;
mod spool;
mod stage;

use std::fs;
use std::io::{self, IsTerminal};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::Inputs;
use super::{Failure, Status, baseline, console, output, pipeline};
use crate::base::{OrderedMap, OrderedSet, counted, list};
use crate::driver::{Encoding, Listing};
use crate::emit::bundle;
use crate::options::Request;
use crate::project::{Overrides, Report};
use names::{OutputSet, absolute};
use spool::Spool;
use stage::{BuildStage, Goal};

#[derive(Debug, clap::Args)]
#[command(args_override_self = true)]
pub struct Arguments {
    /// A source, or a folder to search for them; `-` is standard input
    path: PathBuf,
    /// The file or folder to write; `-` is standard output [default: the source's name with .bc, .ll, .spv or .spvasm]
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true)]
    output: Option<PathBuf>,
    /// Write text instead of a binary
    #[arg(short = 'S')]
    text: bool,
    /// Only preprocess, to standard output unless -o is given
    #[arg(short = 'E')]
    preprocess: bool,
    /// With -E, leave out the line markers
    #[arg(short = 'P', requires = "preprocess")]
    plain: bool,
    /// With -E, print the macros instead; also spelled -dM
    #[arg(long, requires = "preprocess")]
    macros: bool,
    /// Write the targets of --offload as one clang offload bundle
    #[arg(long, conflicts_with_all = ["text", "preprocess"])]
    bundle: bool,
    /// Also write a C and C++ header with the binary, the kernels' names and arguments, and the structs that they take
    #[arg(long, value_name = "FILE", conflicts_with_all = ["text", "preprocess"])]
    header: Option<PathBuf>,
    #[command(flatten)]
    project: pipeline::Arguments,
    #[command(flatten)]
    baseline: baseline::Selection,
    #[command(flatten)]
    depfile: depfile::Arguments,
    #[command(flatten)]
    style: console::Style,
}

pub fn run(arguments: &Arguments, request: Request) -> Result<Status, Failure> {
    let (paths, is_folder) = (std::slice::from_ref(&arguments.path), arguments.path.is_dir());
    if is_folder && arguments.output_folder().is_none() && !arguments.depfile.only_dependencies {
        return Err(Failure::new(
            "the outputs of a folder need a folder of their own",
            Some("name it with `-o`".into()),
        ));
    }
    let stage = BuildStage {
        goal: arguments.goal(),
        warns_if_empty: is_folder,
        wants_interface: arguments.header.is_some(),
        spool: Spool::default(),
    };
    let overrides = Overrides { baseline: arguments.baseline.choice(), ..arguments.project.overrides(request) };
    let (report, mut compiled) =
        pipeline::run("building", paths, overrides, &Inputs::new(paths)?, &|task| stage.run(task))?;
    let sources: OrderedSet<_> = compiled.iter().flat_map(|it| it.program.sources.files()).cloned().collect();
    let mut status = pipeline::drop_partial(&mut compiled, &report, "is not built");
    if !is_folder && !report.without_kernels.is_empty() {
        status = Status::BadSource;
    }
    let sets = arguments.output_sets(&compiled)?;
    let depfile = arguments.depfile_path(&sets)?;
    arguments.check_destinations(&sets, depfile.as_deref())?;

    status = status.max(pipeline::show(&report, &arguments.style, false));
    if let Goal::Compile(_) = stage.goal {
        pipeline::show_kernel_counts(&report);
    }
    let (good, failed): (Vec<_>, Vec<_>) = sets.iter().partition(|set| set.failed_targets().next().is_none());
    for set in failed.iter().filter(|_| compiled.len() > 1) {
        console::note(&format!("nothing is written for {}", list(set.failed_targets(), "and")));
    }
    let rule =
        depfile.filter(|_| failed.is_empty()).map(|path| Ok::<_, Failure>((path, arguments.rule(&sets, &sources)?)));
    let mut rule = rule.transpose()?;
    let mut written = 0;
    for (index, set) in good.iter().enumerate() {
        // The depfile goes with the last set, so that it vouches only for a complete build.
        let rule = rule.take_if(|_| index + 1 == good.len() && written == index);
        match arguments.write(set, &stage.spool, rule) {
            Ok(()) => written += 1,
            Err(failure) => status = status.max(console::fail(failure)),
        }
    }
    if let Some((path, rule)) = rule.filter(|_| sets.is_empty() && status == Status::Success) {
        arguments.create_folder_of(&path)?;
        output::write(&[(&path, &rule)], &Vec::from_iter(sources.iter().map(|source| &**source)))?;
    }
    if let Goal::Compile(_) = stage.goal {
        note_load_options(&good);
        arguments.note_misleading_name(&good);
    }
    if is_folder && !arguments.depfile.only_dependencies {
        console::line(&summary(&report, written, sets.len(), good.len() - written));
    }
    Ok(status)
}

fn summary(report: &Report, written: usize, programs: usize, write_errors: usize) -> String {
    let (programs, sources) = (counted(programs, "program"), counted(report.sources, "file"));
    format!("built {written} of {programs} from {sources}: {}", pipeline::totals(report, write_errors))
}

/// A binary cannot hold every option, so the host must repeat some.
fn note_load_options(sets: &[&OutputSet]) {
    let mut outputs = OrderedMap::<_, Vec<_>>::default();
    for set in sets {
        for (target, path) in set.targets.iter().zip(set.paths.iter().cycle()) {
            let options = &target.program.settings.options;
            if options.needs_load_options() {
                outputs.entry(options.load_options()).or_default().push(path);
            }
        }
    }
    for (options, paths) in outputs {
        let others = if paths.len() > 1 { format!(" and {} more", paths.len() - 1) } else { String::new() };
        console::note(&format!("pass `{options}` to `clBuildProgram` when loading `{}`{others}", paths[0].display()));
    }
}

impl OutputSet<'_> {
    /// Their descriptions.
    fn failed_targets(&self) -> impl Iterator<Item = String> {
        self.targets.iter().filter(|target| target.has_errors).map(|target| target.program.describe())
    }

    /// The program's own files, and then the others that its outputs depend on.
    fn inputs(&self) -> impl Iterator<Item = &Path> {
        let own = self.targets[0].program.sources.files().map(|path| &**path);
        let headers = self.targets.iter().flat_map(|it| &it.product).flat_map(|it| &it.headers).map(|path| &**path);
        let settings = self.targets.iter().flat_map(|it| it.program.settings_files.iter()).map(PathBuf::as_path);
        own.chain(headers).chain(settings)
    }
}

impl Arguments {
    fn goal(&self) -> Goal {
        match self {
            _ if self.depfile.only_dependencies => Goal::Preprocess(Listing::Nothing),
            Self { macros: true, .. } => Goal::Preprocess(Listing::Macros),
            Self { preprocess: true, .. } => Goal::Preprocess(Listing::Tokens { has_line_markers: !self.plain }),
            Self { text: true, .. } => Goal::Compile(Encoding::Text),
            _ => Goal::Compile(Encoding::Binary),
        }
    }

    fn depfile_path(&self, sets: &[OutputSet]) -> Result<Option<PathBuf>, Failure> {
        match (self.output_folder(), sets) {
            _ if self.depfile.only_dependencies => self.depfile.path(self.output_file().unwrap_or("-".as_ref())),
            (Some(folder), _) if self.path.is_dir() => self.depfile.path(&folder.join("clspir")),
            (_, [first, ..]) => self.depfile.path(&first.base),
            (_, []) => Ok(None),
        }
    }

    /// One rule, whose targets are all the outputs. `sources` include those that are not built. A new source changes the
    /// time of its folder, so those count too.
    fn rule(&self, sets: &[OutputSet], sources: &OrderedSet<Arc<Path>>) -> Result<Vec<u8>, Failure> {
        let mut outputs: Vec<_> =
            sets.iter().flat_map(|set| &set.paths).chain(&self.header).map(PathBuf::as_path).collect();
        outputs.extend(self.output_folder().filter(|_| sets.is_empty()));
        let mut inputs: OrderedSet<_> = sets.iter().flat_map(OutputSet::inputs).collect();
        if self.path.is_dir() {
            let root = absolute(&self.path);
            let is_inside = |path: &&Path| absolute(path).starts_with(&root);
            inputs.insert(&self.path);
            for source in sources {
                let path_to_it = source.ancestors().take(2).chain(source.ancestors().take_while(is_inside));
                inputs.extend(path_to_it.filter(|path| !path.as_os_str().is_empty()));
            }
        }
        inputs.shift_remove(Path::new(super::disk::STDIN));
        let source = inputs.shift_take(self.path.as_path());
        self.depfile.text(&outputs, source, &Vec::from_iter(inputs))
    }

    fn write(&self, set: &OutputSet, spool: &Spool, rule: Option<(PathBuf, Vec<u8>)>) -> Result<(), Failure> {
        let spooled = set.targets.iter().filter_map(|target| target.product.as_ref()?.bytes.as_ref());
        let contents = spooled.map(|bytes| spool.get(bytes)).collect::<Result<Vec<_>, _>>();
        let mut contents = contents.map_err(|error| Failure::io("write", &set.base, &error))?;
        if self.bundle {
            let ids = set.targets.iter().map(|target| target.program.settings.options.as_offload().bundle_id());
            contents = vec![bundle::write(&Vec::from_iter(ids.zip(contents.iter().map(Deref::deref)))).into()];
        }
        let header = self.header.as_ref().zip(set.targets[0].product.as_ref()).zip(contents.first());
        let header = header.map(|((path, artifact), binary)| {
            let load_options = set.targets[0].program.settings.options.load_options();
            (path.as_path(), header::text(path, &artifact.interface, &load_options, binary))
        });
        let mut files = Vec::from_iter(rule.iter().map(|(path, text)| (path.as_path(), text.as_slice())));
        if !self.depfile.only_dependencies {
            files.extend(set.paths.iter().map(PathBuf::as_path).zip(contents.iter().map(Deref::deref)));
            files.extend(header.iter().map(|(path, text)| (*path, text.as_bytes())));
            self.create_folder_of(&set.base)?;
        }
        output::write(&files, &Vec::from_iter(set.inputs()))
    }

    /// Only the outputs of `-o FOLDER/` get their folders made.
    fn create_folder_of(&self, output: &Path) -> Result<(), Failure> {
        let Some(folder) = output.parent().filter(|_| self.output_folder().is_some()) else { return Ok(()) };
        fs::create_dir_all(folder).map_err(|error| Failure::io("create", folder, &error))
    }

    fn check_destinations(&self, sets: &[OutputSet], depfile: Option<&Path>) -> Result<(), Failure> {
        let outputs = || sets.iter().flat_map(|set| &set.paths);
        let prints = outputs().any(|output| output == "-");
        let is_output = |path: &Path| outputs().any(|output| absolute(output) == absolute(path));
        let (message, help) = if prints && self.goal() == Goal::Compile(Encoding::Binary) && io::stdout().is_terminal()
        {
            ("a binary would garble the terminal", "name a file with `-o`, or ask for text with `-S`")
        } else if self.header.is_some() && sets.iter().flat_map(|set| set.targets).count() != 1 {
            ("`--header` describes one output", "build one program, for one variant, device and target")
        } else if self
            .header
            .as_deref()
            .is_some_and(|path| is_output(path) || depfile.map(absolute) == Some(absolute(path)))
        {
            ("the header and another output would be the same file", "name another file with `--header`")
        } else if (prints || [depfile, self.header.as_deref()].contains(&Some("-".as_ref())))
            && self.style.takes_stdout()
        {
            ("this `--format` and the result would both go to standard output", "name a file with `-o`")
        } else if depfile.is_some_and(is_output) {
            ("the depfile and the result would be the same file", "name another depfile with `-MF`")
        } else {
            return Ok(());
        };
        Err(Failure::new(message, Some(help.into())))
    }
}
