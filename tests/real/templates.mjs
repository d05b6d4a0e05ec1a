// Chat templates for SmolLM2-135M, which says PONG and calls a tool only after it has seen examples.

const turn = (role, text) => `<|im_start|>${role}\n${text}<|im_end|>\n`;
const call = (name, args) => `<tool_call>\n{"name": "${name}", "arguments": ${args}}\n</tool_call>`;
const OPEN = "<|im_start|>assistant\n";

const echoes = ["OK", "HELLO", "BLUE"]
  .map((word) => turn("user", `Reply with exactly: ${word}`) + turn("assistant", word))
  .join("");
const lookups = Object.entries({ Rome: "31 degrees", Oslo: "4 degrees" })
  .flatMap(([city, weather]) => [
    turn("user", `What is the weather in ${city}? Use the get_weather tool.`),
    turn("assistant", call("get_weather", `{"city": "${city}"}`)),
    turn("tool", weather),
    turn("assistant", `It is ${weather}.`),
  ])
  .join("");

/** Jinja would drop a line break after a block tag, so literal text goes through an expression. */
const literal = (text) => `{{ ${JSON.stringify(text)} }}`;
const jinjaTurns = (extra, which = "true") =>
  `{% for m in messages %}{% if ${which} %}${turn("{{ m.role }}", extra)}{{ "" }}{% endif %}{% endfor %}`;

// The system prompt goes before the examples; between them and the question, it makes the model forget them.
export const JINJA = [
  jinjaTurns("{{ m.content }}", "m.role == 'system'"),
  "{% if tools %}",
  turn("system", `Call a function by replying ${call("NAME", "ARGS")}\n<tools>{{ tools | tojson }}</tools>`),
  `${literal(lookups)}{% else %}${literal(echoes)}{% endif %}`,
  jinjaTurns(
    `{{ m.content or "" }}{% for c in m.tool_calls or [] %}${call("{{ c.function.name }}", "{{ c.function.arguments | tojson }}")}{% endfor %}`,
    "m.role != 'system'",
  ),
  `{% if add_generation_prompt %}${literal(OPEN)}{% endif %}`,
].join("");

/** Opens a think block that this model never closes. */
export const JINJA_THINKING = [
  jinjaTurns(
    `{% if m.reasoning_content %}<think>\n{{ m.reasoning_content }}\n</think>\n{% endif %}{{ m.content or "" }}`,
  ),
  `{% if add_generation_prompt %}${literal(`${OPEN}<think>\n`)}{% endif %}`,
].join("");

/** With a `window` of null, Ollama uses its default. */
export function modelfile(gguf, { window = 1024 } = {}) {
  const calls = `{{ if .ToolCalls }}<tool_call>\n{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}\n</tool_call>{{ end }}`;
  const turns = (comparison) =>
    `{{ range .Messages }}{{ if ${comparison} .Role "system" }}${turn("{{ .Role }}", `{{ .Content }}${calls}`)}{{ end }}{{ end }}`;
  const template = `${turns("eq")}{{ if .Tools }}${lookups}{{ else }}${echoes}{{ end }}${turns("ne")}${OPEN}`;
  // Ollama's OpenAI layer sets its own temperature, but leaves top_k alone.
  const parameters = ["stop <|im_end|>", "top_k 1", "num_thread 1", ...(window ? [`num_ctx ${window}`] : [])];
  return [
    `FROM ${gguf}`,
    `TEMPLATE """${template}"""`,
    ...parameters.map((line) => `PARAMETER ${line}`),
  ].join("\n");
}
