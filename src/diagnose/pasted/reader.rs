//! Who reads a roll, and what they make of it.

/// One way to read a roll.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reader {
    Foundry,
    Roll20,
    Avrae,
    /// Its modifiers are known here. It reads arithmetic as a guess does.
    DiceMaiden,
    /// What a person may mean by spellings of any tool, with the modifiers in any order.
    Guess {
        /// What a plain `r` does.
        rerolls_once: bool,
        /// Whether `<` and `>` include their number, and a group of one item means its dice.
        is_like_roll20: bool,
    },
}

impl Reader {
    pub fn tool(self) -> Option<&'static str> {
        match self {
            Self::Foundry => Some("Foundry"),
            Self::Roll20 => Some("Roll20"),
            Self::Avrae => Some("Avrae"),
            Self::DiceMaiden => Some("Dice Maiden"),
            Self::Guess { .. } => None,
        }
    }

    /// The guesses that are worth making about a text.
    pub fn guesses(text: &str) -> Vec<Self> {
        let mut guesses = vec![
            Self::Guess { rerolls_once: true, is_like_roll20: false },
            Self::Guess { rerolls_once: false, is_like_roll20: true },
        ];
        // Smaller rollers reroll until clear as Roll20 does, but compare as Foundry does.
        if ["r<", "r>", "R<", "R>"].iter().any(|spelling| text.contains(spelling)) {
            guesses.push(Self::Guess { rerolls_once: false, is_like_roll20: false });
        }
        guesses
    }

    /// Whether it takes every spelling, and this language's arithmetic.
    pub(super) fn is_lenient(self) -> bool {
        matches!(self, Self::Guess { .. } | Self::DiceMaiden)
    }

    pub(super) fn is_like_roll20(self) -> bool {
        matches!(self, Self::Roll20 | Self::Guess { is_like_roll20: true, .. })
    }

    pub(super) fn goes_left_to_right(self) -> bool {
        matches!(self, Self::Foundry | Self::Avrae | Self::DiceMaiden)
    }
}

/// What a reader makes of a roll. Its phrases follow "to" or "would", as "reroll once" does.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub reader: Reader,
    /// The roll in this language.
    pub text: String,
    /// How it settles each spelling that has several meanings.
    pub choices: Vec<String>,
    /// The choices that give other results than this language does for the same text.
    pub differences: Vec<String>,
    /// What the reader does that no rewrite can, and what to do instead. `text` is then of no use.
    pub gap: Option<String>,
    /// It leaves out text that looks like part of the roll.
    pub drops_text: bool,
    /// The tool does something that the writer may not have wanted.
    pub is_surprising: bool,
    /// The roll has a spelling that only this tool uses.
    pub has_telltale: bool,
    /// A modifier or a `!` comment stands apart from its dice, as only Dice Maiden allows.
    pub has_spaced_part: bool,
}

impl Reading {
    pub(super) fn new(reader: Reader) -> Self {
        Self {
            reader,
            text: String::new(),
            choices: Vec::new(),
            differences: Vec::new(),
            gap: None,
            drops_text: false,
            is_surprising: false,
            has_telltale: false,
            has_spaced_part: false,
        }
    }

    pub(super) fn choose(&mut self, phrase: impl Into<String>) {
        let phrase = phrase.into();
        if !self.choices.contains(&phrase) {
            self.choices.push(phrase);
        }
    }

    pub(super) fn differ(&mut self, phrase: impl Into<String>) {
        let phrase = phrase.into();
        if !self.differences.contains(&phrase) {
            self.differences.push(phrase.clone());
        }
        self.choose(phrase);
    }

    pub(super) fn surprise(&mut self, phrase: impl Into<String>) {
        self.is_surprising = true;
        self.differ(phrase);
    }

    pub(super) fn needs_program(&mut self, phrase: &str) {
        let instead = "no modifier does that, so write out the steps with `pool`, `if` and loops";
        self.gap.get_or_insert_with(|| format!("{phrase}; {instead}"));
    }

    pub(super) fn needs_fraction(&mut self) {
        let instead = "values here are whole, so round it, or multiply the roll until it is whole";
        self.gap.get_or_insert_with(|| format!("keep the fraction; {instead}"));
    }

    /// Whether `text` has the meaning of the whole roll.
    pub fn is_complete(&self) -> bool {
        self.gap.is_none() && !self.drops_text
    }
}
