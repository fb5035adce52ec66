//! Respells the options that the libraries name in their messages as the command's flags.

use std::collections::HashSet;
use std::sync::OnceLock;

/// The options whose flag has another name.
const RENAMED: [(&str, &str); 2] = [("kind", "model"), ("class_weights", "class-weight")];

static FLAGS: OnceLock<HashSet<String>> = OnceLock::new();

/// Takes note of the flags that there are, so that other words in backticks are left alone.
pub(crate) fn learn(command: &clap::Command) {
    let arguments = command.get_subcommands().chain([command]).flat_map(clap::Command::get_arguments);
    FLAGS.get_or_init(|| arguments.filter_map(clap::Arg::get_long).map(String::from).collect());
}

/// Turns `no_labels` into --no-labels and `layout=wide` into --layout wide. Text in double quotes stays as it is.
pub(crate) fn respell(message: &str) -> String {
    let (mut respelt, mut rest) = (String::new(), message);
    while let Some(first) = rest.chars().next() {
        // A mark within a word, as in a file's name, opens nothing.
        let starts_word = respelt.ends_with([' ', '(']) || respelt.is_empty();
        let marked = if starts_word { marked_length(rest) } else { None };
        let (part, after) = rest.split_at(marked.unwrap_or(first.len_utf8()));
        let ends_word = after.trim_start_matches([',', ';', ':', ')', '.']).chars().next().is_none_or(|c| c == ' ');
        match as_flag(part).filter(|_| ends_word) {
            Some(flag) => respelt += &flag,
            None => respelt += part,
        }
        rest = after;
    }
    respelt
}

/// The length of the text in quotes or backticks that `text` starts with, marks included.
fn marked_length(text: &str) -> Option<usize> {
    let mark = text.bytes().next().filter(|mark| b"\"`".contains(mark))?;
    let mut at = 1;
    loop {
        match *text.as_bytes().get(at)? {
            byte if byte == mark => return Some(at + 1),
            b'\\' => at += 2,
            b'"' => at += marked_length(&text[at..])?,
            _ => at += 1,
        }
    }
}

fn as_flag(marked: &str) -> Option<String> {
    let option = marked.strip_prefix('`')?.strip_suffix('`')?;
    let (name, value) = option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
    let flag = RENAMED.iter().find(|(option, _)| *option == name).map_or(name, |(_, flag)| flag).replace('_', "-");
    FLAGS.get()?.contains(&flag).then(|| value.map_or(format!("--{flag}"), |value| format!("--{flag} {value}")))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn options_become_flags_and_other_text_stays() {
        super::learn(&crate::Cli::command());
        for (message, respelt) in [
            ("pass `no_labels`, or (`layout=wide`)", "pass --no-labels, or (--layout wide)"),
            ("`kind=rnn` has no `class_weights`", "--model rnn has no --class-weight"),
            (r#"pass `time="Time (s) `id` "`"#, r#"pass --time "Time (s) `id` ""#),
            (r#"5" disk.csv:2: "é\" `id` " is odd; check `id`"#, r#"5" disk.csv:2: "é\" `id` " is odd; check --id"#),
        ] {
            assert_eq!(super::respell(message), respelt);
        }
        for message in ["run `pathlearn fit -o` or `cv`", "`id`.csv: data/`id`: an open ` or \""] {
            assert_eq!(super::respell(message), message);
        }
    }
}
