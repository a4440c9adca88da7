//! Builds vectors, and takes them apart.

use smallvec::SmallVec;

use super::BodyBuilder;
use crate::base::List;
use crate::hir::ExprId;
use crate::ir::{self, Constant, ConstantKind, Op, Value};
use crate::types::Type;

/// A lane that holds nothing, such as the fourth of a 3-vector.
pub const NO_LANE: u8 = u8::MAX;

pub type Lanes = SmallVec<[u8; 16]>;

impl BodyBuilder<'_, '_> {
    fn shape_of(&self, vector: Value) -> (ir::Type, u8) {
        self.unit.module.types.lanes(self.type_of(vector))
    }

    /// A lane of a constant. A scalar is its own one lane.
    #[inline]
    pub fn constant_lane(&self, value: Value, lane: u8) -> Option<Constant> {
        match &self.unit.module.constants[value.constant()?] {
            ConstantKind::Aggregate(lanes) => lanes.get(usize::from(lane)).copied(),
            ConstantKind::Int(_) | ConstantKind::Float(_) => value.constant(),
            _ => None,
        }
    }

    /// The constant vector of `i32` that holds `lanes`.
    pub fn mask(&mut self, lanes: impl IntoIterator<Item = u8>) -> Constant {
        let mut index = |lane: u8| match lane {
            NO_LANE => self.unit.undef(ir::Type::I32),
            _ => self.unit.int(ir::Type::I32, lane.into()),
        };
        let indices: SmallVec<[_; 16]> = lanes.into_iter().map(&mut index).collect();
        self.unit.vector(&indices)
    }

    fn shuffle(&mut self, left: Value, right: Option<Value>, lanes: &[u8]) -> Value {
        let right = right.unwrap_or_else(|| self.unit.undef(self.type_of(left)).into());
        let op = Op::Shuffle(left, right, self.mask(lanes.iter().copied()));
        self.draft.push(op, self.unit.vector_type(self.shape_of(left).0, lanes.len() as u8))
    }

    pub fn extract(&mut self, vector: Value, index: Value) -> Value {
        self.draft.push(Op::ExtractElement(vector, index), self.shape_of(vector).0)
    }

    pub fn insert(&mut self, vector: Value, lane: Value, index: Value) -> Value {
        self.draft.push(Op::InsertElement(vector, lane, index), self.type_of(vector))
    }

    /// The vector of these lanes of `vector`, or the scalar if there is one.
    pub fn pick(&mut self, vector: Value, lanes: &[u8]) -> Value {
        let known: Option<SmallVec<[_; 16]>> = lanes.iter().map(|&lane| self.constant_lane(vector, lane)).collect();
        match (known, lanes) {
            (Some(known), _) => self.unit.vector(&known).into(),
            (_, [NO_LANE]) => self.unit.undef(self.shape_of(vector).0).into(),
            (_, &[lane]) => {
                let index = self.int32(lane.into());
                self.extract(vector, index)
            }
            _ => self.shuffle(vector, None, lanes),
        }
    }

    /// `vector` cut or padded to `count` lanes.
    pub fn resize(&mut self, vector: Value, count: u8) -> Value {
        let (_, old) = self.shape_of(vector);
        let lanes: Lanes = (0..count).map(|lane| if lane < old { lane } else { NO_LANE }).collect();
        if old == count { vector } else { self.pick(vector, &lanes) }
    }

    /// `vector` with these lanes taken from `part`, in order.
    pub fn replace(&mut self, vector: Value, lanes: &[u8], part: Value) -> Value {
        match *lanes {
            [NO_LANE] => vector,
            [lane] => {
                let index = self.int32(lane.into());
                self.insert(vector, part, index)
            }
            _ => {
                let (_, count) = self.shape_of(vector);
                let source = |lane| lanes.iter().position(|&set| set == lane).map_or(lane, |at| count + at as u8);
                let part = self.resize(part, count);
                self.shuffle(vector, Some(part), &(0..count).map(source).collect::<Lanes>())
            }
        }
    }

    #[inline]
    pub fn splat(&mut self, lane: Value, count: u8) -> Value {
        if count == 1 {
            return lane;
        }
        if let Some(constant) = lane.constant() {
            return self.unit.vector(&SmallVec::<[_; 16]>::from_elem(constant, count.into())).into();
        }
        let ty = self.unit.vector_type(self.type_of(lane), count);
        let (blank, zero) = (self.unit.undef(ty).into(), self.int32(0));
        let first = self.insert(blank, lane, zero);
        self.shuffle(first, None, &Lanes::from_elem(0, count.into()))
    }

    /// A vector literal. Its constant parts make up the vector into which the others are put.
    pub fn vector(&mut self, parts: List<ExprId>, ty: Type) -> Value {
        let (parts, ty) = (self.values(parts), self.unit.value_type(ty));
        let (element, count) = self.unit.module.types.lanes(ty);
        let blank = self.unit.undef(element);
        let mut lanes = SmallVec::<[Constant; 16]>::new();
        let mut computed = SmallVec::<[(u8, u8, Value); 8]>::new();
        for part in parts {
            let (start, (_, width)) = (lanes.len() as u8, self.shape_of(part));
            lanes.extend((0..width).map(|lane| self.constant_lane(part, lane).unwrap_or(blank)));
            computed.extend(self.constant_lane(part, 0).is_none().then_some((start, width, part)));
        }
        let is_blank = lanes.iter().all(|&lane| lane == blank);
        debug_assert_eq!(lanes.len(), usize::from(count));
        let mut vector = if is_blank { self.unit.undef(ty) } else { self.unit.vector(&lanes) }.into();
        for (start, width, part) in computed {
            vector = self.replace(vector, &(start..start + width).collect::<Lanes>(), part);
        }
        vector
    }
}
