//! The questions about a kernel that reflection answers. Drivers know few of these for SPIR-V, and asking would have the
//! kernel built.

use opencl_sys::*;

use super::{Answer, KERNELS, Kernel};
use crate::Result;

impl Kernel {
    /// `None` for a vendor's question.
    pub fn info(&self, name: cl_kernel_info) -> Option<Answer> {
        Some(match name {
            CL_KERNEL_FUNCTION_NAME => Answer::text(&self.interface().name),
            CL_KERNEL_NUM_ARGS => Answer::value(self.interface().arguments.len() as cl_uint),
            CL_KERNEL_REFERENCE_COUNT => Answer::value(KERNELS.references(self.raw())),
            CL_KERNEL_CONTEXT => Answer::handle(self.program.context.raw()),
            CL_KERNEL_PROGRAM => Answer::handle(self.program.handle.raw()),
            CL_KERNEL_ATTRIBUTES => Answer::text(&self.attributes()),
            _ => return None,
        })
    }

    fn attributes(&self) -> String {
        let kernel = self.interface();
        let sizes = |[x, y, z]: [u32; 3]| format!("{x},{y},{z}");
        let attributes = [
            ("vec_type_hint", kernel.vec_type_hint.clone()),
            ("work_group_size_hint", kernel.work_group_size_hint.map(sizes)),
            ("reqd_work_group_size", kernel.reqd_work_group_size.map(sizes)),
            ("intel_reqd_sub_group_size", kernel.reqd_sub_group_size.map(|size| size.to_string())),
        ];
        let present = attributes.into_iter().filter_map(|(name, value)| Some(format!("{name}({})", value?)));
        Vec::from_iter(present).join(" ")
    }

    /// `None` for what only the driver knows.
    pub fn work_group_info(&self, name: cl_kernel_work_group_info) -> Option<Answer> {
        let required = self.interface().reqd_work_group_size.unwrap_or_default();
        (name == CL_KERNEL_COMPILE_WORK_GROUP_SIZE).then(|| Answer::list(&required.map(|size| size as usize)))
    }

    pub fn argument_info(&self, index: cl_uint, name: cl_kernel_arg_info) -> Result<Answer> {
        let argument = self.interface().arguments.get(index as usize).ok_or(CL_INVALID_ARG_INDEX)?;
        Ok(match name {
            CL_KERNEL_ARG_NAME => Answer::text(argument.name.as_deref().unwrap_or_default()),
            CL_KERNEL_ARG_TYPE_NAME => Answer::text(&argument.r#type),
            CL_KERNEL_ARG_ADDRESS_QUALIFIER => Answer::value(match argument.address_space.as_str() {
                "global" => CL_KERNEL_ARG_ADDRESS_GLOBAL,
                "local" => CL_KERNEL_ARG_ADDRESS_LOCAL,
                "constant" => CL_KERNEL_ARG_ADDRESS_CONSTANT,
                _ => CL_KERNEL_ARG_ADDRESS_PRIVATE,
            }),
            CL_KERNEL_ARG_ACCESS_QUALIFIER => Answer::value(match argument.access.as_deref() {
                Some("read_only") => CL_KERNEL_ARG_ACCESS_READ_ONLY,
                Some("write_only") => CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
                Some(_) => CL_KERNEL_ARG_ACCESS_READ_WRITE,
                None => CL_KERNEL_ARG_ACCESS_NONE,
            }),
            CL_KERNEL_ARG_TYPE_QUALIFIER => {
                let bit = |word: &String| match word.as_str() {
                    "const" => CL_KERNEL_ARG_TYPE_CONST,
                    "restrict" => CL_KERNEL_ARG_TYPE_RESTRICT,
                    "volatile" => CL_KERNEL_ARG_TYPE_VOLATILE,
                    "pipe" => CL_KERNEL_ARG_TYPE_PIPE,
                    _ => CL_KERNEL_ARG_TYPE_NONE,
                };
                let bits =
                    argument.qualifiers.iter().map(bit).fold(CL_KERNEL_ARG_TYPE_NONE, |all, bit| all | bit);
                // `opencl-sys` has this type narrower than the specification does.
                Answer::value(cl_bitfield::from(bits))
            }
            _ => return Err(CL_INVALID_VALUE),
        })
    }
}
