//! Errors about a unit as a whole, which the database reports.

use std::fmt::Display;

messages! {
    unit_needs_too_many_instances(limit: u32) as too_many_instances =
        "this unit needs more than {limit} instances of templates";
    not_spirv(path: impl Display) as unreadable_file =
        "cannot read `{path}`: it does not begin with SPIR-V's magic number";
    module_too_new(path: impl Display, objection: &str) as missing_feature = "`{path}` {objection}";

    // These are worded by the back end, which knows nothing of kinds.
    cannot_generate(text: &str) = "{text}";
    cannot_link(text: &str) = "{text}";
    cannot_link_file(path: impl Display, text: &str) as cannot_link = "cannot link `{path}`: {text}";
    malformed_assembly(text: &str) = "{text}";
    internal_fault(text: &str) = "{text}";
}
