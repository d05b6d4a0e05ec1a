//! What goes to standard error while a run lasts: a line for each failed attempt, and progress on a terminal.

use std::{
    collections::HashMap,
    io::{IsTerminal, Write, stderr},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use policy_core::{FIRST_FOLDED, Progress, Target};

use crate::format::text::{attempt_line, printable};

pub struct Log {
    enabled: bool,
    bar: Option<ProgressBar>,
    /// For each target past its tenth attempt, where the repeats of one cause began, and the latest.
    held: HashMap<usize, (u32, Progress)>,
}

impl Log {
    /// `lines` turns on the line for each failed attempt, and `bar` the progress on a terminal.
    pub fn new(lines: bool, bar: bool, targets: Option<usize>) -> Self {
        let bar = (bar && stderr().is_terminal()).then(|| {
            let (bar, template) = match targets {
                Some(count) => (
                    ProgressBar::new(count as u64),
                    "{bar:30} {pos}/{len} targets, {elapsed} {wide_msg}",
                ),
                None => (ProgressBar::new_spinner(), "{spinner} {elapsed} {wide_msg}"),
            };
            bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
            bar.enable_steady_tick(Duration::from_millis(120));
            bar
        });
        Self {
            enabled: lines,
            bar,
            held: HashMap::new(),
        }
    }

    pub fn on_terminal(&self) -> bool {
        self.bar.is_some()
    }

    pub fn status(&self, message: impl FnOnce() -> String) {
        if let Some(bar) = &self.bar {
            bar.set_message(message());
        }
    }

    pub fn attempt(&mut self, index: usize, target: &Target, progress: Progress) {
        if !self.enabled {
            return;
        }
        let first = match self.held.get(&index) {
            Some((first, last)) if last.attempt.cause == progress.attempt.cause => *first,
            _ => {
                self.flush(index, target);
                progress.number
            }
        };
        if progress.attempt.cause.is_some() {
            self.held.insert(index, (first, progress));
        }
        if progress.number < FIRST_FOLDED {
            self.flush(index, target);
        }
    }

    /// A target's run has ended.
    pub fn finished(&mut self, index: usize, target: &Target) {
        self.flush(index, target);
        self.bar.iter().for_each(|bar| bar.inc(1));
    }

    fn flush(&mut self, index: usize, target: &Target) {
        if let Some((first, last)) = self.held.remove(&index) {
            let name = target
                .name
                .as_deref()
                .map(|name| format!("{}: ", printable(name)))
                .unwrap_or_default();
            self.line(&format!(
                "{name}{}",
                attempt_line(first, &last, target.policy.attempts())
            ));
        }
    }

    pub fn line(&self, text: &str) {
        self.aside(|| drop(stderr().write_all(format!("{text}\n").as_bytes())));
    }

    /// Takes the progress off the terminal while `write` runs.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn close(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
