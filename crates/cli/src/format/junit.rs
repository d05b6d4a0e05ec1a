//! JUnit XML: a test case for each target.

use std::time::Duration;

use policy_core::Verdict;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Row, text};

pub fn document(rows: &[Row]) -> String {
    let mut suite = TestSuite::new("inferprobe");
    suite.add_test_cases(rows.iter().map(case));
    let mut document = Report::new("inferprobe");
    document.add_test_suite(suite);
    document.to_string().expect("writing to memory cannot fail")
}

fn case(row: &Row) -> TestCase {
    let status = match row.report {
        Some(report) if report.verdict == Verdict::Ready => TestCaseStatus::success(),
        Some(report) => {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            let cause = report.cause.map_or("interrupted", |cause| cause.name());
            status
                .set_type(cause)
                .set_message(format!("{}: {cause}", report.verdict.name()));
            status.set_description(text::failure(report));
            status
        }
        None => {
            let mut status = TestCaseStatus::skipped();
            status.set_message("interrupted");
            status
        }
    };
    // XML has no way to hold most control characters, and dropping them could merge two names.
    let mut case = TestCase::new(text::printable(row.name), status);
    case.set_classname("inferprobe");
    case.time = row
        .report
        .map(|report| Duration::from_millis(report.elapsed_ms));
    case
}
