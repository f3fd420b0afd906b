//! The `overloadable` functions that share a name. Each declaration makes a new set.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::CFunction;
use crate::builtins::Argument;
use crate::growing_list::{GrowingList, Index};
use crate::types::{RecordId, Type};

/// In the order of their declarations.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct COverloads(GrowingList<CFunction, Tables>);

#[derive(Debug, Default)]
struct Tables {
    by_outline: FxHashMap<Outline, SmallVec<[usize; 2]>>,
    /// By a parameter's position and family.
    by_family: FxHashMap<(usize, Family), SmallVec<[usize; 2]>>,
    has_open_array: bool,
}

/// An array with no length is compatible with all lengths.
fn has_open_array(parameters: &[Type]) -> bool {
    parameters.iter().flat_map(|ty| ty.derivations()).any(|ty| matches!(ty.as_array(), Some((_, None))))
}

/// What other lists of parameters have in common if they are compatible.
type Outline = SmallVec<[(Type, Family); 4]>;

fn outline(parameters: &[Type]) -> Outline {
    let core = |ty: Type| ty.derivations().last().unwrap_or(ty).unqualified();
    parameters.iter().map(|&ty| (core(ty), family(ty))).collect()
}

/// A value converts without a warning only within its family or to [`Family::Other`], unless it is null or `void *`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Family {
    /// A struct or a union, or a pointer that leads to one.
    Record(RecordId),
    /// A pointer to an array of this length.
    Array(u64),
    Other,
}

fn family(ty: Type) -> Family {
    let length = || ty.derivations().find_map(Type::as_array)?.1.map(Family::Array);
    ty.derivations().find_map(Type::as_record).map(Family::Record).or_else(length).unwrap_or(Family::Other)
}

impl Index<CFunction> for Tables {
    fn add(&mut self, earlier: &[CFunction], function: &CFunction) {
        let parameters = &function.signature().parameters;
        self.has_open_array |= has_open_array(parameters);
        self.by_outline.entry(outline(parameters)).or_default().push(earlier.len());
        for (position, &ty) in parameters.iter().enumerate() {
            self.by_family.entry((position, family(ty))).or_default().push(earlier.len());
        }
    }
}

impl COverloads {
    pub(super) fn with(self, function: CFunction) -> Self {
        Self(self.0.with(function))
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub fn to_vec(&self) -> Vec<CFunction> {
        self.0.read(|functions, _| functions.to_vec())
    }

    pub fn last(&self) -> Option<CFunction> {
        self.0.read(|functions, _| functions.last().copied())
    }

    /// The first that is `wanted`, among a few that include all whose parameters are compatible with these.
    pub fn find_like(&self, parameters: &[Type], wanted: impl Fn(&CFunction) -> bool) -> Option<CFunction> {
        self.0.read(|functions, tables| {
            if tables.has_open_array || has_open_array(parameters) {
                return functions.iter().copied().find(wanted);
            }
            let indices = tables.by_outline.get(&outline(parameters))?.iter();
            indices.map_while(|&index| functions.get(index).copied()).find(wanted)
        })
    }

    /// Some that include all that take these arguments without a warning.
    pub fn related_to(&self, arguments: &[Argument]) -> Vec<CFunction> {
        let fits_any = |argument: &Argument| {
            argument.is_null || argument.ty.derivations().any(Type::is_void) || has_open_array(&[argument.ty])
        };
        self.0.read(|functions, tables| {
            let taking =
                |position, family| tables.by_family.get(&(position, family)).map_or(&[][..], |found| found);
            let related = |(position, argument): (usize, &Argument)| match family(argument.ty) {
                Family::Other => [taking(position, Family::Other), &[]],
                own => [taking(position, Family::Other), taking(position, own)],
            };
            let telling = arguments.iter().enumerate().filter(|(_, argument)| !fits_any(argument));
            match telling.map(related).min_by_key(|[other, own]| other.len() + own.len()) {
                Some(fewest) => {
                    fewest.concat().iter().filter_map(|&index| functions.get(index).copied()).collect()
                }
                None => functions.to_vec(),
            }
        })
    }
}
