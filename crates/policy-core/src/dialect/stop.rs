//! Why a model stopped. Gateways pass their upstream's word on, so one vocabulary serves every API.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    Done,
    Cap,
    Refused,
    /// The server broke the generation off.
    Aborted,
}

/// A word that holds one of these stems has its meaning. The first row that fits decides.
const STEMS: &[(&str, Stop)] = &[
    // Gemini, for a call that it could not parse; the missing call tells more than this word.
    ("function_call_filter", Stop::Done),
    // OpenAI, Azure, Bedrock, Anthropic, Z.ai and Cohere.
    ("filter", Stop::Refused),
    ("guardrail", Stop::Refused),
    ("refus", Stop::Refused),
    ("sensitive", Stop::Refused),
    ("toxic", Stop::Refused),
    ("moderat", Stop::Refused),
    ("policy", Stop::Refused),
    // Gemini.
    ("safety", Stop::Refused),
    ("recitation", Stop::Refused),
    ("block", Stop::Refused),
    ("prohibited", Stop::Refused),
    ("spii", Stop::Refused),
    // vLLM, SGLang, Z.ai, Mistral, Cohere and DeepSeek.
    ("abort", Stop::Aborted),
    ("error", Stop::Aborted),
    ("cancel", Stop::Aborted),
    ("timeout", Stop::Aborted),
    ("time_limit", Stop::Aborted),
    ("interrupt", Stop::Aborted),
    ("overload", Stop::Aborted),
    ("insufficient_system_resource", Stop::Aborted),
];

impl Stop {
    /// Reads a finish reason. A word that no row knows is an ordinary end.
    pub(super) fn of(reason: &str) -> Option<Self> {
        if reason.trim().is_empty() {
            return None;
        }
        let word = reason.trim().to_ascii_lowercase();
        if matches!(word.as_str(), "length" | "max_tokens" | "max_output_tokens") {
            return Some(Self::Cap);
        }
        let row = STEMS.iter().find(|(stem, _)| word.contains(stem));
        Some(row.map_or(Self::Done, |(_, stop)| *stop))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn providers_words_keep_their_meaning() {
        let meanings = [
            (
                Stop::Done,
                "stop|tool_calls|end_turn|eos|COMPLETE|stop_sequence|pause_turn",
            ),
            (Stop::Done, "function_call_filter: MALFORMED_FUNCTION_CALL"),
            (Stop::Cap, "length|MAX_TOKENS|max_output_tokens"),
            (
                Stop::Refused,
                "content_filter: OTHER|content_filtered|ERROR_TOXIC|BLOCKLIST|refusal",
            ),
            (
                Stop::Aborted,
                "abort|network_error|ERROR|USER_CANCEL|insufficient_system_resource",
            ),
        ];
        for (stop, words) in meanings {
            for word in words.split('|') {
                assert_eq!(Stop::of(word), Some(stop), "{word}");
            }
        }
        assert_eq!(Stop::of(" "), None);
    }
}
