//! The `grade` command, which measures how good a suite for the game is.

use anyhow::Result;

use super::session::Session;
use crate::cli::resolve::Resolver;
use crate::judge::Ending;
use crate::report::Console;
use crate::snakes::mistakes::grade::{self, Grade};
use crate::spec::Format;

pub fn grade(session: &Session, out: &mut Console) -> Result<Ending> {
    let spec = session.resolve(Resolver::problem)?;
    let mut grade = Grade::measure(&*session.open(&spec)?, &spec.suite, &session.workers)?;
    if let Some(directory) = &session.options().add {
        grade.close_gaps(&mut session.case_writer(directory, &spec)?)?;
    }

    let ending = Ending::failure_if(grade.gaps().next().is_some());
    match session.format() {
        Format::Json => grade::print_json(out, &grade, &spec.suite, &ending),
        _ => grade::print_text(out, &grade, &spec.suite),
    }
    Ok(ending)
}
