//! What must hold for any host file.

use std::path::Path;
use std::sync::Arc;

use clspir::internals::driver::{self, Settings, Source};
use clspir::internals::options::Request;
use clspir::internals::source::MemoryFiles;
use clspir::internals::{host, report};

/// Finds and checks the strings of `text`, and asserts that each finding lies in it. Returns how many there are.
pub fn check_host_file(name: &str, text: &[u8]) -> usize {
    let (request, files) = (&Request::default(), &MemoryFiles::default());
    let settings = &Settings::new(request).unwrap();
    let strings = host::strings(Path::new(name), &Arc::new(text.into()), files);
    assert!(strings.as_ref().err().is_none_or(|error| !error.to_string().contains("internal error")), "{strings:?}");
    // A file after the string, with a fix to verify.
    let (after, mut count) = (&[Source::new("after.cl", "float red(float4 color) { return color.r; }")], 0);
    for string in strings.iter().flatten().filter(|string| string.is_program) {
        let input = host::Input { before: &[], string, after, request, settings, files };
        let verdict = driver::on_deep_stack(|| host::check(&input)).unwrap();
        let findings = verdict.other_logs.iter().chain([&verdict.checked.log]).flat_map(report::findings);
        for place in findings.filter_map(|finding| finding.place).filter(|place| *place.path == *name) {
            assert!(place.start.offset <= place.end.offset && place.end.offset <= text.len());
            count += 1;
        }
    }
    count
}
