//! The generator's own syntax tree, and its text in the dice language.

pub mod values;

use std::fmt::{self, Display, Formatter};

use values::{DEFS, Made, Place, Whole};

pub struct Script {
    pub defs: Vec<Def>,
    pub body: Vec<Stmt>,
    pub forever: Option<Vec<Stmt>>,
    pub outputs: Vec<Num>,
    /// A last output, perhaps with a condition of its own.
    pub joint: Option<(Whole, Option<Num>)>,
}

/// A recipe of one pool and one number.
pub struct Def {
    pub parameters: [usize; 2],
    pub body: Num,
}

pub enum Stmt {
    Declare(&'static str, usize, Num),
    /// The start of the statement is `let`, `pool` or nothing.
    Bind(&'static str, usize, Pool),
    Assign(usize, &'static str, Num),
    If(Num, Vec<Stmt>, Vec<Stmt>),
    Times(Num, Vec<Stmt>),
    Until(Vec<Stmt>, Num),
    For(usize, Options, Vec<Stmt>),
    Given(Num),
    /// The start of the statement is `let`, `var` or nothing.
    Hold(&'static str, usize, Whole),
    AssignPart(Place, &'static str, Num),
}

/// Choices in turn, for some rounds. The script's first output is the goal.
pub struct Game {
    pub script: Script,
    pub rounds: usize,
    pub turns: Vec<Turn>,
    pub is_maximized: bool,
}

/// `body` follows a legal option, and `after` follows in any case.
pub struct Turn {
    pub name: usize,
    pub options: Options,
    pub test: Num,
    pub player: Num,
    pub body: Vec<Stmt>,
    pub after: Vec<Stmt>,
}

pub enum Options {
    List(Vec<Num>),
    Range(Num, Num),
    Dice(Pool),
    Subsets(Pool),
    /// The items of a list, each of so many numbers.
    Items(usize, usize),
    Cards(Pool),
}

/// A test on each die of a named pool.
pub enum Filter {
    Test(&'static str, Num),
    Join(&'static str, Box<[Filter; 2]>),
    Not(Box<Filter>),
}

pub enum Num {
    Const(i64),
    Var(usize),
    Call(&'static str, Vec<Num>),
    Binary(&'static str, Box<[Num; 2]>),
    Sum(Vec<Num>),
    If(Box<[Num; 3]>),
    /// The subject; then the values for `1 | 3`, for `0..2` and for the rest.
    Match(Box<[Num; 4]>),
    Block(Vec<Stmt>, Box<Num>),
    Read(&'static str, Box<Pool>),
    Count(Box<Pool>, &'static str, Box<Num>),
    CountAll(usize, Box<Filter>),
    Nth(Box<Num>, Box<Pool>),
    Sets(Box<Pool>, i64),
    Beats(Box<[Pool; 2]>),
    Def(usize, Box<Pool>, Box<Num>),
    Part(Box<Place>),
    /// An argument that is rolled again at each of three uses.
    Thrice(Box<Num>),
}

pub enum Pool {
    Dice(Dice),
    Var(usize),
    Of(Num, Num),
    Union(Vec<Pool>),
    Pick(&'static str, Num, Box<Pool>),
    Without(Box<[Pool; 2]>),
    Range(Num, Num),
    Only(usize, Filter),
    Distinct(Box<Pool>),
    Made(Box<Made>),
}

pub struct Dice {
    pub count: Num,
    /// Ascending, with weights.
    pub faces: Vec<(i64, u32)>,
    /// The faces and weights are written as products.
    pub is_computed: bool,
    pub reroll: Option<(&'static str, i64)>,
    pub explode: &'static str,
    pub clamp: Option<(&'static str, i64)>,
    pub drop: Option<(i64, i64)>,
}

fn joined<T: Display>(items: &[T], separator: &str) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(separator)
}

impl Script {
    pub fn text(&self) -> String {
        let def = |(index, Def { parameters: [p, x], body }): (usize, &Def)| {
            format!("def f{index}(v{p}, v{x}) = {body}\n")
        };
        let outputs: String =
            self.outputs.iter().map(|output| format!("\noutput {output}")).collect();
        let forever =
            self.forever.as_ref().map(|pass| format!("\nforever {{ {} }}", joined(pass, "; ")));
        let joint = self.joint.as_ref().map(|(whole, condition)| match condition {
            Some(condition) => format!("\noutput {whole} given {condition}"),
            None => format!("\noutput {whole}"),
        });
        DEFS.to_owned()
            + &self.defs.iter().enumerate().map(def).collect::<String>()
            + &joined(&self.body, "\n")
            + &forever.unwrap_or_default()
            + &outputs
            + &joint.unwrap_or_default()
    }
}

impl Game {
    pub fn text(&self) -> String {
        let turn = |Turn { name, options, test, player, body, after }: &Turn| {
            let (body, after) = (joined(body, "; "), joined(after, "; "));
            format!(
                "choose v{name} in {options} where {test} as {player} {{ {body} }} else {{}}\n{after}\n"
            )
        };
        let (setup, turns) = (joined(&self.script.body, "\n"), self.turns.iter().map(turn));
        let (rounds, goal) = (self.rounds, &self.script.outputs[0]);
        let sense = if self.is_maximized { "maximize" } else { "minimize" };
        format!(
            "{DEFS}{setup}\nrepeat {rounds} {{\n{}}}\n{sense} ({goal})",
            turns.collect::<String>()
        )
    }
}

impl Display for Stmt {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Declare(keyword, name, value) => write!(f, "{keyword} v{name} = {value}"),
            Self::Bind(keyword, name, pool) => write!(f, "{keyword} v{name} = {pool}"),
            Self::For(name, options, body) => {
                write!(f, "for v{name} in {options} {{ {} }}", joined(body, "; "))
            }
            Self::Hold(keyword, name, whole) => write!(f, "{keyword} v{name} = {whole}"),
            Self::AssignPart(place, op, value) => write!(f, "{place} {op} {value}"),
            Self::Given(condition) => write!(f, "given {condition}"),
            Self::Assign(name, op, value) => write!(f, "v{name} {op} {value}"),
            Self::If(condition, yes, no) => write!(
                f,
                "if {condition} {{ {} }} else {{ {} }}",
                joined(yes, "; "),
                joined(no, "; ")
            ),
            Self::Times(count, body) => write!(f, "repeat ({count}) {{ {} }}", joined(body, "; ")),
            Self::Until(body, condition) => {
                write!(f, "repeat {{ {} }} until {condition}", joined(body, "; "))
            }
        }
    }
}

impl Display for Options {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::List(items) => write!(f, "{{{}}}", joined(items, ", ")),
            Self::Range(first, last) => write!(f, "({first})..({last})"),
            Self::Items(name, _) => write!(f, "v{name}"),
            Self::Dice(pool) | Self::Cards(pool) => write!(f, "{pool}"),
            Self::Subsets(pool) => write!(f, "subsets({pool})"),
        }
    }
}

impl Filter {
    fn text(&self, pool: usize) -> String {
        match self {
            Self::Test(op, value) => format!("v{pool} {op} {value}"),
            Self::Join(op, parts) => {
                format!("({} {op} {})", parts[0].text(pool), parts[1].text(pool))
            }
            Self::Not(inner) => format!("not {}", inner.text(pool)),
        }
    }
}

impl Display for Num {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Const(value) => write!(f, "{value}"),
            Self::Var(name) => write!(f, "v{name}"),
            Self::Call(name @ ("ceil" | "round"), arguments) => {
                write!(f, "{name}({})", joined(arguments, " / "))
            }
            Self::Call(name @ ("-" | "not"), arguments) => write!(f, "({name} {})", arguments[0]),
            Self::Call(name, arguments) => write!(f, "{name}({})", joined(arguments, ", ")),
            Self::Binary(op, operands) => {
                write!(f, "({})", joined(&operands[..], &format!(" {op} ")))
            }
            Self::Sum(terms) => write!(f, "({})", joined(terms, " + ")),
            Self::If(parts) => {
                write!(f, "(if {} {{ {} }} else {{ {} }})", parts[0], parts[1], parts[2])
            }
            Self::Match(parts) => write!(
                f,
                "(match {} {{ 1 | 3 => {}, 0..2 => {}, _ => {} }})",
                parts[0], parts[1], parts[2], parts[3]
            ),
            Self::Block(stmts, value) => write!(f, "({{ {}; ({value}) }})", joined(stmts, "; ")),
            Self::Read(name, pool) => write!(f, "{name}({pool})"),
            Self::Count(pool, op, value) => write!(f, "count({pool} {op} {value})"),
            Self::CountAll(pool, filter) => write!(f, "count({})", filter.text(*pool)),
            Self::Nth(k, pool) => write!(f, "nth({k}, {pool})"),
            Self::Sets(pool, size) => write!(f, "sets({pool}, {size})"),
            Self::Beats(pools) => write!(f, "beats({}, {})", pools[0], pools[1]),
            Self::Part(place) => write!(f, "{place}"),
            Self::Thrice(value) => write!(f, "thrice({value})"),
            Self::Def(index, pool, value) => write!(f, "f{index}({pool}, {value})"),
        }
    }
}

impl Display for Pool {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Var(name) => write!(f, "v{name}"),
            Self::Of(count, item) => write!(f, "(({count}) of {item})"),
            Self::Union(pools) => write!(f, "pool({})", joined(pools, ", ")),
            Self::Pick(name, count, pool) => write!(f, "{name}({count}, {pool})"),
            Self::Without(pools) => write!(f, "without({}, {})", pools[0], pools[1]),
            Self::Range(first, last) => write!(f, "pool(({first})..({last}))"),
            Self::Only(pool, filter) => write!(f, "only({})", filter.text(*pool)),
            Self::Distinct(pool) => write!(f, "distinct({pool})"),
            Self::Made(made) => write!(f, "{made}"),
            Self::Dice(Dice { count, faces, is_computed, reroll, explode, clamp, drop }) => {
                let factor = if *is_computed { " * one" } else { "" };
                let faces: Vec<String> = faces
                    .iter()
                    .map(|(face, weight)| format!("{face}{factor}: {weight}{factor}"))
                    .collect();
                write!(f, "({count})d{{{}}}", faces.join(", "))?;
                reroll.map_or(Ok(()), |(name, face)| write!(f, "{name}={face}"))?;
                write!(f, "{explode}")?;
                clamp.map_or(Ok(()), |(name, bound)| write!(f, "{name}{bound}"))?;
                drop.map_or(Ok(()), |(low, high)| write!(f, "dl({low})dh({high})"))
            }
        }
    }
}
