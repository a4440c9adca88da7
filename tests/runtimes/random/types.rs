//! Random types, and values to initialize them with.

use std::fmt;

use super::Generator;

const WIDTHS: [u32; 4] = [8, 16, 32, 64];
pub const LANES: [usize; 5] = [2, 3, 4, 8, 16];

/// A scalar, which has one component, or a vector.
#[derive(Clone, Copy, PartialEq)]
pub struct Integer {
    pub bits: u32,
    pub is_signed: bool,
    pub components: usize,
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Integer(Integer),
    Array(Box<Type>, usize),
    Record(usize),
}

#[derive(Clone)]
pub struct Record {
    pub name: String,
    pub is_union: bool,
    pub members: Vec<Type>,
}

impl Integer {
    pub const INT: Self = Self { bits: 32, is_signed: true, components: 1 };
    pub const UINT: Self = Self { is_signed: false, ..Self::INT };

    pub fn all() -> impl Iterator<Item = Self> {
        let scalars = WIDTHS.into_iter().flat_map(|bits| [true, false].map(|is_signed| (bits, is_signed)));
        scalars.flat_map(|(bits, is_signed)| {
            [1].into_iter().chain(LANES).map(move |components| Self { bits, is_signed, components })
        })
    }

    pub fn with_components(self, components: usize) -> Self {
        Self { components, ..self }
    }

    pub fn promoted(self) -> Self {
        if self.bits < 32 { Self::INT } else { self }
    }

    /// The type that C's usual arithmetic conversions give two scalars.
    pub fn common(self, other: Self) -> Self {
        std::cmp::max_by_key(self.promoted(), other.promoted(), |ty| (ty.bits, !ty.is_signed))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = ["char", "short", "int", "long"][self.bits.ilog2() as usize - 3];
        write!(out, "{}{name}", if self.is_signed { "" } else { "u" })?;
        if self.components > 1 { write!(out, "{}", self.components) } else { Ok(()) }
    }
}

impl Generator {
    pub fn scalar_type(&mut self) -> Integer {
        Integer { bits: self.pick(&WIDTHS), is_signed: self.random.bool(), components: 1 }
    }

    pub fn vector_type(&mut self) -> Integer {
        self.scalar_type().with_components(self.pick(&[2, 2, 3, 3, 4, 4, 8, 16]))
    }

    /// A type that can be assigned, passed and returned.
    pub fn value_type(&mut self) -> Type {
        match self.random.usize(..5) {
            0 if !self.records.is_empty() => Type::Record(self.random.usize(..self.records.len())),
            1 | 2 => Type::Integer(self.vector_type()),
            _ => Type::Integer(self.scalar_type()),
        }
    }

    pub fn any_type(&mut self) -> Type {
        if self.one_in(5) { Type::Array(Box::new(self.any_type()), self.random.usize(1..4)) } else { self.value_type() }
    }

    pub fn declarator(&self, ty: &Type, name: &str) -> String {
        match ty {
            Type::Integer(integer) => format!("{integer} {name}"),
            Type::Array(element, length) => self.declarator(element, &format!("{name}[{length}]")),
            Type::Record(record) => format!("{} {name}", self.records[*record].name),
        }
    }

    pub fn record(&mut self) {
        let is_union = self.one_in(3);
        let count = self.random.usize(2..5);
        let members: Vec<_> =
            (0..count).map(|_| if is_union { self.sixteen_bytes() } else { self.any_type() }).collect();
        let list: String =
            members.iter().enumerate().map(|(n, ty)| self.declarator(ty, &format!("m{n}")) + "; ").collect();
        let (name, keyword) = (self.name("R"), if is_union { "union" } else { "struct" });
        self.line(format!("typedef {keyword} {{ {list}}} {name};"));
        self.records.push(Record { name, is_union, members });
    }

    /// The members of a union have one size and no padding, so that each byte is always defined.
    fn sixteen_bytes(&mut self) -> Type {
        let scalar = self.scalar_type();
        let count = (128 / scalar.bits) as usize;
        let array = Type::Array(Box::new(Type::Integer(scalar)), count);
        if self.random.bool() { array } else { Type::Integer(scalar.with_components(count)) }
    }

    /// An expression of type `ty`, or one that converts to it.
    pub fn value(&mut self, ty: &Type) -> String {
        match ty {
            Type::Integer(integer) if integer.components == 1 => self.scalar(3).0,
            Type::Integer(integer) => self.integer(*integer, 3),
            _ => match self.place(|place| place.ty == *ty) {
                Some(place) if !self.one_in(4) => place.text,
                _ => format!("({}){}", self.declarator(ty, ""), self.initializer(ty, false)),
            },
        }
    }

    pub fn initializer(&mut self, ty: &Type, is_constant: bool) -> String {
        let parts: Vec<(String, Type)> = match ty {
            Type::Integer(integer) if is_constant => return self.literal(*integer),
            Type::Integer(integer) => return self.integer(*integer, 1),
            Type::Array(element, length) => (0..*length).map(|n| (format!("[{n}]"), (**element).clone())).collect(),
            Type::Record(record) => {
                let Record { is_union, members, .. } = self.records[*record].clone();
                let members: Vec<_> = members.into_iter().enumerate().map(|(n, ty)| (format!(".m{n}"), ty)).collect();
                if is_union {
                    let (designator, member) = self.pick(&members);
                    return format!("{{{designator} = {}}}", self.initializer(&member, is_constant));
                }
                members
            }
        };
        let (is_designated, count) = (self.one_in(3), self.random.usize(1..=parts.len().min(4)));
        let mut parts = parts;
        if is_designated {
            self.random.shuffle(&mut parts);
        }
        let values = parts[..count].iter().map(|(designator, ty)| {
            let value = self.initializer(ty, is_constant);
            if is_designated { format!("{designator} = {value}") } else { value }
        });
        format!("{{{}}}", values.collect::<Vec<_>>().join(", "))
    }
}
