//! Generates the parser from `grammar/` and the built-in tables from `headers/`, and sets up linking.

mod grammar;
mod headers;
mod static_link;

fn main() {
    grammar::generate();
    headers::generate();
    static_link::request();
}
