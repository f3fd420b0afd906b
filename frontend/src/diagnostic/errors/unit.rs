//! Errors about a unit as a whole, which the database reports.

use std::fmt::Display;

messages! {
    unit_needs_too_many_instances(limit: u32) as too_many_instances =
        "this unit needs more than {limit} instances of templates";
    not_spirv(path: impl Display) as unreadable_file =
        "cannot read `{path}`: it does not begin with SPIR-V's magic number";
    module_too_new(path: impl Display, objection: &str) as missing_feature = "`{path}` {objection}";

    // Linking the definitions of one source
    undefined_reference(name: &str) = "`{name}` is used but never defined";
    recursion(name: &str) = "this call to `{name}` is recursive, which OpenCL does not allow";
    cyclic_initializer(name: &str) as inexpressible =
        "the initializer of `{name}` leads back to its own address, which SPIR-V cannot express";
    conflicting_reference(name: &str) as conflicting_types =
        "`{name}` is declared here with a type that conflicts with another declaration of it";

    // These come worded from lowering and the back end, which knows nothing of these tables.
    unmet_requirement(text: &str) as missing_feature = "{text}";
    inexpressible(text: &str) = "{text}";
    cannot_link(text: &str) = "{text}";
    cannot_link_file(path: impl Display, text: &str) as cannot_link = "cannot link `{path}`: {text}";
    malformed_assembly(text: &str) = "{text}";
    no_kernel(path: impl Display) = "`{path}` defines no kernel, so it is no program";
    invalid_option(reason: impl Display) = "{reason}";
    too_many_types() = "the sources that are compiled together have over half a million distinct types";
    internal_fault(text: &str) = "{text}";
    unknown_unit() = "this unit is not in the session";
    not_one_source() = "this needs a unit of one source, and not a module or a linked unit";
}
