//! A board as a page draws it.

/// Rows go from the top, and have a letter for each point, or `.` if it is empty.
pub enum Picture {
    /// Pieces on light and dark squares, in the letters of FEN. The bottom row is the first.
    Chequered(Vec<String>),
    /// Discs in squares: `X` is black and `O` white. The top row is the first.
    Discs(Vec<String>),
    /// Stones where lines cross: `X`, `O`, `*` for a dead point and `!` for a forbidden one.
    Stones(Vec<String>),
    Text(String),
}
