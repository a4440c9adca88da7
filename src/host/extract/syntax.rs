//! One view of the syntax trees of all host languages, with only what bears on strings.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use crate::host::Language;

/// How often the parser may report progress, besides once for each byte. Recovery from errors is not linear.
const MIN_STEPS: usize = 1000;
/// Some recoveries take long and report little progress, so time is limited too: to this much, and to some 25 times what
/// each byte usually takes.
const MIN_TIME: Duration = Duration::from_secs(3);
const TIME_PER_BYTE: Duration = Duration::from_micros(10);
/// The most that one step counts for, as the process may have been suspended.
const MAX_STEP_TIME: Duration = Duration::from_millis(100);

pub enum Syntax<'t> {
    Literal,
    /// Adjacent literals, or the operands of `+`.
    Concatenation(Vec<Node<'t>>),
    List(Vec<Node<'t>>),
    Name(&'t str),
    /// Parentheses, a cast, or an operator that leaves the text as it is.
    Same(Node<'t>),
    /// Python's `template % values`.
    Percent {
        template: Node<'t>,
        values: Node<'t>,
    },
    Call(Call<'t>),
    Assignment {
        name: &'t str,
        value: Node<'t>,
        is_constant: bool,
    },
    /// `name += value` and `name << value`.
    Append {
        name: &'t str,
        values: Vec<Node<'t>>,
    },
    Return(Node<'t>),
    Function {
        name: Option<&'t str>,
        parameters: Option<Node<'t>>,
    },
    /// Code that may run any number of times.
    Branch,
    /// A docstring, or an attribute of Rust.
    Prose,
    Other,
}

/// The call of a function, a method, a macro of Rust or a constructor of C++.
pub struct Call<'t> {
    /// The last part of the callee's path.
    pub name: &'t str,
    pub receiver: Option<Node<'t>>,
    pub arguments: Vec<Node<'t>>,
    /// The variable that a constructor initializes.
    pub variable: Option<&'t str>,
}

/// Gives up if the work is out of proportion to the text.
pub fn parse(language: Language, text: &[u8]) -> Option<Tree> {
    parse_within(language, text, MIN_TIME + TIME_PER_BYTE * text.len() as u32)
}

fn parse_within(language: Language, text: &[u8], time: Duration) -> Option<Tree> {
    // C++'s grammar reads the expressions of C as well.
    let grammar = match language {
        Language::C => tree_sitter_cpp::LANGUAGE,
        Language::Python => tree_sitter_python::LANGUAGE,
        Language::Rust => tree_sitter_rust::LANGUAGE,
    };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok()?;
    let (mut steps, mut spent, mut last) = (0..text.len() + MIN_STEPS, Duration::ZERO, Instant::now());
    let mut count = |_: &ParseState| {
        spent += std::mem::replace(&mut last, Instant::now()).elapsed().min(MAX_STEP_TIME);
        if steps.next().is_some() && spent < time { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut count);
    parser.parse_with_options(&mut |offset, _| text.get(offset..).unwrap_or_default(), None, Some(options))
}

fn operands(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

pub fn spelling<'t>(node: Node, text: &'t [u8]) -> &'t str {
    text.get(node.byte_range()).and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default()
}

/// The last identifier of a declarator or a path.
fn last_name<'t>(mut node: Node, text: &'t [u8]) -> Option<&'t str> {
    while !node.kind().ends_with("identifier") || node.named_child_count() > 0 {
        let fields = ["declarator", "name", "field", "attribute", "function", "pattern"];
        let inner = fields.iter().find_map(|field| node.child_by_field_name(field));
        node = inner.or_else(|| node.named_child(0).filter(|_| node.kind() == "reference_declarator"))?;
    }
    Some(spelling(node, text))
}

/// What `node` is. `declaration` is the nearest C declaration around it.
pub fn classify<'t>(node: Node<'t>, declaration: Option<Node<'t>>, text: &'t [u8]) -> Syntax<'t> {
    classify_known(node, declaration, text).unwrap_or(Syntax::Other)
}

fn classify_known<'t>(node: Node<'t>, declaration: Option<Node<'t>>, text: &'t [u8]) -> Option<Syntax<'t>> {
    let field = |name: &str| node.child_by_field_name(name);
    let name_of = |name: &str| last_name(field(name)?, text);
    let operator = || field("operator").map(|operator| operator.kind());
    let assignment =
        |name, value| Some(Syntax::Assignment { name: name_of(name)?, value: field(value)?, is_constant: false });
    Some(match node.kind() {
        "string_literal" | "raw_string_literal" | "string" => Syntax::Literal,
        "concatenated_string" => Syntax::Concatenation(operands(node)),
        "binary_expression" | "binary_operator" => match operator()? {
            "+" => Syntax::Concatenation(vec![field("left")?, field("right")?]),
            "%" => Syntax::Percent { template: field("left")?, values: field("right")? },
            "<<" => {
                let (mut stream, mut values) = (node, Vec::new());
                while stream.child_by_field_name("operator").is_some_and(|operator| operator.kind() == "<<") {
                    values.push(stream.child_by_field_name("right")?);
                    stream = stream.child_by_field_name("left")?;
                }
                values.reverse();
                Syntax::Append { name: last_name(stream, text).unwrap_or_default(), values }
            }
            _ => return None,
        },
        "initializer_list" | "list" | "tuple" | "array_expression" => Syntax::List(operands(node)),
        "identifier" | "qualified_identifier" | "scoped_identifier" | "attribute" | "field_expression" => {
            let is_path = field("object")
                .or(field("argument"))
                .or(field("value"))
                .is_none_or(|owner| owner.named_child_count() == 0);
            Syntax::Name(last_name(node, text).filter(|_| is_path)?)
        }
        "parenthesized_expression" | "user_defined_literal" | "try_expression" => {
            Syntax::Same(*operands(node).first()?)
        }
        "cast_expression" | "reference_expression" | "keyword_argument" => Syntax::Same(field("value")?),
        "pointer_expression" if operator()? == "&" => Syntax::Same(field("argument")?),
        "call" | "call_expression" => {
            let callee = field("function")?;
            let receiver = ["object", "argument", "value"].iter().find_map(|owner| callee.child_by_field_name(owner));
            let name = last_name(callee, text)?;
            Syntax::Call(Call { name, receiver, arguments: operands(field("arguments")?), variable: None })
        }
        "compound_literal_expression" => Syntax::Call(Call {
            name: name_of("type")?,
            receiver: None,
            arguments: operands(field("value")?),
            variable: None,
        }),
        "macro_invocation" => {
            let arguments = operands(*operands(node).last()?);
            match name_of("macro")? {
                "concat" => Syntax::Concatenation(arguments),
                "vec" => Syntax::List(arguments),
                name => Syntax::Call(Call { name, receiver: None, arguments, variable: None }),
            }
        }
        "init_declarator" => {
            let (name, value) = (name_of("declarator")?, field("value")?);
            if value.kind() == "argument_list" {
                let class = last_name(declaration?.child_by_field_name("type")?, text)?;
                return Some(Syntax::Call(Call {
                    name: class,
                    receiver: None,
                    arguments: operands(value),
                    variable: Some(name),
                }));
            }
            let is_constant = |part: &Node| matches!(spelling(*part, text), "const" | "constexpr" | "auto");
            let specifiers =
                declaration.iter().flat_map(|&declaration| (0..3).filter_map(move |index| declaration.child(index)));
            Syntax::Assignment { name, value, is_constant: specifiers.into_iter().any(|part| is_constant(&part)) }
        }
        // `cl::Program program(context, source);` reads as the declaration of a function.
        "function_declarator" if declaration.is_some() => {
            let class = last_name(declaration?.child_by_field_name("type")?, text)?;
            let arguments =
                operands(field("parameters")?).into_iter().map(|parameter| parameter.child_by_field_name("type"));
            Syntax::Call(Call {
                name: class,
                receiver: None,
                arguments: arguments.collect::<Option<_>>()?,
                variable: name_of("declarator"),
            })
        }
        "type_identifier" => Syntax::Name(spelling(node, text)),
        "field_declaration" => assignment("declarator", "default_value")?,
        "const_item" | "static_item" => assignment("name", "value")?,
        "let_declaration" => assignment("pattern", "value")?,
        "assignment" | "assignment_expression" | "augmented_assignment" | "compound_assignment_expr" => {
            match operator() {
                Some("+=") => Syntax::Append { name: name_of("left")?, values: vec![field("right")?] },
                Some("=") | None => assignment("left", "right")?,
                _ => return None,
            }
        }
        "return_statement" | "return_expression" => Syntax::Return(*operands(node).first()?),
        "function_definition" | "function_item" => {
            Syntax::Function { name: last_name(node, text), parameters: field("parameters").or(field("declarator")) }
        }
        "expression_statement" if node.child_count() == 1 && node.child(0)?.kind() == "string" => Syntax::Prose,
        "attribute_item" | "inner_attribute_item" | "preproc_include" => Syntax::Prose,

        "if_statement" | "if_expression" | "else_clause" | "elif_clause" | "for_statement" | "for_range_loop"
        | "for_expression" | "while_statement" | "while_expression" | "do_statement" | "loop_expression"
        | "case_statement" | "case_clause" | "match_arm" | "except_clause" | "catch_clause" | "preproc_if"
        | "preproc_ifdef" | "preproc_elif" | "preproc_else" => Syntax::Branch,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parser_stops_when_its_time_is_spent() {
        let text = ",*".repeat(100);
        assert!(parse_within(Language::C, text.as_bytes(), Duration::MAX).is_some());
        assert!(parse_within(Language::C, text.as_bytes(), Duration::ZERO).is_none());
    }
}
