//! Tells a remark after a roll from words that change it.

/// Words that ask for other dice or other arithmetic.
const ROLL_WORDS: &str = "\
    adv dis advantage disadvantage disadv ea elven lucky luck bless bane guidance gwf \
    plus minus times add added subtract less more multiply multiplied divide divided over mod \
    modifier bonus penalty prof proficiency half halve halved double doubled triple tripled \
    twice thrice squared round rounded floor ceil crit critical resist resisted resistance \
    keep keeping kept drop dropping dropped discard remove ignore take best worst high low \
    highest lowest higher lower top bottom min max minimum maximum maximize maximized average \
    reroll rerolls rerolled rerolling re-roll again explode explodes exploding explosive ace \
    acing compound compounding penetrate penetrating count success successes failures target \
    vs versus dc above below under even odd each repeat \
    one two three four five six seven eight nine ten ones twos sixes tens \
    d e f h k l p r t x cs cf df dh dl ie ir kh kl ph pl ro rr xo";

/// Words that are part of a longer word for the same thing: "advantaged", "rerolling".
const ROLL_STEMS: [&str; 4] = ["advant", "disadv", "rerol", "explod"];

/// Whether text after a roll only describes it, as "fire damage" does, so that it may become a
/// comment. In doubt it does not.
pub(crate) fn is_remark(text: &str) -> bool {
    let is_prose = |c: char| c.is_alphabetic() || " '\",.:!?()-_".contains(c);
    if !text.starts_with(char::is_alphabetic) || !text.chars().all(is_prose) {
        return false;
    }
    let lower = text.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphabetic() && !"-'".contains(c));
    !words.any(changes_a_roll)
}

fn changes_a_roll(word: &str) -> bool {
    word.starts_with('-')
        || ROLL_WORDS.split(' ').any(|known| known == word)
        || ROLL_STEMS.iter().any(|stem| word.starts_with(stem))
}
