//! Live editing: compiles a program again when one of its files changes.
//!
//! A launch looks at the files itself, so one that follows a save never misses it, on any file system. A thread looks too,
//! so that an error is shown while the application is idle. That thread never calls the driver, which may be shutting down.

mod compatibility;
mod given;
mod stamps;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once, Weak};
use std::thread;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;

use given::{Form, GivenFiles};
use stamps::Stamps;

use crate::compiler::{self, Artifact, Kind};
use crate::device::Dialect;
use crate::report;
use crate::settings::SETTINGS;

const LOOK_INTERVAL: Duration = Duration::from_millis(100);

static ALL: Mutex<Vec<Weak<Live>>> = Mutex::new(Vec::new());

/// How far an artifact is known to agree with its files.
#[derive(Clone, Copy)]
pub enum Freshness {
    /// They were read no earlier than this.
    Since(SystemTime),
    /// It came from a binary or from a link, and its sources were compiled at some earlier time.
    Unknown,
}

pub struct Live {
    /// As the application built it.
    original: Arc<Artifact>,
    dialect: Dialect,
    given: GivenFiles,
    state: Mutex<State>,
}

struct State {
    stamps: Stamps,
    /// The latest good edit, until a launch takes it.
    edit: Option<Arc<Artifact>>,
    /// What was wrong with the latest edit. Saving the same text again does not repeat it.
    complaint: String,
}

impl Live {
    /// `None` if no watched file has a part in the program.
    pub fn start(artifact: &Arc<Artifact>, dialect: &Dialect, freshness: Freshness) -> Option<Arc<Self>> {
        if SETTINGS.watched.is_empty() {
            return None;
        }
        let given = GivenFiles::find(&artifact.recipe, &SETTINGS.watched);
        let freshness = if given.are_edited() { Freshness::Unknown } else { freshness };
        let mut stamps = Stamps::default();
        stamps.take(watched(&artifact.files).chain(given.paths()), freshness);
        if stamps.is_empty() {
            return None;
        }
        let state = Mutex::new(State { stamps, edit: None, complaint: String::new() });
        let live = Arc::new(Self { original: artifact.clone(), dialect: dialect.clone(), given, state });
        ALL.lock().push(Arc::downgrade(&live));
        static THREAD: Once = Once::new();
        // Without the thread, errors are still shown at the next launch.
        THREAD.call_once(|| _ = thread::Builder::new().name("spvc-watch".into()).spawn(look_for_ever));
        Some(live)
    }

    /// The program as its files now have it, if that is good and has not been taken yet.
    pub fn take_edit(&self) -> Option<Arc<Artifact>> {
        let mut state = self.state.lock();
        self.look(&mut state);
        state.edit.take()
    }

    fn look(&self, state: &mut State) {
        if !state.stamps.have_changed() {
            return;
        }
        state.stamps.wait_for_quiet();
        let began = Freshness::Since(SystemTime::now());
        let compile = |form| {
            compiler::follow(&self.given.revise(&self.original.recipe, form), Kind::Executable, &self.dialect)
        };
        let complaint = match compile(Form::Pasted) {
            Ok(compiled) => {
                state.stamps.take(watched(&compiled.artifact.files), began);
                let objection = compatibility::objection(&self.original, &compiled.artifact);
                if objection.is_none() {
                    state.edit = Some(Arc::new(compiled.artifact));
                }
                objection.map(|text| format!("error: {text}, which the running application cannot follow\n"))
            }
            Err(refusal) => {
                state.stamps.take(watched(&refusal.files), began);
                Some(compile(Form::Included).err().unwrap_or(refusal).log)
            }
        };
        if let Some(complaint) = complaint.as_ref().filter(|&complaint| *complaint != state.complaint) {
            reject(complaint);
        }
        state.complaint = complaint.unwrap_or_default();
    }
}

/// Shows why an edit has no effect.
pub fn reject(log: &str) {
    report::show(&format!("{log}spvc: the edit is not used, and the last good kernels stay\n"));
}

fn look_for_ever() {
    loop {
        thread::sleep(LOOK_INTERVAL);
        let mut all = ALL.lock();
        all.retain(|live| live.strong_count() > 0);
        let alive: Vec<Arc<Live>> = all.iter().filter_map(Weak::upgrade).collect();
        drop(all);
        alive.iter().for_each(|live| live.look(&mut live.state.lock()));
    }
}

/// Those of some files that are under a watched path, as they are spelled or once links are followed.
fn watched(files: &[OsString]) -> impl Iterator<Item = PathBuf> {
    let real = |path: &Path| {
        // A file that is missing may appear, and hide another of its name.
        path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
    };
    let roots: Vec<PathBuf> =
        SETTINGS.watched.iter().flat_map(|root| [Some(root.clone()), real(root)]).flatten().collect();
    let is_under = move |path: &Path| roots.iter().any(|root| path.starts_with(root));
    files
        .iter()
        .map(PathBuf::from)
        .filter(move |path| is_under(path) || real(path).is_some_and(|path| is_under(&path)))
}
