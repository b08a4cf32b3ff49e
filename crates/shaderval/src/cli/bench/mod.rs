//! `shaderval bench`: times a user's own shaders, on one thread.

mod peers;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;
use shaderval_engine::Phase;

use shaderval_core::Checker;
use shaderval_project::disk::{cannot_read, setup};
use shaderval_project::{Gate, Origin, Planned};

use super::arguments::{ListFormat, Survey};
use super::terminal::{Outcome, Status, counted, print};

const ROUNDS: usize = 3;

#[derive(Clone, Copy, Default, Serialize)]
struct Size {
    files: u64,
    bytes: u64,
    functions: u64,
}

#[derive(Serialize)]
struct Row {
    name: String,
    seconds: f64,
    megabytes_per_second: f64,
    functions_per_second: f64,
}

impl Row {
    fn new(name: impl Into<String>, time: Duration, size: Size) -> Self {
        let seconds = time.as_secs_f64().max(1e-9);
        Self {
            name: name.into(),
            seconds,
            megabytes_per_second: size.bytes as f64 / 1e6 / seconds,
            functions_per_second: size.functions as f64 / seconds,
        }
    }
}

/// The least of some rounds.
fn least(mut round: impl FnMut() -> Outcome<Duration>) -> Outcome<Duration> {
    (0..ROUNDS).try_fold(Duration::MAX, |least, _| Ok(least.min(round()?)))
}

/// One run as `check` makes it, but for the report. Also returns the number of functions that it met.
fn run_once(gate: &Gate, files: &[&Planned], folder: Option<&Path>) -> Outcome<(Duration, u64)> {
    let start = Instant::now();
    let mut functions = 0;
    let mut setup = setup(gate);
    if let Some(folder) = folder {
        setup = setup.cache(folder);
    }
    let checker = Checker::new(setup.clone());
    let worker = checker.worker();
    for Planned { input, options, .. } in files {
        let report = input.check(&worker, options).map_err(|error| cannot_read(&input.path, &error))?;
        functions += u64::from(report.engine().functions);
    }
    setup.save().map_err(|error| error.to_string())?;
    Ok((start.elapsed(), functions))
}

/// The time of each step of a cold run, in order.
fn phases(gate: &Gate, files: &[&Planned]) -> Outcome<Vec<(&'static str, Duration)>> {
    let worker = Checker::new(setup(gate)).worker();
    let mut totals = Vec::<(&str, Duration)>::new();
    for Planned { input, options, .. } in files {
        let mut start = Instant::now();
        let mut lap = |name| {
            let position = totals.iter().position(|(phase, _)| *phase == name).unwrap_or_else(|| {
                totals.push((name, Duration::ZERO));
                totals.len() - 1
            });
            totals[position].1 += std::mem::replace(&mut start, Instant::now()).elapsed();
        };
        let bytes = input.read().map_err(|error| cannot_read(&input.path, &error))?;
        lap("read");
        let _ = worker.ask(&input.path, input.hint, bytes, options, |db, file| {
            let steps =
                [("parse", Phase::Parse), ("resolve", Phase::Resolve), ("functions", Phase::Functions)];
            for (name, phase) in steps {
                db.language_of(file).map(|language| language.run_until(db, file, phase));
                lap(name);
            }
            db.report(file);
            lap("entry points and report");
        });
    }
    Ok(totals)
}

fn measure(gate: &Gate, files: &[&Planned]) -> Outcome<(Size, Vec<Row>)> {
    let bytes =
        files.iter().map(|file| file.input.path.metadata().map_or(0, |metadata| metadata.len())).sum();
    let scratch = tempfile::tempdir().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
    let cache = scratch.path().join("cache");
    let size = Size { files: files.len() as u64, bytes, functions: run_once(gate, files, Some(&cache))?.1 };
    let mut rows = vec![Row::new("cold", least(|| Ok(run_once(gate, files, None)?.0))?, size)];
    rows.extend(
        phases(gate, files)?.into_iter().map(|(name, time)| Row::new(format!("cold: {name}"), time, size)),
    );
    rows.push(Row::new("warm", least(|| Ok(run_once(gate, files, Some(&cache))?.0))?, size));
    rows.extend(peers::time(files, scratch.path()).map(|(name, time)| Row::new(name, time, size)));
    Ok((size, rows))
}

pub fn run(arguments: &Survey) -> Outcome {
    let plan = arguments.plan()?;
    if let Some(error) =
        plan.errors.first().cloned().or(plan.files.is_empty().then(|| "no shader found".into()))
    {
        return Err(error);
    }
    // A peer takes only some formats, so each is measured apart.
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for file @ Planned { input, .. } in plan.asked() {
        if input.origin == Origin::Stdin {
            return Err("`bench` reads each file several times, so not standard input".into());
        }
        groups.entry(input.format().map_or("other", |format| format.extension())).or_default().push(file);
    }
    for (format, files) in groups {
        let (size, rows) = measure(&plan.gate, &files)?;
        print(&match arguments.format {
            ListFormat::Json => {
                format!("{}\n", serde_json::json!({ "format": format, "size": size, "runs": rows }))
            }
            ListFormat::Human => table(format, size, &rows),
        })?;
    }
    Ok(Status::Valid)
}

fn table(format: &str, size: Size, rows: &[Row]) -> String {
    let files = counted(size.files, "file");
    let functions = counted(size.functions, "function");
    let mut text = format!("{format}: {files}, {:.1} MB, {functions}; one thread\n", size.bytes as f64 / 1e6);
    let _ = writeln!(text, "{:36}{:>12}{:>10}{:>14}{:>12}", "", "ms", "MB/s", "functions/s", "÷ cold");
    for Row { name, seconds, megabytes_per_second: speed, functions_per_second: rate } in rows {
        let name = name.replace("cold: ", "  ");
        let ratio = seconds / rows[0].seconds;
        let _ = writeln!(text, "  {name:34}{:>12.1}{speed:>10.1}{rate:>14.0}{ratio:>12.2}", seconds * 1e3);
    }
    text
}
