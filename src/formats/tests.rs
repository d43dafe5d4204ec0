use std::io::Cursor;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::game::Side;
use crate::io::{Text, as_people_save_it};

/// All that a tree holds, in an order that does not depend on how it was built.
fn outline(tree: &GameTree, node: NodeId) -> String {
    let Node { mv, side, glyphs, comments, introduction, properties, .. } = &tree[node];
    let children: Vec<_> = tree.children(node).map(|child| outline(tree, child)).collect();
    format!(
        "{introduction:?} {mv} {side:?} {glyphs:?} {comments:?} {properties:?} ({})",
        children.join(") (")
    )
}

/// Each game as its main line, or as its line and its fault.
fn read(syntax: Syntax, bytes: impl Into<Vec<u8>>) -> Vec<String> {
    let summary = |(line, tree): (u64, anyhow::Result<GameTree>)| match tree {
        Ok(tree) => {
            let moves = tree.main_moves().map(|node| tree[node].mv.as_str());
            moves.chain(tree.termination).collect::<Vec<_>>().join(" ")
        }
        Err(error) => format!("line {line}: {error:#}"),
    };
    syntax.read(Text::new("file", Cursor::new(bytes.into())).unwrap()).map(summary).collect()
}

#[test]
fn pgn_is_read_as_people_type_it() {
    for text in [
        "1. e4 e5 2. Nf3 1-0",
        "1 e4 e5 2 Nf3 1 - 0",
        "1.e4 1… e5 2.Nf3!? +- 1–0",
        "1. e4, e5,\n2.\u{a0}Nf3 ± $1 1:0",
        "% 0-1 (\n{0-1 ( ;\n[%clk 0:01]} 1. e4 1...e5$2 (1... c5 {)} (1... a6 *) 0-1) ; 0-1 {\n2. Nf3 1-0 {resigns}",
        "Round 3 (2024)\n\n[Event \"?\"] [Site \"a \"b\" c\\\"]\n(1. d4) 1. e4 e5 2. Nf3 1-0\nsaved by hand",
    ] {
        for bytes in as_people_save_it(text) {
            assert_eq!(read(Syntax::Pgn, bytes), ["e4 e5 Nf3 1-0"], "{text}");
        }
    }
    assert_eq!(
        read(Syntax::Pgn, "1. 0-0 -- 2. exd6 e.p. + 0000 ½-½ 1. d4 *\n1. c4\n1. g3"),
        ["0-0 -- exd6e.p.+ 0000 1/2-1/2", "d4 *", "c4", "g3"]
    );
}

#[test]
fn skimming_finds_the_same_moves_book_and_results() {
    let text = "1. e4 {book} 1... e5 {book} 2. d3 {book} d6 { book } 2. Nf3\r\n{+0.3\n1s} Nc6+ {a}\n3.\nBb5 N (3. d4 d5) a6! 4. O-O 1 - 0\n1. d4 d5 ) c4 *";
    let outline = |tree: &GameTree| {
        let mark = |node: &Node| if node.comments.iter().any(|it| it == "book") { "|" } else { "" };
        let moves = tree.main_moves().map(|node| tree[node].mv.replace(['+', '-'], "") + mark(&tree[node]));
        let text = moves.collect::<String>() + tree.termination.unwrap();
        text.replacen('|', "", text.matches('|').count().saturating_sub(1))
    };
    let summary = |(line, tree): (u64, anyhow::Result<GameTree>)| (line, tree.ok().map(|it| outline(&it)));
    // Enough to cross the ends of buffers.
    let text = format!("[Event \"a\"]\n\n[Site \"b\"]\n{text}\n\n").repeat(2000);
    let read = pgn::read(Text::of(&text)).map(summary);
    let skimmed: Vec<_> = pgn::skim(Text::of(&text)).map(summary).collect();
    assert_eq!(skimmed[..2], [(1, Some("e4e5d3d6|Nf3Nc6Bb5a6OO1-0".into())), (9, None)]);
    assert!(read.eq(skimmed));
}

#[test]
fn a_bad_game_of_pgn_is_named_and_costs_no_other() {
    let good = "[Event \"a\"]\n[White \"b\"]\n\n1. d4 *\n\n";
    let nested = format!("1. e4 {} *", "(1. d4 ".repeat(1001));
    for (bad, fault) in [
        (
            "[BlackKind: \"engine\"]\n[Black \"c\"]\n1. e4 *",
            "on line 7: a tag must have the form [Name \"value\"]",
        ),
        ("1. e4 {open e5 1-0", "the comment on line 7 has no end"),
        ("1. e4 (1. d4 1-0", "the variation on line 7 has no end"),
        ("1. e4 ) e5 1-0", "on line 7: a ) closes no variation"),
        ("1. e4 $x *", "on line 7: \"$x\" is no glyph: invalid digit found in string"),
        (&nested, "on line 7: variations nest more than 1000 deep"),
        (&"e4 ".repeat(250_001), "the game and its variations have more than 250000 moves"),
    ] {
        let (text, fault) = (format!("{good}[Event \"x\"]\n{bad}\n"), format!("line 6: {fault}"));
        assert_eq!(read(Syntax::Pgn, format!("{text}\n{good}")), ["d4 *", &fault, "d4 *"]);
        assert_eq!(read(Syntax::Pgn, text), ["d4 *", &fault]);
    }
}

#[test]
fn a_bad_game_of_sgf_is_named_and_costs_no_other() {
    let good = "(;GM[4]AddBlack[aa]\n;B[hh](;W[ii];B[])(;W[jj]))\n";
    for (bad, fault) in [
        ("(;GM[4];B[aa]", "the record has no end"),
        ("(;GM[4];B[aa]C[open)", "the record has no end"),
        ("(;GM[4];B[aa]);W[bb])", "a ) ends the game before the move on line 3"),
        ("(;GM[4];B aa)", "expected KEY[value] on line 3"),
    ] {
        let (text, fault) = (format!("{good}{bad}\n"), format!("line 3: {fault}"));
        assert_eq!(read(Syntax::Sgf, format!("{text}{good}")), ["hh ii ", &fault, "hh ii "]);
        assert_eq!(read(Syntax::Sgf, text), ["hh ii ", &fault]);
    }
}

#[test]
fn sgf_has_no_limit_on_nesting() {
    let text = format!("(;FF[4]{}{}", "(;B[aa])(;B[bb]".repeat(50_000), ")".repeat(50_001));
    assert_eq!(sgf::write(&sgf::parse(&text).unwrap()).replace('\n', ""), text);
}

#[test]
fn sgf_is_read_in_the_encoding_that_it_declares() {
    // The second byte of 表 is a backslash in Shift_JIS, and 茅 in GB2312 is é in UTF-8.
    let games = [("GB2312", "茅"), ("Shift_JIS", "中村表"), ("KOI8-R", "Таль"), ("UTF-8", "曹冬")];
    let encoded = |(label, name): (&str, &str)| {
        let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
        encoding.encode(&format!("(;FF[4]CA[{label}]\nPB[{name}];B[hh])\n")).0.into_owned()
    };
    let text = Text::new("file", Cursor::new(games.map(encoded).concat())).unwrap();
    let names: Vec<_> =
        sgf::read(text).map(|(_, tree)| tree.unwrap().tag("PB").unwrap().to_owned()).collect();
    assert_eq!(names, games.map(|(_, name)| name));
}

/// Rich in what means something to one of the formats.
fn any_text() -> impl Strategy<Value = String> {
    let signs = [
        "[",
        "]",
        "{",
        "}",
        "(",
        ")",
        ";",
        "\\",
        "\"",
        " ",
        "%",
        "%5D",
        "1-0",
        "(;GM[4]",
        "CA[GBK]",
        "[Event \"",
    ];
    let other = any::<char>().prop_filter("it is text", |&it| !it.is_control() && it != '\u{feff}');
    let piece =
        prop_oneof![3 => select(signs.to_vec()).prop_map(String::from), 1 => other.prop_map(String::from)];
    vec(piece, 0..8).prop_map(|pieces| pieces.concat().trim().to_owned())
}

/// For each node: its parent, its glyph, its comments, and one more text.
type Nodes = Vec<(Index, Option<u8>, Vec<String>, String)>;

fn any_nodes() -> impl Strategy<Value = Nodes> {
    vec((any::<Index>(), proptest::option::of(1..=6_u8), vec(any_text(), 0..3), any_text()), 0..9)
}

fn tree_of(tags: &[(&str, &str)], nodes: Nodes, finish: impl Fn(&mut Node, bool, String)) -> GameTree {
    let (mut tree, mut ids) = (GameTree::default(), vec![GameTree::ROOT]);
    tree.add_tags(tags.iter().copied());
    for (parent, glyph, comments, text) in nodes {
        let (parent, mut node) = (*parent.get(&ids), Node::new(&format!("a{}", ids.len())));
        (node.glyphs, node.comments) =
            (Vec::from_iter(glyph), comments.into_iter().map(Into::into).collect());
        finish(&mut node, tree.children(parent).next().is_some(), text);
        ids.push(tree.add(parent, node));
    }
    tree
}

fn assert_reads_back(syntax: Syntax, tree: &GameTree, text: &str) {
    let trees: Vec<_> = syntax.read(Text::of(&text.repeat(2))).map(|(_, tree)| tree.unwrap()).collect();
    let outlines: Vec<_> = trees.iter().map(|it| (outline(it, GameTree::ROOT), it.termination)).collect();
    assert_eq!(outlines, vec![(outline(tree, GameTree::ROOT), tree.termination); 2], "{text}");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn pgn_reads_back(name in any_text(), nodes in any_nodes(), first_ply in 0..4_usize) {
        let mut tree = tree_of(&[("White", &name)], nodes, |node, is_variation, text| {
            node.introduction = if is_variation { text.into() } else { "".into() };
        });
        tree.termination = Some("1/2-1/2");
        assert_reads_back(Syntax::Pgn, &tree, &pgn::write(&tree, first_ply));
    }

    #[test]
    fn sgf_reads_back(name in any_text(), nodes in any_nodes()) {
        let tree = tree_of(&[("GM", "4"), ("PB", &name), ("AB", "aa"), ("AB", "bb")], nodes, |node, _, text| {
            node.side = Some(Side::Second);
            node.properties.push(("N".into(), text.into()));
        });
        assert_reads_back(Syntax::Sgf, &tree, &sgf::write(&tree));
    }

    #[test]
    fn ggf_reads_back_and_needs_no_escapes(name in any_text(), moves in 0..4) {
        let mut tree = tree_of(&[("GM", "Othello"), ("PB", &name)], Vec::new(), |_, _, _| {});
        let mut node = Node::new("F5/1.50/0.250");
        node.side = Some(Side::First);
        (0..moves).fold(GameTree::ROOT, |parent, _| tree.add(parent, node.clone()));
        let text = ggf::write(&tree) + "\n";
        assert_eq!([']', ';', '\\'].map(|sign| text.matches(sign).count()), [2 + moves as usize, 2, 0]);
        assert_reads_back(Syntax::Sgf, &tree, &text);
    }

    #[test]
    fn epd_gives_back_any_quoted_operand(id in any_text()) {
        let quoted = format!("\"{}\"", id.replace('\\', "\\\\").replace('"', "\\\""));
        let line = format!("8/8/8/8/8/8/8/8 w - - id {quoted}; bm e4;");
        let operations = epd::operations(epd::split_fen(&line).1).map(|(code, text)| (code, epd::unquoted(text)));
        assert_eq!(operations.collect::<Vec<_>>(), [("id", id), ("bm", "e4".into())]);
    }
}
