//! Makes the indexes for editors, by parsing again with the checker taking notes.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{body, cpp, head};
use crate::check::Checker;
use crate::check::cpp::{Answerer, Evaluation, Reread};
use crate::check::scopes::Context;
use crate::dialect::Dialect;
use crate::index::{Index, IndexBuilder, UnitIndex, Unread, declaration_text};
use crate::scope::cpp::{Body, Job, Program, Spot, Subject};
use crate::scope::{FileScope, Prefix, ScopeBuilder};
use crate::syntax::{Item, Symbol, Token, TokenIndex, TokenKind, sym};
use crate::tree::{Content, constant_text};
use crate::types::{Path, Qualifiers};

/// The most instances of one function that are read. It also ends a recursion that has no end.
const MOST_INSTANCES: u32 = 64;

impl Index {
    /// An index of each item's head.
    pub fn of_heads<'a>(items: impl IntoIterator<Item = &'a Arc<Item>>, dialect: Dialect) -> Vec<Index> {
        Self::read_heads(ScopeBuilder::new(dialect), items, dialect)
    }

    /// The same for those of a unit's first items that come after a prefix.
    pub fn of_heads_after(prefix: &Prefix, items: &[&Arc<Item>], dialect: Dialect) -> Vec<Index> {
        let (builder, rest) = prefix.resume(items);
        Self::read_heads(builder, rest.iter().copied(), dialect)
    }

    fn read_heads<'a>(
        mut builder: ScopeBuilder,
        items: impl IntoIterator<Item = &'a Arc<Item>>,
        dialect: Dialect,
    ) -> Vec<Index> {
        let index = |item: &Arc<Item>| {
            builder.begin_item(item);
            let notes = RefCell::default();
            let mut checker = Checker::new(item, dialect, Context::Head(&mut builder)).indexing(&notes);
            head(&mut checker);
            checker.finish_index();
            builder.end_item(Vec::new());
            notes.into_inner().into_index()
        };
        items.into_iter().map(index).collect()
    }

    /// An index of the body or initializer of one of the scope's definitions, which lies in `item`.
    pub fn of_body(item: &Item, scope: &FileScope, definition: u32) -> Index {
        Self::of_tokens(&item.tokens, item, scope, definition)
    }

    /// The same as if the item ended in an undeclared name, in place of the token `cursor`. What has been typed
    /// after the cursor, or has yet to be, then makes no difference.
    pub fn of_body_until(cursor: TokenIndex, item: &Item, scope: &FileScope, definition: u32) -> Index {
        let placeholder = Token::new(TokenKind::Identifier, Symbol::intern("<cursor>"));
        Self::of_tokens(
            &[&item.tokens[..cursor.0 as usize], &[placeholder]].concat(),
            item,
            scope,
            definition,
        )
    }

    fn of_tokens(tokens: &[Token], item: &Item, scope: &FileScope, definition: u32) -> Index {
        let (header, view) = (&scope.definitions[definition as usize].header, scope.view(definition));
        let notes = RefCell::default();
        let mut checker = Checker::new(item, scope.dialect, Context::Body(header, &view)).indexing(&notes);
        body(tokens, header, &mut checker);
        checker.finish_index();
        notes.into_inner().into_index()
    }
}

impl UnitIndex {
    /// It has every head. Of the functions and instances, it has those in the items that are wanted, by their positions.
    /// What a template means shows only if all are.
    pub fn new(
        items: impl IntoIterator<Item = Arc<Item>>,
        dialect: Dialect,
        is_wanted: &dyn Fn(u32) -> bool,
    ) -> Self {
        let program = Program::new(items, dialect);
        let notes = RefCell::new(IndexBuilder::new(&program));
        let scope = cpp::declare(program, Some(&notes));
        let program = scope.program.as_ref().expect("the dialect is C++");
        Reader {
            scope: &scope,
            program,
            notes: &notes,
            is_wanted,
            jobs: Vec::new(),
            seen: FxHashSet::default(),
        }
        .read_all();
        Self::of_notes(notes.into_inner(), program)
    }
}

/// Such a type is described as its function is first read. That must be as it is written, and not as the instance
/// whose result a caller deduces.
fn may_return_local_type(item: &Item) -> bool {
    let is_key = |token: &Token| matches!(token.symbol(), sym::STRUCT | sym::CLASS | sym::UNION | sym::ENUM);
    item.is_body_read_by_heads && item.tokens[item.head().len()..].iter().any(is_key)
}

/// Checks all that a unit has tokens for, so that the checkers take their notes.
struct Reader<'a> {
    scope: &'a FileScope,
    program: &'a Program,
    notes: &'a RefCell<IndexBuilder>,
    is_wanted: &'a dyn Fn(u32) -> bool,
    jobs: Vec<Job>,
    seen: FxHashSet<Path>,
}

impl Reader<'_> {
    fn read_all(&mut self) {
        let written = self.scope.definitions.iter().rev().filter_map(|definition| definition.job.clone());
        self.jobs = written.collect();
        // Templates come before their instances, so that declarations are described as they are written.
        self.jobs.sort_by_key(Job::is_pattern);
        self.seen = self.jobs.iter().map(|job| job.subject.path()).collect();
        let mut readings = FxHashMap::<Spot, u32>::default();
        loop {
            let unread = self.notes.borrow_mut().unread.pop();
            if let Some(unread) = unread {
                self.read_unread(unread);
                continue;
            }
            let Some(job) = self.jobs.pop() else { return };
            let name = Spot { item: job.implementation.item, token: job.implementation.at };
            if *readings.entry(name).and_modify(|count| *count += 1).or_default() < MOST_INSTANCES {
                self.read(&job);
            }
        }
    }

    fn read_unread(&mut self, unread: Unread) {
        if let Unread::Body(function, implementation) = unread {
            return self.read(&Job { subject: Subject::Function(function), implementation });
        }
        let view = self.scope.view(0);
        let answerer = Answerer::new(self.program, Some(&view)).with_index(Some(self.notes));
        Checker::detached(&answerer, Path::ROOT).read_unread(&unread);
    }

    fn read(&mut self, job: &Job) {
        let (view, key) = (self.scope.view(0), job.implementation.item);
        let Some(position) = self.program.position(key) else { return };
        let item = &self.program.items()[position as usize].1;
        // The rest are variables and class templates, which describe what others name.
        let is_code = matches!(job.subject, Subject::Function(_)) || job.instance().is_some();
        if is_code && !(self.is_wanted)(position) && !may_return_local_type(item) {
            return;
        }
        let answerer = Answerer::new(self.program, Some(&view)).with_index(Some(self.notes));
        let body = Checker::definition(&answerer, item, job, Evaluation::Constant);
        self.describe(job, &body);
        for used in &body.checked.uses {
            let path = used.subject.path();
            if (used.is_needed || path.is_local())
                && self.seen.insert(path)
                && let Some(job) = answerer.job(&used.subject).filter(|job| !job.is_implicit())
            {
                self.jobs.push(job);
            }
        }
    }

    /// Adds what only the checked definition knows: a variable's deduced type, and its value.
    fn describe(&self, job: &Job, body: &Body) {
        let (mut builder, key) = (self.notes.borrow_mut(), job.implementation.item);
        builder.surround(key, job.subject.path().owner());
        if let (Content::Variable(value), None) = (&body.checked.content, job.instance())
            && !job.is_pattern()
            && let Some(note) = builder.notes.get_mut(&Spot { item: key, token: job.implementation.at })
            && let Some(description) = &mut note.description
        {
            if job.implementation.ty.is_deduced() {
                description.head = declaration_text(body.ty, &job.subject.path().to_string());
            }
            let is_fixed = body.is_constant && body.ty.qualifiers().contains(Qualifiers::CONST);
            let value = constant_text(body.ty.underlying(), value).filter(|_| is_fixed);
            description.tail = value.map(|value| format!(" = {value}")).unwrap_or_default();
            note.ty = Some(body.ty);
        }
    }
}
