//! What lifting one definition must know of the others: their names, and who owns which variable.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use spirv::{Decoration, ExecutionMode, Op, SourceLanguage, StorageClass};

use super::super::pool::{EntryPoint, Pool};
use super::super::reach::Reached;
use crate::ir::{Kernel, KernelArgument, Source};
use crate::spirv::Id;
use crate::target::vulkan::{LIBRARY_PREFIX, Settings};

/// What becomes one definition. A kernel that is also called becomes two.
#[derive(Clone, Copy)]
pub(super) enum Item {
    /// By its index among the entry points.
    Kernel(usize),
    Function(Id),
    Variable(Id),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Users {
    OneFunction(Id),
    Others,
}

pub(super) struct Program<'a> {
    pub pool: &'a Pool,
    pub entry_points: &'a [EntryPoint],
    pub settings: &'a Settings,
    pub source: Source,
    pub items: FxHashMap<String, Item>,
    /// The other way round, for functions and variables.
    pub names: FxHashMap<Id, String>,
    symbols: FxHashMap<Id, &'a str>,
    /// The offsets of each struct's members.
    pub offsets: FxHashMap<Id, Vec<u64>>,
    users: FxHashMap<Id, Users>,
    passed_variables: FxHashMap<Id, BTreeSet<Id>>,
    /// The lists in `kernel_arg_type.NAME.LIST` and its kin, by what comes before them.
    argument_lists: FxHashMap<String, String>,
}

impl<'a> Program<'a> {
    pub fn new(
        pool: &'a Pool,
        reached: &Reached,
        entry_points: &'a [EntryPoint],
        settings: &'a Settings,
    ) -> Self {
        let sources = pool.sources.iter().filter_map(|source| {
            Some(Source {
                language: SourceLanguage::from_u32(source[0].word(0))?,
                version: source[0].word(1),
            })
        });
        let argument_lists = pool.descriptions.iter().filter_map(|&id| {
            let text = pool.definition(id)?.text(0);
            let (dot, _) = text.match_indices('.').nth(1)?;
            Some((text[..dot].to_owned(), text[dot + 1..].to_owned()))
        });
        let kernels = entry_points.iter().enumerate();
        let mut program = Self {
            pool,
            entry_points,
            settings,
            source: sources.max().unwrap_or(Source { language: SourceLanguage::Unknown, version: 0 }),
            items: kernels.map(|(index, entry)| (entry.name.clone(), Item::Kernel(index))).collect(),
            names: FxHashMap::default(),
            symbols: pool.symbols.iter().map(|symbol| (symbol.id, &*symbol.name)).collect(),
            offsets: reached.order.iter().filter_map(|&id| Some((id, pool.member_offsets(id)?))).collect(),
            users: FxHashMap::default(),
            passed_variables: FxHashMap::default(),
            argument_lists: argument_lists.collect(),
        };
        program.name_items(reached);
        // Debug information uses nothing.
        let is_code = |id: &Id| pool.nodes[id].head().op != Op::ExtInst;
        let order: Vec<Id> = reached.order.iter().copied().filter(is_code).collect();
        program.find_users(&order, reached);
        program.find_passed_variables(&order, reached);
        program
    }

    fn name_items(&mut self, reached: &Reached) {
        let mut counts: FxHashMap<String, u32> = FxHashMap::default();
        for &id in &reached.order {
            let item = match &self.pool.nodes[&id] {
                node if node.is_function() => Item::Function(id),
                node if node.is_variable() => Item::Variable(id),
                _ => continue,
            };
            let (mut stem, _) = self.origin(item);
            if stem.starts_with(LIBRARY_PREFIX) {
                stem.insert(0, '.');
            }
            let mut name = stem.clone();
            while self.items.contains_key(&name) {
                let count = counts.entry(stem.clone()).or_default();
                *count += 1;
                name = format!("{stem}.{count}");
            }
            self.items.insert(name.clone(), item);
            self.names.insert(id, name);
        }
    }

    /// The name that its object knows it by, and that object.
    pub fn origin(&self, item: Item) -> (String, usize) {
        match item {
            Item::Kernel(index) => (self.entry_points[index].name.clone(), self.entry_points[index].object),
            Item::Function(id) | Item::Variable(id) => {
                let name = self.symbols.get(&id).map(|&name| name.into()).or_else(|| self.pool.name_of(id));
                (name.unwrap_or_else(|| "unnamed".into()), self.pool.nodes[&id].object)
            }
        }
    }

    /// A function also uses what its constants do.
    fn find_users(&mut self, order: &[Id], reached: &Reached) {
        for &id in order.iter().rev() {
            let user = match &self.pool.nodes[&id] {
                node if node.is_function() => Users::OneFunction(id),
                node if node.is_variable() => Users::Others,
                _ => self.users.get(&id).copied().unwrap_or(Users::Others),
            };
            for &used in &reached.dependencies[&id] {
                let known = self.users.entry(used).or_insert(user);
                if *known != user {
                    *known = Users::Others;
                }
            }
        }
    }

    fn find_passed_variables(&mut self, order: &[Id], reached: &Reached) {
        for &id in order {
            let used = reached.dependencies[&id].iter().flat_map(|&used| self.passed_variables(used));
            let mut passed: BTreeSet<Id> = used.collect();
            let node = &self.pool.nodes[&id];
            if node.is_variable()
                && node.head().word(0) == StorageClass::Workgroup as u32
                && !self.has_one_user(id)
            {
                passed.insert(id);
            }
            if !passed.is_empty() {
                self.passed_variables.insert(id, passed);
            }
        }
    }

    pub fn has_one_user(&self, variable: Id) -> bool {
        matches!(self.users.get(&variable), Some(Users::OneFunction(_)))
    }

    /// In the IR, a variable in local memory belongs to one function. Those that several use belong to the kernel, and
    /// are passed down as parameters. These are the ones that a function needs.
    pub fn passed_variables(&self, function: Id) -> impl Iterator<Item = Id> {
        self.passed_variables.get(&function).into_iter().flatten().copied()
    }

    pub fn has_attribute(&self, parameter: Id, attribute: spirv::FunctionParameterAttribute) -> bool {
        self.pool.decorations(parameter, Decoration::FuncParamAttr).any(|found| found == attribute as u32)
    }

    pub fn kernel(&self, entry: &EntryPoint) -> Kernel {
        let mode = |wanted: ExecutionMode| entry.modes.iter().find(|mode| mode.word(1) == wanted as u32);
        let size = |wanted| mode(wanted).map(|mode| [2, 3, 4].map(|index| mode.word(index)));
        let size_by_ids = |wanted| {
            let constant = |id| self.pool.definition(id).map_or(0, |constant| constant.word(0));
            size(wanted).map(|ids| ids.map(constant))
        };
        Kernel {
            work_group_size: size(ExecutionMode::LocalSize).or(size_by_ids(ExecutionMode::LocalSizeId)),
            work_group_size_hint: size(ExecutionMode::LocalSizeHint)
                .or(size_by_ids(ExecutionMode::LocalSizeHintId)),
            vector_hint: None,
            sub_group_size: mode(ExecutionMode::SubgroupSize).map(|mode| mode.word(2)),
            arguments: self.arguments(entry),
        }
    }

    fn arguments(&self, entry: &EntryPoint) -> Option<Vec<KernelArgument>> {
        let list =
            |key| self.argument_lists.get(&format!("{key}.{}", entry.name)).map(|list| split_list(list));
        let (types, qualifiers) =
            (list("kernel_arg_type")?, list("kernel_arg_type_qual").unwrap_or_default());
        let argument = |(index, name): (usize, &&str)| KernelArgument {
            type_name: (*name).into(),
            qualifiers: qualifiers.get(index).copied().unwrap_or_default().into(),
        };
        let is_whole = types.len() == self.pool.nodes[&entry.function].parameters().count();
        is_whole.then(|| types.iter().enumerate().map(argument).collect())
    }
}

/// Each entry ends with a comma, and may have others among a template's arguments.
fn split_list(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let ends_entry = |character| {
        match character {
            '<' | '(' => depth += 1,
            '>' | ')' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    };
    list.split_terminator(ends_entry).collect()
}
