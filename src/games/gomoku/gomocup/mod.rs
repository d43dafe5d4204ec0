//! The Gomocup protocol, with Yixin-Board's extensions. Commands are answered in order; only `YXSTOP` and `END`
//! reach ahead to a running search.

mod board;
mod client;
mod info;
mod keyword;
mod output;

use std::time::{Duration, Instant};

use self::board::{Block, BlockKind, Board, Owner};
use self::info::Infos;
use self::keyword::Keyword;
use crate::engine::{Command, DisplayedScore, Event, Go, Info};
use crate::game::{Game, Outcome};
use crate::games::gomoku::{Point, Size};
use crate::protocol::{
    Features, Frontend, Line, Link, Protocol, Urgent, one_line, split_word, starts_with_word,
};

/// A script sends `END` right behind its question, so a search gets this long before it is stopped.
const GRACE_BEFORE_END: Duration = Duration::from_millis(400);
/// A shorter search shows only its last line.
const CHATTER_DELAY: Duration = Duration::from_millis(500);
/// A Swap2 opening's third stone is the most level of so many.
const OPENING_CHOICES: usize = 40;
const FIVE_IS_MADE: &str = "the game is over: there are five in a row";

/// What a command answers, if anything, or why it failed.
type Reply<T = Option<String>> = Result<T, String>;

pub static GOMOCUP: Protocol = Protocol {
    name: "gomocup",
    recognises: is_command,
    urgency: |line| starts_with_word(&line.text, "END").then_some(Urgent::Quit),
    frontend: |options, _, _| Box::new(Gomocup { infos: Infos::new(&options), ..Gomocup::default() }),
    connect: |process, terms| Ok(Box::new(client::Gomocup::new(process, terms))),
    untold_limit: |limits| limits.repeats().then_some("a repeating control"),
    features: Features::all().difference(Features::SETS_OPTIONS),
};

fn is_command(text: &str) -> bool {
    let (word, rest) = split_word(text);
    let is_yixin = word.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("YX"));
    // GTP has a `play` too, but no comma.
    is_yixin || Keyword::of(word).is_some_and(|keyword| keyword != Keyword::Play || rest.contains(','))
}

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Move(Owner),
    /// The third stone of a Swap2 opening.
    Proposal,
    /// White's move in a Swap2 opening, unless Black stands better.
    Choice,
}

/// What the engine is busy with.
enum Pending {
    /// Anything but a search, with its answer.
    Chore(Option<String>),
    Search {
        purpose: Purpose,
        asked: Instant,
        latest: Option<Info>,
        is_stopped: bool,
    },
}

#[derive(Default)]
struct Gomocup {
    infos: Infos,
    /// `None` until `START`.
    board: Option<Board>,
    block: Option<Block>,
    pending: Option<Pending>,
    is_pondering: bool,
    /// The searches whose moves are yet to come and are not wanted.
    unwanted_searches: usize,
    stops_ahead: usize,
    end_ahead: Option<Instant>,
    has_ended: bool,
}

impl Gomocup {
    fn board(&self) -> Reply<Board> {
        self.board.clone().ok_or_else(|| "there is no board yet: send START first".into())
    }

    /// Leaves something pending if the answer is the engine's to give.
    fn obey(&mut self, keyword: Keyword, rest: &str, link: &mut Link) -> Reply {
        if keyword.expects_reply() {
            self.infos.take_complaint()?;
        }
        match keyword {
            Keyword::About => return Ok(Some(output::about())),
            Keyword::Start | Keyword::RectStart => self.start(rest.parse()?, link),
            Keyword::Restart => self.start(self.board()?.size, link),
            Keyword::Begin => return self.think(self.board()?, Purpose::Move(Owner::Engine), None, link),
            Keyword::Turn => {
                let board = self.after(rest, Owner::Opponent)?.0;
                return self.think(board, Purpose::Move(Owner::Engine), None, link);
            }
            Keyword::Play => {
                let (board, point) = self.after(rest, Owner::Engine)?;
                self.board = Some(board);
                return Ok(Some(point.numbers()));
            }
            Keyword::TakeBack => {
                let board = self.board()?;
                self.board = Some(board.without(Point::of_numbers(rest, board.size)?)?);
                return Ok(Some("OK".into()));
            }
            Keyword::Board => self.block = Some(Block::new(BlockKind::Move, self.board())),
            Keyword::YxBoard => self.block = Some(Block::new(BlockKind::SetUp, self.board())),
            Keyword::Swap2Board => self.block = Some(Block::new(BlockKind::Swap2, self.board())),
            Keyword::YxNBest => {
                let lines = rest.parse().ok().filter(|&lines| lines > 0);
                let lines = lines.ok_or_else(|| format!("YXNBEST takes a number of moves, not {rest:?}"))?;
                let board = self.board()?;
                let purpose = Purpose::Move(board.next_owner(&self.infos));
                return self.think(board, purpose, Some(lines), link);
            }
            Keyword::YxShowForbid => {
                return Ok(Some(output::forbidden(&self.board()?.as_played(&self.infos))));
            }
            Keyword::YxShowInfo => return Ok(Some(output::capacities())),
            Keyword::YxHashClear => self.wait_for(Command::NewGame, None, link),
            Keyword::YxStop | Keyword::Info => {}
            Keyword::End => {
                self.has_ended = true;
                link.send(Command::Quit(Instant::now()));
            }
        }
        Ok(None)
    }

    fn start(&mut self, size: Size, link: &mut Link) {
        self.board = Some(Board::new(size));
        self.infos.start_game();
        self.wait_for(Command::NewGame, Some("OK".into()), link);
    }

    /// The answer waits, so that the work is done before any clock runs.
    fn wait_for(&mut self, chore: Command, answer: Option<String>, link: &mut Link) {
        link.send(chore);
        link.send(Command::Relay(String::new()));
        self.pending = Some(Pending::Chore(answer));
    }

    /// The board with one more stone, and its point.
    fn after(&self, text: &str, owner: Owner) -> Reply<(Board, Point)> {
        let board = self.board()?;
        let point = Point::of_numbers(text, board.size)?;
        if board.game(&self.infos, owner).is_lost() {
            return Err(FIVE_IS_MADE.into());
        }
        Ok((board.with(point, owner)?, point))
    }

    fn finish(&mut self, block: Block, link: &mut Link) -> Reply {
        let kind = block.kind;
        if kind != BlockKind::SetUp {
            self.infos.take_complaint()?;
        }
        let board = block.board?;
        match (kind, board.stones()) {
            (BlockKind::Move, _) => self.think(board, Purpose::Move(Owner::Engine), None, link),
            (BlockKind::SetUp, _) => {
                self.board = Some(board);
                Ok(None)
            }
            (BlockKind::Swap2, 0) => {
                self.think(Board::opening(board.size), Purpose::Proposal, Some(OPENING_CHOICES), link)
            }
            (BlockKind::Swap2, 3 | 5) => self.think(board, Purpose::Choice, None, link),
            (BlockKind::Swap2, stones) => Err(format!("SWAP2BOARD takes 0, 3 or 5 stones, not {stones}")),
        }
    }

    /// The board stands even if its game is over, so that the last move can be taken back.
    fn think(&mut self, board: Board, purpose: Purpose, lines: Option<usize>, link: &mut Link) -> Reply {
        let mover = if let Purpose::Move(owner) = purpose { owner } else { Owner::Engine };
        let game = self.board.insert(board).game(&self.infos, mover);
        match game.outcome() {
            Some(_) if game.is_lost() => return Err(FIVE_IS_MADE.into()),
            Some(Outcome::Margin(_)) => return Err("the game is over: the board is full".into()),
            // Every point is forbidden, and the referee is left to say so.
            Some(Outcome::Loss) => return self.play(game.stones().empty_points().next(), mover).map(Some),
            None => {}
        }
        let go = Go { limits: self.infos.limits(), lines, ..Go::default() };
        self.pending = Some(Pending::Search { purpose, asked: go.received, latest: None, is_stopped: false });
        self.infos.changed_options().for_each(|command| link.send(command));
        link.send(Command::set_position(&game));
        link.send(Command::Go(go.into()));
        Ok(None)
    }

    fn play(&mut self, point: Option<Point>, owner: Owner) -> Reply<String> {
        let point = point.ok_or("the search found no move")?;
        self.board = Some(self.board()?.with(point, owner)?);
        Ok(point.numbers())
    }

    fn conclude(&mut self, purpose: Purpose, best: Option<String>, info: &Info) -> Reply<String> {
        let board = self.board()?;
        let named = |name: &String| Point::named(name, board.size);
        match purpose {
            Purpose::Move(owner) => self.play(best.as_ref().and_then(named), owner),
            Purpose::Choice if lead(info.lines[0].score) < 0 => {
                self.board = Some(board.swapped());
                Ok("SWAP".into())
            }
            Purpose::Choice => self.play(best.as_ref().and_then(named), Owner::Engine),
            Purpose::Proposal => {
                let most_level = info.lines.iter().min_by_key(|line| lead(line.score).abs());
                self.play(most_level.and_then(|line| line.moves.first()).and_then(named), Owner::Engine)?;
                Ok(self.board()?.points().map(Point::numbers).collect::<Vec<_>>().join(" "))
            }
        }
    }

    /// Searching the opponent's position fills the table, or the tree, for the next move.
    fn ponder(&mut self, link: &mut Link) {
        let game = self.board.as_ref().map(|board| board.game(&self.infos, Owner::Opponent));
        if let Some(game) = game.filter(|game| self.infos.may_ponder && game.outcome().is_none()) {
            link.send(Command::set_position(&game));
            link.send(Command::Go(Go { infinite: true, lines: Some(1), ..Go::default() }.into()));
            (self.is_pondering, self.unwanted_searches) = (true, self.unwanted_searches + 1);
        }
    }
}

fn lead(score: DisplayedScore) -> i32 {
    match score {
        DisplayedScore::Centipawns(lead) => lead,
        DisplayedScore::Mate(1..) => i32::MAX,
        DisplayedScore::Mate(_) => -i32::MAX,
    }
}

fn say(reply: Reply, link: &mut Link) {
    match reply {
        Ok(None) => {}
        Ok(Some(text)) => link.say(&text),
        Err(cause) => link.say(&format!("ERROR {}", one_line(&cause))),
    }
}

impl Frontend for Gomocup {
    fn foresee(&mut self, line: &Line) {
        match Keyword::of(split_word(&line.text).0) {
            Some(Keyword::YxStop) => self.stops_ahead += 1,
            Some(Keyword::End) => self.end_ahead = self.end_ahead.or(Some(Instant::now())),
            _ => {}
        }
    }

    fn hear(&mut self, line: &Line, link: &mut Link) {
        let (word, rest) = split_word(&line.text);
        let keyword = Keyword::of(word);
        self.stops_ahead -= usize::from(keyword == Some(Keyword::YxStop));
        self.infos.is_yixin |= keyword.is_some_and(Keyword::is_yixin);
        // These may come at any time, and disturb nothing.
        let is_aside = word.is_empty() || keyword == Some(Keyword::Info);
        if is_aside {
            self.infos.set(rest);
        }
        if !(is_aside && self.infos.may_ponder) && std::mem::take(&mut self.is_pondering) {
            link.send(Command::Stop);
        }
        if is_aside {
            return;
        }
        match (self.block.take(), keyword) {
            (Some(block), None) if word.eq_ignore_ascii_case("DONE") => {
                return say(self.finish(block, link), link);
            }
            (Some(block), None) => return self.block = Some(block.with_line(&line.text)),
            (Some(_), Some(_)) => say(Err(format!("the list of stones has no DONE before {word}")), link),
            (None, _) => {}
        }
        match keyword {
            Some(keyword) => say(line.ensure_whole().and_then(|()| self.obey(keyword, rest, link)), link),
            None => link.say(&format!("UNKNOWN {}", one_line(&format!("command {word:?}")))),
        }
    }

    fn report(&mut self, event: Event, link: &mut Link) {
        match (event, &mut self.pending) {
            (Event::BestMove { .. }, _) if self.unwanted_searches > 0 => self.unwanted_searches -= 1,
            (Event::Info(info), Some(Pending::Search { latest, .. })) if self.unwanted_searches == 0 => {
                if info.elapsed >= CHATTER_DELAY {
                    link.say(&output::progress(&info));
                }
                *latest = Some(info);
            }
            (Event::BestMove { mv, .. }, _) => {
                let Some(Pending::Search { purpose, asked, latest, .. }) = self.pending.take() else {
                    return;
                };
                if let Some(info) = latest.as_ref().filter(|info| info.elapsed < CHATTER_DELAY) {
                    link.say(&output::progress(info));
                }
                let reply =
                    latest.map_or(Err("the search failed".into()), |it| self.conclude(purpose, mv, &it));
                self.infos.charge(asked.elapsed());
                if reply.is_ok() && purpose == Purpose::Move(Owner::Engine) {
                    self.ponder(link);
                }
                say(reply.map(Some), link);
            }
            (Event::Relayed(_), Some(Pending::Chore(answer))) => {
                say(Ok(answer.take()), link);
                self.pending = None;
            }
            (Event::Error(message), _) => link.say(&format!("MESSAGE error: {}", one_line(&message))),
            (Event::Warning(message), _) => link.say(&format!("MESSAGE warning: {}", one_line(&message))),
            _ => {}
        }
    }

    fn is_waiting(&self) -> bool {
        self.pending.is_some() || self.has_ended
    }

    fn while_waiting(&mut self, link: &mut Link) {
        let is_due =
            self.stops_ahead > 0 || self.end_ahead.is_some_and(|seen| seen.elapsed() >= GRACE_BEFORE_END);
        if let Some(Pending::Search { is_stopped, .. }) = &mut self.pending
            && is_due
            && !std::mem::replace(is_stopped, true)
        {
            link.send(Command::Stop);
        }
    }
}
