//! The lexer's diagnostics.

use crate::diagnostic::rules;

rules! {
    /// Outside comments and literals, a program contains only C's source character set (C99 5.2.1). Text pasted from a
    /// document often has typographic quotes and dashes.
    STRAY_CHARACTER = Error "E0101" "stray-character",
        bad "constant int a = 2 @ 1;",
        good "constant int a = 2 - 1;";

    /// A string literal or character constant must end on the line where it starts, and a `/*` comment must end with
    /// `*/`.
    UNTERMINATED = Error "E0102" "unterminated",
        bad "constant int a = 1; /* one",
        good "constant int a = 1; /* one */";

    /// A numeric constant needs the digits of its base, a valid suffix and a value that fits in 64 bits. A character
    /// constant or string literal needs complete escape sequences whose values fit in a character (C99 6.4.4).
    INVALID_LITERAL = Error "E0103" "invalid-literal",
        bad "constant float a = 1f;",
        good "constant float a = 1.0f;";

    /// Source files are UTF-8, with or without a byte order mark. Comments and string literals may contain any bytes.
    /// Some editors call UTF-16 "Unicode": save the file again as UTF-8. In the example, `␀` stands for a null
    /// character.
    UNSUPPORTED_ENCODING = Error "E0104" "unsupported-encoding",
        bad "/\0/\0\n\0",
        good "//\n";

    /// Comments do not nest, so a `/*` inside a comment often means that an earlier `*/` is missing.
    NESTED_COMMENT = Warning "W0101" "comment",
        bad "/* one\n/* two */",
        good "/* one */\n/* two */";

    /// A backslash at the end of a `//` comment makes the next line part of the comment, so that line is not compiled.
    /// In Shift-JIS, GBK and Big5, many characters end in the byte of a backslash and have the same effect.
    CONTINUED_COMMENT = Warning "W0102" "comment",
        bad "// in C:\\\nconstant int a = 1;",
        good "// in C:\nconstant int a = 1;";

    /// Two question marks followed by one of `=/'()!<>-` are a trigraph, which is replaced by another character, even
    /// inside a string literal (C99 5.2.1.1). Write `?\?` to keep the question marks.
    TRIGRAPH = Warning "W0103" "trigraphs",
        bad "constant char a[] = \"what??!\";",
        good "constant char a[] = \"what?\\?!\";";

    /// A backslash continues a line only as its last character. clspir allows white space after it, but not every
    /// compiler does.
    SPACE_AFTER_BACKSLASH = Warning "W0104" "backslash-newline-escape",
        bad "#define ONE \\ \n  1",
        good "#define ONE \\\n  1";

    /// clspir treats a no-break space or another Unicode space as white space, but not every compiler does. Such
    /// characters usually come from text pasted from a web page.
    UNICODE_SPACE = Warning "W0105" "unicode-whitespace",
        bad "constant\u{a0}int a = 1;",
        good "constant int a = 1;";

    /// clspir treats a null character as white space, but a host that passes the source as a C string cuts it off
    /// there. In the example, `␀` stands for it.
    NULL_CHARACTER = Warning "W0106" "null-character",
        bad "constant int a = 1;\0",
        good "constant int a = 1;";

    /// A multi-character constant is an `int` with an implementation-defined value (C99 6.4.4.4p10). In clspir the last
    /// character is its lowest byte. Exactly four characters, the usual way to write a magic number, are not reported.
    MULTIPLE_CHARACTERS = Warning "W0107" "multichar",
        bad "constant int a = 'ab';",
        good "constant int a = 'a' << 8 | 'b';";

    /// In an unknown escape sequence, the backslash is dropped and the character after it stands for itself.
    UNKNOWN_ESCAPE = Warning "W0108" "unknown-escape-sequence",
        bad "constant char a[] = \"C:\\data\";",
        good "constant char a[] = \"C:\\\\data\";";
}
