use std::path::Path;
use std::sync::Arc;

use clspir::internals::driver::{FrontEnd, Settings, Source, on_deep_stack};
use clspir::internals::source::MemoryFiles;
use clspir::{Compiler, Error, Severity};

use super::{BAD, Folder, GOOD};

#[test]
fn it_builds_the_commands_bytes_from_any_thread() {
    let expected = Folder::new().run("build --target=spir good.cl -o -").bytes();
    let compiler = Compiler::from_words(["--target", "spir"]).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(compiler.build("good.cl", GOOD).unwrap().output.as_ref(), Some(&expected)));
        }
    });
}

#[test]
fn headers_come_from_memory_alone() {
    let compiler = Compiler::new("-I inc").unwrap().with_header("inc/a.h", BAD);
    let compilation = compiler.build("main.cl", "\n#include <a.h>\n").unwrap();
    let [finding] = &compilation.findings[..] else { panic!("{compilation:?}") };
    let place = finding.place.as_ref().unwrap();
    assert_eq!((&*place.path, place.start.column, place.end.column), (Path::new("inc/a.h"), 42, 49));
    assert_eq!(
        (finding.severity, finding.included_from[0].start.line, &compilation.output),
        (Severity::Error, 2, &None)
    );
    assert!(compiler.check("main.cl", "#include \"examples/saxpy.cl\"\n").unwrap().has_errors());
}

#[test]
fn bad_options_are_an_error_value() {
    let error = Compiler::new("-cl-mad-enabel").unwrap_err();
    assert!(matches!(error, Error::Options { .. }) && error.to_string().contains("`-cl-mad-enable`"), "{error}");
}

#[test]
fn a_snapshot_goes_on_by_itself() {
    let text = "#define TWO 2\nint one(void) { return 1; }\nint two(void) { return TWO; }\nint bad(void) { return x; }";
    let files = MemoryFiles::default();
    let finish = |front_end: FrontEnd| {
        let checked = front_end.check(&files);
        (checked.log.diagnostics.len(), checked.unit.functions.values().len())
    };
    let results = on_deep_stack(|| {
        let mut front_end = FrontEnd::new(&Settings::new(&Default::default()).unwrap());
        front_end.add_source(Source { path: Path::new("a.cl").into(), text: Arc::new(text.into()), origin: None });
        assert!(front_end.step(&files));
        [front_end.clone(), front_end].map(finish)
    });
    assert_eq!(results.unwrap(), [(1, 3); 2]);
}

#[test]
fn a_finding_on_line_zero_can_be_shown() {
    let checked = clspir::Compiler::new("").unwrap().check("a.cl", "#line 0\nint f(void) { return absent; }").unwrap();
    assert_eq!(checked.findings[0].place.as_ref().unwrap().to_string(), "a.cl:0:22");
    assert!(checked.findings[0].to_string().contains("return absent;"));
}

#[test]
fn a_given_header_is_found_through_dots() {
    let compiler = clspir::Compiler::new("").unwrap().with_header("a/x.h", "#include \"../b/y.h\"");
    let compiler = compiler.with_header("b/y.h", "#define N 1");
    let checked = compiler.check("k.cl", "#include \"./a/x.h\"\nconstant int n = N;").unwrap();
    assert!(checked.findings.is_empty(), "{:?}", checked.findings);
}
