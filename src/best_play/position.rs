//! A position with what each option is worth, as the public interface gives it.

use super::code::Choosing;
use super::solved::Solved;
use super::whole::Part;
use crate::base::value::Value;
use crate::markov::decide::Mover;

/// A state of a game in which a player chooses.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Position {
    /// The name that `choose` gives the option.
    pub choice: String,
    /// 1 or 2.
    pub player: u8,
    /// The variables that the rest of the game depends on.
    pub state: Vec<(String, Value)>,
    /// The legal options, in the program's order. There is at least one.
    pub options: Vec<Offer>,
    /// The place among the options of the one that the strategy takes.
    pub best: usize,
    /// In a [`Round`](crate::strategy::Round), what the program asks a person here, if it says.
    pub question: Option<String>,
    /// In a round, what the program `show`s here, or else the variables.
    pub shown: Vec<Shown>,
    /// In a round, the pool whose subsets are the options, if they are.
    pub source: Option<Value>,
}

/// Something that a person sees of a game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shown {
    /// What it is called.
    pub caption: String,
    /// The answer to a question is the text `yes` or `no`.
    pub value: Value,
    /// It is a pool that is best drawn as tiles, and not as dice.
    pub is_tiles: bool,
}

/// One option of a [`Position`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Offer {
    /// A number, a text or a pool.
    pub option: Value,
    /// In a [`Round`](crate::strategy::Round), what the program says that it is `called`.
    pub label: Option<Value>,
    /// The mean of the goal, with best play from then on; of a [running
    /// total](crate::best_play::Strategy::has_running_total), only what is still to be added. `None` if the game
    /// then cannot be made to end.
    pub value: Option<f64>,
    /// How much worse that is for the player than the best option. It is 0 for those that are as good.
    pub loss: Option<f64>,
}

impl Solved {
    pub(super) fn position(
        &self,
        choice: &Choosing,
        state: Vec<(String, Value)>,
        part: &Part,
        node: u32,
    ) -> Position {
        let (code, Part { positions, solution }) = (&self.code, part);
        let edges = positions.graph.edges(node);
        let worths: Vec<_> =
            edges.map(|(to, gain)| solution.worths[to as usize].after(gain)).collect();
        let (best, chosen) = (solution.picks[node as usize] as usize, code.column(choice.slot));
        let mut options = Vec::new();
        for (&raw, worth) in positions.options(node).iter().zip(&worths) {
            let gap = (worth.value - worths[best].value).abs();
            let noise = worth.error + worths[best].error + f64::EPSILON * worth.value.abs();
            options.push(Offer {
                option: code.shown(&chosen, raw, &self.pools),
                label: None,
                value: (!worth.is_trap()).then_some(f64::from(code.sign()) * worth.value + 0.0),
                loss: gap.is_finite().then_some(if gap <= noise { 0.0 } else { gap }),
            });
        }
        let is_second = positions.graph.nodes[node as usize].mover == Mover::Second;
        Position {
            choice: chosen.name,
            player: if is_second { 2 } else { 1 },
            state,
            options,
            best,
            question: None,
            shown: Vec::new(),
            source: None,
        }
    }
}
