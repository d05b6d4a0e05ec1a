//! The text below each command's flags.

pub const MAIN: &str = "\
Examples:
  inferprobe discover localhost:11434
  inferprobe check localhost:11434 --model llama3.2 --agent
  inferprobe wait http://vllm:8000 --model qwen3 --deadline 10m
  inferprobe check --targets targets.toml --format junit -o report.xml
  inferprobe explain curl:56

Exit codes: 0 ready, 1 failed, 2 bad usage, 3 not ready yet.";

pub const PROBE: &str = "\
The API key is never an argument. It comes from --api-key-env or --api-key-file, else from \
INFERPROBE_API_KEY. OPENAI_API_KEY, ANTHROPIC_API_KEY and ANTHROPIC_AUTH_TOKEN go only to that \
vendor's own host or to the URL in its base-URL variable.

Examples:
  inferprobe check https://api.openai.com -m gpt-5-mini --api responses
  inferprobe check localhost:8080 --agent --min-context 32768
  inferprobe check https://gateway.example --all-models='qwen*'
  inferprobe wait localhost:8080 --model smol --deadline 5m

Exit codes: 0 ready, 1 failed, 2 bad usage, 3 not ready yet.";

pub const MODELS: &str = "\
The API key comes from INFERPROBE_API_KEY, --api-key-env or --api-key-file.

Examples:
  inferprobe models localhost:11434
  inferprobe models http://vllm:8000 --policy wait --format json

Exit codes: 0 listed, 1 failed, 2 bad usage, 3 not ready yet.";

pub const DISCOVER: &str = r#"The API key comes from INFERPROBE_API_KEY, --api-key-env or --api-key-file, and is never printed.

Examples:
  inferprobe discover localhost:8080
  inferprobe discover https://gateway.example --model qwen3 --format json
  settings=$(inferprobe discover localhost:8080) && eval "$settings"

Exit codes: 0 ready, 1 failed, 2 bad usage, 3 not ready yet."#;

pub const DENIED: &str = "\
Examples:
  inferprobe denied https://example.com
  inferprobe denied https://example.com --direct

Exit codes: 0 denied, 1 reachable, 2 bad usage, 3 unproven.";

pub const BUDGET: &str = "\
Examples:
  inferprobe budget --attempts 4 --attempt-timeout 30s
  inferprobe budget --policy wait --targets targets.toml --concurrency 32";

pub const EXPLAIN: &str = "\
Examples:
  inferprobe explain rate_limited
  inferprobe explain http:429
  inferprobe explain - < error.log";

pub const SIMULATE: &str = r#"Example:
  echo '{"scenario":{"steps":[{"status":503}]}}' | inferprobe simulate"#;
