//! Which programs compile a file, under the user's choices.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::lock;
use super::overlay::{Dependencies, Overlay, Recorder};
use crate::base::{OrderedMap, OrderedSet};
use crate::host::{self, HostString};
use crate::ide::literal_offsets;
use crate::project::{Error, IncludeCache, IncludeGraph, Overrides, Program, Workspace, is_config};
use crate::source::Text;

/// Through how many of its includers or programs a file is checked before its diagnostics are first published.
pub const FIRST_PASS_SOURCE_LISTS: usize = 3;

/// What the user can choose among the programs of a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Axis {
    Program,
    Variant,
    Device,
}

/// The name that the user has chosen on each axis, if any.
pub type Selection = OrderedMap<Axis, String>;

#[derive(Clone)]
pub struct DocumentPrograms {
    /// As the config gives them, whatever the user has chosen.
    pub configured: Vec<Program>,
    /// Those to check, or why there are none.
    pub selected: Result<Vec<Program>, Error>,
    /// The likely includers of a header or fragment, if `selected` does not cover them all.
    pub includers: Vec<PathBuf>,
    /// Whether a directive of another file has its name.
    pub may_be_included: bool,
}

/// Reads each config once, so a change to one calls for a new finder.
pub struct ProgramFinder {
    pub overrides: Overrides,
    pub selection: Selection,
    /// The configs, compilation databases and device reports that it has read.
    pub dependencies: Dependencies,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    /// By the device that replaces those of the configs.
    workspaces: OrderedMap<Option<String>, Workspace>,
    /// By folder.
    graphs: OrderedMap<PathBuf, Arc<IncludeGraph>>,
}

impl DocumentPrograms {
    pub fn none(error: Option<Error>) -> Self {
        let selected = error.map_or(Ok(Vec::new()), Err);
        Self { configured: Vec::new(), selected, includers: Vec::new(), may_be_included: false }
    }

    /// The programs of the first few source lists, and of each later list that has a new string of the host file `path`.
    pub fn first_pass(&self, path: &Path) -> impl Iterator<Item = &Program> {
        let all = self.selected.as_deref().unwrap_or_default();
        let (lists, mut seen) = (all.chunk_by(|a, b| Arc::ptr_eq(&a.sources, &b.sources)), OrderedSet::default());
        let is_wanted = move |(index, programs): &(usize, &[Program])| {
            let known = seen.len();
            let own = programs[0].sources.strings().filter(|string| *string.source.path == *path);
            seen.extend(own.map(|string| literal_offsets(&string.source)));
            *index < FIRST_PASS_SOURCE_LISTS || seen.len() > known
        };
        lists.enumerate().filter(is_wanted).flat_map(|(_, programs)| programs)
    }

    pub fn needs_second_pass(&self, path: &Path) -> bool {
        self.selected.as_ref().is_ok_and(|all| !self.includers.is_empty() || self.first_pass(path).count() < all.len())
    }
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::Program, Self::Variant, Self::Device];

    pub fn name_in(self, program: &Program) -> Option<&str> {
        match self {
            Self::Program => program.sources.name.as_deref(),
            Self::Variant => program.variant.as_deref(),
            Self::Device => program.device.as_deref(),
        }
    }
}

impl ProgramFinder {
    pub fn new(overrides: Overrides, selection: Selection) -> Self {
        Self { overrides, selection, dependencies: Dependencies::default(), cache: Mutex::default() }
    }

    /// Lends the workspace in which `device` replaces those of the configs.
    fn with_workspace<T>(&self, device: Option<&String>, files: &Overlay, work: impl FnOnce(&mut Workspace) -> T) -> T {
        let mut cache = lock(&self.cache);
        work(cache.workspaces.entry(device.cloned()).or_insert_with(|| {
            let mut overrides = self.overrides.clone();
            if let Some(device) = device {
                overrides.request.devices = vec![device.clone()];
            }
            Workspace::new(overrides, files)
        }))
    }

    fn recorder<'a>(&'a self, files: &'a Overlay) -> Recorder<'a> {
        let filter = |path: &Path| is_config(path) || path.extension().is_some_and(|it| it == "json" || it == "txt");
        Recorder { files, dependencies: &self.dependencies, filter }
    }

    /// The folder of the config that applies to `path`.
    pub fn project_root(&self, path: &Path, files: &Overlay) -> Result<Option<PathBuf>, Error> {
        self.with_workspace(None, files, |workspace| Ok(workspace.project(path, &self.recorder(files))?.root))
    }

    /// The programs that have `path` among their inputs, or with a `graph` those of its first `count` includers.
    pub fn find(&self, path: &Path, graph: Option<(&IncludeGraph, usize)>, files: &Overlay) -> DocumentPrograms {
        let find = |device| {
            let programs = self.with_workspace(device, files, |workspace| match graph {
                None => workspace.programs(path, &self.recorder(files)),
                Some((graph, count)) => {
                    graph.programs(workspace, &mut IncludeCache::default(), path, count, &self.recorder(files))
                }
            })?;
            let settings_files = programs.iter().flat_map(|program| program.settings_files.iter());
            settings_files.for_each(|path| self.dependencies.add(path, files));
            Ok(programs)
        };
        let configured: Result<Vec<Program>, Error> = find(None);
        // A device that the config does not list is looked up as `--device` would look it up.
        let is_listed = |name: &str| configured.iter().flatten().any(|it| it.device.as_deref() == Some(name));
        let unlisted = self.selection.get(&Axis::Device).filter(|name| !is_listed(name));
        let selected = if unlisted.is_some() { find(unlisted) } else { configured.clone() };
        let includers = graph.and_then(|(graph, count)| {
            Some(graph.likely_includers(path).map(Path::to_owned).collect::<Vec<_>>()).filter(|all| all.len() > count)
        });
        DocumentPrograms {
            configured: configured.unwrap_or_default(),
            selected: selected.map(|programs| self.narrow(programs)),
            includers: includers.unwrap_or_default(),
            may_be_included: graph.is_some_and(|(graph, _)| graph.is_mentioned(path)),
        }
    }

    /// The programs that have strings of the host file `path`. Most host files have none, and are never parsed.
    pub fn find_in_host(&self, path: &Path, text: &[u8], files: &Overlay) -> DocumentPrograms {
        let is_member = |workspace: &mut Workspace| workspace.is_program_member(path, &self.recorder(files));
        if !host::may_hold_kernels(text) && self.with_workspace(None, files, is_member) != Ok(true) {
            return DocumentPrograms::none(None);
        }
        let mut found = self.find(path, None, files);
        for programs in found.selected.iter_mut().chain([&mut found.configured]) {
            programs.retain(|program| program.sources.strings().next().is_some());
        }
        found
    }

    /// The programs in the strings of `path`, unless it is OpenCL C itself.
    pub fn strings(&self, path: &Path, text: &Text, files: &Overlay) -> Option<Vec<Arc<HostString>>> {
        if host::is_wrapped(text) {
            Some(host::strings(path, text, files).unwrap_or_default().into_iter().map(Arc::new).collect())
        } else if host::may_hold_kernels(text) {
            let strings = self.with_workspace(None, files, |workspace| workspace.host_strings(path, files));
            strings.map_or(Some(Vec::new()), |strings| Some(strings?.programs().cloned().collect()))
        } else {
            host::is_host_code(path, text).then(Vec::new)
        }
    }

    /// A choice has no effect on a file that lacks it. One value of a variant's axis selects all its combinations.
    fn narrow(&self, mut programs: Vec<Program>) -> Vec<Program> {
        for (&axis, chosen) in &self.selection {
            let is_named = |program: &Program| axis.name_in(program) == Some(chosen);
            let has_value = |program: &Program| {
                axis == Axis::Variant
                    && axis.name_in(program).is_some_and(|name| name.split('-').any(|it| it == chosen))
            };
            if programs.iter().any(is_named) {
                programs.retain(is_named);
            } else if programs.iter().any(has_value) {
                programs.retain(has_value);
            }
        }
        programs
    }

    /// Empty if the folder cannot be searched, so that its files are checked alone.
    pub fn graph(&self, folder: &Path, files: &Overlay) -> Arc<IncludeGraph> {
        if let Some(known) = lock(&self.cache).graphs.get(folder) {
            return known.clone();
        }
        let graph = self.with_workspace(None, files, |workspace| {
            workspace.forget_walks();
            IncludeGraph::new(workspace, folder, &self.recorder(files))
        });
        lock(&self.cache).graphs.entry(folder.into()).or_insert(graph.unwrap_or_default().into()).clone()
    }

    /// The files below `folder` that are neither hidden, ignored nor in an excluded folder.
    pub fn list(&self, folder: &Path, files: &Overlay) -> Vec<PathBuf> {
        let walk = self.with_workspace(None, files, |workspace| workspace.walk(folder, &self.recorder(files)));
        walk.map(|walk| walk.files.clone()).unwrap_or_default()
    }

    /// Lists `folder` again, and drops its graph if a file has come or gone. Returns whether it now has no graph.
    pub fn drop_graph_if_listing_changed(&self, folder: &Path, files: &Overlay) -> bool {
        let walk = self.with_workspace(None, files, |workspace| {
            workspace.forget_walks();
            workspace.walk(folder, &self.recorder(files))
        });
        let is_current = |graph: &IncludeGraph| walk.as_ref().is_ok_and(|walk| walk.files == graph.walk.files);
        let graphs = &mut lock(&self.cache).graphs;
        graphs.retain(|other, graph| other != folder || is_current(graph));
        !graphs.contains_key(folder)
    }

    /// Drops the graphs that a change to `paths` has outdated, and tells whether there were any.
    pub fn drop_outdated_graphs(&self, paths: &[PathBuf], files: &Overlay) -> bool {
        let Cache { graphs, workspaces } = &mut *lock(&self.cache);
        let count = graphs.len();
        graphs.retain(|folder, graph| {
            !paths.iter().any(|path| path.starts_with(folder) && graph.is_outdated_by(path, files))
        });
        if graphs.len() < count {
            workspaces.values_mut().for_each(Workspace::forget_walks);
        }
        graphs.len() < count
    }
}
