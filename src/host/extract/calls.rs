//! What the calls in host code do to strings: convert, format, join, or build them.

use tree_sitter::Node;

use super::evaluate::{Evaluator, Operand, Value};
use super::mapped::{MappedText, PLACEHOLDER};
use super::syntax::{self, Call, Syntax};
use super::template;
use crate::host::Language;
use crate::options::split_words;

/// The functions and methods whose result has the text of their operand.
#[rustfmt::skip]
const CONVERSIONS: &[&str] = &[
    "string", "string_view", "c_str", "data", "str", "dedent", "strip", "lstrip", "rstrip", "encode", "from", "new",
    "to_string", "to_owned", "into", "as_str", "as_ref", "clone", "unwrap", "expect", "trim", "indoc",
];
/// Those that give the length of their operand, and the others that only read their operands.
const MEASURES: &[&str] = &["strlen", "size", "length"];
const READERS: &[&str] = &["empty", "printf", "fprintf", "puts"];

impl<'t> Evaluator<'t, '_, '_> {
    pub(super) fn call(&mut self, node: Node<'t>, call: &Call<'t>) -> Option<Operand> {
        let operand = self.call_result(node, call);
        match call.variable {
            Some(name) => self.assign(name, operand, false),
            None => return operand,
        }
        None
    }

    fn call_result(&mut self, node: Node<'t>, call: &Call<'t>) -> Option<Operand> {
        let is_rust = self.language == Language::Rust;
        match (call.name, call.receiver, &call.arguments[..]) {
            (name, Some(operand), []) | (name, _, &[operand]) if CONVERSIONS.contains(&name) => {
                return self.evaluate(call.receiver.filter(|_| is_rust).unwrap_or(operand));
            }
            ("format" | "format_map", Some(template), _) | ("format" | "formatdoc", None, &[template, ..]) => {
                let values = &call.arguments[usize::from(call.receiver.is_none())..];
                let value = self.evaluate_value(template);
                values.iter().for_each(|&value| self.statement(value));
                // `boost::format` takes its values through `%`.
                let is_boost = self.language == Language::C && values.is_empty();
                return Some(Operand::New(if is_boost { value? } else { value?.map(template::braces) }));
            }
            ("sprintf", None, &[buffer, template, ..]) | ("snprintf", None, &[buffer, _, template, ..]) => {
                let value = self.evaluate_value(template).map(|value| Operand::New(value.map(template::percent)));
                self.assign(syntax::spelling(buffer, self.text), value, false);
            }
            ("replace", Some(template), &[pattern, new]) if self.language != Language::C => {
                let (value, pattern) = (self.evaluate_value(template), self.evaluate_value(pattern));
                self.statement(new);
                let (mut value, pattern) = (value?, pattern.unwrap_or_default().joined(b"").text);
                value = value.map(|text| template::replaced(text, &pattern));
                let index = self.keep(Operand::New(value), None);
                self.found[index].may_be_changed = true;
                return Some(Operand::Variable(index));
            }
            ("join", Some(receiver), &[argument]) => {
                let [separator, list] = if is_rust { [argument, receiver] } else { [receiver, argument] };
                let (separator, list) = (self.evaluate_value(separator), self.evaluate_value(list)?);
                let separator = separator.map_or(PLACEHOLDER.into(), |separator| separator.joined(b"").text);
                let (parts, is_assembled) = (list.parts.clone(), list.is_assembled);
                return Some(Operand::New(Value { parts, is_assembled, ..Value::of(list.joined(&separator)) }));
            }
            ("append" | "extend" | "push" | "push_back" | "push_str", Some(target), &[value])
            | ("strcat", None, &[target, value])
                if let Syntax::Name(name) = syntax::classify(target, None, self.text) =>
            {
                self.append(name, node, &[value]);
            }
            ("erase" | "insert" | "pop" | "pop_back" | "replace" | "resize" | "seekp", Some(target), _)
                if let Syntax::Name(name) = syntax::classify(target, None, self.text) =>
            {
                self.escape(target);
                self.append(name, node, &[]);
            }
            ("build", Some(builder), [] | [_]) if is_rust => self.ocl_builder(builder),
            (
                "Program" | "create_with_source" | "create_from_source" | "create_program_with_source",
                _,
                &[first, second, ..],
            ) => {
                self.create(if call.name == "create_with_source" { first } else { second });
            }
            ("clCreateProgramWithSource", _, &[_, _, strings, lengths, _]) => {
                self.create(strings);
                if let Some(&Some(index)) = self.unbuilt.last() {
                    self.found[index].has_fixed_length = !self.is_null(lengths) && !self.is_measured(index);
                }
            }
            ("build_with_source", _, &[source, _, ref options @ ..])
            | ("create_and_build_from_source" | "create_and_build_from_sources", _, &[_, source, ref options @ ..]) => {
                self.create(source);
                self.build(options.first().copied());
            }
            ("clBuildProgram", _, &[_, _, _, options, _, _]) | ("build_program", None, &[_, _, options, _, _]) => {
                self.build(Some(options))
            }
            ("build", Some(program), arguments) => {
                self.statement(program);
                self.build(self.options_among(arguments));
            }
            (name, receiver, arguments) if MEASURES.contains(&name) || READERS.contains(&name) => {
                for &operand in receiver.iter().chain(arguments) {
                    if let Some(index) = self.evaluate(operand).map(|operand| self.keep(operand, None)) {
                        self.found[index].is_measured |= MEASURES.contains(&name);
                    }
                }
            }
            (_, receiver, arguments) => {
                for &operand in receiver.iter().chain(arguments) {
                    self.statement(operand);
                    self.escape(operand);
                }
            }
        }
        None
    }

    /// Whether the host has taken the length of the variable that the result at `index` is a copy of, or of each in that list.
    fn is_measured(&self, index: usize) -> bool {
        let are_measured =
            |parts: &[usize]| !parts.is_empty() && parts.iter().all(|&part| self.found[part].is_measured);
        let parts = &self.found[index].value.parts;
        are_measured(parts)
            || parts.iter().any(|&part| self.found[part].value.is_list && are_measured(&self.found[part].value.parts))
    }

    /// The argument of a `build` method that holds the options, or may hold them.
    fn options_among(&self, arguments: &[Node<'t>]) -> Option<Node<'t>> {
        let is_other = |argument: &Node| match argument.kind() {
            "keyword_argument" => !syntax::spelling(*argument, self.text).starts_with("options"),
            _ => {
                self.language != Language::Python
                    && syntax::spelling(*argument, self.text).to_lowercase().contains("dev")
            }
        };
        arguments.iter().copied().find(|argument| !is_other(argument))
    }

    /// Notes that the host makes a program of `source`.
    fn create(&mut self, source: Node<'t>) {
        let program = self.evaluate(source).map(|operand| {
            let (name, may_be_changed) = match operand {
                Operand::Variable(index) => (self.found[index].name, self.found[index].may_be_changed),
                Operand::New(_) => (None, false),
            };
            let value = self.value(operand);
            let may_be_changed = may_be_changed || value.parts.iter().any(|&part| self.found[part].may_be_changed);
            let index = self.keep(Operand::New(value), name);
            (self.found[index].build, self.found[index].may_be_changed) = (Some((Vec::new(), false)), may_be_changed);
            index
        });
        self.unbuilt.push(program);
    }

    /// Gives the options of a build to the program that was made last, unless several wait.
    fn build(&mut self, options: Option<Node<'t>>) {
        let options = options.map_or((Vec::new(), true), |options| self.options(options));
        if let [Some(index)] = std::mem::take(&mut self.unbuilt)[..] {
            self.found[index].build = Some(options);
        }
    }

    /// The literal words of `node`, and whether there are no others.
    fn options(&mut self, node: Node<'t>) -> (Vec<String>, bool) {
        if ["NULL", "nullptr", "0", "None"].contains(&syntax::spelling(node, self.text)) {
            return (Vec::new(), true);
        }
        let Some(value) = self.evaluate_value(node) else { return (Vec::new(), false) };
        let may_be_changed = value.parts.iter().any(|&part| self.found[part].may_be_changed);
        let MappedText { text, .. } = value.joined(b" ");
        let Ok(words) = split_words(&String::from_utf8_lossy(&text)) else { return (Vec::new(), false) };
        // The value of an option such as `-D` may be the next word.
        let options = words.chunk_by(|option, next| option.len() == 2 && !next.starts_with('-'));
        let known = options.filter(|option| !option.iter().any(|word| word.as_bytes().contains(&PLACEHOLDER[0])));
        (known.flatten().cloned().collect(), !may_be_changed && !text.contains(&PLACEHOLDER[0]))
    }

    /// `ProQue::builder().src(source).build()` and its like, from the `ocl` crate.
    fn ocl_builder(&mut self, mut builder: Node<'t>) {
        let mut chain = Vec::new();
        while let Syntax::Call(call) = syntax::classify(builder, None, self.text) {
            let Some(receiver) = chain.push_mut(call).receiver else { break };
            builder = receiver;
        }
        let starts_here = chain.last().is_some_and(|first| first.name == "builder");
        if chain.last().is_none_or(|first| first.receiver.is_some()) {
            self.statement(builder);
        }
        let (mut words, mut is_known) = (Vec::new(), starts_here);
        self.unbuilt.clear();
        for call in chain.iter().rev() {
            match (call.name, &call.arguments[..]) {
                ("src" | "source", &[source]) => self.create(source),
                ("cmplr_opt", &[options]) => {
                    let (more, are_known) = self.options(options);
                    words.extend(more);
                    is_known &= are_known;
                }
                ("cmplr_def", &[name, value])
                    if name.kind() == "string_literal" && value.kind() == "integer_literal" =>
                {
                    let [name, value] = [name, value].map(|node| syntax::spelling(node, self.text).trim_matches('"'));
                    words.push(format!("-D{name}={value}"));
                }
                (name, arguments) => {
                    is_known &= ["builder", "dims", "device", "devices", "platform", "context", "queue_properties"]
                        .contains(&name);
                    arguments.iter().for_each(|&argument| self.statement(argument));
                }
            }
        }
        if let [Some(index)] = std::mem::take(&mut self.unbuilt)[..] {
            self.found[index].build = Some((words, is_known));
        }
    }
}
