//! What holds of any source, tried on seeded random ones.

use clspir::internals::lex::TokenKind;
use clspir::internals::preprocess::print;
use fastrand::Rng;

use super::Case;

const CHARACTERS: &str = "a L e 1 0x é . . + - < > = & | % : * / / # ( ) , ; \" ' \\";
const WORDS: &str =
    "A B F G x y ( ( ) ) , # ## + - . < = 1 e \"s\" __VA_ARGS__ __VA_OPT__ ... defined __LINE__ _Pragma";
const DIRECTIVES: &str =
    "define~A define~B define~F(x,y) define~G(x,...) undef if ifdef elif else endif include line pragma pragma~unroll";

fn soup(random: &mut Rng, parts: &str, separators: &[&str], most: usize) -> String {
    let parts: Vec<_> = parts.split(' ').collect();
    (0..random.usize(..most))
        .flat_map(|_| [*random.choice(&parts).unwrap(), random.choice(separators).unwrap()])
        .collect()
}

/// Characters that meet in all manner of tokens, comments and open quotes, but end no line with a backslash.
fn characters(random: &mut Rng) -> String {
    soup(random, CHARACTERS, &["", "", "", "", " ", ";\n"], 40) + ";"
}

fn program(random: &mut Rng) -> String {
    let mut line = |_| match soup(random, DIRECTIVES, &[" "], 2).replace('~', " ") {
        directive if directive.is_empty() => soup(random, WORDS, &[" "], 12) + "\n",
        directive => format!("#{directive}{}\n", soup(random, WORDS, &[" "], 6)),
    };
    (0..12).map(&mut line).collect()
}

fn each_seed(check: impl Fn(&mut Rng)) {
    (0..1000).for_each(|seed| check(&mut Rng::with_seed(seed)));
}

#[test]
fn line_splices_change_no_token() {
    each_seed(|random| {
        let source = characters(random);
        let mut splice = |character| match character {
            '\\' => "\\".into(),
            _ => format!("{character}{}", ["", "", "", "\\\n", "\\\r\n", "??/\n", "\\ \n\\\n"][random.usize(..7)]),
        };
        let spliced: String = source.chars().map(&mut splice).collect();
        assert_eq!(Case::new(spliced.clone()).text(), Case::new(source).text(), "{spliced}");
    });
}

#[test]
fn skipping_finds_the_directives_that_lexing_finds() {
    each_seed(|random| {
        let text = characters(random).replace(";\n", ["\n", "\\\n", "\r\n"][random.usize(..3)]);
        let text = format!("{text}{}#endif\n", ["", "\n", "*/", "\\\n"][random.usize(..4)]);
        let is_closed = |condition| !Case::new(format!("#if {condition}\n{text}")).faults().contains("E0115");
        assert_eq!(is_closed(0), is_closed(1), "{text}");
    });
}

#[test]
fn printed_text_gives_the_same_tokens() {
    each_seed(|random| {
        let tokens =
            soup(random, "a L e 1 1e . ... + - ++ < << > = & % : * / <: :> %> [ ] 'c' L'c' \"s\" é", &[")I("], 30);
        let mut case = Case::new(format!("#define I(x) x\nI({tokens})"));
        let Case { mut pp, mut cx, files } = case.clone();
        let printed = print::text(&mut pp, &mut cx, &files, true);
        assert_eq!(Case::new(printed.clone()).text(), case.text(), "{printed}");
    });
}

#[test]
fn batches_single_tokens_and_clones_agree() {
    each_seed(|random| {
        let mut case = Case::new(program(random));
        let Case { mut pp, mut cx, files } = case.clone();
        let single =
            std::iter::repeat_with(|| pp.next(&mut cx, &files)).take_while(|token| token.kind != TokenKind::End);
        let single: Vec<_> = single.collect();
        let mut batched = case.batch();
        batched.retain(|token| token.kind != TokenKind::End);
        let mut clone = case.clone();
        assert_eq!(case.tokens(), clone.clone().tokens());
        batched.extend(clone.tokens());
        assert_eq!(batched, single);
    });
}

#[test]
fn many_spellings_keep_their_symbols_apart() {
    let random = &mut Rng::with_seed(1);
    let mut name = |_| format!("q{}", soup(random, "a b 0 aaaaaaa", &[""], 9));
    let text = (0..20_000).map(&mut name).collect::<Vec<_>>().join(" ");
    Case::new(text.clone()).gives(&text);
}
