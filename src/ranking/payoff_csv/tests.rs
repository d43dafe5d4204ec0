use std::io::Cursor;

use super::*;
use crate::io::{Text, as_people_save_it};
use crate::ranking::tests::matrix;

fn payoffs(bytes: impl Into<Vec<u8>>) -> Result<PayoffTable> {
    Ok(parse(&Text::new("file", Cursor::new(bytes.into()))?.whole(usize::MAX)?)?.content)
}

#[test]
fn a_table_is_the_same_however_a_spreadsheet_saves_it() {
    let expected = PayoffTable {
        names: ["Zoë", "b, c", "100"].map(String::from).into(),
        payoffs: matrix([[0.5, 0.35, 0.581], [0.65, 0.5, 1.0], [0.419, 0.0, 0.5]]),
    };
    for text in [
        ",Zoë,\"b, c\",100\nZoë,0.5,0.35,0.581\n\"b, c\",0.65,0.5,1\n100,0.419,0,0.5\n",
        "sep=;\nname;Zoë;b, c;100\nZoë;0,5;0,35;0,581\nb, c;0,65;0,5;1\n100;0,419;-0;0,5",
        "\tZoë\tb, c\t100\nZoë\t50%\t35 %\t58,1%\nb, c\t65%\t50%\t100%\n100\t41,9%\t0\t50%\n",
        "League;2026\n;;;\n\n;;Zoë;b, c;100;\n;Zoë;.5;3.5e-1;+0.581;\n\n; b, c ;.65;.5;1;\n;100;.419;0;.5\n;by me\n",
        ";100;Zoë;b, c\nZoë;0.581;;0.35\nb, c;1;0.65\n100;-;0.419;0\n",
        "Payoffs, spring\n|ZOË|B, C|100\nZoë|1/2|7/20|0,581\nb, c|13/20|1/2|1\n100|0,419|0|1 / 2\nBy me, in May\n",
        "Zoë;b, c;100\nZoë;0.5;0.35;0.581\nb, c;0.65;0.5;1\n100;0.419;0;0.5\n",
    ] {
        for bytes in as_people_save_it(text) {
            assert_eq!(payoffs(bytes).unwrap(), expected, "{text}");
        }
    }
}

#[test]
fn other_cells_tell_a_thousands_separator_from_a_decimal_mark() {
    for (cells, expected) in [
        ("1.234;−2,5", [1234.0, -2.5]),
        ("1.234;(2.5)", [1.234, -2.5]),
        ("1,234;1,000,000", [1234.0, 1e6]),
        ("1,234;1\u{a0}000", [1.234, 1000.0]),
    ] {
        let found = payoffs(format!(";a;b\na;{cells}\nb;0;0\n")).unwrap().payoffs;
        assert_eq!([found[(0, 0)], found[(0, 1)]], expected);
    }
}

#[test]
fn a_bad_table_is_refused_with_its_line_and_cause() {
    for (text, message) in [
        (",a,b\n\n\na,0,NaN\nb,1,0\n", "line 4, \"a\" against \"b\": \"NaN\" is not a finite number"),
        (",a,b\na,0,1e99\nb,1,0\n", "line 2, \"a\" against \"b\": \"1e99\" is beyond"),
        (",a,b\na,0\nb,1,0\n", "line 2, \"a\" against \"b\": the payoff is missing"),
        (",a,b\na,0,1\nb,1,0,5\n", "line 3: 3 payoffs for 2 columns"),
        (",a,b,c\na,0,1,2\nb,1,0,2\n", "line 1: the column \"c\" has no row"),
        (",a,b\na,0,1\nb,1,0\nc,1,1\n", "line 4: no column on line 1 is named \"c\""),
        (",a,a\na,0,1\na,1,0\n", "line 1: two columns are named \"a\""),
        (",a,b\na,0,1\na,1,0\n", "line 3: \"a\" already has a row, on line 2"),
        (",a,b\na,3,1\nb,2,\n", "line 3: what \"b\" earns against itself is missing"),
        (";a;b\na;0;1.234\nb;1;0\n", "line 2, \"a\" against \"b\": \"1.234\" may mean 1.234 or 1234"),
        (",a,b\na,50%,60\nb,40%,50%\n", "line 2, \"a\" against \"b\": \"60\" lacks the % sign"),
        ("0,1,-1\n-1,0,1\n1,-1,0\n", "line 1: only numbers"),
        (",a,b\na,0,1/0\nb,1,0\n", "line 2, \"a\" against \"b\": \"1/0\" looks like a pair"),
        (",a,b\na,3 3,0 5\nb,5 0,1 1\n", "\"3 3\" is not a finite number"),
        (",a,b\na,0,1 1/2\nb,1,0\n", "\"1 1/2\" is not a finite number"),
        (",a,b\na,(3,3),(0,5)\nb,(5,0),(1,1)\n", "line 2: 4 payoffs for 2 columns"),
        (";a;b\na;3,3;0,5\nb;5,0;1,1\n", "\"3,3\" may be the number 3.3 or a pair of payoffs"),
        (",a,b\na,3/3,1/4\nb,4/1,2/2\n", "\"3/3\" may be the number 1 or a pair of payoffs"),
        (",a,b\na,\"3,2\",\"1,0\"\nb,\"4,7\",\"2,5\"\n", "\"3,2\" may be the number 3.2 or a pair"),
        (
            ";a;b\na;(2,1);(0,0)\nb;(0,0);(1,2)\n",
            "line 2, \"a\" against \"a\": the pair \"(2,1)\" is not the reverse",
        ),
        (";a;b\na;1,-1;-1,1\nb;-1,1;1,-1\n", "the game is not symmetric"),
        (";a;b\na;0;(2,5)\nb;1;0\n", "\"(2,5)\" looks like a pair of payoffs, but other cells do not"),
        ("just words\n", "line 1: neither PGN tags nor a table"),
    ] {
        for bytes in as_people_save_it(text) {
            let error = format!("{:#}", payoffs(bytes).unwrap_err());
            assert!(error.starts_with("line ") && error.contains(message), "{text}: {error}");
        }
    }
}

#[test]
fn a_pair_of_payoffs_gives_the_row_player_s() {
    for form in ["\"(A,B)\"", "\"(A, B)\"", "\"A, B\"", "A;B", "(A; B)", "\"[A.0,B.0]\"", "\"(A/1, B/1)\""] {
        for delimiter in [",", "\t"] {
            let cells = [["3", "3"], ["0", "5"], ["5", "0"], ["1", "1"]];
            let [a, b, c, d] = cells.map(|[own, other]| form.replace('A', own).replace('B', other));
            let text = ["", "C", "D\nC", &a, &format!("{b}\nD"), &c, &d].join(delimiter);
            assert_eq!(payoffs(&*text).unwrap().payoffs, matrix([[3.0, 0.0], [5.0, 1.0]]), "{text}");
        }
    }
    let negative = payoffs(";C;D\nC;-1,-1;-3,0\nD;0,-3;-2,-2\n").unwrap();
    assert_eq!(negative.payoffs, matrix([[-1.0, -3.0], [0.0, -2.0]]));
}

#[test]
fn decimal_commas_and_fractions_in_every_cell_are_still_numbers() {
    for (text, expected) in [
        (",a,b\na,\"0,5\",\"1,0\"\nb,\"0,0\",\"0,5\"\n", [[0.5, 1.0], [0.0, 0.5]]),
        (";a;b\na;1,5;2,5\nb;0,25;3,0\n", [[1.5, 2.5], [0.25, 3.0]]),
        (",a,b\na,1/2,1/3\nb,2/3,1/2\n", [[0.5, 1.0 / 3.0], [2.0 / 3.0, 0.5]]),
    ] {
        assert_eq!(payoffs(text).unwrap().payoffs, matrix(expected), "{text}");
    }
}

#[test]
fn names_that_differ_only_in_case_are_two_players_if_both_have_a_column() {
    assert_eq!(payoffs(",A,a\na,1,2\nA,3,4\n").unwrap().payoffs, matrix([[2.0, 1.0], [4.0, 3.0]]));
}
