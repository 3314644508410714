//! Works out what a person sees, from all the variables of a play.

use super::position::{Position, Shown};
use crate::base::fault::Result;
use crate::base::value::Value;
use crate::interpret::player::Player;
use crate::lang::compiled::Compiled;
use crate::lang::display::Item;
use crate::lang::ir::{Pick, Slot};

/// A play, stopped somewhere.
pub(super) struct Onlooker<'a> {
    pub program: &'a Compiled,
    pub player: Player<'a>,
}

impl Onlooker<'_> {
    /// Fills in a position of the choice with this slot. `picks` are its options.
    pub fn describe(&mut self, position: &mut Position, slot: Slot, picks: &[Pick]) -> Result<()> {
        let display = &self.program.displays.at_choices[&slot];
        position.question.clone_from(&display.question);
        position.shown = self.shown(&display.items, &position.state)?;
        position.source = display.source.as_ref().map(|item| self.value(item)).transpose()?;
        let Some(label) = &display.label else { return Ok(()) };
        for (offer, Pick { option, .. }) in position.options.iter_mut().zip(picks) {
            if self.program.variables[slot].is_pool {
                self.player.set_pool(slot, option.iter().copied());
            } else {
                self.player.values[slot] = option[0];
            }
            offer.label = Some(self.value(label)?);
        }
        Ok(())
    }

    /// The items or, if there are none, the variables.
    pub fn shown(&mut self, items: &[Item], variables: &[(String, Value)]) -> Result<Vec<Shown>> {
        if items.is_empty() {
            let plain = |(caption, value)| Shown { caption, value, is_tiles: false };
            return Ok(variables.iter().cloned().map(plain).collect());
        }
        let shown = |item: &Item| {
            Ok(Shown {
                caption: item.caption.clone(),
                value: self.value(item)?,
                is_tiles: item.is_tiles,
            })
        };
        let mut shown = items.iter().map(shown).collect::<Result<Vec<_>>>()?;
        shown.retain(|it| it.value != "".into());
        Ok(shown)
    }

    fn value(&mut self, item: &Item) -> Result<Value> {
        let (program, player) = (self.program, &mut self.player);
        player.start_at(0);
        player.run(&item.stmts)?;
        Ok(match item.cells[..] {
            [(slot, coding)] if program.variables[slot].is_pool => {
                program.pool_value(coding, player.pool(slot).iter().copied())
            }
            [(slot, _)] if item.is_yes_no => {
                if player.values[slot] == 0 { "no" } else { "yes" }.into()
            }
            _ => item.form.value(
                item.cells.iter().map(|&(slot, coding)| program.value(coding, player.values[slot])),
            ),
        })
    }
}
