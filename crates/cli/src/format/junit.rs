//! JUnit XML: a test case for each target.

use std::time::Duration;

use policy_core::{Report, Verdict};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{report::failure, row::Row, style::Style, warnings, words::printable};

const SUITE: &str = "inferprobe";

pub fn document(rows: &[Row]) -> String {
    let mut suite = TestSuite::new(SUITE);
    suite.add_test_cases(rows.iter().map(case));
    let mut document = quick_junit::Report::new(SUITE);
    document.add_test_suite(suite);
    document.to_string().expect("writing to memory cannot fail")
}

fn case(row: &Row) -> TestCase {
    // XML has no way to hold most control characters, and dropping them could merge two names.
    let mut case = TestCase::new(printable(row.name()), status(row.report));
    case.set_classname(SUITE);
    case.set_time(Duration::from_millis(row.report.elapsed_ms));
    if !row.report.warnings.is_empty() {
        case.set_system_err(warnings::lines(std::slice::from_ref(row), Style::PLAIN));
    }
    case
}

fn status(report: &Report) -> TestCaseStatus {
    if report.verdict == Verdict::Ready {
        return TestCaseStatus::success();
    }
    // Only a signal ends a run that has neither passed nor failed an attempt.
    let Some(cause) = report.cause else {
        let mut skipped = TestCaseStatus::skipped();
        skipped.set_message("interrupted");
        return skipped;
    };
    let mut message = format!("{}: {}", report.verdict.name(), cause.name());
    message.extend(
        report
            .reason
            .map(|reason| format!(", reason: {}", reason.name())),
    );
    message.extend(report.fix.map(|fix| format!(", fix: {}", fix.name())));
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type(cause.name());
    status.set_message(message);
    status.set_description(failure(report, Style::PLAIN));
    status
}
