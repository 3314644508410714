//! What a prompt remembers from one entry to the next.

use super::case::Study;
use super::definitions::Definitions;
use super::setting::Setting;
use crate::base::error::Error;
use crate::games;
use crate::program::Import;
use crate::program::template::Template;

/// The state of a prompt: it keeps each `def` for the entries that follow.
///
/// ```
/// use astragal::study::{Runner, Session};
///
/// let mut session = Session::new(&[]);
/// assert!(session.enter("def sword = d8 + 3")?.is_none());
/// let study = session.enter("2 * sword")?.unwrap();
/// assert_eq!(Runner::new().odds(&study)?.entries()[0].odds().unwrap().mean(), Some(15.0));
/// # Ok::<(), astragal::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Session {
    definitions: Definitions,
    settings: Vec<Setting>,
}

impl Session {
    /// A session whose settings apply to the entries that use them.
    pub fn new(settings: &[Setting]) -> Self {
        Self { definitions: Definitions::default(), settings: settings.to_vec() }
    }

    /// Whether the text has a brace still open, so that the prompt should ask for another line.
    pub fn is_unfinished(&self, text: &str) -> bool {
        let has_open_brace = text.matches('{').count() > text.matches('}').count();
        // The brace may be in a text or a comment.
        has_open_brace && self.definitions.parse(text).is_err()
    }

    /// Takes a program, some `def`s, or the name of a bundled game. Returns what there is to run,
    /// which is `None` for `def`s alone.
    ///
    /// # Errors
    ///
    /// If the entry is not valid, or would break a `def` that is kept. Nothing then changes.
    pub fn enter(&mut self, text: &str) -> Result<Option<Study>, Error> {
        self.enter_with_imports(text, |_, _| Err("nothing can be imported here".to_owned()))
    }

    /// Like [`enter`](Self::enter), and keeps the `def`s that are imported too. `find` is as for
    /// [`Template::with_imports`].
    ///
    /// # Errors
    ///
    /// As for those two.
    pub fn enter_with_imports(
        &mut self,
        text: &str,
        find: impl FnMut(Option<&str>, &str) -> Result<Import, String>,
    ) -> Result<Option<Study>, Error> {
        if let Some(game) = games::find(text.trim())
            && !self.definitions.has(game.name())
        {
            return self.study(Template::parse_named(game.name(), game.source())?).map(Some);
        }
        let entry = self.definitions.parse(text)?.with_imports(find)?;
        if entry.definitions().next().is_none() {
            return self.study(self.definitions.with(&entry).supply(entry)).map(Some);
        }

        let mut definitions = self.definitions.with(&entry);
        if let Err(error) = self.check(&definitions) {
            // A new version of a `def` may use one that was entered after the old version.
            definitions.put_in_order();
            self.check(&definitions).map_err(|_| error)?;
        }
        let mut study = None;
        if entry.has_output() {
            study = Some(self.study(definitions.supply(entry))?);
        }
        self.definitions = definitions;
        Ok(study)
    }

    fn check(&self, definitions: &Definitions) -> Result<(), Error> {
        self.study(definitions.as_program()?).map(drop)
    }

    fn study(&self, program: Template) -> Result<Study, Error> {
        let mut used = self.settings.clone();
        used.retain(|setting| program.mentions(&setting.name));
        Study::new(&[program], &used)
    }
}
