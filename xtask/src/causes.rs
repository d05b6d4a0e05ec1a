//! The docs' page of causes and reasons.

use policy_core::{
    Audience, Class, Decision, Detail, Explanation, Fix, Healing, Kind, Reason, Severity, Treatment,
};

const INTRODUCTION: &str = "<!-- Generated from the core by `cargo xtask codegen`. -->
# Causes and reasons

Look up a name from a report here, or with `inferprobe explain NAME`. A **cause** says what happened, and its
**class** whether that can heal. A [**reason**](#reasons) says it more exactly, and a [**fix**](#fixes) what to change.
[Replies](replies.md) tells how a response gets them. The next steps below name flags; in Node and for a targets file
they name options and fields.
";

pub fn page() -> String {
    let all = Explanation::all(Audience::Cli);
    let of_kind = |kind| all.iter().filter(move |one| one.kind == kind);
    let mut page = INTRODUCTION.to_owned();
    for &class in Class::ALL {
        let causes = of_kind(Kind::Cause).filter(|cause| cause.class == Some(class));
        page += &section(
            &format!("Class `{}`", class.name()),
            class.meaning(),
            ["Cause", "Meaning", "`smoke`", "`wait`", "Fix", "Next step"],
            causes.map(cause_row),
        );
    }
    page += &section(
        "Reasons",
        &reasons_introduction(),
        [
            "Reason",
            "Meaning",
            "Fix",
            "Next step",
            "Known in the words of",
        ],
        Detail::ALL
            .iter()
            .zip(of_kind(Kind::Reason))
            .map(|(&detail, words)| reason_row(detail.into(), words)),
    );
    page += &section(
        "Defects",
        &defects_introduction(),
        ["Defect", "Meaning", "Effect", "Next step"],
        of_kind(Kind::Defect).map(defect_row),
    );
    page += &section(
        "Fixes",
        "A report's `fix` is that of its reason, or else of its cause.",
        ["Fix", "What to change"],
        Fix::ALL
            .iter()
            .map(|fix| [code(fix.name()), fix.meaning().into()]),
    );
    page += &section(
        "Decisions",
        "Each attempt in a report carries the policy's `decision`.",
        ["Decision", "Verdict", "Meaning"],
        Decision::ALL.iter().copied().map(decision_row),
    );
    page += &section(
        "Warnings",
        "A warning leaves the verdict as it is.",
        ["Warning", "Meaning"],
        of_kind(Kind::Warning).map(|warning| [name(warning), warning.meaning.into()]),
    );
    page
}

fn reasons_introduction() -> String {
    let mut text =
        "A reason is retried as its cause is, unless it bears one of these marks:\n".to_owned();
    for &healing in Healing::ALL {
        if let Some(mark) = mark(healing) {
            text += &format!("\n- {mark} {}", healing.meaning());
        }
    }
    text
}

fn defects_introduction() -> String {
    let mut text = "A defect is a departure from an API that breaks a common client; see [Agents](agents.md). \
        It is the `reason` of a probe that it fails, and else a warning. Each has one of these effects:\n"
        .to_owned();
    for severity in Severity::ALL {
        text += &format!("\n- {}: {}", code(severity.name()), severity.meaning());
    }
    text
}

fn mark(healing: Healing) -> Option<&'static str> {
    match healing {
        Healing::AsCause => None,
        Healing::NeedsPerson => Some("*Needs a person.*"),
        Healing::WhileWaiting => Some("*Awaited.*"),
    }
}

fn cause_row(cause: &Explanation) -> [String; 6] {
    let [smoke, wait] = [cause.smoke, cause.wait].map(|does| does.map_or("", Treatment::meaning));
    [
        name(cause),
        cause.meaning.into(),
        smoke.into(),
        wait.into(),
        fix(cause),
        hint(cause),
    ]
}

fn reason_row(reason: Reason, words: &Explanation) -> [String; 5] {
    let meaning = match mark(reason.healing()) {
        Some(mark) => format!("{} {mark}", words.meaning),
        None => words.meaning.into(),
    };
    [
        name(words),
        meaning,
        fix(words),
        hint(words),
        reason.providers().join(", "),
    ]
}

fn defect_row(defect: &Explanation) -> [String; 4] {
    let effect = defect.severity.map(|severity| code(severity.name()));
    [
        name(defect),
        defect.meaning.into(),
        effect.unwrap_or_default(),
        hint(defect),
    ]
}

fn decision_row(decision: Decision) -> [String; 3] {
    let verdict = decision.verdict().map(|verdict| code(verdict.name()));
    let verdict = verdict.unwrap_or("the run goes on".into());
    [code(decision.name()), verdict, decision.meaning().into()]
}

fn name(explanation: &Explanation) -> String {
    explanation.name.map_or_default(code)
}

fn fix(explanation: &Explanation) -> String {
    explanation.fix.map(Fix::name).map_or_default(code)
}

fn hint(explanation: &Explanation) -> String {
    explanation.hint.clone().unwrap_or_default()
}

fn code(text: &str) -> String {
    format!("`{text}`")
}

fn section<const N: usize>(
    title: &str,
    introduction: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let mut text = format!("\n## {title}\n\n{introduction}\n\n");
    text += &format!("| {} |\n|{}\n", columns.join(" | "), "---|".repeat(N));
    for row in rows {
        let cells = row.map(|cell| cell.replace('|', "\\|"));
        text += &format!("| {} |\n", cells.join(" | "));
    }
    text
}
