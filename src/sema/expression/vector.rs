//! Vector literals and swizzles.

use smallvec::SmallVec;

use super::{Operands, Purpose};
use crate::hir::{ExprId, ExprKind};
use crate::sema::report::{count, suggest_spelling};
use crate::sema::{Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, Word};
use crate::target::Version;
use crate::types::{Scalar, Type, WIDTHS};

type LaneList = SmallVec<[u8; 16]>;

impl Sema<'_> {
    /// The parenthesis that is a vector literal's operand list, if `operand` of a cast is a postfix chain on one.
    pub(super) fn literal_parenthesis(&self, mut operand: ast::ExprId) -> Option<(ast::ExprId, ast::ExprId)> {
        loop {
            operand = match self.ast.exprs[operand].kind {
                ast::ExprKind::Paren(inner) => return Some((operand, inner)),
                ast::ExprKind::Member { base, .. } | ast::ExprKind::Index { base, .. } => base,
                ast::ExprKind::IncDec { is_postfix: true, operand, .. } => operand,
                _ => return None,
            }
        }
    }

    /// A vector from the scalars and vectors in a literal or in braces.
    pub fn vector_from(&mut self, ty: Type, parts: &[ast::ExprId], span: Span) -> ExprId {
        let (scalar, wanted) = self.types().components(ty).unwrap_or((Scalar::Int, 1));
        let (mut checked, mut given) = (Operands::new(), 0);
        for &part in parts {
            let part = self.value(part);
            let lanes = self.types().components(self.ty(part)).map_or(1, |(_, lanes)| lanes);
            let part_type = self.unit.types.numeric(scalar, lanes);
            checked.push(self.coerce(part, part_type, Purpose::Initializer));
            given += usize::from(lanes);
        }
        if checked.iter().any(|&part| self.ty(part).is_error()) {
            return self.invalid(span);
        }
        if given != usize::from(wanted) {
            let message = format!("{} has {wanted} lanes, but this gives {given}", self.show(ty.unqualified()));
            let at =
                if given > usize::from(wanted) { checked.last().map_or(span, |&last| self.span(last)) } else { span };
            return self.reject(&rules::LANE_COUNT, at, message);
        }
        let parts = self.frame.body.expr_lists.add(checked);
        self.push(ExprKind::Vector(parts), ty.unqualified(), span)
    }

    pub(super) fn swizzle(&mut self, vector: ExprId, name: Word, span: Span) -> ExprId {
        self.note_lanes(self.ty(vector), name);
        let whole = self.ty(vector);
        let (scalar, width) = self.types().components(whole).unwrap_or((Scalar::Int, 1));
        let selector = &self.cx.names[name.symbol];
        let is_colour = selector.bytes().all(|letter| b"rgba".contains(&letter));
        let lanes = match select_lanes(selector, width) {
            Ok(lanes) => lanes,
            Err(_) if selector.is_empty() => return self.invalid(span),
            Err(problem) => {
                let spelling = respell(selector, width);
                let message = format!("{} has no lanes `.{selector}`: {problem}", self.show_type_of(vector));
                suggest_spelling(self.report(&rules::INVALID_SWIZZLE, name.span, message), name.span, spelling);
                return self.invalid(span);
            }
        };
        if is_colour && self.options.version < Version::V3_0 {
            let plain: String = lanes.iter().map(|&lane| char::from(b"xyzw"[usize::from(lane)])).collect();
            let warning = self.report(
                &warnings::COLOUR_SWIZZLE,
                name.span,
                "the lane names `r`, `g`, `b` and `a` need OpenCL C 3.0",
            );
            warning.auto_fix(format!("write `.{plain}`"), [(name.span, plain)]);
        }
        let ty = self.unit.types.numeric(scalar, lanes.len() as u8).qualified_as(whole);
        self.push(ExprKind::Swizzle(vector, lanes.into_iter().collect()), ty, span)
    }

    /// Whether a place is a swizzle, or a part of one, that names some lane twice.
    pub(super) fn repeats_lanes(&self, place: ExprId) -> bool {
        let (vector, lanes) = match self.node(place).kind {
            ExprKind::Swizzle(vector, lanes) => (vector, lanes),
            ExprKind::Component(vector, _) => return self.repeats_lanes(vector),
            _ => return false,
        };
        let count = self.types().components(self.ty(place)).map_or(0, |(_, count)| count);
        lanes.first(count).fold(0u32, |seen, lane| seen | 1 << lane).count_ones() != u32::from(count)
            || self.repeats_lanes(vector)
    }
}

/// The lanes that `selector` names in a vector of `width` lanes, or what is wrong with it.
fn select_lanes(selector: &str, width: u8) -> Result<LaneList, String> {
    let half = width.div_ceil(2);
    let in_set = |set: &str| {
        selector.chars().map(|letter| set.find(letter).map(|lane| lane as u8)).collect::<Option<LaneList>>()
    };
    let lanes = match selector {
        "lo" => return Ok((0..half).collect()),
        "hi" => return Ok((half..2 * half).collect()),
        "even" => return Ok((0..half).map(|lane| 2 * lane).collect()),
        "odd" => return Ok((0..half).map(|lane| 2 * lane + 1).collect()),
        _ => match selector.strip_prefix(['s', 'S']) {
            Some(digits) => digits.chars().map(|digit| digit.to_digit(16).map(|lane| lane as u8)).collect(),
            None => in_set("xyzw").or_else(|| in_set("rgba")),
        },
    };
    let lanes =
        lanes.ok_or("use letters of `xyzw` or of `rgba`, `s` and hexadecimal digits, `lo`, `hi`, `even` or `odd`")?;
    if lanes.iter().any(|&lane| lane >= width) {
        return Err(format!("it has only {}", count(width.into(), "lane")));
    }
    if !WIDTHS.iter().any(|&width| usize::from(width) == lanes.len()) {
        return Err(format!("no type has {}", count(lanes.len(), "lane")));
    }
    Ok(lanes)
}

/// The valid selector that `selector` was probably meant to be.
fn respell(selector: &str, width: u8) -> Option<String> {
    let lower = selector.to_lowercase();
    let lane =
        |letter| ["xyzw", "rgba", "0123"].iter().find_map(|set| set.find(letter)).map(|lane| char::from(b"xyzw"[lane]));
    let unmixed = lower.trim_start_matches('s').chars().map(lane).collect::<Option<String>>();
    let word = ["lo", "hi", "even", "odd"]
        .into_iter()
        .find(|word| lower.starts_with(word) || strsim::osa_distance(&lower, word) == 1 && lower.len() > 2);
    [Some(lower.clone()), unmixed, word.map(str::to_owned)]
        .into_iter()
        .flatten()
        .find(|candidate| select_lanes(candidate, width).is_ok())
}
