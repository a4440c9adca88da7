//! What can be wrong with the characters of a file.

use crate::diagnostic::rules;

rules! {
    /// Outside comments and literals, a program holds only the characters of C. Text pasted from a document often
    /// brings typographic quotes and dashes with it.
    STRAY_CHARACTER = Error "E0101" "stray-character",
        bad "constant int a = 2 @ 1;",
        good "constant int a = 2 - 1;";

    /// A string or a character constant ends on the line where it starts, and a `/*` comment ends with `*/`.
    UNTERMINATED = Error "E0102" "unterminated",
        bad "constant int a = 1; /* one",
        good "constant int a = 1; /* one */";

    /// A number needs the digits of its base, a known suffix and a value that fits in 64 bits. A character constant
    /// or a string needs complete escape sequences whose values fit in a character.
    INVALID_LITERAL = Error "E0103" "invalid-literal",
        bad "constant float a = 1f;",
        good "constant float a = 1.0f;";

    /// Source files are UTF-8, with or without a byte order mark. Comments and strings may hold any bytes. Some
    /// editors call UTF-16 "Unicode": save the file again as UTF-8. In the example, `␀` stands for a zero byte.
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

    /// Two question marks and one of `=/'()!<>-` stand for another character, even inside a string. Write `?\?` to
    /// keep the question marks.
    TRIGRAPH = Warning "W0103" "trigraphs",
        bad "constant char a[] = \"what??!\";",
        good "constant char a[] = \"what?\\?!\";";

    /// A backslash joins two lines only if it is the last character of the first. Blanks after it are tolerated here,
    /// but not by every compiler.
    SPACE_AFTER_BACKSLASH = Warning "W0104" "backslash-newline-escape",
        bad "#define ONE \\ \n  1",
        good "#define ONE \\\n  1";

    /// A no-break space or another Unicode space, usually pasted from a web page, is read as a plain space here, but
    /// not by every compiler.
    UNICODE_SPACE = Warning "W0105" "unicode-whitespace",
        bad "constant\u{a0}int a = 1;",
        good "constant int a = 1;";

    /// A zero byte is read as a space here, but a host that passes the source as a C string cuts it off there.
    /// In the example, `␀` stands for it.
    NULL_CHARACTER = Warning "W0106" "null-character",
        bad "constant int a = 1;\0",
        good "constant int a = 1;";

    /// A constant with several characters is an `int` whose value each compiler chooses. Here the last character is
    /// its lowest byte. Exactly four characters, the usual way to spell a magic number, draw no warning.
    MULTIPLE_CHARACTERS = Warning "W0107" "multichar",
        bad "constant int a = 'ab';",
        good "constant int a = 'a' << 8 | 'b';";

    /// A backslash that starts none of C's escape sequences is dropped, and the character after it stands for itself.
    UNKNOWN_ESCAPE = Warning "W0108" "unknown-escape-sequence",
        bad "constant char a[] = \"C:\\data\";",
        good "constant char a[] = \"C:\\\\data\";";
}
