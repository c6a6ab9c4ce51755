//! The verdicts that a package expects one of its solutions to get.

/// The verdict of one case, in the terms of the Kattis package format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KattisVerdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    /// A crash. In this format, passing the memory limit or the output limit counts as one too.
    RunTimeError,
    /// The case or a helper program is at fault. No rule permits this.
    NotJudged,
}

impl KattisVerdict {
    /// Returns the verdict as a noun phrase for messages.
    pub fn description(self) -> &'static str {
        match self {
            KattisVerdict::Accepted => "a pass",
            KattisVerdict::WrongAnswer => "a wrong answer",
            KattisVerdict::TimeLimit => "a timeout",
            KattisVerdict::RunTimeError => "a runtime error",
            KattisVerdict::NotJudged => "a case that could not be judged",
        }
    }
}

/// What a solution is expected to do. It must satisfy every rule.
#[derive(Clone, Debug)]
pub struct ExpectedVerdicts {
    /// The name of the expectation, such as `wrong_answer`. JSON reports call it `expected`.
    pub name: String,
    pub rules: Vec<VerdictRule>,
    /// Whether the rules are only about the first failure by name, as in a legacy package, whose
    /// judges stop there.
    pub first_failure_decides: bool,
    /// Under `--strict`, the time limit is multiplied by this, so that a close result fails.
    pub time_margin: Option<f64>,
}

/// One condition on the verdicts that a solution gets over all the cases.
#[derive(Clone, Debug, PartialEq)]
pub struct VerdictRule {
    /// Every case must get one of these verdicts.
    pub permitted: Vec<KattisVerdict>,
    /// At least one case must get one of these verdicts.
    pub required: Vec<KattisVerdict>,
}

impl ExpectedVerdicts {
    /// Returns true if a single case with this verdict refutes the expectation, wherever it is and
    /// even if the remaining cases do not run.
    pub fn is_refuted_by(&self, verdict: KattisVerdict) -> bool {
        use KattisVerdict::{NotJudged, RunTimeError, TimeLimit, WrongAnswer};
        let may_follow_a_failure = self.first_failure_decides
            && verdict != NotJudged
            && [WrongAnswer, TimeLimit, RunTimeError].into_iter().any(|other| self.permits(other));
        !self.permits(verdict) && !may_follow_a_failure
    }

    pub fn permits(&self, verdict: KattisVerdict) -> bool {
        self.rules.iter().all(|rule| rule.permitted.contains(&verdict))
    }

    /// Returns the required verdicts of the first rule that none of the `seen` verdicts satisfies.
    /// This refutes the expectation only if every case has run.
    pub fn unmet_requirement(&self, seen: &[KattisVerdict]) -> Option<&[KattisVerdict]> {
        let mut requirements = self.rules.iter().map(|rule| rule.required.as_slice());
        requirements.find(|required| !seen.iter().any(|verdict| required.contains(verdict)))
    }
}
