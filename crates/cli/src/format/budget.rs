//! A budget and its arithmetic.

use policy_core::{Budget, batch::BatchBudget, format_ms, seconds};

use super::{
    grid::{Cell, grid},
    style::Style,
    words::{count, some_of},
};

const TIMES_SHOWN: usize = 12;

pub fn of_policy(budget: &Budget) -> String {
    labelled([
        ("deadline", format_ms(budget.deadline_ms)),
        ("parent timeout", format_ms(budget.parent_timeout_ms)),
        ("attempts", times(&budget.attempts_ms)),
        ("sleeps", times(&budget.delays_ms)),
        ("worst case", budget.arithmetic.clone()),
    ])
}

pub fn of_targets(budget: &BatchBudget) -> String {
    let BatchBudget {
        rounds,
        concurrency,
        ..
    } = budget;
    let targets = count(budget.targets, "target");
    let longest = seconds(budget.longest_deadline_ms);
    let overhead = seconds(budget.parent_timeout_ms - budget.deadline_ms);
    let total = seconds(budget.parent_timeout_ms);
    labelled([
        ("deadline", format_ms(budget.deadline_ms)),
        ("parent timeout", format_ms(budget.parent_timeout_ms)),
        (
            "rounds",
            format!("{rounds} ({targets}, {concurrency} at once)"),
        ),
        (
            "worst case",
            format!("{rounds} × {longest} + {overhead} = {total} s"),
        ),
    ])
}

fn labelled<const LINES: usize>(lines: [(&str, String); LINES]) -> String {
    let rows = lines.map(|(label, value)| [Cell::plain(label), Cell::plain(value)]);
    grid(&rows, Style::PLAIN)
}

fn times(times: &[u64]) -> String {
    if times.is_empty() {
        return "none".to_owned();
    }
    some_of(times.iter().map(|&ms| format_ms(ms)), TIMES_SHOWN)
}
