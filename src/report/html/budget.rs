//! Limits the size of each part of the page, so that the whole page stays under 5 MB.

use maud::{Markup, html};

/// The number of bytes that a part of the page may still use.
pub struct ByteBudget {
    remaining: usize,
}

/// The items of a list that fit within a [`ByteBudget`].
pub struct FittedItems {
    /// The markup of the items that fit.
    pub items: Markup,
    /// The number of other items.
    pub omitted: usize,
}

impl FittedItems {
    /// Renders a paragraph that counts the items that did not fit, if there are any.
    pub fn omission_note(&self) -> Markup {
        render_omission_note(self.omitted)
    }
}

impl ByteBudget {
    /// The budget for the notes below the headline.
    pub const NOTES: ByteBudget = ByteBudget { remaining: 150_000 };
    /// The budget for the table of solutions.
    pub const TABLE: ByteBudget = ByteBudget { remaining: 600_000 };
    /// The budget for the grid of cases.
    pub const GRID: ByteBudget = ByteBudget { remaining: 600_000 };
    /// The budget for the explanations of failures.
    pub const FAILURES: ByteBudget = ByteBudget { remaining: 1_000_000 };
    /// The budget for the pictures of boards.
    pub const PICTURES: ByteBudget = ByteBudget { remaining: 2_200_000 };

    /// Deducts the size of `markup` and returns true if it fits. Otherwise it deducts nothing.
    pub fn try_spend(&mut self, markup: &Markup) -> bool {
        let Some(remaining) = self.remaining.checked_sub(markup.0.len()) else { return false };
        self.remaining = remaining;
        true
    }

    /// Takes items up to the first one that does not fit. Later items are not rendered at all.
    pub fn fit_items(&mut self, items: impl ExactSizeIterator<Item = Markup>) -> FittedItems {
        let total = items.len();
        let fitting: Vec<Markup> = items.take_while(|item| self.try_spend(item)).collect();
        FittedItems {
            items: html! { @for item in &fitting { (item) } },
            omitted: total - fitting.len(),
        }
    }
}

/// Renders a paragraph that says how many items did not fit, or nothing if `omitted` is zero.
pub fn render_omission_note(omitted: usize) -> Markup {
    html! {
        @if omitted > 0 {
            p.note { (omitted) " more not shown, to limit the size of this page." }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(remaining: usize, texts: &[&str]) -> FittedItems {
        ByteBudget { remaining }.fit_items(texts.iter().map(|text| html! { (text) }))
    }

    #[test]
    fn items_are_kept_up_to_the_first_that_does_not_fit() {
        let exact_fit = fit(5, &["ab", "cde"]);
        assert_eq!(exact_fit.items.0, "abcde");
        assert_eq!(exact_fit.omission_note().0, "");

        let overflow = fit(4, &["ab", "cde", "f"]);
        assert_eq!(overflow.items.0, "ab");
        assert_eq!(overflow.omission_note().0, render_omission_note(2).0);
    }
}
