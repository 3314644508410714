//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::Dialect;
use crate::fairness::Layout;
use crate::report::{Format, Sort, parse_percentiles};
use crate::study::{Target, parse_count};
use clap::builder::BoolishValueParser;
use clap::{Args, Parser, Subcommand};

const TEMPLATE: &str = "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";
const PROGRAMS: &str =
    "A PROGRAM is a roll such as '4d6kh3', a bundled game, a .dice file, or - for standard input.";

/// Dice, fair or loaded: what did I roll, what are the odds, what should I do, and is this die fair?
#[derive(Parser)]
#[command(version, help_template = TEMPLATE, after_help = PROGRAMS, before_help = "\
Examples:
  astragal roll 4d6kh3                       Roll, and show every die
  astragal odds 2d6 d12 3d4                  Exact odds, side by side
  astragal stats                             The Dice Roll Stats Calculator
  astragal odds delta                        Solve the Delta game
  astragal roll 'dw{1, 2, 0.5, 1, 1.5, 2}'   Roll a loaded die
  astragal strategy threes                   What should I do?
  astragal check rolls.csv                   Is this die fair?")]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Roll dice or play a game once, and show every die
    #[command(help_template = TEMPLATE, after_help = PROGRAMS, before_help = "\
Examples:
  astragal roll 2d6 + 3
  astragal roll 4d6kh3 -n 6     Six ability scores
  astragal roll delta           A game, turn by turn
  astragal roll                 A prompt that keeps your defs")]
    Roll(Roll),
    /// Play many times and count the results: the Dice Roll Stats Calculator
    #[command(help_template = TEMPLATE, after_help = PROGRAMS, before_help = "\
Examples:
  astragal stats                               Asks how often to roll 2d6
  astragal stats 2d6 -n 1e9
  astragal stats delta -n 1M --expected        With the exact odds beside the counts
  astragal stats -n 10 -n 100 -n 1e4           The law of large numbers
  astragal stats d20 -n 500 --series log.csv   Saves every roll")]
    Stats(Stats),
    /// Work out the exact odds of rolls and games
    #[command(help_template = TEMPLATE, after_help = PROGRAMS, before_help = "\
Examples:
  astragal odds 4d6kh3
  astragal odds 2d6 --ways
  astragal odds 'd20 + 5 >= 15'
  astragal odds 2d6 d12 3d4 --at-least --plot odds.svg
  astragal odds '(n)d10t8' --set n=1..8
  astragal odds '3d6 >= n' --set n=3..18 --closest 65%
  astragal odds risk --set attackers=1..10 --set defenders=1..10
  astragal odds --dialect anydice 'output [highest 3 of 4d6]'")]
    Odds(Odds),
    /// What should I do? Work out the best play of a game with choices
    #[command(help_template = TEMPLATE, after_help = PROGRAMS, before_help = "\
Examples:
  astragal strategy threes
  astragal strategy shut-the-box --at up=1..9 --at total=8
  astragal strategy pig-for-two --at theirs=30 --plot pig.svg
  astragal strategy threes --set dice=1..6")]
    Strategy(Strategy),
    /// Play a game with choices yourself, and have each move graded
    #[command(help_template = TEMPLATE, before_help = "\
Examples:
  astragal play pig-for-two     Against a perfect opponent
  astragal play shut-the-box")]
    Play(Play),
    /// Is this die fair? Test a log of real rolls
    #[command(help_template = TEMPLATE, before_help = "\
Examples:
  astragal check rolls.txt
  astragal check dice.xlsx --column red --plot red.svg
  astragal check totals.csv --die 2d6 --tolerance 5%
  astragal check flips.txt --die 'd{\"H\", \"T\"}'")]
    Check(Check),
    /// List the bundled games, or print one to copy and change
    #[command(help_template = TEMPLATE, before_help = "\
Examples:
  astragal games
  astragal games delta > my-game.dice")]
    Games(Games),
    /// Print completions for a shell
    #[command(help_template = TEMPLATE, before_help = "\
Examples:
  source <(astragal completions bash)
  astragal completions fish > ~/.config/fish/completions/astragal.fish")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(help_template = TEMPLATE, before_help = "\
Examples:
  astragal man | man -l -")]
    Man,
}

/// What every command that runs a program takes.
#[derive(Args)]
pub struct Shared {
    /// Replace or supply a def; a range or a list tries each value: n=1..5, s=4..12..2, die=d6,2d4
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// Scale the limits on work and memory: 10 is ten times the usual
    #[arg(long, value_name = "X", default_value = "1", value_parser = budget)]
    pub budget: f64,
    /// Seed the dice, to get the same rolls again
    #[arg(long, value_name = "N", value_parser = seed)]
    pub seed: Option<u64>,
    /// How to write the results
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct Roll {
    /// The program; its words are joined. Without one, a prompt
    #[arg(value_name = "PROGRAM")]
    pub words: Vec<String>,
    /// How many times to play
    #[arg(short = 'n', long, value_name = "N", default_value = "1", value_parser = positive_count)]
    pub times: u64,
    /// Taken only to be refused with advice.
    #[arg(long, value_enum, hide = true)]
    pub dialect: Option<Dialect>,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct Stats {
    /// The programs to play
    #[arg(value_name = "PROGRAM", default_value = "2d6")]
    pub programs: Vec<String>,
    /// How many times to play, such as 1000, 1e6 or 10k. Repeat it to compare runs. Without it, a prompt
    #[arg(short = 'n', long, value_name = "N", value_parser = positive_count)]
    pub times: Vec<u64>,
    /// Put the exact odds beside the counts
    #[arg(long)]
    pub expected: bool,
    /// Save every play, in order, as CSV; - for standard output
    #[arg(long, value_name = "FILE")]
    pub series: Option<PathBuf>,
    /// Taken only to be refused with advice.
    #[arg(long, value_enum, hide = true)]
    pub dialect: Option<Dialect>,
    #[command(flatten)]
    pub view: View,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct Odds {
    /// The programs to solve
    #[arg(value_name = "PROGRAM", required = true)]
    pub programs: Vec<String>,
    /// Give chances as so many ways out of a whole: a 7 comes 6 ways in 36
    #[arg(long)]
    pub ways: bool,
    /// The most probability that endless explosions and counters may leave unresolved
    #[arg(long, value_name = "P", default_value = "1e-12")]
    pub tail: f64,
    /// The programs' language [default: anydice for a .anydice file, or else astragal]
    #[arg(long, value_enum)]
    pub dialect: Option<Dialect>,
    #[command(flatten)]
    pub view: View,
    #[command(flatten)]
    pub shared: Shared,
}

/// Under this name, clap takes the list as one value.
type Percents = Vec<f64>;

/// What `odds` and `stats` share.
#[derive(Args)]
pub struct View {
    /// Give only the mean, spread, range and quartiles
    #[arg(long)]
    pub summary: bool,
    /// Give the least values whose cumulative chances reach these percents, such as 5,90
    #[arg(long, value_name = "LIST", value_parser = percentiles)]
    pub percentiles: Option<Percents>,
    /// Keep the ten cases of a sweep that come nearest to this: 65%, or mean=22,sd=5
    #[arg(long, value_name = "TARGET", value_parser = target)]
    pub closest: Option<Target>,
    /// Give the chance of each value or more
    #[arg(long, conflicts_with = "at_most")]
    pub at_least: bool,
    /// Give the chance of each value or less
    #[arg(long)]
    pub at_most: bool,
    /// The order of the rows [default: count for stats, total for odds]
    #[arg(long, value_enum)]
    pub sort: Option<Sort>,
    /// Show every row, however negligible
    #[arg(long)]
    pub all: bool,
    /// The decimals of percents and means, from 0 to 10
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=10))]
    pub digits: Option<u8>,
    /// A title for the report and its chart
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// Draw a chart
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    pub plot: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Args)]
pub struct Strategy {
    /// The game, which has a goal
    pub program: String,
    /// Only the positions with this value, and what each option costs there: turn=12, hand=1,3,3
    #[arg(long, value_name = "NAME=VALUE")]
    pub at: Vec<String>,
    /// Solve once, and then take one position after another
    #[arg(long, conflicts_with_all = ["at", "summary", "plot", "simple", "rule"])]
    pub ask: bool,
    /// Find at most N rules of thumb for each choice, and what they cost
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=30))]
    pub simple: Option<u8>,
    /// Grade a rule of your own: 'move=if turn < 20 { "roll" } else { "hold" }'
    #[arg(long, value_name = "CHOICE=OPTION", conflicts_with = "simple")]
    pub rule: Vec<String>,
    /// Give only the value of best play
    #[arg(long)]
    pub summary: bool,
    /// Show every row
    #[arg(long)]
    pub all: bool,
    /// The decimals of values, from 0 to 10
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=10))]
    pub digits: Option<u8>,
    /// Draw a map of the best option over two variables
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    pub plot: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct Play {
    /// The game: a bundled one, a .dice file, or its text
    pub program: String,
    /// How many threads to solve it on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct Check {
    /// Text files, .xlsx or .ods; - for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// What the die should be, such as d20, 2d6 or 4dF [default: a common die that fits]
    #[arg(long, value_name = "PROGRAM")]
    pub die: Option<String>,
    /// Read this sheet of a workbook, by its name or its number from 1
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// What is between the cells: a character, `tab` or `space`
    #[arg(long, value_name = "SIGN", value_parser = separator)]
    pub separator: Option<char>,
    /// Pass over so many lines at the top
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    pub skip_rows: u64,
    /// Read no further than this line
    #[arg(long, value_name = "N")]
    pub last_row: Option<u64>,
    /// Whether the first row that is not skipped is a header
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub header: Option<bool>,
    /// Read the rolls or counts of this column: a heading, a number from 1, or a range as in 2..31
    #[arg(long)]
    pub column: Vec<String>,
    /// The column that says which die each row is of
    #[arg(long, value_name = "COLUMN")]
    pub by: Vec<String>,
    /// The column with the faces of a tally
    #[arg(long, value_name = "COLUMN")]
    pub faces: Option<String>,
    /// The column with the size of each row's die
    #[arg(long, value_name = "COLUMN", conflicts_with = "die")]
    pub sides: Option<String>,
    /// What the numbers are
    #[arg(long, value_enum)]
    pub layout: Option<Layout>,
    /// Test all the dice of the log as one die
    #[arg(long)]
    pub pooled: bool,
    /// How far a face's chance may be from its ideal, as a share of that ideal
    #[arg(long, value_name = "PERCENT", default_value = "10%", value_parser = tolerance)]
    pub tolerance: f64,
    /// Skip and list values that the die cannot show
    #[arg(long)]
    pub skip_invalid: bool,
    /// Show every die in full, and the method
    #[arg(long)]
    pub all: bool,
    /// Draw the counts against what was expected
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path)]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args)]
pub struct Games {
    /// The game to print
    pub name: Option<String>,
    /// How to write the list
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

pub fn parse(arguments: Vec<OsString>) -> Result<Command, clap::Error> {
    Cli::try_parse_from(arguments.into_iter().map(shield_minus)).map(|cli| cli.command)
}

/// Puts a space before a program such as `-d4`, which would otherwise be taken for flags.
fn shield_minus(argument: OsString) -> OsString {
    let is_flag = |rest: &str| match rest.as_bytes() {
        [] | [b'-'] | [b'h' | b'V' | b'n'] | [b'n', b'0'..=b'9' | b'=', ..] => true,
        [b'-', next, ..] => {
            next.is_ascii_alphabetic() && !rest.contains(' ')
                || rest.contains('=') && next.is_ascii_alphabetic()
        }
        _ => false,
    };
    match argument.to_str() {
        Some(text) if text.strip_prefix('-').is_some_and(|rest| !is_flag(rest)) => {
            format!(" {text}").into()
        }
        _ => argument,
    }
}

fn separator(text: &str) -> Result<char, String> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse().map_err(|_| "give one character, `tab` or `space`".to_owned()),
    }
}

fn positive_count(text: &str) -> Result<u64, String> {
    match parse_count(text) {
        Ok(0) => Err("the count must be at least 1".to_owned()),
        Ok(count) => Ok(count),
        Err(error) => Err(error.message().to_owned()),
    }
}

fn percentiles(text: &str) -> Result<Percents, String> {
    parse_percentiles(text).map_err(|error| error.message().to_owned())
}

fn target(text: &str) -> Result<Target, String> {
    text.parse().map_err(|error: crate::Error| error.message().to_owned())
}

fn seed(text: &str) -> Result<u64, String> {
    text.trim().parse().map_err(|_| format!("a seed is a whole number from 0 to {}", u64::MAX))
}

fn budget(text: &str) -> Result<f64, String> {
    let scale = text.trim().parse().ok().filter(|scale| (1e-9..=1e6).contains(scale));
    scale.ok_or_else(|| "a budget is a factor above 0 and up to 1e6, such as 10 or 0.1".to_owned())
}

/// Reads `5%` or `0.05`. A bare number from 1 up can only be a percentage.
fn tolerance(text: &str) -> Result<f64, String> {
    let text = text.trim();
    let number = text.trim_end_matches('%').trim_end().parse::<f64>().ok();
    let share = number
        .map(|number| if text.ends_with('%') || number >= 1.0 { number / 100.0 } else { number });
    share
        .filter(|share| (1e-6..=1.0).contains(share))
        .ok_or_else(|| "write a percentage above 0 and up to 100, such as 5%".to_owned())
}

fn svg_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    let is_svg = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    if is_svg { Ok(path) } else { Err("charts are SVG; give a name that ends in .svg".to_owned()) }
}
