//! The core for other languages: JSON in, JSON out.
//!
//! The addon, the WASM module and the command-line tool all come through here, so they cannot
//! differ in what they accept or in how they refuse the rest.

use serde::Serialize;

use crate::{
    Decision, Env, Explanation, FromJson, Head, InputError, Json, Policy, PolicyInput, Probe,
    Route, Step, Target, Trust, Warning,
    batch::{self, Overrides, Targets},
    classify, curl, explain,
    input::{ensure, expected, read},
    parse_json, parse_pasted, sandbox, simulate, sweep, to_json,
};

/// A call's arguments: a JSON array, in which a missing value is null.
struct Arguments<'a>(Vec<Json<'a>>);

impl<'a> Arguments<'a> {
    fn new(text: &'a str) -> Result<Self, InputError> {
        if let Json::Array(values) = parse_json(text)? {
            Ok(Self(values))
        } else {
            Err(expected("a list"))
        }
    }

    fn get<T: FromJson>(&self, index: usize, name: &str) -> Result<T, InputError> {
        read(self.0.get(index).unwrap_or(&Json::Null), name)
    }

    fn or_default<T: FromJson + Default>(&self, index: usize, name: &str) -> Result<T, InputError> {
        self.get(index, name).map(Option::unwrap_or_default)
    }

    fn policy(&self, index: usize) -> Result<Policy, InputError> {
        PolicyInput::resolve(self.get::<Option<_>>(index, "policy")?.as_ref())
    }
}

/// Calls one of the pure functions by name.
pub fn call(name: &str, arguments: &str) -> Result<String, InputError> {
    let args = Arguments::new(arguments)?;
    let text = |index, name| args.get::<String>(index, name);
    Ok(match name {
        "budget" => to_json(&args.policy(0)?.budget()),
        "budgetAll" => {
            let policies = args
                .get::<Targets>(0, "")?
                .policies(&Overrides::default())?;
            let asked = batch::concurrency(args.get(1, "concurrency")?)?;
            let free_files = args.get::<Option<u64>>(2, "")?.unwrap_or(u64::MAX);
            to_json(&batch::budget(
                &policies,
                batch::affordable(asked, free_files),
            ))
        }
        "classify" => to_json(&classify(&args.get(0, "")?, &args.or_default(1, "")?)?),
        "classifyText" => to_json(&classify(
            &parse_pasted(&text(0, "text")?)?,
            &args.or_default(1, "")?,
        )?),
        "explain" => to_json(&explain(&text(0, "cause")?)?),
        "causes" => to_json(&Explanation::all()),
        "explainDecision" => to_json(&args.get::<Decision>(0, "decision")?.meaning()),
        "simulate" => to_json(&simulate(
            &args.policy(0)?,
            &args.or_default(1, "scenario")?,
        )?),
        "sweep" => to_json(&sweep(
            &args.policy(0)?,
            &args.get(1, "outage")?,
            &args.get::<Vec<u32>>(2, "lengthsMs")?,
        )?),
        "request" => {
            let target = &targets(arguments, false)?.0[0];
            to_json(&(Request::of(target), target.ask.body()))
        }
        "sandboxCommand" => to_json(&sandbox::command(
            &args.get(0, "")?,
            &args.or_default(1, "")?,
        )?),
        "readReport" => to_json(&sandbox::read_report(&args.get(0, "")?)),
        "parseReport" => to_json(&sandbox::parse_report(&text(0, "text")?)?),
        "curlBoundary" => to_json(&curl::boundary()),
        "wholeNumber" => to_json(&args.get::<u32>(0, &text(1, "")?)?),
        "totalBackoff" => to_json(&curl::total_backoff(
            args.get(0, "attempts")?,
            args.get(1, "delaySeconds")?,
        )?),
        _ => return Err(InputError::new("", "no such function")),
    })
}

/// Resolves the arguments `[options, env]` or, if `many`, `[targets, env, concurrency]`.
pub fn targets(arguments: &str, many: bool) -> Result<(Vec<Target>, u32), InputError> {
    let args = Arguments::new(arguments)?;
    let env: Env = args.or_default(1, "env")?;
    if !many {
        return Ok((vec![Target::resolve(&args.get(0, "")?, &env)?], 1));
    }
    let targets = args
        .get::<Targets>(0, "")?
        .resolve(&Overrides::default(), &env)?;
    Ok((targets, batch::concurrency(args.get(2, "concurrency")?)?))
}

/// What every attempt of a probe sends, and by which way. It holds secrets.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "codegen", derive(ts_rs::TS), ts(rename = "ProbeRequest"))]
pub struct Request {
    /// The URL to POST to.
    url: String,
    /// The headers to send.
    headers: Vec<crate::Header>,
    /// The way there.
    route: Route,
    /// The part of an attempt that may go to opening its connection.
    connect_timeout_ms: u64,
}

impl Request {
    fn of(target: &Target) -> Self {
        let (url, headers, route) = (
            target.url.clone(),
            target.headers.clone(),
            target.route.clone(),
        );
        Self {
            url,
            headers,
            route,
            connect_timeout_ms: target.policy.connect_timeout_ms,
        }
    }
}

/// A [`Probe`] for a driver in another language.
pub struct Machine {
    request: Request,
    probe: Probe,
}

impl Machine {
    /// One machine for each of [`targets`].
    pub fn open(arguments: &str, many: bool, seed: u32) -> Result<Vec<Self>, InputError> {
        let targets = targets(arguments, many)?.0;
        let open = |(target, index)| Self {
            request: Request::of(target),
            probe: Probe::new(target, seed.wrapping_add(index)),
        };
        Ok(targets.iter().zip(0..).map(open).collect())
    }

    /// Calls a method by name. Each `handle_*` answers with the time until which to read on.
    pub fn call(&mut self, name: &str, now: f64, arguments: &str) -> Result<String, InputError> {
        let (args, now, probe) = (Arguments::new(arguments)?, time(now)?, &mut self.probe);
        match name {
            "request" => return Ok(to_json(&self.request)),
            "poll" => {
                let step = probe.poll(now);
                let body = matches!(step, Step::Send { .. }).then(|| probe.request_body());
                return Ok(to_json(&(step, body)));
            }
            "progress" => return Ok(to_json(&probe.take_progress())),
            "head" => {
                let headers = args.or_default::<Env>(1, "headers")?.0;
                probe.handle_head(
                    now,
                    Head {
                        status: args.get(0, "status")?,
                        headers,
                        tunnel: args.get(2, "tunnel")?,
                        unix_ms: args.get(3, "unixMs")?,
                    },
                );
            }
            "end" => probe.handle_end(now),
            "fault" => {
                probe.handle_fault(now, args.get(0, "fault")?, args.or_default(1, "atProxy")?)
            }
            "unusableCacert" => return Err(Trust::unusable(args.get(0, "")?)),
            "unreadableCa" => probe.warn(Warning::CaSourceUnreadable),
            _ => return Err(InputError::new("", "no such method")),
        }
        Ok(to_json(&probe.read_until()))
    }

    /// Passes body bytes in, and says until when to read on.
    pub fn body(&mut self, now: f64, bytes: &[u8]) -> Result<Option<f64>, InputError> {
        self.probe.handle_body(time(now)?, bytes);
        Ok(self.probe.read_until().map(|until| until as f64))
    }
}

fn time(now: f64) -> Result<u64, InputError> {
    ensure(
        (0.0..=u32::MAX.into()).contains(&now),
        "now",
        "expected the milliseconds since the run began",
    )?;
    Ok(now as u64)
}
