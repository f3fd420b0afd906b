//! Most applications read a kernel's file themselves, and hand over only its text, often with more before or after it. So
//! the watched files are searched for those whose text is in a program.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::{BString, ByteSlice};
use parking_lot::Mutex;
use walkdir::{DirEntry, WalkDir};

use crate::compiler::{Recipe, Source};

/// The texts that programs have had of each file. An application may read a file once, and build from that after an edit.
static EARLIER_TEXTS: Mutex<BTreeMap<PathBuf, BTreeSet<Vec<u8>>>> = Mutex::new(BTreeMap::new());

/// How editors name their copies, which have the text of the real file one save late.
const BACKUP_SUFFIXES: [&str; 4] = ["~", "#", ".bak", ".orig"];

/// The longest comes first, since a shorter one may be a part of it.
pub struct GivenFiles(Vec<Given>);

/// How an edited file is put into a program.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// As the application would put it.
    Pasted,
    /// Diagnostics then name the file and its lines, but its own folder is searched for headers too.
    Included,
}

struct Given {
    path: PathBuf,
    /// As the program has it.
    text: Vec<u8>,
}

impl GivenFiles {
    pub fn find(recipe: &Recipe, roots: &[PathBuf]) -> Self {
        let mut texts = Vec::new();
        gather_texts(recipe, &mut texts);
        // The application may have dropped a byte-order mark, carriage returns, and blank lines at the ends.
        let most_bytes = texts.iter().map(|text| 2 * text.len() as u64 + 1024).max().unwrap_or(0);
        let is_hidden = |entry: &DirEntry| {
            let name = entry.file_name().as_encoded_bytes();
            let is_backup = BACKUP_SUFFIXES.iter().any(|suffix| name.ends_with_str(suffix));
            entry.depth() > 0 && (name.starts_with(b".") || is_backup)
        };
        let entries = roots
            .iter()
            .flat_map(|root| WalkDir::new(root).into_iter().filter_entry(|entry| !is_hidden(entry)));
        let paths = entries.flatten().map(DirEntry::into_path);
        let candidates =
            paths.filter(|path| path.metadata().is_ok_and(|file| file.is_file() && file.len() <= most_bytes));

        let mut files: Vec<Given> = candidates.filter_map(|path| Given::among(path, &texts)).collect();
        files.sort_by_key(|file| Reverse(file.text.len()));
        Self(files)
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.0.iter().map(|file| file.path.clone())
    }

    pub fn are_edited(&self) -> bool {
        self.0.iter().any(|file| file.edited(Form::Pasted).is_some())
    }

    /// The recipe with each edited file in place of the text that was given.
    pub fn revise(&self, recipe: &Recipe, form: Form) -> Arc<Recipe> {
        Arc::new(match recipe {
            Recipe::Source(source) => {
                let header = |(name, text): &(String, BString)| (name.clone(), self.revise_text(text, form));
                let headers = source.headers.iter().map(header).collect();
                Recipe::Source(Source {
                    text: self.revise_text(&source.text, form),
                    headers,
                    ..source.clone()
                })
            }
            Recipe::Link { inputs, options } => Recipe::Link {
                inputs: inputs.iter().map(|input| self.revise(input, form)).collect(),
                options: options.clone(),
            },
        })
    }

    fn revise_text(&self, text: &[u8], form: Form) -> BString {
        let mut places: Vec<(Range<usize>, Option<Vec<u8>>)> = Vec::new();
        let found =
            self.0.iter().flat_map(|file| find_lines(text, &file.text).map(move |range| (file, range)));
        for (file, range) in found {
            match places.iter_mut().find(|(taken, _)| taken.start < range.end && range.start < taken.end) {
                // Of two copies of one file, the one that was edited counts.
                Some((taken, edited @ None)) if *taken == range => *edited = file.edited(form),
                Some(_) => {}
                None => places.push((range, file.edited(form))),
            }
        }
        places.sort_by_key(|(range, _)| Reverse(range.start));
        let mut revised = text.to_owned();
        for (range, edited) in places {
            let Some(edited) = edited else { continue };
            // The kernels that follow stay as they are, even if they use `__LINE__`.
            let last_line = text[..range.end].find_iter("\n").count() + 1;
            revised.splice(range, [edited, format!("\n\n#line {last_line}\n").into()].concat());
        }
        revised.into()
    }
}

impl Given {
    fn among(path: PathBuf, texts: &[&[u8]]) -> Option<Self> {
        let contents = read(&path)?;
        // Code has one of these. Without this, a file that holds only `1` would be found in many programs.
        contents.find_byteset("(#;")?;
        let forms = [contents.trim_ascii().to_owned(), contents.trim_ascii().replace("\r\n", "\n")];
        let mut earlier = EARLIER_TEXTS.lock();
        let mut forms = forms.iter().chain(earlier.get(&path).into_iter().flatten());
        let text =
            forms.find(|form| texts.iter().any(|text| find_lines(text, form).next().is_some()))?.clone();
        earlier.entry(path.clone()).or_default().insert(text.clone());
        Some(Self { path, text })
    }

    /// `None` if it still has the text that was given.
    fn edited(&self, form: Form) -> Option<Vec<u8>> {
        let contents =
            read(&self.path).filter(|contents| !contents.trim_ascii().lines().eq(self.text.lines()))?;
        Some(match self.path.to_str() {
            Some(path) if form == Form::Included && !path.contains(['"', '\n']) => {
                format!("#include \"{path}\"").into()
            }
            _ => contents.trim_ascii().to_owned(),
        })
    }
}

fn gather_texts<'a>(recipe: &'a Recipe, texts: &mut Vec<&'a [u8]>) {
    match recipe {
        Recipe::Source(source) => texts
            .extend(source.headers.iter().map(|(_, text)| text.as_slice()).chain([source.text.as_slice()])),
        Recipe::Link { inputs, .. } => inputs.iter().for_each(|input| gather_texts(input, texts)),
    }
}

fn read(path: &Path) -> Option<Vec<u8>> {
    let contents = fs::read(path).ok()?;
    Some(contents.trim_start_with(|character| character == BYTE_ORDER_MARK).to_owned())
}

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Where a text has `part` as whole lines.
fn find_lines<'a>(text: &'a [u8], part: &'a [u8]) -> impl Iterator<Item = Range<usize>> {
    let is_blank = |character| matches!(character, ' ' | '\t' | '\r' | BYTE_ORDER_MARK);
    text.find_iter(part).map(|start| start..start + part.len()).filter(move |range| {
        let (before, after) =
            (text[..range.start].trim_end_with(is_blank), text[range.end..].trim_start_with(is_blank));
        (before.is_empty() || before.ends_with(b"\n")) && (after.is_empty() || after.starts_with(b"\n"))
    })
}
