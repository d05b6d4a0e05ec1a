//! Defects: departures from an API that break at least one of the reference clients.

use super::cause::Cause;

names! {
    /// What a defect does to a probe. With `agent`, every defect fails it.
    Severity {
        Warns = "warns": "Without the agent check it is a warning.",
        Fails = "fails": "It fails every probe.",
    }
}

macro_rules! defects {
    ($($variant:ident = $name:literal ($severity:ident, $cause:ident):
        $meaning:literal => $hint:literal,)+) => {
        names! {
            /// A departure from an API that breaks a client.
            Defect { $($variant = $name: $meaning,)+ }
        }

        impl Defect {
            /// What it does to a probe that does not tolerate it.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)+ }
            }

            /// The cause of a probe that it fails.
            pub fn cause(self) -> Cause {
                match self { $(Self::$variant => Cause::$cause,)+ }
            }

            pub(crate) fn advice(self) -> &'static str {
                match self { $(Self::$variant => $hint,)+ }
            }
        }
    };
}

defects! {
    NotStreamed = "not_streamed" (Fails, StreamInvalid): "A stream was asked for, and the reply is none."
        => "No client's stream helper can read it. Let the server or gateway stream, or turn streaming off in the agent.",
    EventNotJson = "event_not_json" (Fails, StreamInvalid): "An event is not a JSON object."
        => "Every client fails on it. Update the server or gateway.",
    EventOrder = "event_order" (Fails, StreamInvalid): "An event comes before the one that it builds on."
        => "The official stream helpers fail on it. Update the server or gateway.",
    AnswerNotStreamed = "answer_not_streamed" (Fails, StreamInvalid): "The answer is only in the closing event."
        => "Clients that read deltas see no answer. Update the server or gateway.",
    CallIndex = "call_index" (Warns, StreamInvalid): "Tool calls are not numbered from 0."
        => "The official clients lose the call. Update the server or gateway.",
}
