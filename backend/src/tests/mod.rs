//! Tests of the builder, its passes and the linker, and the helpers that they share.

mod builder;
mod link;
mod ssa;

use spirv::{FunctionControl, SourceLanguage};

use crate::{Builder, ContractionRule, Definition, Kernel, Position, Source, Type, TypeId, Value};

fn builder(name: &str) -> Builder {
    Builder::new(name, Position(0), Source { language: SourceLanguage::OpenCL_C, version: 102_000 })
}

fn int(builder: &mut Builder) -> TypeId {
    builder.ty(Type::Int(32))
}

fn parameter(builder: &mut Builder, ty: Type) -> Value {
    let ty = builder.ty(ty);
    builder.parameter(ty)
}

/// Ends a function that returns `result`.
fn finish(mut builder: Builder, result: Option<Value>, kernel: Option<Kernel>) -> Definition {
    let ty = if let Some(value) = result { builder.type_of(value) } else { builder.ty(Type::Void) };
    builder.return_from_function(result);
    builder.finish_function(ty, FunctionControl::NONE, kernel, ContractionRule::WithinExpressions)
}
