//! `clspir features`

use super::{Disk, Failure, Status, console, output};
use crate::driver::{self, Settings};
use crate::options::Request;
use crate::source::MemoryFiles;

pub fn run(request: &Request) -> Result<Status, Failure> {
    let settings = Settings::with_files(&Request { forced_includes: Vec::new(), ..request.clone() }, &Disk)?;
    // With no source, every diagnostic is about the options.
    let checked = driver::check(&settings, &[], &MemoryFiles::default())?;
    let status = console::Style::default().show(&checked.log);

    let options = &settings.options;
    let states = request.feature_states(options);
    let width = states.iter().map(|state| state.name.len()).max().unwrap_or_default();
    let mut table = format!("OpenCL C {} for {}\n\n", options.version, options.target.name);
    table.extend(states.iter().map(|state| {
        format!("{:3}  {:width$}  {}\n", if state.is_on { "on" } else { "off" }, state.name, state.reason)
    }));
    output::print(table).map(|()| status)
}
