//! How text looks where it is going.

use anstyle::AnsiColor;
use policy_core::Verdict;

#[derive(Clone, Copy)]
pub struct Style {
    /// A person reads this, and gets more than a script does.
    pub terminal: bool,
    pub colour: bool,
}

#[derive(Clone, Copy)]
pub enum Tone {
    Plain,
    Good,
    Doubtful,
    Bad,
    Heading,
}

impl Style {
    pub const PLAIN: Self = Self {
        terminal: false,
        colour: false,
    };

    pub fn paint(self, tone: Tone, text: &str) -> String {
        if !self.colour {
            return text.to_owned();
        }
        let style = match tone {
            Tone::Plain => anstyle::Style::new(),
            Tone::Good => AnsiColor::Green.on_default().bold(),
            Tone::Doubtful => AnsiColor::Yellow.on_default().bold(),
            Tone::Bad => AnsiColor::Red.on_default().bold(),
            Tone::Heading => anstyle::Style::new().bold(),
        };
        format!("{style}{text}{style:#}")
    }
}

impl From<Verdict> for Tone {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ready => Self::Good,
            Verdict::NotReady => Self::Doubtful,
            Verdict::Failed | Verdict::NotRun => Self::Bad,
        }
    }
}
