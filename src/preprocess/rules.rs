//! What can be wrong with directives, macros and pragmas.

use crate::diagnostic::rules;

rules! {
    /// A line that starts with `#` must name one of the preprocessor's directives.
    UNKNOWN_DIRECTIVE = Error "E0110" "unknown-directive",
        bad "#defin N 4",
        good "#define N 4";

    /// Each directive has its own form: `#define`, `#undef` and `#ifdef` take a name, `#include` a file's name in
    /// quotes or angle brackets, and `#line` a number. `#include` and `#pragma` cannot stand among a macro's arguments.
    MALFORMED_DIRECTIVE = Error "E0111" "malformed-directive",
        bad "#ifdef (N)\n#endif",
        good "#ifdef N\n#endif";

    /// A macro's parameters are distinct names, with `...` last if at all. In its body, `#` stands before a parameter
    /// and `##` between two tokens.
    MALFORMED_MACRO = Error "E0112" "malformed-macro",
        bad "#define SUM(a, a) ((a) + (a))",
        good "#define SUM(a, b) ((a) + (b))";

    /// A macro takes as many arguments as it has parameters. Only parentheses protect a comma: brackets and braces
    /// do not.
    MACRO_ARGUMENTS = Error "E0113" "macro-arguments",
        bad "#define TWICE(a) (2 * (a))\nconstant int n = TWICE(1, 2);",
        good "#define TWICE(a) (2 * (a))\nconstant int n = TWICE(1);";

    /// `##` joins two tokens into one, so their spellings together must be a single token.
    INVALID_PASTE = Error "E0114" "invalid-paste",
        bad "#define NEGATE(a) - ## a\nconstant int n = NEGATE(1);",
        good "#define NEGATE(a) -a\nconstant int n = NEGATE(1);";

    /// Each `#if`, `#ifdef` or `#ifndef` is closed by an `#endif` in the same file. Between them stand any number of
    /// `#elif`s and then at most one `#else`.
    UNBALANCED_CONDITIONAL = Error "E0115" "unbalanced-conditional",
        bad "#ifdef N\n#else",
        good "#ifdef N\n#else\n#endif";

    /// The condition of `#if` is an expression of integers, characters, macros and `defined`. It knows no types,
    /// floating-point numbers, strings or functions.
    MALFORMED_CONDITION = Error "E0116" "malformed-condition",
        bad "#if __OPENCL_C_VERSION__ >= 1.2\n#endif",
        good "#if __OPENCL_C_VERSION__ >= 120\n#endif";

    /// A file named in quotes is looked for beside the file that includes it and then in each `-I` folder. One named
    /// in angle brackets is looked for only in the `-I` folders. Nothing after a missing file is checked.
    MISSING_INCLUDE = Error "E0117" "missing-include",
        bad "#include \"tuning.h\"",
        good "#if __has_include(\"tuning.h\")\n#include \"tuning.h\"\n#endif";

    /// The source itself asks for this error, with `#error` or `#pragma GCC error`. Often a macro that the host
    /// defines is missing: pass it with `-D`.
    USER_ERROR = Error "E0118" "error-directive",
        bad "#ifndef N\n#error N must be defined\n#endif",
        good "// options: -DN=4\n#ifndef N\n#error N must be defined\n#endif";

    /// `_Pragma` takes a string in parentheses, `__has_include` a file's name, and the other `__has_` operators a name.
    MALFORMED_OPERATOR = Error "E0119" "malformed-operator",
        bad "_Pragma(OPENCL FP_CONTRACT OFF)",
        good "_Pragma(\"OPENCL FP_CONTRACT OFF\")";

    /// The pragmas `message`, `push_macro`, `pop_macro`, `clang loop` and `clang fp` must have their operands.
    MALFORMED_PRAGMA = Error "E0120" "malformed-pragma",
        bad "#pragma push_macro(N)",
        good "#pragma push_macro(\"N\")";

    /// The preprocessor stops at a file of 256 MiB, at 512 MiB of source in all, at includes 200 deep or 200,000 in
    /// number, at macro calls or `#if` operators 1,024 deep, at 16 million tokens for one use of a macro or 67 million
    /// for all, at 500,000 errors and warnings from macros, at 512 MiB of `-E` output, and at 1,000 stray characters.
    /// The usual cause is a header that includes itself without a guard.
    LIMIT = Error "E0121" "preprocessor-limit",
        bad "#define A(x) x##x\n#define B(x) A(x)\n#define C(x) B(B(B(B(x))))\n#define D(x) C(C(C(C(x))))\nD(D(a))",
        good "#define A(x) x##x\nconstant int A(a) = 1;";

    /// A macro may be defined again only with the same parameters and the same body. The later definition wins.
    MACRO_REDEFINED = Warning "W0110" "macro-redefined",
        bad "#define N 4\n#define N 8",
        good "#define N 4\n#undef N\n#define N 8";

    /// `__LINE__`, `__FILE__` and their like are computed by the preprocessor, and other code relies on that.
    BUILT_IN_REDEFINED = Warning "W0111" "builtin-macro-redefined",
        bad "#define __LINE__ 100",
        good "#line 100";

    /// The source itself asks for this warning, with `#warning`.
    USER_WARNING = Warning "W0112" "#warnings",
        bad "#ifndef N\n#warning N is not defined\n#endif",
        good "// options: -DN=4\n#ifndef N\n#warning N is not defined\n#endif";

    /// The source itself asks for this warning, with `#pragma message` or `#pragma GCC warning`.
    PRAGMA_MESSAGE = Warning "W0113" "#pragma-messages",
        bad "#pragma message(\"tune this\")",
        good "// tune this";

    /// What follows a complete directive on its line is ignored. In particular, `#ifdef` tests only one name.
    EXTRA_TOKENS = Warning "W0114" "extra-tokens",
        bad "#ifdef A && B\n#endif",
        good "#if defined(A) && defined(B)\n#endif";

    /// A pragma has no effect if it is malformed, or if it names an extension that is unknown, unsupported or in no
    /// need of a pragma.
    IGNORED_PRAGMA = Warning "W0115" "ignored-pragmas",
        bad "#pragma OPENCL EXTENSION cl_khr_fp61 : enable",
        good "#pragma OPENCL EXTENSION cl_khr_fp16 : enable";

    /// A pragma that is not known is ignored. It may be misspelt, or meant for another compiler.
    UNKNOWN_PRAGMA = All "W0116" "unknown-pragmas",
        bad "// options: -Wall\n#pragma OPENCL FP_CONTRAT ON",
        good "// options: -Wall\n#pragma OPENCL FP_CONTRACT ON";

    /// The specification allows macros with `...` only from OpenCL C 3.0 on. Most compilers accept them in earlier
    /// versions too, but NVIDIA's driver does not.
    VARIADIC_MACRO = Warning "W0117" "variadic-macros",
        bad "#define LOG(...) printf(__VA_ARGS__)",
        good "// options: -cl-std=CL3.0\n#define LOG(...) printf(__VA_ARGS__)";

    /// A space separates a macro's name from its body. Unlike `-D`, `#define` takes no `=`.
    NO_SPACE_AFTER_NAME = Warning "W0118" "c99-extensions",
        bad "#define N=4",
        good "#define N 4";

    /// A quote that is not closed takes the rest of its line, and is an error wherever the macro is used.
    UNCLOSED_QUOTE = Warning "W0119" "invalid-pp-token",
        bad "#define NAME \"blur",
        good "#define NAME \"blur\"";

    /// `#pragma once` keeps a header from being included twice. In the file that is compiled, it does nothing.
    ONCE_OUTSIDE_HEADER = Warning "W0120" "pragma-once-outside-header",
        bad "#pragma once\n#define N 4",
        good "#define N 4";

    /// Unknown directives are allowed in skipped text, so a misspelt `#elif` or `#else` there goes unnoticed, and its
    /// group is skipped too.
    UNKNOWN_SKIPPED_DIRECTIVE = Warning "W0121" "unknown-directives",
        bad "#if 0\n#elseif 1\n#endif",
        good "#if 0\n#elif 1\n#endif";

    /// In `#if`, a name that is no macro counts as 0, which hides a misspelling or a missing `-D`.
    UNDEFINED_NAME = Optional "W0122" "undef",
        bad "// options: -Wundef\n#if FAST\n#endif",
        good "// options: -Wundef -DFAST=0\n#if FAST\n#endif";

    /// An include guard defines the macro that it tests. If the two names differ, the header is read again each time
    /// that it is included.
    HEADER_GUARD = Warning "W0123" "header-guard",
        bad "#ifndef BLUR_H\n#define BULR_H\n#endif",
        good "#ifndef BLUR_H\n#define BLUR_H\n#endif";

    /// C leaves open what `defined` means when a macro brings it into an `#if`, and compilers differ. Do the test
    /// where the macro is defined.
    EXPANDED_DEFINED = Warning "W0124" "expansion-to-defined",
        bad "#define HAS_N defined(N)\n#if HAS_N\n#endif",
        good "#ifdef N\n#define HAS_N 1\n#endif\n#if HAS_N\n#endif";

    /// `#elifdef` and `#elifndef` are newer than OpenCL C. An older compiler refuses them, or overlooks them in skipped
    /// text and takes the wrong group.
    LATER_DIRECTIVE = Warning "W0125" "c23-extensions",
        bad "#ifdef A\n#elifdef B\n#endif",
        good "#ifdef A\n#elif defined(B)\n#endif";

    /// The specification allows variadic macros only from OpenCL C 3.0 on. This form, in which the variadic parameter
    /// has a name, is an extension of GNU C. NVIDIA's driver accepts it in every version.
    NAMED_VARIADIC_MACRO = Warning "W0126" "variadic-macros",
        bad "#define LOG(arguments...) printf(arguments)",
        good "#define LOG(format, value) printf(format, value)";
}
