//! Standard error: progress, notes, warnings and errors. A failure to write there is ignored.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pathlearn::Unfamiliar;

#[derive(Clone, Copy)]
pub(crate) struct Console {
    pub quiet: bool,
}

impl Console {
    pub fn note(self, text: impl Display) {
        if !self.quiet {
            say("", text);
        }
    }

    pub fn warn(self, text: impl Display) {
        say("warning: ", text);
    }

    /// Warns of unfamiliar cases if there are more than usual, and otherwise notes any.
    pub fn tell_of(self, unfamiliar: &Unfamiliar) {
        if unfamiliar.is_alarming() {
            self.warn(unfamiliar);
        } else if unfamiliar.count > 0 {
            self.note(unfamiliar);
        }
    }

    pub fn error(self, text: impl Display) {
        say("error: ", text);
    }

    /// A bar of `steps`, or a spinner for none. It shows on a terminal only, and clears itself when dropped.
    pub fn progress(self, doing: &'static str, steps: Option<usize>) -> ProgressBar {
        if self.quiet || !io::stderr().is_terminal() {
            return ProgressBar::hidden();
        }
        let (bar, layout) = match steps {
            Some(steps) => (ProgressBar::new(steps as u64), "{spinner} {msg} {bar:30} {pos}/{len} {elapsed}"),
            None => (ProgressBar::new_spinner(), "{spinner} {msg} {elapsed}"),
        };
        let style = ProgressStyle::with_template(layout).expect("the layouts are valid");
        let bar = bar.with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        bar
    }
}

fn say(prefix: &str, text: impl Display) {
    let _ = writeln!(io::stderr(), "{prefix}{}", printable(&crate::flags::respell(&text.to_string())));
}

/// The text with its control characters spelt out, so that it keeps to one line and cannot drive the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}
