//! Layouts, which are the conventions for naming case files, and their templates such as `{}.in`.
//!
//! [`BUILTIN_LAYOUT_TABLE`] lists the conventions that are recognised automatically. The user can
//! add more with `--layout`.

use std::ops::Deref;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use super::file_kind::is_non_case_file;

/// A convention for naming an input and its expected output, such as `{}.in` with `{}.out`.
#[derive(Clone, Debug)]
pub struct Layout {
    pub input: Template,
    /// The possible names of its expected output, in order of preference.
    pub outputs: Vec<Template>,
    /// The name for a new output, in a directory that has no pairs to imitate.
    pub default_output: Template,
    /// The places where the two files may be, in order of preference.
    pub directory_pairs: &'static [DirectoryPair],
    /// Whether a file that has no partner is always an incomplete case, which fails. Otherwise it
    /// is one only if its directory has a complete pair in this layout.
    pub is_strict: bool,
}

/// The names of two sibling directories, one for inputs and one for outputs.
///
/// An empty name stands for the parent itself. Two empty names therefore mean that both files are
/// in the same directory, whatever it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DirectoryPair {
    pub input: &'static str,
    pub output: &'static str,
}

pub const SAME_DIRECTORY: DirectoryPair = DirectoryPair { input: "", output: "" };

const SAME_OR_SEPARATE: &[DirectoryPair] = &[
    SAME_DIRECTORY,
    DirectoryPair { input: "in", output: "out" },
    DirectoryPair { input: "in", output: "output" },
    DirectoryPair { input: "input", output: "output" },
    DirectoryPair { input: "input", output: "out" },
];

/// The input and the outputs of each built-in layout. A file belongs to the first row in which it
/// has a partner. The outputs are in order of preference, and new files get the last.
const BUILTIN_LAYOUT_TABLE: &[(&str, &[&str])] = &[
    ("{}.in", &["{}.ans", "{}.out"]),
    ("{}.in.txt", &["{}.out.txt"]),
    ("input{n}.txt", &["output{n}.txt"]),
    ("{d}", &["{d}.a"]),
    ("in{k}.txt", &["ans{k}.txt", "out{k}.txt"]),
    ("in_{k}.txt", &["ans_{k}.txt", "out_{k}.txt"]),
    ("{}.in.{k}", &["{}.out.{k}"]),
    ("{}.in", &["{}.sol"]),
    ("{}_input{k}.txt", &["{}_output{k}.txt"]),
    ("input_{}.txt", &["output_{}.txt"]),
    ("{}", &["{}"]),
];

/// Only this many rows at the top of the table have names that are distinctive enough to be strict.
const STRICT_ROWS: usize = 3;

pub static BUILTIN_LAYOUTS: LazyLock<Arc<[Layout]>> =
    LazyLock::new(|| (0..BUILTIN_LAYOUT_TABLE.len()).filter_map(Layout::builtin).collect());

impl Layout {
    fn builtin(row: usize) -> Option<Layout> {
        let (input, outputs) = BUILTIN_LAYOUT_TABLE[row];
        // Two files with the same name cannot be in the same directory.
        let first_pair = usize::from(outputs == [input]);
        let outputs: Vec<Template> = outputs.iter().copied().filter_map(Template::new).collect();
        Some(Layout {
            input: Template::new(input)?,
            default_output: *outputs.last()?,
            outputs,
            directory_pairs: &SAME_OR_SEPARATE[first_pair..],
            is_strict: row < STRICT_ROWS,
        })
    }

    pub(super) fn templates(&self) -> impl Iterator<Item = &Template> {
        self.outputs.iter().chain([&self.input])
    }
}

/// Parses the value of `--layout`, which has the form `INPUT=OUTPUT`. Each side is a file name with
/// `{}` in it, and may start with one directory.
impl FromStr for Layout {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Layout, Self::Err> {
        const USAGE: &str = "write INPUT=OUTPUT, with `{}` for the part that both file names \
                             share, such as 'I.{}=O.{}' or 'tests/{}.txt=answers/{}.txt'";

        // The text is leaked so that templates can hold `&'static str`, as the built-in ones do.
        let text: &'static str = text.replace('\\', "/").leak();
        // The Windows `cmd` shell does not remove single quotes.
        let text = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(text);

        let (input, output) = text.split_once('=').ok_or(USAGE)?;
        if input.eq_ignore_ascii_case(output) {
            return Err("the input and the output need names that differ in more than letter case");
        }
        let (input_directory, input) = parse_side(input).ok_or(USAGE)?;
        let (output_directory, output) = parse_side(output).ok_or(USAGE)?;
        if input.has_two_placeholders() != output.has_two_placeholders() {
            return Err("the input and the output need the same number of `{}` placeholders");
        }

        // With `{}.in={}.exp`, the file `1.out` must count as an unused output of `1.in`. Otherwise
        // it would fail as an output that has no input.
        let mut outputs = vec![output];
        if let Some(usual) = BUILTIN_LAYOUTS[..STRICT_ROWS].iter().find(|row| row.input == input) {
            outputs.extend(usual.outputs.iter().filter(|&&other| other != output));
        }
        let pair = DirectoryPair { input: input_directory, output: output_directory };
        let directory_pairs =
            if pair == SAME_DIRECTORY { SAME_OR_SEPARATE } else { vec![pair].leak() };
        Ok(Layout { input, outputs, default_output: output, directory_pairs, is_strict: true })
    }
}

/// Parses `NAME` or `DIRECTORY/NAME`. Neither part may be hidden, and the only placeholder allowed
/// is `{}` in the name.
fn parse_side(text: &'static str) -> Option<(&'static str, Template)> {
    let (directory, name) = text.split_once('/').unwrap_or(("", text));
    let is_invalid = text.starts_with(['/', '.'])
        || directory.contains('{')
        || name.starts_with('.')
        || name.replace("{}", "").contains(['/', '=', '{']);
    if is_invalid { None } else { Some((directory, Template::new(name)?)) }
}

/// The user's layouts, followed by the built-in ones. It is cheap to clone.
#[derive(Clone)]
pub struct Layouts(Arc<[Layout]>);

impl Layouts {
    pub fn with_custom(custom: &[Layout]) -> Layouts {
        if custom.is_empty() {
            return Layouts::default();
        }
        Layouts([custom, &BUILTIN_LAYOUTS].concat().into())
    }

    /// Whether some layout has a directory called `name` on this `side` of a pair.
    pub(super) fn has_directory(&self, name: &[u8], side: fn(&DirectoryPair) -> &str) -> bool {
        let mut pairs = self.iter().flat_map(|layout| layout.directory_pairs);
        pairs.any(|pair| name.eq_ignore_ascii_case(side(pair).as_bytes()))
    }
}

impl Default for Layouts {
    fn default() -> Layouts {
        Layouts(BUILTIN_LAYOUTS.clone())
    }
}

impl Deref for Layouts {
    type Target = [Layout];

    fn deref(&self) -> &[Layout] {
        &self.0
    }
}

/// Returns true if the name alone shows that a file is an input or an expected output.
pub fn is_case_file_name(layouts: &[Layout], name: &[u8]) -> bool {
    let mut templates =
        layouts.iter().filter(|layout| layout.is_strict).flat_map(Layout::templates);
    templates.any(|template| !template.matches_any_name() && template.match_name(name).is_some())
}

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
    #[inline]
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

#[inline]
fn strip_fixed_text<'a>(text: &'a [u8], fixed_text: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(fixed_text.len())?;
    start.eq_ignore_ascii_case(fixed_text.as_bytes()).then_some(rest)
}

/// Returns true if `text` is all in upper case, although the template's `fixed_text` is not.
fn is_uppercased(text: &[u8], fixed_text: &str) -> bool {
    !text.iter().any(u8::is_ascii_lowercase) && text != fixed_text.as_bytes()
}
