//! `clspir run`.

use std::process::Command;

use crate::{HOST, KERNEL, PRELUDE, Project, building, says};

impl Project {
    fn running(&self, options: &str, steps: &str) -> Command {
        let mut command = self.clspir(&format!("run {options} --"));
        command.arg(&*HOST).args(steps.split('|'));
        command
    }
}

#[test]
fn the_host_runs_what_clspir_has_compiled() {
    let (project, steps) = (Project::new(), building("-DSHIFT=1") + "|launch|1|4|2");
    assert_eq!(says(&mut project.running("", &steps), 0, "built 1 program"), "status 0\nresult 4\n");
    // The driver never sees this option.
    assert_eq!(says(&mut project.running("-DSHIFT=7", &steps), 0, "built 1 program"), "status 0\nresult 10\n");
    let on_two_devices =
        says(project.running("-DSHIFT=7", &steps).env("POCL_DEVICES", "basic pthread"), 0, "built 1 program");
    assert_eq!(on_two_devices, "status 0\nresult 10\n");
    says(&mut project.running("", "threads|exit|3"), 3, "built 8 programs");
    says(&mut project.running("", "exit|0"), 2, "nothing was built");
}

#[test]
fn queries_answer_as_for_a_source_program() {
    let answers = says(
        &mut Project::new().running("", &(building("-DSHIFT=1") + "|reload|query")),
        0,
        "1 program loaded as a binary",
    );
    assert_eq!(answers, "status 0\nsame 1, rebuilt -59, kernels k, options -DSHIFT=1, source typedef\n");
}

#[test]
fn diagnostics_are_the_build_log_and_nothing_falls_back_to_source() {
    let project = Project::new();
    let log = says(&mut project.running("", &(building("") + "|log")), 0, "clspir rejected 1 program");
    assert!(log.starts_with("status -11\nerror[E") && log.contains("<source>:4:41"), "{log}");
    // PoCL 3 loads no SPIR-V.
    let log = says(&mut project.running("--target=spirv64", &(building("-DSHIFT=1") + "|log")), 0, "built 0 programs");
    assert!(log.starts_with("status -11\nerror: the device") && log.contains("does not load"), "{log}");
}

#[test]
fn a_program_is_compiled_with_its_headers_and_linked() {
    let project = Project::new();
    project.write("real.h", PRELUDE).write("kernels/k.cl", &format!("#include \"embedded.h\"\n{KERNEL}"));
    let steps = "header|embedded.h|real.h|file|kernels/k.cl|build|-DSHIFT=1|launch|1|4|2";
    assert_eq!(says(&mut project.running("-DSHIFT=7", steps), 0, "built 1 program"), "status 0\nresult 10\n");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn spirv_is_built_and_linked() {
    for start in ["", "header|unused.h|unused.h|"] {
        let steps = format!("{start}{}|launch|1|4|2", building("-DSHIFT=1"));
        assert_eq!(on_intel("--target=spirv64 -DSHIFT=7", &steps), "status 0\nresult 10\n");
    }
}

#[cfg(target_arch = "x86_64")]
fn on_intel(options: &str, steps: &str) -> String {
    let vendor = std::env::var("SPIRV_VENDOR").expect("`tests/all.sh` names a runtime for SPIR-V");
    let project = Project::new();
    project.write("unused.h", PRELUDE);
    says(project.running(options, steps).env("OCL_ICD_VENDORS", vendor), 0, "built 1 program")
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_module_for_linking_may_call_the_kernel_of_another() {
    let steps = "header|unused.h|unused.h|text|kernel void other(); kernel void k() { other(); }|build|";
    // The module is compiled, and its link fails for want of `other`.
    assert_eq!(on_intel("", steps), "status -17\n");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_kernel_tells_its_attributes_and_arguments() {
    let kernel =
        "kernel __attribute__((vec_type_hint(uchar4), reqd_work_group_size(4, 2, 1))) void k(local const uint *p) {}";
    assert_eq!(
        on_intel("--target=spirv64", &format!("text|{kernel}|build|-cl-kernel-arg-info|describe")),
        "status 0\nreqd_work_group_size(4,2,1) vec_type_hint(uchar4): uint* p, local 1, const 1\n"
    );
}

#[test]
fn a_pyopencl_script_runs() {
    let project = Project::new();
    project.write("host.py", include_str!("host.py"));
    let python = std::env::var("PYOPENCL_PYTHON").expect("`tests/all.sh` names a Python with PyOpenCL");
    assert_eq!(says(project.clspir("run -DFACTOR=9 --").args([&python, "host.py"]), 0, "built 1 program"), "9.0\n");
}
