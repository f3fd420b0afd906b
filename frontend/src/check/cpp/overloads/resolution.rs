//! Overload resolution (C++17 16.3): which functions are viable, and which of them is best.

use std::cmp::Ordering;
use std::sync::Arc;

use smallvec::SmallVec;

use super::partial_order::is_more_specialized;
use super::ranking::{Rank, Sequence, binds_rvalues, covers};
use crate::builtins::NoBest;
use crate::check::Checker;
use crate::diagnostic::{Note, errors};
use crate::scope::cpp::{Function, Traits};
use crate::syntax::{TokenIndex, sym};
use crate::tree::ExprId;
use crate::types::{Arguments, ReferenceKind, Signature, Type};

/// How many candidates an error lists.
pub(crate) const SHOWN_CANDIDATES: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Call<'c> {
    pub object: Option<ExprId>,
    pub arguments: &'c [ExprId],
    /// Those that follow the function's name.
    pub template_arguments: Option<Arguments>,
    /// False where the call is itself a user-defined conversion of its argument.
    pub allows_user: bool,
    pub at: TokenIndex,
}

impl<'c> Call<'c> {
    pub fn new(object: Option<ExprId>, arguments: &'c [ExprId], at: TokenIndex) -> Self {
        Self { object, arguments, template_arguments: None, allows_user: true, at }
    }
}

pub(crate) struct Candidate {
    /// `None` for a builtin function or operator.
    pub function: Option<Arc<Function>>,
    /// For the object and then each argument. `None` is as good as any.
    pub sequences: SmallVec<[Option<Sequence>; 4]>,
    /// For a conversion function, from its result to what is wanted.
    pub after: Option<Sequence>,
}

impl Candidate {
    /// `Less` if this one is better for some argument and worse for none, and `None` if each is better for one.
    pub fn compare_conversions(&self, other: &Candidate) -> Option<Ordering> {
        let pairs = self.sequences.iter().zip(&other.sequences).filter_map(|(a, b)| a.zip(*b));
        let mut orders = pairs.map(|(a, b)| a.compare(&b));
        orders.try_fold(Ordering::Equal, |so_far, order| {
            (so_far.is_eq() || order != so_far.reverse()).then(|| so_far.then(order))
        })
    }
}

impl Checker<'_> {
    /// The function, or the template's instance, if it can take the call.
    fn candidate(&mut self, function: &Arc<Function>, call: Call) -> Option<Candidate> {
        let mut sequences = SmallVec::new();
        sequences.push(match call.object.filter(|_| function.receiver.is_some()) {
            Some(object) => Some(self.object_sequence(object, function)?),
            None => None,
        });
        let function = match function.head {
            Some(_) => self.instance_for_call(function, call).ok()?,
            None if call.template_arguments.is_some() => return None,
            None => function.clone(),
        };
        let Signature { parameters, variadic, .. } = function.signature();
        let spare = call.arguments.get(parameters.len()..).unwrap_or_default();
        let takes_spare = *variadic && !spare.iter().any(|&argument| self.tree.is_list(argument));
        if call.arguments.len() < function.required() || !(spare.is_empty() || takes_spare) {
            return None;
        }
        // A constructor template never takes its own class by value, which would need itself.
        if function.name() == sym::CONSTRUCTOR && **parameters == [function.path.owner().ty()] {
            return None;
        }
        for (&argument, &parameter) in call.arguments.iter().zip(parameters.iter()) {
            sequences.push(Some(self.sequence_to(argument, parameter, call.allows_user)?));
        }
        sequences.extend(spare.iter().map(|_| Some(Sequence::of(Rank::Ellipsis))));
        let moves =
            matches!(parameters.first().and_then(|ty| ty.as_reference()), Some((_, ReferenceKind::Rvalue)));
        if moves && function.is(Traits::DEFAULTED) && self.unit().is_deleted(&function, call.at) {
            return None;
        }
        Some(Candidate { function: Some(function), sequences, after: None })
    }

    pub fn candidates(&mut self, functions: &[Arc<Function>], call: Call) -> Vec<Candidate> {
        functions.iter().filter_map(|function| self.candidate(function, call)).collect()
    }

    /// A builtin that takes these types.
    pub fn builtin_candidate(&mut self, arguments: &[ExprId], parameters: &[Type]) -> Option<Candidate> {
        let pairs = arguments.iter().zip(parameters);
        let sequences =
            pairs.map(|(&argument, &parameter)| self.sequence_to(argument, parameter, true).map(Some));
        let sequences = [Some(None)].into_iter().chain(sequences).collect::<Option<_>>()?;
        Some(Candidate { function: None, sequences, after: None })
    }

    pub fn best_of<'c>(&mut self, candidates: &'c [Candidate]) -> Result<&'c Candidate, NoBest> {
        let (first, rest) = candidates.split_first().ok_or(NoBest::NoneViable)?;
        let best =
            rest.iter().fold(first, |best, other| if self.is_better(other, best) { other } else { best });
        let mut others = candidates.iter().filter(|other| !std::ptr::eq(*other, best));
        others.all(|other| self.is_better(best, other)).then_some(best).ok_or(NoBest::Ambiguous)
    }

    fn is_better(&mut self, a: &Candidate, b: &Candidate) -> bool {
        match a.compare_conversions(b) {
            Some(Ordering::Equal) => {}
            order => return order == Some(Ordering::Less),
        }
        if let Some(order) = a.after.zip(b.after).map(|(a, b)| a.compare(&b)).filter(|order| order.is_ne()) {
            return order.is_lt();
        }
        // The program's own function wins a tie with a builtin.
        let (Some(f), Some(g)) = (&a.function, &b.function) else { return a.function.is_some() };
        match (f.path.arguments(), g.path.arguments()) {
            (None, Some(_)) => true,
            (Some(_), None) => false,
            (Some(_), Some(_)) => is_more_specialized(f.path.primary(), g.path.primary()),
            // A class's own constructor hides one that it inherits.
            (None, None) => {
                let (derived, base) = (f.path.owner(), g.path.owner());
                f.name() == sym::CONSTRUCTOR
                    && g.name() == sym::CONSTRUCTOR
                    && derived != base
                    && !self.unit().routes(derived, base, TokenIndex(0)).is_empty()
            }
        }
    }

    /// The function that a call means, or an error that names it as `what`.
    pub fn choose(
        &mut self,
        functions: &[Arc<Function>],
        call: Call,
        what: &dyn Fn() -> String,
    ) -> Option<Arc<Function>> {
        let candidates = self.candidates(functions, call);
        match self.best_of(&candidates) {
            Ok(best) => best.function.clone(),
            Err(_) => {
                self.report_no_best(functions, &candidates, call, &what());
                None
            }
        }
    }

    #[cold]
    pub fn report_no_best(&mut self, all: &[Arc<Function>], viable: &[Candidate], call: Call, what: &str) {
        let types: Vec<String> =
            call.arguments.iter().map(|&argument| self.tree.describe_argument(argument)).collect();
        let types = types.join(", ");
        let object = call
            .object
            .map(|object| format!(" on `{}`", self.tree.describe_argument(object)))
            .unwrap_or_default();
        let message = match (viable, all) {
            ([], [_]) => errors::no_matching_call(what, &object, &types),
            ([], _) => errors::no_matching_overload(what, &object, &types),
            _ => errors::ambiguous_call(what, &types),
        };
        let shown: Vec<_> = match viable {
            [] => all.to_vec(),
            _ => viable.iter().filter_map(|candidate| candidate.function.clone()).collect(),
        };
        let mut notes = Vec::new();
        for function in shown.iter().filter(|function| !function.is(Traits::DEFAULTED)).take(SHOWN_CANDIDATES)
        {
            let obstacle = function.head.as_ref().and_then(|_| self.instance_for_call(function, call).err());
            let parameters: Vec<String> =
                function.signature().parameters.iter().map(Type::to_string).collect();
            let text = match obstacle {
                Some(obstacle) => format!("this candidate does not fit: {obstacle}"),
                None => format!("this candidate takes `({})`", parameters.join(", ")),
            };
            notes.push(Note::Elsewhere(function.spot(), text));
        }
        self.log.error(call.at, message).notes = notes;
    }

    /// The constructors and conversion functions that make a `to` of an expression (16.3.1.4 to 16.3.1.6).
    pub fn conversion_candidates(&mut self, id: ExprId, to: Type, is_direct: bool) -> Vec<Candidate> {
        let (from, at) = (self.tree[id].ty, self.tree[id].at);
        let mut candidates = Vec::new();
        for function in
            from.as_class().map(|class| self.unit().conversion_functions(class, at)).unwrap_or_default()
        {
            let function = match function.head {
                Some(_) => self.deducer().instance_for_conversion(&function, to, at),
                None => Some(function),
            };
            let Some(function) = function.filter(|function| is_direct || !function.is(Traits::EXPLICIT))
            else {
                continue;
            };
            let Some(object) = self.object_sequence(id, &function) else { continue };
            let result = self.result_of(&function, at);
            if function.is(Traits::EXPLICIT)
                && result.referent().bare() != to.referent().bare()
                && !to.is_pointer()
            {
                continue;
            }
            let result = self.stand_in(result, at);
            let after = self.sequence_to(result, to, false);
            let sequences = [None, Some(object)].into_iter().collect();
            candidates.extend(after.map(|_| Candidate { function: Some(function), sequences, after }));
        }
        let takes_temporary = to.as_reference().is_none_or(|(referent, kind)| {
            (kind == ReferenceKind::Rvalue || binds_rvalues(referent)) && covers(Type::VOID, referent)
        });
        if let Some(class) = to.referent().as_class().filter(|_| takes_temporary) {
            let mut constructors = self.lookup().converting_constructors(class, id, at);
            constructors.retain(|constructor| !constructor.is(Traits::EXPLICIT));
            let arguments = [id];
            let call = Call { allows_user: false, ..Call::new(None, &arguments, at) };
            let temporary = self.stand_in(to.referent().bare(), at);
            let after = self.sequence_to(temporary, to, false).filter(|_| to.as_reference().is_some());
            candidates.extend(
                self.candidates(&constructors, call).into_iter().map(|found| Candidate { after, ..found }),
            );
        }
        candidates
    }
}
