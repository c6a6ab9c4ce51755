//! Defines layouts, which are the conventions for naming case files and their directories.
//!
//! [`BUILTIN_LAYOUT_TABLE`] lists the conventions that are recognised automatically. The user can
//! add more with `--layout`.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use super::paths::{canonical_path, name_to_path};
use super::template::Template;

/// A convention for naming an input and its expected output, such as `{}.in` with `{}.out`.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The name of an input.
    pub input: Template,
    /// The possible names of its expected output, in order of preference.
    pub outputs: Vec<Template>,
    /// The name for a new output, in a directory that has no pairs to imitate.
    pub default_output: Template,
    /// The places where the two files may be, in order of preference.
    pub directory_pairs: Vec<DirectoryPair>,
    /// Says what to do with a file that matches this layout but has no partner.
    pub unpaired_policy: UnpairedPolicy,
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

/// Says when a file without a partner is an incomplete case, which fails, rather than an unrelated
/// file that happens to have such a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnpairedPolicy {
    /// The name is distinctive enough that the file always counts as a case.
    AlwaysFails,
    /// The file counts as a case only if its directory has a complete pair in the same layout.
    FailsAmongPairs,
}

const SAME_DIRECTORY: DirectoryPair = DirectoryPair { input: "", output: "" };

/// The two files may be in the same directory or in separate ones.
const SAME_OR_SEPARATE: &[DirectoryPair] = &[
    SAME_DIRECTORY,
    DirectoryPair { input: "in", output: "out" },
    DirectoryPair { input: "in", output: "output" },
    DirectoryPair { input: "input", output: "output" },
    DirectoryPair { input: "input", output: "out" },
];

/// The two files must be in separate directories.
const SEPARATE: &[DirectoryPair] = SAME_OR_SEPARATE.split_at(1).1;

/// The input template, the output templates, the directories and the policy of a built-in layout.
type LayoutRow = (&'static str, &'static [&'static str], &'static [DirectoryPair], UnpairedPolicy);

/// The built-in layouts. A file belongs to the first row in which it has a partner.
///
/// The outputs of a row are in order of preference, and the last is the default for new files.
const BUILTIN_LAYOUT_TABLE: &[LayoutRow] = {
    use UnpairedPolicy::{AlwaysFails, FailsAmongPairs};
    &[
        ("{}.in", &["{}.ans", "{}.out"], SAME_OR_SEPARATE, AlwaysFails),
        ("{}.in.txt", &["{}.out.txt"], SAME_OR_SEPARATE, AlwaysFails),
        ("input{n}.txt", &["output{n}.txt"], SAME_OR_SEPARATE, AlwaysFails),
        ("{d}", &["{d}.a"], SAME_OR_SEPARATE, FailsAmongPairs),
        ("in{k}.txt", &["ans{k}.txt", "out{k}.txt"], SAME_OR_SEPARATE, FailsAmongPairs),
        ("in_{k}.txt", &["ans_{k}.txt", "out_{k}.txt"], SAME_OR_SEPARATE, FailsAmongPairs),
        ("{}.in.{k}", &["{}.out.{k}"], SAME_OR_SEPARATE, FailsAmongPairs),
        ("{}.in", &["{}.sol"], SAME_OR_SEPARATE, FailsAmongPairs),
        ("{}_input{k}.txt", &["{}_output{k}.txt"], SAME_OR_SEPARATE, FailsAmongPairs),
        ("input_{}.txt", &["output_{}.txt"], SAME_OR_SEPARATE, FailsAmongPairs),
        ("{}", &["{}"], SEPARATE, FailsAmongPairs),
    ]
};

static BUILTIN_LAYOUTS: LazyLock<Arc<[Layout]>> =
    LazyLock::new(|| BUILTIN_LAYOUT_TABLE.iter().filter_map(Layout::from_row).collect());

impl Layout {
    fn from_row(row: &LayoutRow) -> Option<Layout> {
        let &(input, outputs, directory_pairs, unpaired_policy) = row;
        let outputs: Vec<Template> = outputs.iter().copied().filter_map(Template::new).collect();
        Some(Layout {
            input: Template::new(input)?,
            default_output: *outputs.last()?,
            outputs,
            directory_pairs: directory_pairs.to_vec(),
            unpaired_policy,
        })
    }

    /// Returns the templates of the outputs and of the input.
    pub(super) fn templates(&self) -> impl Iterator<Item = &Template> {
        self.outputs.iter().chain([&self.input])
    }

    /// Returns true if a file that matches this layout is a case even without a partner.
    fn is_strict(&self) -> bool {
        self.unpaired_policy == UnpairedPolicy::AlwaysFails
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
        let input = LayoutSide::parse(input).ok_or(USAGE)?;
        let output = LayoutSide::parse(output).ok_or(USAGE)?;
        if input.template.has_two_placeholders() != output.template.has_two_placeholders() {
            return Err("the input and the output need the same number of `{}` placeholders");
        }

        let directories = DirectoryPair { input: input.directory, output: output.directory };
        let directory_pairs = if directories == SAME_DIRECTORY {
            SAME_OR_SEPARATE.to_vec()
        } else {
            vec![directories]
        };
        Ok(Layout {
            input: input.template,
            outputs: with_builtin_outputs(input.template, output.template),
            default_output: output.template,
            directory_pairs,
            unpaired_policy: UnpairedPolicy::AlwaysFails,
        })
    }
}

/// The part of a `--layout` value on one side of the `=`.
struct LayoutSide {
    /// The name of the directory, which is empty if none was given.
    directory: &'static str,
    template: Template,
}

impl LayoutSide {
    /// Parses `NAME` or `DIRECTORY/NAME`. Neither part may be hidden, and the only placeholder
    /// allowed is `{}` in the name.
    fn parse(text: &'static str) -> Option<LayoutSide> {
        let (directory, name) = text.split_once('/').unwrap_or(("", text));
        let is_invalid = text.starts_with('/')
            || directory.starts_with('.')
            || directory.contains('{')
            || name.starts_with('.')
            || name.replace("{}", "").contains(['/', '=', '{']);
        if is_invalid {
            return None;
        }
        Some(LayoutSide { directory, template: Template::new(name)? })
    }
}

/// Returns `output`, followed by the outputs that the strict built-in layouts have for `input`.
///
/// With `--layout '{}.in={}.exp'`, the file `1.out` then counts as an unused output of `1.in`.
/// Otherwise it would fail as an output that has no input.
fn with_builtin_outputs(input: Template, output: Template) -> Vec<Template> {
    let mut outputs = vec![output];
    for layout in BUILTIN_LAYOUTS.iter() {
        if layout.input == input && layout.is_strict() {
            outputs.extend(layout.outputs.iter().filter(|&&builtin| builtin != output));
        }
    }
    outputs
}

/// The user's layouts, followed by the built-in ones. It is cheap to clone.
#[derive(Clone)]
pub struct Layouts(Arc<[Layout]>);

impl Layouts {
    pub fn with_custom(custom: &[Layout]) -> Layouts {
        if custom.is_empty() {
            return Layouts::default();
        }
        Layouts(custom.iter().chain(BUILTIN_LAYOUTS.iter()).cloned().collect())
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
    layouts
        .iter()
        .filter(|layout| layout.is_strict())
        .flat_map(Layout::templates)
        .any(|template| !template.matches_any_name() && template.match_name(name).is_some())
}

/// Returns true if `path`, after following symbolic links, has a name that a strict built-in
/// layout treats as an input.
pub fn resolves_to_input(path: &Path) -> bool {
    let path = canonical_path(path);
    let Some(name) = path.file_name() else { return false };
    BUILTIN_LAYOUTS.iter().any(|layout| {
        layout.is_strict() && layout.input.match_name(name.as_encoded_bytes()).is_some()
    })
}

/// Returns the existing inputs that a built-in layout would pair with the file at `path`.
///
/// This follows symbolic links first, and then looks only in the file's own directory.
pub fn inputs_beside(path: &Path) -> Vec<PathBuf> {
    let path = canonical_path(path);
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();

    let mut inputs = Vec::new();
    for layout in BUILTIN_LAYOUTS.iter() {
        if !layout.directory_pairs.contains(&SAME_DIRECTORY) {
            continue;
        }
        for output in &layout.outputs {
            let Some(input_name) = layout.input.partner_name(output, name) else { continue };
            let input = path.with_file_name(&*name_to_path(&input_name));
            if input.exists() {
                inputs.push(input);
            }
        }
    }
    inputs
}
