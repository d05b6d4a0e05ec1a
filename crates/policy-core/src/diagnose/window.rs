//! The size of a context window, where an error gives it only in words.

/// What stands just before the number, in the errors of each provider.
const LEADS: &[&str] = &[
    "maximum context length is ",   // OpenAI, vLLM, SGLang, OpenRouter
    "maximum model length of ",     // vLLM
    "context length is only ",      // vLLM
    "context length (",             // vLLM, SGLang, Together
    "maximum allowed length (",     // SGLang
    "available context size (",     // llama.cpp
    "context length of only ",      // LM Studio
    "n_ctx: ",                      // LM Studio
    "`max_new_tokens` must be <= ", // TGI
    " tokens > ",                   // Anthropic
    "number of tokens allowed (",   // Gemini
    "maximum prompt length is ",    // xAI
    "too large for model with ",    // Mistral
    "while limit is ",              // Cerebras
    "model token limit: ",          // Moonshot
    "input length should be [1, ",  // DashScope
];

/// `prose` is in lower case.
pub(super) fn named_in(prose: &str) -> Option<u64> {
    LEADS.iter().find_map(|lead| {
        let (_, after) = prose.split_once(lead)?;
        let number = after
            .chars()
            .take_while(|&c| c.is_ascii_digit() || c == ',');
        let digits: String = number.filter(char::is_ascii_digit).collect();
        digits
            .parse::<u32>()
            .ok()
            .filter(|&tokens| tokens > 0)
            .map(u64::from)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plausible_number_is_a_window() {
        let window = |text| named_in(&format!("maximum context length is {text} tokens"));
        assert_eq!(window("131,072,"), Some(131_072));
        for text in ["0", "unknown", "99999999999999999999999"] {
            assert_eq!(window(text), None);
        }
    }
}
