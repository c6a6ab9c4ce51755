//! The ways in which case files and their folders are named.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::LazyLock;

use super::file_kind::is_non_case_file;
use super::paths::{canonical_path, name_to_path};
use super::template::Template;

/// The folder of an input and that of its output, as sisters. An empty name is their parent.
pub type Place = (&'static str, &'static str);

const ANYWHERE: &[Place] =
    &[("", ""), ("in", "out"), ("in", "output"), ("input", "output"), ("input", "out")];
const APART: &[Place] = ANYWHERE.split_at(1).1;

/// When half a pair is a broken case, and not a file that happens to have such a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnpairedPolicy {
    AlwaysFails,
    /// Only in a folder that has a whole pair in this layout.
    FailsAmongPairs,
}

/// The input, its outputs from the preferred to the usual, where they lie, and what a half means.
/// A file belongs to the first row in which it has a partner.
const TABLE: &[(&str, &[&str], &[Place], UnpairedPolicy)] = &[
    ("{}.in", &["{}.ans", "{}.out"], ANYWHERE, UnpairedPolicy::AlwaysFails),
    ("{}.in.txt", &["{}.out.txt"], ANYWHERE, UnpairedPolicy::AlwaysFails),
    ("input{n}.txt", &["output{n}.txt"], ANYWHERE, UnpairedPolicy::AlwaysFails),
    ("{d}", &["{d}.a"], ANYWHERE, UnpairedPolicy::FailsAmongPairs),
    ("in{k}.txt", &["ans{k}.txt", "out{k}.txt"], ANYWHERE, UnpairedPolicy::FailsAmongPairs),
    ("in_{k}.txt", &["ans_{k}.txt", "out_{k}.txt"], ANYWHERE, UnpairedPolicy::FailsAmongPairs),
    ("{}.in.{k}", &["{}.out.{k}"], ANYWHERE, UnpairedPolicy::FailsAmongPairs),
    ("{}.in", &["{}.sol"], ANYWHERE, UnpairedPolicy::FailsAmongPairs),
    ("{}_input{k}.txt", &["{}_output{k}.txt"], ANYWHERE, UnpairedPolicy::FailsAmongPairs),
    ("{}", &["{}"], APART, UnpairedPolicy::FailsAmongPairs),
];

static BUILT_IN: LazyLock<Vec<Layout>> = LazyLock::new(|| {
    let row = |&(input, outputs, places, half): &(_, &[_], &[_], _)| {
        let outputs: Vec<_> = outputs.iter().copied().filter_map(Template::new).collect();
        let (input, default_output) = (Template::new(input)?, *outputs.last()?);
        Some(Layout { text: "", input, outputs, default_output, places: places.to_vec(), half })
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
    pub default_output: Template,
    pub places: Vec<Place>,
    pub half: UnpairedPolicy,
}

impl Layout {
    /// [`Template::match_name`], except that "any name" leaves out sources and documents.
    pub fn fit(template: &Template, name: &[u8]) -> Option<usize> {
        template
            .match_name(name)
            .filter(|_| !(template.matches_any_name() && is_non_case_file(name)))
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
        let ((from, input), (to, default_output)) = side(input).zip(side(output)).ok_or(FORM)?;
        if input.has_two_placeholders() != default_output.has_two_placeholders() {
            return Err("both names need as many `{}`");
        }
        let places = match (from, to) {
            ("", "") => ANYWHERE.to_vec(),
            place => vec![place],
        };
        // The outputs of a built-in layout for such inputs are outranked, not left without one.
        let rivals = BUILT_IN
            .iter()
            .filter(|row| row.input == input && row.half == UnpairedPolicy::AlwaysFails);
        let rivals = rivals.flat_map(|row| &row.outputs).filter(|&&rival| rival != default_output);
        let outputs = [default_output].iter().chain(rivals).copied().collect();
        Ok(Layout {
            text,
            input,
            outputs,
            default_output,
            places,
            half: UnpairedPolicy::AlwaysFails,
        })
    }
}

/// The user's layouts, then the built-in ones.
pub fn with_builtin_layouts(custom: &[Layout]) -> Vec<Layout> {
    custom.iter().chain(BUILT_IN.iter()).cloned().collect()
}

/// Whether a file of this name must be one half of a case.
pub fn is_case_file_name(layouts: &[Layout], name: &[u8]) -> bool {
    let strict = layouts.iter().filter(|layout| layout.half == UnpairedPolicy::AlwaysFails);
    strict
        .flat_map(|layout| layout.outputs.iter().chain([&layout.input]))
        .any(|template| !template.matches_any_name() && template.match_name(name).is_some())
}

/// Whether a file of this name is an input wherever it lies.
pub fn names_an_input(name: &[u8]) -> bool {
    BUILT_IN.iter().any(|layout| {
        layout.half == UnpairedPolicy::AlwaysFails && layout.input.match_name(name).is_some()
    })
}

/// The names of the inputs beside it that would take a file of this name for their output.
pub fn inputs_for(name: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let beside = BUILT_IN.iter().filter(|layout| layout.places.contains(&("", "")));
    beside.flat_map(move |layout| {
        layout.outputs.iter().filter_map(move |output| layout.input.partner_name(output, name))
    })
}

/// Whether the file at the end of `path` has an input's name.
pub fn resolves_to_input(path: &Path) -> bool {
    canonical_path(path).file_name().is_some_and(|name| names_an_input(name.as_encoded_bytes()))
}

/// The inputs that lie beside the file at the end of `path`, and would take it for their output.
pub fn inputs_beside(path: &Path) -> Vec<PathBuf> {
    let path = canonical_path(path);
    let names = inputs_for(path.file_name().unwrap_or_default().as_encoded_bytes());
    names
        .map(|name| path.with_file_name(&*name_to_path(&name)))
        .filter(|input| input.exists())
        .collect()
}
