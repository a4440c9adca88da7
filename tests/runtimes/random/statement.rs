//! Random statements.

use super::expression::OPERATORS;
use super::types::{Integer, LANES, Type};
use super::{Generator, Place};

impl Generator {
    /// Up to `length` statements in braces, nested up to `depth` deep, and then the hashing of what they declared.
    pub fn block(&mut self, depth: u32, length: usize) {
        let outer = self.scope.len();
        self.line("{");
        for _ in 0..self.random.usize(length.div_ceil(2)..=length) {
            match self.random.usize(..if depth == 0 { 10 } else { 14 }) {
                0..3 => self.declaration(),
                3..7 => self.assignment(),
                7 => self.call(),
                8 => self.pointer(),
                9 => self.exit(),
                _ => self.control(depth - 1),
            }
        }
        let seen = self.scalar(2).0;
        self.line(format!("h = h * 33 + {seen};"));
        for place in self.scope.split_off(outer) {
            self.fold(&place.text, &place.ty);
        }
        self.line("}");
    }

    fn fold(&mut self, text: &str, ty: &Type) {
        match ty {
            Type::Integer(integer) => self.line(format!("h = fold_{integer}(h, {text});")),
            Type::Array(element, length) => {
                let index = self.name("i");
                self.line(format!("for (int {index} = 0; {index} < {length}; {index}++) {{"));
                self.fold(&format!("{text}[{index}]"), element);
                self.line("}");
            }
            Type::Record(record) => {
                for (index, member) in self.records[*record].members.clone().iter().enumerate() {
                    self.fold(&format!("{text}.m{index}"), member);
                }
            }
        }
    }

    fn declare(&mut self, ty: Type, value: &str) {
        let name = self.name("v");
        self.line(format!("{} = {value};", self.declarator(&ty, &name)));
        self.bind(name, ty, true);
    }

    fn declaration(&mut self) {
        let ty = self.any_type();
        let value = if matches!(ty, Type::Array(..)) { self.initializer(&ty, false) } else { self.value(&ty) };
        self.declare(ty, &value);
    }

    fn pointer(&mut self) {
        let Some(first) = self.place(|place| place.is_addressable && !matches!(place.ty, Type::Array(..))) else {
            return self.declaration();
        };
        let second = self.place(|place| place.is_addressable && place.ty == first.ty).unwrap_or(first.clone());
        let (name, condition) = (self.name("p"), self.condition(1));
        let declarator = self.declarator(&first.ty, &format!("*{name}"));
        self.line(format!("{declarator} = {condition} ? &{} : &{};", first.text, second.text));
        let text = self.pick(&[format!("(*{name})"), format!("{name}[0]"), format!("({name} + 1)[-1]")]);
        self.bind(text, first.ty, true);
    }

    fn call(&mut self) {
        if self.helpers.is_empty() {
            return self.assignment();
        }
        let helper = &self.helpers[self.random.usize(..self.helpers.len())];
        let (name, result, parameters) = (helper.name.clone(), helper.result.clone(), helper.parameters.clone());
        let arguments: String = parameters.iter().map(|ty| format!(", {}", self.value(ty))).collect();
        self.declare(result, &format!("{name}(in, &h{arguments})"));
    }

    fn assignment(&mut self) {
        let takes_records = self.one_in(3);
        let target = self.place(|place| match place.ty {
            Type::Integer(_) => place.is_writable,
            Type::Record(_) => place.is_writable && takes_records,
            Type::Array(..) => false,
        });
        match target {
            None => self.declaration(),
            Some(Place { mut text, ty: Type::Integer(mut ty), .. }) => {
                let components = if self.random.bool() { 1 } else { self.pick(&LANES) };
                if components < ty.components {
                    text += &self.swizzle(ty.components, components);
                    ty.components = components;
                }
                let change = self.change(&text, ty);
                match self.random.usize(..4) {
                    0 => self.declare(Type::Integer(ty), &change),
                    1 => {
                        let (condition, operator) = (self.condition(1), self.pick(&["&&", "||"]));
                        self.line(format!("h += {condition} {operator} ({change}, in[0] & 1);"));
                    }
                    _ => self.line(change + ";"),
                }
            }
            Some(Place { text, ty, .. }) => {
                let value = self.value(&ty);
                self.line(format!("{text} = {value};"));
            }
        }
    }

    /// An expression that writes to `target`.
    fn change(&mut self, target: &str, ty: Integer) -> String {
        let (value, found) = if ty.components == 1 { self.scalar(3) } else { (self.integer(ty, 3), ty) };
        let computed = if ty.components == 1 { ty.common(found) } else { ty };
        let step = self.pick(&["++", "--"]);
        match self.pick(&OPERATORS) {
            _ if !ty.is_signed && self.one_in(5) => self.pick(&[format!("{step}{target}"), format!("{target}{step}")]),
            operator if self.one_in(4) || computed.is_signed && matches!(operator, "+" | "-" | "*") => {
                format!("{target} = {value}")
            }
            operator => {
                let [_, value] = self.make_safe(operator, computed, [String::new(), value]);
                format!("{target} {operator}= {value}")
            }
        }
    }

    fn exit(&mut self) {
        if let Some(exit) = self.random.choice(&self.exits).cloned() {
            let condition = self.condition(1);
            self.line(format!("if ({condition}) {exit}"));
        }
    }

    /// Writes `template`, with a block for each `@`, which `exits` may leave.
    fn blocks(&mut self, template: &str, exits: &[&str], depth: u32) {
        let outer = self.exits.len();
        self.exits.extend(exits.iter().map(|&exit| exit.to_owned()));
        for (index, text) in template.split('@').enumerate() {
            if index > 0 {
                self.block(depth, 3);
            }
            self.line(text);
        }
        self.exits.truncate(outer);
    }

    fn control(&mut self, depth: u32) {
        let (condition, label, counter) = (self.condition(2), self.name("label"), self.name("n"));
        let (count, selector) = (self.random.u32(1..4), self.scalar(2).0);
        let (in_loop, goto) = (["break;", "continue;"], format!("goto {label};"));
        self.line(format!("uint {counter} = 0;"));
        self.bind(counter.clone(), Type::Integer(Integer::UINT), false);
        let again = format!("{counter}++ < {count}");
        let (template, exits): (_, &[&str]) = match self.random.usize(..10) {
            0 => (format!("if ({condition}) @"), &[]),
            1 => (format!("if ({condition}) @ else if ({selector} & 2) @ else @"), &[]),
            2 => (format!("for (; {counter} < {count}; ++{counter}) @"), &in_loop),
            3 => (format!("while ({again} && {condition}) @"), &in_loop),
            4 => (format!("do @ while ({again});"), &in_loop),
            5 => (format!("@ {label}: ;"), &[&goto]),
            6 => (format!("{label}: @ if ({again}) {goto}"), &[]),
            7 => (format!("if ({condition}) {goto} do {{ @ {label}: @ }} while ({again});"), &in_loop),
            _ => {
                let mut arms = ["case 0:", "case 1: case -2:", "case 3 ... 4:", "default:"];
                self.random.shuffle(&mut arms);
                let arms: String =
                    arms[..3].iter().map(|arm| format!("{arm} @ {} ", self.pick(&["", "break;"]))).collect();
                (format!("switch ({selector} % 5) {{ {arms}}}"), &["break;"])
            }
        };
        self.blocks(&template, exits, depth);
    }
}
