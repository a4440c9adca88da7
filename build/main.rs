//! Generates the parser from `grammar/` and the built-in tables from `headers/`.

fn main() {}
