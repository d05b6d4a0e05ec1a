// Failures as people meet them, by the name of what printed them.
export const EXAMPLES = {
  "curl -i": `HTTP/1.1 503 Service Unavailable
Content-Type: application/json
Retry-After: 20

{"error": {"code": 503, "message": "Loading model", "type": "unavailable_error"}}`,
  "curl's error": "curl: (7) Failed to connect to localhost port 8000 after 0 ms: Couldn't connect to server",
  "A proxy": "curl: (56) CONNECT tunnel failed, response 403",
  Python: `Traceback (most recent call last):
  File "agent.py", line 12, in <module>
    reply = client.chat.completions.create(model=model, messages=messages)
openai.RateLimitError: Error code: 429 - {'error': {'message': 'You exceeded your current quota.', 'type': 'insufficient_quota', 'param': None, 'code': 'insufficient_quota'}}`,
};
