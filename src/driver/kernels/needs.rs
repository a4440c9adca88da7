//! The optional features that a function or a variable needs.
//!
//! The checker notes what the names and keywords in a function ask for. That misses what comes through a typedef, a
//! member or a conversion, so the types of its variables and values are read too.

use rustc_hash::FxHashMap;

use super::{Item, visit_expressions};
use crate::hir::{Body, Conversion, ExprId, ExprKind, TranslationUnit};
use crate::target::{Feature, Requirement};
use crate::types::{Access, Image, Kind, Scalar, Space, Type};

pub struct Needs<'a> {
    unit: &'a TranslationUnit,
    of_types: FxHashMap<Type, Requirement>,
}

impl<'a> Needs<'a> {
    pub fn new(unit: &'a TranslationUnit) -> Self {
        Self { unit, of_types: FxHashMap::default() }
    }

    pub fn of_item(&mut self, item: Item) -> Requirement {
        let unit = self.unit;
        match item {
            Item::Function(id) => unit.functions[id].body.as_ref().map_or(Requirement::NONE, |body| self.of_body(body)),
            Item::Variable(id) => match unit.globals[id].ty {
                ty if ty.space() == Some(Space::Global) => self.of_type(ty).and(Requirement::PROGRAM_SCOPE_VARIABLES),
                ty => self.of_type(ty),
            },
            Item::Sampler(_) => Requirement::IMAGES,
        }
    }

    fn of_body(&mut self, body: &Body) -> Requirement {
        let mut needs = body.locals.values().iter().fold(body.needs, |needs, local| needs.and(self.of_type(local.ty)));
        visit_expressions(body, |id, parent| needs = needs.and(self.of_expression(id, parent, body)));
        needs
    }

    fn of_expression(&mut self, id: ExprId, parent: Option<ExprId>, body: &Body) -> Requirement {
        let (expression, types) = (body.exprs[id], &self.unit.types);
        // The library has other forms for a device without generic pointers or doubles.
        let is_for_library = parent
            .is_some_and(|parent| matches!(body.exprs[parent].kind, ExprKind::Builtin(..) | ExprKind::Intrinsic(..)));
        let space = |ty| types.pointee(ty).and_then(Type::space);
        let own = match expression.kind {
            ExprKind::Convert(..) if is_for_library => return Requirement::NONE,
            ExprKind::Float(_) => return Requirement::NONE,
            ExprKind::Builtin(builtin, _) => self.unit.builtins[builtin].needs.without(Requirement::GENERIC_SPACE),
            ExprKind::Convert(Conversion::Pointer, from) => {
                let mut spaces = [space(expression.ty), space(body.exprs[from].ty)];
                spaces.sort_by_key(|&space| space == Some(Space::Generic));
                let crosses = matches!(spaces, [Some(Space::Global | Space::Local), Some(Space::Generic)]);
                if crosses { Requirement::GENERIC_SPACE } else { Requirement::NONE }
            }
            _ if !expression.is_lvalue() && types.scalar(expression.ty) == Some(Scalar::Half) => Requirement::HALF,
            _ => Requirement::NONE,
        };
        // Sums of `size_t` are 64-bit only because pointers are.
        own.and(self.of_type(expression.ty).without(Requirement::INT64))
    }

    /// A scalar `half` may be mere storage, which needs nothing.
    fn of_type(&mut self, ty: Type) -> Requirement {
        let (types, ty) = (&self.unit.types, ty.unqualified());
        if let Some(&known) = self.of_types.get(&ty) {
            return known;
        }
        // A struct may point to itself.
        self.of_types.insert(ty, Requirement::NONE);
        let needs = match (types.typedef_of(ty), types.kind(ty)) {
            _ if ty == Type::SIZE || ty == Type::PTRDIFF => Requirement::NONE,
            (Some(alias), _) => self.of_type(alias.target),
            (_, Kind::Scalar(Scalar::Double) | Kind::Vector(Scalar::Double, _)) => Requirement::DOUBLE,
            (_, Kind::Scalar(Scalar::Long | Scalar::ULong) | Kind::Vector(Scalar::Long | Scalar::ULong, _)) => {
                Requirement::INT64
            }
            (_, Kind::Vector(Scalar::Half, _)) => Requirement::HALF,
            (_, Kind::Pointer(inner) | Kind::Array(inner, _) | Kind::Atomic(inner)) => self.of_type(inner),
            (_, Kind::Record(id)) => types.records[id]
                .fields
                .iter()
                .fold(Requirement::NONE, |needs, field| needs.and(self.of_type(field.ty))),
            (_, Kind::Image(image, access)) => of_image(image, access),
            (_, Kind::Pipe(..)) => Requirement::PIPES,
            (_, Kind::Block(_)) => Requirement::BLOCKS,
            _ => Requirement::NONE,
        };
        self.of_types.insert(ty, needs);
        needs
    }
}

fn of_image(image: Image, access: Access) -> Requirement {
    let kind = match image {
        Image::D3 if access != Access::ReadOnly => Requirement::IMAGE_3D_WRITES,
        Image::D2Depth | Image::D2ArrayDepth => Requirement::of(Feature::KhrDepthImages),
        Image::D2Msaa | Image::D2ArrayMsaa | Image::D2MsaaDepth | Image::D2ArrayMsaaDepth => {
            Requirement::of(Feature::KhrGlMsaaSharing)
        }
        _ => Requirement::NONE,
    };
    let both_ways = if access == Access::ReadWrite { Requirement::READ_WRITE_IMAGES } else { Requirement::NONE };
    Requirement::IMAGES.and(kind).and(both_ways)
}
