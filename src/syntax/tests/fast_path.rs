//! The fast path and the grammar agree, on valid and on broken source.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::{parse_in_batches, print};

const BINARY: &str = "+ - * / % << >> < > <= >= == != & ^ | && || = += <<= ,";
const NOISE: &str = "( ) [ ] , ; : ? . * int uint sizeof { } a 1";

fn pick<'a>(random: &mut Rng, words: &'a str) -> &'a str {
    random.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
}

fn expression(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return pick(random, "a b a b T 1 2.0f 'c' true").into();
    }
    let [a, b, c] = [(); 3].map(|()| {
        let depth = random.u32(..depth);
        expression(random, depth)
    });
    match random.u32(..16) {
        0 => format!("{} {a}", pick(random, "+ - * & ! ~ ++ -- sizeof")),
        1 => format!("{a} {}", pick(random, "++ -- .x ->y .uint ()")),
        2 | 3 => format!("( {a} )"),
        4 => format!("( {} ) {a}", pick(random, "int uint T float4 int*")),
        5 => format!("( float4 ) ( {a} , {b} )"),
        6 => format!("{a} [ {b} ]"),
        7 => format!("{a} ( {b} , {c} )"),
        8 => format!("{a} ? {b} : {c}"),
        _ => format!("{a} {} {b}", pick(random, BINARY)),
    }
}

fn function(random: &mut Rng) -> String {
    let statements = (0..4).map(|_| {
        let forms = [
            "@ ;",
            "@ ; @ ; @ ;",
            "int c = @ , d [ @ ] = { @ , a : @ } ;",
            "if ( @ ) a : @ ; else return @ ;",
            "for ( int T = @ ; @ ; @ ) @ ;",
            "{ int T ; @ ; } T * e ;",
        ];
        let words = random.choice(forms).unwrap().split(' ');
        words.map(|word| if word == "@" { expression(random, 3) } else { word.into() }).collect::<Vec<_>>().join(" ")
    });
    let body = statements.collect::<Vec<_>>().join("\n ");
    let mut words: Vec<_> = body.split(' ').collect();
    if random.u8(..4) == 0 {
        let index = random.usize(..words.len());
        words[index] = pick(random, NOISE);
    }
    format!("typedef int T;\nvoid f(int a, int b) {{\n {}\n}}\n", words.join(" "))
}

#[test]
fn both_build_the_same_trees() {
    for seed in 0..400 {
        let source = function(&mut Rng::with_seed(seed));
        // With one token at a time, the fast path never sees the end of an expression.
        let [slow, fast] = [1, usize::MAX].map(|batch| {
            let (mut trees, mut spans) = (Vec::new(), FxHashSet::default());
            let errors = parse_in_batches(&source, batch, |cx, ast, item| {
                trees.push(print::Printer { ast, names: &cx.names }.item(item));
                spans.extend(
                    ast.exprs.values().iter().map(|expr| (Some(std::mem::discriminant(&expr.kind)), expr.span)),
                );
                spans.extend(ast.stmts.values().iter().map(|statement| (None, statement.span)));
                spans.extend(ast.type_names.values().iter().map(|name| (None, name.span)));
            });
            (trees, errors, spans)
        });
        assert_eq!((&slow.0, &slow.1), (&fast.0, &fast.1), "{source}");
        // Abandoned attempts leave nodes behind, so only the grammar's nodes are looked for.
        assert!(!slow.1.is_empty() || slow.2.is_subset(&fast.2), "{source}");
    }
}
