//! Incremental equals clean: after every step of a random history, each unit's modules and diagnostics are those
//! that a new session with no cache gives for that unit alone.
//!
//! `SPVC_HISTORY_STEPS` and `SPVC_HISTORY_SEED` choose how many steps, and which.

mod checkout;
mod cpp_sources;
mod sources;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::{env, fs};

use fastrand::Rng;
use spvc_db::{Cache, Compilation, Options, Output, Session, Severity, UnitId};
use tempfile::TempDir;

use checkout::{Checkout, File, pick};
use sources::Project;

/// Each history has a seed of its own, so a failure late in a long run can be repeated in a moment.
const STEPS_IN_A_HISTORY: u64 = 100;
/// Small enough that records are evicted.
const CACHE_BYTES: u64 = 400 << 10;

type Step = fn(&mut History);

/// With their weights.
const STEPS: &[(usize, &str, Step)] = &[
    (40, "edit", History::edit),
    (4, "edit several files", |history| (0..3).for_each(|_| history.edit())),
    (8, "add a comment", History::add_comment),
    (6, "edit and hand over", History::edit_and_hand_over),
    (4, "spoil", History::spoil),
    (4, "delete or create", History::delete_or_create),
    (10, "rewrite", History::rewrite),
    (6, "undo", History::undo),
    (8, "change options", History::change_options),
    (8, "restart", History::restart),
    (3, "edit while stopped", History::edit_while_stopped),
    (2, "move the checkout", History::move_checkout),
    (3, "warm", History::warm),
    (2, "discard a buffer", History::discard_buffer),
    (3, "edit and cancel", History::edit_and_cancel),
    (2, "edit on threads", History::edit_on_threads),
];

struct Unit {
    main: &'static str,
    words: Vec<&'static str>,
    output: Output,
}

impl Unit {
    fn add_to(&self, session: &mut Session, checkout: &Checkout) -> UnitId {
        let mut options = Options::parse(self.words.iter().copied()).unwrap();
        options.override_with(["-Ioverride", "-Iinclude"], &checkout.root).unwrap();
        session.add_unit(checkout.root.join(self.main), options, self.output)
    }
}

struct History {
    random: Rng,
    scratch: TempDir,
    checkout: Checkout,
    /// What the edits replaced.
    earlier: Vec<(usize, File)>,
    units: Vec<Unit>,
    session: Session,
    ids: Vec<UnitId>,
}

impl History {
    fn new(project: &'static Project, seed: u64) -> Self {
        let (mut random, scratch) = (Rng::with_seed(seed), TempDir::new().unwrap());
        let checkout = Checkout::new(project, scratch.path().join("checkout"), &mut random);
        let units = project
            .units
            .iter()
            .map(|main| Unit { main, words: Vec::new(), output: Output::Program })
            .collect();
        let (earlier, session, ids) = Default::default();
        let mut history = Self { random, scratch, checkout, earlier, units, session, ids };
        history.restart();
        history
    }

    fn any_source(&mut self) -> usize {
        self.random.usize(..self.checkout.project.sources.len())
    }

    fn save(&mut self, source: usize, file: File) {
        self.earlier.push((source, self.checkout.files[source].clone()));
        self.checkout.write(source, file);
        self.session.reload(self.checkout.path(source));
    }

    fn edit(&mut self) {
        let source = self.any_source();
        let file = self.checkout.edited(&mut self.random, source);
        self.save(source, file);
    }

    fn add_comment(&mut self) {
        let source = self.any_source();
        let mut file = self.checkout.files[source].clone();
        if let Some(places) = &mut file {
            let place = self.random.usize(..places.len());
            places[place].insert_str(0, "// note\n");
        }
        self.save(source, file);
    }

    fn edit_and_hand_over(&mut self) {
        self.edit();
        self.session.hand_over(&self.ids, |_, _| true).unwrap();
    }

    fn spoil(&mut self) {
        let source = self.any_source();
        let file = self.checkout.spoiled(&mut self.random, source);
        self.save(source, file);
    }

    fn delete_or_create(&mut self) {
        let source = self.any_source();
        let file = checkout::sound(&mut self.random, &self.checkout.project.sources[source])
            .filter(|_| self.checkout.files[source].is_none());
        self.save(source, file);
    }

    fn rewrite(&mut self) {
        let source = self.any_source();
        let file = checkout::sound(&mut self.random, &self.checkout.project.sources[source]);
        self.save(source, file);
    }

    fn undo(&mut self) {
        if let Some((source, file)) = self.earlier.pop() {
            self.save(source, file);
            self.earlier.pop();
        }
    }

    fn change_options(&mut self) {
        let index = self.random.usize(..self.units.len());
        let unit = &mut self.units[index];
        unit.words = (0..self.random.usize(..3))
            .map(|_| pick(&mut self.random, self.checkout.project.options))
            .collect();
        unit.output = pick(&mut self.random, &[Output::Program, Output::ProgramPerKernel, Output::Object]);
        self.session.remove_unit(self.ids[index]);
        self.ids[index] = unit.add_to(&mut self.session, &self.checkout);
    }

    fn restart(&mut self) {
        self.session.save_to_cache(&self.ids).unwrap();
        self.session = Session::new();
        self.session.set_cache(Cache::new(self.scratch.path().join("cache"), CACHE_BYTES));
        self.session.set_threads(NonZeroUsize::new(pick(&mut self.random, &[1, 2, 4])).unwrap());
        self.ids = self.units.iter().map(|unit| unit.add_to(&mut self.session, &self.checkout)).collect();
    }

    fn edit_while_stopped(&mut self) {
        self.restart();
        pick(&mut self.random, &[Self::edit, Self::undo, Self::delete_or_create])(self);
    }

    fn move_checkout(&mut self) {
        let root = self.scratch.path().join(self.random.u64(..).to_string());
        fs::rename(&self.checkout.root, &root).unwrap();
        self.checkout.root = root;
        self.restart();
    }

    fn warm(&mut self) {
        while self.session.warm(&self.ids).is_err() {}
    }

    fn discard_buffer(&mut self) {
        let source = self.any_source();
        let text = self.checkout.edited(&mut self.random, source).unwrap_or_default().join("\n");
        self.session.set_file(self.checkout.path(source), text);
        self.session.compile_all(&self.ids, |_, _| {}).unwrap();
        self.session.save_to_cache(&self.ids).unwrap();
        self.session.reload(self.checkout.path(source));
    }

    fn edit_and_cancel(&mut self) {
        self.edit();
        let canceller = self.session.canceller();
        assert!(self.session.compile_all(&self.ids, |_, _| canceller.cancel()).is_err());
        self.edit();
    }

    /// A session starts threads only once it has worked for a while, so a long unit goes first.
    fn edit_on_threads(&mut self) {
        (0..3).for_each(|_| self.edit());
        self.session.set_file("long.cl", format!("void f(void) {{ {} }}", ";".repeat(30_000)));
        let long = self.session.add_unit("long.cl", Options::default(), Output::Program);
        self.session.compile_all(&[&[long], &self.ids[..]].concat(), |_, _| {}).unwrap();
        self.session.remove_unit(long);
    }

    /// Takes a step, and names it. Mistakes are soon undone, or they would pile up and hide all else.
    fn step(&mut self, is_broken: bool) -> &'static str {
        let weighted: Vec<_> =
            STEPS.iter().flat_map(|&(weight, name, step)| vec![(name, step); weight]).collect();
        let mending: (_, Step) = ("undo", Self::undo);
        let (name, step) =
            if is_broken && self.random.bool() { mending } else { pick(&mut self.random, &weighted) };
        step(self);
        name
    }

    fn clean_build(&self, unit: &Unit) -> Arc<Compilation> {
        let mut session = Session::new();
        let id = unit.add_to(&mut session, &self.checkout);
        session.compile(id).unwrap()
    }
}

/// How many compilations of each kind were compared.
#[derive(Debug, Default)]
struct Tally {
    with_modules: u64,
    with_errors: u64,
    from_cache: u64,
}

fn follow(project: &'static Project, seed: u64, steps: u64, tally: &mut Tally) {
    let mut history = History::new(project, seed);
    let mut is_broken = false;
    for number in 1..=steps {
        let name = history.step(std::mem::take(&mut is_broken));
        for (unit, &id) in history.units.iter().zip(&history.ids) {
            let (built, clean) = (history.session.compile(id).unwrap(), history.clean_build(unit));
            assert!(
                built == clean && clean.diagnostics.iter().all(|found| found.severity != Severity::Fault),
                "SPVC_HISTORY_SEED={seed}, step {number} ({name}): {} {:?} {:?}\n{}\nbuilt: {built:?}\n\nclean: {clean:?}",
                unit.main,
                unit.words,
                unit.output,
                history.checkout.listing(),
            );
            is_broken |= built.has_errors();
            tally.with_modules += u64::from(!built.modules.is_empty());
            tally.with_errors += u64::from(built.has_errors());
            tally.from_cache += u64::from(history.session.is_from_cache(id));
        }
    }
}

#[test]
fn every_step_of_a_history_gives_what_a_clean_build_does() {
    follow_histories(&sources::C, 300);
}

#[test]
fn every_step_of_a_history_of_cpp_gives_what_a_clean_build_does() {
    follow_histories(&cpp_sources::CPP, 100);
}

fn follow_histories(project: &'static Project, usual_steps: u64) {
    let setting = |name, default| env::var(name).map_or(default, |value| value.parse().expect(name));
    let (steps, first_seed) = (setting("SPVC_HISTORY_STEPS", usual_steps), setting("SPVC_HISTORY_SEED", 1));
    let mut tally = Tally::default();
    for (seed, done) in (first_seed..).zip((0..steps).step_by(STEPS_IN_A_HISTORY as usize)) {
        follow(project, seed, STEPS_IN_A_HISTORY.min(steps - done), &mut tally);
    }
    println!("{steps} steps: {tally:?}");
    let rarest = tally.with_modules.min(tally.with_errors).min(tally.from_cache);
    assert!(rarest >= steps / STEPS_IN_A_HISTORY, "the histories have lost their variety: {tally:?}");
}
