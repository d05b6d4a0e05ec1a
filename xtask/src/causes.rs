//! The docs' page of causes.

use policy_core::{Audience, Cause, Class, Decision, Explanation, Notice, Treatment, explain};

pub fn page() -> String {
    let mut page = String::from(
        "<!-- Generated from the core by `cargo xtask codegen`. -->\n# Causes\n\n\
         A cause says what happened, its class says whether it can heal, and the policy says whether to retry.\n\
         `inferprobe explain CAUSE` prints the same. [Replies](replies.md) tells how a response gets its cause.\n",
    );
    for &class in Class::ALL {
        page += &format!("\n## Class `{}`\n\n{}\n\n", class.name(), class.meaning());
        page += "| Cause | Meaning | `smoke` | `wait` | Next step |\n|---|---|---|---|---|\n";
        for &cause in Cause::ALL.iter().filter(|cause| cause.class() == class) {
            let Explanation {
                smoke, wait, hint, ..
            } = explain(cause.name(), Audience::Cli).expect("a cause is a name");
            let [smoke, wait] =
                [smoke, wait].map(|treatment| treatment.map_or("", Treatment::meaning));
            page += &format!(
                "| `{}` | {} | {smoke} | {wait} | {} |\n",
                cause.name(),
                cause.meaning(),
                hint.unwrap_or_default()
            );
        }
    }
    page += "\n## Decisions\n\nEach attempt in a report carries the policy's `decision`.\n\n";
    page += "| Decision | Verdict | Reason |\n|---|---|---|\n";
    for decision in Decision::ALL {
        let verdict = decision
            .verdict()
            .map_or("the run goes on".to_owned(), |verdict| {
                format!("`{}`", verdict.name())
            });
        page += &format!(
            "| `{}` | {verdict} | {} |\n",
            decision.name(),
            decision.meaning()
        );
    }
    page += "\n## Warnings\n\n| Warning | Meaning |\n|---|---|\n";
    for warning in Notice::ALL {
        page += &format!("| `{}` | {} |\n", warning.name(), warning.meaning());
    }
    page
}
