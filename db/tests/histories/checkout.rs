//! The project's files on disk, and the random edits that are made to them.

use std::fs;
use std::path::PathBuf;

use fastrand::Rng;

use crate::sources::{Project, Source};

pub struct Checkout {
    pub root: PathBuf,
    pub project: &'static Project,
    /// In the order of the project's sources.
    pub files: Vec<File>,
}

/// The text at each of its places. `None` while it is absent.
pub type File = Option<Vec<String>>;

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn with_numbers(random: &mut Rng, text: &str) -> String {
    text.replace('@', &random.u8(..3).to_string())
}

/// A file with the first text at each place.
pub fn sound(random: &mut Rng, source: &Source) -> File {
    Some(source.places.iter().map(|texts| with_numbers(random, texts[0])).collect())
}

impl Checkout {
    pub fn new(project: &'static Project, root: PathBuf, random: &mut Rng) -> Self {
        let mut checkout = Self { root, project, files: vec![None; project.sources.len()] };
        for (index, source) in project.sources.iter().enumerate() {
            fs::create_dir_all(checkout.path(index).parent().unwrap()).unwrap();
            checkout.write(index, sound(random, source).filter(|_| !source.is_optional));
        }
        checkout
    }

    pub fn path(&self, source: usize) -> PathBuf {
        self.root.join(self.project.sources[source].path)
    }

    pub fn write(&mut self, source: usize, file: File) {
        // Some file systems flush a file that is truncated, which is slow.
        if self.files[source].is_some() {
            fs::remove_file(self.path(source)).unwrap();
        }
        if let Some(places) = &file {
            fs::write(self.path(source), places.join("\n")).unwrap();
        }
        self.files[source] = file;
    }

    /// The file with another text at one place.
    pub fn edited(&self, random: &mut Rng, source: usize) -> File {
        let mut places = self.files[source].clone()?;
        let place = random.usize(..places.len());
        let text = pick(random, self.project.sources[source].places[place]);
        places[place] = with_numbers(random, text);
        Some(places)
    }

    /// The file with a word added or replaced.
    pub fn spoiled(&self, random: &mut Rng, source: usize) -> File {
        let mut places = self.files[source].clone()?;
        let place = random.usize(..places.len());
        let mut words: Vec<&str> = places[place].split(' ').collect();
        let at = random.usize(..words.len());
        words.splice(at..at + random.usize(..2), [pick(random, self.project.slips)]);
        places[place] = words.join(" ");
        Some(places)
    }

    pub fn listing(&self) -> String {
        let present = self
            .project
            .sources
            .iter()
            .zip(&self.files)
            .filter_map(|(source, file)| Some((source.path, file.as_ref()?)));
        present.map(|(path, places)| format!("==> {path} <==\n{}\n", places.join("\n"))).collect()
    }
}
