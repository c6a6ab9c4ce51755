//! The ways in which case files and their folders are named.

/// An input pairs with an output of the same family and stem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Plain,
    Text,
    Numbered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Output,
}

/// Within a family the input comes first, then the outputs in order of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    In,
    Ans,
    Out,
    InTxt,
    OutTxt,
    InputK,
    OutputK,
}

impl Pattern {
    const ALL: [Pattern; 7] = [
        Pattern::In,
        Pattern::Out,
        Pattern::Ans,
        Pattern::InTxt,
        Pattern::OutTxt,
        Pattern::InputK,
        Pattern::OutputK,
    ];

    /// What stands before and after the stem, the family and the role.
    fn row(self) -> (&'static str, &'static str, Family, Role) {
        match self {
            Pattern::In => ("", ".in", Family::Plain, Role::Input),
            Pattern::Ans => ("", ".ans", Family::Plain, Role::Output),
            Pattern::Out => ("", ".out", Family::Plain, Role::Output),
            Pattern::InTxt => ("", ".in.txt", Family::Text, Role::Input),
            Pattern::OutTxt => ("", ".out.txt", Family::Text, Role::Output),
            Pattern::InputK => ("input", ".txt", Family::Numbered, Role::Input),
            Pattern::OutputK => ("output", ".txt", Family::Numbered, Role::Output),
        }
    }

    pub fn of(name: &[u8]) -> Option<Pattern> {
        Pattern::ALL.into_iter().find(|pattern| {
            let (prefix, suffix, family, _) = pattern.row();
            name.len() >= prefix.len() + suffix.len()
                && name[name.len() - suffix.len()..].eq_ignore_ascii_case(suffix.as_bytes())
                && name[..prefix.len()].eq_ignore_ascii_case(prefix.as_bytes())
                && (family != Family::Numbered || is_case_number(pattern.stem(name)))
        })
    }

    pub fn family(self) -> Family {
        self.row().2
    }

    pub fn role(self) -> Role {
        self.row().3
    }

    /// The part of a matching name that an input and its output share.
    pub fn stem(self, name: &[u8]) -> &[u8] {
        let (prefix, suffix, ..) = self.row();
        &name[prefix.len()..name.len() - suffix.len()]
    }
}

fn is_case_number(stem: &[u8]) -> bool {
    match stem {
        [b'_' | b'-', digits @ ..] | digits => digits.iter().all(u8::is_ascii_digit),
    }
}

/// The role of the files in a folder called `in`, `input`, `out` or `output`.
pub fn side(folder: &[u8]) -> Option<Role> {
    let sides = [
        ("in", Role::Input),
        ("input", Role::Input),
        ("out", Role::Output),
        ("output", Role::Output),
    ];
    sides
        .into_iter()
        .find(|(name, _)| folder.eq_ignore_ascii_case(name.as_bytes()))
        .map(|(_, role)| role)
}

/// The name of the output for `input`, in its letter case, and in the pattern `model` if that fits.
pub fn output_name(input: &[u8], model: Option<Pattern>) -> Vec<u8> {
    let pattern = Pattern::of(input).unwrap_or(Pattern::In);
    let usual = match pattern.family() {
        Family::Plain => Pattern::Out,
        Family::Text => Pattern::OutTxt,
        Family::Numbered => Pattern::OutputK,
    };
    let (prefix, suffix, ..) =
        model.filter(|model| model.family() == pattern.family()).unwrap_or(usual).row();
    let (mut prefix, mut suffix) = (prefix.to_owned(), suffix.to_owned());
    if input.last().is_some_and(u8::is_ascii_uppercase) {
        suffix.make_ascii_uppercase();
    }
    if !prefix.is_empty() && input[0].is_ascii_uppercase() {
        let capitals = if input[1].is_ascii_uppercase() { prefix.len() } else { 1 };
        prefix[..capitals].make_ascii_uppercase();
    }
    [prefix.as_bytes(), pattern.stem(input), suffix.as_bytes()].concat()
}
