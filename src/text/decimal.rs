//! Adds up decimal numbers of any length straight from their text, without rounding errors.

/// Exponents are clamped to this size, so that arithmetic on places cannot overflow.
const MAX_EXPONENT: i64 = 10_i64.pow(18);

/// Once a sum has this many units, its remaining digits cannot change its sign or its first 12
/// digits. That holds while every [`Term::factor`] has at most 17 digits.
const DECISIVE_SIZE: i128 = 10_i128.pow(30);

/// A decimal number that borrows its digits. The digit in *place* `n` counts multiples of 10^n.
#[derive(Clone, Copy)]
pub struct Decimal<'a> {
    is_negative: bool,
    /// The digits before the decimal point.
    whole: &'a str,
    /// The digits after the decimal point.
    fraction: &'a str,
    exponent: i64,
}

impl<'a> Decimal<'a> {
    pub const ONE: Decimal<'static> =
        Decimal { is_negative: false, whole: "1", fraction: "", exponent: 0 };

    /// Splits `text` into its parts. It must be a finite number that `f64` can parse.
    pub fn new(text: &'a str) -> Decimal<'a> {
        let unsigned = text.trim_start_matches(['+', '-']);
        let (digits, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));

        let overflowed = if exponent.starts_with('-') { i64::MIN } else { i64::MAX };
        let exponent = exponent.parse().unwrap_or(overflowed).clamp(-MAX_EXPONENT, MAX_EXPONENT);
        Decimal { is_negative: text.starts_with('-'), whole, fraction, exponent }
    }

    /// Returns the absolute value.
    pub fn abs(self) -> Decimal<'a> {
        Decimal { is_negative: false, ..self }
    }

    /// Returns the product with an integer of at most 17 digits.
    pub fn times(self, factor: i64) -> Term<'a> {
        Term { number: self, factor: if self.is_negative { -factor } else { factor } }
    }

    /// Returns the product with the shortest decimal number that parses to `value`, which must be
    /// finite. That is the number that a user typed, unless it had more than 15 significant digits.
    pub fn times_float(self, value: f64) -> Term<'a> {
        let text = format!("{value:e}");
        let multiplier = Decimal::new(&text);

        let digits = multiplier.whole.bytes().chain(multiplier.fraction.bytes());
        let factor = digits.fold(0, |factor, digit| 10 * factor + i64::from(digit - b'0'));
        let product = Decimal {
            is_negative: self.is_negative != multiplier.is_negative,
            exponent: self.exponent + multiplier.lowest_place(),
            ..self
        };
        product.times(factor)
    }

    fn lowest_place(&self) -> i64 {
        self.exponent - self.fraction.len() as i64
    }

    /// Returns the highest place below `place` in which a digit is written, if there is one.
    fn next_place_below(&self, place: i64) -> Option<i64> {
        let highest_place = self.exponent + self.whole.len() as i64 - 1;
        (place > self.lowest_place()).then(|| highest_place.min(place - 1))
    }

    /// Returns the digit in `place`, which is zero if none is written there.
    fn digit_at(&self, place: i64) -> i64 {
        let digit = if place >= self.exponent {
            self.whole.as_bytes().iter().nth_back((place - self.exponent) as usize)
        } else {
            self.fraction.as_bytes().get((self.exponent - place - 1) as usize)
        };
        digit.map_or(0, |digit| i64::from(digit - b'0'))
    }
}

/// One of the numbers that a [`Sum`] adds up.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    number: Decimal<'a>,
    /// What the digits of `number` are multiplied by. It includes the sign of `number`.
    factor: i64,
}

/// The leading digits of a sum. Its sign is always exact.
pub struct Sum {
    /// The sum as a multiple of 10^`place`.
    units: i128,
    place: i64,
}

impl Sum {
    /// Adds up `terms` from the highest place down, so that equal leading digits cancel.
    ///
    /// The time that it takes depends on the number of digits, and not on the exponents.
    pub fn of(terms: &[Term]) -> Sum {
        let mut sum = Sum { units: 0, place: i64::MAX };
        while sum.units.abs() < DECISIVE_SIZE
            && let Some(next_written_place) =
                terms.iter().filter_map(|term| term.number.next_place_below(sum.place)).max()
        {
            // Empty places can be skipped only while there is nothing to carry through them.
            let place = if sum.units == 0 { next_written_place } else { sum.place - 1 };
            let column: i64 =
                terms.iter().map(|term| term.factor * term.number.digit_at(place)).sum();
            sum = Sum { units: 10 * sum.units + i128::from(column), place };
        }
        sum
    }

    /// Returns true if the sum is less than zero.
    pub fn is_negative(&self) -> bool {
        self.units < 0
    }

    /// Returns the sum, rounded.
    pub fn to_f64(&self) -> f64 {
        format!("{}e{}", self.units, self.place).parse().unwrap_or(f64::NAN)
    }
}
