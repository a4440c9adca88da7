use clspir::internals::preprocess::print;

use super::Case;

#[test]
fn rescanning() {
    Case::new("#define A A + B\n#define B A * B\nA").gives("A + A * B");
    Case::new("#define F(a) a * G\n#define G(a) F(a)\nF(2)(9)").gives("2 * 9 * G");
    Case::new("#define I(x) x\n#define M I(M\nM)").gives("M");
    Case::new("#define I(x) x\nI(I)(1) I /* */\n(2) I + I").gives("I ( 1 ) 2 I + I");
    Case::new("#define E\n#define F() 1\n#define I(x) x\nF E () I(F E ())").gives("F ( ) 1");
}

#[test]
fn arguments() {
    Case::new("#define F(a, b) [a|b]\nF(,) F((1, 2), F(3, 4))").gives("[ | ] [ ( 1 , 2 ) | [ 3 | 4 ] ]");
    Case::new("#define F(a) a\nF(1\n#if F(0)\n2\n#else\n3\n#endif\n)").gives("1 3");
    Case::new("#define F(a, b) b a b\nF(__COUNTER__, __COUNTER__)").gives("0 1 0");
}

#[test]
fn stringizing_and_pasting() {
    let macros = "#define S(x) #x\n#define X(x) S(x)\n#define P(a, b, c) a##b##c\n#define N 4\n#define E\n";
    let case = |text: &str| Case::new(format!("{macros}{text}"));
    case("S( a  +/**/b\nc ) S(\"\\n\" '\"') S() S(N) X(-E N+ N)").gives(r#""a + b c" "\"\\n\" '\"'" "" "N" "- 4+ 4""#);
    case("P(,,) P(a,,c) P(,N,) P(N,N,) P(<,<,=) P(1e,+,3) P(L,,'a') P(x y, z, w v)")
        .gives("ac 4 NN <<= 1e+3 L'a' x yzw v");
    assert_eq!(case("P(/,/,)").faults(), "6:E0114");
}

#[test]
fn variadic_macros() {
    Case::new("#define L(f, ...) p(f, ##__VA_ARGS__)\nL(a) L(a,) L(a, b, c)")
        .gives("p ( a ) p ( a , ) p ( a , b , c )");
    Case::new("#define L(rest...) #rest rest\nL(a, b)").gives("\"a, b\" a , b");
    let optional = "#define E\n#define O(a, ...) a ## __VA_OPT__(a ## a (b)) #__VA_OPT__(a c)\n";
    Case::new(format!("{optional}O(x) O(x, E) O(x, 1)")).gives(r#"x "" x "" xxx ( b ) "x c""#);
}

#[test]
fn special_macros() {
    Case::new("#define L(x) __LINE__ x\nL(__LINE__\n) __FILE__ __FILE_NAME__").gives(r#"3 2 "src/main.cl" "main.cl""#);
    Case::new("#line 10 \"a\\\\b\"\n__LINE__\n# 20\n\n__LINE__ __FILE__").gives(r#"10 21 "a\\b""#);
    Case::new("__has_attribute(__packed__) __has_builtin(nothing) __has_extension(c_static_assert)").gives("1 0 1");
    Case::new("__has_builtin(__builtin_bswap64) __has_builtin(__builtin_erff) __has_builtin(__builtin_ctz)")
        .gives("1 1 0");
    Case::new("__has_attribute(weak) __has_attribute(__const) __has_attribute(__packed)").gives("1 1 0");
    Case::new("__has_attribute(unavailable) __has_feature(attribute_unavailable_with_message)").gives("0 0");
}

#[test]
fn options_come_first_and_in_order() {
    let options = [
        "-DA",
        "-DB=\\",
        "-DF(x)=x+x",
        "-DC",
        "-UC",
        "-UCL_VERSION_1_0",
        "-include",
        "opencl_spir.h",
        "-include",
        "a.h",
    ];
    Case::with(&options, "F(A) C CL_VERSION_1_0 __OPENCL_VERSION__")
        .header("a.h", "A")
        .gives("1 1 + 1 C CL_VERSION_1_0 120");
}

#[test]
fn a_predefined_macro_enters_only_when_met() {
    let mut case = Case::new("CHAR_BIT CHAR_BIT");
    assert_eq!(case.text(), "8 8");
    assert_eq!(case.cx.sources.files().count(), 2);
}

#[test]
fn pushed_macros_come_back() {
    Case::new("#define A 1\n#pragma push_macro(\"A\")\n#define A 2\nA _Pragma(\"pop_macro(\\\"A\\\")\") A")
        .gives("2 1");
}

#[test]
fn the_listing_holds_the_last_definitions() {
    let Case { mut pp, mut cx, files } = Case::new("#define zF(a, ...) a  ## 1\n#define zG(r...)\n#undef CHAR_BIT");
    let listing = print::macros(&mut pp, &mut cx, &files);
    assert!(listing.ends_with("\n#define zF(a,...) a ## 1\n#define zG(r...) \n"), "{listing}");
    assert!(listing.contains("#define __OPENCL_C_VERSION__ 120\n") && !listing.contains("#define CHAR_BIT "));
}
