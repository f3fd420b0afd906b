//! `spvc build`, and `spvc check`, which is a build with no output folder.

use std::time::Instant;

use crate::arguments::Arguments;
use crate::build::Builder;

pub fn run(arguments: &Arguments) -> ! {
    let start = Instant::now();
    let mut builder = Builder::new(arguments);
    builder.replan();
    builder.compile().expect("nothing cancels this build");
    let mut rebuild = builder.publish(start);
    rebuild.add_problems(builder.save_manifest());
    // The modules are in place, whether or not anyone is left to read the events.
    let _ = builder.report(&rebuild);
    builder.cache_all();
    builder.status(&rebuild).exit()
}
