//! Showing how far long work has come.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on standard error, drawn only if that is a terminal.
pub fn progress_bar(length: u64, unit: &'static str) -> ProgressBar {
    styled(ProgressBar::new(length), "{wide_bar} {human_pos}/{human_len} {msg}, {eta} left", unit)
}

/// For work whose size is not known beforehand.
pub fn progress_count(unit: &'static str) -> ProgressBar {
    styled(ProgressBar::no_length(), "{human_pos} {msg} in {elapsed}", unit)
}

fn styled(bar: ProgressBar, template: &str, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    bar.with_style(style).with_message(unit).with_finish(ProgressFinish::AndClear)
}

/// Moves the bar, taking its first position for work that an earlier run did.
pub fn advance(bar: &ProgressBar, position: u64) {
    let is_first = bar.position() == 0;
    bar.set_position(position);
    if is_first {
        bar.reset_eta();
    }
}
