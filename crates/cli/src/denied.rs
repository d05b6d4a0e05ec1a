//! `denied`.

use policy_core::{InputError, Millis, denial::DenialCheck};
use prober::Authorities;

use crate::{
    Exit,
    args::Denied,
    format::json_line,
    options::{as_flag, environment},
    output::print,
    signal::until_signal,
};

pub fn run(args: &Denied) -> Exit {
    let mut check = DenialCheck::new(
        &args.url,
        args.direct,
        args.cacert.as_deref(),
        &environment(),
    )
    .map_err(as_flag)?;
    check.accept_refused = args.accept_refused;
    check.timeout_ms = match args.timeout {
        Some(Millis(0)) => return Err(InputError::new("--timeout", "must be more than zero")),
        given => given.map_or(check.timeout_ms, |Millis(ms)| ms),
    };
    let authorities = Authorities::new([&check.route]).map_err(|(_, error)| as_flag(error))?;
    let report = match until_signal(prober::check_denial(&check, &authorities))? {
        Ok(report) => report,
        Err(signal) => return Ok(signal),
    };
    let route = report.proxy_variable.map_or("direct".to_owned(), |name| {
        format!("through the proxy in {name}")
    });
    let status = report
        .http_status
        .map(|status| format!(" (HTTP {status})"))
        .unwrap_or_default();
    let (verdict, reason) = (report.verdict.name(), report.reason);
    print(&match args.form.is_json() {
        true => json_line(&report),
        false => format!(
            "{verdict}: {}{status}\nRoute: {route}\n{}\n",
            reason.name(),
            reason.meaning()
        ),
    })?;
    Ok(report.verdict.exit_code())
}
