//! `shaderval init`.

use shaderval_project::init::{Certainty, write_configuration};

use super::terminal::{Outcome, Status, print, say};

pub fn run() -> Outcome {
    let draft = write_configuration()?;
    draft.errors.iter().for_each(|error| say("warning", error));
    for (certainty, label) in [(Certainty::Found, "found"), (Certainty::Guessed, "guessed")] {
        for remark in draft.remarks(certainty) {
            print(&format!("{label}: {remark}\n"))?;
        }
    }
    print("wrote shaderval.toml; now run `shaderval check .`\n").map(|()| Status::Valid)
}
