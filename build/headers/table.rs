//! Reads a table: its variables, sections and groups, with every `{variable}` replaced by each of its values.

use std::collections::BTreeMap;

use super::output::{Needs, camel_case};

/// The variables, requirements and attributes in force.
#[derive(Clone, Default)]
pub struct Scope {
    variables: BTreeMap<String, Vec<String>>,
    /// For `let channel(suffix) = f:float ...`: the key variable, and the value for each of its values.
    mappings: BTreeMap<String, (String, BTreeMap<String, String>)>,
    /// The variables that have one value for now, because a name or a form has them in braces.
    chosen: BTreeMap<String, String>,
    needs: Vec<String>,
    pub attributes: Vec<String>,
}

/// One name with one of the lines that define it.
pub struct Definition {
    pub name: String,
    /// A variant of `Operation`, as Rust source.
    pub operation: Option<String>,
    /// Empty where an earlier group gave it.
    pub summary: String,
    pub body: String,
    pub scope: Scope,
}

/// The definitions in `text`. Its `let` lines stay in `outer`.
pub fn read(text: &str, outer: &mut Scope) -> Vec<Definition> {
    let text = text.replace("\r\n", "\n").replace("\n        ", " ");
    let (mut definitions, mut section) = (Vec::new(), "");
    let (mut heads, mut is_in_body) = (Vec::new(), false);
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(binding) = line.strip_prefix("let ") {
            outer.apply(binding);
        } else if let Some(heading) = line.strip_prefix('[') {
            section = heading.trim_end_matches(']');
        } else if let Some(body) = line.strip_prefix("    ") {
            is_in_body = true;
            let (body, clauses) = body.split_once(';').unwrap_or((body, ""));
            let mut scope = outer.clone();
            scope.apply(section);
            scope.apply(clauses);
            definitions.extend(heads.iter().flat_map(|&head| define(head, body, &scope)));
        } else {
            if std::mem::take(&mut is_in_body) {
                heads.clear();
            }
            heads.push(line);
        }
    }
    definitions
}

fn define(head: &str, body: &str, scope: &Scope) -> Vec<Definition> {
    let mut columns = head.split("  ").collect::<Vec<_>>().into_iter();
    let (name, summary) = (columns.next().unwrap_or(head), columns.next_back().unwrap_or_default());
    let operation = columns.next();
    let choices = scope.clone().choices(&format!("{name} {body} {}", scope.needs.join(" ")));
    let define = |scope: Scope| Definition {
        name: scope.fill(name),
        operation: operation.map(|operation| scope.fill(operation)),
        summary: scope.fill(summary),
        body: scope.fill(body),
        scope,
    };
    choices.into_iter().map(define).collect()
}

impl Scope {
    fn apply(&mut self, clauses: &str) {
        for clause in clauses.split(';').map(str::trim).filter(|clause| !clause.is_empty()) {
            match (clause.split_once(" = "), clause.strip_prefix("needs ")) {
                (Some((name, values)), _) => self.bind(name, values),
                (_, Some(words)) => self.needs.extend(self.expand(words)),
                _ => self.attributes.push(clause.to_owned()),
            }
        }
    }

    fn bind(&mut self, name: &str, values: &str) {
        if let Some((name, key)) = name.trim_end_matches(')').split_once('(') {
            let pairs = values.split_whitespace().map(|pair| pair.split_once(':').expect("a pair has a colon"));
            let pairs = pairs.map(|(from, value)| (from.to_owned(), value.to_owned())).collect();
            self.mappings.insert(name.to_owned(), (key.to_owned(), pairs));
        } else {
            self.variables.insert(name.to_owned(), self.expand(values));
        }
    }

    /// `words`, with each variable among them replaced by its values.
    fn expand(&self, words: &str) -> Vec<String> {
        let values = |word: &str| self.variables.get(word).cloned().unwrap_or_else(|| vec![word.to_owned()]);
        words.split_whitespace().flat_map(values).collect()
    }

    /// A scope for each way to choose the variables that `text` has in braces.
    fn choices(self, text: &str) -> Vec<Self> {
        let braced = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        let mut keys = braced.map(|name| self.mappings.get(name).map_or(name, |(key, _)| key));
        let Some(open) = keys.find(|name| !self.chosen.contains_key(*name)) else {
            return vec![self];
        };
        let choose = |value: String| {
            let mut scope = self.clone();
            scope.chosen.insert(open.to_owned(), value);
            scope.choices(text)
        };
        self.values(open).into_iter().flat_map(choose).collect()
    }

    fn fill(&self, text: &str) -> String {
        let Some((before, (name, after))) = text.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)))
        else {
            return text.to_owned();
        };
        let variable = name.to_lowercase();
        let value = match self.mappings.get(&variable) {
            Some((key, values)) => &values[&self.chosen[key]],
            None => &self.chosen[&variable],
        };
        let value = match (name, value.as_str()) {
            (_, "-") | ("n", "1") => String::new(),
            _ if name != variable => camel_case(value),
            _ => value.clone(),
        };
        format!("{before}{value}{}", self.fill(after))
    }

    pub fn values(&self, name: &str) -> Vec<String> {
        match (self.chosen.get(name), self.variables.get(name)) {
            (Some(value), _) => vec![value.clone()],
            (_, Some(values)) => values.iter().map(|value| self.fill(value)).collect(),
            _ => panic!("`{name}` is not a variable here"),
        }
    }

    pub fn needs(&self) -> Needs {
        self.needs.iter().map(|word| self.fill(word)).collect()
    }
}
