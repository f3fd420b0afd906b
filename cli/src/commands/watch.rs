//! `spvc watch`: turns changes on disk into rebuilds, until it is interrupted.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{io, mem};

use spvc_db::Cancelled;

use crate::arguments::Arguments;
use crate::build::{Builder, Presence};
use crate::report::{self, Message, Status};
use crate::watch::{Change, Changes, Exec, Extent, Notice, Progress, Tracker};

/// How long nothing must happen before the manifest's hashes and the cache are saved.
const IDLE: Duration = Duration::from_secs(1);
/// How long warming waits to hear of the change that cancelled it.
const PAUSE: Duration = Duration::from_millis(20);
/// How long the output folder must be left alone before what it has lost is restored. `rm -r` fails if a file appears
/// while it works.
const SETTLING: Duration = Duration::from_millis(250);
/// The system's queue has room for the events that the modules of so many units make.
const FEW_UNITS: usize = 8;

pub fn run(arguments: &Arguments) -> ! {
    let builder = Builder::new(arguments);
    let (sender, notices) = mpsc::channel();
    let tracker = Tracker::start(arguments.poll, sender.clone(), builder.canceller())
        .unwrap_or_else(|message| message.exit());
    let (canceller, interrupter) = (builder.canceller(), sender.clone());
    let interrupt = move || {
        canceller.cancel();
        // The receiver lives until the process ends.
        let _ = interrupter.send(Notice::Interrupt);
    };
    if let Err(error) = ctrlc::set_handler(interrupt) {
        Message::error(format!("cannot handle Ctrl-C: {error}")).exit();
    }

    let exec = arguments.exec.as_deref().map(|command| Exec::new(command, arguments.format));
    let owed = Owed { replan: true, report: true, restore: false, since: Some(Instant::now()) };
    let (save_at, warm_at, inspect_at) = (None, None, None);
    let mut watch =
        Watch { arguments, builder, tracker, sender, notices, exec, owed, save_at, warm_at, inspect_at };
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
    sender: Sender<Notice>,
    notices: Receiver<Notice>,
    exec: Option<Exec<'a>>,
    owed: Owed,
    save_at: Option<Instant>,
    warm_at: Option<Instant>,
    /// When to see whether the output folder has lost files.
    inspect_at: Option<Instant>,
}

/// What the changes so far call for. It outlasts a rebuild that is cancelled.
#[derive(Default)]
struct Owed {
    replan: bool,
    /// A `finished` event, even if nothing comes of the rebuild.
    report: bool,
    /// The files that the output folder has lost.
    restore: bool,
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
        } else if self.builder.outputs.as_ref().is_some_and(|outputs| self.tracker.follow_outputs(outputs)) {
            // The next step watches them, and until then they may change unseen.
            self.doubt_outputs();
            return Ok(Flow::Continue);
        } else if let Some(outputs) = &mut self.builder.outputs {
            // Now that they are watched, this need not wait for the next edit.
            outputs.settle_doubt();
        }
        while let Some(notice) = self.next_notice(changes.due())? {
            match notice {
                Notice::Interrupt => return Ok(Flow::Stop),
                Notice::Lost => {
                    self.tracker.everything().into_iter().for_each(|change| self.note(change, &mut changes))
                }
                Notice::Changed(change) => self.note(change, &mut changes),
            }
        }
        self.owed.since.get_or_insert_with(Instant::now);
        changes.into_iter().for_each(|change| self.apply(&change));
        Ok(Flow::Continue)
    }

    fn note(&mut self, change: Change, changes: &mut Changes) {
        let moves_outputs = self.tracker.moves_outputs(&change);
        let output = self.tracker.output_at(&change.path).zip(self.builder.outputs.as_ref());
        if moves_outputs || output.is_some_and(|(path, outputs)| outputs.is_tampered(&path)) {
            self.doubt_outputs();
        }
        if moves_outputs {
            self.tracker.forget_outputs();
        }
        if moves_outputs || changes.has(&change.path) || self.tracker.concerns(&change) {
            changes.add(change);
        }
    }

    fn doubt_outputs(&mut self) {
        self.builder.doubt_outputs();
        self.inspect_at = Some(Instant::now() + SETTLING);
    }

    /// Waits for a notice until a rebuild is due, and does the tasks that fall due meanwhile.
    fn next_notice(&mut self, due: Option<Instant>) -> io::Result<Option<Notice>> {
        loop {
            // While a save is under way, nothing may stand between it and its rebuild.
            let warm_at = self.warm_at.filter(|_| due.is_none());
            let inspect_at = self.inspect_at.filter(|_| due.is_none());
            let retry_at = self.tracker.watches.retry_at().filter(|_| due.is_none());
            let look_at = self.exec.as_ref().and_then(Exec::next_look);
            let wake = [due, warm_at, inspect_at, retry_at, self.save_at, look_at];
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
            if has_come(inspect_at) {
                self.inspect_at = None;
                if self.builder.has_lost_outputs() {
                    self.owed.restore = true;
                    return Ok(None);
                }
            } else if has_come(retry_at) {
                for path in self.tracker.watches.retry() {
                    let change = Change { path, progress: Progress::Doubtful, extent: Extent::Entry };
                    self.sender.send(Notice::Changed(change)).expect("the receiver is here too");
                }
            } else if has_come(self.save_at) {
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
        let is_known_file = || !paths.is_empty() && change.path.is_file();
        self.owed.replan |= self.tracker.may_change_units(change) && !is_known_file();
        for path in paths {
            self.builder.reload(&path);
            let layout = &self.builder.layout;
            let is_config = path == layout.config_path || Some(&path) == layout.device_info.as_ref();
            let presence = self.builder.graph.presence(&path);
            let presence_now = if path.is_file() { Presence::Found } else { Presence::Missing };
            let is_saved = change.is_certain() && presence_now == Presence::Found;
            self.owed.report |= is_saved && (is_config || presence.is_some());
            self.owed.replan |= is_config || presence != Some(presence_now);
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
        let is_for_sources = owed.report || self.builder.has_news();
        if !is_for_sources && !owed.restore {
            return Ok(Ok(()));
        }
        if self.tracker.watches.is_polling() {
            self.builder.doubt_outputs();
        }
        let problem = self.tracker.watches.take_problem();
        let held = (self.builder.count_to_publish() <= FEW_UNITS).then(|| self.tracker.hold_events());
        let mut rebuild = self.builder.publish(owed.since.unwrap_or_else(Instant::now));
        rebuild.add_problems(problem);
        self.builder.report(&rebuild)?;
        drop(held);
        self.builder.find_cold_units();
        self.save_at = Some(Instant::now() + IDLE);
        self.warm_at = (!self.builder.is_warm()).then(Instant::now);
        // The command may be what took the files away, and would then run for ever.
        if let Some(exec) = self.exec.as_mut().filter(|_| is_for_sources) {
            exec.after(&rebuild);
        }
        self.builder.tidy();
        Ok(Ok(()))
    }

    fn save_manifest(&mut self) {
        if let Some(error) = self.builder.save_manifest() {
            error.print(self.arguments.format);
        }
    }
}
