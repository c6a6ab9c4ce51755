//! The commands. Each resolves its arguments, does the work, and prints the report.

mod check;
mod grade;
pub mod run;
pub mod session;
mod solve;
mod stress;
mod write;

use anyhow::Result;

use super::command::Command;
use crate::judge::Ending;
use crate::report::Console;
use run::RecentFailures;
use session::Session;

pub fn execute(session: &Session, recent_failures: &mut RecentFailures) -> Result<Ending> {
    let command = match session.resolver.command {
        Command::Run => return run::run(session, recent_failures),
        Command::Verify => return run::verify(session, recent_failures),
        Command::Add => write::add,
        Command::Bless => write::bless,
        Command::Gen => write::generate,
        Command::Check => check::check,
        Command::Export => check::export,
        Command::Solve => solve::solve,
        Command::Stress => stress::stress,
        Command::Grade => grade::grade,
        Command::Completions => unreachable!("it needs no session"),
    };
    let mut out = Console::for_format(session.format());
    let ending = command(session, &mut out)?;
    out.close().map(|()| ending)
}
