use super::{errors, parse, tree};

#[track_caller]
fn items(text: &str, expected: &str) {
    assert_eq!(tree(text), (expected.to_owned(), Vec::new()));
}

#[track_caller]
fn body(text: &str, expected: &str) {
    items(&format!("void f() {{\n{text}\n}}"), &format!("<void>()f {{{expected}}}"));
}

#[test]
fn operators_group_by_precedence() {
    body("a = b += c - d - e * f;", "(a = (b += ((c - d) - (e * f))));");
    body("a || b && c | d ^ e & f == g < h << i + j;", "(a || (b && (c | (d ^ (e & (f == (g < (h << (i + j)))))))));");
    body("a = b ? c, d : e ?: f = g;", "(a = ((b ? (, c d) : (e ? _ : f)) = g));");
    body("-*p++ * &a[1].b->c(x, y), !~--z;", "(, ((-(*(p++))) * (&a[1].b->c(x y))) (!(~(--z))));");
}

#[test]
fn casts_and_measures() {
    body("(float4)(a, b).x + (uint)-1 + (x)-1;", "((((<float4> (paren (, a b)).x) + (<uint> (-1))) + (paren x)) - 1);");
    body("sizeof(int) * sizeof x[0];", "((sizeof <int>) * (sizeof x[0]));");
    body("sizeof (float4)(a).x, vec_step(uint);", "(, (sizeof (<float4> (paren a).x)) (vec_step <uint>));");
    body("sizeof (int[]){1}[0];", "(sizeof (<int>[_] {1})[0]);");
}

#[test]
fn declarators_run_from_the_type_to_the_name() {
    items("int *a[2][3], (*const b)[4], (^c)(int, ...);", "<int>*[3][2]a [4]*<const>b (<int> ...)^c;");
    items("void f(int (x), int (uint), int[static 2], y);", "<void>(<int>x <int>(<uint>) <int>[<static>2] y)f;");
    items("kernel f(x) {} g() {} const y;", "<kernel>(x)f {} ()g {} <const>y;");
}

#[test]
fn typedef_names_follow_scopes() {
    body("{ typedef int T; T * a; } T * b;", "{<typedef int>T; <T>*a;} (T * b);");
    body("{ int uint = uint * 2; uint * a; } uint * b;", "{<int>uint=(uint * 2); (uint * a);} <uint>*b;");
    body("for (int uint;;) if (a) uint * b; uint * c;", "[for <int>uint; _ _ [if a (uint * b); _]] <uint>*c;");
    body("enum { uint }; uint * a;", "<enum _ {uint}>; (uint * a);");
    body(
        "uint: a.uint; goto uint; struct uint { uint uint; };",
        "[uint: a.uint;] goto uint; <struct uint {<uint>uint;}>;",
    );
    items("void f(int uint) { uint * a; } uint b;", "<void>(<int>uint)f {(uint * a);} <uint>b;");
    items("void f(int uint, int a[uint]); uint b;", "<void>(<int>uint <int>[uint]a)f; <uint>b;");
    body("^(int uint) { uint * a; }; uint * b;", "(^(<int>uint) {(uint * a);}); <uint>*b;");
}

#[test]
fn statements() {
    body("if (a) if (b) c; else d;", "[if a [if b c; d;] _]");
    body("do ; while (a); while (b) return;", "[do ; a] [while b return _;]");
    body("switch (a) { case 1 ... 2: int b; default: }", "[switch a {[case 1 2 <int>b;] [default ;]}]");
    body("#define N 2\n#pragma unroll N + 1\nfor (;;) break;", "[unroll true (2 + 1) [for ; _ _ break;]]");
    body(r#"asm volatile("a" "b" : "=r"(x) : [n] "r"(y) : "c");"#, r#"[asm true "a" "b" Output:x Input:y Clobber:_]"#);
}

#[test]
fn attributes_stand_almost_anywhere() {
    let source = "#define A(x) __attribute__((x))\n\
        __attribute__((a,, const)) int A() * A(b) x __asm__(\"y\") A(c(1, 2)), A(d) z;\n\
        struct A(e) s { int m : 1 A(f); } A(g);\n\
        A(vec_type_hint(float4)) void f(int p A(h)) { A(i) while (1) A(j); }";
    let expected = "<@a() @const() int><@asm(\"y\") @c(1 2)>*<@b()>x <@d()>z; \
        <struct<@e()> s {<int><@f()>m=1;} @g()>; \
        <@vec_type_hint((sizeof <float4>)) void>(<int @h()>p)f {[<@i()> [while 1 [<@j()> ;]]]}";
    items(source, expected);
}

#[test]
fn extensions() {
    body("__extension__ ({ typeof(a) b; b; });", "({<typeof a>b; b;});");
    items("int a = { .b[1 ... 2] = {}, c: 3, };", "<int>a={.b [1 2]={} .c=3};");
    items("struct { union { int a; }; int : 3;; };;", "<struct _ {<union _ {<int>a;}>; <int>=3;}>; ;");
    items("_Static_assert(1, \"a\"); _Atomic(int) _Alignas(8) a;", "assert 1; <atomic <int> alignas 8>a;");
    body("_Generic(a, int: 1, default: 2);", "(generic a <int>1 _2);");
    body("__builtin_offsetof(uint, a.b[1]);", "(offsetof <uint> .a .b [1 _]);");
    body("^{}, ^int {}, ^uint *(void) {};", "(, (^ {}) (^<int> {}) (^<uint>*(<void>) {}));");
}

#[test]
fn some_keywords_are_also_names() {
    items("void f(read_only pipe int p);", "<void>(<read_only pipe int>p)f;");
    body("int pipe, typeof, asm; pipe = typeof(asm);", "<int>pipe typeof asm; (pipe = typeof(asm));");
}

#[test]
fn unknown_types_are_left_to_the_checker() {
    items("foo *a; void f(const bar *p, baz q);", "<foo>*a; <void>(<const bar>*p <baz>q)f;");
    body("flaot4 x = (foo)y, *z = (bar *)p;", "<flaot4>x=(<foo> y) *z=(<bar>* p);");
}

#[test]
fn pragmas_go_to_the_item_that_they_precede_or_stand_in() {
    let pragma = "\n#pragma OPENCL FP_CONTRACT OFF\n";
    let mut found = Vec::new();
    let source = format!("int a;{pragma}void f() {{{pragma}}}{pragma}int b;");
    parse(&source, |_, ast, _| {
        found.push(ast.pragmas.iter().map(|pragma| pragma.inside.is_some()).collect::<Vec<_>>())
    });
    assert_eq!(found, [vec![], vec![false, true], vec![false]]);
}

#[test]
fn long_lists_and_chains_parse() {
    let source = format!(
        "int t[] = {{{}}}; void f() {{ x = {}1; {}; switch (x) {{ {} }} }}",
        "1,".repeat(100_000),
        "x + ".repeat(20_000),
        "if (x) y; else ".repeat(2_000),
        "case 1: ".repeat(10_000),
    );
    assert_eq!(errors(&source), [""; 0]);
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth| format!("int a = {}1{};", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(errors(&nested(1024)), [""; 0]);
    assert_eq!(errors(&nested(1025)), ["1: brackets nest more than 1024 deep"]);
}
