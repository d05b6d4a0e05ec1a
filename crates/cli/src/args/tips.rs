//! What people type from the habit of other tools, and what does the same here.

use clap::Command;

pub const FIRST_COMMANDS: &str = "'inferprobe discover URL' finds the settings for an endpoint, and
       'inferprobe check URL --model MODEL' asks it once";

pub const KEY_IS_NO_ARGUMENT: &str = "an API key is never an argument: set INFERPROBE_API_KEY, or use --api-key-env or --api-key-file";

struct Tip {
    typed: &'static [&'static str],
    advice: &'static str,
}

/// A tip that is only given where the flag that it leads to exists.
struct FlagTip {
    /// The long name of that flag, or the name of an argument.
    leads_to: &'static str,
    typed: &'static [&'static str],
    advice: &'static str,
}

const COMMANDS: &[Tip] = &[
    Tip {
        typed: &["list", "ls", "list-models", "tags"],
        advice: "'inferprobe models URL' lists the models",
    },
    Tip {
        typed: &[
            "probe", "test", "ping", "run", "smoke", "health", "status", "verify",
        ],
        advice: "'inferprobe check URL --model MODEL' asks an endpoint once",
    },
    Tip {
        typed: &["agent"],
        advice: "'inferprobe check URL --model MODEL --agent' finds out whether an agent will work",
    },
    Tip {
        typed: &["watch", "poll", "until"],
        advice: "'inferprobe wait URL --model MODEL' asks until the endpoint answers",
    },
    Tip {
        typed: &["version", "-v"],
        advice: "'inferprobe --version' prints the version",
    },
];

const FLAGS: &[FlagTip] = &[
    FlagTip {
        leads_to: "deadline",
        typed: &[
            "--timeout",
            "-t",
            "--max-time",
            "--time",
            "--max-wait",
            "--wait-timeout",
        ],
        advice: "--deadline TIME limits the whole run, and --attempt-timeout TIME one attempt",
    },
    FlagTip {
        leads_to: "attempts",
        typed: &[
            "--retry",
            "--retries",
            "--max-retries",
            "--tries",
            "--count",
            "--no-retry",
            "-n",
            "-r",
        ],
        advice: "--attempts N sets how often to try, the first time included",
    },
    FlagTip {
        leads_to: "delay",
        typed: &["--interval", "--sleep", "--retry-delay", "--period"],
        advice: "--delay TIME sets the sleep between attempts",
    },
    FlagTip {
        leads_to: "deadline",
        typed: &["--wait", "--watch", "-w"],
        advice: "'inferprobe wait URL' or --policy wait asks until the endpoint answers",
    },
    FlagTip {
        leads_to: "format",
        typed: &["--json", "--jsonl", "-j", "--output-format", "-f"],
        advice: "--format json prints JSON",
    },
    FlagTip {
        leads_to: "targets",
        typed: &["--junit", "--xml", "--prometheus", "--metrics"],
        advice: "use --format junit or --format prometheus",
    },
    FlagTip {
        leads_to: "dump-body",
        typed: &[
            "-v",
            "--verbose",
            "--debug",
            "--trace",
            "-i",
            "--include",
            "--raw",
        ],
        advice: "--format json gives every attempt, and --dump-body - shows the server's own reply",
    },
    FlagTip {
        leads_to: "output",
        typed: &["-q", "--quiet", "-s", "--silent"],
        advice: "the exit code holds the verdict, so --format json --output /dev/null prints nothing",
    },
    FlagTip {
        leads_to: "cacert",
        typed: &[
            "-k",
            "--insecure",
            "--no-verify",
            "--skip-verify",
            "--no-check-certificate",
            "--insecure-skip-tls-verify",
        ],
        advice: "certificates are always checked, and --cacert FILE trusts a server's own or its authority's; an API key goes in INFERPROBE_API_KEY",
    },
    FlagTip {
        leads_to: "cacert",
        typed: &[
            "--ca",
            "--ca-cert",
            "--ca-file",
            "--cafile",
            "--ca-bundle",
            "--capath",
        ],
        advice: "--cacert FILE adds certificate authorities",
    },
    FlagTip {
        leads_to: "api-key-env",
        typed: &[
            "--api-key",
            "--apikey",
            "--api_key",
            "--token",
            "--api-token",
            "--bearer",
            "--password",
            "--secret",
        ],
        advice: KEY_IS_NO_ARGUMENT,
    },
    FlagTip {
        leads_to: "header-env",
        typed: &["-H", "--header", "--headers"],
        advice: "--header-env NAME=VAR sends a header whose value is in a variable; a key goes in INFERPROBE_API_KEY",
    },
    FlagTip {
        leads_to: "url",
        typed: &[
            "--url",
            "-u",
            "--base-url",
            "--base_url",
            "--api-base",
            "--endpoint",
            "--host",
            "--port",
            "-p",
            "--server",
        ],
        advice: "the URL needs no flag: put it after the command, as in 'inferprobe check localhost:8080'",
    },
    FlagTip {
        leads_to: "url",
        typed: &["-x", "--proxy", "--noproxy", "--no-proxy"],
        advice: "a proxy comes from the variables HTTPS_PROXY, HTTP_PROXY and NO_PROXY",
    },
    FlagTip {
        leads_to: "url",
        typed: &["-L", "--location", "--follow"],
        advice: "redirects are never followed, since the key would go along; give the final URL",
    },
    FlagTip {
        leads_to: "address",
        typed: &["--resolve", "--connect-to", "--ip"],
        advice: "--address IP connects there, and keeps the URL's name for TLS and Host",
    },
    FlagTip {
        leads_to: "extra-body",
        typed: &["-d", "--data", "--body", "--prompt", "--temperature"],
        advice: "the prompt is fixed; --extra-body JSON adds fields to the request",
    },
    FlagTip {
        leads_to: "min-context",
        typed: &[
            "--context",
            "--ctx",
            "--ctx-size",
            "--num-ctx",
            "--context-length",
        ],
        advice: "--min-context N requires a context window of N tokens",
    },
    FlagTip {
        leads_to: "all-models",
        typed: &["--all", "-a", "--models"],
        advice: "--all-models probes every listed model, and --all-models='qwen*' some of them",
    },
    FlagTip {
        leads_to: "targets",
        typed: &["--config", "-c", "--file"],
        advice: "--targets FILE reads a list of endpoints, and --policy FILE a retry policy",
    },
    FlagTip {
        leads_to: "concurrency",
        typed: &["--parallel", "--jobs", "--workers", "--threads"],
        advice: "--concurrency N sets how many targets are probed at once",
    },
    FlagTip {
        leads_to: "api",
        typed: &["--provider", "--anthropic", "--openai"],
        advice: "--api takes chat or responses for OpenAI's APIs, and messages for Anthropic's",
    },
    FlagTip {
        leads_to: "format",
        typed: &["--color", "--colour", "--no-color", "--no-colour"],
        advice: "NO_COLOR=1 turns colour off, and CLICOLOR_FORCE=1 turns it on",
    },
];

const VALUES: &[FlagTip] = &[
    FlagTip {
        leads_to: "api",
        typed: &["anthropic", "claude", "anthropic-messages"],
        advice: "Anthropic's API is --api messages",
    },
    FlagTip {
        leads_to: "api",
        typed: &[
            "openai",
            "completions",
            "chat-completions",
            "chat/completions",
            "openai-completions",
            "openai-responses",
        ],
        advice: "OpenAI's APIs are --api chat, for Chat Completions, and --api responses",
    },
    FlagTip {
        leads_to: "api",
        typed: &[
            "ollama",
            "vllm",
            "llama.cpp",
            "llamacpp",
            "litellm",
            "openrouter",
            "azure",
            "gemini",
        ],
        advice: "that server speaks --api chat, which is the default; 'inferprobe discover URL' tries each API",
    },
    FlagTip {
        leads_to: "auth",
        typed: &["basic"],
        advice: "for Basic authentication, put USER:PASSWORD@ in the URL",
    },
    FlagTip {
        leads_to: "format",
        typed: &["jsonl", "ndjson", "yaml", "csv"],
        advice: "--format json prints one line of JSON for each result",
    },
    FlagTip {
        leads_to: "format",
        typed: &["xml"],
        advice: "check and wait write XML with --format junit",
    },
];

pub fn for_command(typed: &str) -> Option<&'static str> {
    let tip = COMMANDS.iter().find(|tip| tip.typed.contains(&typed));
    let looks_like_url = typed.contains([':', '.', '/']) || typed == "localhost";
    tip.map(|tip| tip.advice)
        .or(looks_like_url.then_some(FIRST_COMMANDS))
}

pub fn for_flag(typed: &str, command: &Command) -> Option<&'static str> {
    let fits = |tip: &&FlagTip| tip.typed.contains(&typed) && takes(command, tip.leads_to);
    FLAGS.iter().find(fits).map(|tip| tip.advice)
}

/// `flag` is as the help spells it: `--api <API>`.
pub fn for_value(flag: &str, typed: &str) -> Option<&'static str> {
    let name = flag.trim_start_matches('-').split(' ').next()?;
    let typed = typed.to_ascii_lowercase();
    let fits = |tip: &&FlagTip| tip.leads_to == name && tip.typed.contains(&typed.as_str());
    let may_be_a_key = name == "auth" && typed.len() > 16;
    VALUES
        .iter()
        .find(fits)
        .map(|tip| tip.advice)
        .or(may_be_a_key.then_some(KEY_IS_NO_ARGUMENT))
}

/// For a word that is no flag, where the command has no place left for one.
pub fn for_stray_word(typed: &str, command: &Command) -> Option<&'static str> {
    if typed.starts_with("sk-") && takes(command, "api-key-env") {
        Some(KEY_IS_NO_ARGUMENT)
    } else if typed.contains("://") && takes(command, "targets") {
        Some(
            "one URL is taken; --targets FILE takes a list, and a model is named with --model MODEL",
        )
    } else if typed.contains('*') && takes(command, "all-models") {
        Some("a pattern is joined to its flag: --all-models='qwen*'")
    } else if takes(command, "model") {
        Some("only the URL stands alone; name the model with --model MODEL")
    } else if takes(command, "url") {
        Some("this command takes one URL, and no model")
    } else {
        None
    }
}

fn takes(command: &Command, name: &str) -> bool {
    let mut arguments = command.get_arguments();
    arguments.any(|argument| {
        let aliases = argument.get_all_aliases().unwrap_or_default();
        argument.get_long() == Some(name) || argument.get_id() == name || aliases.contains(&name)
    })
}
