//! Describes a module's kernels to a host. `docs/reflection.md` has the formats.

mod c;
mod describe;
mod host;
mod join;
pub(crate) mod requirements;
mod rust;
mod vulkan;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use spvc_backend::{ArgumentLayout, KernelLayout, ModuleLayout};

pub(crate) use describe::{Program, describe};
pub(crate) use join::join;
pub use requirements::{Need, Requirements};

/// A form in which a module can be described.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reflection {
    Json,
    /// A header for C11 and C++11 that embeds the module.
    C,
    /// A Rust module that embeds it.
    Rust,
}

impl Reflection {
    /// The usual extension of its file.
    pub fn extension(self) -> &'static str {
        match self {
            Reflection::Json => "json",
            Reflection::C => "h",
            Reflection::Rust => "rs",
        }
    }
}

impl Description {
    pub fn agrees_on_structs(&self, other: &Self) -> bool {
        let theirs: FxHashMap<&str, &Struct> = other.structs.iter().map(|each| (&*each.name, each)).collect();
        self.structs.iter().all(|ours| theirs.get(&*ours.name).is_none_or(|&theirs| ours == theirs))
    }

    /// `module` is embedded in the forms for C and Rust.
    pub fn text(&self, form: Reflection, module: &[u8], name: &str) -> String {
        match form {
            Reflection::Json => serde_json::to_string_pretty(self).expect("it has no maps") + "\n",
            Reflection::C => c::header(self, module, name),
            Reflection::Rust => rust::module(self, module),
        }
    }
}

/// The bytes that variables of these sizes and alignments take, one after another.
fn room_for(variables: impl Iterator<Item = (u64, u64)>) -> u64 {
    variables.fold(0u64, |end, (size, alignment)| {
        end.checked_next_multiple_of(alignment).unwrap_or(u64::MAX).saturating_add(size)
    })
}

/// These types are the JSON, field for field.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Description {
    version: u32,
    address_bits: u64,
    requirements: Requirements,
    pub kernels: Vec<Kernel>,
    /// Each after those that it holds.
    structs: Vec<Struct>,
    vulkan: Option<ModuleLayout>,
}

/// A kernel as its host sees it. `docs/reflection.md` says what each field holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Kernel {
    pub name: String,
    pub arguments: Vec<Argument>,
    pub reqd_work_group_size: Option<[u32; 3]>,
    pub work_group_size_hint: Option<[u32; 3]>,
    pub vec_type_hint: Option<String>,
    pub reqd_sub_group_size: Option<u32>,
    pub local_memory: u64,
    pub requirements: Requirements,
    pub vulkan: Option<KernelLayout>,
}

/// With the answers of `clGetKernelArgInfo`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Argument {
    pub name: Option<String>,
    pub r#type: String,
    pub size: u64,
    pub address_space: String,
    pub access: Option<String>,
    pub qualifiers: Vec<String>,
    /// The struct that it is or points to.
    pub r#struct: Option<String>,
    pub vulkan: Option<ArgumentLayout>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Struct {
    name: String,
    union: bool,
    size: u64,
    alignment: u64,
    fields: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Field {
    name: Option<String>,
    r#type: String,
    offset: u64,
    size: u64,
    /// What it is made of. A bit-field has only its bits.
    storage: Storage,
    /// The lengths of its arrays from the outside in, and then the lanes that a vector has room for.
    dimensions: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Storage {
    /// Each with its width in bits.
    Signed(u64),
    Unsigned(u64),
    Float(u64),
    Struct(String),
    Bits {
        start: u8,
        width: u8,
    },
}
