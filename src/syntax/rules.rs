//! The parser's diagnostics.

crate::diagnostic::rules! {
    /// A token is missing here, such as the `;` that ends a statement, an operand or a name. The rest of the file is
    /// checked as if it had been written.
    EXPECTED_TOKEN = Error "E0201" "expected-token",
        bad "kernel void k(global int *p) {\n    p[0] = 1\n}\n",
        good "kernel void k(global int *p) {\n    p[0] = 1;\n}\n";

    /// This token is not allowed here. Remove it, or look for a mistake just before it.
    UNEXPECTED_TOKEN = Error "E0202" "unexpected-token",
        bad "kernel void k(global int *p) {\n    p[0] = 1 else;\n}\n",
        good "kernel void k(global int *p) {\n    p[0] = 1;\n}\n";

    /// Each `(`, `[` and `{` needs a matching bracket. A missing brace often causes an error only much later, so the
    /// message also points to where the indentation suggests that it belongs.
    UNBALANCED = Error "E0203" "unbalanced-bracket",
        bad "kernel void k(global int *p) {\n    if (p[0]) {\n        p[1] = 1;\n}\n",
        good "kernel void k(global int *p) {\n    if (p[0]) {\n        p[1] = 1;\n    }\n}\n";

    /// The parser has reached a limit and reads no further. Brackets may nest 1,024 deep, and the work on syntax errors
    /// is bounded by the file's length. Split a deep expression with variables, and check that the file is OpenCL C.
    LIMIT = Error "E0204" "parser-limit",
        bad "#define A(x) ((((((((x))))))))\n#define B(x) A(A(A(A(A(A(A(A(x))))))))\n\
             #define C(x) B(B(B(B(B(B(B(B(x))))))))\nconstant int n = C(C(C(1)));\n",
        good "constant int n = 1;\n";

    /// A keyword cannot name a variable, function, type, member or label. OpenCL C reserves words that are ordinary
    /// names in C, such as `kernel`, `global`, `local`, `constant`, `private` and `half`.
    KEYWORD_AS_NAME = Error "E0205" "keyword-as-name",
        bad "kernel void k(global int *p) {\n    int local = get_local_id(0);\n    p[local] = 1;\n}\n",
        good "kernel void k(global int *p) {\n    int local_id = get_local_id(0);\n    p[local_id] = 1;\n}\n";

    /// The last member of a struct or union needs a `;` like the others (C99 6.7.2.1). Not every compiler accepts it
    /// without one.
    UNTERMINATED_MEMBER = Warning "W0201" "unterminated-member",
        bad "struct pair { int first; int second };\n",
        good "struct pair { int first; int second; };\n";
}
