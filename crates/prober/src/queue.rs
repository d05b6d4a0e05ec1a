//! The targets that have not started, in the order that saves connections.

use std::collections::{HashMap, VecDeque};

use policy_core::Target;

/// Gives out each index once.
pub(crate) struct Queue {
    /// For each origin, its waiting targets in the list's order.
    lines: Vec<VecDeque<usize>>,
    /// Each target's line.
    line_of: Vec<usize>,
    /// Every target before this one has started.
    first: usize,
    waiting: usize,
}

impl Queue {
    pub(crate) fn new<'a>(targets: &'a [Target]) -> Self {
        let (mut lines, mut known) = (Vec::<VecDeque<usize>>::new(), HashMap::new());
        let join = |(index, target): (usize, &'a Target)| {
            let line = *known.entry(&target.route.origin).or_insert_with(|| {
                lines.push(VecDeque::new());
                lines.len() - 1
            });
            lines[line].push_back(index);
            line
        };
        let line_of = targets.iter().enumerate().map(join).collect();
        Self {
            lines,
            line_of,
            first: 0,
            waiting: targets.len(),
        }
    }

    pub(crate) fn waiting(&self) -> usize {
        self.waiting
    }

    /// The next target on the origin of the one at `beside`, or else the first that waits.
    pub(crate) fn take(&mut self, beside: Option<usize>) -> Option<usize> {
        self.waiting = self.waiting.checked_sub(1)?;
        beside
            .and_then(|index| self.lines[self.line_of[index]].pop_front())
            .or_else(|| {
                while self.lines[self.line_of[self.first]].front() != Some(&self.first) {
                    self.first += 1;
                }
                self.lines[self.line_of[self.first]].pop_front()
            })
    }
}
