//! The error for a call that matches no overload, or several equally well.

use super::rank::{Argument, Candidate, Origin, Prototype, Rank};
use super::{Query, builtin_prototypes};
use crate::builtins::{self, Entry, Overload};
use crate::diagnostic::Diagnostic;
use crate::hir::ExprId;
use crate::sema::expression::call::Call;
use crate::sema::linkage::OverloadSet;
use crate::sema::reporter::wrap;
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::syntax::ast;
use crate::types::{Kind, Scalar, Type, Types};

const MAX_CANDIDATES_SHOWN: usize = 3;

/// Built-in functions for integers, each with its counterpart for floating-point types.
const COUNTERPARTS: [(&str, &str); 4] = [("abs", "fabs"), ("min", "fmin"), ("max", "fmax"), ("mad24", "mad")];

/// How far a candidate is from the call. The fields are in order of importance, and each counts arguments.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    other_image_types: usize,
    missing_or_extra: usize,
    not_viable: usize,
    incompatible: usize,
    other_component_counts: usize,
    between_integer_and_float: usize,
    narrowed: usize,
    converted: usize,
}

impl Distance {
    fn of(prototype: Prototype, arguments: &[Argument], types: &Types) -> Self {
        let ranks = Candidate::new(prototype, arguments, types).ranks;
        let count_from = |least: Rank| ranks.iter().filter(|&&rank| rank >= least).count();
        let mut distance = Self {
            missing_or_extra: prototype.parameters.len().abs_diff(arguments.len()),
            not_viable: count_from(Rank::NotViable),
            incompatible: count_from(Rank::IncompatiblePointer),
            converted: count_from(Rank::Promotion),
            ..Self::default()
        };
        for (argument, &parameter) in arguments.iter().zip(prototype.parameters) {
            if let (Kind::Image(given, _), Kind::Image(expected, _)) = (types.kind(argument.ty), types.kind(parameter))
            {
                distance.other_image_types += usize::from(given != expected);
            }
            if let (Some((from, from_count)), Some((to, count))) =
                (types.components(argument.ty), types.components(parameter))
            {
                distance.other_component_counts += usize::from(from_count != count);
                distance.between_integer_and_float += usize::from(from.is_float() != to.is_float());
                distance.narrowed += usize::from(to < from || to == Scalar::Half);
            }
        }
        distance
    }
}

impl Sema<'_> {
    #[cold]
    pub(super) fn report_failed_resolution(&mut self, call: &Call, overloads: &[Overload], query: &Query) {
        let counterpart = self.matching_counterpart(query);
        let error = self.resolution_error(call, overloads, query, counterpart);
        self.reporter.submit(error);
    }

    fn resolution_error(
        &self,
        call: &Call,
        overloads: &[Overload],
        query: &Query,
        counterpart: Option<&str>,
    ) -> Diagnostic {
        let (types, arguments, span) = (self.types(), &query.arguments[..], call.name.span);
        let name = self.quote(call.name.symbol);
        let given = self.type_list(call.arguments.iter().map(|&id| self.ty(id).unqualified()));

        let declared = self.declared_overloads(query).into_iter().flat_map(OverloadSet::iter);
        let prototypes = declared.map(|id| self.declared_prototype(id)).chain(builtin_prototypes(overloads));
        let (mut available, unavailable): (Vec<_>, Vec<_>) =
            prototypes.partition(|it| self.options.allows(it.requirement));
        let intended = self.intended_arguments(call, arguments);
        available.sort_by_cached_key(|&prototype| Distance::of(prototype, &intended, types));
        let nearest = available.first().map(|&prototype| Candidate::new(prototype, arguments, types));
        let is_ambiguous = nearest.as_ref().is_some_and(|nearest| nearest.is_within(Rank::IncompatiblePointer));

        // Other options may provide the function, or an overload that matches.
        if let Some(&wanted) = unavailable.iter().min_by_key(|&&it| Distance::of(it, arguments, types)) {
            if available.is_empty() {
                return self.unmet_requirement(wanted.requirement, span, &name);
            } else if !is_ambiguous && Candidate::new(wanted, arguments, types).is_within(Rank::Splat) {
                return self.unmet_requirement(
                    wanted.requirement,
                    span,
                    &format!("the overload of {name} for `({given})`"),
                );
            }
        }

        let mut error = if is_ambiguous && counterpart.is_none() {
            let message = format!("ambiguous call to {name}: several overloads match `({given})`");
            Diagnostic::new(&rules::AMBIGUOUS_CALL, span, message)
        } else {
            Diagnostic::new(&rules::NO_OVERLOAD, span, format!("no matching overload of {name} for `({given})`"))
        };
        if let Some(counterpart) = counterpart {
            error.suggest(format!("use `{counterpart}`, which takes these types"), [(span, counterpart.to_owned())]);
        } else if let Some(nearest) = nearest {
            available.iter().take(MAX_CANDIDATES_SHOWN).for_each(|it| self.note_candidate(&mut error, call, it));
            self.suggest_conversions(&mut error, call, &nearest);
        }
        error
    }

    /// The arguments as they were probably meant: beside a `float`, a `double` literal only lacks its suffix.
    fn intended_arguments(&self, call: &Call, arguments: &[Argument]) -> Vec<Argument> {
        let has_float = arguments.iter().any(|it| matches!(self.types().components(it.ty), Some((Scalar::Float, _))));
        let intended = |(&argument, &id): (&Argument, &ExprId)| match self.float_suffix_edit(id) {
            Some(_) if has_float => Argument { ty: Type::FLOAT, ..argument },
            _ => argument,
        };
        arguments.iter().zip(&call.arguments).map(intended).collect()
    }

    fn type_list(&self, types: impl Iterator<Item = Type>) -> String {
        types.map(|ty| self.types().display(ty, self.names)).collect::<Vec<_>>().join(", ")
    }

    fn note_candidate(&self, error: &mut Diagnostic, call: &Call, prototype: &Prototype) {
        let (result, name) = (self.types().display(prototype.result, self.names), &self.names[call.name.symbol]);
        let text = format!("candidate: `{result} {name}({})`", self.type_list(prototype.parameters.iter().copied()));
        match prototype.origin {
            Origin::Declared(id) => error.label(self.unit.functions[id].span, text),
            Origin::Builtin(_) => error.note(text),
        };
    }

    /// The integer or floating-point counterpart of the function, if it matches the arguments exactly.
    fn matching_counterpart(&mut self, query: &Query) -> Option<&'static str> {
        let mut pairs = COUNTERPARTS.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let (_, counterpart) = pairs.find(|&(called, _)| called == &self.names[query.name])?;
        let Entry::Function(function) = builtins::find(counterpart)? else { return None };
        let overloads = self.builtins.overloads(function, self.options, &mut self.unit.types, self.names);
        let mut prototypes = self.available_prototypes(&overloads, query);
        prototypes.any(|prototype| prototype.matches_exactly(&query.arguments, self.types())).then_some(counterpart)
    }

    /// Offers the casts and `convert_` calls that would select `wanted`, if they are enough.
    fn suggest_conversions(&self, error: &mut Diagnostic, call: &Call, wanted: &Candidate) {
        if wanted.prototype.parameters.len() != call.arguments.len() {
            return;
        }
        let (mut edits, mut steps) = (Vec::new(), Vec::new());
        for (index, (&rank, &to)) in wanted.ranks.iter().zip(wanted.prototype.parameters).enumerate() {
            if rank < Rank::Promotion {
                continue;
            }
            let argument = call.arguments[index];
            if let (Kind::Image(_, given), Kind::Image(_, access)) = (self.kind(self.ty(argument)), self.kind(to))
                && given != access
            {
                error.help(format!("declare the image `{access}`"));
            }
            match self.conversion_edits(argument, self.ast.expr_lists[call.syntax][index], to) {
                Some(more) => {
                    edits.extend(more);
                    steps.push(format!("argument {} to {}", index + 1, self.show(to)));
                }
                None if rank >= Rank::IncompatiblePointer => return,
                None => {}
            }
        }
        if !edits.is_empty() {
            error.suggest(format!("convert {}", steps.join(" and ")), edits);
        }
    }

    /// The edits that explicitly convert an arithmetic argument to `to`.
    fn conversion_edits(&self, argument: ExprId, syntax: ast::ExprId, to: Type) -> Option<Vec<(Span, String)>> {
        if let Some(suffix) = self.float_suffix_edit(argument).filter(|_| to == Type::FLOAT) {
            return Some(vec![suffix]);
        }
        let (ast::Expr { kind, span }, name) = (self.ast.exprs[syntax], self.types().display(to, self.names));
        let is_primary = matches!(kind, ast::ExprKind::Name(_) | ast::ExprKind::Number(_));
        match (self.types().components(self.ty(argument))?.1, self.types().components(to)?.1) {
            (1, 1) if is_primary => Some(vec![(span.before(), format!("({name})"))]),
            (1, _) => Some(wrap(span, format!("({name})("), ")").into()),
            (given, needed) if given == needed => Some(wrap(span, format!("convert_{name}("), ")").into()),
            _ => None,
        }
    }
}
