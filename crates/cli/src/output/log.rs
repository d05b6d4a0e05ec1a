//! Standard error while a run lasts: lines, and below them a line of progress on a terminal.

use std::{fmt, time::Duration};

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use policy_core::InputError;

use super::{descriptor::Descriptor, print::error_line};
use crate::{
    background::Background,
    format::{Style, words},
};

const TICK: Duration = Duration::from_millis(120);

/// No method waits for the reader, but for [`Log::written`].
pub struct Log {
    pub style: Style,
    background: Background,
    progress: Option<ProgressBar>,
    shows_status: bool,
}

impl Default for Log {
    fn default() -> Self {
        Self {
            style: Descriptor::STDERR.style(),
            background: Background::default(),
            progress: None,
            shows_status: false,
        }
    }
}

impl Log {
    /// Writes whole lines.
    pub fn write(&self, text: String) {
        if text.is_empty() {
            return;
        }
        let progress = self.progress.clone();
        let write = move || drop(Descriptor::STDERR.write(text.as_bytes()));
        self.background.run(move || match progress {
            Some(progress) => progress.suspend(write),
            None => write(),
        });
    }

    pub fn error(&self, error: &InputError) {
        self.write(error_line(error, self.style));
    }

    /// Shows how much of one endpoint's deadline is left.
    pub fn show_time_left(&mut self, deadline_ms: u64) {
        let deadline = Duration::from_millis(deadline_ms);
        let left = move |state: &ProgressState, line: &mut dyn fmt::Write| {
            let left = deadline.saturating_sub(state.elapsed());
            let _ = line.write_str(&words::countdown(left));
        };
        let style = template("{spinner} {left} left, {wide_msg}").with_key("left", left);
        let spinner = ProgressBar::new_spinner().with_style(style);
        self.show(spinner.with_message("waiting for an answer"));
        self.shows_status = self.progress.is_some();
    }

    /// Shows how many of the targets are done.
    pub fn show_count(&mut self, targets: usize) {
        let style = template("{bar:30} {pos}/{len} targets, {elapsed}");
        self.show(ProgressBar::new(targets as u64).with_style(style));
    }

    fn show(&mut self, progress: ProgressBar) {
        self.hide_progress();
        if self.style.terminal && !progress.is_hidden() {
            self.progress = Some(progress);
            self.update(|progress| progress.enable_steady_tick(TICK));
        }
    }

    /// Whether a person sees what [`Log::set_status`] is told.
    pub fn shows_status(&self) -> bool {
        self.shows_status
    }

    pub fn set_status(&self, status: impl FnOnce() -> String) {
        if self.shows_status {
            let status = status();
            self.update(|progress| progress.set_message(status));
        }
    }

    pub fn count_one(&self) {
        self.update(|progress| progress.inc(1));
    }

    pub fn hide_progress(&mut self) {
        self.shows_status = false;
        if let Some(progress) = self.progress.take() {
            self.background.run(move || progress.finish_and_clear());
        }
    }

    /// Any change may draw, and a terminal that is paused blocks the drawing.
    fn update(&self, change: impl FnOnce(&ProgressBar) + Send + 'static) {
        if let Some(progress) = self.progress.clone() {
            self.background.run(move || change(&progress));
        }
    }

    /// Waits until the reader has taken everything so far.
    pub async fn written(&self) {
        self.background.finished().await;
    }
}

fn template(text: &str) -> ProgressStyle {
    ProgressStyle::with_template(text).expect("the templates are valid")
}
