//! Asks what an editor would ask about a kernel that is half typed: `cargo run -p spvc-db --example editor`.

use spvc_db::{EditorError, Options, Output, Session};

const PATH: &str = "move.cl";
const TEXT: &str = "\
typedef struct { float3 position; float3 velocity; } Particle;

/// Where a particle is after a time.
float3 moved(Particle particle, float time) { return particle.position + particle.velocity * time; }

kernel void move(global Particle *all) {
    Particle here = all[get_global_id(0)];
    here.position = moved(here, here.";

fn main() -> Result<(), EditorError> {
    let mut session = Session::new();
    session.set_buffer(PATH, Some(TEXT));
    let unit = session.add_unit(PATH, Options::default(), Output::Editor);
    let offset_of = |word| TEXT.rfind(word).expect("the text has the word");

    for diagnostic in &session.compile(unit)?.diagnostics {
        println!("{:?}: {}", diagnostic.severity, diagnostic.message);
    }
    for offer in session.completions(unit, PATH, TEXT.len())? {
        println!("next could come `{}`, a `{}`", offer.name, offer.detail);
    }
    for signature in session.signatures(unit, PATH, TEXT.len())? {
        println!("in the call of `{}`: {}", signature.code, signature.documentation);
    }
    for reference in session.references(unit, PATH, offset_of("position"), &[])? {
        println!("`position` is at the bytes {:?}", reference.span.range);
    }
    if let Some(hover) = session.hover(unit, PATH, offset_of("Particle"))? {
        println!("{}\n{}", hover.code, hover.paragraphs.join("\n"));
    }
    Ok(())
}
