//! What surrounds some tokens. With that and their place, any part of a declaration can be read again.

use std::sync::Arc;

use crate::scope::Entity;
use crate::syntax::Symbol;
use crate::types::Path;

/// The scopes around some tokens, apart from the blocks of the function that is being checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Frame {
    pub namespace: Path,
    /// Whether a layer has a pack, without which nothing can be expanded.
    pub has_packs: bool,
    /// Whether a layer has a template's arguments.
    pub is_templated: bool,
    /// In a lambda that is part of a pattern, the element that a pack stands for where the lambda does not expand it.
    pub element: Option<u32>,
    layers: Option<Arc<(Layer, Frame)>>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    Class(Path),
    /// A template's parameters, each with its argument or its pattern.
    Parameters(Box<[(Symbol, Entity)]>),
    /// What a lambda or a local class sees of the blocks around it.
    Locals(Box<[(Symbol, Entity)]>),
}

impl Frame {
    pub fn of(namespace: Path) -> Self {
        Self { namespace, ..Self::default() }
    }

    pub fn with(&self, layer: Layer) -> Self {
        let parameters = if let Layer::Parameters(parameters) = &layer { &parameters[..] } else { &[] };
        Self {
            namespace: self.namespace,
            has_packs: self.has_packs
                || parameters.iter().any(|(_, entity)| matches!(entity, Entity::Pack(..))),
            is_templated: self.is_templated || matches!(layer, Layer::Parameters(_)),
            element: self.element,
            layers: Some(Arc::new((layer, self.clone()))),
        }
    }

    /// The frame of what follows the qualified name of a member of `scope`.
    pub fn entering(&self, scope: Path) -> Self {
        let classes: Vec<Path> = scope.classes().collect();
        let outside = Self { namespace: scope.namespace(), ..self.clone() };
        classes.into_iter().rfold(outside, |frame, class| frame.with(Layer::Class(class)))
    }

    /// From the innermost out.
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        std::iter::successors(self.layers.as_deref(), |(_, outer)| outer.layers.as_deref())
            .map(|(layer, _)| layer)
    }

    /// Those of all the templates around, from the innermost out.
    pub fn parameters(&self) -> impl Iterator<Item = &(Symbol, Entity)> {
        self.layers().flat_map(|layer| if let Layer::Parameters(names) = layer { &names[..] } else { &[] })
    }

    pub fn classes(&self) -> impl Iterator<Item = Path> {
        self.layers().filter_map(|layer| if let Layer::Class(class) = layer { Some(*class) } else { None })
    }
}
