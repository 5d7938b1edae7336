//! A second referee, written to be plainly right: it rescans every line after every move.

use ninefold::engine::{At, IllegalMove, Mark, Shape, Status};

type Cell = Option<Mark>;

/// K cells in a line, and those just beyond its ends.
struct Stretch {
    cells: Vec<usize>,
    beyond: Vec<usize>,
}

fn stretches(rows: usize, cols: usize, k: usize) -> Vec<Stretch> {
    let (rows, cols, k) = (rows as i32, cols as i32, k as i32);
    let mut all = Vec::new();
    for start in 0..rows * cols {
        for (down, right) in [(0, 1), (1, 0), (1, 1), (-1, 1)] {
            let cell = |step: i32| {
                let (row, col) = (start / cols + down * step, start % cols + right * step);
                let inside = (0..rows).contains(&row) && (0..cols).contains(&col);
                inside.then(|| (row * cols + col) as usize)
            };
            if let Some(cells) = (0..k).map(cell).collect() {
                all.push(Stretch { cells, beyond: [-1, k].into_iter().filter_map(cell).collect() });
            }
        }
    }
    all
}

pub struct Naive {
    shape: Shape,
    stretches: Vec<Stretch>,
    count: bool,
    early: bool,
    exact: bool,
    /// Move `(major, minor)` is cell `major * size.1 + minor`.
    pub cells: Vec<Cell>,
    /// The bounds of a move's two numbers.
    pub size: (usize, usize),
    pub moves: Vec<At>,
}

impl Naive {
    /// Takes options as text and not from a `Variant`, so it obeys those that a name would drop.
    pub fn new(shape: Shape, options: &str) -> Self {
        let (size, stretches) = match shape {
            Shape::Grid { rows, cols, k } => ((rows, cols), stretches(rows, cols, k)),
            Shape::Ultimate { n, k } => ((n * n, n * n), stretches(n, n, k)),
            _ => panic!("no naive rules for {shape:?}"),
        };
        let [count, early, exact] = [":count", ":early", ":exact"].map(|it| options.contains(it));
        let cells = vec![None; size.0 * size.1];
        Self { shape, stretches, count, early, exact, cells, size, moves: Vec::new() }
    }

    pub fn play(&mut self, at: At) {
        self.cells[at.0 * self.size.1 + at.1] = Some(Mark::BOTH[self.moves.len() % 2]);
        self.moves.push(at);
    }

    pub fn undo(&mut self) {
        let at = self.moves.pop().unwrap();
        self.cells[at.0 * self.size.1 + at.1] = None;
    }

    pub fn view(&self) -> View<'_> {
        if matches!(self.shape, Shape::Grid { .. }) {
            return View { game: self, status: self.scan(&self.cells), boards: Vec::new() };
        }
        let boards: Vec<_> = self.cells.chunks(self.size.1).map(|board| self.scan(board)).collect();
        let owners: Vec<Cell> = boards.iter().map(|board| board.winner()).collect();
        let [x, o] = Mark::BOTH.map(|mark| owners.iter().filter(|&&it| it == Some(mark)).count());
        let status = match self.scan(&owners) {
            Status::Won(mark) => Status::Won(mark),
            _ if boards.contains(&Status::InProgress) => Status::InProgress,
            _ if self.count && x > o => Status::Won(Mark::X),
            _ if self.count && o > x => Status::Won(Mark::O),
            _ => Status::Draw,
        };
        View { game: self, status, boards }
    }

    fn scan(&self, board: &[Cell]) -> Status {
        let holds = |cells: &[usize], mark| cells.iter().any(|&cell| board[cell] == Some(mark));
        for Stretch { cells, beyond } in &self.stretches {
            if let Some(mark) = board[cells[0]]
                && cells.iter().all(|&cell| board[cell] == Some(mark))
                && !(self.exact && holds(beyond, mark))
            {
                return Status::Won(mark);
            }
        }
        let spoiled = |line: &Stretch| holds(&line.cells, Mark::X) && holds(&line.cells, Mark::O);
        let dead = !board.contains(&None) || self.early && self.stretches.iter().all(spoiled);
        if dead { Status::Draw } else { Status::InProgress }
    }
}

/// What one scan found.
pub struct View<'a> {
    game: &'a Naive,
    pub status: Status,
    /// Empty on a grid.
    pub boards: Vec<Status>,
}

impl View<'_> {
    pub fn check(&self, (major, minor): At) -> Result<(), IllegalMove> {
        let Naive { cells, size, moves, .. } = self.game;
        if self.status != Status::InProgress {
            return Err(IllegalMove::GameOver);
        }
        if major >= size.0 || minor >= size.1 {
            return Err(IllegalMove::OutOfRange);
        }
        if let Some(&(_, required)) = moves.last()
            && self.boards.get(required) == Some(&Status::InProgress)
            && major != required
        {
            return Err(IllegalMove::WrongBoard { required });
        }
        if self.boards.get(major).is_some_and(|&board| board != Status::InProgress) {
            return Err(IllegalMove::BoardClosed { board: major });
        }
        if cells[major * size.1 + minor].is_some() { Err(IllegalMove::CellTaken) } else { Ok(()) }
    }

    pub fn legal_moves(&self) -> Vec<At> {
        let (cells, width) = (self.game.cells.len(), self.game.size.1);
        let all = (0..cells).map(|cell| (cell / width, cell % width));
        all.filter(|&at| self.check(at).is_ok()).collect()
    }
}
