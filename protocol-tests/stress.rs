//! Commands in a seeded random order on each protocol, sent without waiting for replies; and floods of them.

use std::io::{self, Write};
use std::iter;
use std::thread;
use std::time::{Duration, Instant};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sigmacut::Engine;

use crate::client::{Client, PATIENCE, Running, sigmacut};

const SEEDS: u64 = 3;
const STEPS: usize = 120;
const SEARCHERS: [&str; 3] = ["alphabeta", "mcts", "uct"];

/// A position that random moves led to, and that is not over.
struct Position {
    text: String,
    moves: Vec<String>,
}

enum Reply {
    Move(String),
    Acknowledgement,
}

struct Protocol {
    game: fn() -> Engine,
    greeting: &'static str,
    /// Each sets up a position and gets one move.
    searches: fn(&Position) -> Vec<String>,
    /// Each gets one acknowledgement.
    questions: &'static [&'static str],
    /// None is answered.
    remarks: &'static [&'static str],
    /// `None` for a line of progress.
    read: fn(&str) -> Option<Reply>,
}

fn random_position(mut game: Engine, rng: &mut ChaCha8Rng) -> Position {
    let mut moves = Vec::new();
    for _ in 0..rng.random_range(0..50) {
        let mv = game.legal_moves().choose(rng).unwrap().clone();
        game.play(&mv).unwrap();
        if game.result().is_some() {
            game.undo();
            break;
        }
        moves.push(mv);
    }
    Position { text: game.position(), moves }
}

fn stress(protocol: &Protocol) {
    for (seed, searcher) in (0..SEEDS).zip(SEARCHERS) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let flags = ["--threads=3", "--set=Hash=2", &format!("--set=Searcher={searcher}")];
        let mut client = Client::start(sigmacut().args(flags));
        let (mut asked, mut questions) = (Vec::new(), 0);
        client.send(protocol.greeting);
        for _ in 0..STEPS {
            match rng.random_range(0..10) {
                0..3 => {
                    let position = random_position((protocol.game)(), rng);
                    client.send((protocol.searches)(&position).choose(rng).unwrap());
                    asked.push(position.text);
                }
                3..5 => {
                    client.send(protocol.questions.choose(rng).unwrap());
                    questions += 1;
                }
                5..8 => client.send(protocol.remarks.choose(rng).unwrap()),
                _ => thread::sleep(Duration::from_micros(rng.random_range(0..8000))),
            }
        }
        drop(client.process.0.stdin.take());

        let lines: Vec<_> = iter::from_fn(|| client.line_before(Instant::now() + PATIENCE).ok()).collect();
        let (mut moves, mut acknowledgements) = (Vec::new(), 0);
        for line in &lines {
            assert!(!line.contains("ERROR") && !line.starts_with('?'), "seed {seed}: {line}");
            match (protocol.read)(line) {
                Some(Reply::Move(mv)) => moves.push(mv),
                Some(Reply::Acknowledgement) => acknowledgements += 1,
                None => {}
            }
        }
        assert_eq!((moves.len(), acknowledgements), (asked.len(), questions), "seed {seed}");
        assert_eq!(client.process.exit_code(), Some(0), "seed {seed}");
        for (position, mv) in asked.iter().zip(moves) {
            let mut game = (protocol.game)();
            game.set_position(position).unwrap();
            assert!(game.play(&mv).is_ok(), "seed {seed}: {mv} in {position}");
        }
    }
}

fn word(line: &str, index: usize) -> String {
    line.split([' ', '/']).nth(index).unwrap().into()
}

fn uci(game: fn() -> Engine, greeting: &'static str) -> Protocol {
    Protocol {
        game,
        greeting,
        searches: |position| {
            ["nodes 3000", "depth 2", "movetime 5", "wtime 60 btime 60", "infinite", "ponder movetime 3"]
                .map(|limits| format!("position fen {}\ngo {limits}", position.text))
                .into()
        },
        questions: &["isready"],
        remarks: &[
            "stop",
            "stop",
            "ponderhit",
            "ucinewgame",
            "setoption name Threads value 2",
            "setoption name Threads value 4",
            "setoption name Hash value 1",
            "setoption name MultiPV value 3",
            "setoption name Clear Hash",
            "setoption name Searcher value alphabeta",
            "setoption name Searcher value mcts",
        ],
        read: |line| match line {
            "readyok" => Some(Reply::Acknowledgement),
            _ => line.starts_with("bestmove").then(|| Reply::Move(word(line, 1))),
        },
    }
}

#[test]
fn uci_in_chess() {
    stress(&uci(Engine::chess, "uci"));
}

#[test]
fn uci_in_othello() {
    stress(&uci(Engine::othello, "uci\nsetoption name UCI_Variant value othello"));
}

#[test]
fn uci_in_gomoku() {
    stress(&uci(Engine::gomoku, "uci\nsetoption name UCI_Variant value gomokufreestyle"));
}

/// Every command is answered, so only those that count have an id: 1 for a move, 2 for a question.
#[test]
fn gtp() {
    stress(&Protocol {
        game: Engine::othello,
        greeting: "protocol_version\ntime_settings 0 1 100",
        searches: |position| {
            let colour = |ply: usize| ["b", "w"][ply % 2];
            let plays =
                position.moves.iter().enumerate().map(|(ply, mv)| format!("play {} {mv}\n", colour(ply)));
            let (plays, mover) = (plays.collect::<String>(), colour(position.moves.len()));
            ["genmove", "reg_genmove"].map(|ask| format!("clear_board\n{plays}1 {ask} {mover}")).into()
        },
        questions: &["2 name", "2 sigmacut-set Threads 2", "2 sigmacut-set Hash 1", "2 time_left b 1 100"],
        remarks: &["", "# a comment"],
        read: |line| match line.get(..2)? {
            "=1" => Some(Reply::Move(word(line, 1))),
            start => (start == "=2").then_some(Reply::Acknowledgement),
        },
    });
}

#[test]
fn nboard() {
    stress(&Protocol {
        game: Engine::othello,
        greeting: "nboard 2\nset depth 2",
        searches: |position| vec![format!("set game (;GM[Othello]BO[8 {}];)\ngo", position.text)],
        questions: &["ping 1", "learn"],
        remarks: &["set depth 1", "set depth 3", "hint 2", "analyze", "set contempt 0"],
        read: |line| match line {
            "pong 1" | "learned" => Some(Reply::Acknowledgement),
            _ => line.starts_with("===").then(|| Reply::Move(word(line, 1))),
        },
    });
}

#[test]
fn gomocup() {
    stress(&Protocol {
        game: Engine::gomoku,
        greeting: "START 15\nINFO timeout_turn 20",
        searches: |position| {
            let stone = |(ply, mv): (usize, &String)| {
                let (x, y) = (mv.as_bytes()[0] - b'a', mv[1..].parse::<u8>().unwrap() - 1);
                format!("{x},{y},{}\n", 1 + (position.moves.len() - ply) % 2)
            };
            let stones: String = position.moves.iter().enumerate().map(stone).collect();
            vec![format!("BOARD\n{stones}DONE"), format!("YXBOARD\n{stones}DONE\nYXNBEST 2")]
        },
        questions: &["ABOUT"],
        remarks: &[
            "YXSTOP",
            "INFO thread_num 2",
            "INFO pondering 1",
            "INFO pondering 0",
            "INFO max_node 500",
        ],
        read: |line| {
            if line.starts_with("name=") {
                return Some(Reply::Acknowledgement);
            }
            let (x, y) = line.split_once(',')?;
            let (x, y) = (x.parse::<u8>().ok()?, y.parse::<u8>().ok()?);
            Some(Reply::Move(format!("{}{}", char::from(b'a' + x), y + 1)))
        },
    });
}

#[test]
fn json() {
    stress(&Protocol {
        game: Engine::chess,
        greeting: r#"{"stop": 0}"#,
        searches: |position| {
            [r#""nodes": 3000"#, r#""depth": 2, "lines": 3"#, r#""movetime": 20, "progress": true"#]
                .map(|limits| format!(r#"{{"id": 1, "position": "{}", {limits}}}"#, position.text))
                .into()
        },
        questions: &[r#"{"id": 2, "action": "legal_moves"}"#, r#"{"id": 2, "action": "play", "move": "e4"}"#],
        remarks: &[r#"{"stop": 1}"#, r#"{"stop": 2}"#, ""],
        read: |line| {
            let reply: serde_json::Value = serde_json::from_str(line).unwrap();
            match (reply["final"].as_bool()?, reply["id"].as_u64()?) {
                (false, _) => None,
                (true, 1) => Some(Reply::Move(reply["move"].as_str()?.into())),
                (true, _) => Some(Reply::Acknowledgement),
            }
        },
    });
}

/// Far more commands than the search thread's queue holds.
const FLOOD: usize = 40_000;

#[test]
fn urgent_commands_pass_a_flood() {
    let flood = "position startpos\n".repeat(FLOOD);
    let mut client = Client::start(&mut sigmacut());
    client.send(&format!("go depth 200\n{flood}isready"));
    assert!(!client.lines_until("readyok").iter().any(|line| line.starts_with("bestmove")));
    client.send("stop\nisready");
    assert!(client.lines_until("readyok").iter().any(|line| line.starts_with("bestmove")));
    client.send(&format!("go ponder movetime 1\n{flood}ponderhit"));
    assert!(!client.lines_until("bestmove").iter().any(|line| line == "readyok"));
    client.send(&format!("go depth 200\n{flood}quit"));
    client.lines_until("bestmove");
    assert_eq!(client.process.exit_code(), Some(0));
}

#[test]
fn an_endless_search_ends_with_the_input_behind_a_flood() {
    let mut client = Client::start(&mut sigmacut());
    client.send(&format!("go infinite\n{}", "position startpos\n".repeat(FLOOD)));
    drop(client.process.0.stdin.take());
    client.lines_until("bestmove");
    assert_eq!(client.process.exit_code(), Some(0));
}

#[test]
fn a_stop_that_no_queue_has_room_for_is_not_waited_for() {
    let flood = format!("setoption name MultiPV value {}1\n", "0".repeat(100_000)).repeat(400);
    for go in ["go infinite", "go depth 200", "go perft 30"] {
        let mut client = Client::start(&mut sigmacut());
        client.send(&format!("{go}\n{flood}stop\nisready"));
        assert!(client.lines_until("readyok").iter().any(|line| line.contains("queue is too full")), "{go}");
    }
}

#[test]
fn each_of_many_queued_searches_is_stopped_and_answered() {
    let mut client = Client::start(&mut sigmacut());
    let mated = "position fen R5k1/8/6K1/8/8/8/8/8 b - -";
    client.send(&format!("{mated}\n{}stop\nisready", "go infinite\n".repeat(FLOOD)));
    assert_eq!(client.lines_until("readyok").iter().filter(|it| it.starts_with("bestmove")).count(), FLOOD);
}

/// A greeting, a question, its answer and the last command, for each protocol.
const DIALOGUES: [[&str; 4]; 4] = [
    ["uci", "isready", "readyok", "quit"],
    ["version", "name", "= Sigmacut", "7 quit"],
    ["nboard 2", "ping 1", "pong 1", "quit"],
    ["START 15", "ABOUT", "name=", "END"],
];

#[test]
fn a_client_may_write_a_flood_before_it_reads_or_quit_without_reading() {
    for [greeting, question, answer, quit] in DIALOGUES {
        let flood = format!("{greeting}\n{}", format!("{question}\n").repeat(FLOOD));
        let [mut reading, mut leaving] = [(); 2].map(|()| Running::start(&mut sigmacut()));
        leaving.write(format!("{flood}{quit}\n").as_bytes());
        reading.write(flood.as_bytes());
        drop(reading.0.stdin.take());
        let output = io::read_to_string(reading.0.stdout.take().unwrap()).unwrap();
        assert_eq!(output.lines().filter(|line| line.starts_with(answer)).count(), FLOOD, "{question}");
        assert_eq!([reading.exit_code(), leaving.exit_code()], [Some(0); 2], "{question}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_client_that_never_reads_is_held_back_and_closing_the_output_ends_the_engine() {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let mut process = Running::start(&mut sigmacut());
    let (mut input, line) = (process.0.stdin.take().unwrap(), format!("uci {}\n", "x".repeat(1000)));
    let pause = Timespec { tv_sec: 2, tv_nsec: 0 };
    let is_held_back = (0..200_000).any(|_| {
        input.write_all(line.as_bytes()).unwrap();
        poll(&mut [PollFd::new(&input, PollFlags::OUT)], Some(&pause)).unwrap() == 0
    });
    assert!(is_held_back && crate::process::memory_megabytes(&process, "VmHWM") < 100);
    drop(process.0.stdout.take());
    assert_eq!(process.exit_code(), Some(0));
}
