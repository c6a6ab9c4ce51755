//! Matches and builds file names from templates with placeholders, such as `{}.in` or `in{k}.txt`.

use super::file_kind::is_non_case_file;

/// Determines what text may stand in the variable part of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Placeholder {
    Any,
    Digits,
    StartsWithDigit,
    /// Zero or more digits, which may follow `_` or `-`.
    OptionalNumber,
}

const PLACEHOLDERS: [(&str, Placeholder); 4] = [
    ("{}", Placeholder::Any),
    ("{d}", Placeholder::Digits),
    ("{k}", Placeholder::StartsWithDigit),
    ("{n}", Placeholder::OptionalNumber),
];

impl Placeholder {
    fn matches(self, text: &[u8]) -> bool {
        let is_all_digits = |text: &[u8]| text.iter().all(u8::is_ascii_digit);
        match self {
            Placeholder::Any => true,
            Placeholder::Digits => !text.is_empty() && is_all_digits(text),
            Placeholder::StartsWithDigit => text.first().is_some_and(u8::is_ascii_digit),
            Placeholder::OptionalNumber => match text {
                [b'_' | b'-', digits @ ..] => is_all_digits(digits),
                _ => is_all_digits(text),
            },
        }
    }
}

/// The text that stands in the first and the second placeholder of a template. The second part is
/// empty if there is only one placeholder. The files of a case all have the same stem.
pub type Stem<'a> = [&'a [u8]; 2];

/// A file name with one or two placeholders. Its fixed text matches in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Template {
    prefix: &'static str,
    /// The text between two placeholders, the first of which is `{}`. It is empty if there is one.
    separator: &'static str,
    last: Placeholder,
    suffix: &'static str,
}

impl Template {
    /// Returns `None` unless `text` has one placeholder, or two with text between them.
    pub fn new(text: &'static str) -> Option<Template> {
        let ((before, suffix), last) = (PLACEHOLDERS.into_iter())
            .filter_map(|(syntax, placeholder)| Some((text.rsplit_once(syntax)?, placeholder)))
            .min_by_key(|((_, suffix), _)| suffix.len())?;
        let (prefix, separator) = before.split_once("{}").unwrap_or((before, ""));
        let is_valid = !before.ends_with("{}") && !separator.contains("{}");
        is_valid.then_some(Template { prefix, separator, last, suffix })
    }

    pub fn has_two_placeholders(&self) -> bool {
        !self.separator.is_empty()
    }

    pub fn matches_any_name(&self) -> bool {
        *self == Template { prefix: "", separator: "", last: Placeholder::Any, suffix: "" }
    }

    /// Returns the length of the text in the first placeholder, which gets as much as possible.
    pub fn match_name(&self, name: &[u8]) -> Option<usize> {
        let rest = strip_fixed_text(name, self.prefix)?;
        let (variable, suffix) = rest.split_at(rest.len().checked_sub(self.suffix.len())?);
        strip_fixed_text(suffix, self.suffix)?;
        if !self.has_two_placeholders() {
            return self.last.matches(variable).then_some(variable.len());
        }
        (0..variable.len()).rfind(|&length| {
            let second_part = strip_fixed_text(&variable[length..], self.separator);
            second_part.is_some_and(|part| self.last.matches(part))
        })
    }

    /// Works like [`Template::match_name`], except that the template `{}` does not match source
    /// files, documents and other files that are clearly not part of a case.
    pub fn match_case_file(&self, name: &[u8]) -> Option<usize> {
        self.match_name(name).filter(|_| !(self.matches_any_name() && is_non_case_file(name)))
    }

    /// Returns the stem of a name for which [`Template::match_name`] returned `first_length`.
    pub fn extract_stem<'a>(&self, name: &'a [u8], first_length: usize) -> Stem<'a> {
        let variable = &name[self.prefix.len()..name.len() - self.suffix.len()];
        let (first_part, rest) = variable.split_at(first_length);
        [first_part, &rest[self.separator.len()..]]
    }

    pub fn stem_of<'a>(&self, name: &'a [u8]) -> Option<Stem<'a>> {
        self.match_name(name).map(|first_length| self.extract_stem(name, first_length))
    }

    pub fn fill(&self, [first_part, second_part]: Stem) -> Vec<u8> {
        let Template { prefix, separator, suffix, .. } = self;
        [prefix.as_bytes(), first_part, separator.as_bytes(), second_part, suffix.as_bytes()]
            .concat()
    }

    /// Builds the file name that has the same stem as `name`. Returns `None` if `name` does not
    /// match `name_template`.
    ///
    /// The result copies the capitalisation of `name`: `1.IN` gives `1.OUT`, and `Input1.txt` gives
    /// `Output1.txt`.
    pub fn partner_name(&self, name_template: &Template, name: &[u8]) -> Option<Vec<u8>> {
        let mut partner = self.fill(name_template.stem_of(name)?);

        let name_suffix = &name[name.len() - name_template.suffix.len()..];
        if is_uppercased(name_suffix, name_template.suffix) {
            let suffix_start = partner.len() - self.suffix.len();
            partner[suffix_start..].make_ascii_uppercase();
        }

        let name_prefix = &name[..name_template.prefix.len()];
        let partner_prefix = &mut partner[..self.prefix.len()];
        if is_uppercased(name_prefix, name_template.prefix) {
            partner_prefix.make_ascii_uppercase();
        } else if name_prefix.first() != name_template.prefix.as_bytes().first()
            && let Some(initial) = partner_prefix.first_mut()
        {
            initial.make_ascii_uppercase();
        }
        Some(partner)
    }
}

fn strip_fixed_text<'a>(text: &'a [u8], fixed_text: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(fixed_text.len())?;
    start.eq_ignore_ascii_case(fixed_text.as_bytes()).then_some(rest)
}

/// Returns true if `text` is all in upper case, although the template's `fixed_text` is not.
fn is_uppercased(text: &[u8], fixed_text: &str) -> bool {
    !text.iter().any(u8::is_ascii_lowercase) && text != fixed_text.as_bytes()
}
