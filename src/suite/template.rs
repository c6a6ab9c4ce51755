//! A file name with holes in it, such as `{}.in` or `in{k}.txt`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Hole {
    /// `{}`: anything.
    Any,
    /// `{d}`: one or more digits.
    Digits,
    /// `{k}`: anything that starts with a digit.
    Counted,
    /// `{n}`: digits or nothing, perhaps after `_` or `-`.
    Number,
}

const HOLES: [(&str, Hole); 4] =
    [("{}", Hole::Any), ("{d}", Hole::Digits), ("{k}", Hole::Counted), ("{n}", Hole::Number)];

/// What fills a name's one or two holes. The files of a case have it in common.
pub type Stem<'a> = [&'a [u8]; 2];

/// Its fixed text matches in any letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Template {
    before: &'static str,
    first: Hole,
    /// The text before the second hole, and that hole.
    second: Option<(&'static str, Hole)>,
    after: &'static str,
}

impl Hole {
    fn takes(self, text: &[u8]) -> bool {
        match (self, text) {
            (Hole::Any, _) => true,
            (Hole::Counted, _) => text.first().is_some_and(u8::is_ascii_digit),
            (Hole::Digits, []) => false,
            (Hole::Number, [b'_' | b'-', digits @ ..]) | (_, digits) => {
                digits.iter().all(u8::is_ascii_digit)
            }
        }
    }
}

fn split_at_a_hole(text: &str) -> Option<(&str, Hole, &str)> {
    text.match_indices('{').find_map(|(at, _)| {
        let (mark, hole) = HOLES.iter().find(|(mark, _)| text[at..].starts_with(mark))?;
        Some((&text[..at], *hole, &text[at + mark.len()..]))
    })
}

impl Template {
    /// `None` unless there is one hole, or two with text between them.
    pub fn new(text: &'static str) -> Option<Template> {
        let (before, first, rest) = split_at_a_hole(text)?;
        let Some((between, second, after)) = split_at_a_hole(rest) else {
            return Some(Template { before, first, second: None, after: rest });
        };
        let second = Some((between, second));
        (!between.is_empty() && split_at_a_hole(after).is_none()).then_some(Template {
            before,
            first,
            second,
            after,
        })
    }

    pub fn has_two_placeholders(&self) -> bool {
        self.second.is_some()
    }

    /// Whether every name fits it.
    pub fn matches_any_name(&self) -> bool {
        *self == Template { before: "", first: Hole::Any, second: None, after: "" }
    }

    /// The length of what fills the first hole, if `name` fits.
    pub fn match_name(&self, name: &[u8]) -> Option<usize> {
        let (start, rest) = name.split_at_checked(self.before.len())?;
        let (inside, end) = rest.split_at(rest.len().checked_sub(self.after.len())?);
        let is = |text: &[u8], fixed: &str| text.eq_ignore_ascii_case(fixed.as_bytes());
        if !is(end, self.after) || !is(start, self.before) {
            return None;
        }
        let Some((between, second)) = self.second else {
            return self.first.takes(inside).then_some(inside.len());
        };
        (0..=inside.len().checked_sub(between.len())?).rfind(|&length| {
            let (middle, last) = inside[length..].split_at(between.len());
            is(middle, between) && second.takes(last) && self.first.takes(&inside[..length])
        })
    }

    /// The stem of a name that [`Template::match_name`] gave this `length` for.
    pub fn stem<'a>(&self, name: &'a [u8], length: usize) -> Stem<'a> {
        let (first, rest) = name[self.before.len()..name.len() - self.after.len()].split_at(length);
        [first, &rest[self.second.map_or(0, |(between, _)| between.len())..]]
    }

    pub fn stem_of<'a>(&self, name: &'a [u8]) -> Option<Stem<'a>> {
        self.match_name(name).map(|length| self.stem(name, length))
    }

    pub fn fill(&self, [first, second]: Stem) -> Vec<u8> {
        let between = self.second.map_or("", |(between, _)| between);
        [self.before.as_bytes(), first, between.as_bytes(), second, self.after.as_bytes()].concat()
    }

    /// The partner of `name`, which fits `theirs`, with capitals where that has them.
    pub fn partner_name(&self, theirs: &Template, name: &[u8]) -> Option<Vec<u8>> {
        let mut partner = self.fill(theirs.stem_of(name)?);
        let shouts = |text: &[u8], fixed: &str| {
            !text.iter().any(u8::is_ascii_lowercase) && text != fixed.as_bytes()
        };
        if shouts(&name[name.len() - theirs.after.len()..], theirs.after) {
            let start = partner.len() - self.after.len();
            partner[start..].make_ascii_uppercase();
        }
        let (start, ours) = (&name[..theirs.before.len()], &mut partner[..self.before.len()]);
        if shouts(start, theirs.before) {
            ours.make_ascii_uppercase();
        } else if start.first() != theirs.before.as_bytes().first() {
            ours.iter_mut().take(1).for_each(u8::make_ascii_uppercase);
        }
        Some(partner)
    }
}
