//! Exact arithmetic for weights and scores. They are fractions, so that 1/3 × 3 is exactly 1.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};
use serde::{Deserialize, Serialize};

/// The longest text that is parsed as a fraction. Arithmetic on much longer numbers would be slow.
const MAX_FRACTION_BYTES: usize = 2000;

/// A rational number of any size, used for weights and points so that they have no rounding error.
pub type RationalNumber = BigRational;

/// An exact number that JSON stores as text, such as `"2/3"`, so that nothing is rounded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(into = "String", try_from = "String")]
pub struct Fraction(#[cfg_attr(test, schemars(with = "String"))] pub RationalNumber);

impl From<Fraction> for String {
    fn from(Fraction(value): Fraction) -> Self {
        value.to_string()
    }
}

impl TryFrom<String> for Fraction {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let value = (text.len() <= MAX_FRACTION_BYTES).then(|| text.parse().ok()).flatten();
        value.map(Self).ok_or("expected a fraction such as 2/3")
    }
}

impl std::ops::Deref for Fraction {
    type Target = RationalNumber;

    fn deref(&self) -> &RationalNumber {
        &self.0
    }
}

pub fn whole(number: impl Into<BigInt>) -> RationalNumber {
    RationalNumber::from_integer(number.into())
}

/// Parses a decimal such as `7`, `-0.25` or `+7.5` into an exact fraction.
pub fn parse(text: &str) -> Option<RationalNumber> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (units, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [units, decimals].concat();
    if digits.len() > 40 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let value =
        RationalNumber::new(digits.parse().ok()?, BigInt::from(10).pow(decimals.len() as u32));
    Some(if text.starts_with('-') { -value } else { value })
}

/// Converts a float to a fraction by way of its decimal text, so that 0.1 is exactly one tenth.
pub fn of_float(number: f64) -> Option<RationalNumber> {
    parse(&number.to_string())
}

/// Rounds a score to two decimals, with halves rounded up. A score below `full` is never rounded up
/// to full marks: 9.999 out of 10 becomes 9.99.
pub fn round(points: &RationalNumber, full: &RationalNumber) -> f64 {
    let hundredths = |value: &RationalNumber| (value * whole(100)).round().to_integer();
    let mut rounded = hundredths(points);
    if points < full && rounded >= hundredths(full) && rounded.is_positive() {
        rounded -= 1;
    }
    rounded.to_f64().unwrap_or_default() / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(points: &str, full: &str) -> f64 {
        round(&parse(points).unwrap(), &parse(full).unwrap())
    }

    #[test]
    fn halves_round_up() {
        assert_eq!(rounded("1.005", "10"), 1.01);
        assert_eq!(rounded("1.00499", "10"), 1.0);
    }

    #[test]
    fn only_all_the_points_look_like_full_marks() {
        assert_eq!(round(&(whole(299_990) / whole(30_000)), &whole(10)), 9.99);
        assert_eq!(rounded("10", "10"), 10.0);
        assert_eq!(rounded("0", "0.001"), 0.0);
    }

    #[test]
    fn only_plain_decimals_parse() {
        assert_eq!(parse("-.5"), Some(whole(-1) / whole(2)));
        for text in ["", "-", ".", "1e3", "1.2.3", "--1", "1_0"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
