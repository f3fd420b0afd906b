//! `spvc watch`: turns changes on disk into rebuilds, until it is interrupted.

mod changes;
mod exec;
mod routes;
mod tracker;

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{io, mem};

use spvc_db::Cancelled;

use crate::arguments::Arguments;
use crate::build::{Builder, Presence};
use crate::report::{self, Message};
use crate::{Status, fail};
use changes::{Change, Changes, Notice};
use exec::Exec;
use tracker::Tracker;

/// How long nothing must happen before the manifest's hashes and the cache are saved.
const IDLE: Duration = Duration::from_secs(1);
/// How long warming waits to hear of the change that cancelled it.
const PAUSE: Duration = Duration::from_millis(20);

pub fn run(arguments: &Arguments) -> ! {
    let builder = Builder::new(arguments);
    let (sender, notices) = mpsc::channel();
    let tracker = Tracker::start(arguments.poll, sender.clone(), builder.canceller())
        .unwrap_or_else(|message| fail(&message));
    let canceller = builder.canceller();
    let interrupt = move || {
        canceller.cancel();
        // The receiver lives until the process ends.
        let _ = sender.send(Notice::Interrupt);
    };
    if let Err(error) = ctrlc::set_handler(interrupt) {
        fail(&Message::error(format!("cannot handle Ctrl-C: {error}")));
    }

    let exec = arguments.exec.as_deref().map(|command| Exec::new(command, arguments.format));
    let owed = Owed { replan: true, report: true, since: Some(Instant::now()) };
    let mut watch = Watch { arguments, builder, tracker, notices, exec, owed, save_at: None, warm_at: None };
    // Losing the reader of the events ends the watch as Ctrl-C does.
    while let Ok(Flow::Continue) = watch.step() {}
    watch.save_manifest();
    watch.builder.cache_all();
    drop(watch.exec.take());
    Status::Success.exit()
}

struct Watch<'a> {
    arguments: &'a Arguments,
    builder: Builder<'a>,
    tracker: Tracker,
    notices: Receiver<Notice>,
    exec: Option<Exec<'a>>,
    owed: Owed,
    save_at: Option<Instant>,
    warm_at: Option<Instant>,
}

/// What the changes so far call for. It outlasts a rebuild that is cancelled.
#[derive(Default)]
struct Owed {
    replan: bool,
    /// A `finished` event, even if nothing comes of the rebuild.
    report: bool,
    since: Option<Instant>,
}

enum Flow {
    Continue,
    Stop,
}

impl Watch<'_> {
    fn step(&mut self) -> io::Result<Flow> {
        let mut changes = Changes::default();
        if self.rebuild()? == Err(Cancelled) {
            changes.expect_more();
        }
        while let Some(notice) = self.next_notice(changes.due())? {
            match notice {
                Notice::Interrupt => return Ok(Flow::Stop),
                Notice::Lost => self.tracker.everything().into_iter().for_each(|change| changes.add(change)),
                Notice::Changed(change) if changes.has(&change.path) || self.tracker.concerns(&change) => {
                    changes.add(change);
                }
                Notice::Changed(_) => {}
            }
        }
        self.owed.since.get_or_insert_with(Instant::now);
        changes.into_iter().for_each(|change| self.apply(&change));
        Ok(Flow::Continue)
    }

    /// Waits for a notice until a rebuild is due, and does the chores that fall due meanwhile.
    fn next_notice(&mut self, due: Option<Instant>) -> io::Result<Option<Notice>> {
        loop {
            // While a save is under way, nothing may stand between it and its rebuild.
            let warm_at = self.warm_at.filter(|_| due.is_none());
            let wake = [due, warm_at, self.save_at, self.exec.as_ref().and_then(Exec::next_look)];
            let notice = match wake.into_iter().flatten().min() {
                Some(wake) => self.notices.recv_timeout(wake.saturating_duration_since(Instant::now())).ok(),
                None => self.notices.recv().ok(),
            };
            if let Some(status) = self.exec.as_mut().and_then(Exec::take_status) {
                report::exited(status, self.arguments.format)?;
            }
            let has_come = |time: Option<Instant>| time.is_some_and(|time| time <= Instant::now());
            if notice.is_some() || has_come(due) {
                return Ok(notice);
            }
            if has_come(self.save_at) {
                self.builder.cache_some();
                if self.builder.is_cached() {
                    self.save_at = None;
                    self.save_manifest();
                }
            } else if has_come(warm_at) {
                let pause = if self.builder.warm_some().is_ok() { Duration::ZERO } else { PAUSE };
                self.warm_at = (!self.builder.is_warm()).then(|| Instant::now() + pause);
            }
        }
    }

    fn apply(&mut self, change: &Change) {
        let paths = self.tracker.take_in(change);
        // An editor that saves by renaming gives a new file, but no new unit.
        let is_known_file = !paths.is_empty() && change.path.is_file();
        self.owed.replan |= !is_known_file && self.tracker.may_change_units(change);
        for path in paths {
            self.builder.reload(&path);
            let layout = &self.builder.layout;
            let is_config = path == layout.config_path || Some(&path) == layout.device_info.as_ref();
            let presence = self.builder.graph.presence(&path);
            let is_saved = change.is_certain() && path.is_file();
            self.owed.report |= is_saved && (is_config || presence.is_some());
            self.owed.replan |= is_config || presence != Some(presence_of(&path));
        }
    }

    fn rebuild(&mut self) -> io::Result<Result<(), Cancelled>> {
        // A file may change between being read and being watched, so whatever is newly watched is read again.
        loop {
            if mem::take(&mut self.owed.replan) {
                self.builder.replan();
            } else if self.builder.compile() == Err(Cancelled) {
                return Ok(Err(Cancelled));
            }
            let added = self.tracker.follow(&self.builder);
            self.owed.replan = added.has_plan_inputs;
            added.files.iter().for_each(|path| self.builder.reload(path));
            if !self.owed.replan && self.builder.is_compiled() {
                break;
            }
        }

        let owed = mem::take(&mut self.owed);
        if !owed.report && !self.builder.has_news() {
            return Ok(Ok(()));
        }
        let mut rebuild = self.builder.publish(owed.since.unwrap_or_else(Instant::now));
        rebuild.add_problems(self.tracker.take_problem());
        report::finished(&rebuild, self.arguments, &self.builder.layout.roots)?;
        self.save_at = Some(Instant::now() + IDLE);
        self.warm_at = (!self.builder.is_warm()).then(Instant::now);
        if let Some(exec) = &mut self.exec {
            exec.after(&rebuild);
        }
        Ok(Ok(()))
    }

    fn save_manifest(&mut self) {
        if let Some(error) = self.builder.save_manifest() {
            error.print(self.arguments.format);
        }
    }
}

fn presence_of(path: &Path) -> Presence {
    if path.is_file() { Presence::Found } else { Presence::Missing }
}
