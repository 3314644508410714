//! The first engine: one play at a time, with every die traced.

use rand_xoshiro::Xoshiro256PlusPlus;

use crate::base::error::{Error, ErrorKind};
use crate::base::fault::Result;
use crate::base::value::Value;
use crate::interpret::limits::too_rare;
use crate::interpret::player::{Player, Watch};
use crate::interpret::trace::{Event, Record, RolledDie, Tracer};
use crate::lang::compiled::Compiled;

/// Plays a program without choices once, and leaves `rng` ready for the next play.
pub(crate) fn play(
    program: &Compiled,
    rng: &mut Xoshiro256PlusPlus,
    most_steps: u64,
    watch: Watch<'_>,
    is_traced: bool,
) -> Result<Play> {
    let mut player = Player::new(program, most_steps, watch);
    player.rng = rng.clone();
    let ending = skip_discarded(program, &mut player, most_steps).and_then(|discarded| {
        player.start_at(0);
        player.tracer = is_traced.then(|| Tracer::new(program));
        player.run(&program.body).map(|()| discarded)
    });
    *rng = player.rng.clone();
    let discarded = ending?;
    let values = program.output_values(&player.values);
    Ok(Play::new(values, player.tracer.map(Tracer::finish).unwrap_or_default(), discarded))
}

/// Turns the player's dice to the start of a play that is kept, and returns how many were not.
fn skip_discarded(program: &Compiled, player: &mut Player<'_>, most_steps: u64) -> Result<u64> {
    let Some(condition) = program.condition else { return Ok(0) };
    let (mut discarded, mut effort) = (0, 0);
    while effort <= most_steps {
        let start = player.rng.clone();
        player.start_at(0);
        player.run(&program.body)?;
        if !player.is_discarded() {
            player.rng = start;
            return Ok(discarded);
        }
        discarded += 1;
        effort += player.effort();
    }
    Err(too_rare(discarded, 0, most_steps).at(condition))
}

/// One play of a program: its results, and the dice behind them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Play {
    pub(crate) values: Vec<Value>,
    record: Record,
    discarded: u64,
}

impl Play {
    pub(crate) fn new(values: Vec<Value>, record: Record, discarded: u64) -> Self {
        Self { values, record, discarded }
    }

    /// The value of each of the program's outputs.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// The result of a program that gives one number.
    ///
    /// ```
    /// let damage: i64 = astragal::Program::parse("2d6 + 3")?.roll(&mut rand::rng())?.number()?;
    /// assert!((5..=15).contains(&damage));
    /// # Ok::<(), astragal::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Type`] if the program gives a text, or has several outputs.
    /// [`values`](Self::values) reads those.
    pub fn number(&self) -> Result<i64, Error> {
        let given = match &self.values[..] {
            [Value::Number(number)] => return Ok(*number),
            [Value::Text(text)] => format!("the text \"{text}\""),
            [other] => format!("`{other}`"),
            values => format!("{} results", values.len()),
        };
        let message = format!("this roll gives {given}, where one number is needed");
        Err(Error::plain(ErrorKind::Type, message).with_help("use a roll such as `2d6 + 3`"))
    }

    /// Every die that was thrown, in order, also those that were rerolled or dropped.
    ///
    /// The totals that a group such as `{2d6, 3d4}kh1` chooses among are not dice, and only
    /// [`events`](Self::events) has them. A [truncated](Self::is_truncated) play lacks its last dice.
    ///
    /// ```
    /// let play = astragal::Program::parse("4d6kh3")?.roll(&mut rand::rng())?;
    /// assert_eq!(play.dice().count(), 4);
    /// assert_eq!(play.dice().filter(|die| die.dropped).count(), 1);
    /// # Ok::<(), astragal::Error>(())
    /// ```
    pub fn dice(&self) -> impl Iterator<Item = &RolledDie> {
        let holds_totals = |index| self.record.totals.binary_search(&index).is_ok();
        self.events().iter().enumerate().flat_map(move |(index, event)| match event {
            Event::Throw { dice, .. } if !holds_totals(index) => &dice[..],
            _ => &[],
        })
    }

    /// What happened, in order.
    pub fn events(&self) -> &[Event] {
        &self.record.events
    }

    /// How many plays `given` discarded before this one.
    pub fn discarded(&self) -> u64 {
        self.discarded
    }

    /// Whether the play was too long to trace whole. About 100,000 dice and turns are kept.
    pub fn is_truncated(&self) -> bool {
        self.record.is_truncated
    }
}
