//! `shaderval permutations`.

use shaderval_diagnostics::Coverage;
use shaderval_diagnostics::text::printable;
use shaderval_options::WeslOptions;
use shaderval_project::Planned;

use super::arguments::{OptionFlags, Permutations, SeverityFlags};
use super::terminal::{Outcome, Status, print, say, shell_words};

/// A line for each permutation of one root.
fn lines(path: &str, options: &WeslOptions) -> Outcome<String> {
    let too_many = |count| {
        format!("its {} permutations are more than `limit` in shaderval.toml allows", Coverage::shown(count))
    };
    let permutations = shaderval_wgsl::Space::new(options)?.list().map_err(too_many)?;
    let line = |flags: &Vec<String>| {
        let words = shell_words([path].into_iter().chain(flags.iter().map(String::as_str)));
        format!("{}\n", printable(&words))
    };
    Ok(permutations.iter().map(line).collect())
}

pub fn run(arguments: &Permutations) -> Outcome {
    let plan =
        arguments.inputs.plan(&arguments.config.with(&OptionFlags::default(), &SeverityFlags::default()))?;
    let mut errors = plan.errors.clone();
    for Planned { input, options, .. } in plan.asked() {
        if options.engine().wesl.permutations.is_empty() {
            continue;
        }
        let path = input.path.to_string_lossy();
        match lines(&path, &options.engine().wesl) {
            Ok(lines) => print(&lines)?,
            Err(cause) => errors.push(format!("{path}: {cause}")),
        }
    }
    errors.iter().for_each(|error| say("error", error));
    Ok(if errors.is_empty() { Status::Valid } else { Status::Trouble })
}
