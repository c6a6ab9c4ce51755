//! Models the game of Snakes and Ladders: it validates a board against the problem's rules, and
//! finds the fewest die rolls that win the game.
//!
//! The player starts on square 1 and chooses a die face from 1 to 6 on each turn. A move past
//! square 100 is not allowed. Ladders and snakes are both called *jumps*. A roll that lands on the
//! start of a jump takes the player to its end.
//!
//! ```
//! use snakejudge::{Board, Jump, Square};
//!
//! let square = |number| Square::new(number).unwrap();
//! let jump = |start, end| Jump::new(square(start), square(end));
//! let board = Board::new(&[jump(2, 60), jump(21, 99)], &[jump(61, 20)])?;
//!
//! assert!(board.violations().is_empty());
//! assert_eq!(board.fewest_rolls(), Some(4));
//! let route = board.route().unwrap();
//! let stops: Vec<u8> = route.moves().iter().map(|step| step.to().get()).collect();
//! assert_eq!(stops, [60, 20, 99, 100]);
//! # Ok::<(), snakejudge::Conflict>(())
//! ```
#![warn(missing_docs)]

mod game;

pub use game::board::{Board, Conflict};
pub use game::rules::Violation;
pub use game::search::{Move, Route};
pub use game::square::{Jump, Square};
