//! The values that flags take.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::snakes::hunt::generate::Boards;
use crate::text::compare::Mode;

impl ValueEnum for Mode {
    fn value_variants<'a>() -> &'a [Mode] {
        &[Mode::Tokens, Mode::Lines, Mode::Exact]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Mode::Tokens => ("tokens", "Any white space may stand between tokens"),
            Mode::Lines => {
                ("lines", "Ignore only white space at the ends of lines and of the output")
            }
            Mode::Exact => ("exact", "Every byte counts"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl ValueEnum for Boards {
    fn value_variants<'a>() -> &'a [Boards] {
        &[Boards::Hard, Boards::Uniform]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Boards::Hard => ("hard", "Boards built to break wrong solutions"),
            Boards::Uniform => ("uniform", "N, M and the squares drawn evenly"),
            Boards::Mixed => return None,
        };
        Some(PossibleValue::new(name).help(help))
    }
}
