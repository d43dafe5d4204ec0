//! What a transcript cannot say: raw bytes, long input, files, closed pipes and memory.

use std::fs;
use std::io::{BufRead, BufReader};

use crate::client::{Client, Running, sigmacut};

fn engine() -> Client {
    Client::start(&mut sigmacut())
}

/// The word after `name`.
fn field<'a>(line: &'a str, name: &str) -> &'a str {
    line.split(' ').skip_while(|&word| word != name).nth(1).unwrap_or_else(|| panic!("no {name} in {line}"))
}

fn number(line: &str, name: &str) -> u64 {
    field(line, name).parse().unwrap()
}

/// The lines that carry a PV, and the `bestmove` line.
fn think(client: &mut Client, commands: &str) -> (Vec<String>, String) {
    client.send(commands);
    let mut lines = client.lines_until("bestmove");
    let answer = lines.pop().unwrap();
    lines.retain(|line| line.contains(" pv "));
    (lines, answer)
}

#[cfg(target_os = "linux")]
pub fn memory_megabytes(process: &Running, measure: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", process.0.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with(measure)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1024
}

#[test]
fn bytes_that_are_not_utf8_are_refused_and_void_a_position() {
    let mut client = engine();
    client.process.write(b"\xff\xfe\x00\nposition startpos moves e2e4 \xe9\ngo depth 1\n");
    let lines = client.lines_until("bestmove");
    assert_eq!(lines[..2], ["info string ERROR the line is not UTF-8"; 2]);
    assert_eq!(lines.last().unwrap(), "bestmove (none)");
}

#[test]
fn an_overlong_line_is_refused_without_being_held() {
    let mut client = engine();
    client.process.write(b"position startpos moves ");
    let megabyte = b"g1f3 g8f6 f3g1 f6g8 ".repeat(52_429);
    (0..100).for_each(|_| client.process.write(&megabyte));
    client.send("\ngo depth 1");
    let lines = client.lines_until("bestmove");
    assert!(lines[0].starts_with("info string ERROR the line is too long"), "{lines:?}");
    assert_eq!(lines.last().unwrap(), "bestmove (none)");
    #[cfg(target_os = "linux")]
    assert!(memory_megabytes(&client.process, "VmHWM") < 16 + 40);
}

#[test]
fn a_game_of_two_hundred_thousand_plies_is_followed_to_its_end() {
    let shuffles = "g1f3 g8f6 f3g1 f6g8 ".repeat(50_000);
    let (_, answer) =
        think(&mut engine(), &format!("position startpos moves {shuffles} f2f3 e7e5 g2g4\ngo depth 4"));
    assert_eq!(answer, "bestmove d8h4");
}

#[test]
fn a_last_line_with_a_trailing_space_and_no_newline_is_obeyed() {
    let mut client = engine();
    client.process.write(b"go depth 3 ");
    client.process.0.stdin = None;
    assert_eq!(client.lines_until("bestmove").len(), 4);
    assert_eq!(client.process.exit_code(), Some(0));
}

#[cfg(target_os = "linux")]
#[test]
fn a_large_hash_is_resident_before_readyok() {
    let mut client = engine();
    client.send("go infinite\nstop\nsetoption name Hash value 300\nisready");
    client.lines_until("readyok");
    assert!((300..340).contains(&memory_megabytes(&client.process, "VmRSS")));
}

#[cfg(unix)]
#[test]
fn a_closed_output_ends_even_work_that_prints_nothing() {
    for work in ["go depth 200", "go perft 30", "go ponder depth 1", ""] {
        let mut process = Running::start(&mut sigmacut());
        process.write(format!("isready\n{work}\n").as_bytes());
        let first_line = BufReader::new(process.0.stdout.take().unwrap()).lines().next();
        assert_eq!(first_line.unwrap().unwrap(), "readyok");
        assert_eq!(process.exit_code(), Some(0), "{work}");
    }
}

/// En Croissant needs the first part, and fastchess the second.
#[test]
fn lines_come_whole_and_in_order_and_the_last_heads_the_best_move() {
    let mut client = engine();
    for (fen, multi_pv, expected) in [
        ("r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq -", 1, 1),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 4, 4),
        ("k7/8/8/8/8/8/7r/K7 w - -", 5, 1),
        ("k7/p7/8/8/8/8/8/K7 w - -", 5, 3),
    ] {
        for nodes in (1..30).map(|step| step * step * 60) {
            let commands =
                format!("setoption name MultiPV value {multi_pv}\nposition fen {fen}\ngo nodes {nodes}");
            let (lines, answer) = think(&mut client, &commands);
            assert!(lines.is_sorted_by_key(|line| number(line, "depth")), "{lines:?}");
            for batch in lines.chunks(expected) {
                assert!(
                    batch.iter().map(|line| number(line, "multipv")).eq(1..=expected as u64),
                    "{batch:?}"
                );
                assert!(
                    batch.iter().all(|line| field(line, "depth") == field(&batch[0], "depth")),
                    "{batch:?}"
                );
            }
            assert_eq!(field(&lines[lines.len() - expected], "pv"), field(&answer, "bestmove"));
        }
    }
}

#[test]
fn clearing_the_hash_and_a_new_game_both_forget_the_last_search() {
    let mut client = engine();
    let mut nodes_after = |command: &str| {
        let (lines, _) = think(&mut client, &format!("{command}\ngo depth 9"));
        number(lines.last().unwrap(), "nodes")
    };
    let fresh = nodes_after("");
    assert_ne!(nodes_after(""), fresh);
    assert_eq!(nodes_after("setoption name Clear Hash"), fresh);
    assert_eq!(nodes_after("ucinewgame"), fresh);
}

#[test]
fn damaged_files_are_named_and_the_old_ones_stay_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let (weights, table) = (folder.path().join("cut short.nnue"), folder.path().join("other.toml"));
    fs::write(&weights, &fs::read("weights/chess.nnue").unwrap()[..5000]).unwrap();
    let embedded = fs::read_to_string("weights/chess-probcut.toml").unwrap();
    fs::write(&table, embedded.replace("evaluation = \"", "evaluation = \"0")).unwrap();
    fs::write(folder.path().join("KQvK.rtbw"), [0x71, 0xe8, 0x23, 0x5d, 0]).unwrap();

    let mut client = engine();
    let mut reply_to = |command: String| {
        client.send(&format!("{command}\nisready"));
        client.lines_until("readyok").remove(0)
    };
    let evaluation = reply_to("eval".into());
    for (name, path, expected) in [
        ("EvalFile", &*weights, "cut short.nnue: the weights file is damaged"),
        ("ProbCutFile", &*table, "WARNING the ProbCut table does not match the evaluation"),
        ("SyzygyPath", folder.path(), "KQvK.rtbw: it is truncated"),
    ] {
        let reply = reply_to(format!("setoption name {name} value {}", path.display()));
        assert!(reply.contains(expected), "{reply}");
    }
    assert_eq!(reply_to("eval".into()), evaluation);
}

#[test]
fn options_come_from_the_file_beside_the_program_and_then_from_the_command_line() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = folder.path().join(format!("engine{}", std::env::consts::EXE_SUFFIX));
    fs::hard_link(env!("CARGO_BIN_EXE_sigmacut"), &program).unwrap();
    fs::write(folder.path().join("sigmacut.toml"), "MultiPV = 3\nHash = 4\nThreads = 0\n").unwrap();
    let log = folder.path().join("log");
    let mut client =
        Client::start(std::process::Command::new(program).args(["--set", "Hash=8", "--log-file"]).arg(&log));
    client.send("uci");
    let lines = client.lines_until("uciok");
    assert!(lines[0].contains("ERROR") && lines[0].contains("sigmacut.toml, line 3"), "{lines:?}");
    assert!(lines.iter().any(|line| line.starts_with("option name Hash type spin default 8 ")));
    assert_eq!(think(&mut client, "go depth 1").0.len(), 3);
    assert!(fs::read_to_string(log).unwrap().contains("<< go depth 1"));
}
