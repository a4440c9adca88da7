//! What holds of any source, tried on seeded random ones.

use clspir::internals::context::Context;
use clspir::internals::lex::{Token, TokenKind};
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
fn tokens_in_bulk_are_the_single_tokens() {
    each_seed(|random| {
        let source =
            soup(random, &format!("{CHARACTERS} ? $ [ {{ ! 1e"), &["", "", "", " ", "   ", "\t", "\n", "\r\n "], 80);
        let mut case = Case::new(source.clone());
        let Case { mut pp, mut cx, files } = case.clone();
        let single = std::iter::repeat_with(|| pp.next(&mut cx, &files));
        let single: Vec<_> = single.take_while(|token| token.kind != TokenKind::End).collect();
        let batched = case.tokens();
        let spelled =
            |token: &Token, cx: &Context| (token.kind, token.flags, token.span, token.spelling(&cx.names).to_owned());
        let [single, batched] = [(single, &cx), (batched, &case.cx)]
            .map(|(tokens, cx)| tokens.iter().map(|token| spelled(token, cx)).collect::<Vec<_>>());
        assert_eq!(batched, single, "{source}");
    });
}

#[test]
fn copied_lines_keep_their_tokens_and_line_numbers() {
    const PARTS: &str = "a a b ( ) ; 1 1.e 1e+ + / % ? < . M E F F(a) /*c*/ //c 'c' ??- %: \\\n é";
    each_seed(|random| {
        let lines = soup(random, PARTS, &["", "", " ", "\t", "\n", "\n  ", "\n \n", "\r\n", "\r"], 60);
        let mut case = Case::new(format!("#define M m\n#define E\n#define F(x) x\n{lines}\nlast __LINE__\n"));
        let Case { mut pp, mut cx, files } = case.clone();
        let printed = print::text(&mut pp, &mut cx, &files, true);
        let expected = case.text();
        // A hash that an expansion moves to the start of a line would be read again as a directive.
        if cx.diagnostics.errors() == 0 && expected.contains(" last ") && !expected.contains("%:") {
            let again = printed[..printed.rfind("last").unwrap()].to_owned() + "last __LINE__\n";
            let is_spliced = lines.contains('\\');
            let again = if is_spliced { printed } else { again };
            assert_eq!(Case::new(again).text(), expected, "{lines:?}");
        }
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
