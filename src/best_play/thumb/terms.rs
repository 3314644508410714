//! What a rule of thumb can look at, and what it can do. Each is written as code and in words, and
//! has a function that gives what its code does.

use std::collections::BTreeSet;

use crate::base::value::Value;

/// Sums and differences are tried among no more numbers than this.
const MOST_NUMBERS_TO_PAIR: usize = 6;
/// Numbers whose sizes differ more than this count different things.
const MOST_RATIO: u64 = 2;
/// Of texts or faces, only so many are told apart.
const MOST_FACES: usize = 16;
const MOST_FACES_TO_PAIR: usize = 6;
const MOST_KEPT: usize = 3;

/// The values of the variables that a rule can read.
pub(super) type State = Vec<Value>;

pub(super) struct Term<T> {
    pub code: String,
    pub words: String,
    /// For a clue that is 1 or 0: its opposite, as code and in words.
    pub opposite: Option<(String, String)>,
    /// For a difference: the same the other way round.
    pub negated: Option<String>,
    pub of: Box<dyn Fn(&State) -> T>,
}

/// A number to test.
pub(super) type Clue = Term<i64>;
type Reading = Box<dyn Fn(&[Value]) -> i64>;
pub(super) type Action = Term<Value>;

fn term<T>(code: String, words: String, of: impl Fn(&State) -> T + 'static) -> Term<T> {
    Term { code, words, opposite: None, negated: None, of: Box::new(of) }
}

fn number(value: &Value) -> i64 {
    value.as_number().unwrap_or_default()
}

fn dice(value: &Value) -> &[Value] {
    if let Value::Pool(dice) = value { dice } else { &[] }
}

/// The first few values that a variable has, or that its dice show.
fn faces(states: &[State], place: usize) -> Vec<Value> {
    let mut faces = BTreeSet::new();
    for state in states {
        match &state[place] {
            Value::Pool(dice) => faces.extend(dice),
            single => drop(faces.insert(single)),
        }
    }
    faces.into_iter().take(MOST_FACES).cloned().collect()
}

/// The plainest come first. `states` is not empty.
pub(super) fn clues(names: &[String], states: &[State]) -> Vec<Clue> {
    let (mut clues, mut of_pools, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    for (place, name) in names.iter().enumerate() {
        let faces = faces(states, place);
        match &states[0][place] {
            Value::Number(_) if faces.len() < 2 => {}
            Value::Number(_) => {
                let largest = states.iter().map(|it| number(&it[place]).unsigned_abs()).max();
                numbers.push((place, name, largest.unwrap_or(0)));
                clues.push(term(name.clone(), name.clone(), move |it| number(&it[place])));
            }
            Value::Pool(_) => add_clues_of_pool(name, place, faces, &mut of_pools),
            _ => clues.extend(faces.into_iter().map(|face| {
                let (code, words) =
                    (format!("{name} == {}", face.literal()), format!("{name} is {face}"));
                let opposite = Some((
                    format!("{name} != {}", face.literal()),
                    format!("{name} is not {face}"),
                ));
                Term { opposite, ..term(code, words, move |it| i64::from(it[place] == face)) }
            })),
        }
    }
    clues.append(&mut of_pools);
    numbers.truncate(MOST_NUMBERS_TO_PAIR);
    for (index, &(a, first, size)) in numbers.iter().enumerate() {
        let is_alike = |it: &&(usize, &String, u64)| it.2.max(size) / MOST_RATIO <= it.2.min(size);
        for &(b, second, _) in numbers[index + 1..].iter().filter(is_alike) {
            for (sign, factor) in [('+', 1), ('-', -1)] {
                let text = format!("{first} {sign} {second}");
                let of = move |it: &State| {
                    number(&it[a]).saturating_add(number(&it[b]).saturating_mul(factor))
                };
                let negated = (factor < 0).then(|| format!("{second} - {first}"));
                clues.push(Term { negated, ..term(text.clone(), text, of) });
            }
        }
    }
    clues
}

fn add_clues_of_pool(name: &str, place: usize, faces: Vec<Value>, clues: &mut Vec<Clue>) {
    let mut add = |code: String, words: String, of: Reading| {
        clues.push(term(code, words, move |it| of(dice(&it[place]))));
    };
    add(format!("size({name})"), format!("the size of {name}"), Box::new(|dice| dice.len() as i64));
    if let Some(Value::Number(_)) = faces.first() {
        let total = |dice: &[Value]| dice.iter().map(number).fold(0, i64::saturating_add);
        add(name.to_owned(), format!("the total of {name}"), Box::new(total));
        let highest = |dice: &[Value]| dice.last().map_or(0, number);
        add(format!("highest(1, {name})"), format!("the highest of {name}"), Box::new(highest));
        let alike =
            |dice: &[Value]| dice.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0) as i64;
        add(format!("largest_set({name})"), format!("the largest set in {name}"), Box::new(alike));
    }
    let mut fields = BTreeSet::new();
    for face in faces {
        if let Value::Record(own) = face {
            fields.extend(own);
            continue;
        }
        let plural = if face.as_number().is_some() { "s" } else { "" };
        let (code, words) = (
            format!("count({name} == {})", face.literal()),
            format!("the count of {face}{plural} in {name}"),
        );
        add(
            code,
            words,
            Box::new(move |dice| dice.iter().filter(|die| **die == face).count() as i64),
        );
    }
    for (field, value) in fields {
        let code = format!("count({name}.{field} == {})", value.literal());
        let words = format!("the count of {field} {value} in {name}");
        let has = move |die: &&Value| die.field(&field) == Some(&value);
        add(code, words, Box::new(move |dice| dice.iter().filter(&has).count() as i64));
    }
}

/// `options` are some that best play takes. There is at least one, and one state.
pub(super) fn actions(names: &[String], states: &[State], options: Vec<Value>) -> Vec<Action> {
    let (example, mut actions) = (options[0].clone(), Vec::new());
    let has_other_dice = options.iter().flat_map(dice).any(|die| die.as_number().is_none());
    for option in options {
        let words = if option == Value::Pool([].into()) {
            "as few as are legal, and the lowest".to_owned()
        } else {
            option.to_string()
        };
        actions.push(term(option.literal(), words, move |_| option.clone()));
    }
    for (place, name) in names.iter().enumerate() {
        let faces = faces(states, place);
        let has_numbers = faces.first().is_some_and(|face| face.as_number().is_some());
        match (&example, &states[0][place]) {
            (Value::Number(_), Value::Number(_)) => {
                actions.push(term(name.clone(), format!("as much as {name}"), move |it| {
                    it[place].clone()
                }));
            }
            (Value::Number(_), Value::Pool(_)) if has_numbers => {
                for (end, of) in [
                    ("highest", <[Value]>::last as fn(&[Value]) -> Option<&Value>),
                    ("lowest", <[_]>::first),
                ] {
                    let die =
                        move |it: &State| Value::Number(of(dice(&it[place])).map_or(0, number));
                    actions.push(term(
                        format!("{end}(1, {name})"),
                        format!("the {end} of {name}"),
                        die,
                    ));
                }
            }
            (Value::Pool(_), Value::Pool(_)) if has_numbers && !has_other_dice => {
                add_subsets(name, place, &Vec::from_iter(faces.iter().map(number)), &mut actions);
            }
            _ => {}
        }
    }
    actions
}

fn add_subsets(name: &str, place: usize, faces: &[i64], actions: &mut Vec<Action>) {
    actions.push(term(name.to_owned(), format!("all of {name}"), move |it| it[place].clone()));
    for count in 1..=MOST_KEPT {
        let many = if count == 1 { String::new() } else { format!("{count} ") };
        for end in ["lowest", "highest"] {
            let kept = move |it: &State| {
                let (dice, count) = (dice(&it[place]), count.min(dice(&it[place]).len()));
                Value::Pool(
                    if end == "lowest" { &dice[..count] } else { &dice[dice.len() - count..] }
                        .into(),
                )
            };
            actions.push(term(
                format!("{end}({count}, {name})"),
                format!("the {many}{end} of {name}"),
                kept,
            ));
        }
    }
    let mut only = |test: String, words: String, passes: Box<dyn Fn(i64) -> bool>| {
        let kept = move |it: &State| {
            Value::Pool(
                dice(&it[place]).iter().filter(|die| passes(number(die))).cloned().collect(),
            )
        };
        actions.push(term(format!("only({test})"), format!("{words} in {name}"), kept));
    };
    for (index, &face) in faces.iter().enumerate() {
        only(format!("{name} == {face}"), format!("every {face}"), Box::new(move |it| it == face));
        only(
            format!("{name} >= {face}"),
            format!("every {face} or more"),
            Box::new(move |it| it >= face),
        );
        only(
            format!("{name} <= {face}"),
            format!("every {face} or less"),
            Box::new(move |it| it <= face),
        );
        for &other in faces[index + 1..].iter().filter(|_| faces.len() <= MOST_FACES_TO_PAIR) {
            let test = format!("{name} == {face} or {name} == {other}");
            only(
                test,
                format!("every {face} and {other}"),
                Box::new(move |it| it == face || it == other),
            );
        }
    }
}
