//! Gomoku as text: points, lists of moves, offsets from the centre, and boards as in a FEN.

use super::{Content, Gomoku, Point, Rule, Size, Stones};
use crate::formats::Recorded;
use crate::game::{Dialect, Game, Notation, NotationError, Outcome, Side};
use crate::protocol::split_word;

/// What cutechess writes before a point, since to it a stone is a pawn that is dropped.
const DROP: &str = "P@";
const CONTENTS: [(char, Content); 3] =
    [('P', Content::Stone(Side::First)), ('p', Content::Stone(Side::Second)), ('*', Content::Dead)];
pub(super) const PASS: &str = "pass";
const SKIPPED_COLUMN: usize = 8;
const SIDE_LETTERS: [&str; 2] = ["w", "b"];

impl Point {
    /// `h8`. The letters include i, and the numbers count from 1.
    pub fn name(self) -> String {
        let (x, y) = self.coordinates();
        format!("{}{}", char::from(b'a' + x as u8), y + 1)
    }

    /// A point of the board by its name, in either case, and with or without `P@`.
    pub fn named(text: &str, size: Size) -> Option<Self> {
        let name =
            text.get(..2).filter(|start| start.eq_ignore_ascii_case(DROP)).map_or(text, |_| &text[2..]);
        let (letter, digits) = name.split_at_checked(1).filter(|(_, digits)| !digits.starts_with('+'))?;
        let x = letter.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?;
        size.point(x.into(), digits.parse::<usize>().ok()?.checked_sub(1)?)
    }

    /// GTP's `J8`, whose letters leave out I.
    pub fn vertex(self) -> String {
        let (x, y) = self.coordinates();
        format!("{}{}", char::from(b'A' + x as u8 + u8::from(x >= SKIPPED_COLUMN)), y + 1)
    }

    pub fn of_vertex(text: &str, size: Size) -> Option<Self> {
        size.points().find(|point| point.vertex().eq_ignore_ascii_case(text))
    }

    /// Gomocup's `7,7`.
    pub fn numbers(self) -> String {
        let (x, y) = self.coordinates();
        format!("{x},{y}")
    }

    pub fn of_numbers(text: &str, size: Size) -> Result<Self, String> {
        let number = |word: &str| word.trim().parse::<i64>().ok();
        let numbers = text.split_once(',').and_then(|(x, y)| number(x).zip(number(y)));
        let (x, y) = numbers.ok_or_else(|| format!("expected a point x,y, not {text:?}"))?;
        let point = usize::try_from(x).ok().zip(usize::try_from(y).ok()).and_then(|(x, y)| size.point(x, y));
        point.ok_or_else(|| format!("the point {x},{y} is off the {size} board"))
    }
}

impl Gomoku {
    pub(super) fn ensure_free(&self, point: Point) -> Result<(), &'static str> {
        if self.is_lost_by_foul() {
            Err("the move before it was forbidden to Black")
        } else if self.is_lost() {
            Err("the game is over")
        } else if point != Point::NOWHERE && !self.stones().is_empty(point) {
            Err("the point is taken")
        } else {
            Ok(())
        }
    }

    pub(super) fn taken_points(&self) -> impl Iterator<Item = Point> {
        self.size().points().filter(|&point| self.stones().at(point) != Content::Empty)
    }

    /// Plays a move, or says why it is none.
    pub fn try_play(&mut self, point: Point) -> Result<(), &'static str> {
        self.ensure_free(point)?;
        self.is_legal(point).then(|| self.play(point)).ok_or("the point is forbidden to Black")
    }

    /// Reads `[RULE] [SIZE]` and then moves or a board. What the text leaves open is as in this game.
    /// The moves are not checked, and a pass among them is [`Point::NOWHERE`].
    pub fn parse_line(&self, text: &str) -> Result<(Self, Vec<Point>), String> {
        let (mut rule, mut size, mut rest) = (self.rule(), self.size(), text.trim());
        if let Some(named) =
            Rule::ALL.into_iter().find(|it| split_word(rest).0.eq_ignore_ascii_case(it.name()))
        {
            (rule, rest) = (named, split_word(rest).1);
        }
        let is_size =
            |word: &str| word.split_once('x').is_some_and(|(width, _)| width.parse::<u32>().is_ok());
        if is_size(split_word(rest).0) {
            (size, rest) = (split_word(rest).0.parse()?, split_word(rest).1);
        }
        if rest.contains('/') {
            return Ok((parse_board(rest, rule)?, Vec::new()));
        }
        let has_names = rest.contains(char::is_alphabetic);
        let moves = if has_names { parse_names(rest, size) } else { parse_offsets(rest, size) }?;
        Ok((Self::empty(rule, size), moves))
    }

    /// The board and its state, with these letters over the columns.
    pub fn diagram_under(&self, columns: impl Iterator<Item = char>) -> String {
        self.marked_diagram(columns, &[])
    }

    /// With a `!` on each of the `marked` points.
    pub(super) fn marked_diagram(&self, columns: impl Iterator<Item = char>, marked: &[Point]) -> String {
        let spaced =
            |letters: &mut dyn Iterator<Item = char>| letters.flat_map(|it| [' ', it]).collect::<String>();
        let mut text = format!("  {}", spaced(&mut columns.take(self.size().width())));
        for (row, number) in self.rows_text().iter().zip((1..=self.size().height()).rev()) {
            let letter = |(x, letter)| if marked.contains(&Point::at(x, number - 1)) { '!' } else { letter };
            text += &format!("\n{number:2}{}", spaced(&mut row.chars().enumerate().map(letter)));
        }
        let [mover, opponent] =
            [self.side_to_move(), !self.side_to_move()].map(|it| ["Black (X)", "White (O)"][it as usize]);
        let state = match self.outcome() {
            _ if let Some(foul) = self.foul() => foul.into(),
            Some(Outcome::Loss) => format!("{opponent} has won"),
            Some(_) => "The board is full".into(),
            None => format!("{mover} to move"),
        };
        format!("{text}\n{state} under the {} rule.", self.rule().name())
    }

    /// The rows from the last to the first, in `X`, `O`, `.`, and `*` for a dead point.
    pub fn rows_text(&self) -> Vec<String> {
        let letter = |point| match self.stones().at(point) {
            Content::Stone(side) => ['X', 'O'][side as usize],
            Content::Empty => '.',
            Content::Dead => '*',
        };
        let row = |y| (0..self.size().width()).map(|x| letter(Point::at(x, y))).collect();
        (0..self.size().height()).rev().map(row).collect()
    }

    fn fen_row(&self, y: usize) -> String {
        let contents: Vec<_> = (0..self.size().width()).map(|x| self.stones().at(Point::at(x, y))).collect();
        let run_text = |run: &[Content]| match CONTENTS.iter().find(|(_, content)| *content == run[0]) {
            Some((letter, _)) => letter.to_string().repeat(run.len()),
            None => run.len().to_string(),
        };
        contents.chunk_by(|one, other| one == other).map(run_text).collect()
    }
}

/// `h8i9`, with or without move numbers and anything between the moves.
fn parse_names(text: &str, size: Size) -> Result<Vec<Point>, String> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let mut moves = Vec::new();
    for word in text.split(|letter: char| letter.is_whitespace() || ",;".contains(letter)) {
        let after_number = word.trim_start_matches(is_digit);
        let is_numbered = after_number.is_empty() || after_number.starts_with(['.', '…', ')', ':']);
        let mut rest =
            if is_numbered { after_number.trim_start_matches(['.', '…', ')', ':']) } else { word };
        while !rest.is_empty() {
            let pass = [PASS, "--"]
                .iter()
                .find(|it| rest.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it)));
            let length =
                rest.len() - rest.trim_start_matches(|it| !is_digit(it)).trim_start_matches(is_digit).len();
            let (name, after) = rest.split_at(pass.map_or(length, |pass| pass.len()));
            let point = pass.map(|_| Point::NOWHERE).or_else(|| Point::named(name, size));
            let shown = || name.chars().take(12).collect::<String>();
            moves.push(point.ok_or_else(|| format!("{:?} is no point of a {size} board", shown()))?);
            rest = after;
        }
    }
    Ok(moves)
}

/// `0,0, 1,-1`: pairs that count from the centre.
fn parse_offsets(text: &str, size: Size) -> Result<Vec<Point>, String> {
    let words =
        text.split(|it: char| it.is_whitespace() || ",;".contains(it)).filter(|word| !word.is_empty());
    let number = |word: &str| word.parse::<isize>().map_err(|_| format!("{word:?} is no offset"));
    let numbers: Vec<isize> = words.map(number).collect::<Result<_, _>>()?;
    let (pairs, []) = numbers.as_chunks() else { return Err("the last offset has only one number".into()) };
    let (x, y) = size.centre().coordinates();
    let point = |&[right, up]: &[isize; 2]| {
        let point =
            x.checked_add_signed(right).zip(y.checked_add_signed(up)).and_then(|(x, y)| size.point(x, y));
        point.ok_or_else(|| format!("the offset {right},{up} is off a {size} board"))
    };
    pairs.iter().map(point).collect()
}

/// The rows and the mover. The stones in hand that cutechess lists, and its further fields, say nothing.
fn parse_board(text: &str, rule: Rule) -> Result<Gomoku, String> {
    let mut fields = text.split_whitespace();
    let rows = fields.next().unwrap_or_default().split('[').next().unwrap_or_default();
    let rows: Vec<Vec<Content>> = rows.split('/').rev().map(parse_row).collect::<Result<_, _>>()?;
    let size = Size::new(rows[0].len(), rows.len())?;
    if rows.iter().any(|row| row.len() != size.width()) {
        return Err("the rows differ in length".into());
    }
    let mut stones = Stones::new(rule, size);
    size.points().zip(rows.concat()).for_each(|(point, content)| stones.set(point, content));
    match fields.next().and_then(|field| SIDE_LETTERS.iter().position(|letter| *letter == field)) {
        Some(side) => Ok(Gomoku::new(stones, [Side::First, Side::Second][side])),
        None => Err("the rows must be followed by w if the first player is to move, or else by b".into()),
    }
}

fn parse_row(text: &str) -> Result<Vec<Content>, String> {
    let (mut row, mut rest) = (Vec::new(), text);
    while let Some(letter) = rest.chars().next() {
        let digits = rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len());
        if let Some(&(_, content)) = CONTENTS.iter().find(|(known, _)| *known == letter) {
            row.push(content);
        } else if let Ok(empties @ ..=99) = rest[..digits].parse::<usize>() {
            row.resize(row.len() + empties, Content::Empty);
        } else {
            return Err(format!("a row is made of P, p, * and numbers of empty points, and has {letter:?}"));
        }
        if row.len() > *Size::LENGTHS.end() {
            return Err(format!("a row has more than {} points", Size::LENGTHS.end()));
        }
        rest = &rest[digits.max(1)..];
    }
    Ok(row)
}

impl Notation for Gomoku {
    const SIDES: [&'static str; 2] = ["black", "white"];

    fn parse_position(text: &str) -> Result<Self, NotationError> {
        Self::default().parse_alike(text)
    }

    fn parse_alike(&self, text: &str) -> Result<Self, NotationError> {
        let (mut game, moves) = self.parse_line(text).map_err(NotationError::Position)?;
        for (number, &point) in (1..).zip(&moves) {
            game.checked(point, number).map_err(|cause| NotationError::Position(cause.to_string()))?;
            // Puzzles list their stones in any order, so only the last can be a foul.
            if number < moves.len() && point != Point::NOWHERE {
                game.play(point)
            } else {
                game.replay(point)
            }
        }
        Ok(game)
    }

    fn position_text(&self, _dialect: Dialect) -> String {
        if self.points_played() == 0 && self.side_to_move() == Side::First {
            return format!("{} {}", self.rule().name(), self.size());
        }
        let rows: Vec<String> = (0..self.size().height()).rev().map(|y| self.fen_row(y)).collect();
        format!("{} {} {}", self.rule().name(), rows.join("/"), SIDE_LETTERS[self.side_to_move() as usize])
    }

    fn move_text(&self, point: Point, dialect: Dialect) -> String {
        if dialect == Dialect::Alternative { format!("{DROP}{}", point.name()) } else { point.name() }
    }

    fn parse_move(&self, text: &str) -> Result<Point, NotationError> {
        Point::named(text, self.size())
            .filter(|&it| self.is_legal(it))
            .ok_or_else(|| NotationError::Move(text.into()))
    }

    fn diagram(&self, _dialect: Dialect) -> String {
        self.diagram_under('a'..)
    }
}
