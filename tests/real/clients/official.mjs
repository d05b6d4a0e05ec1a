// A tool call's two turns through the stream helpers of the official Node clients.
//
// As a program, `node official.mjs API MODEL` takes its base URL and key from the vendor's own variables,
// prints the call and the closing text as JSON, and fails if the client does.
import { QUESTION, RESULT, TOOL } from "./task.mjs";

const question = { role: "user", content: QUESTION };

// Each vendor's package is loaded on demand, so that a timed run pays for one alone.
async function connect(vendor, settings) {
  const { default: Client } = await import(vendor);
  return new Client(settings);
}

async function chat(model, settings) {
  const client = await connect("openai", settings);
  const turn = async (messages) => {
    const stream = client.chat.completions.stream({
      model,
      messages,
      tools: [{ type: "function", function: TOOL }],
    });
    return (await stream.finalChatCompletion()).choices[0].message;
  };
  const first = await turn([question]);
  const calls = first.tool_calls.map((call) => ({
    id: call.id,
    name: call.function.name,
    input: JSON.parse(call.function.arguments),
  }));
  const results = first.tool_calls.map((call) => ({ role: "tool", tool_call_id: call.id, content: RESULT }));
  const second = await turn([question, first, ...results]);
  return { calls, text: second.content };
}

async function responses(model, settings) {
  const client = await connect("openai", settings);
  const turn = (input) =>
    client.responses.stream({ model, input, tools: [{ type: "function", ...TOOL }] }).finalResponse();
  const first = await turn([question]);
  const made = first.output.filter((item) => item.type === "function_call");
  const calls = made.map((call) => ({
    id: call.call_id,
    name: call.name,
    input: JSON.parse(call.arguments),
  }));
  const results = made.map((call) => ({
    type: "function_call_output",
    call_id: call.call_id,
    output: RESULT,
  }));
  const second = await turn([question, ...first.output, ...results]);
  return { calls, text: second.output_text };
}

async function messages(model, settings) {
  const client = await connect("@anthropic-ai/sdk", settings);
  const tools = [{ name: TOOL.name, description: TOOL.description, input_schema: TOOL.parameters }];
  const turn = (messages) =>
    client.messages.stream({ model, messages, tools, max_tokens: 256 }).finalMessage();
  const first = await turn([question]);
  const made = first.content.filter((block) => block.type === "tool_use");
  const calls = made.map((call) => ({ id: call.id, name: call.name, input: call.input }));
  const results = made.map((call) => ({ type: "tool_result", tool_use_id: call.id, content: RESULT }));
  const second = await turn([
    question,
    { role: "assistant", content: first.content },
    { role: "user", content: results },
  ]);
  const texts = second.content.filter((block) => block.type === "text");
  return { calls, text: texts.map((block) => block.text).join("") };
}

/** Resolves with `{ calls: [{ id, name, input }], text }`. `settings` are the client's own, such as `baseURL`. */
export const twoTurns = (api, model, settings) => ({ chat, responses, messages })[api](model, settings);

if (import.meta.main) {
  const [api, model] = process.argv.slice(2);
  console.log(JSON.stringify(await twoTurns(api, model)));
}
