//! Follows the manual as its reader does: runs each `console` block, and opens each link.
//! The README beside this file says how to write a block.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use regex_lite::Regex;

use crate::folder::Folder;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Any text within a line or, on a line of its own, any number of lines.
const WILDCARD: &str = "…";
/// The folders of the repository from which a page's commands may read.
const INPUTS: [&str; 3] = ["examples", "docs/samples", "weights"];

/// A command of a page, with the output that the page shows for it.
struct Step<'a> {
    line: usize,
    command: String,
    shown: Vec<&'a str>,
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn pages() -> Vec<PathBuf> {
    let readmes = ["README.md", "protocol-tests/README.md"].map(|name| Path::new(ROOT).join(name));
    files_in("docs").filter(|path| path.extension().is_some_and(|it| it == "md")).chain(readmes).collect()
}

/// Each line but the fences, with its number and the language of the block that holds it.
fn lines_of(page: &str) -> impl Iterator<Item = (usize, Option<&str>, &str)> {
    let mut block = None;
    (1..).zip(page.lines()).filter_map(move |(number, line)| match line.strip_prefix("```") {
        Some(language) => {
            block = block.is_none().then_some(language);
            None
        }
        None => Some((number, block, line)),
    })
}

fn steps_of(page: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::<Step>::new();
    for (line, _, text) in lines_of(page).filter(|(_, block, _)| *block == Some("console")) {
        match (text.strip_prefix("$ "), steps.last_mut()) {
            (Some(command), _) => steps.push(Step { line, command: command.into(), shown: Vec::new() }),
            (None, Some(step)) if step.command.ends_with('\\') => step.command += &format!("\n{text}"),
            (None, Some(step)) => step.shown.push(text),
            (None, None) => panic!("line {line}: output before any command"),
        }
    }
    steps
}

/// Runs of spaces count as one, because a column is as wide as the times in it.
fn agrees(shown: &[&str], output: &str) -> bool {
    let squeezed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    let pattern_of = |line: &&str| match line.trim() {
        WILDCARD => "(?:.*\n)*".into(),
        line => regex_lite::escape(&squeezed(line)).replace(WILDCARD, ".*"),
    };
    let pattern: String = shown.iter().map(pattern_of).collect();
    let output: String = output.lines().map(squeezed).collect();
    Regex::new(&format!("^{pattern}\n*$")).unwrap().is_match(&output)
}

fn programs_folder() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_sigmacut")).parent().unwrap()
}

/// `cargo test` builds the example, but `cargo test --test protocol` does not.
fn build_missing_example() {
    if !programs_folder().join("examples/connect_four").exists() {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(ROOT).args(["build", "--example", "connect_four"]);
        assert!(cargo.args((!cfg!(debug_assertions)).then_some("--release")).status().unwrap().success());
    }
}

/// Runs a page's commands one after the other in a new folder, and describes the first that goes wrong.
/// A command must succeed, unless the page shows an error for it: then it must fail.
fn follow(page: &str) -> Result<(), String> {
    let folder = Folder::default();
    for input in INPUTS {
        fs::create_dir_all(folder.path(input)).unwrap();
        // A league that was played in the repository has left its games beside its file.
        for file in files_in(input).filter(|file| file.extension().is_some_and(|it| it != "jsonl")) {
            fs::copy(&file, folder.path(input).join(file.file_name().unwrap())).unwrap();
        }
    }
    let path = format!("{0}:{0}/examples:{1}", programs_folder().display(), env::var("PATH").unwrap());
    for Step { line, command, shown } in steps_of(page) {
        if command.contains("connect_four") {
            build_missing_example();
        }
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1\n{command}")]).current_dir(folder.path(""));
        shell.env("PATH", &path).env("RUST_BACKTRACE", "0").env_remove("RUST_LOG").stdin(Stdio::null());
        let result = shell.output().unwrap();
        let output = String::from_utf8_lossy(&result.stdout);
        let shows_error = shown.iter().any(|line| line.starts_with("error:"));
        if !agrees(&shown, &output) || result.status.success() == shows_error {
            return Err(format!("line {line}: `{command}` printed this ({}):\n{output}", result.status));
        }
    }
    Ok(())
}

/// The name by which a link reaches a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |sign: &char| sign.is_alphanumeric() || "-_ ".contains(*sign);
    heading.chars().filter(is_kept).collect::<String>().trim().to_lowercase().replace(' ', "-")
}

fn prose_of(page: &str) -> impl Iterator<Item = &str> {
    lines_of(page).filter_map(|(_, block, line)| block.is_none().then_some(line))
}

fn leads_somewhere(from: &Path, link: &str) -> bool {
    let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { from.to_owned() } else { from.parent().unwrap().join(file) };
    let has_heading =
        |page: String| prose_of(&page).any(|line| line.starts_with('#') && anchor(line) == wanted);
    target.exists() && (wanted.is_empty() || fs::read_to_string(target).is_ok_and(has_heading))
}

#[test]
fn every_command_prints_what_its_page_shows() {
    let pages = pages();
    let faults: Vec<String> = thread::scope(|scope| {
        let read = |path| follow(&fs::read_to_string(path).unwrap());
        let readers: Vec<_> = pages.iter().map(|path| (path, scope.spawn(move || read(path)))).collect();
        let results = readers.into_iter().map(|(path, reader)| (path.display(), reader.join().unwrap()));
        results.filter_map(|(path, result)| Some(format!("{path}, {}", result.err()?))).collect()
    });
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_kind_of_user_is_shown_a_command() {
    for name in ["../README", "playing", "analysis", "matches", "probcut", "library"] {
        let page = fs::read_to_string(format!("{ROOT}/docs/{name}.md")).unwrap();
        assert!(steps_of(&page).first().is_some_and(|step| !step.shown.is_empty()), "{name}");
    }
}

#[test]
fn every_link_leads_somewhere() {
    let link = Regex::new(r"\]\(([^):]+)\)").unwrap();
    let mut broken = Vec::new();
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        for found in prose_of(&page).flat_map(|line| link.captures_iter(line)) {
            if !leads_somewhere(&path, &found[1]) {
                broken.push(format!("{}: {}", path.display(), &found[1]));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

#[test]
fn a_page_that_is_wrong_is_caught() {
    let is_right = |block: &str| follow(&format!("```console\n{block}\n```")).is_ok();
    assert!(is_right("$ sigmacut perft \\\n  1\n…\n2…"));
    assert!(!is_right("$ sigmacut perft 1\n…\n21"));
    assert!(!is_right("$ sigmacut perft 1\n20"), "lines are left out");
    assert!(!is_right("$ sigmacut perft 1\n…\n20\n20"), "a line is made up");
    assert!(!is_right("$ sigmacut perft one\n…"), "a failure is hidden");
    assert!(is_right("$ sigmacut perft one\nerror: …\n…"));

    let readme = Path::new(ROOT).join("README.md");
    assert!(leads_somewhere(&readme, "docs/uci.md#options"));
    assert!(!leads_somewhere(&readme, "docs/uci.md#option") && !leads_somewhere(&readme, "docs/none.md"));
}
