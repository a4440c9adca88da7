//! Evaluates the string expressions of a host file, as far as they are constant.
//!
//! It goes through the file's top level and then through each function, once and in order. An operand that is not a
//! known string becomes a placeholder, and so does whatever a branch or a loop does to a variable outside of it.

use std::collections::VecDeque;
use std::ops::Range;

use tree_sitter::Node;

use super::files::HostFiles;
use super::mapped::{MappedText, PLACEHOLDER};
use super::mask::Masked;
use super::syntax::{self, Syntax};
use super::{Error, template};
use crate::base::OrderedMap;
use crate::base::stack::with_room;
use crate::host::{Language, scan};
use crate::source::{Quoting, Segment};

/// How deep the host's syntax tree may be. Each operand of a sum is one level.
const MAX_DEPTH: usize = 10_000;
/// How many bytes of values are made or copied for one file.
const MAX_WORK: usize = 256 << 20;

#[derive(Clone, Debug, Default)]
pub struct Value {
    /// One text, or those of a list.
    pub items: Vec<MappedText>,
    pub is_list: bool,
    /// Whether it is put together by statements or directives, so that more of it may lie elsewhere.
    pub is_assembled: bool,
    /// The indices of the results that it holds.
    pub parts: Vec<usize>,
}

/// A value that is not the operand of another.
#[derive(Debug)]
pub struct Found<'t> {
    pub value: Value,
    pub name: Option<&'t str>,
    /// The options of the call that builds it, and whether they are all known.
    pub build: Option<(Vec<String>, bool)>,
    /// Whether code that is not understood may have changed it.
    pub may_be_changed: bool,
    /// Whether code that is not understood reads it.
    pub is_passed_on: bool,
    /// Whether the host takes its length.
    pub is_measured: bool,
    /// Whether the call that builds it is given a length that the host has not measured.
    pub has_fixed_length: bool,
    /// How many variables have held it, and how many copies have been made.
    uses: usize,
    /// Whether it was made of its variable's earlier value, as in `s = s + x`.
    is_update: bool,
}

impl<'t> Found<'t> {
    pub fn new(value: Value, name: Option<&'t str>) -> Self {
        Self {
            value,
            name,
            build: None,
            may_be_changed: false,
            is_passed_on: false,
            is_measured: false,
            has_fixed_length: false,
            uses: 0,
            is_update: false,
        }
    }
}

pub enum Operand {
    New(Value),
    /// The index of a result.
    Variable(usize),
}

#[derive(Clone)]
struct Binding {
    /// `None` if the variable is not known to hold a string.
    found: Option<usize>,
    /// The branch that assigned it.
    branch: Range<usize>,
    is_constant: bool,
}

pub struct Evaluator<'t, 'e, 'f> {
    pub language: Language,
    pub text: &'t [u8],
    macros: &'t OrderedMap<usize, &'t str>,
    pub files: &'e mut HostFiles<'f>,
    pub found: Vec<Found<'t>>,
    /// The programs of the current function that wait for their options. Each is the index of a result, unless its
    /// source is not known.
    pub unbuilt: Vec<Option<usize>>,
    globals: OrderedMap<&'t str, Binding>,
    locals: OrderedMap<&'t str, Binding>,
    functions: VecDeque<(Option<&'t str>, Option<Node<'t>>, Node<'t>)>,
    function: Option<&'t str>,
    branch: Range<usize>,
    declaration: Option<Node<'t>>,
    depth: usize,
    work: usize,
    is_too_deep: bool,
}

impl Value {
    pub fn of(text: MappedText) -> Self {
        Self { items: vec![text], ..Self::default() }
    }

    /// The items in one text, with `separator` between them.
    pub fn joined(self, separator: &[u8]) -> MappedText {
        let mut items = self.items.into_iter();
        let mut text = items.next().unwrap_or_default();
        for item in items {
            text.push_synthetic(separator);
            text.append(&item);
        }
        text
    }

    pub fn map(mut self, change: impl Fn(&MappedText) -> MappedText) -> Self {
        self.items.iter_mut().for_each(|item| *item = change(item));
        self
    }

    fn append(&mut self, mut other: Self) {
        self.is_assembled |= other.is_assembled;
        self.parts.append(&mut other.parts);
        match self.items.last_mut() {
            Some(last) if !self.is_list => append_operand(last, &other.joined(b"")),
            _ => self.items.append(&mut other.items),
        }
    }
}

/// Beside stringified text, which has no lines, a directive in a literal relies on the host to give it one.
fn append_operand(text: &mut MappedText, operand: &MappedText) {
    let is_stringified =
        |segment: Option<&Segment>| segment.is_some_and(|segment| segment.quoting.contains(Quoting::ARGUMENT));
    let (follows, precedes) = (is_stringified(text.segments.last()), is_stringified(operand.segments.first()));
    if follows || precedes {
        text.push_synthetic(b"\n");
    }
    text.append(operand);
    if follows && operand.text.starts_with(b"#") && !precedes {
        text.push_synthetic(b"\n");
    }
}

impl<'t, 'e, 'f> Evaluator<'t, 'e, 'f> {
    pub fn run(
        language: Language,
        Masked { text, macros, .. }: &'t Masked<'t>,
        root: Node<'t>,
        files: &'e mut HostFiles<'f>,
    ) -> Result<Vec<Found<'t>>, Error> {
        let (found, unbuilt, globals, locals, functions) = Default::default();
        let (function, branch, declaration, depth, work, is_too_deep) = (None, root.byte_range(), None, 0, 0, false);
        let mut this = Self {
            language,
            text,
            macros,
            files,
            found,
            unbuilt,
            globals,
            locals,
            functions,
            function,
            branch,
            declaration,
            depth,
            work,
            is_too_deep,
        };
        this.statement(root);
        this.globals = std::mem::take(&mut this.locals);
        while let Some((name, parameters, definition)) = this.functions.pop_front() {
            (this.function, this.branch, this.locals, this.unbuilt) =
                (name, definition.byte_range(), OrderedMap::default(), Vec::new());
            let parameters = parameters.map_or("", |parameters| syntax::spelling(parameters, text));
            scan::code(parameters.as_bytes()).for_each(|token| this.bind(token.spelling(), None, false));
            this.statements(definition);
        }
        match () {
            () if this.is_too_deep => Err(Error(format!("its syntax is nested more than {MAX_DEPTH} levels deep"))),
            () if this.work > MAX_WORK => Err(Error(format!("its strings take more than {} MiB", MAX_WORK >> 20))),
            () => Ok(this.found),
        }
    }

    /// Evaluates `node`, whose value nothing else uses.
    pub fn statement(&mut self, node: Node<'t>) {
        match self.evaluate(node) {
            Some(Operand::Variable(index)) => self.found[index].is_passed_on = true,
            operand => _ = operand.map(|operand| self.keep(operand, None)),
        }
    }

    fn statements(&mut self, parent: Node<'t>) {
        parent.named_children(&mut parent.walk()).for_each(|child| self.statement(child));
    }

    /// The index of the result for `operand`.
    pub fn keep(&mut self, operand: Operand, name: Option<&'t str>) -> usize {
        match operand {
            Operand::Variable(index) => index,
            Operand::New(value) => {
                self.found.push(Found::new(value, name));
                self.found.len() - 1
            }
        }
    }

    pub fn value(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::New(value) => value,
            Operand::Variable(index) => {
                self.found[index].uses += 1;
                let value = &self.found[index].value;
                self.work += value.items.iter().map(MappedText::size).sum::<usize>();
                let parts = vec![index];
                if self.work > MAX_WORK {
                    Value::default()
                } else {
                    Value { parts, items: value.items.clone(), ..*value }
                }
            }
        }
    }

    pub fn evaluate_value(&mut self, node: Node<'t>) -> Option<Value> {
        self.evaluate(node).map(|operand| self.value(operand))
    }

    pub fn evaluate(&mut self, node: Node<'t>) -> Option<Operand> {
        self.is_too_deep |= self.depth == MAX_DEPTH;
        if self.is_too_deep || self.work > MAX_WORK {
            return None;
        }
        self.depth += 1;
        let operand = with_room(1, || self.evaluate_syntax(node));
        self.depth -= 1;
        operand
    }

    fn evaluate_syntax(&mut self, node: Node<'t>) -> Option<Operand> {
        match syntax::classify(node, self.declaration, self.text) {
            Syntax::Literal if let Some(name) = self.macros.get(&node.start_byte()) => {
                return self.variable(name, node).map(Operand::Variable);
            }
            Syntax::Literal => return Some(Operand::New(self.files.literal(self.language, node.byte_range()))),
            Syntax::Concatenation(operands) => return self.join(&operands, false).map(Operand::New),
            Syntax::List(items) => return self.join(&items, true).map(Operand::New),
            Syntax::Name(name) => return self.variable(name, node).map(Operand::Variable),
            Syntax::Same(inner) => return self.evaluate(inner),
            Syntax::Percent { template, values } => {
                let value = self.evaluate_value(template);
                self.statement(values);
                return Some(Operand::New(value?.map(template::percent)));
            }
            Syntax::Call(call) => return self.call(node, &call),
            Syntax::Assignment { name, value, is_constant } => {
                self.assignment(name, value, is_constant || self.language != Language::C);
            }
            Syntax::Append { name, values } => self.append(name, node, &values),
            Syntax::Return(value) => _ = self.evaluate(value).map(|operand| self.keep(operand, self.function)),
            Syntax::Function { name, parameters } => self.functions.push_back((name, parameters, node)),
            Syntax::Branch => {
                let outer = std::mem::replace(&mut self.branch, node.byte_range());
                self.statements(node);
                self.branch = outer;
            }
            Syntax::Prose => {}
            Syntax::Other => {
                let outer = self.declaration;
                self.declaration = if node.kind() == "declaration" { Some(node) } else { None };
                self.statements(node);
                self.declaration = outer;
            }
        }
        None
    }

    /// Concatenates `nodes` or makes a list of them, if any is a string.
    fn join(&mut self, nodes: &[Node<'t>], is_list: bool) -> Option<Value> {
        let is_null = |node: &Node| is_list && self.is_null(*node);
        let nodes = &nodes[..nodes.len() - usize::from(nodes.last().is_some_and(is_null))];
        let values: Vec<_> = nodes.iter().map(|&node| self.evaluate_value(node)).collect();
        if values.iter().all(Option::is_none) && !(is_list && nodes.is_empty()) {
            return None;
        }
        let mut values = values.into_iter().zip(nodes).map(|(value, node)| value.unwrap_or_else(|| placeholder(*node)));
        let mut joined = if is_list { Value { is_list, ..Value::default() } } else { values.next()? };
        values.for_each(|value| joined.append(value));
        Some(joined)
    }

    pub fn is_null(&self, node: Node) -> bool {
        matches!(syntax::spelling(node, self.text), "NULL" | "nullptr" | "0")
    }

    fn binding(&self, name: &str) -> Option<&Binding> {
        self.locals.get(name).or_else(|| self.globals.get(name))
    }

    /// The result that the variable `name` holds at `node`.
    fn variable(&self, name: &str, node: Node) -> Option<usize> {
        self.binding(name).filter(|binding| binding.branch.contains(&node.start_byte()))?.found
    }

    fn bind(&mut self, name: &'t str, found: Option<usize>, is_constant: bool) {
        self.locals.insert(name, Binding { found, branch: self.branch.clone(), is_constant });
    }

    pub fn assign(&mut self, name: &'t str, operand: Option<Operand>, is_constant: bool) {
        let found = operand.map(|operand| self.keep(operand, Some(name)));
        found.into_iter().for_each(|index| self.found[index].uses += 1);
        self.bind(name, found, is_constant);
    }

    /// `name = value`. In a chain of updates of one variable, only the first and last values stay among the results, or
    /// they would take quadratic space.
    fn assignment(&mut self, name: &'t str, value: Node<'t>, is_constant: bool) {
        let old = self.binding(name).filter(|binding| binding.branch == self.branch).and_then(|binding| binding.found);
        let intermediate = old.filter(|&old| self.found[old].is_update && self.found[old].uses == 1);
        let operand = match intermediate.and_then(|old| Some((old, self.addends(name, value)?))) {
            Some((old, addends)) => Some(Operand::New(self.extend(old, &addends))),
            None => self.evaluate(value),
        };
        self.assign(name, operand, is_constant);
        let Some((old, new)) = old.zip(self.locals[name].found).filter(|(old, new)| old != new) else { return };
        self.found[new].is_update = self.found[new].value.parts.contains(&old);
        if self.found[new].is_update && intermediate.is_some() && self.found[old].uses <= 2 {
            (self.found[old].value.items, self.found[old].name) = (Vec::new(), None);
        }
    }

    /// The other operands, if `sum` is `name + a + b`.
    fn addends(&self, name: &str, mut sum: Node<'t>) -> Option<Vec<Node<'t>>> {
        let mut addends = Vec::new();
        loop {
            match syntax::classify(sum, None, self.text) {
                Syntax::Concatenation(operands) if let [left, right] = operands[..] => {
                    addends.push(right);
                    sum = left;
                }
                Syntax::Name(first) if first == name => return Some(addends.into_iter().rev().collect()),
                _ => return None,
            }
        }
    }

    /// The result at `index` with `addends` after it. Its text is moved, unless something else uses it.
    fn extend(&mut self, index: usize, addends: &[Node<'t>]) -> Value {
        let values: Vec<_> =
            addends.iter().map(|&node| self.evaluate_value(node).unwrap_or_else(|| placeholder(node))).collect();
        let mut sum = match &mut self.found[index] {
            Found { value, uses: 1, .. } => {
                Value { items: std::mem::take(&mut value.items), parts: vec![index], ..*value }
            }
            _ => self.value(Operand::Variable(index)),
        };
        values.into_iter().for_each(|value| sum.append(value));
        sum
    }

    /// Notes that code which is not understood gets hold of the variable `node`.
    pub fn escape(&mut self, node: Node<'t>) {
        match syntax::classify(node, None, self.text) {
            Syntax::Same(inner) => self.escape(inner),
            Syntax::Name(name)
                if let Some(&Binding { found: Some(index), is_constant: false, .. }) = self.binding(name) =>
            {
                self.found[index].may_be_changed = true;
            }
            _ => {}
        }
    }

    /// `statement` appends `operands` to the variable `name`.
    pub fn append(&mut self, name: &'t str, statement: Node<'t>, operands: &[Node<'t>]) {
        let mut added = self.join(operands, false);
        if ["", "cout", "cerr", "clog"].contains(&name) {
            return;
        }
        added.iter_mut().for_each(|value| value.is_assembled = true);
        let binding = self.binding(name).filter(|binding| binding.branch.contains(&statement.start_byte())).cloned();
        let Some(Binding { found: Some(mut index), branch, .. }) = binding else {
            // What the variable held before is not known.
            if let Some(value) = added.as_mut().filter(|_| self.binding(name).is_some()) {
                let mut earlier = placeholder(statement);
                earlier.items[0].push_synthetic(b" ");
                earlier.append(std::mem::take(value));
                *value = earlier;
            }
            return self.assign(name, added.map(Operand::New), false);
        };
        if branch != self.branch {
            added.take().map(|value| self.keep(Operand::New(value), None));
        }
        // What else holds the old value does not change with it, except through a list of Python or a pointer of C.
        let is_reference = self.language == Language::Python && self.found[index].value.is_list
            || syntax::spelling(statement, self.text).starts_with("strcat");
        if self.found[index].uses > 1 && !is_reference {
            let (copy, may_be_changed) = (self.value(Operand::Variable(index)), self.found[index].may_be_changed);
            index = self.found.len();
            self.found.push(Found { may_be_changed, uses: 1, ..Found::new(copy, Some(name)) });
            let binding = self.locals.get_mut(name).or(self.globals.get_mut(name));
            binding.into_iter().for_each(|binding| binding.found = Some(index));
        }
        self.found[index].value.is_assembled = true;
        self.found[index].value.append(added.unwrap_or_else(|| placeholder(statement)));
    }
}

pub fn placeholder(node: Node) -> Value {
    Value::of(MappedText::new(PLACEHOLDER, 0, node.byte_range(), Quoting::SYNTHETIC))
}
