//! Vector literals, swizzles and component access.

use smallvec::SmallVec;

use super::BodyBuilder;
use crate::base::List;
use crate::hir::ExprId;
use crate::ir::{self, Constant, ConstantKind, Op, Value};
use crate::types::Type;

/// An undefined component, such as the fourth of a 3-vector.
pub const UNDEFINED_COMPONENT: u8 = u8::MAX;

pub type Components = SmallVec<[u8; 16]>;

impl BodyBuilder<'_, '_> {
    fn element_and_count(&self, vector: Value) -> (ir::Type, u8) {
        self.parent.module.types.components(self.type_of(vector))
    }

    /// A component of a constant. A scalar counts as a vector of one.
    #[inline]
    pub fn constant_component(&self, value: Value, component: u8) -> Option<Constant> {
        match &self.parent.module.constants[value.constant()?] {
            ConstantKind::Aggregate(components) => components.get(usize::from(component)).copied(),
            ConstantKind::Int(_) | ConstantKind::Float(_) => value.constant(),
            _ => None,
        }
    }

    /// The constant vector of `i32` that holds `components`.
    pub fn mask(&mut self, components: impl IntoIterator<Item = u8>) -> Constant {
        let mut index = |component: u8| match component {
            UNDEFINED_COMPONENT => self.parent.undef(ir::Type::I32),
            _ => self.parent.int(ir::Type::I32, component.into()),
        };
        let indices: SmallVec<[_; 16]> = components.into_iter().map(&mut index).collect();
        self.parent.vector(&indices)
    }

    fn shuffle(&mut self, left: Value, right: Option<Value>, components: &[u8]) -> Value {
        let right = right.unwrap_or_else(|| self.parent.undef(self.type_of(left)).into());
        let op = Op::Shuffle(left, right, self.mask(components.iter().copied()));
        self.ssa.push(op, self.parent.vector_type(self.element_and_count(left).0, components.len() as u8))
    }

    pub fn extract(&mut self, vector: Value, index: Value) -> Value {
        self.ssa.push(Op::ExtractElement(vector, index), self.element_and_count(vector).0)
    }

    pub fn insert(&mut self, vector: Value, component: Value, index: Value) -> Value {
        self.ssa.push(Op::InsertElement(vector, component, index), self.type_of(vector))
    }

    /// The vector of these components of `vector`, or the scalar if there is one.
    pub fn extract_components(&mut self, vector: Value, components: &[u8]) -> Value {
        let known: Option<SmallVec<[_; 16]>> =
            components.iter().map(|&component| self.constant_component(vector, component)).collect();
        match (known, components) {
            (Some(known), _) => self.parent.vector(&known).into(),
            (_, [UNDEFINED_COMPONENT]) => self.parent.undef(self.element_and_count(vector).0).into(),
            (_, &[component]) => {
                let index = self.int32(component.into());
                self.extract(vector, index)
            }
            _ => self.shuffle(vector, None, components),
        }
    }

    /// `vector` truncated or padded to `count` components.
    pub fn resize(&mut self, vector: Value, count: u8) -> Value {
        let (_, old) = self.element_and_count(vector);
        let components: Components =
            (0..count).map(|component| if component < old { component } else { UNDEFINED_COMPONENT }).collect();
        if old == count { vector } else { self.extract_components(vector, &components) }
    }

    /// `vector` with these components taken from `part`, in order.
    pub fn replace(&mut self, vector: Value, components: &[u8], part: Value) -> Value {
        match *components {
            [UNDEFINED_COMPONENT] => vector,
            [component] => {
                let index = self.int32(component.into());
                self.insert(vector, part, index)
            }
            _ => {
                let (_, count) = self.element_and_count(vector);
                let source = |component| {
                    components.iter().position(|&set| set == component).map_or(component, |at| count + at as u8)
                };
                let part = self.resize(part, count);
                self.shuffle(vector, Some(part), &(0..count).map(source).collect::<Components>())
            }
        }
    }

    #[inline]
    pub fn splat(&mut self, component: Value, count: u8) -> Value {
        if count == 1 {
            return component;
        }
        if let Some(constant) = component.constant() {
            return self.parent.vector(&SmallVec::<[_; 16]>::from_elem(constant, count.into())).into();
        }
        let ty = self.parent.vector_type(self.type_of(component), count);
        let (blank, zero) = (self.parent.undef(ty).into(), self.int32(0));
        let first = self.insert(blank, component, zero);
        self.shuffle(first, None, &Components::from_elem(0, count.into()))
    }

    /// A vector literal. Its constant parts make up the vector into which the others are put.
    pub fn vector(&mut self, parts: List<ExprId>, ty: Type) -> Value {
        let (parts, ty) = (self.values(parts), self.parent.value_type(ty));
        let (element, count) = self.parent.module.types.components(ty);
        let blank = self.parent.undef(element);
        let mut components = SmallVec::<[Constant; 16]>::new();
        let mut computed = SmallVec::<[(u8, u8, Value); 8]>::new();
        for part in parts {
            let (start, (_, width)) = (components.len() as u8, self.element_and_count(part));
            components.extend((0..width).map(|component| self.constant_component(part, component).unwrap_or(blank)));
            computed.extend(self.constant_component(part, 0).is_none().then_some((start, width, part)));
        }
        let is_blank = components.iter().all(|&component| component == blank);
        debug_assert_eq!(components.len(), usize::from(count));
        let mut vector = if is_blank { self.parent.undef(ty) } else { self.parent.vector(&components) }.into();
        for (start, width, part) in computed {
            vector = self.replace(vector, &(start..start + width).collect::<Components>(), part);
        }
        vector
    }
}
