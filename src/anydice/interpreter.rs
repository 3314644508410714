//! Runs statements, and evaluates expressions.

use rustc_hash::FxHashMap;

use super::ast::{Expr, Form, Item, Script, Setting, Statement, Variable};
use super::functions::{Arguments, Functions};
use super::scope::Scope;
use super::stack::MAX_NESTING;
use super::value::{Items, Maker, Value};
use crate::base::error::{ErrorKind, printable};
use crate::base::fault::{Fault, Result, Span};
use crate::base::meter::Meter;
use crate::exact::{Algebra, Odds};
use crate::lang::source::Sources;

/// The work of evaluating one node.
pub(super) const STEP_WORK: f64 = 10.0;

pub(crate) type NamedOdds = (String, Odds);

pub(super) struct Interpreter<'a> {
    pub script: &'a Script,
    sources: &'a Sources,
    pub maker: Maker<'a>,
    pub scope: Scope,
    pub functions: Functions<'a>,
    /// The values of constant expressions, by where they stand.
    constants: FxHashMap<Span, Value>,
    pub most_depth: i64,
    pub explosions: i64,
    /// Each with the setting at which it happened.
    pub has_cut_recursion: Option<i64>,
    pub has_cut_explosion: Option<i64>,
    outputs: Vec<NamedOdds>,
    first_empty_output: Option<String>,
    nesting: usize,
    /// The nodes that the meter has not counted yet.
    steps: u64,
}

impl<'a> Interpreter<'a> {
    pub fn new(script: &'a Script, sources: &'a Sources, algebra: Algebra<'a>) -> Self {
        Self {
            script,
            sources,
            maker: Maker::new(algebra),
            scope: Scope::new(script.variables.len()),
            functions: Functions::new(script),
            constants: FxHashMap::default(),
            most_depth: 10,
            explosions: 2,
            has_cut_recursion: None,
            has_cut_explosion: None,
            outputs: Vec::new(),
            first_empty_output: None,
            nesting: 0,
            steps: 0,
        }
    }

    /// The outputs with their names, and the notes.
    pub fn run(mut self) -> Result<(Vec<NamedOdds>, Vec<String>)> {
        self.block(&self.script.body).map_err(Fault::without_simulation)?;
        if self.outputs.is_empty() {
            return Err(Fault::new(ErrorKind::Invalid, "the program ran, but came to no `output`")
                .help("look at the conditions and the sequences around them"));
        }
        let notes = self.notes();
        Ok((self.outputs, notes))
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let further = |setting, depth: i64| {
            format!("to go further, use `set \"{setting}\" to {}`", depth.saturating_mul(2))
        };
        if let Some(rolls) = self.has_cut_explosion {
            let (noun, further) =
                (if rolls == 1 { "roll" } else { "rolls" }, further("explode depth", rolls));
            notes.push(format!(
                "as in AnyDice, `explode` stops after {rolls} extra {noun}; {further}"
            ));
        }
        if let Some(depth) = self.has_cut_recursion {
            let further = further("maximum function depth", depth);
            notes.push(format!(
                "as in AnyDice, calls more than {depth} deep gave the empty die; {further}"
            ));
        }
        if self.maker.has_infinity.get() {
            notes.push(format!(
                "zero has no negative power; as in AnyDice, it is given as {}",
                i64::MIN
            ));
        }
        if let Some(name) = &self.first_empty_output {
            notes.push(format!(
                "`{}` has no outcomes: it is an empty die or sequence, or a function came to no `result`",
                printable(name)
            ));
        }
        notes
    }

    pub fn meter(&self) -> &'a Meter<'a> {
        self.maker.algebra.meter
    }

    /// Has the meter count the steps so far, and so much more.
    #[inline]
    pub fn spend(&mut self, more: f64) -> Result<()> {
        self.meter().spend(more + std::mem::take(&mut self.steps) as f64 * STEP_WORK)
    }

    /// Drops the results that were remembered.
    pub fn forget(&mut self) {
        self.functions.forget();
        self.constants = FxHashMap::default();
    }

    #[inline]
    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(too_deep(self.scope.depth()));
        }
        self.nesting += 1;
        let result = work(self);
        self.nesting -= 1;
        result
    }

    /// The result, if it comes to one.
    pub fn block(&mut self, statements: &'a [Statement]) -> Result<Option<Value>> {
        self.deeper(|interpreter| {
            for statement in statements {
                if let Some(result) = interpreter.statement(statement)? {
                    return Ok(Some(result));
                }
            }
            Ok(None)
        })
    }

    #[inline]
    fn statement(&mut self, statement: &'a Statement) -> Result<Option<Value>> {
        match statement {
            Statement::Assign(variable, value) => {
                let value = self.eval(value)?;
                self.scope.set(*variable, value);
                Ok(None)
            }
            Statement::If(arms, otherwise) => {
                for (condition, body) in arms {
                    if self.number(condition, "a condition")? != 0 {
                        return self.block(body);
                    }
                }
                self.block(otherwise)
            }
            Statement::Loop(variable, items, body) => self.repeat(*variable, items, body),
            Statement::Result(value) if self.scope.depth() > 0 => self.eval(value).map(Some),
            _ => self.at_top_level(statement).map(|()| None),
        }
    }

    #[inline(never)]
    fn repeat(
        &mut self,
        variable: Variable,
        over: &'a Expr,
        body: &'a [Statement],
    ) -> Result<Option<Value>> {
        let items = self.eval(over)?;
        if !matches!(items, Value::Sequence(_)) {
            let message = format!("a loop goes over a sequence, and this is {}", items.noun());
            return Err(Fault::mismatch(over.span, message).help("write one, as in `{1..6}`"));
        }
        for &item in items.items() {
            self.spend(STEP_WORK).map_err(|fault| fault.at(over.span))?;
            self.scope.set(variable, Value::Number(item));
            if let Some(result) = self.block(body)? {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn at_top_level(&mut self, statement: &'a Statement) -> Result<()> {
        let in_function = |span, what: &str| {
            Fault::syntax(span, format!("{what} cannot stand in a function"))
                .help("move it out of the function")
        };
        let is_inside = self.scope.depth() > 0;
        match statement {
            Statement::Output { keyword, .. } if is_inside => {
                Err(in_function(*keyword, "`output`"))
            }
            Statement::Set { option, .. } if is_inside => Err(in_function(*option, "`set`")),
            Statement::Define(inner) if is_inside => {
                Err(in_function(inner.keyword, "another function"))
            }
            Statement::Output { value, name, .. } => {
                self.output(value, *name).map_err(|it| it.at(value.span))
            }
            Statement::Set { option, value } => self.set(*option, value),
            Statement::Define(function) => {
                self.functions.define(function);
                Ok(())
            }
            Statement::Result(value) => {
                Err(Fault::syntax(value.span, "`result` can only stand in a function")
                    .help("to show a value, write `output`"))
            }
            _ => Ok(()),
        }
    }

    fn output(&mut self, value: &'a Expr, name: Option<Span>) -> Result<()> {
        let (value, maker) = (self.eval(value)?, &self.maker);
        let odds = match &value {
            Value::Dice(dice) => match dice.known_total() {
                Some(total) => maker.algebra.odds(1, total)?,
                None => maker.algebra.odds(dice.count, &dice.die)?,
            },
            _ => maker.algebra.odds(1, &maker.listed_die(value.items().iter().copied())?.into())?,
        };
        let name = match name {
            Some(name) => self.filled_in(name)?,
            None => format!("output {}", self.outputs.len() + 1),
        };
        self.meter().keep((name.len() + size_of::<Odds>()) as f64 * 4.0)?;
        self.spend(name.len() as f64)?;
        if value.has_no_outcomes() || !value.is_dice() && value.items().is_empty() {
            self.first_empty_output.get_or_insert_with(|| name.clone());
        }
        self.outputs.push((name, odds));
        Ok(())
    }

    /// A name, with the value of each variable that it has in brackets.
    fn filled_in(&self, span: Span) -> Result<String> {
        let mut pieces = self.sources.text(span).split('[');
        let mut name = pieces.next().unwrap_or_default().to_owned();
        let is_variable = |word: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_uppercase() || c == '_')
        };
        for piece in pieces {
            let Some((word, rest)) = piece.split_once(']').filter(|(word, _)| is_variable(word))
            else {
                name = name + "[" + piece;
                continue;
            };
            let value = self.script.variables.get_index_of(word).and_then(|it| self.scope.get(it));
            name += &format!("{}{rest}", value.ok_or_else(|| unknown_variable(word).at(span))?);
        }
        Ok(name)
    }

    fn set(&mut self, option: Span, value: &'a Setting) -> Result<()> {
        self.forget();
        let (name, sources) = (self.sources.text(option), self.sources);
        match (name, value) {
            ("position order", Setting::Text(order))
                if matches!(sources.text(*order), "highest first" | "lowest first") =>
            {
                self.maker.is_lowest_first = sources.text(*order) == "lowest first";
            }
            ("maximum function depth" | "explode depth", Setting::Number(depth)) => {
                let number @ 1.. = self.number(depth, "a depth")? else {
                    return Err(Fault::invalid(depth.span, "a depth must be positive")
                        .help("the least is 1"));
                };
                *(if name == "explode depth" {
                    &mut self.explosions
                } else {
                    &mut self.most_depth
                }) = number;
            }
            _ => {
                return Err(Fault::invalid(
                    option,
                    "there is no such setting, or it cannot have this value",
                )
                .help("\"position order\" is \"highest first\" or \"lowest first\"")
                .help("\"explode depth\" and \"maximum function depth\" are numbers"));
            }
        }
        Ok(())
    }

    #[inline]
    fn number(&mut self, expr: &'a Expr, what: &str) -> Result<i64> {
        match self.eval(expr)? {
            Value::Number(number) => Ok(number),
            other => Err(not_a_number(&other, what).at(expr.span)),
        }
    }

    #[inline(always)]
    fn eval(&mut self, expr: &'a Expr) -> Result<Value> {
        self.steps += 1;
        match expr.kind {
            Form::Number(number) => Ok(Value::Number(number)),
            Form::Variable(variable) if let Some(value) = self.scope.get(variable) => {
                Ok(value.clone())
            }
            _ => self.compute_or_recall(expr),
        }
    }

    fn compute_or_recall(&mut self, expr: &'a Expr) -> Result<Value> {
        if expr.is_constant
            && let Some(known) = self.constants.get(&expr.span)
        {
            return Ok(known.clone());
        }
        let value = self.deeper(|it| it.compute(expr)).map_err(|fault| fault.at(expr.span))?;
        if expr.is_constant && self.nesting > 1 {
            self.constants.insert(expr.span, value.clone());
        }
        Ok(value)
    }

    #[inline]
    fn compute(&mut self, expr: &'a Expr) -> Result<Value> {
        match &expr.kind {
            Form::Number(number) => Ok(Value::Number(*number)),
            Form::Variable(variable) => Err(unknown_variable(&self.script.variables[*variable])),
            Form::Sequence(items) => self.sequence(items),
            Form::Prefix(prefix, operand) => {
                let operand = self.eval(operand)?;
                self.maker.prefix(*prefix, operand)
            }
            Form::Chain(first, rest) => {
                let mut value = self.eval(first)?;
                for (operator, operand) in rest {
                    let operand = self.eval(operand)?;
                    value = self.maker.apply(*operator, &value, &operand)?;
                }
                Ok(value)
            }
            Form::Call(signature, arguments) => {
                let arguments: Result<Arguments> =
                    arguments.iter().map(|it| self.eval(it)).collect();
                self.call(*signature, arguments?)
            }
        }
    }

    #[inline(never)]
    fn sequence(&mut self, written: &'a [Item]) -> Result<Value> {
        let mut items = Items::new();
        for Item { first, last, copies } in written {
            let start = items.len();
            if let Some(last) = last {
                let (low, high) = (
                    self.number(first, "the end of a range")?,
                    self.number(last, "the end of a range")?,
                );
                self.make_room(start, (high as f64 - low as f64 + 1.0).max(0.0))?;
                items.extend(low..=high);
            } else {
                match self.eval(first)? {
                    dice @ Value::Dice(_) => {
                        items.extend(self.maker.whole_die(&dice)?.weights.iter().map(|it| it.0))
                    }
                    other => items.extend_from_slice(other.items()),
                }
                self.make_room(start, (items.len() - start) as f64)?;
            }
            if let Some(copies) = copies {
                let (copies, length) =
                    (self.number(copies, "a number of copies")?.max(0), items.len() - start);
                self.make_room(start, copies as f64 * length as f64)?;
                items.resize(start + length * if length == 0 { 0 } else { copies as usize }, 0);
                for place in start + length..items.len() {
                    items[place] = items[place - length];
                }
            }
        }
        self.maker.sequence(items)
    }

    /// For more items in a sequence that has some. A list grows by doubling.
    fn make_room(&mut self, items: usize, more: f64) -> Result<()> {
        const WORK_PER_ITEM: f64 = 3.0;
        self.maker.fit(2.0 * (items as f64 + more) * size_of::<i64>() as f64)?;
        self.spend(more * WORK_PER_ITEM)
    }
}

#[cold]
fn unknown_variable(name: &str) -> Fault {
    let fault = Fault::new(ErrorKind::Name, format!("the variable `{name}` has no value here"));
    match name {
        "_" => fault.help("the words of a function are joined by spaces, since `_` is a variable"),
        _ => fault.help(format!("give it one first, as in `{name}: 3`")),
    }
}

#[cold]
fn not_a_number(value: &Value, what: &str) -> Fault {
    let fault = Fault::new(
        ErrorKind::Type,
        format!("{what} must be a number, and this is {}", value.noun()),
    );
    fault.help(match value {
        Value::Dice(_) => "to work with each roll of a die, pass it to a function: `function: test ROLL:n { ... }`",
        _ => "for the sum of a sequence, add 0 to it",
    })
}

#[cold]
fn too_deep(calls: usize) -> Fault {
    Fault::limit(format!("the program goes too deep, with {calls} calls open"))
        .help("lower the \"maximum function depth\", or use a loop")
}
