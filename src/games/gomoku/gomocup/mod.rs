//! The Gomocup protocol, with Yixin-Board's extensions. Commands are answered in order; only `YXSTOP` and `END`
//! reach ahead to a running search.

mod board;
mod client;
mod info;
mod keyword;
mod output;
mod thinking;
mod unused;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use self::board::{Block, BlockKind, Board, Owner};
use self::info::Infos;
use self::keyword::{Keyword, is_yixin};
use self::thinking::{Asker, Purpose};
use self::unused::Unused;
use crate::engine::{Command, Event, Info};
use crate::games::gomoku::{Point, Size};
use crate::protocol::{
    Features, Frontend, Line, Link, Protocol, Urgent, one_line, split_word, starts_with_word,
};

/// A script sends `END` right behind its question, so a search gets this long before it is stopped.
const GRACE_BEFORE_END: Duration = Duration::from_millis(400);
/// A shorter search shows only its last line.
const CHATTER_DELAY: Duration = Duration::from_millis(500);
/// Where a search of every move is drawn on the board, the log gets only so many lines. More would hold up the GUI.
const LISTED_OF_ALL_LINES: usize = 3;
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
    // GTP has a `play` too, but no comma, and UCI a `stop`.
    let is_ours = |keyword| keyword != Keyword::YxStop && (keyword != Keyword::Play || rest.contains(','));
    is_yixin(word) || Keyword::of(word).is_some_and(is_ours)
}

/// What the engine is busy with.
enum Pending {
    /// Anything but a search, with its answer.
    Chore(Option<String>),
    Search {
        purpose: Purpose,
        asked: Instant,
        is_of_all_moves: bool,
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
    unused: Option<Unused>,
    /// The points that the user has barred the engine from.
    blocked: BTreeSet<Point>,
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
                return self.analyse(Purpose::Move, Some(lines), link);
            }
            Keyword::YxSearchDefend => return self.analyse(Purpose::Move, Some(Size::MAX_POINTS), link),
            Keyword::YxBalanceOne | Keyword::YxBalanceTwo => {
                let bias = if rest.is_empty() { Ok(0) } else { rest.parse::<i16>().map(i32::from) };
                let bias = bias.map_err(|_| format!("a balance takes a whole number, not {rest:?}"))?;
                let purpose = |owner| match keyword {
                    Keyword::YxBalanceOne => Purpose::Balance { owner, bias, first: None },
                    _ => Purpose::FirstOfPair { owner, bias },
                };
                return self.analyse(purpose, None, link);
            }
            Keyword::YxSwap2Step1 => {
                return self.think(
                    Board::opening(self.board()?.size),
                    Purpose::Proposal(Asker::Yixin),
                    None,
                    link,
                );
            }
            Keyword::YxSwap2Step2 | Keyword::YxSwap2Step3 => {
                return self.analyse(|_| Purpose::Choice(Asker::Yixin), None, link);
            }
            Keyword::YxBlock => self.block = Some(Block::new(BlockKind::Bar, self.board())),
            Keyword::YxBlockUndo => self.block = Some(Block::new(BlockKind::Unbar, self.board())),
            Keyword::YxBlockReset => self.blocked.clear(),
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
        // Yixin-Board starts afresh for every move, and has a command of its own for forgetting.
        let forgets = self.board.replace(Board::new(size)).is_none() || !self.infos.is_yixin;
        self.infos.start_game();
        if forgets { self.wait_for(Command::NewGame, Some("OK".into()), link) } else { link.say("OK") }
    }

    /// Searches the board for whoever is to move there.
    fn analyse(
        &mut self,
        purpose: impl Fn(Owner) -> Purpose,
        lines: Option<usize>,
        link: &mut Link,
    ) -> Reply {
        let board = self.board()?;
        let purpose = purpose(board.next_owner(&self.infos));
        self.think(board, purpose, lines, link)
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

    /// The last iteration comes twice: as it ends, and then as the search does. Early ones are only drawn, and
    /// not even that if they cover the board.
    fn show(&self, info: &Info, is_of_all_moves: bool, has_ended: bool, link: &mut Link) {
        let (is_listed, detail) = (has_ended == (info.elapsed < CHATTER_DELAY), self.infos.detail);
        if is_listed {
            let count = if is_of_all_moves && detail != 0 { LISTED_OF_ALL_LINES } else { info.lines.len() };
            let size = self.board.as_ref().map(|board| board.size).filter(|_| detail != 0);
            link.say(&output::progress(info, count, size));
        }
        let is_drawn = if is_of_all_moves { is_listed } else { !has_ended };
        if is_drawn {
            output::on_the_board(info, detail).iter().for_each(|line| link.say(line));
        }
    }

    fn finish(&mut self, block: Block, link: &mut Link) -> Reply {
        let kind = block.kind;
        if matches!(kind, BlockKind::Move | BlockKind::Swap2) {
            self.infos.take_complaint()?;
        }
        let board = block.board?;
        match (kind, board.stones()) {
            (BlockKind::Move, _) => self.think(board, Purpose::Move(Owner::Engine), None, link),
            (BlockKind::SetUp, _) => {
                self.board = Some(board);
                Ok(None)
            }
            (BlockKind::Bar | BlockKind::Unbar, _) => {
                self.blocked.retain(|point| !board.points().any(|listed| listed == *point));
                self.blocked.extend(board.points().filter(|_| kind == BlockKind::Bar));
                Ok(None)
            }
            (BlockKind::Swap2, 0) => {
                self.think(Board::opening(board.size), Purpose::Proposal(Asker::Manager), None, link)
            }
            (BlockKind::Swap2, 3 | 5) => self.think(board, Purpose::Choice(Asker::Manager), None, link),
            (BlockKind::Swap2, stones) => Err(format!("SWAP2BOARD takes 0, 3 or 5 stones, not {stones}")),
        }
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
        self.infos.is_yixin |= is_yixin(word);
        match self.unused.take() {
            // If the list has no end, the next command still counts.
            Some(Unused::UntilDone) if keyword.is_some() && !line.text.contains('"') => {}
            Some(unused @ (Unused::FileName | Unused::UntilDone)) => {
                return self.unused = Some(unused.after(&line.text));
            }
            Some(Unused::Nothing) | None => {}
        }
        if let Some(unused) = Unused::of(&line.text) {
            self.unused = Some(unused);
            return say(Ok(unused::excuse(word)), link);
        }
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
            (Event::Info(info), &mut Some(Pending::Search { ref mut latest, is_of_all_moves, .. }))
                if self.unwanted_searches == 0 =>
            {
                *latest = Some(info.clone());
                self.show(&info, is_of_all_moves, false, link);
            }
            (Event::CurrentMove { mv, .. }, Some(Pending::Search { .. })) if self.unwanted_searches == 0 => {
                output::under_way(&mv, self.infos.detail).iter().for_each(|line| link.say(line));
            }
            (Event::BestMove { mv, .. }, _) => {
                let Some(Pending::Search { purpose, asked, is_of_all_moves, latest, is_stopped }) =
                    self.pending.take()
                else {
                    return;
                };
                latest.iter().for_each(|info| self.show(info, is_of_all_moves, true, link));
                let reply = latest.map_or(Err("the search failed".into()), |it| {
                    self.conclude(purpose, mv, &it, is_stopped, link)
                });
                self.infos.charge(asked.elapsed());
                if reply.is_ok() && purpose == Purpose::Move(Owner::Engine) {
                    self.ponder(link);
                }
                say(reply, link);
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
