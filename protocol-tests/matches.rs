//! `match`, `league` and `learn` with real players, and with scripts that misbehave.

use std::fs;

use serde_json::{Value, json};

use crate::client::{Running, wait_until};
use crate::folder::Folder;

const DEPTHS: &str = "
games = 4
record = 'league.pgn'
[limits]
depth = 1
[adjudication]
max_plies = 60
[[player]]
name = 'a \"1\" <b>'
[[player]]
name = 'b'
depth = 2
[[player]]
name = 'c'
depth = 4
";

impl Folder {
    fn games(&self, journal: &str) -> Vec<Value> {
        self.read(journal).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Each game's place in the schedule and its moves, in a fixed order.
    fn courses(&self, journals: &[&str]) -> Vec<String> {
        let course = |game: Value| {
            let moves: Vec<&Value> = game["moves"].as_array().unwrap().iter().map(|it| &it["move"]).collect();
            json!([game["pair"], game["first"], game["second"], game["opening"], moves, game["score"]])
                .to_string()
        };
        let mut courses: Vec<String> =
            journals.iter().flat_map(|name| self.games(name)).map(course).collect();
        courses.sort();
        courses
    }
}

#[test]
fn a_match_plays_colour_swapped_pairs_and_keeps_every_move() {
    let folder = Folder::default();
    let result =
        folder.json("match --first depth=5 --second nodes=1 --games 3 --journal j --pgn p --resign 900");
    assert_eq!((&result["games"], &result["wins"], &result["forfeits"]), (&json!(4), &json!(4), &json!({})));
    let games = folder.games("j");
    assert_eq!((&games[0]["opening"], &games[0]["first"]), (&games[1]["opening"], &games[1]["second"]));
    assert_ne!(games[0]["opening"], games[2]["opening"]);
    let played = &games[0]["moves"][0];
    assert!(played["depth"] == 5 && ["score", "nodes", "seconds"].iter().all(|key| played[key].is_number()));
    assert_eq!(games[0]["first_player"]["program"].as_str().unwrap().len(), 16);
    assert_eq!(folder.json("rank p")["standings"], folder.json("rank j")["standings"]);
}

#[test]
fn a_killed_match_goes_on_and_a_torn_line_is_played_again() {
    let folder = Folder::default();
    let command = |name: &str| {
        format!("match --depth 3 --max-plies 40 --games 16 --concurrency 2 --journal {name} --pgn {name}.pgn")
    };
    folder.text(&command("whole"));
    folder.kill_midway(&command("broken"), "broken", 10_000);
    let (journal, line) = (folder.read("broken"), folder.read("whole"));
    fs::write(
        folder.path("broken"),
        format!("{}{}", &journal[..journal.rfind('\n').map_or(0, |end| end + 1)], &line[..900]),
    )
    .unwrap();
    assert_eq!(folder.json(&command("broken"))["games"], 16);
    assert_eq!(folder.courses(&["broken"]), folder.courses(&["whole"]));
    assert_eq!(folder.read("broken.pgn").matches("[Event ").count(), 16);
}

#[test]
fn a_changed_configuration_is_refused_and_the_journal_is_left_alone() {
    let folder = Folder::default();
    let command = "match --journal j --games 2 --max-plies 4 --first name=a --second name=b depth=1";
    folder.text(&format!("{command} --depth 1"));
    let journal = folder.read("j");
    for (change, cause) in [
        ("--depth 2", "limits.depth was 1 and is now 2"),
        ("--depth 1 --seed 3", "seed was 0 and is now 3"),
        ("option.Hash=2 --depth 1", "options.Hash was not set"),
    ] {
        folder.expect_refusal(&format!("{command} {change}"), 1, cause);
    }
    assert_eq!(folder.read("j"), journal);
}

#[test]
fn mistakes_are_refused_before_the_first_game() {
    let folder =
        Folder::with(&[("typo.toml", &DEPTHS.replace("depth = 2", "dept = 2")), ("book", "1. e5 *")]);
    for (arguments, status, cause) in [
        ("match --second cmd=no-such-program", 1, "no executable program"),
        ("match --second cmd=true;true", 1, "no executable program"),
        ("match --second option.Nonsense=1", 1, "offers no option \"Nonsense\""),
        ("match --second option.Hash=0", 1, "takes a whole number"),
        ("match --second option.EvalFile=missing", 1, "EvalFile missing"),
        ("match --second protocol=gtp", 1, "gtp does not play chess"),
        ("match --game othello --second protocol=gtp movetime=50", 1, "cannot give a movetime"),
        ("match --game othello --tc 0.3+0.01 --second protocol=gtp", 1, "a tc under a second"),
        ("match --game othello --second protocol=nboard nodes=9", 1, "cannot give nodes"),
        ("match --game othello --second protocol=nboard option.EvalFile=missing", 1, "EvalFile missing"),
        ("match --second dept=1", 2, "the keys are"),
        ("match --sprt 5,0", 2, "--sprt"),
        ("match --openings book", 1, "line 1"),
        ("league typo.toml", 1, "line 12: unknown field `dept`"),
    ] {
        folder.expect_refusal(arguments, status, cause);
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn a_test_runs_until_it_decides() {
    let folder = Folder::default();
    let command = "match --game othello --first depth=5 --second depth=1 --sprt 0,100 --concurrency 2";
    let result = folder.json(command);
    assert_eq!(result["sprt"]["decision"], "H1");
    assert_eq!(folder.json(command), result);
}

#[test]
fn shards_merge_into_the_whole_league() {
    let folder = Folder::with(&[("league.toml", DEPTHS)]);
    let whole = folder.json("league league.toml --report league.html");
    folder.text("league league.toml --shard 1/2");
    folder.text("league league.toml --shard 2/2");
    assert_eq!(
        folder.courses(&["league-1of2.jsonl", "league-2of2.jsonl"]),
        folder.courses(&["league.jsonl"])
    );
    let merged = folder.json("rank league-1of2.jsonl league-2of2.jsonl league-1of2.jsonl");
    assert_eq!(
        (&merged["measured"]["counts"]["games"], &merged["best_dominating"]),
        (&json!(12), &whole["best_dominating"])
    );
    assert_eq!(folder.json("rank league.pgn")["players"], whole["players"]);
    assert!(!folder.read("league.html").contains("\" <b>"));
}

#[test]
fn journals_that_were_torn_and_joined_in_any_way_give_their_whole_games() {
    let folder = Folder::default();
    folder.text("match --depth 1 --max-plies 2 --games 2 --journal j");
    let journal = folder.read("j");
    let [one, two] = journal.lines().collect::<Vec<_>>()[..] else { panic!("{journal}") };
    let torn = &two[..99];
    for text in [
        format!("{one}{two}"),
        format!("{one}\n{torn}{two}\n"),
        format!("{torn}\n{one}\n{two}\0\0"),
        format!("{one}\n{torn}\0\0"),
    ] {
        fs::write(folder.path("j"), &text).unwrap();
        folder.text("match --depth 1 --max-plies 2 --games 4 --journal j");
        let merged = folder.json("rank j");
        assert!(
            merged["measured"]["counts"]["games"] == 4 && !merged["notes"].to_string().contains("twice"),
            "{text}"
        );
    }
}

#[test]
fn a_game_that_joined_journals_both_have_is_recorded_once() {
    let folder = Folder::default();
    let command = "match --depth 1 --max-plies 2";
    folder.text(&format!("{command} --games 4 --journal a"));
    folder.text(&format!("{command} --games 8 --journal b"));
    fs::write(folder.path("j"), folder.read("a") + &folder.read("b")).unwrap();
    for _ in 0..2 {
        folder.text(&format!("{command} --games 8 --journal j --pgn p"));
        assert_eq!(folder.read("p").matches("[Event ").count(), 8);
    }
}

#[test]
fn shards_that_are_given_the_same_files_keep_apart_and_take_up_their_games() {
    let folder = Folder::with(&[("league.toml", &DEPTHS.replace("60", "2"))]);
    let _first =
        Running::start(&mut folder.command("match --movetime 60000 --shard 1/2 --journal j --pgn p"));
    wait_until(|| folder.path("p").exists());
    let second = "match --depth 1 --max-plies 2 --shard 2/2 --journal j --pgn p --games";
    let count = |file| folder.read(file).matches("[Event ").count();
    for games in [4, 8] {
        assert_eq!(folder.json(&format!("{second} {games}"))["journal"], "j-2of2");
        assert_eq!([folder.games("j-2of2").len(), count("p-2of2"), count("p")], [games / 2, games / 2, 0]);
    }
    for shard in [1, 2, 1, 2] {
        folder.text(&format!("league league.toml --games 4 --shard {shard}/2 --pgn l.pgn"));
    }
    assert_eq!([count("l.pgn"), count("l-2of2.pgn")], [6, 6]);
}

#[test]
fn a_gauntlet_plays_only_the_challenger_s_games() {
    let folder = Folder::with(&[("league.toml", &format!("gauntlet = 'b'\n{DEPTHS}"))]);
    folder.text("league league.toml --games 2");
    let games = folder.games("league.jsonl");
    assert!(games.len() == 4 && games.iter().all(|game| game["first"] == "b" || game["second"] == "b"));
}

const LOPSIDED: &str = "game = 'othello'\nconcurrency = 2\n[[player]]\nname = 'weak'\ndepth = 1\n[[player]]\nname = 'strong'\ndepth = 5";

#[test]
fn further_games_settle_a_verdict_and_then_stop() {
    let folder = Folder::with(&[("two.toml", LOPSIDED)]);
    let verdicts = |arguments| folder.json(arguments)["verdicts"]["best_dominating"].clone();
    assert_eq!(verdicts("league two.toml --games 2")["undecided"], json!(["weak", "strong"]));
    assert_eq!(verdicts("league two.toml --games 2 --extra-games 9999")["preferred"], json!(["strong"]));
    assert!(folder.games("two.jsonl").len() <= 256);
}

#[test]
fn the_learners_play_what_they_need_within_their_budget() {
    let folder = Folder::with(&[("two.toml", LOPSIDED)]);
    let poor = folder.json("learn two.toml --start weak --budget 10");
    assert_eq!(
        (&poor["strict"]["runs"][0]["status"], folder.games("two.jsonl").len()),
        (&json!("out_of_budget"), 8)
    );
    let rich = folder.json("learn two.toml --start weak");
    assert!(
        ["strict", "weak"]
            .iter()
            .all(|it| rich[it]["learnt"] == json!(["strong"]) && rich[it]["converged"] == true)
    );
    let journal = folder.read("two.jsonl");
    assert_eq!(folder.json("learn two.toml --start weak")["measured"], rich["measured"]);
    assert_eq!(folder.read("two.jsonl"), journal);
}

#[test]
fn othello_is_played_over_gtp_and_nboard_and_written_as_ggf() {
    let folder = Folder::default();
    let players =
        "--first protocol=gtp option.Hash=2 tc=1 --second protocol=nboard option.ProbCut=off depth=1";
    let result =
        folder.json(&format!("match --game othello {players} --margin 60000 --games 6 --journal j --ggf g"));
    assert_eq!((&result["games"], &result["forfeits"]), (&json!(6), &json!({})));
    let games = folder.games("j");
    assert!(games.iter().any(|game| game["moves"].to_string().contains("pass")));
    for ((game, record), solved) in
        games.iter().zip(folder.read("g").lines()).zip(folder.text("solve g --json").lines())
    {
        let margin = game["margin"].as_i64().unwrap();
        assert!(record.contains(&format!("RE[{margin:+}.000]")), "{record}");
        assert_eq!(
            serde_json::from_str::<Value>(solved).unwrap()["score"].as_i64().unwrap().abs(),
            margin.abs()
        );
    }
}

#[cfg(unix)]
mod with_scripts {
    use super::*;
    use crate::client::sigmacut;

    /// A UCI player that runs `on_go` in place of thinking.
    fn script(on_go: &str) -> String {
        format!(
            "while read word rest; do case $word in\nuci) echo uciok;;\nisready) echo readyok;;\ngo) {on_go};;\nesac; done"
        )
    }

    #[test]
    fn each_offence_forfeits_and_the_player_is_started_again() {
        for (on_go, limits, offence) in [
            ("echo dying >&2; exit 3", "depth=1", "crash"),
            ("true", "depth=1 --timeout 2", "hang"),
            ("yes info string chatter", "depth=1", "flood"),
            ("echo bestmove a1a1", "depth=1", "illegal_move"),
            ("sleep 5", "tc=0.05", "time"),
        ] {
            let folder = Folder::with(&[("bad.sh", &format!("echo >> starts\n{}", script(on_go)))]);
            let arguments = format!(
                "match --games 2 --journal j --first depth=1 --second name=bad cmd=sh arg=bad.sh {limits}"
            );
            assert_eq!(folder.json(&arguments)["forfeits"], json!({ "bad": { offence: 2 } }));
            assert!(folder.games("j").iter().all(|game| game["forfeit"] == offence));
            assert_eq!(folder.read("starts").len(), 3, "one check and two games");
            assert!(folder.text("rank j").contains("Forfeits: \"bad\" 2 by"));
        }
    }

    #[test]
    fn a_shutdown_that_reaches_the_players_first_leaves_no_forfeit() {
        for signal in ["TERM", "HUP", "INT", "KILL"] {
            let shutdown = format!("(sleep 0.02; kill -KILL $PPID) >&- 2>&- & kill -{signal} $$");
            // The referee ends a dead player's group, so the signal to the runner must come from outside it.
            let player = script(&format!("mkdir once && {{ set -m; {shutdown}; }}; echo bestmove resign"));
            let folder = Folder::with(&[("player.sh", &player)]);
            let command = "match --games 2 --depth 1 --journal j --second cmd=bash arg=player.sh";
            let mut runner = Running::start(sigmacut().current_dir(folder.path("")).args(command.split(' ')));
            assert_eq!((runner.exit_code(), folder.read("j")), (None, String::new()), "{signal}");
            let result = folder.json(command);
            assert_eq!((&result["games"], &result["forfeits"]), (&json!(2), &json!({})));
        }
    }

    #[test]
    fn a_flag_that_falls_against_a_bare_king_is_a_draw() {
        let folder = Folder::with(&[("slow.sh", &script("true")), ("book", "4k3/8/8/8/8/8/8/R3K3 w - -")]);
        let result = folder.json(
            "match --games 2 --openings book --first depth=1 --second name=slow cmd=sh arg=slow.sh tc=0.05",
        );
        assert_eq!((&result["wins"], &result["draws"]), (&json!(1), &json!(1)));
        assert_eq!(result["forfeits"], json!({ "slow": { "time": 1 } }));
    }

    #[test]
    fn another_program_gets_the_shared_options_that_it_offers_unless_it_has_its_own() {
        let offers = ["Threads", "Hash", "MultiPV"].map(|name| format!("echo option name {name} type spin;"));
        let player = script("echo bestmove resign")
            .replace("uci)", &format!("setoption) echo $rest >> told;;\nuci) {}", offers.concat()));
        let folder = Folder::with(&[("other.sh", &player)]);
        let (status, _, errors) = folder.run(
            "match --games 2 --depth 1 --journal j --threads 2 --set hash=4 --set MultiPV=2 \
             --set MoveOverhead=5 --second cmd=sh arg=other.sh option.threads=3",
        );
        assert!(status == 0 && errors.contains("Move Overhead=5 is left out"), "{errors}");
        assert!(folder.read("told").ends_with("name Hash value 4\nname Threads value 3\n"));
        assert_eq!(folder.games("j")[0]["second_player"]["options"], json!({ "Hash": "4", "threads": "3" }));
    }

    #[test]
    fn a_player_ponders_on_its_guess_and_is_stopped_after_a_miss_and_after_the_game() {
        let white = "echo option name Ponder type check; echo uciok; while read line; do echo $line >> told
            case $line in
            isready) echo readyok;;
            ucinewgame) set -- 'g1f3 ponder g8f6' 'f3g1 ponder a7a6' 'g1f3 ponder g8f6';;
            stop) echo bestmove a1a1;;
            ponderhit | 'go wtime'*) echo bestmove $1; shift;;
            esac; done";
        let black = format!("set -- g8f6 f6g8 resign resign\n{}", script("echo bestmove $1; shift"));
        let book = "rnbqkbnr/pppppppp/8/8/8/8/8/RNBQKBNR w - -";
        let folder = Folder::with(&[("white.sh", white), ("black.sh", &black), ("book", book)]);
        let result = folder.json(
            "match --games 2 --tc 100+1000 --openings book --first cmd=sh arg=white.sh option.Ponder=true \
             --second cmd=sh arg=black.sh",
        );
        assert_eq!((&result["wins"], &result["forfeits"]), (&json!(2), &json!({})));
        let told = folder.read("told");
        let orders =
            told.lines().filter(|line| ["go", "ponderhit", "stop"].iter().any(|it| line.starts_with(it)));
        let (orders, clocks): (Vec<_>, Vec<_>) = orders
            .map(|line| line.split_once(" wtime ").unwrap_or((line, "0")))
            .map(|(order, rest)| (order, rest.split(' ').next().unwrap().parse::<u64>().unwrap() / 1_000_000))
            .unzip();
        assert_eq!(orders, ["go", "go ponder", "ponderhit", "go ponder", "stop", "go", "go ponder", "stop"]);
        assert_eq!(clocks, [0, 1, 0, 2, 0, 2, 3, 0], "the increments earned");
    }

    #[test]
    fn a_gtp_player_is_told_a_movetime_that_is_tighter_than_its_clock() {
        let player = "while read line; do echo $line >> told; case $line in
            list_commands) echo = time_settings time_left;; genmove*) echo = resign;; *) echo =;;
            esac; echo; done";
        let folder = Folder::with(&[("gtp.sh", player)]);
        folder.text(
            "match --game othello --games 2 --first depth=1 --second cmd=sh arg=gtp.sh tc=60 movetime=1000",
        );
        let told = folder.read("told");
        assert!(told.contains("time_settings 0 1 1\n") && told.contains("time_left black 1 1\n"), "{told}");
    }

    #[test]
    fn a_brain_may_answer_in_lower_case_with_cr_alone_and_is_sent_cr_lf() {
        let brain = r#"tee told | while read word rest; do case $word in
            *START*) printf 'ok\r';; DONE*) printf 'message hello\rsuggest 0,0\r';; PLAY) printf '0,0\r';;
            esac; done"#;
        let folder = Folder::with(&[("brain.sh", brain), ("book", "h8h9")]);
        let result = folder.json(
            "match --game gomoku --games 2 --openings book --max-plies 2 --depth 1 --timeout 20 --set Hash=2 \
             --second cmd=sh arg=brain.sh",
        );
        assert_eq!((&result["draws"], &result["forfeits"]), (&json!(2), &json!({})));
        let told = folder.read("told");
        assert_eq!(told.matches('\n').count(), told.matches("\r\n").count());
        assert!(["hash_size 2048\r", "timeout_turn 10000\r", "PLAY 0,0"].iter().all(|it| told.contains(it)));
    }

    #[test]
    fn a_pause_of_the_runner_is_no_player_s_forfeit() {
        let pause_once =
            "mkdir paused && { kill -STOP $PPID; sleep 1; kill -CONT $PPID; }; echo bestmove resign";
        let folder = Folder::with(&[("slow.sh", &script(pause_once))]);
        let result = folder.json("match --games 2 --first depth=1 --second cmd=sh arg=slow.sh movetime=700");
        assert_eq!((&result["wins"], &result["forfeits"]), (&json!(2), &json!({})));
    }

    #[test]
    fn pauses_in_every_game_do_not_keep_a_match_from_ending() {
        let pause_and_hang = "echo >> tries; kill -STOP $PPID; sleep 0.3; kill -CONT $PPID; sleep 600";
        let folder = Folder::with(&[("slow.sh", &script(pause_and_hang))]);
        let result = folder.json("match --games 2 --first depth=1 --second cmd=sh arg=slow.sh movetime=150");
        assert_eq!((&result["wins"], folder.read("tries").lines().count()), (&json!(2), 8));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn not_even_a_player_s_child_outlives_a_killed_run() {
        let folder = Folder::with(&[("parent.sh", &script("sleep 600 & echo $$ $! > ids; wait"))]);
        folder.kill_midway("match --depth 1 --second cmd=sh arg=parent.sh", "ids", 2);
        for id in folder.read("ids").split_whitespace() {
            let is_zombie = |status: String| status.contains("State:\tZ");
            wait_until(|| fs::read_to_string(format!("/proc/{id}/status")).map_or(true, is_zombie));
        }
    }
}
