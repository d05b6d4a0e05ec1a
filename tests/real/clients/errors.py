"""Makes each request on standard input with an official Python client, and prints its error as people would."""

import json
import os
import sys
import traceback

import anthropic
import openai


def send(request):
    os.environ["HTTPS_PROXY"] = request.get("proxy", "")
    options = {"api_key": "k", "max_retries": 0, "timeout": request["seconds"]}
    if request["api"] == "messages":
        client = anthropic.Anthropic(base_url=request["url"].removesuffix("/v1"), **options)
        return client.messages.create(**request["body"])
    client = openai.OpenAI(base_url=request["url"], **options)
    route = client.responses if request["api"] == "responses" else client.chat.completions
    return route.create(**request["body"])


def pastes_of(request):
    try:
        reply = send(request)
        if request["body"]["stream"]:
            list(reply)
        return {}
    except Exception as error:
        return {
            "message": str(error),
            "last line": "".join(traceback.format_exception_only(error)),
            "repr": repr(error),
            "traceback": traceback.format_exc(),
        }


print(json.dumps([pastes_of(request) for request in json.load(sys.stdin)]))
