//! Tests of the builder, its passes and the linker, and the helpers that they share.

mod builder;
mod link;
mod passes;
mod ssa;

use spirv::{FunctionControl, SourceLanguage};

use crate::{Builder, ContractionRule, Definition, Kernel, Position, Source, Target, Type, TypeId, Value};

fn builder(name: &str) -> Builder {
    let source = Source { language: SourceLanguage::OpenCL_C, version: 102_000 };
    Builder::new(name, Position(0), source, Target::Spirv64)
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
