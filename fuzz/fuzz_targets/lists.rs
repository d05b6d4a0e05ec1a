//! No list of models leads a request elsewhere, or gets the key or a control character into a report.
#![no_main]

mod play;

use policy_core::{Task, to_json};

const KEY: &str = "sk-12";

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let pages: Vec<&[u8]> = data.split(|&byte| byte == 0).collect();
    for task in [Task::Models, Task::Discover] {
        let options = format!(r#""apiKey":"{KEY}","minContext":300"#);
        let played = play::play(task, &options, 200, &pages, usize::MAX);

        assert!(
            played
                .requests
                .iter()
                .all(|request| request.url.starts_with("http://localhost/"))
        );
        assert!(!to_json(&played.report).contains(KEY));
        for model in played.report.models.iter().flatten() {
            assert!(model.id.len() <= 256 && !model.id.contains(char::is_control));
        }
    }
});
