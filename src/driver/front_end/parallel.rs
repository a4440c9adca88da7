//! Spreads one large translation unit over two threads. The result is that of one thread.
//!
//! The other thread preprocesses and parses, and passes batches of syntax trees to this one, which checks them with a
//! replica of the [`Context`].

use std::panic::resume_unwind;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;

use super::{Checks, FrontEnd, Reader};
use crate::base::{Interner, stack};
use crate::context::Context;
use crate::diagnostic::{Diagnostics, ErrorLimit};
use crate::source::{FileProvider, SourceMap};
use crate::syntax::ast::{Annotations, Ast, Item};

/// The size of a file from which a second thread gains more than its start costs.
pub const MIN_SOURCE_SIZE: usize = 128 << 10;

/// Each batch copies the source map and may wake a thread. So batches grow with the source, and their number only
/// with its logarithm.
const MIN_BATCH_TOKENS: usize = 1024;
const BATCHES_PER_DOUBLING: usize = 48;
const MAX_WAITING_BATCHES: usize = 2;

/// Some external declarations, with the state of the context after the last.
struct Batch {
    ast: Ast,
    items: Vec<ParsedItem>,
    sources: SourceMap,
    diagnostics: Diagnostics,
    max_nesting: usize,
}

struct ParsedItem {
    item: Item,
    annotations: Annotations,
    has_errors: bool,
}

impl FrontEnd {
    /// Does what all the remaining steps would. It does nothing if there is no second thread.
    pub(super) fn step_in_parallel(&mut self, files: &dyn FileProvider) {
        let (cx, mut reader, mut checks) = self.split(files);
        let (batches, full) = mpsc::sync_channel(MAX_WAITING_BATCHES);
        let (used, spare) = mpsc::channel();
        let (names, limit) = (cx.names.share(), *checks.error_limit);
        let read = || read(&mut reader, cx, limit, batches, spare);
        let joined = join(|| check(&mut checks, names, full, &used), read);
        cx.names.stop_sharing();
        cx.diagnostics.merge(joined.unwrap_or_default());
    }
}

/// Runs `there` on a new thread while `here` runs. Runs neither if there is no second core, or no thread can start.
fn join<T>(here: impl FnOnce() -> T, there: impl FnOnce() + Send) -> Option<T> {
    thread::available_parallelism().ok().filter(|cores| cores.get() > 1)?;
    thread::scope(|scope| {
        let other = thread::Builder::new().spawn_scoped(scope, || stack::with_room(0, there)).ok()?;
        let result = here();
        other.join().unwrap_or_else(|panic| resume_unwind(panic));
        Some(result)
    })
}

/// The checker's errors do not stop it, so that how far it reads does not depend on timing.
fn read(reader: &mut Reader, cx: &mut Context, mut limit: ErrorLimit, out: SyncSender<Batch>, spare: Receiver<Ast>) {
    let mut is_done = false;
    while !is_done {
        let count = reader.parser.token_count();
        let end = count + MIN_BATCH_TOKENS.max(count / BATCHES_PER_DOUBLING);
        let mut items = Vec::new();
        while !is_done && reader.parser.token_count() < end {
            let parsed = (!limit.is_exceeded()).then(|| reader.next_item(cx)).flatten();
            is_done = parsed.is_none();
            items.extend(parsed.map(|(item, has_errors)| {
                limit.count(has_errors);
                ParsedItem { item, annotations: reader.parser.keep_item(), has_errors }
            }));
        }
        let ast = reader.parser.replace_ast(spare.try_recv().unwrap_or_default());
        let (sources, diagnostics) = (cx.sources.clone(), cx.diagnostics.fork());
        is_done |= out.send(Batch { ast, items, sources, diagnostics, max_nesting: cx.max_nesting }).is_err();
    }
}

fn check(checks: &mut Checks, names: Interner, batches: Receiver<Batch>, used: &Sender<Ast>) -> Diagnostics {
    let mut cx = Context { names, ..Context::default() };
    for Batch { mut ast, items, sources, diagnostics, max_nesting } in batches {
        let earlier = std::mem::replace(&mut cx.diagnostics, diagnostics);
        cx.diagnostics.merge(earlier);
        cx.names.catch_up();
        (cx.sources, cx.max_nesting) = (sources, max_nesting);
        for ParsedItem { item, annotations, has_errors } in items {
            if checks.error_limit.is_exceeded() || cx.diagnostics.is_stopped() || cx.diagnostics.has_overflowed() {
                break;
            }
            ast.annotations = annotations;
            checks.run(&mut cx, &ast, item, has_errors);
        }
        _ = used.send(ast);
    }
    cx.diagnostics
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::driver::{self, Encoding, FrontEnd, Settings, Source};
    use crate::report::{self, Finding};
    use crate::source::MemoryFiles;

    /// `@` stands for a number that no other declaration has.
    const VALID: &[&str] = &[
        "#define TWICE@(x) ((x) + (x))\nint twice@(int a) { return TWICE@(a) * 1.5f; }",
        "typedef struct { int block; float b@; } pair@;\nfloat sum@(pair@ p) { int unused; return p.block + p.b@; }",
        "kernel void race@(global int *p) { local int t[64]; t[get_local_id(0)] = 1; p[0] = t[3]; }",
        "kernel void fence@(global int *p) { cl_mem_fence_flags f = CLK_LOCAL_MEM_FENCE; barrier(f); }",
        "#pragma OPENCL FP_CONTRACT OFF\nfloat fused@(float a) { return a * a + a; }",
        "#pragma pack(1)\nstruct packed@ { char c; int i; };\n#pragma pack()\nconstant int n@ = sizeof(struct packed@);",
        "#pragma clang diagnostic ignored \"-Wunused-variable\"",
        "#pragma clang diagnostic warning \"-Wunused-variable\"",
        "int renamed@(int) __asm(\"label@\");\nint caller@(void) { return renamed@(1 << 40); }",
        "#warning number @",
    ];
    const INVALID: &[&str] = &[
        "int syntax@(int a) { int b = a + ; return b }",
        "int undeclared@(int value) { return valeu; }",
        "int unknown@(void) { real r = 1; return r; }",
        "#error number @",
        "#include \"missing@.h\"",
    ];

    fn outcome(text: &str, is_parallel: bool) -> (Vec<String>, Option<Vec<u8>>) {
        let settings = Settings::new(&"-Wall -ferror-limit=5".parse().unwrap()).unwrap();
        let mut front_end = FrontEnd::new(&settings).with_sources(&[Source::new("a.cl", text)]);
        let files = MemoryFiles::default();
        let built = driver::on_deep_stack(|| {
            is_parallel.then(|| front_end.step_in_parallel(&files));
            front_end.build(Encoding::Binary, &files)
        })
        .unwrap();
        let log = built.checked.log;
        let findings = report::findings(&log);
        (findings.iter().map(Finding::to_string).collect(), built.output.map(|output| output.bytes))
    }

    #[test]
    fn two_threads_give_the_result_of_one() {
        for seed in 0..8 {
            let (mut rng, mut text) = (Rng::with_seed(seed), String::new());
            while text.len() < 32 << 10 {
                let choices = if rng.u64(..3000) < seed / 2 * 6 { INVALID } else { VALID };
                text += &(rng.choice(choices).unwrap().replace('@', &text.len().to_string()) + "\n");
            }
            let expected = outcome(&text, false);
            assert!(!expected.0.is_empty() && (seed > 1 || expected.1.is_some()), "seed {seed}");
            assert_eq!(outcome(&text, true), expected, "seed {seed}");
        }
    }
}
