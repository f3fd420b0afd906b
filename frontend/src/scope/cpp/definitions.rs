//! The definitions of a unit of C++, as the stages after checking know them: by their linkage names.

use std::sync::Arc;

use super::{Job, Program, Subject, Use};
use crate::diagnostic::{Diagnostic, errors};
use crate::fingerprint::Fingerprint;
use crate::scope::{Definition, FileScope, GlobalSymbol, Inlining, Linkage, Place};
use crate::types::Type;

impl FileScope {
    /// `jobs` are the definitions that the heads have. Instances are not among them, unless they are explicit.
    pub(crate) fn of_program(
        mut program: Program,
        jobs: Vec<(Job, Linkage)>,
        diagnostics: Vec<(u32, Diagnostic)>,
    ) -> Self {
        let subjects = jobs.iter().map(|(job, _)| &job.subject);
        program.variables = subjects
            .filter(|subject| matches!(subject, Subject::Variable(_)) && !subject.is_pattern())
            .cloned()
            .collect();
        let mut scope = FileScope { dialect: program.dialect, diagnostics, ..FileScope::default() };
        let mut definitions: Vec<_> =
            jobs.into_iter().map(|(job, linkage)| (program.definition(job), linkage)).collect();
        definitions.sort_by_key(|(definition, _)| definition.item);
        for (definition, linkage) in definitions {
            let (header, first_declared) =
                (&definition.header, Place { item: definition.item, token: definition.header.at });
            if let Some(earlier) =
                scope.symbols.get(&header.linkage_name).and_then(|symbol| symbol.definition)
            {
                // Two namespaces can each have a function with the linkage of C, and then share its name.
                let is_pattern = definition.job.as_ref().is_some_and(Job::is_pattern);
                if !is_pattern && scope.definitions[earlier as usize].fingerprint != definition.fingerprint {
                    let message = errors::duplicate_linkage_name(header.linkage_name);
                    scope.diagnostics.push((definition.item, Diagnostic::new(header.at, message)));
                }
                continue;
            }
            let index = Some(scope.definitions.len() as u32);
            let symbol = GlobalSymbol {
                ty: header.ty,
                linkage,
                definition: index,
                first_declared,
                kernel: None,
                inlining: Inlining::Unspecified,
                inline_since: None,
            };
            scope.symbols.insert(header.linkage_name, symbol);
            scope.definitions.push(definition);
        }
        FileScope { program: Some(program), ..scope }
    }
}

impl Program {
    pub(crate) fn definition(&self, job: Job) -> Definition {
        let item = self.position(job.implementation.item).expect("a definition is in its unit");
        let fingerprint = Fingerprint::of(&(job.subject.path(), job.implementation.item));
        Definition { item, header: Arc::new(job.outline()), fingerprint, job: Some(job) }
    }
}

impl Use {
    /// The type of what it names and, for a method, that of the object.
    pub fn types(&self) -> impl Iterator<Item = Type> + use<> {
        let (ty, receiver) = match &self.subject {
            Subject::Function(function) => (function.ty, function.receiver),
            Subject::Variable(variable) => (variable.ty, None),
        };
        std::iter::once(ty).chain(receiver.map(|receiver| receiver.ty))
    }

    /// What the declaration of a variable asks for.
    pub fn alignment(&self) -> Option<u64> {
        if let Subject::Variable(variable) = &self.subject { variable.alignment } else { None }
    }
}
