//! `shaderval permutations`.

use shaderval_diagnostics::Coverage;
use shaderval_diagnostics::text::printable;

use super::arguments::Permutations;
use super::config::Plan;
use super::{Outcome, Status, print, say, shell_words};

pub fn run(arguments: &Permutations) -> Outcome {
    let plan = Plan::new(&arguments.inputs, &arguments.config, &Default::default(), &Default::default())?;
    let mut errors = plan.errors.clone();
    for (input, settings) in
        plan.asked().iter().filter(|(_, settings)| !settings.options.wesl.permutations.is_empty())
    {
        let path = input.path.to_string_lossy();
        let too_many = |count| {
            format!(
                "its {} permutations are more than `limit` in shaderval.toml allows",
                Coverage::shown(count)
            )
        };
        match shaderval_wgsl::Space::new(&settings.options.wesl)
            .and_then(|space| space.list().map_err(too_many))
        {
            Ok(all) => {
                let line = |flags: &Vec<String>| {
                    format!(
                        "{}\n",
                        printable(&shell_words([&*path].into_iter().chain(flags.iter().map(String::as_str))))
                    )
                };
                print(&all.iter().map(line).collect::<String>())?;
            }
            Err(cause) => errors.push(format!("{path}: {cause}")),
        }
    }
    errors.iter().for_each(|error| say("error", error));
    Ok(if errors.is_empty() { Status::Valid } else { Status::Trouble })
}
