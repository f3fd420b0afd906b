//! What spvc's objects tell its linker beyond SPIR-V. Each mark begins an `OpString`, which other tools pass over, so an
//! object needs no extension for them.

use crate::ContentHash;

/// A variable whose initializer ran while compiling, and changed another. It is named if other objects may have it too.
pub type Changer = Option<String>;

/// Before the name of an export that forbids contraction, which SPIR-V can say only of whole kernels.
pub(crate) const CONTRACTION_OFF: &str = "contraction_off.";

/// Before the name of a kernel that has `ContractionOff` only since it calls an import, which may need that.
pub(crate) const CONTRACTION_UNKNOWN: &str = "contraction_unknown.";

/// Before an option that the host must give to `clBuildProgram`.
pub(crate) const BUILD_OPTION: &str = "build_option.";

/// Before the `OpName` of a variable that other objects may define too, and that is one object in a program. It means
/// what the linkage `LinkOnceODR` does, for which a device needs an extension.
pub(crate) const LINK_ONCE: &str = "link_once.";

/// Before the name of a variable, a space, and a [`Changer`] of it. One variable's marks are in order.
pub(crate) const CHANGED: &str = "changed.";

/// Before some of the bytes, in hexadecimal, of the object that a module for Vulkan carries. The marks are in order.
pub(crate) const OBJECT: &str = "object.";

pub(crate) fn of_changes<'a>(variable: &'a str, changers: &'a [Changer]) -> impl Iterator<Item = String> {
    changers
        .iter()
        .map(move |changer| format!("{CHANGED}{variable} {}", changer.as_deref().unwrap_or_default()))
}

/// What ends the `OpName` of each function that an object keeps to itself. Drivers take functions of one name for one
/// and the same, and other linkers rename nothing. It is made of the names that only this object can define.
pub(crate) fn private_suffix<'a>(exports_and_kernels: impl Iterator<Item = &'a str>) -> String {
    format!("{PRIVATE}{:08x}", ContentHash::of(&exports_and_kernels.collect::<Vec<_>>()).0 as u32)
}

pub(crate) fn without_private_suffix(name: &str) -> Option<&str> {
    let (stem, digits) = name.rsplit_once(PRIVATE)?;
    (digits.len() == 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(stem)
}

const PRIVATE: &str = ".in.";
