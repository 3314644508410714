//! The language's operators on columns. Each also says whether an active lane had trouble:
//! a result that does not fit, or a division by zero.

use super::column::{Column, Columns};
use super::packing::Pack;
use crate::die::lane::Lane;
use crate::lang::ops::{Binary, Compare, Unary};

/// A lane that can multiply and divide.
pub(super) trait Number: Lane + Pack + 'static {
    /// The wrapped product, and whether it overflowed.
    fn times(self, other: Self) -> (Self, bool);
    /// A quotient that is off by less than one. Anything, if `other` is zero.
    fn rough_quotient(self, other: Self) -> Self;
}

macro_rules! narrow_number {
    ($int:ty, $double:ty) => {
        impl Number for $int {
            #[inline(always)]
            fn times(self, other: Self) -> (Self, bool) {
                let product = <$double>::from(self) * <$double>::from(other);
                (product as Self, <$double>::from(product as Self) != product)
            }

            // SIMD has no integer division. Adding this constant rounds a float, and leaves the
            // whole number in its low bits.
            #[inline(always)]
            fn rough_quotient(self, other: Self) -> Self {
                const ROUNDER: f32 = 1.5 / f32::EPSILON;
                (f32::from(self) / f32::from(other) + ROUNDER).to_bits() as Self
            }
        }
    };
}
narrow_number!(i8, i16);
narrow_number!(i16, i32);

impl Number for i64 {
    #[inline(always)]
    fn times(self, other: Self) -> (Self, bool) {
        self.overflowing_mul(other)
    }

    #[inline(always)]
    fn rough_quotient(self, other: Self) -> Self {
        if other == 0 { 0 } else { self.wrapping_div(other) }
    }
}

/// 1 or 0.
#[inline(always)]
pub(super) fn flag<T: Lane>(condition: bool) -> T {
    T::mask(condition) & T::ONE
}

/// A comparison of two columns as `==` or `<`, whose result is turned round where `flip` is set.
pub(super) struct Condition<T> {
    sides: [Column<T>; 2],
    is_equality: bool,
    flip: T,
}

impl<T: Lane> Condition<T> {
    pub fn new(compare: Compare, a: Column<T>, b: Column<T>) -> Self {
        let is_equality = matches!(compare, Compare::Equal | Compare::NotEqual);
        let is_flipped = matches!(compare, Compare::NotEqual | Compare::AtLeast | Compare::AtMost);
        let sides =
            if matches!(compare, Compare::Greater | Compare::AtMost) { [b, a] } else { [a, b] };
        Self { sides, is_equality, flip: T::mask(is_flipped) }
    }

    pub fn opposite(self) -> Self {
        Self { flip: !self.flip, ..self }
    }
}

impl<T: Number> Columns<T> {
    /// `f` gives a result, and a number that is negative if there was trouble.
    #[inline(always)]
    fn checked(
        &self,
        inputs: [&Column<T>; 3],
        f: impl Fn(T, T) -> (T, T) + Copy,
    ) -> (Column<T>, bool) {
        let ([result], trouble) = self.zip(
            inputs,
            #[inline(always)]
            move |[a, b, mask]| {
                let (result, trouble) = f(a, b);
                ([result], trouble & mask)
            },
        );
        (result, trouble < T::ZERO)
    }

    /// `finish` gets the quotient rounded down, its remainder and the divisor.
    #[inline(always)]
    fn divide(
        &self,
        inputs: [&Column<T>; 3],
        finish: impl Fn(T, T, T) -> T + Copy,
    ) -> (Column<T>, bool) {
        self.checked(
            inputs,
            #[inline(always)]
            move |a, b| {
                let quotient = a.rough_quotient(b);
                let rest = a.minus(quotient.times(b).0);
                let over = T::mask((rest != T::ZERO) & ((rest ^ b) < T::ZERO));
                let trouble = T::mask((b == T::ZERO) | ((a == T::MIN) & (b == !T::ZERO)));
                (finish(quotient.plus(over), rest.plus(b & over), b), trouble)
            },
        )
    }

    /// Adds or subtracts in the lanes of `mask`. The others keep `a`.
    pub fn add(
        &self,
        op: Binary,
        a: Column<T>,
        b: &Column<T>,
        mask: &Column<T>,
    ) -> (Column<T>, bool) {
        let (result, trouble) = if op == Binary::Add {
            self.update(a, [b, mask], |[a, b, mask]| {
                let sum = a.plus(b & mask);
                ([sum], (a ^ sum) & ((b & mask) ^ sum))
            })
        } else {
            self.update(a, [b, mask], |[a, b, mask]| {
                let difference = a.minus(b & mask);
                ([difference], (a ^ difference) & (a ^ (b & mask)))
            })
        };
        (result, trouble < T::ZERO)
    }

    /// `finish` gets each lane of `mask`, and a mask of whether the condition holds there.
    #[inline(always)]
    fn test<const OUT: usize>(
        &self,
        &Condition { sides: [ref a, ref b], is_equality, flip }: &Condition<T>,
        mask: &Column<T>,
        finish: impl Fn(T, T) -> [T; OUT] + Copy,
    ) -> [Column<T>; OUT] {
        let inputs = [a, b, mask];
        if is_equality {
            self.zip(inputs, move |[a, b, mask]| (finish(mask, T::mask(a == b) ^ flip), T::ZERO)).0
        } else {
            self.zip(inputs, move |[a, b, mask]| (finish(mask, T::mask(a < b) ^ flip), T::ZERO)).0
        }
    }

    /// The lanes of `mask` in which the condition holds.
    pub fn holding(&self, condition: &Condition<T>, mask: &Column<T>) -> Column<T> {
        let [holds] = self.test(condition, mask, |mask, holds| [mask & holds]);
        holds
    }

    /// Splits `mask` into the lanes in which the condition holds, and the rest. It lets go of the
    /// condition's columns, so that an arm can change them in place.
    pub fn split(&self, condition: Condition<T>, mask: &Column<T>) -> [Column<T>; 2] {
        self.test(&condition, mask, |mask, holds| [mask & holds, mask & !holds])
    }

    pub fn is_not_zero(&self, values: Column<T>) -> Condition<T> {
        Condition::new(Compare::NotEqual, values, self.splat(T::ZERO))
    }

    pub fn binary(
        &self,
        op: Binary,
        a: &Column<T>,
        b: &Column<T>,
        mask: &Column<T>,
    ) -> (Column<T>, bool) {
        let inputs = [a, b, mask];
        match op {
            Binary::Add | Binary::Subtract => self.add(op, a.clone(), b, mask),
            Binary::Multiply => self.checked(inputs, |a, b| (a.times(b).0, T::mask(a.times(b).1))),
            Binary::DivideDown => self.divide(inputs, |quotient, _, _| quotient),
            Binary::Remainder => self.divide(inputs, |_, rest, _| rest),
            Binary::DivideUp => {
                self.divide(inputs, |quotient, rest, _| quotient.plus(flag(rest != T::ZERO)))
            }
            Binary::DivideNearest => self.divide(inputs, |quotient, rest, b| {
                let other = b.minus(rest);
                quotient.plus(flag((rest == other) | ((rest > other) == (b > T::ZERO))))
            }),
            Binary::Min => (self.map([a, b], |[a, b]| a.min(b)), false),
            Binary::Max => (self.map([a, b], |[a, b]| a.max(b)), false),
            Binary::Rank | Binary::Item => {
                self.checked(inputs, |a, b| (a, T::mask((a < T::ONE) | (a > b))))
            }
            Binary::Compare(compare) => (self.compare(compare, a, b), false),
        }
    }

    /// 1 where the comparison holds, else 0: the test keeps the bits of what it gets as a mask.
    pub fn compare(&self, compare: Compare, a: &Column<T>, b: &Column<T>) -> Column<T> {
        self.holding(&Condition::new(compare, a.clone(), b.clone()), &self.splat(T::ONE))
    }

    pub fn unary(&self, op: Unary, a: &Column<T>, mask: &Column<T>) -> (Column<T>, bool) {
        let zero = self.splat(T::ZERO);
        match op {
            Unary::Negate => self.binary(Binary::Subtract, &zero, a, mask),
            Unary::Abs => {
                self.checked([a, a, mask], |a, _| (a.max(T::ZERO.minus(a)), T::mask(a == T::MIN)))
            }
            Unary::Not => (self.compare(Compare::Equal, a, &zero), false),
            Unary::Count => (a.clone(), self.bounds(&self.masked(a, mask)).0 < T::ZERO),
        }
    }
}
