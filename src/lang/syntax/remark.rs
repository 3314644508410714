//! Tells a remark after a roll from words that change it.

/// Words that ask for other dice or other arithmetic.
const ROLL_WORDS: &str = "\
    adv dis advantage disadvantage disadv ea elven lucky luck bless bane guidance gwf \
    plus minus times add added subtract less more multiply multiplied divide divided over mod \
    modifier bonus penalty prof proficiency half halve halved double doubled triple tripled \
    once until twice thrice squared round rounded floor ceil crit critical resist resisted resistance \
    keep keeping kept drop dropping dropped discard remove ignore take best worst high low \
    highest lowest higher lower top bottom min max minimum maximum maximize maximized average \
    reroll rerolls rerolled rerolling re again explode explodes exploding explosive ace \
    acing compound compounding penetrate penetrating count success successes failures target \
    vs versus dc above below under even odd each repeat \
    one two three four five six seven eight nine ten ones twos sixes tens \
    d e f h k l p r t x cs cf df dh dl ie ir kh kl ph pl ro rr xo";

/// What many longer words for the same things start with: "advantaged", "droplowest", "maxed".
const ROLL_STEMS: &str = "\
    advant disadv rerol explod drop keep crit max minim resist vulnerab doubl tripl halv bless \
    discard remov ignor pick choos better worse bigg small larg greater greatest ended empower \
    inspir guid penal multipl divid subtract boost buff";

/// Whether text after a roll only describes it, as "fire damage" does, so that it may become a
/// comment. In doubt it does not.
pub(crate) fn is_remark(text: &str) -> bool {
    let is_prose = |c: char| c.is_alphabetic() || " '\",.:!?()-_".contains(c);
    if !text.starts_with(char::is_alphabetic) || !text.chars().all(is_prose) {
        return false;
    }
    let lower = text.to_lowercase();
    let is_subtracted = lower.split(' ').any(|word| word.starts_with('-'));
    let mut words = lower.split(|c: char| !c.is_alphabetic() && c != '\'');
    !is_subtracted && !words.any(changes_a_roll)
}

fn changes_a_roll(word: &str) -> bool {
    ROLL_WORDS.split(' ').any(|known| known == word)
        || ROLL_STEMS.split(' ').any(|stem| word.starts_with(stem))
}
