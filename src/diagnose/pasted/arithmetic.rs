//! Writes another tool's arithmetic, which keeps fractions, in whole numbers.

use super::reader::{Reader, Reading};

pub(crate) enum Tree {
    Number {
        digits: String,
        label: String,
    },
    /// DiceText or a group, already in this language.
    Term {
        text: String,
        bounds: Bounds,
        is_pool: bool,
        takes_label: bool,
    },
    Parenthesized(Box<Tree>),
    Negate(Box<Tree>),
    /// `written` is the operator with the spaces around it.
    Binary {
        left: Box<Tree>,
        operator: &'static str,
        written: String,
        right: Box<Tree>,
    },
    Call(&'static str, Vec<Tree>),
}

/// Limits on a value, to tell whether it may be negative.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub low: f64,
    high: f64,
}

impl Bounds {
    pub const UNKNOWN: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };
    pub const NOT_NEGATIVE: Self = Self { low: 0.0, high: f64::INFINITY };

    pub fn of_dice(size: i64, (lowest, highest): (i64, i64)) -> Self {
        Self { low: size as f64 * lowest as f64, high: size as f64 * highest as f64 }
    }
}

impl Tree {
    /// Keeps a label where this language allows one, and says whether it does.
    pub fn attach(&mut self, label: &str) -> bool {
        match self {
            Self::Number { label: own, .. } if own.is_empty() => own.push_str(label),
            Self::Term { text, takes_label: takes_label @ true, .. } => {
                text.push_str(label);
                *takes_label = false;
            }
            _ => return false,
        }
        true
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Number { digits, .. } => {
                digits.parse().map_or(Bounds::UNKNOWN, |value| Bounds { low: value, high: value })
            }
            Self::Term { bounds, .. } => *bounds,
            Self::Parenthesized(inner) => inner.bounds(),
            Self::Negate(inner) => {
                let Bounds { low, high } = inner.bounds();
                Bounds { low: -high, high: -low }
            }
            Self::Binary { left, operator, right, .. } => {
                let (a, b) = (left.bounds(), right.bounds());
                match *operator {
                    "+" => Bounds { low: a.low + b.low, high: a.high + b.high },
                    "-" => Bounds { low: a.low - b.high, high: a.high - b.low },
                    _ if a.low >= 0.0 && b.low >= 0.0 => Bounds::NOT_NEGATIVE,
                    _ => Bounds::UNKNOWN,
                }
            }
            Self::Call(name, items) => {
                let is_signed = *name != "abs" && items.iter().any(Self::may_be_negative);
                if is_signed { Bounds::UNKNOWN } else { Bounds::NOT_NEGATIVE }
            }
        }
    }

    fn may_be_negative(&self) -> bool {
        self.bounds().low < 0.0
    }

    fn without_parentheses(&self) -> &Self {
        if let Self::Parenthesized(inner) = self { inner.without_parentheses() } else { self }
    }

    fn has_fraction(&self) -> bool {
        match self {
            Self::Number { digits, .. } => digits.contains('.'),
            Self::Term { .. } | Self::Call("floor" | "ceil" | "round", _) => false,
            Self::Parenthesized(inner) | Self::Negate(inner) => inner.has_fraction(),
            Self::Binary { left, operator, right, .. } => {
                *operator == "/" || left.has_fraction() || right.has_fraction()
            }
            Self::Call(_, items) => items.iter().any(Self::has_fraction),
        }
    }

    /// The two sides of a node that is one division of whole numbers.
    fn as_division(&self) -> Option<(&Self, &Self)> {
        let Self::Binary { left, operator: "/", right, .. } = self.without_parentheses() else {
            return None;
        };
        (!left.has_fraction() && !right.has_fraction()).then_some((left, right))
    }
}

/// The formula's result.
pub(super) fn total(node: &Tree, reading: &mut Reading) -> String {
    if reading.reader != Reader::Avrae || !node.has_fraction() {
        return whole(node, reading);
    }
    if !node.may_be_negative() {
        if let Some((left, right)) = node.as_division() {
            return format!("{} // {}", whole(left, reading), whole(right, reading));
        }
        let Fraction { text, divisor } = exact(node, reading);
        reading.differ("keep fractions until the total");
        return if divisor == 1 { text } else { format!("{} // {divisor}", enclosed(&text)) };
    }
    let Fraction { text, divisor } = exact(node, reading);
    reading.differ("round only the total, toward zero");
    format!("{{ let n = {text}; if n < 0 {{ ceil(n / {divisor}) }} else {{ n // {divisor} }} }}")
}

/// A value that is used as it is, and so must have no fraction.
pub(crate) fn whole(node: &Tree, reading: &mut Reading) -> String {
    let Fraction { text, divisor } = exact(node, reading);
    if divisor != 1 {
        reading.needs_fraction();
    }
    text
}

/// Roll20's count of dice.
pub(super) fn nearest(node: &Tree, reading: &mut Reading) -> String {
    if !node.has_fraction() {
        return whole(node, reading);
    }
    reading.differ("round the count of dice to the nearest");
    rounded("round", node, reading)
}

fn rounded(function: &str, node: &Tree, reading: &mut Reading) -> String {
    if let Some((left, right)) = node.as_division() {
        return format!("{function}({} / {})", whole(left, reading), whole(right, reading));
    }
    let Fraction { text, divisor } = exact(node, reading);
    if divisor == 1 {
        reading.choose(format!("leave out a `{function}` that has nothing to round"));
        return enclosed(&text);
    }
    reading.differ(format!("keep fractions until the `{function}`"));
    format!("{function}({} / {divisor})", enclosed(&text))
}

/// A whole-number expression that stands for itself divided by `divisor`.
struct Fraction {
    text: String,
    divisor: i64,
}

impl Fraction {
    fn whole(text: String) -> Self {
        Self { text, divisor: 1 }
    }

    fn times(&self, factor: i64) -> String {
        let product = self.text.parse().ok().and_then(|number| factor.checked_mul(number));
        match product {
            _ if factor == 1 => enclosed(&self.text),
            Some(product) => product.to_string(),
            None => format!("{} * {factor}", enclosed(&self.text)),
        }
    }
}

/// The text as one operand.
fn enclosed(text: &str) -> String {
    let inside = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    let is_enclosed = inside.is_some_and(|inside| !inside.contains(['(', ')']));
    if is_enclosed || text.chars().all(char::is_alphanumeric) {
        return text.to_owned();
    }
    format!("({text})")
}

fn exact(node: &Tree, reading: &mut Reading) -> Fraction {
    let fraction = match node {
        Tree::Number { digits, .. } if digits.contains('.') && !reading.reader.is_lenient() => {
            decimal(digits)
        }
        Tree::Number { digits, label } => Some(Fraction::whole(format!("{digits}{label}"))),
        Tree::Term { text, .. } => Some(Fraction::whole(text.clone())),
        Tree::Parenthesized(inner) => {
            let Fraction { text, divisor } = exact(inner, reading);
            Some(Fraction { text: format!("({text})"), divisor })
        }
        Tree::Negate(inner) => {
            let Fraction { text, divisor } = exact(inner, reading);
            Some(Fraction { text: format!("-{text}"), divisor })
        }
        Tree::Binary { left, operator, written, right } => {
            binary(left, operator, written, right, reading)
        }
        Tree::Call(name, items) => Some(Fraction::whole(call(name, items, reading))),
    };
    fraction.unwrap_or_else(|| {
        reading.needs_fraction();
        Fraction::whole(String::new())
    })
}

fn decimal(digits: &str) -> Option<Fraction> {
    let (_, places) = digits.split_once('.')?;
    let numerator: i64 = digits.replace('.', "").parse().ok()?;
    let divisor = 10i64.checked_pow(places.len() as u32)?;
    let common = gcd(numerator, divisor);
    Some(Fraction { text: (numerator / common).to_string(), divisor: divisor / common })
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn call(name: &str, items: &[Tree], reading: &mut Reading) -> String {
    if let ("floor" | "ceil" | "round", [item]) = (name, items)
        && !reading.reader.is_lenient()
    {
        return rounded(name, item, reading);
    }
    let items: Vec<String> = items.iter().map(|item| whole(item, reading)).collect();
    format!("{name}({})", items.join(", "))
}

/// `None` if the result has no fixed divisor.
fn binary(
    left: &Tree,
    operator: &str,
    written: &str,
    right: &Tree,
    reading: &mut Reading,
) -> Option<Fraction> {
    let (a, b) = (exact(left, reading), exact(right, reading));
    let as_written = Fraction::whole(format!("{}{written}{}", a.text, b.text));
    if reading.reader.is_lenient() {
        return Some(as_written);
    }
    let are_whole = a.divisor == 1 && b.divisor == 1;
    let common = (a.divisor / gcd(a.divisor, b.divisor)).checked_mul(b.divisor)?;
    let over_common =
        || format!("{} {operator} {}", a.times(common / a.divisor), b.times(common / b.divisor));
    Some(match operator {
        "/" => {
            let by = b.text.parse().ok().filter(|&by: &i64| by > 0)?;
            Fraction { text: a.times(b.divisor), divisor: a.divisor.checked_mul(by)? }
        }
        "%" if reading.reader != Reader::Avrae && left.may_be_negative() => {
            let by = b.text.parse().ok().filter(|&by: &i64| by > 0 && are_whole)?;
            reading.differ("give a remainder the sign of the left side");
            let signed = format!("if n < 0 {{ -(-n % {by}) }} else {{ n % {by} }}");
            Fraction::whole(format!("{{ let n = {}; {signed} }}", a.text))
        }
        "+" | "-" | "*" | "//" | "%" if are_whole => as_written,
        "+" | "-" => Fraction { text: over_common(), divisor: common },
        "*" => Fraction {
            text: format!("{} * {}", enclosed(&a.text), enclosed(&b.text)),
            divisor: a.divisor.checked_mul(b.divisor)?,
        },
        "//" | "%" => return None,
        _ if !are_whole => Fraction::whole(over_common()),
        _ => Fraction::whole(comparison(left, &a.text, operator, &b.text, reading)),
    })
}

/// Avrae compares totals, from left to right.
fn comparison(left: &Tree, a: &str, operator: &str, b: &str, reading: &mut Reading) -> String {
    let is_chained =
        matches!(left, Tree::Binary { operator, .. } if operator.contains(['<', '>', '=']));
    reading.choose(if is_chained { "compare from left to right" } else { "compare the total" });
    if is_chained || matches!(left, Tree::Term { .. }) {
        return format!("({a}) {operator} {b}");
    }
    format!("{a} {operator} {b}")
}
