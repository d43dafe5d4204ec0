//! The protocols.

use std::io::{self, Cursor};
use std::thread;

use super::fuzz;
use crate::engine::options::Options;
use crate::engine::queue::queue;
use crate::engine::{Command, Event, MAX_COMMANDS};
use crate::games::{GAMES, JSON_GAMES, REGISTRY};
use crate::protocol::{Conversation, json};

/// Only the front end is under test, so its engine answers every search at once with no move.
fn converse(protocol: &str, input: &[u8]) -> bool {
    let ((commands, received), (sender, events)) = (queue(MAX_COMMANDS), crossbeam_channel::unbounded());
    let answer = |command| match command {
        Command::Go(_) => Some(Event::BestMove { mv: None, ponder: None }),
        Command::Relay(text) => Some(Event::Relayed(text)),
        _ => None,
    };
    let engine = thread::spawn(move || {
        received.into_iter().filter_map(|queued| answer(queued.item)).all(|event| sender.send(event).is_ok())
    });
    let (mut options, (mut replies, output)) = (Options::new(GAMES), io::pipe().unwrap());
    let client = thread::spawn(move || io::copy(&mut replies, &mut io::sink()).unwrap());
    let protocol = REGISTRY.protocol(protocol).unwrap();
    options.variant.game = REGISTRY.games_of(protocol).next().unwrap();
    let conversation = Conversation::start(Cursor::new(input.to_vec()), output, || false).unwrap();
    conversation.hold(protocol, REGISTRY, (commands, events), options, Vec::new());
    engine.join().unwrap() && client.join().unwrap() > 0
}

#[test]
fn protocols() {
    for (protocol, sample) in [
        (
            "uci",
            "uci\nsetoption name Hash value 8\nposition startpos moves e2e4\ngo wtime 100 winc 5 movestogo 3 searchmoves e7e5\n\
             go ponder depth 2 nodes 9 mate 1 movetime 5\nponderhit\ngo perft 2\nbench 1\nstop\nisready",
        ),
        (
            "gtp",
            "1 boardsize 8\nplay b f5\ntime_settings 60 10 2\ntime_left w 30 1\ngenmove w\nundo\nfinal_score\nshowboard\n\
             set_game Gomoku\nboardsize 9\nplay w J9\nkgs-time_settings byoyomi 5 1 2\ngenmove b\ngogui-rules_legal_moves",
        ),
        (
            "nboard",
            "nboard 2\nset depth 12\nset game (;GM[Othello]TI[5:00]B[F5//1.5];)\nmove D6/1.0/2\nhint 3\ngo\nping 1\nanalyze",
        ),
        (
            "gomocup",
            "START 15\nINFO timeout_turn 100\nINFO time_left 900\nINFO max_memory 9000000\nINFO rule 4\nTURN 7,7\nTAKEBACK 7,7\n\
             BOARD\n1,1,1\n2,2,2\nDONE\nRECTSTART 9,12\nYXBOARD\n3,3,1\nDONE\nYXSHOWFORBID\nYXNBEST 2\nSWAP2BOARD\nDONE\nRESTART\nBEGIN",
        ),
    ] {
        fuzz(&[sample], 5, |input| converse(protocol, input));
    }
}

#[test]
fn json_requests() {
    let requests = [
        r#"{"id": [1], "action": "legal_moves", "position": "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "moves": ["O-O"]}"#,
        r#"{"action": "play", "game": "othello", "record": "(;B[F5];)", "move": "d6", "options": {"Hash": 1}}"#,
        r#"{"action": "legal_moves", "rule": "renju", "size": 15, "position": "h8a1", "depth": 2, "lines": 3}"#,
    ];
    fuzz(&requests, 5, |input| {
        let (replies, output) = io::pipe().unwrap();
        let client = thread::spawn(move || io::read_to_string(replies).unwrap());
        let conversation = Conversation::start(Cursor::new(input.to_vec()), output, || false).unwrap();
        json::serve(conversation, GAMES, JSON_GAMES, Options::new(GAMES)).unwrap();
        client.join().unwrap().contains(r#""final":true"#)
    });
}
