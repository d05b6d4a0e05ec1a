"""A tool call's two turns through the stream helpers of the official Python clients.

Answers each job on standard input with a line, as worker.mjs does.
"""

import json
import sys
import warnings

import anthropic
import openai

QUESTION = {"role": "user", "content": "What is the weather in Paris? Use the get_weather tool."}
RESULT = "17 degrees"
TOOL = {"name": "get_weather", "description": "Gives the weather in a city."}
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}

# A new client would load the system's certificates again, which takes longer than both turns.
OPENAI = openai.OpenAI(api_key="none")
ANTHROPIC = anthropic.Anthropic(api_key="none")


def chat(model, settings):
    client = OPENAI.with_options(**settings)
    tools = [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}]

    def turn(*messages):
        with client.chat.completions.stream(model=model, messages=messages, tools=tools) as stream:
            return stream.get_final_completion().choices[0].message

    first = turn(QUESTION)
    calls = [{"id": call.id, "name": call.function.name, "input": json.loads(call.function.arguments)} for call in first.tool_calls]
    results = [{"role": "tool", "tool_call_id": call.id, "content": RESULT} for call in first.tool_calls]
    return {"calls": calls, "text": turn(QUESTION, first, *results).content}


def responses(model, settings):
    client = OPENAI.with_options(**settings)
    tools = [{"type": "function", **TOOL, "parameters": SCHEMA}]

    def turn(*items):
        with client.responses.stream(model=model, input=items, tools=tools) as stream:
            return stream.get_final_response()

    first = turn(QUESTION)
    made = [item for item in first.output if item.type == "function_call"]
    calls = [{"id": call.call_id, "name": call.name, "input": json.loads(call.arguments)} for call in made]
    results = [{"type": "function_call_output", "call_id": call.call_id, "output": RESULT} for call in made]
    return {"calls": calls, "text": turn(QUESTION, *first.output, *results).output_text}


def messages(model, settings):
    client = ANTHROPIC.with_options(**settings)
    tools = [{**TOOL, "input_schema": SCHEMA}]

    def turn(*history):
        with client.messages.stream(model=model, messages=history, tools=tools, max_tokens=256) as stream:
            return stream.get_final_message()

    first = turn(QUESTION)
    made = [block for block in first.content if block.type == "tool_use"]
    calls = [{"id": call.id, "name": call.name, "input": call.input} for call in made]
    results = [{"type": "tool_result", "tool_use_id": call.id, "content": RESULT} for call in made]
    second = turn(QUESTION, {"role": "assistant", "content": first.content}, {"role": "user", "content": results})
    return {"calls": calls, "text": "".join(block.text for block in second.content if block.type == "text")}


warnings.simplefilter("ignore")
for line in sys.stdin:
    job = json.loads(line)
    two_turns = {"chat": chat, "responses": responses, "messages": messages}[job["api"]]
    try:
        done = two_turns(job["model"], {"base_url": job["baseURL"], "api_key": job.get("apiKey", "none")})
    except Exception as error:
        done = {"error": repr(error)}
    print(json.dumps(done), flush=True)
