//! Vector literals (OpenCL C 6.3.6) and the selection of vector components (OpenCL C 6.3.7).

use smallvec::SmallVec;

use super::{ConversionContext, Operands};
use crate::base::counted;
use crate::hir::{ExprId, ExprKind};
use crate::sema::reporter::suggest_spelling;
use crate::sema::{Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, Ident};
use crate::target::Version;
use crate::types::{Kind, Scalar, Type, WIDTHS};

type ComponentIndices = SmallVec<[u8; 16]>;

const XYZW: &str = "xyzw";
const RGBA: &str = "rgba";
const HALVES: [&str; 4] = ["lo", "hi", "even", "odd"];

impl Sema<'_> {
    /// The parser reads `(int2)(a, b).x` as a cast of `(a, b).x`, but it selects from the literal `(int2)(a, b)`.
    /// If the cast of `operand` to `ty` has that form, with any number of postfix operators, this checks it so.
    pub(super) fn vector_literal_with_postfix(&mut self, ty: Type, operand: ast::ExprId, cast: Span) -> Option<ExprId> {
        let mut primary = operand;
        let contents = loop {
            primary = match self.ast.exprs[primary].kind {
                ast::ExprKind::Paren(contents) => break contents,
                ast::ExprKind::Member { base, .. } | ast::ExprKind::Index { base, .. } => base,
                ast::ExprKind::IncDec { is_postfix: true, operand, .. } => operand,
                _ => return None,
            }
        };
        let parentheses = self.ast.exprs[primary].span;
        let span = cast.to(parentheses);
        let literal = match self.ast.exprs[contents].kind {
            ast::ExprKind::Comma(operands) if !ty.is_error() => {
                self.vector_literal(ty, &self.ast.expr_lists[operands], span)
            }
            _ => {
                let mut value = self.rvalue(contents);
                // A single operand is first converted to the element type, so `true` gives 1 here, and -1 in a cast.
                if let (true, Kind::Vector(element, _)) = (self.types().same(self.ty(value), Type::BOOL), self.kind(ty))
                {
                    value = self.convert_arithmetic(value, Type::scalar(element));
                }
                self.cast_value(value, ty, span, parentheses)
            }
        };
        self.frame.vector_literal = Some((primary, literal));
        Some(self.expression(operand))
    }

    /// A vector from the scalars and vectors in a literal or an initializer list.
    pub fn vector_literal(&mut self, ty: Type, operands: &[ast::ExprId], span: Span) -> ExprId {
        let (element, expected) = self.types().components(ty).unwrap_or((Scalar::Int, 1));
        let (mut converted, mut given) = (Operands::new(), 0);
        for &operand in operands {
            let operand = self.rvalue(operand);
            let count = self.types().components(self.ty(operand)).map_or(1, |(_, count)| count);
            let operand_type = self.unit.types.numeric(element, count);
            converted.push(self.assignment_conversion(operand, operand_type, ConversionContext::Initializer));
            given += usize::from(count);
        }
        if converted.iter().any(|&operand| self.ty(operand).is_error()) {
            return self.error_expr(span);
        }
        if given != usize::from(expected) {
            let (problem, at) = match converted.last() {
                Some(&last) if given > usize::from(expected) => ("many", self.span(last)),
                _ => ("few", span),
            };
            let message =
                format!("too {problem} components for {}: it has {expected}, not {given}", self.show(ty.unqualified()));
            return self.reject(&rules::COMPONENT_COUNT, at, message);
        }
        let operands = self.frame.body.expr_lists.add(converted);
        self.add_expr(ExprKind::Vector(operands), ty.unqualified(), span)
    }

    pub(super) fn swizzle(&mut self, vector: ExprId, name: Ident, span: Span) -> ExprId {
        let vector_type = self.ty(vector);
        self.indexer.components(name, vector_type, self.scopes);
        let (element, length) = self.types().components(vector_type).unwrap_or((Scalar::Int, 1));
        let selector = &self.names[name.symbol];
        let indices = match parse_selector(selector, length) {
            Ok(indices) => indices,
            // The parser inserted a missing name.
            Err(_) if selector.is_empty() => return self.error_expr(span),
            Err(problem) => {
                let spelling = similar_selector(selector, length);
                let message =
                    format!("invalid component selector `.{selector}` for {}: {problem}", self.show_type_of(vector));
                suggest_spelling(self.report(&rules::INVALID_SWIZZLE, name.span, message), name.span, spelling);
                return self.error_expr(span);
            }
        };
        if self.options.version < Version::V3_0 && selector.bytes().all(|letter| RGBA.as_bytes().contains(&letter)) {
            let xyzw: String = indices.iter().map(|&index| xyzw_letter(index.into())).collect();
            let message = "the component names `r`, `g`, `b` and `a` require OpenCL C 3.0";
            self.report(&warnings::RGBA_SWIZZLE, name.span, message)
                .auto_fix(format!("write `.{xyzw}`"), [(name.span, xyzw)]);
        }
        let ty = self.unit.types.numeric(element, indices.len() as u8).qualified_as(vector_type);
        self.add_expr(ExprKind::Swizzle(vector, indices.into_iter().collect()), ty, span)
    }

    /// Whether an lvalue is, or selects from, a swizzle that names a component twice.
    pub(super) fn has_duplicate_components(&self, lvalue: ExprId) -> bool {
        match self.expr(lvalue).kind {
            ExprKind::Swizzle(vector, components) => {
                let count = self.types().components(self.ty(lvalue)).map_or(0, |(_, count)| count);
                let distinct = components.first(count).fold(0u32, |seen, index| seen | 1 << index).count_ones();
                distinct != u32::from(count) || self.has_duplicate_components(vector)
            }
            ExprKind::Component(vector, _) => self.has_duplicate_components(vector),
            _ => false,
        }
    }
}

fn xyzw_letter(index: usize) -> char {
    XYZW.as_bytes()[index].into()
}

/// The components that `selector` names in a vector with `length` of them, or what is wrong with it.
fn parse_selector(selector: &str, length: u8) -> Result<ComponentIndices, String> {
    // A vector of three is halved like one of four.
    let half = length.div_ceil(2);
    let letters_of = |set: &str| -> Option<ComponentIndices> {
        selector.chars().map(|letter| set.find(letter).map(|index| index as u8)).collect()
    };
    let indices = match selector {
        "lo" => return Ok((0..half).collect()),
        "hi" => return Ok((half..2 * half).collect()),
        "even" => return Ok((0..half).map(|index| 2 * index).collect()),
        "odd" => return Ok((0..half).map(|index| 2 * index + 1).collect()),
        _ => match selector.strip_prefix(['s', 'S']) {
            Some(digits) => digits.chars().map(|digit| digit.to_digit(16).map(|index| index as u8)).collect(),
            None => letters_of(XYZW).or_else(|| letters_of(RGBA)),
        },
    };
    let indices =
        indices.ok_or("use letters of `xyzw` or of `rgba`, `s` and hexadecimal digits, `lo`, `hi`, `even` or `odd`")?;
    if indices.iter().any(|&index| index >= length) {
        return Err(format!("the vector has only {}", counted(length.into(), "component")));
    }
    if !WIDTHS.iter().any(|&width| usize::from(width) == indices.len()) {
        return Err(format!("no vector type has {}", counted(indices.len(), "component")));
    }
    Ok(indices)
}

/// The valid selector that was probably meant: in lower case, in one notation, or with a misspelled half corrected.
fn similar_selector(selector: &str, length: u8) -> Option<String> {
    let lower = selector.to_lowercase();
    let as_xyzw = |letter| [XYZW, RGBA, "0123"].iter().find_map(|set| set.find(letter)).map(xyzw_letter);
    let one_notation = lower.trim_start_matches('s').chars().map(as_xyzw).collect::<Option<String>>();
    let is_near = |half: &&str| lower.starts_with(half) || (lower.len() > 2 && strsim::osa_distance(&lower, half) == 1);
    let half = HALVES.into_iter().find(is_near).map(str::to_owned);
    [Some(lower), one_notation, half].into_iter().flatten().find(|candidate| parse_selector(candidate, length).is_ok())
}
