//! Defines [`Ending`], from which the exit code and the status in every report are derived.

use crate::os;

#[derive(Clone, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Ending {
    Pass,
    /// The command found a failed case, an error in a file, or a counterexample.
    Fail,
    /// The command could not do its job. The message is safe to print.
    Error(String),
    Interrupted,
}

impl Ending {
    pub fn failure_if(has_failed: bool) -> Ending {
        (if has_failed { Ending::Fail } else { Ending::Pass }).unless_interrupted()
    }

    pub fn of_error(error: &anyhow::Error) -> Ending {
        Ending::Error(format!("{error:#}")).unless_interrupted()
    }

    /// An interrupt leaves work undone, and may be the cause of a failure or an error.
    pub fn unless_interrupted(self) -> Ending {
        if os::interrupted() { Ending::Interrupted } else { self }
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Ending::Pass => 0,
            Ending::Fail => 1,
            Ending::Error(_) => 2,
            Ending::Interrupted => os::interrupt_exit_code().unwrap_or(2),
        }
    }

    /// The value of `status` in JSON.
    pub fn status(&self) -> &'static str {
        self.into()
    }

    /// Says why the command has not done its whole job, if it has not.
    pub fn error(&self) -> Option<&str> {
        match self {
            Ending::Pass | Ending::Fail => None,
            Ending::Error(message) => Some(message),
            Ending::Interrupted => Some("the run was stopped before it finished"),
        }
    }
}
