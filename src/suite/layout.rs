//! The ways in which case files and their folders are named.

use std::str::FromStr;
use std::sync::LazyLock;

use super::file_kind::is_clutter;
use super::template::Template;

/// The folder of an input and that of its output, as sisters. An empty name is their parent.
pub type Place = (&'static str, &'static str);

const ANYWHERE: &[Place] =
    &[("", ""), ("in", "out"), ("in", "output"), ("input", "output"), ("input", "out")];
const APART: &[Place] = ANYWHERE.split_at(1).1;

/// When half a pair is a broken case, and not a file that happens to have such a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Fails,
    /// Only in a folder that has a whole pair in this layout.
    FailsAmongPairs,
}

/// The input, its outputs from the preferred to the usual, where they lie, and what a half means.
/// A file belongs to the first row in which it has a partner.
const TABLE: &[(&str, &[&str], &[Place], Half)] = &[
    ("{}.in", &["{}.ans", "{}.out"], ANYWHERE, Half::Fails),
    ("{}.in.txt", &["{}.out.txt"], ANYWHERE, Half::Fails),
    ("input{n}.txt", &["output{n}.txt"], ANYWHERE, Half::Fails),
    ("{d}", &["{d}.a"], ANYWHERE, Half::FailsAmongPairs),
    ("in{k}.txt", &["ans{k}.txt", "out{k}.txt"], ANYWHERE, Half::FailsAmongPairs),
    ("in_{k}.txt", &["ans_{k}.txt", "out_{k}.txt"], ANYWHERE, Half::FailsAmongPairs),
    ("{}.in.{k}", &["{}.out.{k}"], ANYWHERE, Half::FailsAmongPairs),
    ("{}.in", &["{}.sol"], ANYWHERE, Half::FailsAmongPairs),
    ("{}_input{k}.txt", &["{}_output{k}.txt"], ANYWHERE, Half::FailsAmongPairs),
    ("{}", &["{}"], APART, Half::FailsAmongPairs),
];

static BUILT_IN: LazyLock<Vec<Layout>> = LazyLock::new(|| {
    let row = |&(input, outputs, places, half): &(_, &[_], &[_], _)| {
        let outputs: Vec<_> = outputs.iter().copied().filter_map(Template::new).collect();
        let (input, usual) = (Template::new(input)?, *outputs.last()?);
        Some(Layout { text: "", input, outputs, usual, places: places.to_vec(), half })
    };
    TABLE.iter().filter_map(row).collect()
});

#[derive(Clone, Debug)]
pub struct Layout {
    /// As the user wrote it, if it is theirs.
    pub text: &'static str,
    pub input: Template,
    /// In order of preference.
    pub outputs: Vec<Template>,
    /// The one to write where a folder shows no habit.
    pub usual: Template,
    pub places: Vec<Place>,
    pub half: Half,
}

impl Layout {
    /// [`Template::fit`], except that "any name" leaves out sources and documents.
    pub fn fit(template: &Template, name: &[u8]) -> Option<usize> {
        template.fit(name).filter(|_| !(template.is_open() && is_clutter(name)))
    }
}

/// `INPUT=OUTPUT`, each with `{}` and perhaps a folder.
impl FromStr for Layout {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Layout, Self::Err> {
        const FORM: &str = "write the input's name, `=` and the output's, with `{}` for what they \
                            share, such as 'I.{}=O.{}' or 'tests/{}.txt=answers/{}.txt'";
        let side = |side: &'static str| {
            let (directory, name) = side.split_once('/').unwrap_or(("", side));
            let is_plain = !side.starts_with('/')
                && !name.replace("{}", "").contains(['/', '=', '{'])
                && !directory.contains('{')
                && ![directory, name].iter().any(|it| it.starts_with('.'));
            Some((directory, Template::new(name).filter(|_| is_plain)?))
        };
        // Never freed, so that it is of one type with the table's.
        let text: &str = text.replace('\\', "/").leak();
        // `cmd` leaves single quotes on.
        let text = text.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).unwrap_or(text);
        let (input, output) = text.split_once('=').ok_or(FORM)?;
        if input.eq_ignore_ascii_case(output) {
            return Err("the input and the output need names that differ in more than letter case");
        }
        let ((from, input), (to, usual)) = side(input).zip(side(output)).ok_or(FORM)?;
        if input.has_two_holes() != usual.has_two_holes() {
            return Err("both names need as many `{}`");
        }
        let places = match (from, to) {
            ("", "") => ANYWHERE.to_vec(),
            place => vec![place],
        };
        // The outputs of a built-in layout for such inputs are outranked, not left without one.
        let rivals = BUILT_IN.iter().filter(|row| row.input == input && row.half == Half::Fails);
        let rivals = rivals.flat_map(|row| &row.outputs).filter(|&&rival| rival != usual);
        let outputs = [usual].iter().chain(rivals).copied().collect();
        Ok(Layout { text, input, outputs, usual, places, half: Half::Fails })
    }
}

/// The user's layouts, then the built-in ones.
pub fn all(custom: &[Layout]) -> Vec<Layout> {
    custom.iter().chain(BUILT_IN.iter()).cloned().collect()
}

/// Whether a file of this name must be one half of a case.
pub fn names_a_case(layouts: &[Layout], name: &[u8]) -> bool {
    let strict = layouts.iter().filter(|layout| layout.half == Half::Fails);
    strict
        .flat_map(|layout| layout.outputs.iter().chain([&layout.input]))
        .any(|template| !template.is_open() && template.fit(name).is_some())
}

/// Whether a file of this name is an input wherever it lies.
pub fn names_an_input(name: &[u8]) -> bool {
    BUILT_IN.iter().any(|layout| layout.half == Half::Fails && layout.input.fit(name).is_some())
}

/// The names of the inputs beside it that would take a file of this name for their output.
pub fn inputs_for(name: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let beside = BUILT_IN.iter().filter(|layout| layout.places.contains(&("", "")));
    beside.flat_map(move |layout| {
        layout.outputs.iter().filter_map(move |output| layout.input.partner(output, name))
    })
}
