//! `clspir record` and `clspir run` on real hosts, which run on PoCL.

mod run;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

use serde_json::{Value, json};

const RECORD: &str = "clspir-record.json";
/// It has no errors only with a host's `REAL` and `SHIFT`.
const KERNEL: &str = "\
// Fills a tile.
kernel void k(global REAL *out, local REAL *tile, int n, float scale) {
    tile[get_local_id(0)] = n * scale + SHIFT;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[0];
}
";
const PRELUDE: &str = "typedef float REAL;\n";

static HOST: LazyLock<PathBuf> = LazyLock::new(|| {
    let host = Path::new(env!("CARGO_TARGET_TMPDIR")).join("record-host");
    let mut cc = Command::new("cc");
    cc.args(["-Wall", "-Werror", "tests/record/host.c", "-lOpenCL", "-lpthread", "-o"]).arg(&host);
    assert!(cc.status().unwrap().success());
    host
});

/// A repository with `kernels/k.cl`.
struct Project(tempfile::TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write(".git/HEAD", "").write("kernels/k.cl", KERNEL);
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn document(&self) -> Value {
        serde_json::from_str(&self.read(RECORD)).unwrap()
    }

    fn programs(&self) -> Vec<Value> {
        self.document()["programs"].as_array().unwrap().clone()
    }

    fn clspir(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clspir"));
        command.current_dir(&self.0).args(words.split_whitespace());
        command.env("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd");
        command
    }

    /// `steps` are the host's arguments, with `|` between them.
    fn recording(&self, steps: &str) -> Command {
        let mut command = self.clspir("record --");
        command.arg(&*HOST).args(steps.split('|'));
        command
    }

    /// Another checkout, with the record and `names`.
    fn checkout(&self, names: &[&str]) -> Self {
        let other = Self::new();
        names.iter().chain(&[RECORD]).for_each(|name| _ = other.write(name, &self.read(name)));
        other
    }
}

/// Asserts the exit status, and that standard error holds `words`. Returns standard output.
#[track_caller]
fn says(command: &mut Command, status: i32, words: &str) -> String {
    let Output { status: actual, stdout, stderr } = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&stderr);
    assert!(actual.code() == Some(status) && stderr.contains(words), "{actual}\n{stderr}");
    String::from_utf8(stdout).unwrap()
}

fn building(options: &str) -> String {
    format!("text|{PRELUDE}|file|kernels/k.cl|build|{options}")
}

#[test]
fn a_record_points_at_the_project_and_checks_todays_text() {
    let project = Project::new();
    says(&mut project.clspir("check ."), 1, "REAL");
    let steps = building("-w -DSHIFT=1") + "|launch|1000|4|-2|launch|1|8|2";
    assert_eq!(says(&mut project.recording(&steps), 0, "recorded 1 build"), "status 0\nresult -2\nresult 4\n");
    let (text, [program]) = (project.read(RECORD), <[Value; 1]>::try_from(project.programs()).unwrap());
    assert_eq!(
        (&program["sources"][1], &program["options"]),
        (&json!({"file": "kernels/k.cl"}), &json!(["-w", "-DSHIFT=1"]))
    );
    let launch = |size: u32, n: i32| json!({"work_group_size": [size, 1, 1], "local_sizes": {"tile": 4 * size}, "arguments": {"n": n}});
    assert_eq!(program["launches"], json!({"k": [launch(4, -2), launch(8, 2)]}));
    assert!(
        text.contains(PRELUDE.trim())
            && !text.contains("barrier")
            && !text.contains(project.0.path().to_str().unwrap())
    );
    says(&mut project.recording(&steps), 0, "0 of them new");
    assert_eq!(project.read(RECORD), text);

    let checkout = project.checkout(&[]);
    says(&mut checkout.clspir("check --deny-warnings ."), 0, "0 errors");
    assert!(says(&mut checkout.clspir("info kernels/k.cl"), 0, "").contains("tile"));
    says(&mut checkout.clspir("build kernels/k.cl -MD -o k.bc"), 0, "");
    assert!(checkout.read("k.d").contains(RECORD));
    checkout.write("kernels/k.cl", &KERNEL.replace("tile[0]", "tlie[0]"));
    says(&mut checkout.clspir("check --format=short kernels"), 1, "kernels/k.cl:5:29: error");
    // The host's `-w` hides nothing.
    checkout.write("kernels/k.cl", &KERNEL.replace("    barrier", "    if (get_local_id(0)) barrier"));
    says(&mut checkout.clspir("check --deny-warnings --format=short ."), 1, "kernels/k.cl:4:");
    fs::remove_file(checkout.path("kernels/k.cl")).unwrap();
    says(&mut checkout.clspir("check ."), 2, "run `clspir record` again");
    says(&mut checkout.recording("text|kernel void other() {}|build|"), 0, "dropped 1 program");
}

#[test]
fn later_runs_and_child_processes_add_to_the_record() {
    let project = Project::new();
    says(&mut project.recording(&building("-DSHIFT=1")), 0, "1 of them new");
    let script =
        "for shift in n scale; do \"$0\" text \"$1\" file k.cl build -DSHIFT=$shift & done; \"$0\" threads; wait";
    let mut command = project.clspir("record -- sh -c");
    says(
        command.arg(script).arg(&*HOST).arg(PRELUDE).current_dir(project.path("kernels")),
        0,
        "11 programs, 10 of them new",
    );
    let many = Vec::from_iter((2..12).map(|shift| building(&format!("-DSHIFT={shift}")))).join("|");
    says(&mut project.recording(&many), 0, "left out 3 programs");
    says(&mut project.clspir("check ."), 0, "0 errors");
}

#[test]
fn a_program_that_is_now_built_in_another_way_is_kept_and_named() {
    let project = Project::new();
    says(&mut project.recording(&building("-DSHIFT=1")), 0, "1 of them new");
    let first = project.programs()[0]["name"].as_str().unwrap().to_owned();
    let note = format!("kept 1 earlier program whose sources this run built in another way: `{first}`");
    says(&mut project.recording(&building("-DSHIFT=n")), 0, &note);
    assert!(!says(&mut project.recording(&building("-DSHIFT=n")), 0, "2 programs").contains("kept"));
}

#[test]
fn text_that_matches_nothing_is_stored_and_said_to_be() {
    let project = Project::new();
    project.write("kernels/k.cl", "");
    let steps = "text|kernel void k(global int *p) {\n\tchar c = '\\n'; *p = missing;\n}|build|";
    assert_eq!(says(&mut project.recording(steps), 0, "the driver rejected 1 build"), "status -11\n");
    let report: Value =
        serde_json::from_str(&says(&mut project.clspir("check --format=json ."), 1, "1 error")).unwrap();
    let finding = &report["findings"][0];
    let [start, end] = ["start", "end"].map(|end| finding["place"][end]["offset"].as_u64().unwrap() as usize);
    assert_eq!((&finding["place"]["path"], &project.read(RECORD)[start..end]), (&json!(RECORD), "missing"));
    assert!(finding["notes"].to_string().contains("as it was recorded"));
}

#[test]
fn a_file_in_which_the_host_replaces_names_is_checked_where_it_is_written() {
    let project = Project::new();
    let steps = format!("text|{}|build|", KERNEL.replace("REAL", "float").replace("SHIFT", "(n + 1)"));
    says(&mut project.recording(&steps), 0, "recorded 1 build");
    assert!(!project.read(RECORD).contains("barrier"));
    says(&mut project.clspir("check --deny-warnings ."), 0, "0 errors");
    project.write("kernels/k.cl", &KERNEL.replace("tile[0]", "tile[0] % 2"));
    says(&mut project.clspir("check --format=short ."), 1, "kernels/k.cl:5:37: error");
}

#[test]
fn a_verdict_other_than_the_drivers_is_noted() {
    let project = Project::new();
    let steps = "text|#warning one\nkernel void a() {}|build|-Werror|text|#ifndef _CL_OVERLOADABLE\n#error two\n#endif\nkernel void b() {}|build|";
    for words in [
        "the driver rejected, and in which `check` finds no error: `a-",
        "accepted, and in which `check` finds errors: `b-",
    ] {
        says(&mut project.recording(steps), 0, words);
    }
}

#[test]
fn headers_are_found_in_any_checkout() {
    let (project, machine) = (Project::new(), Project::new());
    let (own, installed) =
        ("#define OWN 1\ntypedef float REAL;\n", "#define INSTALLED 2 /* is copied on installation */\n");
    project.write("include/own.h", own).write("data/installed.h", installed).write(".gitignore", "build/");
    project.write("build/generated.h", "#define GENERATED 3\n");
    machine
        .write("data/installed.h", installed)
        .write("system/system.h", "#define SYSTEM 4\n")
        .write("e.h", "#define E 5\n");
    let includes =
        "#include \"own.h\"\n#include <installed.h>\n#include \"generated.h\"\n#include <system.h>\n#include \"e.h\"\n";
    project.write("kernels/k.cl", &format!("{includes}{KERNEL}"));
    let (root, outside) = (project.0.path().display(), machine.0.path().display());
    let options = format!(
        "-I {root}/include -I{outside}/data -I build -I {outside}/system -DSHIFT=OWN+INSTALLED+GENERATED+SYSTEM+E"
    );
    let steps = format!("header|e.h|{outside}/e.h|file|kernels/k.cl|build|{options}|launch|1|2|0");
    assert_eq!(says(&mut project.recording(&steps), 0, "recorded 1 build"), "status 0\nresult 15\n");
    let (text, program) = (project.read(RECORD), &project.programs()[0]);
    assert!(!text.contains(&root.to_string()) && !text.contains(&outside.to_string()), "{text}");
    assert_eq!(Vec::from_iter(program["headers"].as_object().unwrap().keys()), ["e.h", "generated.h", "system.h"]);
    assert_eq!(program["launches"]["k"][0]["work_group_size"], json!([2, 1, 1]));

    let checkout = project.checkout(&["kernels/k.cl", "include/own.h", "data/installed.h"]);
    drop((project, machine));
    says(&mut checkout.clspir("check --deny-warnings ."), 0, "0 errors");
    says(
        &mut checkout.write("data/installed.h", "int int;\n").clspir("check --format=short ."),
        1,
        "data/installed.h:1:",
    );
}

#[test]
fn a_string_of_a_c_host_is_checked_where_it_is_written() {
    let (project, host) = (Project::new(), include_str!("host.c"));
    project.write("kernels/k.cl", "").write("host.c", host);
    says(&mut project.recording("builtin|build|-DREAL=float"), 0, "recorded 1 build");
    assert_eq!(project.programs()[0]["sources"], json!([{"file": "host.c", "string": "embedded"}]));
    // Only with the recorded `REAL` is this known to be wrong.
    project.write("host.c", &format!("\n{}", host.replace("*out = 2;", "*out %= 2;")));
    let line = host.lines().position(|line| line.contains("*out = 2;")).unwrap() + 2;
    says(&mut project.clspir("check --format=short ."), 1, &format!("host.c:{line}:"));
}

#[test]
fn strings_with_one_name_are_told_apart() {
    let (project, texts) = (Project::new(), ["kernel void k(global A *a) {}", "kernel void k(global B *b) {}"]);
    let functions =
        texts.map(|text| format!("def build(context):\n    return cl.Program(context, '{text}').build(options())\n"));
    project.write("kernels/k.cl", "").write("host.py", &functions.concat());
    says(&mut project.recording(&format!("text|{}|build|-DB=int", texts[1])), 0, "recorded 1 build");
    assert_eq!(project.programs()[0]["sources"], json!([{"file": "host.py", "string": "k", "occurrence": 2}]));
    says(&mut project.clspir("check clspir-record.json"), 0, "");
}

#[test]
fn recorded_launches_reach_the_lints() {
    let project = Project::new();
    let kernel =
        KERNEL.replace("    barrier", "    local REAL four[4];\n    four[get_local_id(0) + n] = 0;\n    barrier");
    says(&mut project.recording(&(building("-DSHIFT=1") + "|launch|1|4|0")), 0, "recorded 1 build");
    says(&mut project.write("kernels/k.cl", &kernel).clspir("check --deny-warnings ."), 0, "");
    project.write("kernels/k.cl", KERNEL);
    says(&mut project.recording(&(building("-DSHIFT=1") + "|launch|1|8|0")), 0, "recorded 1 build");
    says(
        &mut project.write("kernels/k.cl", &kernel).clspir("check --deny-warnings --format=short ."),
        1,
        "kernels/k.cl:5:",
    );
}

#[test]
fn a_pyopencl_script_is_recorded() {
    let (project, script) = (Project::new(), include_str!("host.py"));
    project.write("kernels/k.cl", "").write("host.py", script);
    let python = std::env::var("PYOPENCL_PYTHON").expect("`tests/all.sh` names a Python with PyOpenCL");
    assert_eq!(says(project.clspir("record --").args([&python, "host.py"]), 0, "recorded 1 build"), "4.0\n");
    let program = &project.programs()[0];
    assert_eq!((&program["sources"][0]["file"], &program["options"]), (&json!("host.py"), &json!(["-DFACTOR=4"])));
    assert_eq!(program["launches"], json!({"scale": [{"work_group_size": [16, 1, 1], "arguments": {"count": 60}}]}));
    says(&mut project.clspir("check --deny-warnings ."), 0, "0 errors");
    says(
        &mut project.write("host.py", &script.replace("*= FACTOR", "*= FACTRO")).clspir("check --format=short ."),
        1,
        "host.py:8:",
    );
}

#[test]
fn the_exit_status_passes_through_and_a_crash_loses_nothing() {
    for (ending, status) in [("exit|7", 7), ("abort", 128 + libc::SIGABRT)] {
        let project = Project::new();
        says(&mut project.recording(&format!("{}|{ending}", building("-DSHIFT=1"))), status, "recorded 1 build");
        assert_eq!(project.programs().len(), 1);
    }
}

#[test]
fn a_signal_ends_the_command_and_loses_nothing() {
    for (signal, number) in [("-INT", libc::SIGINT), ("-TERM", libc::SIGTERM)] {
        let project = Project::new();
        let mut command = project.recording(&(building("-DSHIFT=1") + "|wait"));
        let mut child =
            command.env("TMPDIR", project.path(".git")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        assert_eq!(BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap(), "status 0");
        assert!(Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap().success());
        assert_eq!((child.wait().unwrap().code(), project.programs().len()), (Some(128 + number), 1));
        assert_eq!(fs::read_dir(project.path(".git")).unwrap().count(), 1);
    }
}

#[test]
fn a_run_that_records_nothing_says_why() {
    let project = Project::new();
    says(&mut project.clspir("record -- true"), 2, "no process loaded the OpenCL layer");
    says(&mut project.clspir("record -- ./absent"), 2, "cannot run `./absent`");
    says(&mut project.recording("exit|0"), 2, "built no program");
    assert!(!project.path(RECORD).exists());
    says(&mut project.recording(&(building("-DSHIFT=1") + "|reload")), 0, "1 program loaded as a binary");
    says(&mut project.write(RECORD, r#"{"version": 2}"#).recording("threads"), 2, "it has version 2");
    says(&mut project.clspir("check ."), 2, "it has version 2");
}
