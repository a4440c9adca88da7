//! The preprocessor's diagnostics.

use crate::diagnostic::rules;

rules! {
    /// A line that starts with `#` must name one of the preprocessor's directives.
    UNKNOWN_DIRECTIVE = Error "E0110" "unknown-directive",
        bad "#defin N 4",
        good "#define N 4";

    /// Each directive has its own syntax: `#define`, `#undef` and `#ifdef` take a name, `#include` a file name in
    /// quotes or angle brackets, and `#line` a number. `#include` and `#pragma` cannot appear within macro arguments.
    MALFORMED_DIRECTIVE = Error "E0111" "malformed-directive",
        bad "#ifdef (N)\n#endif",
        good "#ifdef N\n#endif";

    /// A macro's parameters must be distinct names, optionally followed by `...`. In its body, `#` must precede a
    /// parameter, and `##` must be between two tokens (C99 6.10.3).
    MALFORMED_MACRO = Error "E0112" "malformed-macro",
        bad "#define SUM(a, a) ((a) + (a))",
        good "#define SUM(a, b) ((a) + (b))";

    /// A macro takes as many arguments as it has parameters. Only parentheses protect a comma: brackets and braces
    /// do not.
    MACRO_ARGUMENTS = Error "E0113" "macro-arguments",
        bad "#define TWICE(a) (2 * (a))\nconstant int n = TWICE(1, 2);",
        good "#define TWICE(a) (2 * (a))\nconstant int n = TWICE(1);";

    /// `##` pastes two tokens into one, so their spellings together must form a single preprocessing token (C99
    /// 6.10.3.3).
    INVALID_PASTE = Error "E0114" "invalid-paste",
        bad "#define NEGATE(a) - ## a\nconstant int n = NEGATE(1);",
        good "#define NEGATE(a) -a\nconstant int n = NEGATE(1);";

    /// Each `#if`, `#ifdef` or `#ifndef` must be closed by an `#endif` in the same file. Between them there may be any
    /// number of `#elif`s and then at most one `#else` (C99 6.10.1).
    UNBALANCED_CONDITIONAL = Error "E0115" "unbalanced-conditional",
        bad "#ifdef N\n#else",
        good "#ifdef N\n#else\n#endif";

    /// The condition of `#if` is an integer constant expression of integers, characters, macros and `defined`. It
    /// cannot contain types, floating-point constants, strings or function calls (C99 6.10.1).
    MALFORMED_CONDITION = Error "E0116" "malformed-condition",
        bad "#if __OPENCL_C_VERSION__ >= 1.2\n#endif",
        good "#if __OPENCL_C_VERSION__ >= 120\n#endif";

    /// A file named in quotes is searched for in the folder of the including file and then in each `-I` folder. One
    /// named in angle brackets is searched for only in the `-I` folders. Except on Windows, only `/` separates folders,
    /// and letter case usually matters. Nothing after a missing file is checked.
    MISSING_INCLUDE = Error "E0117" "missing-include",
        bad "#include \"tuning.h\"",
        good "#if __has_include(\"tuning.h\")\n#include \"tuning.h\"\n#endif";

    /// The source requests this error with `#error` or `#pragma GCC error`. Often a macro that the host defines is
    /// missing: pass it with `-D`.
    USER_ERROR = Error "E0118" "error-directive",
        bad "#ifndef N\n#error N must be defined\n#endif",
        good "// options: -DN=4\n#ifndef N\n#error N must be defined\n#endif";

    /// `_Pragma` takes a string literal in parentheses, `__has_include` a file name, and the other `__has_` operators a
    /// name.
    MALFORMED_OPERATOR = Error "E0119" "malformed-operator",
        bad "_Pragma(OPENCL FP_CONTRACT OFF)",
        good "_Pragma(\"OPENCL FP_CONTRACT OFF\")";

    /// The pragmas `message`, `push_macro`, `pop_macro`, `clang loop` and `clang fp` must have their operands.
    MALFORMED_PRAGMA = Error "E0120" "malformed-pragma",
        bad "#pragma push_macro(N)",
        good "#pragma push_macro(\"N\")";

    /// The preprocessor stops at a file of 256 MiB, at 512 MiB of source in all, at includes 200 deep or 200,000 in
    /// number, at macro invocations or `#if` operators 1,024 deep, at 16 million tokens for one macro invocation or 67
    /// million for all, at 500,000 errors and warnings from macros, at 512 MiB of `-E` output, and at 1,000 stray
    /// characters. The usual cause is a header that includes itself without a guard.
    LIMIT = Error "E0121" "preprocessor-limit",
        bad "#define A(x) x##x\n#define B(x) A(x)\n#define C(x) B(B(B(B(x))))\n#define D(x) C(C(C(C(x))))\nD(D(a))",
        good "#define A(x) x##x\nconstant int A(a) = 1;";

    /// A macro may be redefined only with the same parameters and the same body (C99 6.10.3p2). The later definition
    /// takes effect.
    MACRO_REDEFINED = Warning "W0110" "macro-redefined",
        bad "#define N 4\n#define N 8",
        good "#define N 4\n#undef N\n#define N 8";

    /// Built-in macros such as `__LINE__` and `__FILE__` must not be redefined or undefined (C99 6.10.8p4).
    BUILT_IN_REDEFINED = Warning "W0111" "builtin-macro-redefined",
        bad "#define __LINE__ 100",
        good "#line 100";

    /// The source requests this warning with `#warning`.
    USER_WARNING = Warning "W0112" "#warnings",
        bad "#ifndef N\n#warning N is not defined\n#endif",
        good "// options: -DN=4\n#ifndef N\n#warning N is not defined\n#endif";

    /// The source requests this warning with `#pragma message` or `#pragma GCC warning`.
    PRAGMA_MESSAGE = Warning "W0113" "#pragma-messages",
        bad "#pragma message(\"tune this\")",
        good "// tune this";

    /// Tokens after a complete directive are ignored. In particular, `#ifdef` tests only one name.
    EXTRA_TOKENS = Warning "W0114" "extra-tokens",
        bad "#ifdef A && B\n#endif",
        good "#if defined(A) && defined(B)\n#endif";

    /// A pragma has no effect if it is malformed, or if it names an extension that is unknown, is unsupported or needs
    /// no pragma.
    IGNORED_PRAGMA = Warning "W0115" "ignored-pragmas",
        bad "#pragma OPENCL EXTENSION cl_khr_fp61 : enable",
        good "#pragma OPENCL EXTENSION cl_khr_fp16 : enable";

    /// An unknown pragma is ignored. It may be misspelled, or meant for another compiler.
    UNKNOWN_PRAGMA = All "W0116" "unknown-pragmas",
        bad "// options: -Wall\n#pragma OPENCL FP_CONTRAT ON",
        good "// options: -Wall\n#pragma OPENCL FP_CONTRACT ON";

    /// The specification allows macros with `...` only from OpenCL C 3.0 on. Most compilers accept them in earlier
    /// versions too, but NVIDIA's driver does not.
    VARIADIC_MACRO = Warning "W0117" "variadic-macros",
        bad "#define LOG(...) printf(__VA_ARGS__)",
        good "// options: -cl-std=CL3.0\n#define LOG(...) printf(__VA_ARGS__)";

    /// White space must separate a macro's name from its body (C99 6.10.3p3). Unlike `-D`, `#define` takes no `=`.
    NO_SPACE_AFTER_NAME = Warning "W0118" "c99-extensions",
        bad "#define N=4",
        good "#define N 4";

    /// An unterminated quote takes the rest of its line, and is an error wherever the macro is used.
    UNCLOSED_QUOTE = Warning "W0119" "invalid-pp-token",
        bad "#define NAME \"blur",
        good "#define NAME \"blur\"";

    /// `#pragma once` keeps a header from being included twice. It has no effect in the main file.
    ONCE_OUTSIDE_HEADER = Warning "W0120" "pragma-once-outside-header",
        bad "#pragma once\n#define N 4",
        good "#define N 4";

    /// Unknown directives are allowed in a skipped group, so a misspelled `#elif` or `#else` there is not an error, and
    /// its group is skipped too.
    UNKNOWN_SKIPPED_DIRECTIVE = Warning "W0121" "unknown-directives",
        bad "#if 0\n#elseif 1\n#endif",
        good "#if 0\n#elif 1\n#endif";

    /// In `#if`, a name that is not a macro evaluates to 0, which hides a misspelling or a missing `-D`.
    UNDEFINED_NAME = Optional "W0122" "undef",
        bad "// options: -Wundef\n#if FAST\n#endif",
        good "// options: -Wundef -DFAST=0\n#if FAST\n#endif";

    /// An include guard defines the macro that it tests. If the two names differ, the header is read again each time
    /// that it is included.
    HEADER_GUARD = Warning "W0123" "header-guard",
        bad "#ifndef BLUR_H\n#define BULR_H\n#endif",
        good "#ifndef BLUR_H\n#define BLUR_H\n#endif";

    /// The behavior is undefined when macro expansion produces `defined` in an `#if` (C99 6.10.1p4), and compilers
    /// differ. Do the test where the macro is defined.
    EXPANDED_DEFINED = Warning "W0124" "expansion-to-defined",
        bad "#define HAS_N defined(N)\n#if HAS_N\n#endif",
        good "#ifdef N\n#define HAS_N 1\n#endif\n#if HAS_N\n#endif";

    /// `#elifdef` and `#elifndef` come from C23 and are not part of OpenCL C. An older compiler rejects them, or
    /// ignores them in a skipped group and takes the wrong branch.
    LATER_DIRECTIVE = Warning "W0125" "c23-extensions",
        bad "#ifdef A\n#elifdef B\n#endif",
        good "#ifdef A\n#elif defined(B)\n#endif";

    /// The specification allows variadic macros only from OpenCL C 3.0 on. This form, in which the variadic parameter
    /// has a name, is an extension of GNU C. NVIDIA's driver accepts it in every version.
    NAMED_VARIADIC_MACRO = Warning "W0126" "variadic-macros",
        bad "#define LOG(arguments...) printf(arguments)",
        good "#define LOG(format, value) printf(format, value)";

    /// Arithmetic in `#if` has 128 bits, as in clang. The result is undefined if signed arithmetic or a shift needs more
    /// (C99 6.6p4 and 6.10.1p4).
    CONDITION_OVERFLOW = Warning "W0127" "preprocessor-overflow",
        bad "#if 1 << 128\n#endif",
        good "#if 1 << 64\n#endif";
}
