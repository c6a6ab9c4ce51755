//! Matches and builds file names from templates with placeholders, such as `{}.in` or `in{k}.txt`.

use super::file_kind::is_non_case_file;

/// The variable part of a template, which determines what text may stand there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Placeholder {
    /// `{}` matches any text.
    Any,
    /// `{d}` matches one or more digits.
    Digits,
    /// `{k}` matches any text that starts with a digit.
    StartsWithDigit,
    /// `{n}` matches zero or more digits, which may follow `_` or `-`.
    OptionalNumber,
}

/// The way in which each placeholder is written in a template.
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
    /// The fixed text before the first placeholder.
    prefix: &'static str,
    first: Placeholder,
    second: Option<SecondPlaceholder>,
    /// The fixed text after the last placeholder.
    suffix: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct SecondPlaceholder {
    /// The fixed text between the two placeholders. It is never empty.
    separator: &'static str,
    placeholder: Placeholder,
}

/// The text of a template, split at its first placeholder.
struct TemplateSplit {
    before: &'static str,
    placeholder: Placeholder,
    after: &'static str,
}

fn split_at_placeholder(text: &'static str) -> Option<TemplateSplit> {
    for (position, _) in text.match_indices('{') {
        let (before, rest) = text.split_at(position);
        for (syntax, placeholder) in PLACEHOLDERS {
            if let Some(after) = rest.strip_prefix(syntax) {
                return Some(TemplateSplit { before, placeholder, after });
            }
        }
    }
    None
}

impl Template {
    /// Parses a template. Returns `None` unless it has one placeholder, or two with text between
    /// them.
    pub fn new(text: &'static str) -> Option<Template> {
        let TemplateSplit { before: prefix, placeholder: first, after: rest } =
            split_at_placeholder(text)?;
        let Some(TemplateSplit { before: separator, placeholder, after: suffix }) =
            split_at_placeholder(rest)
        else {
            return Some(Template { prefix, first, second: None, suffix: rest });
        };

        if separator.is_empty() || split_at_placeholder(suffix).is_some() {
            return None;
        }
        let second = Some(SecondPlaceholder { separator, placeholder });
        Some(Template { prefix, first, second, suffix })
    }

    /// Returns true for a template such as `{}.in.{k}`.
    pub fn has_two_placeholders(&self) -> bool {
        self.second.is_some()
    }

    /// Returns true if the template is just `{}`.
    pub fn matches_any_name(&self) -> bool {
        *self == Template { prefix: "", first: Placeholder::Any, second: None, suffix: "" }
    }

    /// If `name` matches, returns the length of the text in the first placeholder.
    ///
    /// If the name can be split between two placeholders in several ways, the first placeholder
    /// gets as much as possible.
    pub fn match_name(&self, name: &[u8]) -> Option<usize> {
        let (prefix, rest) = name.split_at_checked(self.prefix.len())?;
        let (variable, suffix) = rest.split_at(rest.len().checked_sub(self.suffix.len())?);
        if !matches_fixed_text(suffix, self.suffix) || !matches_fixed_text(prefix, self.prefix) {
            return None;
        }

        let Some(second) = self.second else {
            return self.first.matches(variable).then_some(variable.len());
        };
        let max_length = variable.len().checked_sub(second.separator.len())?;
        (0..=max_length).rfind(|&length| {
            let (first_part, rest) = variable.split_at(length);
            let (separator, second_part) = rest.split_at(second.separator.len());
            matches_fixed_text(separator, second.separator)
                && second.placeholder.matches(second_part)
                && self.first.matches(first_part)
        })
    }

    /// Works like [`Template::match_name`], except that the template `{}` does not match source
    /// files, documents and other files that are clearly not part of a case.
    pub fn match_case_file(&self, name: &[u8]) -> Option<usize> {
        let length = self.match_name(name)?;
        if self.matches_any_name() && is_non_case_file(name) { None } else { Some(length) }
    }

    /// Returns the stem of a name for which [`Template::match_name`] returned `first_length`.
    pub fn extract_stem<'a>(&self, name: &'a [u8], first_length: usize) -> Stem<'a> {
        let variable = &name[self.prefix.len()..name.len() - self.suffix.len()];
        let (first_part, rest) = variable.split_at(first_length);
        [first_part, &rest[self.separator().len()..]]
    }

    /// Returns the stem of `name`, or `None` if the name does not match.
    pub fn stem_of<'a>(&self, name: &'a [u8]) -> Option<Stem<'a>> {
        self.match_name(name).map(|first_length| self.extract_stem(name, first_length))
    }

    /// Builds the file name that has this stem.
    pub fn fill(&self, [first_part, second_part]: Stem) -> Vec<u8> {
        let separator = self.separator().as_bytes();
        [self.prefix.as_bytes(), first_part, separator, second_part, self.suffix.as_bytes()]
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

    /// Returns the fixed text between the two placeholders, which is empty if there is only one.
    fn separator(&self) -> &'static str {
        self.second.map_or("", |second| second.separator)
    }
}

fn matches_fixed_text(text: &[u8], fixed_text: &str) -> bool {
    text.eq_ignore_ascii_case(fixed_text.as_bytes())
}

/// Returns true if `text` is all in upper case, although the template's `fixed_text` is not.
fn is_uppercased(text: &[u8], fixed_text: &str) -> bool {
    !text.iter().any(u8::is_ascii_lowercase) && text != fixed_text.as_bytes()
}
