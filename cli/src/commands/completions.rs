//! `spvc completions`, made from the tables that the parsers read. Each script offers the words that suit the
//! subcommand, and otherwise files.

use spvc_db::Options;

use crate::arguments::{Arguments, Command, SUBCOMMANDS, Subcommand};
use crate::report::{self, Format, Message, Status};

/// With its line of help.
type Word = (String, &'static str);

/// What may follow one first word.
struct Context {
    /// `None` for clang's form.
    subcommand: Option<&'static str>,
    options: Vec<Word>,
    /// If there are none, they are files.
    operands: Vec<Word>,
}

pub fn run(arguments: &Arguments) {
    let script = match &*arguments.paths[0].to_string_lossy() {
        "bash" => bash,
        "zsh" => zsh,
        "fish" => fish,
        other => {
            Message::error(format!("unknown shell `{other}`; use bash, zsh or fish")).print(Format::Human);
            Status::Usage.exit()
        }
    };
    let of_subcommand = |subcommand: &Subcommand| Context {
        subcommand: Some(subcommand.name),
        options: options(subcommand.command),
        operands: operands(subcommand),
    };
    let direct = Context { subcommand: None, options: options(Command::Direct), operands: Vec::new() };
    report::print(&script(&SUBCOMMANDS.iter().map(of_subcommand).chain([direct]).collect::<Vec<_>>()));
}

fn subcommands() -> Vec<Word> {
    SUBCOMMANDS.iter().map(|subcommand| (subcommand.name.to_owned(), subcommand.help)).collect()
}

fn warnings(prefix: &str) -> impl Iterator<Item = Word> {
    Options::warnings().map(move |warning| (format!("{prefix}{}", warning.name), warning.meaning))
}

fn options(command: Command) -> Vec<Word> {
    let mut words: Vec<Word> = command.flags().map(|flag| (flag.name.to_owned(), flag.help)).collect();
    if command.takes_compile_options() {
        words.extend(Options::spellings().chain(warnings("-W")));
    }
    words
}

fn operands(subcommand: &Subcommand) -> Vec<Word> {
    match subcommand.command {
        Command::Help => subcommands(),
        Command::Explain => warnings("").collect(),
        _ if subcommand.operands.contains('|') => {
            subcommand.operands.split('|').map(|choice| (choice.to_owned(), "")).collect()
        }
        _ => Vec::new(),
    }
}

/// As one word of any of the three shells.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// The arms of a `case` that sets the arrays `flags` and `operands`, which bash and zsh write alike.
fn case_arms(contexts: &[Context], element: fn(&Word) -> String) -> String {
    let arm = |context: &Context| {
        let [flags, operands] = [&context.options, &context.operands].map(|words| array(words, element));
        format!("        {}) flags={flags} operands={operands} ;;\n", context.subcommand.unwrap_or("*"))
    };
    contexts.iter().map(arm).collect()
}

fn array(words: &[Word], element: fn(&Word) -> String) -> String {
    format!("({})", words.iter().map(|word| quoted(&element(word))).collect::<Vec<_>>().join(" "))
}

fn bash(contexts: &[Context]) -> String {
    let name = |word: &Word| word.0.clone();
    let (arms, subcommands) = (case_arms(contexts, name), array(&subcommands(), name));
    format!(
        r#"_spvc() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} flags operands candidate
    case ${{COMP_WORDS[1]}} in
{arms}    esac
    ((COMP_CWORD == 1)) && operands={subcommands}
    [[ $word == -* ]] && operands=("${{flags[@]}}")
    COMPREPLY=()
    for candidate in "${{operands[@]}}"; do
        [[ $candidate == "$word"* ]] && COMPREPLY+=("$candidate")
    done
    [[ ${{COMPREPLY[0]}} == *= ]] && compopt -o nospace
    return 0
}}
complete -o default -F _spvc spvc
"#
    )
}

fn zsh(contexts: &[Context]) -> String {
    let described =
        |(name, help): &Word| if help.is_empty() { name.clone() } else { format!("{name}:{help}") };
    let (arms, subcommands) = (case_arms(contexts, described), array(&subcommands(), described));
    format!(
        r#"#compdef spvc
_spvc() {{
    local -a flags operands
    case $words[2] in
{arms}    esac
    ((CURRENT == 2)) && operands={subcommands}
    if [[ $PREFIX == -* ]]; then
        _describe option flags
    else
        _describe argument operands || _files
    fi
}}
if [[ $funcstack[1] == _spvc ]]; then _spvc "$@"; else compdef _spvc spvc; fi
"#
    )
}

fn fish(contexts: &[Context]) -> String {
    let line = |condition: &str, (name, help): &Word| {
        // The operand of `-a` is itself read as a list of words.
        format!(
            "complete -c spvc -n {} -a {} -d {}\n",
            quoted(condition),
            quoted(&quoted(name)),
            quoted(help)
        )
    };
    let names: Vec<&str> = contexts.iter().filter_map(|context| context.subcommand).collect();
    let mut script: String = subcommands().iter().map(|word| line("__fish_is_first_arg", word)).collect();
    for context in contexts {
        let is_current = match context.subcommand {
            Some(name) => format!("test \"$(commandline -opc)[2]\" = {name}"),
            None => format!("not contains -- \"$(commandline -opc)[2]\" {}", names.join(" ")),
        };
        let is_option = format!("{is_current}; and string match -q -- '-*' (commandline -ct)");
        script.extend(context.options.iter().map(|word| line(&is_option, word)));
        script.extend(context.operands.iter().map(|word| line(&is_current, word)));
        if !context.operands.is_empty() {
            script += &format!("complete -c spvc -n {} --no-files\n", quoted(&is_current));
        }
    }
    script
}
