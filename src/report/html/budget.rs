//! Limits the size of each part of the page, so that the whole page stays under 5 MB.

use maud::{Markup, html};

/// The number of bytes that a part of the page may still use.
pub struct ByteBudget(usize);

impl ByteBudget {
    pub const NOTES: ByteBudget = ByteBudget(150_000);
    pub const TABLE: ByteBudget = ByteBudget(600_000);
    pub const GRID: ByteBudget = ByteBudget(600_000);
    pub const FAILURES: ByteBudget = ByteBudget(1_000_000);
    pub const PICTURES: ByteBudget = ByteBudget(2_200_000);

    /// Deducts the size of `markup` if it fits, and says whether it does.
    pub fn try_spend(&mut self, markup: &Markup) -> bool {
        let Some(remaining) = self.0.checked_sub(markup.0.len()) else { return false };
        self.0 = remaining;
        true
    }

    /// Takes items up to the first one that does not fit, and counts the others. Those are not
    /// rendered at all.
    pub fn fit_items(&mut self, items: impl ExactSizeIterator<Item = Markup>) -> (Markup, usize) {
        let total = items.len();
        let fitting: Vec<Markup> = items.take_while(|item| self.try_spend(item)).collect();
        (html! { @for item in &fitting { (item) } }, total - fitting.len())
    }
}

pub fn render_omission_note(omitted: usize) -> Markup {
    html! {
        @if omitted > 0 { p.note { (omitted) " more not shown, to limit the size of this page." } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(remaining: usize, texts: &[&str]) -> (Markup, usize) {
        ByteBudget(remaining).fit_items(texts.iter().map(|text| html! { (text) }))
    }

    #[test]
    fn items_are_kept_up_to_the_first_that_does_not_fit() {
        let (items, omitted) = fit(5, &["ab", "cde"]);
        assert_eq!(items.0, "abcde");
        assert_eq!(render_omission_note(omitted).0, "");

        let (items, omitted) = fit(4, &["ab", "cde", "f"]);
        assert_eq!((items.0.as_str(), omitted), ("ab", 2));
    }
}
