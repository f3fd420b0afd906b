//! The kind of device that a module is for.

/// SPIR-V's physical addressing model, which decides the width of pointers and of `size_t`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    Spirv32,
    #[default]
    Spirv64,
}

impl Target {
    pub fn pointer_bytes(self) -> u64 {
        match self {
            Target::Spirv32 => 4,
            Target::Spirv64 => 8,
        }
    }
}
