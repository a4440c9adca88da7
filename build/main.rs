//! Generates the parser from `grammar/` and the built-in tables from `headers/`.

mod headers;

fn main() {
    headers::generate();
}
