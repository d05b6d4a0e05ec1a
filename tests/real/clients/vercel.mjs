// A tool call's two turns through Vercel's AI SDK, which runs the loop itself.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { jsonSchema, stepCountIs, streamText, tool } from "ai";
import { QUESTION, RESULT, TOOL } from "./task.mjs";

globalThis.AI_SDK_LOG_WARNINGS = false;

const MODELS = {
  chat: (model, settings) => createOpenAICompatible({ name: "test", ...settings })(model),
  responses: (model, settings) => createOpenAI(settings).responses(model),
  // Unlike Anthropic's own clients, this one does not add the version to its base.
  messages: (model, settings) => createAnthropic({ ...settings, baseURL: `${settings.baseURL}/v1` })(model),
};

const weather = tool({
  description: TOOL.description,
  inputSchema: jsonSchema(TOOL.parameters),
  execute: () => RESULT,
});

export async function twoTurns(api, model, settings) {
  const { fullStream } = streamText({
    model: MODELS[api](model, settings),
    prompt: QUESTION,
    tools: { [TOOL.name]: weather },
    stopWhen: stepCountIs(2),
    onError() {},
  });
  const done = { calls: [], text: "" };
  for await (const part of fullStream) {
    if (part.type === "error" || part.type === "tool-error") throw part.error;
    if (part.type === "tool-call")
      done.calls.push({ id: part.toolCallId, name: part.toolName, input: part.input });
    if (part.type === "start-step") done.text = "";
    if (part.type === "text-delta") done.text += part.text;
  }
  return done;
}
