//! The stages of the compiler, one at a time, through the library.

mod features;
mod lints;
mod lower;
mod lower_flow;
mod preprocess;
mod snapshots;
mod spirv;
#[cfg(feature = "opencl")]
mod tools;
mod verify;

/// What `build -S` writes for a source that must compile.
fn text(options: &str, source: &str) -> String {
    let built = clspir::Compiler::new(options).unwrap().build_text("k.cl", source).unwrap();
    String::from_utf8(built.output.unwrap_or_else(|| panic!("{:#?}", built.findings))).unwrap()
}
