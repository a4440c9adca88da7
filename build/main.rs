//! Generates the parser from `grammar/` and the built-in tables from `headers/`, compiles the OpenCL layer, and
//! sets up linking.

mod grammar;
mod headers;
mod layer;
mod static_link;

fn main() {
    grammar::generate();
    headers::generate();
    layer::compile();
    static_link::request();
}
