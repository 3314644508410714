//! Known rolls in every shape, with what people add to them. Each log is read right or asked about,
//! no offer finds bias in a wrong reading, and options always get it right.

use astragal::fairness::{Checker, Layout, Log, LogReader, Model};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::real::{joined, rolls, tally};

const NAMES: [&str; 5] = ["red", "Max", "sea green", "no. 4", "Žofie"];
const SHAPES: usize = 14;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Values,
    Label,
    Faces,
    Sides,
    Other,
}

struct Sheet {
    /// Each column's heading and role.
    columns: Vec<(String, Role)>,
    has_header: bool,
    rows: Vec<Vec<String>>,
    layout: Layout,
    /// The counts of the dice that it shows.
    dice: Vec<Vec<u64>>,
    /// It is in a shape of the manual, with nothing that needs an option.
    is_clean: bool,
}

fn texts(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

impl Sheet {
    fn new(shape: usize, dice: &[Vec<usize>], sides: usize, rng: &mut impl Rng) -> Self {
        let (count, length) = (dice.len(), dice[0].len());
        let counts: Vec<_> = dice.iter().map(|rolls| tally(rolls, sides)).collect();
        let values = |headings: Vec<String>| headings.into_iter().map(|it| (it, Role::Values));
        let one = |heading: &str, role| vec![(heading.to_owned(), role)];
        let named =
            |headings| one("name", Role::Label).into_iter().chain(values(headings)).collect();
        let row_of = |die: usize, cells: Vec<String>| [texts([NAMES[die]]), cells].concat();
        let numbered = |stem: &str, last: usize| texts((1..=last).map(|n| format!("{stem}{n}")));
        let width = rng.random_range(2..12);
        let (layout, shown, columns, rows): (_, _, Vec<_>, Vec<Vec<String>>) = match shape {
            0 => (
                Layout::Rolls,
                1,
                one("roll", Role::Values),
                dice[0].iter().map(|it| texts([it])).collect(),
            ),
            1 => (
                Layout::Rolls,
                1,
                values(numbered("", width)).collect(),
                dice[0].chunks(width).map(texts).collect(),
            ),
            2 => {
                let rows = dice[0].chunks(width).map(|it| vec![joined(it, "")]).collect();
                (Layout::Digits, 1, one("rolls", Role::Values), rows)
            }
            3 => {
                let rows = (0..length).map(|i| texts(dice.iter().map(|it| it[i]))).collect();
                (Layout::Columns, count, values(texts(&NAMES[..count])).collect(), rows)
            }
            4 | 5 => {
                let at = |i: usize| {
                    if shape == 4 { (i % count, i / count) } else { (i / length, i % length) }
                };
                let rows =
                    (0..length * count).map(at).map(|(die, i)| row_of(die, texts([dice[die][i]])));
                (Layout::Rolls, count, named(texts(["result"])), rows.collect())
            }
            6 => {
                let rows = (0..count).map(|die| row_of(die, texts(&dice[die]))).collect();
                (Layout::Rolls, count, named(numbered("Roll ", length)), rows)
            }
            7 => {
                let rows = (0..count).map(|die| row_of(die, vec![joined(&dice[die], " ")]));
                (Layout::Rolls, count, named(texts(["rolls"])), rows.collect())
            }
            8 | 9 => {
                let shown = if shape == 8 { 1 } else { count };
                let headings = if shape == 8 { texts(["count"]) } else { texts(&NAMES[..count]) };
                let row = |face: usize| {
                    texts(
                        [face as u64 + 1]
                            .into_iter()
                            .chain(counts[..shown].iter().map(|it| it[face])),
                    )
                };
                let mut rows: Vec<_> = (0..sides).map(row).collect();
                if rng.random_ratio(1, 4) {
                    rows.shuffle(rng);
                }
                (
                    Layout::Tally,
                    shown,
                    one("face", Role::Faces).into_iter().chain(values(headings)).collect(),
                    rows,
                )
            }
            10 => {
                let row = |i: usize| {
                    row_of(i / sides, texts([(i % sides) as u64 + 1, counts[i / sides][i % sides]]))
                };
                let columns =
                    [one("die", Role::Label), one("face", Role::Faces), one("count", Role::Values)];
                (Layout::Tally, count, columns.concat(), (0..sides * count).map(row).collect())
            }
            11 | 12 => {
                let rows = (0..count).map(|die| row_of(die, texts(&counts[die]))).collect();
                let stem = ["", "Count of "].choose(rng).unwrap();
                let layout = if shape == 11 { Layout::Tally } else { Layout::Counts };
                (layout, count, named(numbered(stem, sides)), rows)
            }
            _ => {
                let rows = dice[0].iter().map(|&roll| texts([sides, roll])).collect();
                (Layout::Rolls, 1, [one("d", Role::Sides), one("r", Role::Values)].concat(), rows)
            }
        };
        let has_header = match shape {
            1 | 12 => false,
            3 | 9 | 10 | 11 | 13 => true,
            _ => rng.random(),
        };
        let is_clean = ![2, 12, 13].contains(&shape);
        Self { columns, has_header, rows, layout, dice: counts[..shown].to_vec(), is_clean }
    }

    fn add_column(
        &mut self,
        place: usize,
        heading: &str,
        mut cell: impl FnMut(usize, &[String]) -> String,
    ) {
        let width = self.columns.len();
        for (index, row) in self.rows.iter_mut().enumerate() {
            row.resize(width, String::new());
            row.insert(place, cell(index, row));
        }
        self.columns.insert(place, (heading.to_owned(), Role::Other));
    }

    /// Adds a row like one that is there, with this for every value.
    fn add_row(&mut self, value: &str, rng: &mut impl Rng) {
        let place = rng.random_range(1..self.rows.len());
        let cell = |(cell, (_, role)): (&String, &(String, Role))| {
            if *role == Role::Values { value.to_owned() } else { cell.clone() }
        };
        self.rows.insert(place, self.rows[place].iter().zip(&self.columns).map(cell).collect());
    }

    fn places(&self, role: Role) -> Vec<usize> {
        (0..self.columns.len()).filter(|&place| self.columns[place].1 == role).collect()
    }

    fn decorate(&mut self, rng: &mut impl Rng) {
        let is_tally = matches!(self.layout, Layout::Tally | Layout::Counts);
        let is_long = !is_tally && self.rows.len() > 12;
        let number = |cell: &String| cell.parse::<u64>().unwrap_or(0);
        if is_long && rng.random_ratio(1, 5) {
            self.add_row(["", "NA", "#N/A"].choose(rng).unwrap(), rng);
        }
        if is_long && rng.random_ratio(1, 6) {
            self.add_row(["x", "0?", "cocked", "999"].choose(rng).unwrap(), rng);
            self.is_clean = false;
        }
        let values = self.places(Role::Values);
        let has_totals = self.has_header && self.layout != Layout::Digits && rng.random_ratio(1, 4);
        if has_totals && values.len() > 1 && self.is_clean {
            let total = |_, row: &[String]| {
                values.iter().map(|&it| number(&row[it])).sum::<u64>().to_string()
            };
            self.add_column(self.columns.len(), "Total", total);
        }
        if is_long && self.has_header && rng.random_ratio(1, 6) {
            match rng.random_range(0..3) {
                0 => self.add_column(0, "evening", |row, _| (row / 9 + 1).to_string()),
                1 => self.add_column(0, "degrees", |_, _| rng.random_range(25..70).to_string()),
                _ => self.add_column(0, "hit", |_, _| rng.random_range(0..2).to_string()),
            }
            self.is_clean = false;
        }
        if self.has_header && rng.random_ratio(1, 5) {
            let note = |_, _: &[String]| {
                ["", "", "", "fell off", "again"].choose(rng).unwrap().to_string()
            };
            self.add_column(self.columns.len(), "note", note);
        }
        if rng.random_ratio(1, 5) {
            self.add_column(0, "when", |row, _| format!("2025-03-{:02}", row % 28 + 1));
        }
        if self.rows.len() > 3 && (self.has_header || !is_tally) && rng.random_ratio(1, 4) {
            self.add_column(0, ["", "#", "row", "id"].choose(rng).unwrap(), |row, _| {
                (row + 1).to_string()
            });
        }
        if has_totals && self.columns[0].1 != Role::Values && self.rows.len() > 1 {
            let mut total = vec![String::new(); self.columns.len()];
            total[0] = "Total".to_owned();
            for place in self.places(Role::Values) {
                total[place] =
                    self.rows.iter().map(|row| number(&row[place])).sum::<u64>().to_string();
            }
            self.rows.push(total);
        }
    }

    /// The text, and a reader that is told everything.
    fn save(&self, sides: usize, rng: &mut impl Rng) -> (String, LogReader) {
        let title = *["", "", "Kitchen test\n\n", "# second try\n\n"].choose(rng).unwrap();
        let between = *[",", ";", "\t", ", ", " | "].choose(rng).unwrap();
        let header =
            self.has_header.then(|| texts(self.columns.iter().map(|(heading, _)| heading)));
        let lines: String =
            header.iter().chain(&self.rows).map(|row| row.join(between) + "\n").collect();

        let mut reader = LogReader::new()
            .separator(between.trim_matches(' ').parse().unwrap())
            .skip_rows(title.lines().count() as u64)
            .header(self.has_header)
            .layout(self.layout)
            .skip_invalid(true);
        for (place, (_, role)) in self.columns.iter().enumerate() {
            let number = (place + 1).to_string();
            reader = match role {
                Role::Values => reader.column(&number),
                Role::Label => reader.by(&number),
                Role::Faces => reader.faces(&number),
                Role::Sides => reader.sides(&number),
                Role::Other => reader,
            };
        }
        if self.places(Role::Sides).is_empty() {
            reader = reader.die(die(sides));
        }
        (title.to_owned() + &lines, reader)
    }
}

fn die(sides: usize) -> Model {
    Model::parse(&format!("d{sides}")).unwrap()
}

#[test]
fn random_logs_are_read_right_or_asked_about() {
    let logs = std::env::var("ASTRAGAL_LOGS").map_or(420, |logs| logs.parse().unwrap());
    let (mut clean, mut clean_but_asked, mut faults) = (0, 0, Vec::new());
    for seed in 0..logs {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let shape = seed as usize % SHAPES;
        let sides =
            *[4, 6, 6, 8, 10, 12, 20][..if shape == 2 { 4 } else { 7 }].choose(&mut rng).unwrap();
        let length = sides * rng.random_range(6..20);
        let dice: Vec<_> =
            (0..rng.random_range(1..=5)).map(|_| rolls(sides, length, rng.random())).collect();
        let mut sheet = Sheet::new(shape, &dice, sides, &mut rng);
        sheet.decorate(&mut rng);
        let (text, told) = sheet.save(sides, &mut rng);
        let is_right = |log: &Log| log.samples.iter().map(|it| it.counts()).eq(&sheet.dice);
        let has_bias =
            |log: &Log| Checker::new().check(&log.samples).unwrap().iter().any(|it| it.is_biased());
        let is_named = rng.random();
        let mut fault = |what: String| {
            let start: Vec<&str> = text.lines().take(8).collect();
            faults.push(format!(
                "seed {seed}, d{sides}, named {is_named}: {what}\n{}",
                start.join("\n")
            ));
        };

        match told.read(text.as_bytes()) {
            Ok(log) if is_right(&log) => {}
            other => fault(format!("its options give {:?}", other.map(|log| log.reading))),
        }
        let reader = if is_named { LogReader::new().die(die(sides)) } else { LogReader::new() };
        clean += usize::from(sheet.is_clean);
        match reader.read(text.as_bytes()) {
            Ok(log) if is_right(&log) => {}
            Ok(log) => fault(log.reading),
            Err(error) => {
                clean_but_asked += usize::from(sheet.is_clean);
                assert!(!error.help().is_empty(), "{error}");
                for hint in error.hints() {
                    match reader.following(hint).map(|it| it.read(text.as_bytes())) {
                        Some(Ok(log)) if is_right(&log) || !has_bias(&log) => {}
                        Some(_) => fault(format!("it offers: {hint}")),
                        None => {}
                    }
                }
            }
        }
    }
    assert!(faults.is_empty(), "{} faults\n{}", faults.len(), faults.join("\n\n"));
    // Rolls may by luck be more like those of another die.
    assert!(50 * clean_but_asked < clean, "{clean_but_asked} of {clean}");
}
