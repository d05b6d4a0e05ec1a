// The job that every reference client is given. official.py says the same in Python.
export const QUESTION = "What is the weather in Paris? Use the get_weather tool.";
export const RESULT = "17 degrees";
export const TOOL = {
  name: "get_weather",
  description: "Gives the weather in a city.",
  parameters: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
};
