//! `convert_*`, with its saturation and rounding.

use spirv::{Decoration, Op};
use spvc_backend::Value;

use super::{Call, by_kind};
use crate::builtins::lowering::Modes;

impl Call<'_> {
    pub(super) fn convert(&mut self) -> Value {
        let (from, (to, _)) =
            (self.element(0), self.overload.result.shape().expect("it converts to numbers"));
        let asked = self.overload.modes;
        let narrows = to.bytes() < from.bytes();
        let (signed, to_signed) = (from.is_signed_integer(), to.is_signed_integer());
        let extension = by_kind(from, Op::SConvert, Op::UConvert, Op::FConvert);

        // Each keeps only the modes that can change its result, since the others are not allowed on it.
        let (op, modes) = match (from.is_float(), to.is_float()) {
            (true, true) => (extension, if narrows { asked } else { Modes::default() }),
            (true, false) => (if to_signed { Op::ConvertFToS } else { Op::ConvertFToU }, asked),
            (false, true) => (if signed { Op::ConvertSToF } else { Op::ConvertUToF }, asked),
            _ if asked.saturated && signed && !to_signed => (Op::SatConvertSToU, Modes::default()),
            _ if asked.saturated && !signed && to_signed && to.bytes() <= from.bytes() => {
                (Op::SatConvertUToS, Modes::default())
            }
            _ => (extension, Modes { saturated: asked.saturated && narrows, rounding: None }),
        };
        if modes == Modes::default() {
            return self.builder.op(op, self.result, self.arguments);
        }
        let result = self.builder.instruction(op, self.result, &[self.arguments[0].into()]);
        if modes.saturated {
            self.builder.decorate(result, Decoration::SaturatedConversion, None);
        }
        if let Some(rounding) = modes.rounding {
            self.builder.decorate(result, Decoration::FPRoundingMode, Some(rounding as u32));
        }
        result
    }
}
