//! Decides which [marks](crate::link::marks) an object has. A program has none, since nothing links it again.

use super::graph::{Graph, Node, name_too_long};
use super::{Definitions, LinkError};
use crate::link::marks::{self, BUILD_OPTION, CONTRACTION_OFF, CONTRACTION_UNKNOWN, LINK_ONCE};
use crate::link::requirements::LANGUAGE_OPTION;
use crate::spirv::limits;
use crate::target::opencl::{Contraction, Fragment};

/// `contractions` are those of [`Graph::contractions`].
pub(super) fn of_object(
    graph: &Graph,
    definitions: &dyn Definitions,
    contractions: &[(Contraction, bool)],
    build_options: &[String],
) -> Result<Vec<String>, Vec<LinkError>> {
    let mut strings = Vec::new();
    for &(node, fragment) in &graph.postorder {
        let (start, name) = (strings.len(), fragment.name());
        let (is_exported, (contraction, calls_import)) = (graph.nodes[node].has_linkage, contractions[node]);
        if is_exported && contraction.is_forbidden {
            strings.push(format!("{CONTRACTION_OFF}{name}"));
        }
        if fragment.kernel().is_some() && calls_import && !contraction.must_be_off() {
            strings.push(format!("{CONTRACTION_UNKNOWN}{name}"));
        }
        add_link_once(fragment, is_exported, definitions, &mut strings);
        if strings[start..].iter().any(|string| string.len() > limits::STRING_BYTES) {
            return Err(vec![LinkError::new(fragment, fragment.at, name_too_long())]);
        }
    }
    let options = build_options.iter().filter(|option| !option.starts_with(LANGUAGE_OPTION));
    strings.extend(options.map(|option| format!("{BUILD_OPTION}{option}")));
    Ok(strings)
}

fn add_link_once(
    fragment: &Fragment,
    is_exported: bool,
    definitions: &dyn Definitions,
    strings: &mut Vec<String>,
) {
    let (name, statics) = (fragment.name(), &fragment.code.static_names);
    let is_variable = fragment.function().is_none();
    if (is_variable || !statics.is_empty()) && definitions.is_link_once(name) {
        strings.extend(statics.iter().map(|name| format!("{LINK_ONCE}{name}")));
        if is_variable && !is_exported {
            strings.push(format!("{LINK_ONCE}{name}"));
        }
        strings.extend(marks::of_changes(name, definitions.changers(name)));
    }
}

pub(super) fn private_suffix(graph: &Graph) -> String {
    let is_public =
        |node: &&Node| node.fragment.is_some_and(|fragment| node.has_linkage || fragment.kernel().is_some());
    marks::private_suffix(graph.nodes.iter().filter(is_public).map(|node| node.name))
}

/// Whether it is a function that a driver must not take for another object's. One whose statics are to be shared may be.
pub(super) fn is_private(node: &Node, definitions: &dyn Definitions) -> bool {
    let function = node.fragment.filter(|fragment| fragment.function().is_some() && !node.has_linkage);
    function
        .is_some_and(|function| function.code.static_names.is_empty() || !definitions.is_link_once(node.name))
}
