//! Times each stage, on generated sources or on given files.
//!
//!     cargo bench
//!     cargo bench -- -I include -D SIZE=4 blur.cl
//!
//! Each figure is the best of several runs. The stages of the front end run interleaved, so the parser's and the
//! checker's are differences between runs that stop at successive stages. The last figure is the whole job as a
//! user of the library has it, from the options to the bytes.

#[path = "../tests/runtimes/random/mod.rs"]
mod random;

use std::error::Error;
use std::hint::black_box;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clspir::internals::cli::Disk;
use clspir::internals::driver::{self, Built, Checked, Encoding, FrontEnd, Output, Settings, Source};
use clspir::internals::lex::TokenKind;
use clspir::internals::options::Request;
use clspir::internals::source::{FileProvider, Text};
use clspir::internals::{emit, lower};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut request, mut sources) = (Request::default(), Vec::<Source>::new());
    let mut options: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let mut words = options.clone().into_iter();
    while let Some(word) = words.next() {
        if !request.take(&word, &mut words)? {
            sources.push(Source { text: Disk.read(word.as_ref())?, path: Path::new(&word).into(), origin: None });
        }
    }
    options.retain(|word| sources.iter().all(|source| source.path.as_os_str() != word.as_str()));
    let settings = Settings::new(&request)?;
    let stages =
        ["preprocess", "parse", "check", "lower", "bitcode", "text", "library"].map(|name| format!("{name:>11}"));
    println!("{}  (ms)", stages.concat());
    for source in if sources.is_empty() { generated() } else { sources } {
        let Built { checked: Checked { log, unit }, output } =
            driver::build(Encoding::Binary, &settings, std::slice::from_ref(&source), &Disk)?;
        let Some(Output { module, .. }) = &output else {
            return Err(format!("{} has errors", source.path.display()).into());
        };
        let start = || FrontEnd::new(&settings).with_sources(std::slice::from_ref(&source));
        let times = driver::on_deep_stack(|| {
            let [preprocessed, parsed, checked] = [preprocess, parse, check].map(|stage| best(start, stage));
            [
                preprocessed,
                parsed.saturating_sub(preprocessed),
                checked.saturating_sub(parsed),
                best(|| log.cx.clone(), |mut cx| lower::lower(&unit, &mut cx, &settings.options)),
                best(|| module, emit::bitcode::write),
                best(|| module, emit::text::write),
            ]
        })?;
        let headers: Vec<_> =
            log.cx.sources.included().map(|path| Ok((path.clone(), Disk.read(path)?))).collect::<io::Result<_>>()?;
        let library = best(|| (), |()| assert!(through_library(&options, &headers, &source).is_some()));
        let cells = times.iter().chain([&library]).map(|time| format!("{:11.3}", time.as_secs_f64() * 1000.0));
        println!("{}  {}", cells.collect::<String>(), source.path.display());
    }
    Ok(())
}

fn through_library(options: &[String], headers: &[(Arc<Path>, Text)], source: &Source) -> Option<Vec<u8>> {
    let mut compiler = clspir::Compiler::from_words(options).ok()?;
    for (path, text) in headers {
        compiler = compiler.with_header(path, text.as_slice());
    }
    compiler.build(&source.path, source.text.as_slice()).ok()?.output
}

/// The shortest time that `work` takes on what `prepare` gives it.
fn best<Input, Output>(prepare: impl Fn() -> Input, work: impl Fn(Input) -> Output) -> Duration {
    let (began, mut runs, mut best) = (Instant::now(), 0, Duration::MAX);
    while runs < 3 || began.elapsed() < Duration::from_millis(200) {
        let input = prepare();
        let start = Instant::now();
        let _output = black_box(work(input));
        (runs, best) = (runs + 1, best.min(start.elapsed()));
    }
    best
}

fn preprocess(mut front_end: FrontEnd) {
    let mut tokens = Vec::new();
    loop {
        front_end.preprocessor.fill(&mut front_end.cx, &Disk, &mut tokens);
        if tokens.drain(..).next_back().is_some_and(|token| token.kind == TokenKind::End) {
            break;
        }
    }
}

fn parse(mut front_end: FrontEnd) {
    while front_end.parse_item(&Disk).is_some() {}
}

fn check(front_end: FrontEnd) {
    black_box(front_end.check(&Disk));
}

fn generated() -> Vec<Source> {
    let repeat = |count, piece: fn(u32) -> String| (0..count).map(piece).collect::<String>();
    let kernel = |body: String| format!("kernel void k(global uint *p) {{ uint a = p[0], b = p[1]; {body} *p = a; }}");
    let round =
        "#define ROTATE(x, n) ((x) << (n) | (x) >> (32 - (n)))\n#define ROUND(k) b += ROTATE(a, 7) + k; a ^= b;\n";
    let sources = [
        ("one small kernel", include_str!("../examples/saxpy.cl").to_owned()),
        ("a batch of random programs", random::batch(0..random::BATCH as u64)),
        ("10,000 functions", repeat(10_000, |n| format!("float f{n}(float4 v) {{ return dot(v, v.wzyx) + {n}; }}\n"))),
        ("20,000 macro uses", round.to_owned() + &kernel(repeat(20_000, |n| format!("ROUND({n})\n")))),
        ("20,000 terms", kernel(format!("a = b{};", repeat(20_000, |n| format!(" + p[{n}]"))))),
        (
            "10,000 cases",
            kernel(format!("switch (b) {{ {} }}", repeat(10_000, |n| format!("case {n}: a ^= {n}; break;\n")))),
        ),
        (
            "1,000,000 table entries",
            format!("constant uint table[] = {{ {} }};", repeat(1_000_000, |n| format!("{n},"))),
        ),
    ];
    sources
        .map(|(name, text)| Source { path: Path::new(name).into(), text: Arc::new(text.into()), origin: None })
        .into()
}
