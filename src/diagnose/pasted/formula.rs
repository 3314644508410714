//! Reads another tool's formula into a tree whose dice are already in this language.

use super::arithmetic::{self, Bounds, Tree};
use super::reader::{Reader, Reading};
use super::spell::spell;
use super::step::{DiceText, Step, steps};
use super::{group, modifier};
use crate::lang::syntax::ast::Selection;
use crate::lang::syntax::scanner::{Scanner, starts_with_die};

const MAX_DEPTH: usize = 16;
const COMPARISONS: &[&str] = &["==", "!=", "<=", ">=", "<", ">"];
const FUNCTIONS: [&str; 6] = ["abs", "ceil", "floor", "max", "min", "round"];
const LABEL_LEFT_OUT: &str = "leave out a label";
const AVRAE_PERCENTILE: &str = "d{0, 10, 20, 30, 40, 50, 60, 70, 80, 90}";

/// Each method gives `None` where the reader would refuse the text.
pub(crate) struct Formula<'a> {
    pub scan: Scanner<'a>,
    pub reading: Reading,
    /// The keep that `adv` or `dis` asks for, until a d20 takes it.
    pub advantage: Option<Selection>,
    /// How many numbers and dice terms have been read.
    operands: usize,
    depth: usize,
}

impl<'a> Formula<'a> {
    pub fn new(scan: Scanner<'a>, reader: Reader) -> Self {
        Self { scan, reading: Reading::new(reader), advantage: None, operands: 0, depth: 0 }
    }

    fn reader(&self) -> Reader {
        self.reading.reader
    }

    fn skip_spaces(&mut self) {
        self.scan.take_while(|c| c == ' ');
    }

    pub fn spaced_number(&mut self) -> Option<u64> {
        self.skip_spaces();
        self.scan.digits().parse().ok()
    }

    pub fn comparison(&mut self) -> Option<Tree> {
        let compares = self.reader() == Reader::Avrae || self.reader().is_lenient();
        self.chain(if compares { COMPARISONS } else { &[] }, Self::sum)
    }

    fn sum(&mut self) -> Option<Tree> {
        self.chain(&["+", "-"], Self::product)
    }

    fn product(&mut self) -> Option<Tree> {
        if matches!(self.reader(), Reader::Foundry | Reader::Roll20) {
            return self.chain(&["*", "/", "%"], Self::operand);
        }
        self.chain(&["*", "//", "/", "%"], Self::operand)
    }

    fn chain(
        &mut self,
        operators: &[&'static str],
        operand: fn(&mut Self) -> Option<Tree>,
    ) -> Option<Tree> {
        let mut left = operand(self)?;
        loop {
            let before = self.scan;
            self.skip_spaces();
            let Some(&operator) = operators.iter().find(|operator| self.scan.eat(operator)) else {
                self.scan = before;
                return Some(left);
            };
            self.skip_spaces();
            let written = self.scan.text(self.scan.since(before.here())).to_owned();
            let right = Box::new(operand(self)?);
            left = Tree::Binary { left: Box::new(left), operator, written, right };
        }
    }

    pub fn operand(&mut self) -> Option<Tree> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        self.skip_spaces();
        if self.label().is_some() {
            self.reading.choose(LABEL_LEFT_OUT);
        }
        self.skip_spaces();
        let mut node = self.unlabelled()?;
        while let Some(label) = self.label() {
            if !node.attach(label) {
                self.reading.choose(LABEL_LEFT_OUT);
            }
        }
        self.depth -= 1;
        Some(node)
    }

    fn label(&mut self) -> Option<&'a str> {
        let mut scan = self.scan;
        scan.take_while(|c| c == ' ');
        scan.eat("[").then_some(())?;
        let words = scan.take_while(|c| c != '[' && c != ']');
        // Without a letter it may be weights, which must not vanish.
        if !scan.eat("]") || !words.contains(char::is_alphabetic) {
            return None;
        }
        let label = scan.text(scan.since(self.scan.here()));
        self.scan = scan;
        Some(label)
    }

    fn unlabelled(&mut self) -> Option<Tree> {
        if self.scan.eat("-") {
            return Some(Tree::Negate(Box::new(self.operand()?)));
        }
        if self.scan.eat("+") {
            return self.operand();
        }
        if self.reader() != Reader::Avrae {
            if self.scan.eat("{") {
                let items = self.items("}")?;
                return group::read(&mut self.scan, &mut self.reading, items, false);
            }
            if let Some(name) = FUNCTIONS.into_iter().find(|name| self.scan.eat_keyword(name)) {
                self.scan.eat("(").then_some(())?;
                return Some(Tree::Call(name, self.items(")")?));
            }
        }
        if self.scan.sees("(") || self.scan.sees("[[") {
            return self.after_bracket();
        }
        let digits = self.scan.decimal();
        if self.at_die() {
            return self.dice(digits);
        }
        self.operands += 1;
        (!digits.is_empty()).then(|| Tree::Number { digits: digits.into(), label: String::new() })
    }

    fn at_die(&self) -> bool {
        starts_with_die(self.scan.rest())
            || self.scan.sees("d[[")
            || (self.scan.sees("dc") && self.reader() != Reader::Roll20)
    }

    /// Items between commas, up to and including `close`.
    fn items(&mut self, close: &str) -> Option<Vec<Tree>> {
        let mut items = Vec::new();
        loop {
            items.push(self.comparison()?);
            self.skip_spaces();
            let has_comma = self.scan.eat(",");
            self.skip_spaces();
            if self.scan.eat(close) {
                return Some(items);
            }
            has_comma.then_some(())?;
        }
    }

    /// Parentheses, a computed count of dice, or one of Avrae's sets.
    fn after_bracket(&mut self) -> Option<Tree> {
        let start = self.scan;
        let mut after = start;
        balanced(&mut after)?;
        if starts_with_die(after.rest()) || after.sees("d[[") {
            let count = self.computed_number()?;
            return self.at_die().then(|| self.dice(&count))?;
        }
        let mut items = self.bracketed()?;
        let inside = self.scan.text(self.scan.since(start.here()));
        let is_set = inside.trim_end_matches([' ', ')']).ends_with(',') || items.len() > 1;
        let is_modified = self.scan.sees("k") || self.scan.sees("p");
        if !is_set && !is_modified {
            return Some(Tree::Parenthesized(Box::new(items.pop()?)));
        }
        if self.reader() != Reader::Avrae && !self.reader().is_lenient() {
            return None;
        }
        if is_set {
            self.reading.choose("take the list for a group");
        }
        group::read(&mut self.scan, &mut self.reading, items, !is_set)
    }

    /// The items of `(...)`, or the roll in `[[...]]`.
    fn bracketed(&mut self) -> Option<Vec<Tree>> {
        if self.scan.eat("(") {
            return self.items(")");
        }
        let nests = self.reader() == Reader::Roll20 || self.reader().is_lenient();
        (nests && self.scan.eat("[[")).then_some(())?;
        self.reading.choose("roll the inner `[[ ]]` first");
        self.items("]]")
    }

    /// A count, or a number of sides, in brackets.
    fn computed_number(&mut self) -> Option<String> {
        let mut after = self.scan;
        let written = balanced(&mut after)?;
        let is_sides = matches!(self.scan.previous(), Some('d' | 'D'));
        if self.reader() == Reader::Avrae {
            return None;
        }
        // A guess also serves inside programs, where the brackets may hold anything.
        if self.reader().is_lenient() && written.starts_with('(') {
            self.scan = after;
            return Some(written.to_owned());
        }
        let [node] = &self.bracketed()?[..] else { return None };
        let text = if self.reader() == Reader::Roll20 && !is_sides {
            arithmetic::nearest(node, &mut self.reading)
        } else {
            arithmetic::total(node, &mut self.reading)
        };
        if self.reader() == Reader::Foundry && !is_sides && node.bounds().low < 0.0 {
            self.reading.needs_program("negate the sum if the count of dice is negative");
        }
        Some(format!("({text})"))
    }

    /// The die of a term, from its `d` on, and its lowest and highest face if they are known.
    fn die(&mut self) -> Option<(String, Option<(i64, i64)>)> {
        let (start, reader) = (self.scan.here(), self.reader());
        if reader == Reader::Avrae && self.scan.peek() == Some('D') {
            return None;
        }
        self.scan.advance(1);
        if self.scan.sees("(") || self.scan.sees("[[") {
            return Some((format!("d{}", self.computed_number()?), None));
        }
        if reader == Reader::Avrae && self.scan.eat("%") {
            self.reading.differ("roll `d%` as 0, 10 and so on up to 90");
            return Some((AVRAE_PERCENTILE.to_owned(), Some((0, 90))));
        }
        if (reader == Reader::Foundry || reader.is_lenient()) && self.scan.eat("c") {
            self.reading.choose("flip coins worth 0 or 1");
            return Some(("d{0, 1}".to_owned(), Some((0, 1))));
        }
        let mut faces = if self.scan.eat("%") {
            Some((1, 100))
        } else if reader != Reader::Avrae && self.scan.eat("f") {
            Some((-1, 1))
        } else {
            self.scan.digits().parse().ok().filter(|&sides| sides > 0).map(|sides| (1, sides))
        };
        if reader.is_lenient() && (self.scan.sees("{") || self.scan.sees("w{")) {
            self.scan.eat("w");
            balanced(&mut self.scan)?;
            faces = None;
        } else {
            faces?;
        }
        Some((self.scan.text(self.scan.since(start)).to_owned(), faces))
    }

    fn dice(&mut self, count: &str) -> Option<Tree> {
        let (die, faces) = self.die()?;
        let size = if count.is_empty() { Some(1) } else { count.parse().ok() };
        let mut dice = DiceText { text: format!("{count}{die}"), die: Some(die), faces, size };
        let written = modifier::read_all(&mut self.scan, &mut self.reading)?;
        let is_leftmost = self.operands == 0;
        self.operands += 1;
        let mut keep = None;
        let is_one_d20 = size == Some(1) && faces == Some((1, 20));
        if is_one_d20 && (is_leftmost || self.reader().is_lenient()) {
            keep = self.advantage.take();
        }
        if let Some(keep) = keep {
            let which = if keep == Selection::KeepHighest { "higher" } else { "lower" };
            self.reading.differ(format!("keep the {which} of two d20"));
            (dice.text, dice.size) = ("2d20".to_owned(), Some(2));
        }
        let first = keep.map(|keep| Step::Select(keep, 1));
        let is_alone = is_leftmost && self.depth == 1 && !self.at_operator();
        let steps = steps(first, &written, &dice, is_alone, &mut self.reading)?;
        let bounds = match (faces, size) {
            (Some(faces), Some(size)) if steps.is_empty() => Bounds::of_dice(size, faces),
            (Some((0.., _)), _) if !steps.iter().any(Step::subtracts) => Bounds::NOT_NEGATIVE,
            _ => Bounds::UNKNOWN,
        };
        Some(spell(&dice, &steps, bounds, &mut self.reading))
    }

    fn at_operator(&self) -> bool {
        self.scan.rest().trim_start().starts_with(['+', '-', '*', '/', '%', '['])
    }
}

/// Moves past the bracket at the cursor and all that it encloses.
fn balanced<'a>(scan: &mut Scanner<'a>) -> Option<&'a str> {
    let mut depth = 0;
    for (at, c) in scan.rest().char_indices() {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            let span = scan.advance(at + c.len_utf8());
            return Some(scan.text(span));
        }
    }
    None
}
