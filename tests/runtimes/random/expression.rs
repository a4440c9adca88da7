//! Random expressions without side effects. Each is a primary or postfix expression, or stands in parentheses.

use super::types::{Integer, LANES, Type};
use super::{Generator, Place};

const COMPARISONS: [&str; 8] = ["<", ">", "<=", ">=", "==", "!=", "&&", "||"];
pub const OPERATORS: [&str; 10] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];

impl Generator {
    /// A variable, or a part of one, that is `wanted`.
    pub fn place(&mut self, wanted: impl Fn(&Place) -> bool) -> Option<Place> {
        for _ in 0..self.scope.len().min(8) {
            let mut place = Some(self.scope[self.random.usize(..self.scope.len())].clone());
            while let Some(whole) = place {
                if wanted(&whole) {
                    return Some(whole);
                }
                place = self.part(whole);
            }
        }
        None
    }

    fn part(&mut self, whole: Place) -> Option<Place> {
        match &whole.ty {
            Type::Integer(_) => None,
            Type::Array(element, length) => {
                let index = match self.random.bool() {
                    true => self.random.usize(..length).to_string(),
                    false => format!("in[{}] % {length}", self.random.usize(..64)),
                };
                let forms = [format!("{}[{index}]", whole.text), format!("(*({} + {index}))", whole.text)];
                let text = forms[usize::from(whole.is_addressable && self.one_in(4))].clone();
                Some(Place { text, ty: (**element).clone(), ..whole })
            }
            Type::Record(record) => {
                let record = &self.records[*record];
                let member = self.random.usize(..record.members.len());
                let text = match whole.is_addressable && self.random.bool() {
                    true => format!("(&{})->m{member}", whole.text),
                    false => format!("{}.m{member}", whole.text),
                };
                let is_addressable = whole.is_addressable && !record.is_union;
                Some(Place { text, ty: record.members[member].clone(), is_addressable, ..whole })
            }
        }
    }

    /// A selector of `count` of a vector's `components`. It repeats none unless `count` is the greater.
    pub fn swizzle(&mut self, components: usize, count: usize) -> String {
        if components == 2 * count && self.random.bool() {
            return self.pick(&[".lo", ".hi", ".even", ".odd"]).to_owned();
        }
        let mut chosen: Vec<_> = (0..components).cycle().take(components.max(count)).collect();
        self.random.shuffle(&mut chosen);
        let by_letter = components <= 4 && count <= 4 && self.random.bool();
        let (prefix, digits) = if by_letter { (".", "xyzw") } else { (".s", "0123456789abcdeF") };
        chosen[..count].iter().fold(prefix.to_owned(), |text, &component| text + &digits[component..=component])
    }

    pub fn literal(&mut self, ty: Integer) -> String {
        let components = (0..ty.components).map(|_| {
            let top = 1 << (ty.bits - 1);
            let choices = [0, 1, self.random.u64(..70), top, top - 1, u64::MAX, self.random.u64(..)];
            format!("({}){:#x}", ty.with_components(1), self.pick(&choices))
        });
        format!("(({ty})({}))", components.collect::<Vec<_>>().join(", "))
    }

    /// An expression of exactly the type `ty`.
    pub fn integer(&mut self, ty: Integer, depth: u32) -> String {
        if ty.components > 1 {
            return self.vector(ty, depth);
        }
        let (text, found) = self.scalar(depth);
        if found == ty { text } else { format!("(({ty}){text})") }
    }

    /// An expression of some scalar type, and that type.
    pub fn scalar(&mut self, depth: u32) -> (String, Integer) {
        let ty = self.scalar_type();
        if depth == 0 || self.one_in(6) {
            return match self.place(|place| matches!(place.ty, Type::Integer(_))) {
                Some(Place { text, ty: Type::Integer(ty), .. }) if !self.one_in(4) => match ty.components {
                    1 => (text, ty),
                    components => (text + &self.swizzle(components, 1), ty.with_components(1)),
                },
                _ if self.random.bool() => (self.literal(ty), ty),
                _ => (format!("(({ty})in[{}])", self.random.usize(..64)), ty),
            };
        }
        let depth = depth - 1;
        match self.random.usize(..12) {
            0 => {
                let (left, operator, right) = (self.scalar(depth).0, self.pick(&COMPARISONS), self.scalar(depth).0);
                (format!("({left} {operator} {right})"), Integer::INT)
            }
            1 => {
                let (condition, (yes, a), (no, b)) = (self.condition(depth), self.scalar(depth), self.scalar(depth));
                (format!("({condition} ? {yes} : {no})"), a.common(b))
            }
            2 => {
                let (operand, ty) = self.scalar(depth);
                let (inverted, negated) = (format!("(~{operand})"), format!("(-({operand} >> 1))"));
                let truths = ["!", "+(bool)"].map(|test| (format!("({test}{operand})"), Integer::INT));
                self.pick(&[[(inverted, ty.promoted()), (negated, ty.promoted())], truths].concat())
            }
            3 => {
                let vector = self.vector_type();
                (self.vector(vector, depth) + &self.swizzle(vector.components, 1), vector.with_components(1))
            }
            4 => {
                let vector = Integer { is_signed: true, ..self.vector_type() };
                (format!("{}({})", self.pick(&["any", "all"]), self.vector(vector, depth)), Integer::INT)
            }
            5 => (self.builtin(ty, depth), ty),
            _ => {
                let (operator, (left, a), (right, b)) = (self.pick(&OPERATORS), self.scalar(depth), self.scalar(depth));
                let ty = if matches!(operator, "<<" | ">>") { a.promoted() } else { a.common(b) };
                let [left, right] = self.make_safe(operator, ty, [left, right]);
                (format!("({left} {operator} {right})"), ty)
            }
        }
    }

    /// A scalar that is false about as often as true.
    pub fn condition(&mut self, depth: u32) -> String {
        let (left, right) = (self.scalar(depth).0, self.scalar(0).0);
        self.pick(&[format!("({left} & 4)"), format!("({left} < {right})"), format!("({left} & 1 || {right} & 2)")])
    }

    /// Keeps a divisor from 0 and -1, and signed arithmetic in `ty` from overflow.
    pub fn make_safe(&mut self, operator: &str, ty: Integer, [left, right]: [String; 2]) -> [String; 2] {
        let number = |value: i32| {
            if ty.components == 1 { value.to_string() } else { format!("({}){value}", ty.with_components(1)) }
        };
        match operator {
            "/" | "%" => {
                let (base, sign) = self.pick(&[(1, '+'), (-2, '-')]);
                [left, format!("({} {sign} ({right} & {}))", number(base), number(63))]
            }
            "+" | "-" | "*" if ty.is_signed => {
                let bound = number(if ty.bits < 32 { 11 } else { 30011 });
                [left, right].map(|operand| format!("({operand} % {bound})"))
            }
            _ => [left, right],
        }
    }

    /// An expression that is no constant. The runtimes' own compilers fold `&&` and `||` on vectors to 1 for true,
    /// and Oclgrind cannot load a reinterpreted constant.
    fn unfoldable(&mut self, ty: Integer, depth: u32) -> String {
        format!("(({ty})({} ^ ({})(in[1] == 0)))", self.integer(ty, depth), ty.with_components(1))
    }

    fn builtin(&mut self, ty: Integer, depth: u32) -> String {
        let other = self.scalar_type().with_components(ty.components);
        match self.random.usize(..4) {
            0 => format!("convert_{ty}{}({})", self.pick(&["", "_sat"]), self.integer(other, depth)),
            1 => {
                let fits =
                    |source: &Integer| source.bits as usize * source.components == ty.bits as usize * ty.components;
                let source = self.pick(&Integer::all().filter(fits).collect::<Vec<_>>());
                format!("as_{ty}({})", self.unfoldable(source, depth))
            }
            _ => {
                let name = self.pick(&["min", "max", "rotate", "hadd", "add_sat", "sub_sat"]);
                format!("{name}({}, {})", self.integer(ty, depth), self.integer(ty, depth))
            }
        }
    }

    fn vector(&mut self, ty: Integer, depth: u32) -> String {
        let element = ty.with_components(1);
        if depth == 0 || self.one_in(6) {
            return match self.place(|place| matches!(place.ty, Type::Integer(found) if found.components > 1)) {
                Some(Place { text, ty: Type::Integer(found), .. }) if !self.one_in(4) => {
                    let selector = if found.components == ty.components {
                        String::new()
                    } else {
                        self.swizzle(found.components, ty.components)
                    };
                    let conversion =
                        if found.with_components(1) == element { String::new() } else { format!("convert_{ty}") };
                    format!("{conversion}({text}{selector})")
                }
                _ if self.random.bool() => self.literal(ty),
                _ => format!("(({ty})({}))", self.scalar(0).0),
            };
        }
        let depth = depth - 1;
        let same_width = Integer { is_signed: self.random.bool(), ..ty };
        match self.random.usize(..12) {
            0 if ty.is_signed => {
                let operator = self.pick(&COMPARISONS);
                format!("({} {operator} {})", self.unfoldable(same_width, depth), self.unfoldable(same_width, depth))
            }
            1 if ty.is_signed => format!("(!{})", self.vector(same_width, depth)),
            0 | 1 => format!("({}{})", self.pick(&["-", "~"]), self.vector(ty, depth)),
            2 => {
                let condition = if self.one_in(3) { self.condition(depth) } else { self.vector(same_width, depth) };
                format!("({condition} ? {} : {})", self.vector(ty, depth), self.vector(ty, depth))
            }
            3 => {
                let components = self.pick(&LANES);
                self.vector(ty.with_components(components), depth) + &self.swizzle(components, ty.components)
            }
            4 => {
                let (mut parts, mut left) = (Vec::new(), ty.components);
                while left > 0 {
                    let components = self.pick(&[1, 1, 2, 3, 4, 8]);
                    if components <= left {
                        parts.push(self.integer(ty.with_components(components), depth.min(1)));
                        left -= components;
                    }
                }
                format!("(({ty})({}))", parts.join(", "))
            }
            5 | 6 => self.builtin(ty, depth),
            _ => {
                let operator = self.pick(&OPERATORS);
                // What `make_safe` does to a scalar would widen it beyond the element.
                let is_plain = matches!(operator, "&" | "|" | "^" | "<<" | ">>");
                let right = if is_plain && self.one_in(3) { element } else { ty };
                let operands = [self.vector(ty, depth), self.integer(right, depth)];
                let [left, right] = self.make_safe(operator, ty, operands);
                format!("({left} {operator} {right})")
            }
        }
    }
}
