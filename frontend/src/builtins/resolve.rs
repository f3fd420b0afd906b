//! Finds the overload of a builtin that a call means, or says why there is none.

use smallvec::SmallVec;

use super::ranking::{self, NoBest, Rank, Ranks, rank_all};
use super::signature::{Binding, Domain, Signature};
use super::spelling::Suffix;
use super::table::Entry;
use super::{Argument, BuiltinFunction, Mismatch, Overload, Resolution, advice, needed_features};
use crate::diagnostic::errors;
use crate::dialect::Dialect;
use crate::types::Type;

/// How many overloads a mismatch lists.
const SUGGESTIONS: usize = 3;

pub fn resolve(function: BuiltinFunction, arguments: &[Argument], dialect: &Dialect) -> Resolution {
    let (entry, suffix) = function.entry(dialect);
    let arguments: &SmallVec<[Argument; 8]> =
        &arguments.iter().map(|argument| argument.for_builtin(entry.lowering)).collect();
    let call = Call { function, entry, suffix, arguments, dialect };
    if let Some(exact) = call.exact_match() {
        return call.available(exact);
    }
    let mut viable = Vec::new();
    for signature in call.signatures().filter(|signature| signature.takes(arguments.len())) {
        call.for_each_candidate(signature, |candidate| {
            viable.extend(call.ranks(candidate).map(|ranks| (candidate, ranks)));
        });
    }
    match ranking::best(&viable) {
        Ok(&candidate) => call.available(candidate),
        // Each would take a pointer for one to another type, so none is what was meant.
        Err(NoBest::Ambiguous)
            if viable.iter().all(|(_, ranks)| ranks.contains(&Rank::IncompatiblePointer)) =>
        {
            Err(call.no_overload())
        }
        Err(NoBest::Ambiguous) => Err(call.ambiguity(&viable)),
        Err(NoBest::NoneViable) => Err(call.no_overload()),
    }
}

struct Call<'a> {
    function: BuiltinFunction,
    entry: &'static Entry,
    suffix: Suffix,
    arguments: &'a [Argument],
    dialect: &'a Dialect,
}

#[derive(Clone, Copy)]
struct Candidate {
    signature: &'static Signature,
    t: Type,
}

impl Call<'_> {
    fn signatures(&self) -> impl Iterator<Item = &'static Signature> {
        self.entry.signatures.iter().filter(|signature| signature.gate.admits(self.dialect))
    }

    fn candidate(&self, signature: &'static Signature, t: Type) -> Option<Candidate> {
        let exists = t.shape().is_none_or(|(element, _)| self.dialect.computes_with(element));
        (exists && self.suffix.fixed.is_none_or(|fixed| fixed == t)).then_some(Candidate { signature, t })
    }

    fn deduced(&self, signature: &'static Signature) -> Option<Candidate> {
        let t = signature.deduce(self.arguments, self.suffix.named, self.dialect)?;
        let is_as_written =
            self.entry.lowering.is_type_generic() || matches!(signature.domain, Domain::Pointees);
        self.candidate(signature, if is_as_written { t } else { t.unqualified() })
    }

    /// Most calls convert nothing, and then no other overload need be looked at.
    fn exact_match(&self) -> Option<Candidate> {
        (self.signatures().filter(|signature| signature.takes(self.arguments.len())))
            .filter_map(|signature| self.deduced(signature))
            .find(|&candidate| {
                self.ranks(candidate).is_some_and(|ranks| ranks.iter().all(|&rank| rank <= Rank::ToGeneric))
            })
    }

    fn for_each_candidate(&self, signature: &'static Signature, mut visit: impl FnMut(Candidate)) {
        match self.deduced(signature) {
            // Vectors and images convert to nothing, so no other `T` is viable.
            Some(only) if self.arguments[0].ty == only.t && only.t.as_scalar().is_none() => visit(only),
            deduced
                if self.entry.lowering.is_type_generic() && !matches!(signature.domain, Domain::Single) =>
            {
                deduced.into_iter().for_each(visit)
            }
            _ => signature.domain.for_each(|t| self.candidate(signature, t).into_iter().for_each(&mut visit)),
        }
    }

    fn binding(&self, candidate: Candidate) -> Binding<'_> {
        Binding { t: candidate.t, named: self.suffix.named, dialect: self.dialect }
    }

    fn parameters(&self, candidate: Candidate) -> impl Iterator<Item = Type> {
        candidate.signature.parameter_types(self.binding(candidate), self.arguments)
    }

    fn ranks(&self, candidate: Candidate) -> Option<Ranks> {
        rank_all(self.arguments, self.parameters(candidate))
    }

    fn overload(&self, candidate: Candidate) -> Overload {
        // A result that points into one of several spaces follows the first argument.
        let first = self.arguments.first().map(|argument| argument.ty);
        Overload {
            function: self.function,
            parameters: self.parameters(candidate).collect(),
            result: candidate.signature.result.instantiate(self.binding(candidate), first),
            lowering: self.entry.lowering,
            modes: self.suffix.modes,
        }
    }

    /// An overload that is switched off is still chosen, since another would take its pointer for one to the wrong type.
    fn available(&self, candidate: Candidate) -> Resolution {
        let overload = self.overload(candidate);
        if self.dialect.switched_off.is_empty() {
            return Ok(overload);
        }
        match needed_features::needed_by(&overload)
            .into_iter()
            .find_map(|feature| self.dialect.lack_of(feature))
        {
            None => Ok(overload),
            Some(lack) => {
                let message =
                    errors::builtin_needs_feature(self.function.name(), &self.argument_types(), &lack);
                Err(Mismatch { message, help: Vec::new() })
            }
        }
    }

    fn argument_types(&self) -> String {
        type_list(self.arguments.iter().map(|argument| argument.ty))
    }

    fn suggestions(&self, candidates: impl Iterator<Item = Candidate>) -> Vec<String> {
        let describe = |candidate| {
            let Overload { function, parameters, result, .. } = self.overload(candidate);
            let mut pairs = self.arguments.iter().zip(parameters.iter().copied()).zip(1..);
            let obstacle =
                pairs.find(|&((argument, parameter), _)| ranking::rank(argument, parameter).is_none());
            let reason = obstacle.map(|((argument, parameter), number)| {
                format!(
                    ", but argument {number} is `{}`, which does not convert to `{parameter}`",
                    argument.ty
                )
            });
            let parameters = type_list(parameters.iter().copied());
            format!("there is `{result} {}({parameters})`{}", function.name(), reason.unwrap_or_default())
        };
        candidates.take(SUGGESTIONS).map(describe).collect()
    }

    fn ambiguity(&self, viable: &[(Candidate, Ranks)]) -> Mismatch {
        let unbeaten = (viable.iter())
            .filter(|(_, ranks)| !viable.iter().any(|(_, others)| ranking::is_better(others, ranks)));
        let mut help = self.suggestions(unbeaten.map(|&(candidate, _)| candidate));
        help.push("cast the arguments to the types of an overload that holds all their values".into());
        let message = errors::ambiguous_builtin_call(self.function.name(), &self.argument_types());
        Mismatch { message, help }
    }

    fn no_overload(&self) -> Mismatch {
        let (name, count) = (self.function.name(), self.arguments.len());
        let has_count = self.signatures().any(|signature| signature.takes(count));
        let message = match (self.entry.signatures[0].domain, self.suffix.named) {
            _ if !has_count => errors::builtin_argument_count(name, &self.argument_counts(), count),
            (Domain::SameSize, Some(named)) => {
                errors::builtin_operand_size(name, named, self.arguments[0].ty)
            }
            _ => errors::no_builtin_overload(name, &self.argument_types()),
        };
        let mut nearest = Vec::new();
        for signature in self.signatures().filter(|signature| !has_count || signature.takes(count)) {
            signature.domain.for_each(|t| nearest.extend(self.candidate(signature, t)));
        }
        nearest.sort_by_cached_key(|&candidate| self.distance(candidate));
        let mut help = self.suggestions(nearest.into_iter());
        let object = self.arguments.first().and_then(|first| first.ty.pointee());
        help.extend(object.and_then(|object| advice::on_atomic_object(name, self.entry.lowering, object)));
        let mut others =
            self.entry.signatures.iter().filter(|signature| !signature.gate.admits(self.dialect));
        if let Some(closed) = others.find(|signature| signature.takes(count) && self.fits(signature)) {
            help.push(format!("the overload for this call needs {}", closed.gate.remedy(self.dialect)));
        }
        Mismatch { message, help }
    }

    fn fits(&self, signature: &'static Signature) -> bool {
        let mut fits = false;
        self.for_each_candidate(signature, |candidate| {
            fits |= self.ranks(candidate).is_some_and(|ranks| !ranks.contains(&Rank::IncompatiblePointer))
        });
        fits
    }

    /// Orders the overloads that a mismatch suggests.
    fn distance(&self, candidate: Candidate) -> u32 {
        let failure = Rank::IncompatiblePointer as u32 + 1;
        let distance = |(argument, parameter): (&Argument, Type)| {
            ranking::rank(argument, parameter).map_or(failure, |rank| rank as u32)
        };
        self.arguments.iter().zip(self.parameters(candidate)).map(distance).sum()
    }

    fn argument_counts(&self) -> String {
        let most = self.signatures().map(|signature| signature.parameters.len()).max().unwrap_or_default();
        let takes = |count: &usize| self.signatures().any(|signature| signature.takes(*count));
        let counts: Vec<_> = (0..=most + 1).filter(takes).collect();
        match counts[..] {
            [1] => "1 argument".into(),
            [fewest, .., last] if last > most => format!("{fewest} or more arguments"),
            _ => {
                format!("{} arguments", counts.iter().map(usize::to_string).collect::<Vec<_>>().join(" or "))
            }
        }
    }
}

fn type_list(types: impl Iterator<Item = Type>) -> String {
    types.map(|ty| ty.to_string()).collect::<Vec<_>>().join(", ")
}
