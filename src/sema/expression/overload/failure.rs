//! What to say when no overload, or more than one, fits a call.

use super::{Argument, Candidate, Origin, Rank, best};
use crate::builtins::{self, Entry};
use crate::diagnostic::Diagnostic;
use crate::hir::ExprId;
use crate::sema::expression::call::Call;
use crate::sema::report::wrap;
use crate::sema::{Sema, rules};
use crate::syntax::ast;
use crate::types::{Kind, Scalar, Type};

const MOST_SIGNATURES: usize = 3;

/// Functions of which one is for integers and the other for floating-point numbers.
const TWINS: [(&str, &str); 4] = [("abs", "fabs"), ("min", "fmin"), ("max", "fmax"), ("mad24", "mad")];

impl Sema<'_> {
    #[cold]
    pub(super) fn failed_call(&mut self, call: &Call, arguments: &[Argument], candidates: &[Candidate]) -> ExprId {
        let name = self.quote(call.name.symbol);
        let given = self.type_list(call.arguments.iter().map(|&id| self.ty(id).unqualified()));
        let (mut offered, mut switched_off): (Vec<_>, Vec<_>) =
            candidates.iter().partition(|candidate| self.options.allows(candidate.overload.requirement));
        // A `double` literal among `float`s is taken for a slip.
        let has_float =
            arguments.iter().any(|argument| matches!(self.types().components(argument.ty), Some((Scalar::Float, _))));
        let meant = |(&argument, &id): (&Argument, &ExprId)| match self.float_suffix(id) {
            Some(_) if has_float => Argument { ty: Type::FLOAT, ..argument },
            _ => argument,
        };
        let meant: Vec<_> = arguments.iter().zip(&call.arguments).map(meant).collect();
        offered.sort_by_cached_key(|candidate| {
            self.distance(&self.candidate(candidate.overload, candidate.origin, &meant), &meant)
        });
        switched_off.sort_by_cached_key(|candidate| self.distance(candidate, arguments));
        let is_ambiguous =
            offered.first().is_some_and(|nearest| nearest.is_viable() && !nearest.ranks.contains(&Rank::Loose));
        if let Some(wanted) = switched_off.first().filter(|wanted| {
            offered.is_empty() || (wanted.ranks.iter().all(|&rank| rank < Rank::Splat) && !is_ambiguous)
        }) {
            let what = if offered.is_empty() { name } else { format!("{name} of `({given})`") };
            self.require(wanted.overload.requirement, call.name.span, |_| what);
            return self.invalid(call.span);
        }
        let twin = self.fitting_twin(call, arguments);
        let mut error = match is_ambiguous && twin.is_none() {
            true => Diagnostic::new(
                &rules::AMBIGUOUS_CALL,
                call.name.span,
                format!("more than one {name} fits `({given})` equally well"),
            ),
            false => Diagnostic::new(&rules::NO_OVERLOAD, call.name.span, format!("no {name} takes `({given})`")),
        };
        for candidate in offered.iter().take(if twin.is_some() { 0 } else { MOST_SIGNATURES }) {
            let parameters = self.type_list(candidate.overload.parameters.iter().copied());
            let result = self.types().display(candidate.overload.result, &self.cx.names);
            let text = format!("there is `{result} {}({parameters})`", &self.cx.names[call.name.symbol]);
            match candidate.origin {
                Origin::Declared(id) => error.label(self.unit.functions[id].span, text),
                Origin::Library(_) => error.note(text),
            };
        }
        match (twin, offered.first()) {
            (Some(twin), _) => {
                _ = error.suggest(format!("use `{twin}`, which takes these types"), [(call.name.span, twin.to_owned())])
            }
            (None, Some(nearest)) => self.suggest_conversions(&mut error, call, nearest),
            (None, None) => {}
        }
        self.submit(error);
        self.invalid(call.span)
    }

    fn type_list(&self, types: impl Iterator<Item = Type>) -> String {
        types.map(|ty| self.types().display(ty, &self.cx.names)).collect::<Vec<_>>().join(", ")
    }

    /// Orders candidates by how little would have to change, and by how little a change would lose.
    fn distance(&self, candidate: &Candidate, arguments: &[Argument]) -> impl Ord + use<> {
        let (types, parameters) = (self.types(), &candidate.overload.parameters);
        let lanes = || {
            arguments
                .iter()
                .zip(parameters)
                .filter_map(|(argument, &ty)| Some((types.components(argument.ty)?, types.components(ty)?)))
        };
        let count = |rank: Rank| candidate.ranks.iter().filter(|&&found| found >= rank).count();
        let arity = parameters.len().abs_diff(arguments.len());
        let reshaped = lanes().filter(|(from, to)| from.1 != to.1).count();
        let narrowed = lanes().filter(|(from, to)| to.0 < from.0 || to.0 == Scalar::Half).count();
        let reclassed = lanes().filter(|(from, to)| from.0.is_float() != to.0.is_float()).count();
        let kinds = arguments.iter().zip(parameters).map(|(argument, &ty)| (self.kind(argument.ty), self.kind(ty)));
        let other_images = kinds
            .filter(|pair| matches!(pair, (Kind::Image(given, _), Kind::Image(taken, _)) if given != taken))
            .count();
        (
            other_images,
            arity,
            count(Rank::Impossible),
            count(Rank::Loose),
            reshaped,
            reclassed,
            narrowed,
            count(Rank::Promotion),
        )
    }

    /// The integer or floating-point twin of the function, if it takes these arguments as they are.
    fn fitting_twin(&mut self, call: &Call, arguments: &[Argument]) -> Option<&'static str> {
        let name = &self.cx.names[call.name.symbol];
        let twin = TWINS.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).find(|&(called, _)| called == name)?.1;
        let Entry::Function(function) = builtins::find(twin)? else { return None };
        let overloads = self.overloads(function);
        let offered = overloads.iter().filter(|overload| self.options.allows(overload.requirement));
        let candidates: Vec<_> =
            offered.map(|overload| self.candidate(overload, Origin::Library(0), arguments)).collect();
        best(candidates.iter())?.ranks.iter().all(|&rank| rank == Rank::Exact).then_some(twin)
    }

    /// Offers the casts and `convert_` calls that would select `wanted`, if they are enough.
    fn suggest_conversions(&self, error: &mut Diagnostic, call: &Call, wanted: &Candidate) {
        let (written, parameters) = (&self.ast.expr_lists[call.written], &wanted.overload.parameters);
        let (mut edits, mut steps) = (Vec::new(), Vec::new());
        for index in (0..written.len())
            .filter(|&index| parameters.len() == written.len() && wanted.ranks[index] >= Rank::Promotion)
        {
            let (ast::Expr { kind, span }, to) = (self.ast.exprs[written[index]], parameters[index]);
            let name = self.types().display(to, &self.cx.names);
            if let (Kind::Image(_, given), Kind::Image(_, access)) =
                (self.kind(self.ty(call.arguments[index])), self.kind(to))
                && given != access
            {
                error.help(format!("declare the image `{access}`"));
            }
            let suffix = self.float_suffix(call.arguments[index]).filter(|_| to == Type::FLOAT);
            match (self.types().components(self.ty(call.arguments[index])), self.types().components(to)) {
                _ if suffix.is_some() => edits.extend(suffix),
                (Some((_, 1)), Some((_, 1))) if matches!(kind, ast::ExprKind::Name(_) | ast::ExprKind::Number(_)) => {
                    edits.push((span.before(), format!("({name})")));
                }
                (Some((_, 1)), Some(_)) => edits.extend(wrap(span, format!("({name})("), ")")),
                (Some((_, from)), Some((_, to))) if from == to => {
                    edits.extend(wrap(span, format!("convert_{name}("), ")"))
                }
                _ if wanted.ranks[index] >= Rank::Loose => return,
                _ => continue,
            }
            steps.push(format!("argument {} to `{name}`", index + 1));
        }
        if !edits.is_empty() {
            error.suggest(format!("convert {}", steps.join(" and ")), edits);
        }
    }
}
