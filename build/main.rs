//! Generates the parser from `grammar/` and the built-in tables from `headers/`.

mod grammar;
mod headers;

fn main() {
    grammar::generate();
    headers::generate();
}
