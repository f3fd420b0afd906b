//! The options that only this target reads.

use std::collections::BTreeSet;

use bitflags::bitflags;

use super::Feature;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Settings {
    /// The bytes of push constants that a kernel may use. Arguments that pass it go to a uniform buffer.
    pub push_constant_bytes: u32,
    /// The local memory that a kernel may use, if that is known.
    pub local_memory_bytes: Option<u32>,
    pub limits: Limits,
    pub printf_buffer_bytes: u32,
    /// Whether the host joins the parts of constant data that is too long for one instruction.
    pub splits_data: bool,
    /// The driver's own approximations serve for the common functions on `float`.
    pub relaxed_math: bool,
    /// `-cl-fp32-correctly-rounded-divide-sqrt`.
    pub exact_division: bool,
    /// The driver is known to fuse `Fma`.
    pub fuses: bool,
    /// The driver may be lavapipe, which can load from an address where no work-item runs.
    pub may_load_idly: bool,
    /// The widths for which a kernel that computes with them asks for each execution mode.
    pub preserve_specials: FloatWidths,
    pub preserve_denormals: FloatWidths,
    pub flush_denormals: FloatWidths,
    pub round_to_even: FloatWidths,
    /// The widths that must all treat denormal numbers alike.
    pub tied_in_denormals: FloatWidths,
    /// Code that needs one of these is an error.
    pub lacks: BTreeSet<Feature>,
}

/// What one kernel may have on a device, as far as that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Limits {
    pub work_items: Option<u32>,
    pub uniform_bytes: Option<u32>,
    pub sampled_images: Option<u32>,
    pub storage_images: Option<u32>,
    pub samplers: Option<u32>,
    pub least_sub_group: Option<u32>,
    pub largest_sub_group: Option<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            // The least that a device may have.
            push_constant_bytes: 128,
            local_memory_bytes: None,
            limits: Limits::default(),
            tied_in_denormals: FloatWidths::empty(),
            printf_buffer_bytes: 1 << 20,
            splits_data: true,
            relaxed_math: false,
            exact_division: false,
            fuses: false,
            may_load_idly: true,
            preserve_specials: FloatWidths::all(),
            preserve_denormals: FloatWidths::empty(),
            flush_denormals: FloatWidths::empty(),
            // Devices round the wider ones so unasked, but some cut halves off.
            round_to_even: FloatWidths::HALF,
            lacks: BTreeSet::new(),
        }
    }
}

bitflags! {
    /// A set of the floating types. Each flag's value is its width in bits.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FloatWidths: u32 {
        const HALF = 16;
        const FLOAT = 32;
        const DOUBLE = 64;
    }
}
