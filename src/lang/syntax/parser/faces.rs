//! Lists of faces and weights: `dw{1, 2}`, `d6{6: 3}` and `d{1..3, 5: 1/3}`.

use std::sync::Arc;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::Parser;
use crate::base::fault::{Fault, Result, Span};
use crate::die::faces::Faces;
use crate::die::run::Run;
use crate::die::weight::{MAX_DIGITS, Weight};
use crate::lang::syntax::ast::{Die, Entry, Face, WeightOf};
use crate::lang::syntax::scanner::Scanner;

pub(in crate::lang) const MAX_FACES: u64 = 10_000_000;
/// Many unrelated denominators make every weight enormous once they share one.
const MAX_WEIGHT_BITS: usize = 1 << 31;

impl Parser<'_> {
    /// The inside of `dw{...}`.
    pub(super) fn weights(&mut self, term: Span) -> Result<Die> {
        let mut face = 0;
        let entries = self.list("}", |parser| {
            face += 1;
            let span = parser.scan.here();
            Ok(Entry { face: Face::Range(face, face), span, weight: parser.weight(&face)? })
        })?;
        self.build(term, entries)
    }

    /// The inside of `d{...}`.
    pub(super) fn listed_faces(&mut self, term: Span) -> Result<Die> {
        let inside = self.scan.here();
        let brace = Span { start: inside.start - 1, end: inside.start };
        let entries = self.list("}", |parser| {
            let mut number = parser.scan;
            number.eat("-");
            let text = number.decimal();
            if text.contains('.') {
                let fault = Fault::invalid(
                    number.since(parser.scan.here()),
                    format!("the face {text} is not whole"),
                );
                return Err(fault
                    .rewrite("if these are weights", brace, "w{")
                    .otherwise("faces are whole numbers; weights go in `dw{...}`"));
            }
            parser.entry(false)
        })?;
        let listed = entries.iter().filter_map(range_of).map(|(low, high)| low.abs_diff(high));
        if listed.fold(entries.len() as u64, u64::saturating_add) > MAX_FACES {
            return Err(too_many_faces(self.scan.since(term)));
        }
        let mut literals = entries.iter().filter(|it| !matches!(it.face, Face::Computed(_)));
        let is_range = literals.next().and_then(range_of).is_some();
        if let Some(odd) = literals.find(|entry| range_of(entry).is_some() != is_range) {
            let message =
                format!("the face {} mixes numbers and texts on one die", self.scan.text(odd.span));
            return Err(Fault::invalid(odd.span, message)
                .help("make every face a number, or every face a text"));
        }
        self.build(term, entries)
    }

    /// The inside of `d6{...}`, for a die with the faces `first` to `last`.
    pub(super) fn reweighted(&mut self, term: Span, first: i64, last: i64) -> Result<Die> {
        let mut entries = self.list("}", |parser| parser.entry(true))?;
        entries.sort_by_key(range_of);
        let plain = |low, high| Entry {
            face: Face::Range(low, high),
            span: term,
            weight: WeightOf::Literal(Weight::ONE),
        };
        let (mut gaps, mut done) = (Vec::new(), first - 1);
        for entry in &entries {
            let face = self.scan.text(entry.span);
            let Some((low, high)) =
                range_of(entry).filter(|&(low, high)| first <= low && high <= last)
            else {
                return Err(Fault::invalid(entry.span, format!("this die has no face {face}"))
                    .help(format!(
                        "its faces are {first} to {last}; for others, list them all in `d{{...}}`"
                    )));
            };
            if low <= done {
                let fault =
                    Fault::invalid(entry.span, format!("the face {low} is given two weights"));
                return Err(fault.help("remove one of them"));
            }
            gaps.extend((low - 1 > done).then(|| plain(done + 1, low - 1)));
            done = high;
        }
        gaps.extend((done < last).then(|| plain(done + 1, last)));
        entries.append(&mut gaps);
        self.build(term, entries)
    }

    fn entry(&mut self, needs_weight: bool) -> Result<Entry> {
        let start = self.scan.here();
        let explain = |fault: Fault| match needs_weight {
            true => fault.help(
                "write `face: weight`, as in `d6{6: 3}`; a block needs a space before its `{`",
            ),
            false => fault.help(
                "a face is a whole number, a range such as `1..6`, or a text in double quotes",
            ),
        };
        let face = if self.scan.sees("\"") {
            self.scan.quoted().map(|_| Face::Text)?
        } else if !needs_weight && is_computed(self.scan, "..") {
            Face::Computed(Box::new(self.wanting_constants(Self::item)?))
        } else if self.scan.peek().is_some_and(|c| c.is_ascii_digit() || "+-".contains(c)) {
            self.range().map(|(low, high)| Face::Range(low, high))?
        } else {
            return Err(explain(self.scan.expected("a face")));
        };
        let span = self.scan.since(start);
        let weight = match self.accept(":") {
            true => self.weight(&self.scan.text(span))?,
            false if needs_weight => return Err(explain(self.upcoming().expected("`:`"))),
            false => WeightOf::Literal(Weight::ONE),
        };
        Ok(Entry { face, span, weight })
    }

    fn weight(&mut self, face: &dyn std::fmt::Display) -> Result<WeightOf> {
        if is_computed(self.upcoming(), "/") {
            return Ok(WeightOf::Computed(Box::new(self.wanting_constants(Self::expr)?)));
        }
        self.literal_weight(face).map(WeightOf::Literal)
    }

    fn literal_weight(&mut self, face: &dyn std::fmt::Display) -> Result<Weight> {
        let start = self.upcoming().here();
        let weight = self.decimal_weight(face)?;
        if !self.accept("/") {
            return Ok(weight);
        }
        let divisor = self.decimal_weight(face)?;
        weight.divided_by(divisor).ok_or_else(|| {
            Fault::invalid(
                self.scan.since(start),
                format!("the weight of face {face} divides by zero"),
            )
        })
    }

    fn decimal_weight(&mut self, face: &dyn std::fmt::Display) -> Result<Weight> {
        self.scan.skip(true);
        let start = self.scan.here();
        let negative = !self.scan.eat("+") && self.scan.eat("-");
        let digits = self.scan.decimal();
        let span = self.scan.since(start);
        if digits.is_empty() {
            let fault = self.scan.expected(&format!("the weight of face {face}"));
            return Err(fault.help("a weight is a number such as `2`, `0.5` or `1/3`"));
        }
        if negative {
            let fault =
                Fault::invalid(span, format!("face {face} has the negative weight -{digits}"));
            return Err(fault.help("use 0 for a face that never shows"));
        }
        Weight::from_decimal(digits).ok_or_else(|| {
            Fault::limit(format!("the weight of face {face} is past {MAX_DIGITS} digits or an exponent of ±{MAX_DIGITS}"))
                .at(span)
                .help("weights are relative, so all of them can be scaled alike")
        })
    }

    fn build(&self, term: Span, entries: Vec<Entry>) -> Result<Die> {
        let span = self.scan.since(term);
        if entries.is_empty() {
            let fault = Fault::invalid(span, "this die has no faces");
            return Err(
                fault.help("list faces as in `d{1, 1, 2}`, or weights as in `dw{1, 2, 0.5}`")
            );
        }
        let literal = |entry: &'_ Entry| match (&entry.face, &entry.weight) {
            (Face::Range(..) | Face::Text, WeightOf::Literal(weight)) => Some(weight.clone()),
            _ => None,
        };
        let Some(weights) = entries.iter().map(literal).collect::<Option<Vec<_>>>() else {
            return Ok(Die::Listed(entries));
        };
        let weights = whole_weights(&weights, span)?;
        if range_of(&entries[0]).is_none() {
            return Ok(Die::Texts(entries.iter().map(|entry| entry.span).zip(weights).collect()));
        }
        let faces = add_up(entries.iter().filter_map(range_of).zip(weights).collect());
        Ok(Die::Numbers(Arc::new(faces.expect("some weight is positive"))))
    }
}

fn range_of(entry: &Entry) -> Option<(i64, i64)> {
    if let Face::Range(low, high) = entry.face { Some((low, high)) } else { None }
}

/// Whether an expression starts here, and not a literal or two with `between` between them.
fn is_computed(mut scan: Scanner<'_>, between: &str) -> bool {
    for sign in ["", between] {
        if !scan.eat(sign) {
            break;
        }
        scan.skip(true);
        let _signed = scan.eat("-") || scan.eat("+");
        if scan.decimal().is_empty() {
            return !scan.peek_word().is_empty() || scan.sees("(") || scan.sees("[");
        }
        scan.skip(true);
    }
    scan.sees("..") || scan.peek().is_some_and(|next| "+-*/%<>=d".contains(next))
}

pub(in crate::lang) fn too_many_faces(die: Span) -> Fault {
    Fault::limit("a die can list at most 10,000,000 faces")
        .at(die)
        .help("a fair die can be any size, and can be shifted: `d20000000 - 1`")
}

/// The weights of a die over one denominator. At least one is positive.
pub(in crate::lang) fn whole_weights(weights: &[Weight], die: Span) -> Result<Vec<UBig>> {
    let mut scale = UBig::ONE;
    for weight in weights {
        scale = weight.clear_denominator(&scale);
        if scale.bit_len().saturating_mul(weights.len()) > MAX_WEIGHT_BITS {
            let fault =
                Fault::limit("these weights take over 256 MiB once they share a denominator");
            return Err(fault.at(die).help("write them as decimals of a few digits"));
        }
    }
    let whole: Vec<UBig> = weights.iter().map(|weight| weight.times(&scale)).collect();
    if whole.iter().all(UBig::is_zero) {
        let fault = Fault::invalid(die, "all weights are zero");
        return Err(fault.help("give at least one face a positive weight"));
    }
    Ok(whole)
}

/// A die from weighted ranges; where ranges overlap, their weights add up.
pub(in crate::lang) fn add_up(mut ranges: Vec<((i64, i64), UBig)>) -> Option<Faces> {
    let run = |low: i64, high: i64, weight| Run { first: low, len: low.abs_diff(high) + 1, weight };
    ranges.sort_by_key(|(range, _)| *range);
    if ranges.windows(2).all(|pair| pair[0].0.1 < pair[1].0.0) {
        return Faces::new(ranges.into_iter().map(|((low, high), weight)| run(low, high, weight)));
    }
    let mut changes = std::collections::BTreeMap::<i128, IBig>::new();
    for ((low, high), weight) in ranges {
        *changes.entry(low.into()).or_default() += &weight;
        *changes.entry(i128::from(high) + 1).or_default() -= &weight;
    }
    let mut weight = IBig::ZERO;
    let stretches = changes.iter().zip(changes.keys().skip(1));
    Faces::new(stretches.filter_map(|((&start, change), &end)| {
        weight += change;
        let weight = UBig::try_from(weight.clone()).ok().filter(|weight| !weight.is_zero())?;
        Some(run(start as i64, (end - 1) as i64, weight))
    }))
}
