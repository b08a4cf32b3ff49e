//! Validates shaders with each release of naga, with every capability on.
//!
//! `naga-releases LIST`. A line of LIST is a shader as a JSON string. It answers each with a line: a JSON object that
//! has, for each release, the error or `null`. A release that panics is left out.

use std::collections::BTreeMap;
use std::error::Error;
use std::panic::catch_unwind;
use std::{fs, iter, panic, thread};

/// naga recurses along expressions.
const STACK_BYTES: usize = 256 << 20;

fn first_cause(error: &dyn Error) -> String {
    iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}

macro_rules! judge {
    ($naga:ident) => {
        |text| {
            use $naga::valid::{Capabilities, ValidationFlags, Validator};
            let module = $naga::front::wgsl::parse_str(text).map_err(|error| error.to_string())?;
            let validated = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
            validated.map(drop).map_err(|error| first_cause(&error))
        }
    };
}

type Judge = fn(&str) -> Result<(), String>;

const RELEASES: [(u8, Judge); 5] =
    [(27, judge!(naga27)), (28, judge!(naga28)), (29, judge!(naga29)), (30, judge!(naga30)), (31, judge!(naga31))];

fn answer(list: &str) -> serde_json::Result<()> {
    for line in list.lines() {
        let text: String = serde_json::from_str(line)?;
        let verdict = |&(release, judge): &(u8, Judge)| Some((release, catch_unwind(|| judge(&text)).ok()?.err()));
        let verdicts: BTreeMap<_, _> = RELEASES.iter().filter_map(verdict).collect();
        println!("{}", serde_json::to_string(&verdicts)?);
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let list = fs::read_to_string(std::env::args().nth(1).ok_or("name a list of shaders")?)?;
    panic::set_hook(Box::new(|_| {}));
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || answer(&list))?;
    Ok(worker.join().map_err(|_| "the peer failed")??)
}
